"""A table at every limit fits Discord's, pings nobody, and shows all of its text as it was typed.

`DirectTable` checks the size and the mentions of whatever is sent, so these tests only have to send it.
"""

import random
import re
from copy import deepcopy
from pathlib import Path

import pytest
from msgspec import to_builtins

from cogs.features.board import ShowBoard
from cogs.features.common.screens import ExportHunt, ExportSheet, ShowLeads, ShowMap, ShowPlan, ShowSheet
from cogs.features.leads.lead_commands import LeadForm
from cogs.features.recap import ShowRecap
from cogs.features.rolls.roll_forms import RollForm
from cogs.features.tables.safety import ShowSafety
from rules import limits
from rules.features.fights.defences import Counter
from rules.features.fights.reacting import React
from rules.features.fights.rounds import EndRound
from rules.features.hunts import FailHunt, StartHunt
from rules.features.rest import Rest
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.sessions import EndSession
from rules.features.tables.settings import ChangeSettings
from rules.features.tables.undo import Undo
from rules.features.tension import Tension
from rules.files.hunt_file import read_hunt
from rules.files.sheet_file import read_sheet
from rules.names import tidy_line, tidy_text
from rules.state.table import faults
from tests.support.crowded_table import (
    ADMIN,
    PLAYERS,
    SHEET_LISTS,
    fill_crowded_table,
    fill_usual_table,
    padded,
)
from tests.support.dice import FakeDice
from tests.support.direct_table import EVERYONE, PLACE, direct_table
from tests.support.discord_limits import check_message
from tests.support.markdown import BLOCKS, MARKUP, MENTIONS, SCRIPTS, constructs, shown, squeezed
from tests.support.random_visits import SCREENS, kind_of, random_screen

PLAYER = PLAYERS[0]
MIXTURE = SCRIPTS[:8] + MARKUP + MENTIONS + BLOCKS + SCRIPTS
ALL_ESCAPES = "*"  # the longest that a text can get, with no space to break it at
with_each_filler = pytest.mark.parametrize("filler", [MIXTURE, ALL_ESCAPES], ids=["mixture", "escapes"])
OUR_MARKUP = {"strong", "em", "s", "code_inline", "blockquote", "bullet_list", "list_item"}


def typed_with(filler):
    """As the rules would have stored it."""
    write = padded(filler)
    return lambda label, length: (
        tidy_text(write(label, length), length) if length >= limits.TEXT else tidy_line(write(label, length))
    )


@pytest.fixture
def filler():
    return MIXTURE


@pytest.fixture
def text(filler):
    return typed_with(filler)


@pytest.fixture
async def table(text):
    async with direct_table(FakeDice.seeded(random.Random(0))) as table:
        await fill_crowded_table(table.engine, PLACE, text, prepared=1)
        yield table


def strings_in(value):
    value = to_builtins(value, enc_hook=lambda part: part.model_dump(exclude={"id"}))
    if isinstance(value, dict | list | tuple):
        return [
            text
            for item in (value.values() if isinstance(value, dict) else value)
            for text in strings_in(item)
        ]
    return [value] if isinstance(value, str) and len(value) > limits.NAME // 2 else []


def check_shows(seen, viewer, wanted, redrawn=""):
    """Every long text in `wanted` is there in full, but for the `redrawn` signs, and has made no markup of its own."""
    pages = [each.payload["embed"] for each in seen if each.kind == "message" and each.viewer == viewer]
    parts = [part for page in pages for part in (page, *page.get("fields", ()))]
    bodies = [part.get("description") or part.get("value", "") for part in parts]
    read = "".join(map(shown, [*bodies, *(part.get("title") or part.get("name", "") for part in parts)]))
    assert strings_in(wanted)
    without = dict.fromkeys(map(ord, redrawn))
    read = read.translate(without)
    assert [text for text in strings_in(wanted) if squeezed(text).translate(without) not in read] == []
    assert all(kinds_of_markup(body) <= OUR_MARKUP for body in bodies)


def kinds_of_markup(markdown):
    return {re.sub("_(open|close)$", "", kind) for kind in constructs(markdown)}


async def test_the_crowded_table_is_at_every_limit():
    async with direct_table(FakeDice.seeded(random.Random(0))) as table:
        state = await fill_crowded_table(table.engine, PLACE)
    hunt, sheet = state.hunt, state.game.sheets[PLAYER.id]
    assert list(faults(state.game)) == []
    sizes = {
        "NAME": sheet.name,
        "LINE": sheet.character.agenda,
        "TEXT": sheet.character.notes,
        "EXECUTIONERS": state.game.sheets,
        "HOOKS": sheet.now.hooks,
        "ENTRIES": sheet.held("powers"),
        "TAGS": hunt.tags,
        "OPEN_REACTIONS": hunt.scene.fight.reactions,
        "SETUPS": hunt.setups,
        "AMENDABLE_ROLLS": hunt.scene.rolls,
        "LEADS": hunt.plan.leads,
        "PREPARED_HUNTS": state.prepared(),
        "PAST_HUNTS": state.game.past,
        "SAFETY_TOPICS": state.desk.safety,
    }
    assert {name: len(full) for name, full in sizes.items()} == {
        name: getattr(limits, name) for name in sizes
    }


