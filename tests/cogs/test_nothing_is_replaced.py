"""No name is taken for another, and no correction loses what it did not touch."""

import pytest

from tests.support.discord_table import controls_of, file_of, form_fields, is_refusal, text
from tests.support.trait_play import write

NEEDLE = {"name": "Glas Needle", "text": "Ours.", "cost": {"stress": 1}, "effects": [{"dice": 2}]}


async def sheet(room):
    return (await room.table()).game.sheets[room.ada.id]


async def edit_powers(room, change):
    form = await room.ada("sheet edit", part="powers")
    return await room.ada.fill(form, powers=change(form_fields(form)["powers"]["value"]))


@pytest.mark.parametrize(
    ("written", "line", "name"),
    [
        (NEEDLE, "Glass Needle: Ours.", "Glass Needle"),
        (NEEDLE, "Spike: Ours.", "Spike"),
        (NEEDLE, "Hunch\nGlass Needle: Ours.", "Glass Needle"),
        (NEEDLE | {"text": "Two\nlines."}, "Glass Needle", "Glass Needle"),
        (NEEDLE | {"text": ""}, "Spike", "Spike"),
    ],
)
async def test_a_renamed_line_keeps_its_text_cost_and_effects(room, written, line, name):
    await room.begin()
    await write(room, "powers", written, who=room.ada)
    [before] = (await sheet(room)).held("powers")
    assert f"**{name}** is saved" in text(await edit_powers(room, lambda _: line))
    assert (await sheet(room)).held("powers")[-1] == before.model_copy(update={"name": name})


async def test_a_catalogue_power_under_a_name_of_ones_own_does_what_it_did(room):
    await room.begin()
    await room.ada("sheet learn", name="Aegis")
    await edit_powers(room, lambda _: "Aegis II")
    [power] = (await sheet(room)).held("powers")
    assert (power.name, bool(power.effects)) == ("Aegis II", True)


async def test_another_power_in_its_place_takes_nothing_over_and_the_loss_is_named(room):
    await room.begin()
    await write(room, "powers", NEEDLE, who=room.ada)
    assert "no longer has the power **Glas Needle**" in text(await edit_powers(room, lambda _: "Stasis"))
    [power] = (await sheet(room)).held("powers")
    assert (power.name, power.text, power.effects) == ("Stasis", "", None)


@pytest.mark.parametrize("finished", ["Door", "The Door"])
async def test_a_finished_tag_is_not_the_start_of_a_longer_one(room, finished):
    await room.begin()
    await room.admin("tag add", name=finished, length=1)
    await room.admin("tag add", name="Door lock", length=4)
    await room.admin("tag slash", name="Door")
    assert is_refusal(await room.ada("roll", skill="force", target="Door"))
    assert [tag.slashes for tag in (await room.table()).hunt.tags] == [1, 0]
    await room.ada("roll", 6, skill="force", target="Door l")
    assert [tag.slashes for tag in (await room.table()).hunt.tags] == [1, 1]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("tag reveal", {"name": "Rat"}),
        ("opponent remove", {"name": "Rat"}),
        ("tag remove", {"name": "Pressure"}),
        ("roll", {"skill": "force", "target": "Pressure", "who": "ada"}),
        ("roll", {"skill": "force", "teamwork": "Bo", "who": "ada"}),
    ],
)
async def test_nor_is_any_other_name_that_cannot_be_chosen(room, command, options):
    await room.begin()
    await room.cy("hunt join", name="Boris")
    await room.bo("hunt leave")
    await room.admin("tag add", name="Rat", length=2)
    await room.admin("tag add", name="Rat trap", length=2, hidden=True)
    await room.admin("tag add", name="Pressure valve", length=2)
    await room.admin("opponent add", name="Rat king")
    before = (await room.table()).game
    refused = await room.admin(command, **options | ({"who": room.ada} if "who" in options else {}))
    assert "cannot be chosen here" in text(refused)
    assert (await room.table()).game == before


async def test_a_catalogue_name_removes_no_longer_trait(room):
    await room.begin()
    await room.admin("library load", file=("library.toml", b'powers = ["Void Step"]'))
    await room.ada("sheet learn", name="Void Step")
    for person, command in ((room.admin, "library remove"), (room.ada, "sheet forget")):
        assert "If you meant Void Step" in text(await person(command, name="Void"))


@pytest.mark.parametrize("typed", ["Stas", "Statis", "stasi"])
async def test_a_slip_buys_nothing_and_offers_what_was_meant(room, typed):
    await room.begin()
    await room.ada("sheet set", field="xp", value=4)
    refused = await room.ada("advance", buy="power", name=typed)
    assert is_refusal(refused)
    assert ((await sheet(room)).xp, (await sheet(room)).held("powers")) == (4, [])
    await room.ada.press(refused, "Buy Stasis")
    assert ((await sheet(room)).xp, [each.name for each in (await sheet(room)).held("powers")]) == (
        0,
        ["Stasis"],
    )


