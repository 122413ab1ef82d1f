"""Several people write, play, move and erase at the tables of two servers, and what must hold after each step."""

import json
import random
import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

from rules.catalogue.libraries import trait_key
from rules.context import Actor, Context
from rules.documents.character import Character
from rules.documents.plan import Lead, Plan, Profile
from rules.documents.table_documents import StoredDocument
from rules.engine import Engine, Place
from rules.events.base import Rewound, UndoAsked
from rules.events.downtime import AgendaChanged
from rules.features.condition import Stress
from rules.features.hunts import FailHunt, StartHunt
from rules.features.joining import AddToSquad, Join, RemovePlayer, Retire, Switch
from rules.features.leads import RemoveLead, WriteLead
from rules.features.library import RemoveLibraryTrait, WriteLibraryTrait
from rules.features.prep.builder import Discard, EditPlan, Prepare, SetTrauma
from rules.features.sheets.advances import Advance
from rules.features.sheets.editing import CreateSheet, EditSheet, SetNumber
from rules.features.sheets.importing import ImportSheet
from rules.features.sheets.learning import ForgetTrait, LearnTrait
from rules.features.tables.erasing import EraseTable, ForgetMe
from rules.features.tables.moving import ImportTable, MoveHere
from rules.features.tables.settings import LiftLimit, LimitTopic, SetCoadmin
from rules.features.tables.undo import Restore, Undo, restorable
from rules.features.trait_use import Use
from rules.files.sheet_file import read_sheet, write_sheet
from rules.files.table_file import read_table, write_table
from rules.refusal import NameClash, Refusal
from rules.state.base import decode, encode
from rules.state.sheet import Sheet
from rules.state.table import Game, faults
from rules.triggers.maximums import fit_numbers_to_traits
from tests.support.engine_table import ADMIN
from tests.support.random_play import ACTIONS, DEPUTY, PLAYERS, random_move

PLACES = (Place(10, guild=1), Place(20, guild=1), Place(30, guild=2))
GUILDS = (1, 2)
MOST_DELETED = 2
PEOPLE = PLAYERS[:3]
_TEXT = re.compile(rb"Text\d+x")
# These set numbers at will, so that pay could not be counted.
_PLAY = tuple(kind for kind in ACTIONS if kind not in (SetNumber, ImportSheet))


class Broken(AssertionError):
    pass


def hold(condition, what):
    if not condition:
        raise Broken(what)


def texts_in(*stored):
    return {text.decode() for each in stored if each for text in _TEXT.findall(_own_words(each))}


def _own_words(stored):
    """A character's copies of library entries follow the library, and are not its player's writing."""
    if stored.kind != Character.kind:
        return stored.body
    return json.dumps(json.loads(stored.body) | {"from_library": None}).encode()


