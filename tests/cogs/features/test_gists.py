"""A trait says what it is for wherever someone chooses or meets it, with its scale worked out."""

import pytest

from tests.support.discord_table import controls_of, everything, form_fields, is_refusal, text
from tests.support.trait_play import write

WALL = "Raise a flat wall of force"


def described(card):
    """The descriptions of a card's menu options, by the first part of their labels."""
    options = (each for _, control in controls_of(card) for each in control.get("options", ()))
    return {each["label"].partition(" · ")[0]: each.get("description", "") for each in options}


@pytest.fixture
async def hunt(room):
    """Ada is CAT 3, and has Fortress and Fury."""
    await room.begin()
    await room.admin("sheet set", field="cat", value=3, who=room.ada)
    await write(room, "powers", "Fortress", "Fury", who=room.ada)
    return room


async def test_a_page_and_a_use_work_the_scale_out_for_the_reader(hunt):
    for card in (await hunt.ada("lookup", name="Fortress"), await hunt.ada("use", name="Fortress")):
        assert WALL in text(card)
        assert "up to the size of a vehicle · until a rest" in text(card)
    assert "up to the size of heavy furniture" in text(await hunt.bo("lookup", name="Fortress"))
    assert "size: CAT" in text(await hunt.admin("lookup", name="Fortress"))


async def test_a_trait_that_raises_the_cat_raises_the_scale(hunt):
    await write(hunt, "abilities", "Perfect Technique", who=hunt.ada)
    await hunt.ada("use", name="Perfect Technique")
    assert "**4** a large vehicle **← your powers now**" in text(await hunt.ada("lookup", name="size"))
    for card in (await hunt.ada("lookup", name="Fortress"), await hunt.ada("use", name="Fortress")):
        assert "up to the size of a large vehicle" in text(card)


async def test_a_power_in_a_fight_keeps_to_six_lines_however_long_its_text(hunt):
    await write(hunt, "powers", {"name": "Sabre", "text": "Light.\n" * 200}, who=hunt.ada)
    await hunt.admin("scene", kind="conflict")
    for name, words in (("Fury", "area: a few rooms"), ("Sabre", "Range: down the block")):
        title, *lines = filter(None, text(await hunt.ada("use", 5, 1, 4, name=name)).splitlines())
        assert (title, words in lines[0]) == (f"Ada uses {name}", True)
        assert len(lines) <= 6
        await hunt.admin("undo")


@pytest.mark.parametrize(
    ("typed", "row"),
    [
        ("range", "**3** down the block **← you**"),
        ("Size", "**3** a vehicle **← you**"),
        ("area", "**3** a few rooms **← you**"),
        ("speed", "**3** a car **← you**"),
        ("cat", "**CAT 3** **← you**"),
    ],
)
async def test_the_table_marks_ones_own_row(hunt, typed, row):
    page = text(await hunt.ada("lookup", name=typed))
    assert (row in page, page.count("←")) == (True, 1)


async def test_the_first_picks_say_what_each_is_for(room):
    skills = {"best": ["force", "covert"], "worst": ["authority", "interfacing", "connection"]}
    picks = await room.ada.fill(await room.ada("sheet create"), name="Ada", **skills)
    assert described(picks)["Guardian"].startswith("A protector")
    assert described(picks)["Tension"].startswith("Force fields")
    picks = await room.ada.press(picks, "Tension")
    assert described(picks)["Fortress"].startswith(WALL)
    assert "up to the size of heavy furniture" in text(picks)


async def test_advances_kit_and_suggestions_say_it_too(hunt):
    ada = hunt.ada
    await hunt.admin("sheet set", field="scrip", value=9, who=ada)
    assert described(await ada("advance", buy="gear"))["White Body"] == "Cures one affliction."
    assert "A gun and a hand weapon" in text(await ada("kit"))
    assert not await ada.suggestions("use", "name", "wall")  # a gist must not crowd out a name
    [label] = await ada.suggestions("use", "name", "fort")
    assert WALL in label
    assert WALL in text(await ada("use", name=label))