@pytest.mark.parametrize(("typed", "name"), [("Stas: a cold snap", "Stas"), ("Glass Needle", "Glass Needle")])
async def test_a_power_of_ones_own_can_still_be_bought(room, typed, name):
    await room.begin()
    await room.ada("sheet set", field="xp", value=4)
    await room.ada("advance", buy="power", name=typed)
    assert [each.name for each in (await sheet(room)).held("powers")] == [name]


async def test_learning_and_creating_invent_nothing_from_a_slip(room):
    await room.begin()
    assert "Stasis" in text(await room.ada("sheet learn", name="Stas", kind="power"))
    assert "listed under power" in text(await room.ada("sheet learn", name="Stasis", kind="gear"))
    refused = await room.ada.fill(
        await room.ada("sheet create", existing=True), name="Wren", defiance="Tensoin"
    )
    assert "The nearest: Tension" in text(refused)
    assert (await sheet(room)).blank


@pytest.mark.parametrize("way", ["edit", "admin's edit", "switch", "import", "restore"])
async def test_nobody_comes_to_have_two_characters_of_one_name(room, way):
    other = room.guild.create_text_channel("other")
    await room.begin(room.bo)
    await room.ada("hunt join", name="Rook")
    await room.ada("sheet set", field="xp", value=1)
    await room.ada.fill(await room.ada("sheet edit"), name="Vesper")
    await room.ada("hunt join", name="Rook", channel=other)
    await room.ada("sheet set", field="xp", value=2, channel=other)
    match way:
        case "edit":
            refused = await room.ada.fill(await room.ada("sheet edit"), name="rook")
        case "admin's edit":
            refused = await room.admin.fill(await room.admin("sheet edit", who=room.ada), name="Rook")
        case "switch":
            refused = await room.ada("sheet switch", name="Rook", rename="Vesper")
        case "import":
            refused = await room.ada("sheet import", file=("a.toml", b'name = "Vesper"'), rename="Rook")
        case _:
            refused = await room.ada.press(await room.ada("restore"), "name")
    assert "executioner called" in text(refused)
    cast = await room.client.engine.cast(room.guild.id, room.ada.id)
    assert sorted(each.sheet.name for each in cast) == ["Rook", "Vesper"]


async def test_of_two_that_do_share_a_name_either_can_be_picked(room):
    other = room.guild.create_text_channel("other")
    for channel in (room.channel, other):  # each blank sheet takes its player's name
        await room.ada("hunt join", channel=channel)
    for xp, channel in enumerate((room.channel, other), 1):
        await room.ada("sheet set", field="xp", value=xp, channel=channel)
    for xp in (2, 1):
        await room.ada("sheet switch", name="Ada")
        assert (await sheet(room)).xp == xp
    assert "several executioners called Ada" in text(
        await room.ada("sheet switch", name="Ada", channel=other)
    )


@pytest.mark.parametrize("moves_on", [False, True])
async def test_restoring_an_import_keeps_what_came_after_it(room, moves_on):
    other = room.guild.create_text_channel("other")
    await room.begin()
    await room.ada("sheet learn", name="Aegis")
    for field, value in {"missions": 3, "cat": 3, "scrip": 5, "xp": 4, "force": 3}.items():
        await room.ada("sheet set", field=field, value=value)
    await room.ada("advance", buy="power", name="Fury")
    file = ("a.toml", b'name = "Ada"\nscrip = 2\nxp = 4\nnotes = "Filed"\npowers = ["Void"]')
    await room.ada.press(await room.ada("sheet import", file=file), "Import Ada")
    await room.ada("sheet learn", name="Stasis")
    await room.ada("sheet learn", name="Private Room")
    await room.admin("hunt fail")
    if moves_on:
        await room.ada("sheet switch", name="Ada", channel=other)
    await room.ada.press(await room.ada("restore"), "Ada")
    now = (await room.table(other if moves_on else None)).game.sheets[room.ada.id]
    assert sorted(each.name for each in now.held("powers")) == ["Aegis", "Fury", "Stasis"]
    # A failed hunt costs 1 scrip, and a fourth mission brings CAT 4.
    assert (now.missions, now.cat, now.scrip, now.xp, now.skills["force"]) == (4, 4, 4, 0, 3)
    assert (now.character.notes, now.max_stress) == ("", 7)


@pytest.mark.parametrize("redo", [False, True])
async def test_a_step_that_comes_back_has_todays_maximums(room, redo):
    await room.begin()
    await room.ada("stress", amount=1)
    await room.ada("sheet learn", name="Private Room")
    for command in ("undo", "undo", "redo") if redo else ("undo",):
        await room.admin(command)
    assert (await sheet(room)).max_stress == 7
    await room.ada("stress", amount=5)
    now = (await sheet(room)).now
    assert (now.stress, now.injuries) == (6, 0)


