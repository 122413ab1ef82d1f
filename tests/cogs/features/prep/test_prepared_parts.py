"""What a hunt has prepared, at the table. The hunt is the example Low Water, unless a test brings its own."""

import pytest

from tests.support.discord_table import choices, everything, is_private, is_refusal, labels, text

OWN = b"""# Docks
## Anomaly: It
- Type: Toad
## Opponent: Deckhands
- Tag: 5
- CAT: 2
- Stress: 6/1/0

> Six men with hooks.

They run from fire.
## Task: The sea gate
- Length: 2
- Hidden: yes

> Rusted shut.

Behind it is the nest.
"""


@pytest.fixture
async def low_water(room):
    await room.begin(prepared="low-water")


async def tags(room):
    return {tag.name: (tag.length, tag.ticks) for tag in (await room.table()).hunt.tags}


async def test_a_prepared_opponent_has_its_own_tag_words_and_cat(room):
    await room.begin(file=("docks.md", OWN))
    assert "Deckhands" in await room.admin.suggestions("opponent add", "preset")
    added = await room.admin("opponent add", preset="deck")
    [tag] = (await room.table()).hunt.tags
    assert (tag.length, tag.opponent.cat, tag.opponent.trace) == (5, 2, False)
    assert "Six men with hooks." in text(room.posted()[-1])
    assert "They run from fire." in text(added)
    assert "fire" not in text(room.posted())


@pytest.mark.parametrize(("die", "stress"), [(1, 3), (2, 2), (3, 2), (4, 1), (6, 1)])
async def test_its_attack_goes_by_its_own_three_numbers(room, low_water, die, stress):
    await room.admin("scene", kind="conflict", anomaly=False)
    await room.admin("opponent add", preset="Pallbearers")
    await room.admin.press(await room.ada("roll", 1, die, dice=1), f"Attack: {stress} stress")
    assert (await room.table()).game.sheets[room.ada.id].now.stress == stress


@pytest.mark.parametrize("die", [2, 3])
async def test_its_written_reaction_is_offered_on_its_die(room, low_water, die):
    await room.admin("scene", kind="conflict", anomaly=False)
    await room.admin("opponent add", preset="Pallbearers")
    menu = await room.admin.press(await room.ada("roll", 1, die, dice=1), "React…")
    assert ("They hoist an executioner" in text(menu)) == (die == 2)
    used = await room.admin("reaction", kind="threat", using="Shouldered", outcome="separation")
    assert is_refusal(used) if die == 3 else "cut off" in text(room.posted()[-1])


async def test_the_minions_move_finds_them(room):
    await room.begin(file=("docks.md", OWN))
    await room.admin("tension", change=6)
    form = await room.admin.press(await room.admin("move"), "Send minions")
    await room.admin.fill(form, name=choices(form, "name")["Deckhands"])
    await room.admin("move", move="minions")
    assert [*await tags(room)] == ["Deckhands", "Toadspawn"]


async def test_a_clock_is_set_out_with_one_click_and_its_notes_come_back(room, low_water):
    panel = await room.admin.press(await room.admin("anomaly panel"), "Set out: Edwin's heart")
    assert await tags(room) == {"Edwin's heart": (3, "scene")}
    assert "Set out: Edwin's heart" not in labels(panel)
    assert "he collapses" not in text(await room.admin("tag slash", name="Edwin", change=3))
    assert "he collapses" in text(await room.admin("tag slash", name="Edwin"))
    assert "he collapses" not in text(room.posted())


async def test_a_move_starts_a_prepared_clock(room, low_water):
    await room.admin("tension", change=3)
    await room.admin.press(await room.admin("move"), "Start: Edwin's heart")
    assert await tags(room) == {"Edwin's heart": (3, "scene")}
    assert (await room.table()).hunt.moves == []


async def test_a_hidden_task_keeps_its_words_until_it_is_revealed(room):
    await room.begin(file=("docks.md", OWN))
    assert is_private(await room.admin("tag add", name="the sea gate"))
    await room.admin("tag reveal", name="The sea gate")
    assert "Rusted shut." in text(room.posted()[-1])
    await room.ada("roll", 6, 6, dice=2, target="The sea gate")
    assert "Behind it is the nest." in text(room.admin.dms()[-1])
    assert "needs a `length`" in text(await room.admin("tag add", name="The roof"))