async def test_a_usual_table_needs_one_message_for_its_board_and_one_for_a_roll():
    async with direct_table(FakeDice.seeded(random.Random(0))) as table:
        state = await fill_usual_table(table.engine, PLACE)
        assert len(state.game.present()) == 5
        assert len(state.hunt.scene.fight.reactions) == 1
        assert len(await table.pages(PLAYER, ShowBoard())) == 1
        seen = await table.do(PLAYERS[1], Roll("force"))
    assert [each.kind for each in seen if each.viewer is EVERYONE] == ["options", "message", "message"]


@with_each_filler
async def test_nothing_that_a_player_needs_is_cut(table):
    state = await table.table()
    hunt, sheet = state.hunt, state.game.sheets[PLAYER.id]
    on_the_board = [
        [(each.name, each.now.hooks, each.now.afflictions) for each in state.game.sheets.values()],
        [tag.name for tag in hunt.tags if not tag.hidden],
        [anomaly.revealed for anomaly in hunt.anomalies],
        [(each.type, [trauma.question for trauma in each.traumas]) for each in hunt.plan.anomalies],
        hunt.scene.name,
    ]
    known = [(lead.name, lead.description) for lead in hunt.plan.leads if lead.id in hunt.found]
    lines = [getattr(each, "text", each) for part in SHEET_LISTS for each in getattr(sheet.character, part)]
    on_the_sheet = [sheet.character.agenda, sheet.character.notes, sheet.now, lines]
    for screen, wanted in (
        (ShowBoard(), on_the_board),
        (ShowSheet(), on_the_sheet),
        (ShowLeads(), known),
        (ShowSafety(), list(state.desk.safety)),
    ):
        check_shows(await table.pages(PLAYER, screen), PLAYER.id, wanted)
    check_shows(await table.do(PLAYER, ShowSheet(share=True)), EVERYONE, on_the_sheet)


async def test_nothing_on_the_hidden_sheet_is_cut(table):
    hunt = (await table.table()).hunt
    hidden = [tag.opponent or tag for tag in hunt.tags if tag.opponent or tag.hidden]
    wanted = [hunt.plan.anomalies, hunt.plan.palace, hunt.plan.notes, hidden]
    check_shows(await table.pages(ADMIN, ShowPlan()), ADMIN.id, wanted, redrawn="-•.()|")  # lists and tables


async def test_a_player_can_aim_at_every_tag(table):
    hunt = (await table.table()).hunt
    for tag in (tag for tag in hunt.tags if not tag.hidden):
        [seen] = await table.suggest(PLAYER, "/roll", "target", tag.name[:8])
        assert tag.name in [choice["value"] for choice in seen.payload]


async def test_the_roll_form_says_so_when_it_cannot_list_every_tag(table):
    [form] = await table.do(PLAYER, RollForm())
    [targets] = [each for each in form.payload["components"] if ":target:" in str(each.get("component"))]
    assert len(targets["component"]["options"]) == 25
    assert "not listed" in targets["description"]


async def test_a_refused_form_gives_back_all_that_was_typed(table, text):
    [form] = await table.do(ADMIN, LeadForm())
    typed = {
        each["custom_id"]: text("Typed", each["max_length"]) for each in form.fields() if "max_length" in each
    }
    seen = await table.submit(ADMIN, form, lambda field: typed.get(field["custom_id"], []))
    assert "The limit is" in seen[0].text()
    [(_, try_again)] = seen[0].controls()
    [reopened] = await table.click(ADMIN, seen[0], try_again)
    put_back = {each["custom_id"]: each.get("value") for each in reopened.fields()}
    blocks = [field["value"] for message in seen[1:] for field in message.payload["embed"]["fields"]]
    to_copy = "".join(block[len("```\n") : -len("\n```")] for block in blocks).replace("`\u200b", "`")
    assert [box for box, words in typed.items() if put_back[box] != words and words not in to_copy] == []
    assert sum(put_back[box] == words for box, words in typed.items()) >= 2


async def test_the_recaps_file_shows_text_as_it_was_typed(table):
    hunt = (await table.table()).hunt
    [[(_, data)]] = [each.files for each in await table.do(PLAYER, ShowRecap())]
    read = shown(data.decode())
    assert all(squeezed(text) in read for anomaly in hunt.anomalies for text in anomaly.revealed.values())
    assert kinds_of_markup(data.decode()) <= OUR_MARKUP | {"heading"}


async def test_the_largest_pictures_fit():
    async with direct_table(FakeDice.seeded(random.Random(0)), real_pictures=True) as table:
        await fill_crowded_table(table.engine, PLACE, typed_with(MIXTURE), prepared=0)
        seen = await table.do(ADMIN, ShowMap()) + await table.do(ADMIN, Tension(1))
    assert {name for each in seen for name, _ in each.files} == {"map.png", "tags.png"}


