"""Making, changing and carrying a sheet."""

import pytest

from tests.support.discord_table import file_of, is_private, is_refusal, labels, text

NEW = {"best": ["force", "covert"], "worst": ["authority", "connection", "interfacing"]}


async def shows(person, *numbers, **options):
    sheet = text(await person("sheet show", **options))
    assert not [number for number in numbers if number not in sheet], sheet


async def test_one_form_makes_a_legal_executioner(room):
    ada = room.ada
    overlap = NEW | {"best": ["force", "authority"]}
    assert is_refusal(await ada.fill(await ada("sheet create"), name="Vesper", **overlap))
    await ada.fill(await ada("sheet create"), name="Vesper", agenda="Loner", defiance="Ardence", **NEW)
    await shows(ada, "Vesper", "Force 2", "Covert 2", "Negotiation 1", "Authority 0", "Mental 1", "Loner")
    assert is_refusal(await ada.fill(await ada("sheet create"), name="vesper", **NEW))


async def test_an_existing_character_is_entered_as_it_stands(room):
    ada = room.ada
    await room.begin()
    await ada("stress", amount=2)
    form = await ada("sheet create", existing=True)
    await ada.fill(form, skills="Force 3\ncov: 0", numbers="cat 3, xp 2, scrip 9, sin 4, max stress 7")
    await shows(ada, "Force 3", "Covert 0", "Mental 2", "XP 2/4", "Scrip 9", "Strain 4/10", "Stress 2/7")


async def test_two_open_forms_do_not_undo_each_other(room):
    ada = room.ada
    await room.begin()
    story, later = await ada("sheet edit"), await room.admin("sheet edit", who=ada)
    await ada.fill(story, name="Vesper", agenda_items="Take the lead\nBleed")
    await room.admin.fill(later, notes="Owes Bo")
    await ada.fill(await ada("sheet edit", part="powers"), defiances="Ardence\nFlux", gear="Sword")
    await shows(ada, "Vesper", "Bleed", "Owes Bo", "Sword", "Strain 0/9", "XP 0/5")


async def test_the_sheets_controls_change_it_in_place_and_tell_the_table(room):
    ada = room.ada
    await room.begin()
    sheet = await ada("sheet show")
    assert is_private(sheet)
    sheet = await ada.press(await ada.press(sheet, "+1 stress"), "+1 stress")
    assert "Stress 2/6" in text(room.posted()[-1])
    sheet = await ada.press(await ada.press(sheet, "Mark a burst"), "Gain 1d3 strain", 3)
    sheet = await ada.fill(await ada.press(sheet, "Draw from kit"), item="Rope", points=2)
    sheet = await ada.fill(await ada.press(sheet, "Gain a hook"), name="Debt")
    sheet = await ada.press(sheet, "Slash Debt")
    sheet = await ada.fill(await ada.press(sheet, "Set a skill"), field="scrip", value=7)
    for number in ("Stress 2/6", "Bursts 2/3", "Strain 2/10", "Kit 3/5", "Rope", "Debt 1/3", "Scrip 7"):
        assert number in text(sheet)


async def test_commands_keep_the_same_numbers(room):
    ada = room.ada
    await room.begin()
    await ada("stress", amount=9, nonlethal=True)
    await ada("injury")
    await ada("kit", points=2, item="Rope")
    await ada("affliction add", name="Cough")
    await shows(ada, "Stress 4/5", "Injuries 1/3", "Kit 3/5", "Cough", "Pathos 2/3")
    await ada("affliction clear")
    assert "Cough" not in text(room.board())


@pytest.mark.parametrize("by_button", [True, False])
async def test_defying_fate_and_giving_up_leaves_an_imago_to_fight(room, by_button):
    ada = room.ada
    await room.begin()
    await ada("sheet set", field="injuries", value=3)
    dying = await ada("stress", amount=1)
    defied = await (ada.press(dying, "defy fate") if by_button else ada("defy"))
    assert "Injuries 2/3" in text(defied)
    asked = await (ada.press(defied, "give up") if by_button else ada("overflow", choice="give_up"))
    await ada.press(asked, "Give up Ada")
    assert "Imago of Ada 0/7" in text(room.board())
    assert "New executioner" in labels(await ada("sheet show"))
    assert "New executioner" not in labels(await room.admin("sheet show", who=ada))


async def test_a_sheet_is_brought_from_another_channel(room):
    await room.begin()
    await room.ada("sheet set", field="xp", value=3)
    await room.ada("stress", amount=3)
    other = room.guild.create_text_channel("other")
    assert is_refusal(await room.cy("sheet bring", channel=other, in_channel=room.channel))
    await room.ada("sheet bring", channel=other, in_channel=room.channel)
    await shows(room.ada, "XP 3/4", channel=other)
    assert is_refusal(await room.ada("sheet show"))
    assert "Ada** has gone to another table" in text(room.posted()[-1])
    assert "Ada" not in text(room.board())


async def test_an_exported_sheet_is_edited_and_imported(room):
    await room.begin()
    await room.ada("sheet set", field="scrip", value=4)
    name, data = await file_of(await room.ada("sheet export"))
    asked = await room.ada("sheet import", file=(name, data.replace(b"scrip = 4", b"scrip = 11")))
    await shows(room.ada, "Scrip 4")
    await room.ada.press(asked, "Import Ada")
    await shows(room.ada, "Scrip 11")


@pytest.mark.parametrize(
    ("wrong", "told"),
    [(b"force = 9", ("force", "4")), (b"forse = 1", ("forse", "force")), (b"force 1", ("ine",))],
)
async def test_a_broken_sheet_file_is_refused_with_its_field_and_the_old_sheet_stays(room, wrong, told):
    await room.begin()
    name, data = await file_of(await room.ada("sheet export"))
    before = await room.table()
    result = await room.ada("sheet import", file=(name, data.replace(b"force = 1", wrong)))
    assert is_refusal(result)
    assert all(word in text(result) for word in told), text(result)
    assert await room.table() == before


async def test_a_retired_or_removed_sheet_is_handed_back(room):
    await room.begin()
    retired = await file_of(await room.ada("sheet retire"))
    assert b'"Bo"' in (await file_of(await room.admin("hunt remove", user=room.bo)))[1]
    assert "Ada" not in text(room.board())
    await room.ada("sheet import", file=retired)
    assert "Ada" in text(room.board())


async def test_the_debrief_knows_who_was_hurt_and_pays_once(room):
    ada, bo = room.ada, room.bo
    await room.begin()
    await ada("injury")
    ended = await room.admin("session end")
    form = await ada.press(ended, "XP questions")
    assert "XP 2" in text(await ada.fill(form))
    assert is_refusal(await ada("debrief", agenda=True))
    assert "XP 3" in text(await bo("debrief", agenda=True, bold=True))
    await shows(ada, "XP 2/4", "Pathos 0/3")


async def test_only_legal_advances_are_offered(room):
    ada = room.ada
    await room.begin()
    assert labels(await ada("advance")) == ["Back to the sheet"]
    for field, value in (("xp", 8), ("force", 3), ("covert", 3), ("authority", 2)):
        await ada("sheet set", field=field, value=value)
    offered = await ada("advance")
    assert not [
        label for label in labels(offered) if label.startswith(("Force", "Authority", "Weapon", "Evolve"))
    ]
    await ada.fill(await ada.press(offered, "A new power"), name="Ember")
    await ada("advance", buy="scrip")
    await ada.press(await ada("advance"), "Weapon CAT 1")
    await shows(ada, "Ember", "XP 0/4", "Scrip 0", "Weapon CAT 1")
