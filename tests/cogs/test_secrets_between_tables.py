"""No table learns another's secrets, and no server anything of another's.

The same players play at three tables. One person is the Admin of two, in different servers, and a player at the third.
"""

import os
import random
from collections import Counter

import pytest

from bot.storage.store import SqliteStore
from cogs.features.joining import ShowCast
from rules.context import Actor
from rules.documents.library import Library
from rules.documents.trait import Trait
from rules.engine import Engine
from rules.features.hunts import StartHunt
from rules.features.joining import Join, Switch
from rules.features.library import CopyLibrary, LoadLibrary
from rules.features.prep.builder import Prepare
from rules.features.sheets.editing import SetNumber
from rules.features.tables.moving import MoveHere
from rules.features.tables.settings import AppointAdmin, SetCoadmin
from tests.support.dice import FakeDice
from tests.support.direct_table import NEXT_DOOR, OTHER_SERVER, PLACE, PLACES, direct_table
from tests.support.engine_table import ADMIN
from tests.support.marked_hunt import MARKER, Leak, marked_plan, markers
from tests.support.random_play import KINDS, PLAYERS, random_move
from tests.support.random_visits import Scrollback, kind_of, random_screen
from tests.support.rules_table import STRANGER

SOAK = os.environ.get("CAIN_SOAK") == "1"
STEPS = 600
SERVERS = 2
NEIGHBOUR = Actor(700_000_000_000_000_006, "Neighbour")
ADMINS = {PLACE: ADMIN, NEXT_DOOR: NEIGHBOUR, OTHER_SERVER: ADMIN}
PEOPLE = (*PLAYERS, STRANGER, ADMIN, NEIGHBOUR)
SECRET = {place: f"{MARKER}Table{number}" for number, place in enumerate(PLACES)}
TITLE = {place: f"{MARKER}Title{number}" for number, place in enumerate(PLACES)}  # public once it is started
PUBLIC = {PLACE.guild: f"{MARKER}Home", OTHER_SERVER.guild: f"{MARKER}Away"}
SAME_ADMINS = [kind for kind in KINDS if kind not in (AppointAdmin, SetCoadmin)]
# The Admin's own choice to publish a secret, and what would end a table.
NOT_CLICKED = {"RevealLead", "ConfideLead", "RevealTag", "SendHandout", "EraseTable", "ForgetMe", "MoveHere"}


def is_its_admin(seen, shown_at, place):
    """In that table's server, or in a DM, which belongs to none."""
    return seen.viewer == ADMINS[place].id and (seen.in_dm or shown_at.guild == place.guild)


def check(seen, asked_at, started, tally):
    """What has no channel is shown where it was asked for."""
    for each in seen:
        found = " ".join(markers([each])).casefold()
        shown_at = next((place for place in PLACES if place.channel == each.channel), asked_at)
        for place, marker in SECRET.items():
            if marker.casefold() in found:
                tally["secrets shown"] += 1
                if not is_its_admin(each, shown_at, place):
                    raise Leak(f"{marker} reached {each.viewer} in {shown_at}: {each.everything()[:2000]}")
        for place, marker in TITLE.items():
            is_public = place in started and (each.in_dm or shown_at.guild == place.guild)
            if marker.casefold() in found and not (is_public or is_its_admin(each, shown_at, place)):
                raise Leak(f"{marker} reached {each.viewer} in {shown_at}: {each.everything()[:2000]}")
        for guild, marker in PUBLIC.items():
            if marker.casefold() in found and not each.in_dm and shown_at.guild != guild:
                raise Leak(f"{marker} reached another server: {each.everything()[:2000]}")


def opening(place):
    admin, secret, public = ADMINS[place], SECRET[place], PUBLIC[place.guild]

    def plan(title):
        marked = marked_plan(lambda field: f"{public} {field}", lambda field: secret + field)
        return marked.model_copy(update={"title": title})

    yield admin, StartHunt(plan=plan(public))
    yield admin, Prepare(plan=plan(TITLE[place]))
    yield admin, LoadLibrary(library=Library(powers=[Trait(name=f"{public} Power")]))
    for number, player in enumerate(PLAYERS):
        yield player, Join(name=f"{public} {place.channel % 10}{number}")
        yield player, SetNumber(field="scrip", value=1)  # so that the sheet is not blank


