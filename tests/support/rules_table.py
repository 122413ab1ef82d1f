"""The engine's harness without its event loop or its database, and shorthand for playing rules on it."""

from collections import deque

import pytest

from rules.context import Actor
from rules.documents.plan import Plan, Profile
from rules.engine import Place
from rules.features.anomaly import MarkTrauma
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.editing import SetNumber
from rules.mechanics.tags import fight_stamp
from rules.persistence import Loaded
from rules.refusal import Refusal
from rules.state.base import encode
from rules.state.table import Table, faults
from tests.support.dice import FakeDice
from tests.support.engine_table import ADA, ADMIN, BO, EngineHost

PLACE = Place(channel=500, guild=600)
CY = Actor(700_000_000_000_000_013, "Cy")
DI = Actor(700_000_000_000_000_014, "Di")
STRANGER = Actor(700_000_000_000_000_099, "Stranger")


def d3(result):
    """The d6 face to script for this result of a d3."""
    return 2 * result


class _NoStore:
    """The engine's cache is the only copy of the table. Only the characters are kept here."""

    def __init__(self):
        self.seats, self.words = {}, {}

    async def load(self, table):
        return None

    async def cast(self, guild, owner):
        seats = [seat for seat in reversed(self.seats.values()) if seat.owner == owner]
        return [(seat, self.words[seat.character]) for seat in seats]

    async def tables_run_by(self, user, guild):
        return []

    async def writing_sizes(self, keeper):
        return {}

    async def commit(self, change):
        self.words |= {version.document: version.stored for version in change.versions}
        for seat in change.seats:
            self.seats.pop(seat.character, None)
            self.seats[seat.character] = seat
        return True


class RulesTable:
    """Unless it is given `dice`, each action must use exactly the dice that the test scripts for it."""

    def __init__(self, dice=None):
        self._host = EngineHost(_NoStore(), dice or FakeDice())
        self.outcome = None

    def play(self, actor, action, *dice):
        self._host.dice.faces = deque(dice)
        playing = self._host.do(actor, action, PLACE)
        try:
            playing.send(None)
        except StopIteration as finished:
            self.outcome = finished.value
        else:
            pytest.fail("the engine waited for something")
        if self._host.engine.cached_table(PLACE) is None:  # the engine expects to read it back from the store
            self._host.engine._keep(Loaded(self.outcome.table, encode(self.outcome.table.game)))
        assert not self._host.dice.faces, "the rules rolled fewer dice than the test scripted"
        assert list(faults(self.table.game)) == []
        return self.outcome

    def admin(self, action, *dice):
        return self.play(ADMIN, action, *dice)

    def refuses(self, actor, action, match, *dice):
        with pytest.raises(Refusal, match=match) as refused:
            self.play(actor, action, *dice)
        return refused.value

    def start(self, *types, cat=1, players=(ADA, BO)):
        """Begin a hunt, in its briefing. Whoever has no sheet gets one with every skill at 1."""
        self.admin(
            StartHunt(plan=Plan(anomalies=[Profile(type=each, cat=cat) for each in types or ["ogre"]]))
        )
        for player in players:
            if player.id not in [sheet.owner for sheet in self.table.game.squad()]:
                self.play(player, Join())
        return self

    def scene(self, kind="ordinary", *dice, **options):
        """Begin a scene without counting the last one."""
        self.admin(NextScene(kind=kind, count=False, stamp=fight_stamp(self.hunt), **options), *dice)
        return self

    def set(self, player, **numbers):
        for field, value in numbers.items():
            self.admin(SetNumber(field=field, value=value, who=player.id))

    def discover(self, *numbers):
        for number in numbers:
            self.admin(MarkTrauma(number=number, state="discovered"))

    def roll(self, player, *faces, risk=None, **options):
        """Roll as many dice as there are faces. It is risky only when `risk` gives the risk die."""
        action = Roll(dice=len(faces), risky=risk is not None, **options)
        return self.play(player, action, *faces, *([risk] if risk else []))

    @property
    def table(self):
        return self._host.engine.cached_table(PLACE) or Table(PLACE.channel, PLACE.guild)

    @property
    def hunt(self):
        return self.table.game.hunt

    @property
    def fight(self):
        return self.hunt.scene.fight

    @property
    def anomaly(self):
        return self.hunt.anomalies[0]

    def sheet(self, player):
        return self.table.game.sheets[player.id]

    def held(self, player, group):
        return [trait.name for trait in self.sheet(player).held(group)]

    def harm(self, player):
        """Stress and injuries."""
        return self.sheet(player).now.stress, self.sheet(player).now.injuries

    def hooks(self, player):
        return {hook.name: hook.slashes for hook in self.sheet(player).now.hooks}

    def tag(self, name):
        return next((tag for tag in self.hunt.tags if tag.name == name), None)

    def execution(self, position=0):
        """An execution tag's slashes and length."""
        anomaly = self.hunt.anomalies[position]
        return anomaly.slashes, self.hunt.execution_length(anomaly, self.table.desk.settings.execution_base)

    def told(self, kind):
        """The last action's public events of one kind."""
        return [event for event in self.outcome.public if isinstance(event, kind)]

    def whispered(self, kind):
        """The last action's private events of one kind."""
        private = (*self.outcome.prompts, *self.outcome.receipts)
        return [event for event in private if isinstance(event, kind)]

    def the(self, kind):
        """The last action's only public event of one kind."""
        [event] = self.told(kind)
        return event
