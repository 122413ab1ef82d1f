"""Random play through the real engine and store, against what has to hold whatever people do."""

import asyncio
import random
from itertools import count

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bot.storage.database import Database
from bot.storage.schema import IN_MEMORY
from bot.storage.store import SqliteStore
from rules import limits
from rules.context import Actor
from rules.documents.character import TRAIT_GROUPS
from rules.documents.table_documents import StoredDocument
from rules.engine import Engine, Procedure, Request, perform
from rules.features.fights.defences import Counter
from rules.features.hunts import FailHunt
from rules.features.scenes import NextScene
from rules.features.tables.undo import Undo
from rules.refusal import Refusal
from rules.state.base import encode
from rules.state.table import faults
from tests.support.dice import FakeDice
from tests.support.random_play import ACTIONS, random_move
from tests.support.rules_table import PLACE

SEEDS = st.integers(0, 2**32)


def frozen(table):
    """All of it as text, with the documents as play sees them, so that a change in place shows."""
    seen = [table.desk.preferences, *(sheet.character for sheet in table.game.sheets.values())]
    seen += [table.game.hunt.plan] if table.game.hunt else []
    return (
        encode((table.desk, table.game, table.step)),
        dict(table.documents.stored),
        list(map(StoredDocument.of, seen)),
    )


def shape(table):
    """What an earlier step is fitted to when it comes back."""
    hunt = table.game.hunt
    plan = hunt and (hunt.plan.id, [profile.cat for profile in hunt.plan.anomalies])
    return plan, table.desk.settings.execution_base


def traits_rewritten(before, after):
    """Whether someone has written a trait, to which an earlier step's maximums are fitted when it comes back."""

    def written(words):
        return words.agenda, [
            each for group in TRAIT_GROUPS for each in words.traits(group) if not each.earned
        ]

    was = {sheet.character.id: written(sheet.character) for sheet in before.game.sheets.values()}
    now = {sheet.character.id: written(sheet.character) for sheet in after.game.sheets.values()}
    return before.game.library != after.game.library or any(was[key] != now[key] for key in was.keys() & now)


def length(table, anomaly):
    return table.game.hunt.execution_length(anomaly, table.desk.settings.execution_base)


def check_bounds(table):
    assert list(faults(table.game)) == []
    for sheet in table.game.sheets.values():
        assert sheet.now.bursts_spent <= sheet.max_bursts
        assert sheet.now.kit_spent <= sheet.max_kit
        assert len(sheet.now.assists) <= 3
    hunt = table.game.running
    if hunt is None:
        return
    assert hunt.pressure == 6 or not hunt.out_of_control
    assert all(anomaly.slashes <= length(table, anomaly) for anomaly in hunt.anomalies)
    assert all(anomaly.slashes < length(table, anomaly) for anomaly in hunt.fighting())
    effects = [
        tag.complication.effect
        for tag in hunt.tags
        if tag.complication and tag.complication.active and not (tag.done or tag.complication.stacks)
    ]
    assert len(effects) == len(set(effects))
    if fight := hunt.scene.fight:
        assert fight.complications_added <= 3
        assert hunt.scene.kind == "conflict" or not fight.retreated
        assert len({reaction.id for reaction in fight.reactions}) == len(fight.reactions)


def check_counter(before, after):
    for old, new in zip(before.game.hunt.anomalies, after.game.hunt.anomalies, strict=True):
        assert new.slashes == old.slashes or old.slashes < new.slashes < length(after, new)
        assert new.at_mercy == old.at_mercy


class Campaign(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner = asyncio.Runner()
        self.database = Database(IN_MEMORY)
        self.runner.run(self.database.open())
        self.rng = random.Random(0)
        self.engine = Engine(SqliteStore(self.database), FakeDice.seeded(self.rng))
        self.requests = count(2**60)
        self.table = self.runner.run(self.engine.table_at(PLACE))
        self.undoable = []  # the games that undo has to lead back through, oldest first

    def teardown(self):
        self.runner.run(self.database.close())
        self.runner.close()

    @property
    def admin(self):
        return Actor(self.table.desk.admin, "Admin")

    async def do(self, actor, intent):
        """Returns whether it was accepted. Any exception but a refusal fails the test."""
        before, was = self.table, frozen(self.table)
        request = Request(next(self.requests), PLACE, actor)
        try:
            if isinstance(intent, Procedure):
                await perform(self.engine, request, intent)
            else:
                await self.engine.play(request, intent)
        except Refusal as refusal:
            assert str(refusal)  # noqa: PT017 (its template and arguments fit)
            assert frozen(await self.engine.table_at(PLACE)) == was == frozen(await self.stored())
            return False
        self.table = await self.engine.table_at(PLACE)
        assert frozen(before) == was
        check_bounds(self.table)
        return True

    async def stored(self):
        return await Engine(self.engine.store, self.engine.dice).table_at(PLACE)

    async def act(self, actor, action):
        before = self.table
        if not await self.do(actor, action):
            return False
        if isinstance(action, Counter):
            check_counter(before, self.table)
        reshaped = self.table.documents != before.documents and shape(self.table) != shape(before)
        if reshaped or traits_rewritten(before, self.table):
            self.undoable = []  # no longer exactly as they were
        elif self.table.step != before.step:
            self.undoable = [*self.undoable, encode(before.game)][-limits.UNDO_DEPTH :]
        return True

    async def play(self, seed, moves, kinds=ACTIONS):
        self.rng.seed(seed)
        for _ in range(moves):
            await self.act(*random_move(self.rng, self.table, kinds=kinds))
        assert frozen(await self.stored()) == frozen(self.table)

    async def rewind(self, steps):
        """Undo some steps and redo them, or after an odd number all but the last."""
        redone = []
        for _ in range(min(steps, len(self.undoable))):
            redone.append(encode(self.table.game))
            await self.take_back()
        for game in reversed(redone[steps % 2 :]):
            self.undoable.append(encode(self.table.game))
            assert await self.do(self.admin, Undo(redo=True))
            assert encode(self.table.game) == game

    async def escape(self):
        for action in (NextScene(), FailHunt()):
            assert await self.act(self.admin, action)
            await self.take_back()

    async def take_back(self):
        assert await self.do(self.admin, Undo(play=True))
        assert encode(self.table.game) == self.undoable.pop()

    @initialize(seed=SEEDS)
    def get_under_way(self, seed):
        self.runner.run(self.play(seed, 30))

    @rule(seed=SEEDS)
    def people_play(self, seed):
        self.runner.run(self.play(seed, 25))

    @rule(seed=SEEDS, kind=st.sampled_from(ACTIONS))
    def someone_tries_anything_at_all(self, seed, kind):
        self.runner.run(self.play(seed, 2, [kind]))

    @rule(steps=st.integers(1, 8))
    def the_admin_rewinds(self, steps):
        self.runner.run(self.rewind(steps))

    @invariant()
    def the_admin_can_end_the_scene_and_the_hunt(self):
        if self.table.game.running:
            self.runner.run(self.escape())


TestCampaign = Campaign.TestCase
TestCampaign.settings = settings(
    max_examples=20,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