class RandomServer:
    def __init__(self, host, seed, often=""):
        """`often` names a step to take far more often, so that a test of it need not run long."""
        self._often = often
        self.host, self.engine, self.rng = host, host.engine, random.Random(seed)
        self.done = Counter()
        self._numbers = count()
        self._of_players = defaultdict(set)  # texts, by server and player
        self._of_tables = defaultdict(set)  # texts, by channel
        self._characters = defaultdict(set)  # ids, by server and player
        self._hunts_survived = defaultdict(set)  # by a character
        self._first_missions = {}
        self._files = {}  # the table that was last exported, and its campaigns, by server
        self.places, self._deleted = list(PLACES), []
        self._campaigns = defaultdict(set)  # those that a channel has begun, or taken in by a move or a file
        self._homes = {}  # by character: the campaigns of the table where it last sat

    async def step(self):
        self.place = self.rng.choices(self.places, (4, 4, 1))[0]
        self.table = await self.engine.table_at(self.place)
        self.admin = Actor(self.table.desk.admin or self.rng.choice([ADMIN, ADMIN, DEPUTY]).id, "Admin")
        self.player = self.rng.choice(PEOPLE)
        steps = {
            self.play: 10,
            self.start_or_end: 5,
            self.change_cast: 10,
            self.write_sheet: 5,
            self.import_sheet: 3,
            self.name_anothers_player: 5,
            self.learn_or_use: 6,
            self.delete_channel: 0.7,
            self.write_hunt: 6,
            self.load_hunt: 3,
            self.limit_or_lift: 1,
            self.write_library: 2,
            self.share_the_table: 1,
            self.rewind: 9,
            self.leave_with_the_pay: 2,
            self.restore_anything: 3,
            self.restore_what_is_lost: 3,
            self.move: 2,
            self.export_or_import: 4,
            self.erase: 0.3,
            self.forget: 0.4,
        }
        weights = [10 if step.__name__ == self._often else weight for step, weight in steps.items()]
        with suppress(Refusal):
            await self.rng.choices(list(steps), weights)[0]()
        await self.check()

    def text(self):
        return f"Text{next(self._numbers)}x"

    async def do(self, actor, intent):
        before = await self._everyone()
        try:
            outcome = await self.host.do(actor, intent, self.place)
        except sqlite3.IntegrityError as error:
            hold("characters." not in str(error), "character is live twice, by the database's own check")
            raise
        after = await self._everyone()
        await self._check_seats(after)
        self._check_who_changed(actor, intent, before, after)
        self.done[type(intent).__name__] += 1
        if isinstance(intent, ImportSheet | Restore):  # a file can say any number of missions
            for key, each in after.items():
                if key in before and each.sheet.missions != before[key].sheet.missions:
                    self._first_missions[key[1]] = max(
                        self._first_missions.get(key[1], 0), each.sheet.missions
                    )
        hunt = outcome.table.game.hunt
        for owner in hunt.survivors if hunt else ():
            self._hunts_survived[outcome.table.game.sheets[owner].character.id].add(hunt.id)
        return outcome

    async def _everyone(self):
        return {
            (guild, each.sheet.character.id): each
            for guild in GUILDS
            for each in await self.engine.cast(guild)
        }

    async def _check_seats(self, everyone):
        tables = await self._tables()
        seated = [(sheet.character.id, table.id) for table in tables for sheet in table.game.sheets.values()]
        recorded = [(each.sheet.character.id, each.table) for each in everyone.values() if each.table]
        hold(sorted(seated) == sorted(recorded), "a character is live twice, or not where it is said to be")

    def _check_who_changed(self, actor, intent, before, after):
        """A character changes only by its player's act, or by play at its own table."""
        here = self.place.channel
        # Whoever leaves a table, or is forgotten there, takes their help and their traits away from the others.
        played_at = {here, *(each.table for each in before.values() if each.sheet.owner == actor.id)} - {None}
        if isinstance(intent, MoveHere):
            played_at.add(intent.source)
            self._campaigns[here] |= self._campaigns.pop(intent.source, set())
        elif isinstance(intent, ImportTable):
            self._campaigns[here] |= self._files[self.place.guild][1]
        for key, was in before.items():
            now = after.get(key)
            if was.sheet.owner == actor.id or (now and (now.sheet, now.table) == (was.sheet, was.table)):
                continue
            if was.table in played_at - {here} and not isinstance(intent, MoveHere):
                is_own = now and now.table == was.table and now.sheet.character == was.sheet.character
            else:
                is_own = was.table in played_at if was.table else self._homes[key] & self._campaigns[here]
            hold(is_own, f"a character is changed from another table: {was.sheet.name}, by {intent}")
        for key, each in after.items():
            if each.table:
                self._homes[key] = self._campaigns[each.table] = self._campaigns[each.table] or {self.text()}
        if isinstance(intent, EraseTable):
            self._campaigns.pop(here, None)

    async def _write(self, actor, intent, *texts, owner=None):
        """A question is answered or not. Either way, what was typed or uploaded is kept."""
        outcome = await self.do(actor, intent)
        kept = self._of_players[self.place.guild, owner.id] if owner else self._of_tables[self.place.channel]
        kept.update(texts)
        for event in outcome.receipts:
            if hasattr(event, "offer") and self.rng.random() < 0.7:
                await self.do(actor, Restore(edit=event.offer))

    async def play(self):
        await self.do(*random_move(self.rng, self.table, kinds=_PLAY))

    async def start_or_end(self):
        known = self.rng.choice([None, *self.table.plan_labels()])
        start = StartHunt(prepared=known) if known else StartHunt(type="ogre")
        await self.do(self.admin, FailHunt() if self.table.game.running else start)

    async def change_cast(self):
        cast = await self.engine.cast(self.place.guild, self.player.id)
        other = Switch(name=self.rng.choice(cast).sheet.character.id) if cast else Join()
        brought = Switch(channel=self.rng.choice(self.places).channel)
        new = CreateSheet(name=f"{self.player.name} {next(self._numbers)}", skills="", numbers="xp 9")
        intent = self.rng.choice([Join(), Join(), Join(), other, other, brought, new, Retire(), None])
        await (
            self.do(self.player, intent) if intent else self.do(self.admin, RemovePlayer(user=self.player.id))
        )

    async def write_sheet(self):
        text, by_admin = self.text(), self.rng.random() < 0.2
        field = self.rng.choice(["notes", "agenda", "powers", "bold_items", None])
        intent = EditSheet(**{field: text}) if field else Advance(buy="ability", name=text)
        intent.who = self.player.id
        await self._write(self.admin if by_admin else self.player, intent, text, owner=self.player)

    async def name_anothers_player(self):
        """The Admin goes after a player who may sit anywhere."""
        who = self.player.id
        intents = [
            AddToSquad(user=who),
            RemovePlayer(user=who),
            Retire(who=who),
            Stress(amount=1, who=who),
        ]
        left_out = [owner for owner, sheet in self.table.game.sheets.items() if not sheet.in_hunt]
        if left_out and self.rng.random() < 0.5:
            await self.do(self.admin, AddToSquad(user=left_out[0]))
        elif self.rng.random() < 0.6:
            await self.import_sheet(by=self.admin)
        else:
            await self.do(self.admin, self.rng.choice(intents))

    async def learn_or_use(self):
        name = self.rng.choice(["Private Room", "Green Herb", "A", "B"])
        held = [
            LearnTrait(name=name),
            LearnTrait(name=name),
            Use(name=name),
            Use(name=name),
            ForgetTrait(name=name),
        ]
        await self.do(self.player, self.rng.choice(held))

    async def delete_channel(self):
        """Nobody acts there again, and whoever sat there can still be played elsewhere."""
        if len(self._deleted) == MOST_DELETED or not self.table.game.hunt:
            return
        with suppress(Refusal):  # perhaps with a choice left unanswered
            await self.do(self.player, Join())
        with suppress(Refusal):
            await self.do(self.admin, Stress(amount=self.rng.choice([1, 99]), who=self.player.id))
        gone = self.place
        self._deleted.append(gone)
        self.place = self.places[self.places.index(gone)] = gone._replace(channel=100 + len(self._deleted))
        for sheet in (await self.engine.table_at(gone)).game.sheets.values():
            if sheet.life == "alive" and self.rng.random() < 0.8:
                try:
                    await self.do(Actor(sheet.owner, "Player"), Switch(name=sheet.character.id))
                except Refusal as refusal:
                    hold(isinstance(refusal, NameClash), f"a character is trapped: {refusal}")

    async def import_sheet(self, by=None):
        text, cast = self.text(), await self.engine.cast(self.place.guild, self.player.id)
        fresh = Sheet(character=Character(name=f"{self.player.name} {next(self._numbers)}"), owner=0)
        sheet = read_sheet(write_sheet(self.rng.choice([fresh, *(each.sheet for each in cast)])).encode(), 0)
        sheet.character.notes = text
        importing = ImportSheet(imported=sheet, who=self.player.id)
        await self._write(by or self.player, importing, text, owner=self.player)

    async def write_hunt(self):
        text, key = self.text(), self.rng.choice([None, *self.table.plan_labels()])
        lead = self.rng.choice("ABC")
        writing = [
            EditPlan(prepared=key, palace=text),
            SetTrauma(prepared=key, number=1, answer=text),
            WriteLead(prepared=key, name=lead, notes=text, opening=True),
            WriteLead(prepared=key, old=lead, notes=text),
        ]
        intent = self.rng.choice([*writing, RemoveLead(prepared=key, name=lead), Discard(prepared=key or "")])
        await self._write(self.admin, intent, *[text] * (intent in writing))

    async def load_hunt(self):
        texts = self.text(), self.text()
        plan = Plan(
            anomalies=[Profile(type="toad", host=texts[0]) for _ in range(self.rng.choice([1, 1, 2]))],
            title=self.rng.choice(["One", "Two", "Three"]),
            leads=[Lead(name="A", notes=texts[1], opening=True)],
        )
        await self._write(self.admin, self.rng.choice([Prepare, Prepare, StartHunt])(plan=plan), *texts)

    async def limit_or_lift(self):
        if self.table.desk.safety and self.rng.random() < 0.5:
            await self.do(self.admin, LiftLimit(topic=next(iter(self.table.desk.safety))))
        elif self.table.desk.admin:
            await self._write(self.player, LimitTopic(topic=(text := self.text())), text)

    async def rewind(self):
        redo = self.rng.random() < 0.3
        for _ in range(self.rng.randint(1, 4)):
            before = await self._live()
            outcome = await self.do(self.admin, Undo(redo=redo))
            if any(isinstance(event, UndoAsked) for event in outcome.receipts):
                await self.do(self.admin, Undo(play=True))
            # A change of agenda is play, and takes the old one's words again when it is redone.
            redone = [each.events or () for each in outcome.public if isinstance(each, Rewound) and each.redo]
            if not any(isinstance(event, AgendaChanged) for events in redone for event in events):
                hold(before <= await self._live(), "undo changed writing")

    async def leave_with_the_pay(self):
        """Chance alone seldom strings these together."""
        here, there = self.place, self.rng.choice(self.places[:2])
        for place, actor, intent in (
            (here, self.player, Join()),
            (here, self.admin, FailHunt()),
            (there, self.player, Switch(channel=here.channel)),
            *[(here, self.admin, Undo(play=True))] * 2,
            (here, self.player, Switch(channel=there.channel)),
            (here, self.admin, FailHunt()),
        ):
            self.place = place
            with suppress(Refusal):
                await self.do(actor, intent)

    async def write_library(self):
        text, name = self.text(), self.rng.choice("AB")
        known = (
            any(trait.name == name for trait in self.table.game.library.powers)
            if self.table.game.library
            else False
        )
        if known and self.rng.random() < 0.3:
            await self.do(self.admin, RemoveLibraryTrait(name=name))
        else:
            await self._write(
                self.admin,
                WriteLibraryTrait(
                    old=trait_key("power", name) if known else None,
                    kind="power",
                    name=name,
                    text=text,
                    terms=self.rng.choice(["free", "once a hunt", "single use"]),
                    effects=self.rng.choice(
                        ["+2 maximum stress", "+1D for the hunt", "+1 max kit for everyone"]
                    ),
                ),
                text,
            )

    async def share_the_table(self):
        other = DEPUTY if self.admin.id == ADMIN.id else ADMIN
        await self.do(self.admin, SetCoadmin(user=other.id, remove=other.id in self.table.desk.admins))

    async def restore_anything(self):
        actor = self.rng.choice([self.admin, self.player])
        if edits := await restorable(self.engine, self.table, actor.id):
            await self.do(actor, Restore(edit=self.rng.choice(edits).id))

    async def restore_what_is_lost(self):
        """A text that `/restore` is counted on for does come back with one click."""
        actor = self.rng.choice([self.admin, self.player])
        live = await self._live()
        kept = await self._restorable(self.table, actor.id)
        if lost := [(edit, texts - live) for edit, texts in kept.items() if texts - live]:
            edit, texts = self.rng.choice(lost)
            await self.do(actor, Restore(edit=edit))
            hold(texts <= await self._live(), f"restoring did not bring back {texts}")

    async def move(self):
        source = self.rng.choice([*self.places, *self._deleted]).channel
        await self._clear_the_way()
        await self.do(self.admin, MoveHere(source=source))
        self._of_tables[self.place.channel] |= self._of_tables.pop(source, set())

    async def export_or_import(self):
        guild = self.place.guild
        if self.table.game.hunt and (guild not in self._files or self.rng.random() < 0.4):
            data = write_table(self.table, await self.host.store.entries(self.table.id))[0]
            self._campaigns[self.table.id] = self._campaigns[self.table.id] or {self.text()}
            self._files[guild] = data, set(self._campaigns[self.table.id])
        elif guild in self._files:
            file = read_table(self._files[guild][0])
            await self._clear_the_way()
            await self.do(self.admin, ImportTable(file=file))
            own = (each for each in file.documents.stored.values() if each.kind != Character.kind)
            self._of_tables[self.place.channel] |= texts_in(*own)

    async def _clear_the_way(self):
        if self.table.desk.admin and self.rng.random() < 0.5:
            await self.erase()
            if self.rng.random() < 0.5:
                await self.do(self.player, Join())

    async def erase(self):
        await self.do(self.admin, EraseTable(seen=self.table.revision))
        self._of_tables.pop(self.place.channel, None)

    async def forget(self):
        actor = self.rng.choice([self.admin, self.player, self.player])
        tables = await self._tables()
        await self.do(actor, ForgetMe())
        self._files.clear()
        gone = set()
        for table in tables:
            gone |= self._of_players.pop((table.guild, actor.id), set())
            self._characters.pop((table.guild, actor.id), None)
            if table.desk.admins == [actor.id]:
                self._of_tables.pop(table.id, None)
        rows = await self.host.database.run("SELECT body FROM versions")
        hold(
            not gone & texts_in(*(StoredDocument("", "", body) for (body,) in rows)),
            "a forgotten player's text is kept",
        )
        named = re.compile(rf"{actor.id}|{actor.name} \d")
        for (name,) in await self.host.database.run("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            for row in await self.host.database.run(f"SELECT * FROM {name}"):
                hold(not named.search(repr(row)), f"a forgotten player is named in {name}: {row}")

    async def _tables(self):
        return [await self.engine.table_at(place) for place in (*self.places, *self._deleted)]

    async def _live(self):
        tables = await self._tables()
        casts = [await self.engine.cast(guild) for guild in GUILDS]
        words = (StoredDocument.of(each.sheet.character) for cast in casts for each in cast)
        return texts_in(*words).union(*map(self._readable, tables))

    def _readable(self, table):
        plans = (table.documents.stored[key] for key in table.plan_labels())
        return texts_in(
            *plans, StoredDocument.of(table.game.library), StoredDocument.of(table.desk.preferences)
        )

    async def _restorable(self, table, user):
        """For each entry of someone's `/restore` list, the texts that it took away or offers."""
        kept = {}
        for listed in await restorable(self.engine, table, user):
            edit, earlier = await self.host.store.edit(table.guild, table.id, listed.id)
            after = None if edit.stored.removed else edit.stored
            kept[edit.id] = texts_in(edit.stored) if edit.offered else texts_in(earlier) - texts_in(after)
        return kept

    async def check(self):
        tables = await self._tables()
        restarted = Engine(self.host.store, self.engine.dice)
        for table in tables:
            hold(table == await restarted.table(table.id, table.guild), "a restart would change a table")
            self._check_maximums(table)
            hold(not list(faults(table.game)), "a table does not add up")
            await self._check_table(table)
        for guild in GUILDS:
            await self._check_cast(guild, [table for table in tables if table.guild == guild])

    def _check_maximums(self, table):
        context = Context(
            table, decode(encode(table.game), Game, table.documents), self.admin, self.engine.dice, 1
        )
        fit_numbers_to_traits(context)
        hold(not context.public, f"a maximum does not fit the traits: {context.public}")

    async def _check_table(self, table):
        readable, written = self._readable(table), self._of_tables[table.id]
        if table.desk.admin:
            hold(
                readable - texts_in(StoredDocument.of(table.desk.preferences)) <= written,
                "a table has another's hunt",
            )
            if lost := written - readable:
                kept = await self._restorable(table, table.desk.admin)
                lost = lost.difference(*kept.values())
                hold(not lost, f"an Admin's writing is lost: {lost}")

    async def _check_cast(self, guild, tables):
        cast = await self.engine.cast(guild)
        for player in PEOPLE:
            own = [each.sheet for each in cast if each.sheet.owner == player.id]
            ids = {sheet.character.id for sheet in own}
            hold(self._characters[guild, player.id] <= ids, "a character is lost")
            self._characters[guild, player.id] = ids
            for sheet in own:
                key = sheet.character.id
                earned = self._first_missions.setdefault(key, sheet.missions) + len(self._hunts_survived[key])
                hold(sheet.missions <= earned, f"a character is paid twice: {sheet.name}, for {sheet.paid}")
            readable = texts_in(*(StoredDocument.of(sheet.character) for sheet in own))
            written = self._of_players[guild, player.id]
            hold(readable <= written, "a character has another's words, or another server's")
            if lost := written - readable:
                kept = await self._restorable(tables[0], player.id)
                lost = lost.difference(*kept.values())
                hold(not lost, f"a player's writing is lost: {lost}")