async def test_restoring_names_a_library_trait_once_and_brings_its_definition_back_anywhere(room):
    other = room.guild.create_text_channel("other")
    await room.begin()
    library = b'[[abilities]]\nname = "Oak Heart"\neffects = [{ max_stress = 2 }]'
    await room.admin("library load", file=("library.toml", library))
    await room.ada("sheet learn", name="Oak Heart")
    await room.ada("sheet forget", name="Oak Heart")
    await room.ada("sheet switch", name="Ada", channel=other)
    listed = await room.ada("restore")
    assert "**Ada: ability “Oak Heart”**" in text(listed)
    await room.ada.press(listed, "Oak Heart")
    assert (await room.table(other)).game.sheets[room.ada.id].max_stress == 8


@pytest.mark.parametrize(
    ("part", "field", "slip", "meant"),
    [
        ("powers", "powers", "Flnig", "Fling"),
        ("powers", "defiances", "Tensoin", "Tension"),
        ("story", "agenda", "Gaurdian", "Guardian"),
    ],
)
async def test_a_slip_in_a_sheets_form_is_refused_with_the_name_meant(room, part, field, slip, meant):
    await room.begin()
    before = (await sheet(room)).character
    refusal = await room.ada.fill(await room.ada("sheet edit", part=part), **{field: slip})
    assert is_refusal(refusal)
    assert f"The nearest: {meant}" in text(refusal)
    assert (await sheet(room)).character == before
    own = await room.ada.fill(await room.ada("sheet edit", part=part), **{field: f"{slip}: my own"})
    assert not is_refusal(own)


async def test_a_slip_for_an_affliction_offers_the_one_meant_and_quotes_insist(room):
    await room.begin()
    refusal = await room.ada("affliction add", name="Black Lngs")
    assert is_refusal(refusal)
    await room.ada.press(refusal, "Gain Black Lungs")
    await room.ada("affliction add", name='"Black Lngs"')
    assert (await sheet(room)).now.afflictions == ["Black Lungs", "Black Lngs"]


async def test_only_the_admin_is_told_of_an_affliction_that_the_hunt_has_written(room):
    await room.begin()
    await room.admin("anomaly entry", kind="afflictions", name="Barnacled")
    await room.admin("tension", change=3)
    for command, options in (("affliction add", {}), ("move", {"move": "afflict"})):
        refusal = await room.admin(command, name="Barnacld", who=room.ada, **options)
        assert "The nearest: Barnacled" in text(refusal)
    assert "Barnacled" not in text(await room.ada("affliction add", name="Barnacld"))


async def test_a_threat_does_not_take_a_slip_for_an_affliction(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    await room.ada("roll", 1, 2, skill="force")
    refusal = await room.admin("reaction", kind="threat", outcome="affliction", name="Black Lngs")
    assert "The nearest: Black Lungs" in text(refusal)


async def scrip_after_restoring(room, place):
    """`place` is the edit's in the list, which has the latest first."""
    [(message, menu)] = controls_of(await room.ada("restore"))
    await room.ada.member.select(message, [menu["options"][place]["value"]], custom_id=menu["custom_id"])
    return (await sheet(room)).scrip


async def import_over_four_scrip(room):
    await room.begin()
    await room.ada("scrip", amount=4)
    asked = await room.ada("sheet import", file=("ada.toml", b'name = "Ada"\nnotes = "From the file"'))
    await room.ada.press(asked, "Import Ada")


async def test_restoring_an_import_that_was_undone_brings_back_its_words_and_pays_nothing(room):
    await import_over_four_scrip(room)
    await room.admin("undo")
    assert await scrip_after_restoring(room, 0) == 4
    assert (await sheet(room)).character.notes == ""


async def test_an_import_is_taken_back_only_once_unless_that_is_taken_back(room):
    await import_over_four_scrip(room)
    assert await scrip_after_restoring(room, -1) == 4
    assert await scrip_after_restoring(room, -1) == 4
    assert await scrip_after_restoring(room, 0) == 0  # the restoring itself
    assert await scrip_after_restoring(room, -1) == 4


async def test_questions_that_an_import_reopened_have_paid_once_when_it_is_taken_back(room):
    await room.begin()
    await room.admin("session end")
    unanswered = await file_of(await room.ada("sheet export"))
    await room.ada("debrief", agenda=True, bold=True)  # 3 XP, with the one for staying alive
    await room.ada.press(await room.ada("sheet import", file=unanswered), "Import Ada")
    await room.ada("debrief", agenda=True, bold=False)
    await room.ada.press(await room.ada("restore"), "Ada")
    assert ((await sheet(room)).xp, (await sheet(room)).debriefs) == (3, [])
