"""Harm through its modifiers, and options that a reaction or a move has no use for."""

import pytest

from rules import limits
from rules.events.fights import ReactionOpened
from rules.events.sheets import Harmed
from rules.features.condition import Assist, Burst, DrawKit, Stress
from rules.features.fate import Defy
from rules.features.fights.defences import Counter, HelpTarget, LandThreat
from rules.features.fights.reacting import React
from rules.features.fights.rounds import Defend, Flee
from rules.features.joining import Join
from rules.features.scenes import NextScene
from rules.features.tension import SpendMove, Tension
from rules.mechanics import modifiers
from rules.state.base import encode
from rules.state.modifier import Modifier, Source
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, d3


def test_a_secret_source_changes_the_number_and_is_never_told(palace, monkeypatch):
    barbs = Modifier(
        quantity="stress_dealt", by=2, source=Source(kind="complication", name="Barbs"), secret=True
    )
    monkeypatch.setattr(modifiers.Dealing, "modifiers", lambda *_: [barbs])
    rolled = palace.roll(ADA, 1, risk=6)
    assert [hit.most for hit in palace.the(ReactionOpened).offer.hits] == [4]
    landed = palace.admin(React(kind="attack"))
    assert [(change.by, change.source) for change in palace.the(Harmed).changes] == [(2, None)]
    assert b"Barbs" not in encode([*rolled.public, *landed.public])


def test_a_defence_is_kept_when_a_counter_stops_the_whole_hit(palace):
    palace.discover(1)
    palace.play(BO, Defend(ally=ADA.id))
    palace.roll(ADA, 1, risk=6)
    palace.play(ADA, Counter(), d3(3))
    palace.admin(React(kind="attack"))
    assert (palace.harm(ADA), palace.fight.defenders) == ((0, 0), {ADA.id: BO.id})


@pytest.mark.parametrize(("kind", "taken"), [("attack", 3), ("threat", 4)])
def test_fleeing_escapes_neither_a_reaction_nor_its_complication(palace, kind, taken):
    palace.admin(React(kind="complication", effect="damage", new=True), 6)
    palace.roll(ADA, 1, risk=6)
    palace.play(ADA, Flee())
    palace.admin(React(kind=kind))
    if kind == "threat":
        palace.admin(LandThreat())
    assert palace.harm(ADA) == (taken, 0)


def test_fleeing_escapes_everyone_elses_reactions(palace):
    palace.roll(BO, 1, risk=6)
    palace.play(ADA, Flee())
    palace.refuses(ADMIN, React(kind="attack", target=ADA.id), "out of this fight")


@pytest.mark.parametrize(
    "action",
    [Counter(), Flee(), Defend(ally=BO.id), HelpTarget(), Assist(ally=BO.id), Burst(), DrawKit(points=1)],
    ids=lambda action: type(action).__name__,
)
def test_a_dying_executioner_does_nothing_else(palace, action):
    palace.discover(1)
    palace.roll(BO, 1, risk=1)
    palace.admin(React(kind="severe"))
    palace.roll(BO, 1, risk=2)
    palace.play(ADA, Stress(amount=7))
    palace.refuses(ADA, action, "Ada is dying")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"kind": "attack", "effect": "hard", "clock": 2}, "`clock`, `effect`"),
        ({"kind": "attack", "name": "Fog"}, "`name`"),
        ({"kind": "complication", "effect": "hard", "outcome": "change"}, "`outcome`"),
        ({"kind": "complication", "effect": "hard", "split": "Ada 2"}, "without numbers"),
        ({"kind": "threat", "split": "Ada 2, Bo 1"}, "without numbers"),
        ({"kind": "threat", "outcome": "separation", "amount": 2}, "`amount`"),
        ({"kind": "threat", "outcome": "collateral", "target": BO.id}, "`target`"),
        ({"kind": "threat", "name": "Blind"}, "`name`"),
        ({"kind": "severe", "amount": 0}, "`amount`"),
        ({"kind": "severe", "split": "Ada, Bo"}, "`split`"),
        ({"kind": "dismiss", "target": BO.id}, "`target`"),
    ],
)
def test_a_reaction_refuses_what_it_would_drop(palace, options, named):
    palace.roll(ADA, 1, risk=2)
    palace.refuses(ADMIN, React(**options), named)


def test_a_mistake_in_a_held_answer_is_heard_at_once(palace):
    palace.discover(1)
    palace.refuses(ADMIN, React(kind="complication", new=True), "`effect`", 6)
    palace.refuses(ADMIN, React(kind="attack", new=True, split="Ada 1, Bo 9"), "add up", 6)


@pytest.mark.parametrize(
    ("actor", "action", "named"),
    [
        (ADMIN, SpendMove(move="escalate", name="Fog", length=4), "`length`, `name`"),
        (ADMIN, SpendMove(move="ambush", who=ADA.id), "`who`"),
        (ADMIN, SpendMove(move="minions", hidden=True), "`hidden`"),
        (ADMIN, NextScene(anomaly=False), "`anomaly`"),
        (CY, Tension(change=1), "`change`"),
        (ADA, Stress(amount=-1, nonlethal=True), "`nonlethal`"),
    ],
)
def test_so_do_moves_and_scenes(hunt, actor, action, named):
    hunt.admin(Tension(change=3))
    hunt.set(ADA, stress=1)
    hunt.refuses(actor, action, named)


def test_a_hunt_remembers_only_so_many_of_its_dead(hunt):
    for _ in range(limits.FALLEN + 1):
        hunt.play(ADA, Stress(amount=7))
        hunt.play(ADA, Defy(die=True))
        hunt.play(ADA, Join())
    assert len(hunt.hunt.fallen) == limits.FALLEN