@pytest.mark.parametrize(
    ("die", "row"), [(1, "A hand"), (3, "A street sign"), (4, "coffin handle"), (6, "A pill")]
)
async def test_a_table_is_rolled_in_private(room, low_water, die, row):
    typed = await room.admin("random", die, table="what the mud")
    clicked = await room.admin.press(await room.admin("anomaly panel"), "Roll: What the mud", die)
    assert row in text(typed)
    assert row in text(clicked)
    assert is_private([typed, clicked])
    assert is_refusal(await room.ada("random", table="what the mud"))


async def test_a_level_of_pressure_is_told_when_it_comes(room, low_water):
    assert "taps run brown" not in text(await room.admin("pressure"))
    assert "taps run brown" in text(await room.admin("pressure"))
    assert "The fog no longer lifts" in text(room.posted()[-1])
    assert "taps run brown" not in text(room.posted())
    await room.admin("undo")
    assert "The fog no longer lifts" not in text(room.posted())


async def test_revealing_a_lead_puts_each_next_step_before_the_admin(room, low_water):
    admin = room.admin
    page = (await admin("lead reveal", name="The drowned churchyard")).followups
    assert is_private(page)
    assert "The coffins are all still here." in text(page)
    assert labels(page)[:3] == ["Reveal: The pump house", "Trauma 1 is discovered", "Bring in: Pallbearers"]
    page = await admin.press(page, "Bring in: Pallbearers")
    assert await tags(room) == {"Pallbearers": (4, None)}
    page = await admin.press(page, "Reveal: The pump house")
    assert "found through The drowned churchyard" in text(room.posted()[-1])
    assert {"Tell: Host…", "Tell: Palace…", "Set out: Edwin's heart"} <= set(labels(page))
    assert "coffins are all" not in everything(room.posted())


async def test_a_roll_leads_back_to_its_lead(room, low_water):
    page = await room.admin("lookup", name="the mudflats")
    rolled = await room.admin.press(page, "Roll: What the mud", 6)
    assert "The walkers' prints" in text(await room.admin.press(rolled, "Back"))


async def test_lookup_searches_the_whole_hunt_for_the_admin(room, low_water):
    for typed, words in {
        "Tilly Marsh": "Her grandfather Edwin",
        "Pallbearers": "3/2/1",
        "Mr Pell": "The water board office",
        "street sign": "What the mud gives up",
        "trauma 3": "112 reburials",
        "pressure 4": "Tilly's mother",
    }.items():
        assert words in text(await room.admin("lookup", name=typed)), typed


async def test_lookup_finds_only_what_is_known_for_a_player(room, low_water):
    assert "Runs the town clinic" in text(await room.ada("lookup", name="Nurse Okafor"))
    assert "heart pills" not in everything(await room.ada("lookup", name="Nurse Okafor"))
    for typed in ("Tilly", "Mr Pell", "Pallbearers", "reburials"):
        assert not [each for each in await room.ada.suggestions("lookup", "name", typed) if "lead" in each]
    await room.admin("lead reveal", name="Tilly", to="Ada")
    assert "tartan flask" in text(await room.ada("lookup", name="Tilly"))
    assert "tartan flask" not in text(await room.bo("lookup", name="Tilly"))


async def test_what_waits_at_a_lead_is_set_by_its_form_or_by_a_link(room, low_water):
    form = await room.admin.press(await room.admin("lookup", name="Nurse Okafor"), "Links…")
    assert "Set out: Edwin's heart" in labels(
        await room.admin.fill(form, waiting=choices(form, "waiting")["Edwin's heart"])
    )
    await room.admin("lead link", source="Nurse", to="Pallbearers")
    await room.admin("lead link", source="Nurse", to="Edwin's heart", remove=True)
    steps = labels(await room.admin("lookup", name="Nurse Okafor"))
    assert "Bring in: Pallbearers" in steps
    assert "Set out: Edwin's heart" not in steps