async def test_every_screen_form_and_suggestion_fits(table):
    await table.do(ADMIN, ChangeSettings(vocabulary="book"))  # its words are the longer ones
    rng, state = random.Random(0), await table.table()
    seen = []
    for actor in (ADMIN, PLAYER):
        for option in table.suggesting:
            await table.suggest(actor, *option, who=PLAYER)
        for kind in SCREENS:
            for _ in range(3):
                seen += await table.do(actor, random_screen(rng, state, kind))
    opened = await open_forms(table, seen)
    assert len({kind_of(form.payload) for form in opened}) >= 20


async def open_forms(table, seen):
    """One of each kind that a card's controls lead to."""
    people = {person.id: person for person in (ADMIN, *PLAYERS)}
    clicks = {
        (card.viewer, re.sub(r"~?[0-9a-f]{7,}|\d+", "", repr(data))): (card, data)
        for card in seen
        for _, data in card.controls()
        if kind_of(data).endswith("Form")
    }
    for card, data in clicks.values():
        for actor in (ADMIN, PLAYER) if card.viewer is EVERYONE else (people[card.viewer],):
            seen = seen + await table.click(actor, card, data)
    return [each for each in seen if each.kind == "form"]


@pytest.mark.parametrize(
    ("filler", "embeds"),
    [(MIXTURE, True), (ALL_ESCAPES, True), (ALL_ESCAPES, False)],
    ids=["mixture", "escapes", "escapes without embeds"],
)
async def test_the_largest_results_fit(table, text, embeds):
    table.embeds_forbidden = not embeds
    words, name = text("Words", limits.TEXT), text("Name", limits.NAME)
    others = " ".join(f"<@{player.id}>" for player in PLAYERS[1:])
    seen = []

    async def play(actor, intent):
        before = await table.table()
        told = await table.do(actor, intent)
        assert await table.table() is not before, told[0].text()
        seen.extend(told)
        return told

    await play(ADMIN, ChangeSettings(pace="post"))
    await play(PLAYER, Counter(1))
    check_shows(await play(ADMIN, React("attack", say=words)), EVERYONE, words)
    await play(ADMIN, React("threat", outcome="harm", say=words))
    await play(ADMIN, React("severe", foe="A"))
    await play(PLAYER, Roll(dice=10, bonus=3, agony=True, risk=1, target="Execution A", teamwork=others))
    await play(ADMIN, EndRound())
    await play(ADMIN, NextScene(name=name))
    await play(PLAYER, Rest())
    await play(ADMIN, Rest())
    await play(ADMIN, Tension(6))
    await play(ADMIN, Undo())
    await open_forms(table, seen)
    await play(ADMIN, EndSession())
    await play(ADMIN, FailHunt())
    [plan] = (await table.table()).prepared().values()
    briefing = await play(ADMIN, StartHunt())
    if embeds:
        leads = [(lead.name, lead.description) for lead in plan.leads if lead.opening]
        check_shows(briefing, EVERYONE, [plan.incident, leads, list((await table.table()).desk.safety)])
    pinged = {
        user for each in seen if each.kind == "message" for user in each.payload["mentions"].get("users", ())
    }
    assert pinged >= {player.id for player in PLAYERS}


async def test_at_a_live_table_typed_mentions_ping_nobody(table):
    seen = await table.do(ADMIN, React("attack", say=MENTIONS))
    messages = [each.payload for each in seen if each.kind == "message"]
    assert any("everyone" in message["embed"]["description"] for message in messages)
    assert all(message["mentions"] == {"parse": []} and not message["content"] for message in messages)


async def test_the_largest_exports_load_again():
    async with direct_table(FakeDice.seeded(random.Random(0))) as table:
        state = await fill_crowded_table(table.engine, PLACE, padded("🔥"), prepared=0)
        [[(_, hunt)]] = [each.files for each in await table.do(ADMIN, ExportHunt())]
        [[(_, sheet)]] = [each.files for each in await table.do(PLAYER, ExportSheet())]
    assert read_hunt(hunt) == state.hunt.plan.model_copy(update={"id": ""})
    assert read_sheet(sheet, PLAYER.id).held("powers") == state.game.sheets[PLAYER.id].held("powers")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda message: message["embed"].update(description="x" * 4097),
        lambda message: message["embed"].update(description="x" * 4096, footer={"text": "x" * 2000}),
        lambda message: message["rows"].append(message["rows"][0]),
        lambda message: message["rows"][0]["components"][0].update(custom_id="x" * 101),
        lambda message: message["rows"][0]["components"][0].update(label=""),
        lambda message: message["mentions"].update(parse=["everyone"]),
        lambda message: message["mentions"].update(users=[1]),
    ],
)
async def test_the_checks_catch_a_message_that_discord_would_refuse_or_that_pings(spoil):
    async with direct_table(FakeDice.seeded(random.Random(0))) as table:
        message = deepcopy((await table.do(PLAYER, ShowSheet()))[0].payload)
    spoil(message)
    with pytest.raises(AssertionError):
        check_message(message, ())


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    units = {"": 1, "MB": 10**6, "KiB": 1024, "MiB": 1024**2}
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \| `(\w+)` \|", page)
    stated = {name: int(number.replace(",", "")) * units[unit] for number, unit, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