async def test_a_tables_text_takes_the_gists_place(hunt):
    await hunt.admin.fill(await hunt.admin("library edit", name="Fortress"), text="A {CAT size} pane.")
    for card in (await hunt.ada("lookup", name="Fortress"), await hunt.ada("use", name="Fortress")):
        assert "(a vehicle) pane" in text(card)
        assert WALL not in everything(card)


async def test_the_form_takes_a_gist_and_a_scale_and_shows_them_again(hunt):
    ada, words = hunt.ada, "Gist: Stab *far* away.\nScale: range CAT+1, lasts scene\nA long story."
    await ada.fill(await ada("sheet trait"), kind=["power"], name="Needle", text=words)
    page = text(await ada("lookup", name="Needle"))
    for shown in (r"Stab \*far\* away.", "A long story.", "Range: a few blocks · for the scene"):
        assert shown in page
    assert form_fields(await ada("sheet trait", name="Needle"))["text"]["value"] == words
    refused = await ada.fill(await ada("sheet trait", name="Needle"), text="Scale: range CAT times 2")
    assert is_refusal(refused)
    assert "CAT+2" in text(refused)


async def test_a_renamed_power_keeps_its_gist_and_scale(hunt):
    await hunt.ada.fill(await hunt.ada("sheet trait", name="Fortress"), name="My Wall")
    page = text(await hunt.ada("lookup", name="My Wall"))
    assert (WALL in page, "a vehicle" in page) == (True, True)


async def test_a_hidden_domains_gist_and_weakness_reach_only_the_admin(hunt):
    name, gist = "The Measured Weight of Death", "It resists harm"
    await write(hunt, "domains", name)
    [box] = await hunt.admin.suggestions("tick", "box", "Silver")
    await hunt.admin("tick", box=box)
    page = text(await hunt.admin("lookup", name=name))
    assert (gist in page, "**It remembers:** Silver" in page) == (True, True)
    await hunt.admin("use", name=name)
    seen = [await hunt.ada("lookup", name=name), *hunt.posted()]
    assert gist not in "".join(map(everything, seen)) + str(
        await hunt.ada.suggestions("lookup", "name", "meas")
    )
    await hunt.admin.fill(await hunt.admin("anomaly reveal", what="domains"))
    page = text(await hunt.ada("lookup", name=name))
    assert (gist in page, "It remembers" in page) == (True, False)


async def test_an_affliction_says_what_it_is_and_the_sheet_whom_it_has_picked(hunt):
    assert "You resent one ally" in text(await hunt.admin("affliction add", name="Seethe", who=hunt.ada))
    assert "Bo (Seethe)" in text(await hunt.ada("sheet show"))


async def test_a_ready_made_opponents_numbers_are_the_admins(room):
    await room.begin()
    page = text(await room.admin("lookup", name="Mercenaries"))
    assert "solo 2 · group 5 · large 8" in page
    assert "4/3/2 stress" in page
    assert "group 5" not in everything(await room.ada("lookup", name="Mercenaries"))


async def test_a_hook_says_what_gives_it_and_what_happens_when_it_fills(room):
    page = text(await room.ada("lookup", name="temporal instability"))
    for words in ("Stutter", "On 2: Take 1 injury", "On 4: Regain all kit"):
        assert words in page
    assert "Take 1 injury" in text(await room.ada("lookup", name="Unstable Power"))
    assert "Centipede Bite" not in str(await room.ada.suggestions("lookup", "name", "centipede"))


async def test_a_gist_follows_the_tables_vocabulary(room):
    await room.begin()
    await room.admin("table settings", vocabulary="book")
    assert "so Sins do not make it hard" in text(await room.ada("lookup", name="Blast"))


async def test_a_retired_executioners_player_can_still_look_things_up(hunt):
    await hunt.ada("sheet retire")
    for name in ("Fortress", "size", "Temporal Instability"):
        assert not is_refusal(await hunt.ada("lookup", name=name))