async def test_a_domains_box_is_on_the_panel_as_well_as_in_the_dm(room, low_water):
    await room.admin("pressure")
    await room.ada("roll", 5, dice=1)
    await room.admin.press(await room.admin("anomaly panel"), "The weather makes it hard")
    assert (await room.table()).hunt.scene.rolls[-1].successes == 0
    assert "weather" not in everything(room.posted())


NETS = OWN + b"## Table: Secret nets\n> The net comes up.\n\nRig it.\n\n1. Shoes\n2. A bell\n"


async def test_a_rolled_row_can_be_posted_with_the_players_text_and_nothing_else(room):
    await room.begin(file=("docks.md", NETS))
    rolled = await room.admin("random", 6, table="secret")
    assert "A bell" in text(rolled)
    assert "A bell" not in text(room.posted())
    await room.admin.press(rolled, "Post it")
    assert "The net comes up." in text(room.posted()[-1])
    assert "A bell" in text(room.posted()[-1])
    assert not [word for word in ("Secret", "Rig it", "Shoes") if word in everything(room.posted())]
    assert is_private(await room.admin("random", table="secret", post=1))
    assert "Shoes" in text(room.posted()[-1])
    assert is_refusal(await room.admin("random", table="secret", post=3))
    await room.admin("undo")
    assert "Shoes" not in text(room.posted())
    assert is_refusal(await room.ada("random", table="secret", post=1))


async def test_a_row_that_was_rewritten_after_the_roll_is_not_posted(room):
    await room.begin(file=("docks.md", NETS))
    rolled = await room.admin("random", 6, table="secret")
    assert "A bell" in text(rolled)
    asked = await room.admin("hunt load", file=("docks.md", NETS.replace(b"A bell", b"The host")))
    await room.admin.press(asked, "Replace it")
    assert "rewritten" in text(await room.admin.press(rolled, "Post it"))
    assert "The host" not in text(room.posted())


async def test_lookup_prefers_a_subheading_of_the_hunt_to_part_of_a_catalogue_name(room):
    await room.begin(file=("docks.md", OWN + b"## Place: Pier\n### The Grudge\nFirst the mayor.\n"))
    assert "First the mayor." in text(await room.admin("lookup", name="grudge"))
    assert "First the mayor." not in everything(await room.ada("lookup", name="grudge"))


async def test_a_leads_page_offers_the_leads_that_its_notes_only_name(room):
    leads = "## Place: Town\nUphill is the mayor’s office, and a maximum of one inn.\n"
    leads += "## Place: The Mayor's Office\nA locked desk.\n## Person: Max\n"
    await room.begin(file=("docks.md", OWN + leads.encode()))
    page = (await room.admin("lead reveal", name="Town")).followups
    assert "Max" not in labels(page)
    assert "A locked desk." in text(await room.admin.press(page, "The Mayor's Office"))
    assert "Office" not in text(room.posted())


@pytest.mark.parametrize("plain", [False, True])
async def test_news_above_a_long_page_hides_none_of_its_lines(room, plain):
    lines = [f"Line {number:03}" for number in range(600)]
    lead = "## Place: Pier\n- Opening: yes\n\n[[Deckhands]]\n" + "\n".join(lines)
    await room.begin(file=("docks.md", OWN + lead.encode()))
    if plain:
        await room.admin("table settings", plain=True)
    page = await room.admin.press(await room.admin("lookup", name="Pier"), "Bring in: Deckhands")
    read = text(page)
    assert "They run from fire." in read
    while "Next page" in labels(page):
        page = await room.admin.press(page, "Next page")
        read += text(page)
    assert [line for line in lines if line not in read] == []


async def test_an_opponents_notes_are_at_hand_when_it_reacts(room):
    await room.begin(file=("docks.md", OWN))
    await room.admin("scene", kind="conflict", anomaly=False)
    await room.admin("opponent add", preset="Deckhands")
    menu = await room.admin.press(await room.ada("roll", 1, 2, dice=1), "React…")
    assert is_private(menu)
    assert "They run from fire." in text(menu)