async def reach_across(rng, table, there, other):
    """Someone names what is at another table, by the very id that it has there."""
    members = await table.engine.cast(there.guild)
    character = rng.choice(members).sheet.character.id
    return rng.choice(
        [
            random_screen(rng, other),
            random_screen(rng, other),
            ShowCast(everyone=rng.random() < 0.5),
            Join(),
            Switch(name=character),
            Switch(channel=there.channel),
            CopyLibrary(source=there.channel),
            StartHunt(prepared=rng.choice(list(other.plan_labels()))),
            *([MoveHere(source=there.channel)] if there.guild != table.place.guild else []),
        ]
    )


async def random_step(rng, table, scrollbacks):
    here, chance, someone = table.place, rng.random(), rng.choice(PEOPLE)
    there = rng.choice([place for place in PLACES if place != here])
    state, other = await table.table(), await table.engine.table_at(there)
    if chance < 0.3:
        intent = await reach_across(rng, table, there, other)
        actor = ADMINS[here] if isinstance(intent, StartHunt) else someone
        return "names from elsewhere", await table.do(actor, intent)
    if chance < 0.4:
        seen, prepared = [], rng.choice([None, *other.plan_labels()])
        for option in rng.sample(table.suggesting, 12):
            seen += await table.suggest(someone, *option, prepared=prepared)
        return "autocompletes", seen
    if chance < 0.55:
        actor, card, data = scrollbacks[here].control()
        if kind_of(data) not in NOT_CLICKED:
            return "clicks", await table.click(actor, card, data)
    actor, action = random_move(rng, state, secret=SECRET[here], public=PUBLIC[here.guild], kinds=SAME_ADMINS)
    return "commands", await table.do(ADMINS[here] if actor == ADMIN else actor, action)


async def play(seed, tally):
    rng = random.Random(seed)
    scrollbacks = {place: Scrollback(rng, PEOPLE) for place in PLACES}

    started = set()  # the tables whose prepared hunt has been begun

    async def look(seen):
        hunt = (await table.table()).game.hunt
        if hunt and hunt.plan.title == TITLE[table.place]:
            started.add(table.place)
        check(seen, table.place, started, tally)
        for place, scrollback in scrollbacks.items():
            scrollback.keep([each for each in seen if each.channel == place.channel])

    async with direct_table(FakeDice.seeded(rng)) as table:
        for table.place in PLACES:
            for step in opening(table.place):
                await look(await table.do(*step))
        for _ in range(STEPS):
            table.place = rng.choice(PLACES)
            what, seen = await random_step(rng, table, scrollbacks)
            tally[what] += 1
            await look(seen)


async def play_servers(count):
    tally = Counter()
    for seed in range(count):
        await play(seed, tally)
    return tally


@pytest.mark.soak
async def test_random_play_at_three_tables_leaks_nothing(capsys):
    servers = 50 if SOAK else SERVERS
    tally = await play_servers(servers)
    if SOAK:
        with capsys.disabled():
            print(f"\n{servers * STEPS} actions at three tables and no leak: {dict(sorted(tally.items()))}")
    assert len(tally) == 5
    assert min(tally.values()) > 30 * servers


async def every_table_of_the_server(engine, user, guild, *, besides):
    return [await engine.table(each) for each in await engine.store.tables_in(guild) if each != besides]


async def tables_in_any_server(engine, user, guild, *, besides):
    return [
        await engine.table_at(place)
        for place in PLACES
        if ADMINS[place].id == user and place.channel != besides
    ]


def in_the_first_server(read):
    return lambda store, guild, *rest, **more: read(store, PLACE.guild, *rest, **more)


@pytest.mark.parametrize(
    ("target", "name", "fault"),
    [
        pytest.param(Engine, "tables_run_by", every_table_of_the_server, id="a neighbour's hunts"),
        pytest.param(Engine, "tables_run_by", tables_in_any_server, id="one's own hunts in another server"),
        pytest.param(
            SqliteStore, "cast_page", in_the_first_server(SqliteStore.cast_page), id="another server's cast"
        ),
    ],
)
async def test_it_finds_a_planted_leak(monkeypatch, target, name, fault):
    monkeypatch.setattr(target, name, fault)
    with pytest.raises(Leak):
        await play_servers(SERVERS)
