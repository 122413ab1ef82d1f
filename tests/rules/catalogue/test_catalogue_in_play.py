"""Every entry of the catalogue is played. Its cost, uses and roll hold, and each of its effects does something."""

from contextlib import suppress
from itertools import product, tee
from operator import attrgetter

import pytest
from msgspec.structs import replace

from rules.catalogue import KINDS, entries, group, resolve
from rules.documents.effect import as_sum
from rules.documents.trait import Trait
from rules.events.rolls import Rolled
from rules.events.sheets import Harmed
from rules.events.traits import TraitFired, TraitFiredInSecret, TraitUsed
from rules.features.anomaly import MarkTrauma, SlashAnomaly
from rules.features.condition import AddAffliction, AddHook, Burst, DrawKit, Injure, SlashHook, Stress
from rules.features.fate import Defy, SettleOverflow
from rules.features.fights.reacting import React
from rules.features.fights.rounds import Defend, EndRound
from rules.features.hunts import DecideFate, FailHunt, StartHunt
from rules.features.pressure_targets import SetTargets
from rules.features.rest import Rest
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.editing import SetNumber
from rules.features.sheets.sessions import EndSession
from rules.features.tags import AddOpponent, AddTag
from rules.features.tension import Pressure
from rules.features.trait_use import TickBox, Use
from rules.intents import Action
from rules.mechanics.characters import write_library
from rules.refusal import Refusal
from rules.state.bonds import Bond
from rules.traits.amounts import Thrower
from rules.traits.index import holder_of
from rules.triggers.open_boxes import boxes_open_to
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import RulesTable
from tests.support.trait_play import UseDomain, Write, left

GROUPS = {"defiance": "defiances", "power": "powers", "ability": "abilities", "mark": "marks", "gear": "gear"}
ENTRIES = [entry for kind in KINDS if kind != "recreation" for entry in entries(kind)]
# Which box is ticked first, what an action's first die shows, and what its others do.
WAYS = [
    (box, face, rest)
    for box in (0, -1, 1)
    for face in (6, 1, 4, 2, 3, 5)
    for rest in dict.fromkeys((face, 6))
]
NUMBERS = attrgetter(
    *(
        "xp",
        "scrip",
        "strain",
        "strain_cap",
        "bursts",
        "kit",
        "stress_cap",
        "max_injuries",
        "character.bold_items",
    ),
    *("now.stress", "now.injuries", "now.dying", "now.free_bursts", "now.afflictions"),
)


class Loaded:
    def __init__(self, first, others):
        self.first, self.others = first, others

    def d6(self):
        face, self.first = self.first, self.others
        return face


class Patch(Action):
    """Sets these numbers on every sheet."""

    numbers: dict[str, int]

    def apply(self, context):
        for sheet, (field, value) in product(context.game.present(), self.numbers.items()):
            with suppress(Refusal):
                SetNumber(field=field, value=value, who=sheet.owner).apply(context)


class Bonded(Action):
    """Gives Ada a bond, and the library any entry of it that is being changed. Bo has an ability to lend."""

    bond: Bond
    kind: str = ""
    trait: dict[str, object] | None = None

    def apply(self, context):
        context.game.sheets[ADA.id].bonds = [self.bond]
        if self.trait:
            write_library(context, [(self.kind, Trait.model_validate(self.trait))])
            context.edit(context.game.sheets[BO.id].character).abilities = [Trait(name="Alienation")]


def gaining(entry, **keys):
    trait = {"name": entry.name, **keys}
    if entry.kind == "affliction":
        return [Write(group="afflictions", traits=[trait]), AddAffliction(name=entry.name, who=ADA.id)]
    if entry.kind == "domain":
        return [Write(group="domains", traits=[trait])]
    if entry.kind == "virtue":
        return [Bonded(Bond(entry.name, pledged=True), entry.kind, trait)]
    if entry.kind == "bond" or (entry.level and not entry.replaces):
        return [Bonded(Bond(entry.group, entry.level), entry.kind, trait)]
    if entry.kind == "agenda":
        return [Write(group="agenda", traits=[entry.name], who=ADA.id)]
    return [Write(group=GROUPS[entry.kind], traits=[trait], who=ADA.id)]


def tour(entry, skill=None):
    """A hunt that reaches every moment and situation. The Admin does it all, and tries the trait at each stage."""
    effects = entry.trait.effects or []
    skill = skill or next((effect.skill[0] for effect in effects if effect.skill), "force")
    hooks = [hook for effect in effects if (hook := effect.hook or effect.full_hook)] or ["Debt"]
    ada, bo = {"who": ADA.id}, {"who": BO.id}

    def numbers(**values):
        return Patch(numbers=values)

    def roll(**options):
        return Roll(**{"skill": skill, "bonus": 1, **ada, **options})

    fresh = numbers(injuries=0, stress=2, bursts=2, kit=4, scrip=5, strain=5)
    if entry.kind == "domain":
        uses = [UseDomain(how=how, risk=1) for how in ("move", "threat", "complication", "reaction", "use")]
    else:
        uses = [Use(name=entry.name, allow=True, **ada, **ally) for ally in ({}, {"ally": BO.id})]
    hard = [roll(hard=True), roll(dice=0, bonus=0, hard=True), roll(dice=0, bonus=0)]
    rolls = [roll(), *hard, roll(teamwork="Bo"), roll(setup=True, risky=True), roll(risky=True, **bo)]
    rolls.append(roll(setup=True, **bo))
    attack, heal = React(kind="attack", new=True, target=ADA.id), SlashAnomaly(change=-30)
    yield from [NextScene(), AddTag(name="Door", length=30), fresh]
    if any(effect.at_least and effect.at_least.taken for effect in effects):
        yield SetTargets(taken="Ann, Ben, Cal")
    if entry.level or entry.kind == "virtue":
        yield from with_a_bond(entry, uses, roll, fresh)
    if any(effect.offer and effect.by == "picked" for effect in effects):  # its agenda's passive picks
        passive = f"{entry.group}'s Passive"
        yield Write(group="abilities", traits=[passive], **ada)
        yield from [Use(name=passive, ally=BO.id, **ada), Injure(**bo), fresh]
    if any(effect.lock for effect in effects):  # `uses` are allowed past a lock
        yield from [Rest(), Use(name=entry.name, **ada), fresh]
    for use in uses:
        yield from [roll(teamwork="Bo"), use, roll(target="Door"), Stress(amount=2, **ada), fresh]
    yield from [*rolls, fresh, numbers(injuries=1), *uses, Burst(**ada), Burst(**bo), *rolls, fresh]
    yield from [NextScene(kind="execution"), AddOpponent(preset="Stumblers"), roll(), heal, fresh]
    yield from [React(kind="attack", new=True, target=BO.id, foe="Stumblers"), fresh]
    for use in uses:
        yield from [SlashAnomaly(change=3), use, roll(skill="mental", bonus=3), attack, fresh, heal]
        yield from [roll(teamwork="Bo"), heal, fresh, EndRound()]
        yield from [Defend(ally=BO.id, **ada), Stress(amount=2, **bo), fresh]
    yield from [numbers(injuries=2), roll(), heal, fresh]
    yield from [*(AddAffliction(name=name, **ada) for name in ("Mud", "Fog")), roll(), heal, NextScene()]
    for choice in dict.fromkeys(effect.choice for effect in effects if effect.choice and effect.is_use):
        if entry.kind == "power":
            yield from [replace(uses[0], tick=choice), fresh, NextScene(count=False)]
    yield from [*uses, DrawKit(points=1, **ada), Burst(payment="strain", **ada), fresh]
    yield from [
        Injure(**bo),
        roll(**bo),
        *uses,
        Stress(amount=5, **ada),
        *uses,
        MarkTrauma(number=1, state="discovered"),
    ]
    yield from [fresh, AddHook(name=hooks[0], **ada), SlashHook(name=hooks[0], change=3, **ada), fresh]
    yield from [fresh, *uses, Use(name="Blast", **ada), fresh]
    for defiance in (effect.defiance for effect in effects if effect.defiance):
        power = {"name": "Cinder", "group": defiance}
        yield from [Write(group="powers", traits=[power], **ada), Use(name="Cinder", **ada), fresh]
    yield from [
        Rest(),
        *uses,
        numbers(stress=4),
        Pressure(change=3),
        fresh,
        *uses,
        Pressure(change=2),
        roll(),
    ]
    yield from [
        EndSession(),
        fresh,
        Stress(amount=7, **bo),
        *uses,
        Stress(amount=7, **ada),
        Defy(**ada),
        Defy(**bo),
    ]
    yield from [
        NextScene(kind="execution"),
        numbers(strain=7),
        *uses,
        SlashAnomaly(change=30),
        roll(),
        attack,
    ]
    if any("not executed" in effect.only for effect in effects):
        yield from [FailHunt(), StartHunt(type="ogre"), NextScene(kind="execution"), fresh, roll()]
    yield from [SlashAnomaly(change=30), DecideFate(ending="executed"), SettleOverflow(**ada)]


def with_a_bond(entry, uses, roll, fresh):
    """What only a bond's traits need: each choice, an ally's troubles, a hunt's end and the bond at III."""
    ada, bo, use = {"who": ADA.id}, {"who": BO.id}, uses[-1] if entry.name == "Entwine" else uses[0]
    yield from [
        NextScene(kind="execution"),
        use,
        roll(setup=True),
        fresh,
        roll(),
        fresh,
        SlashAnomaly(change=-30),
    ]
    yield from [use, roll(), fresh, React(kind="attack", new=True, target=BO.id), AddHook(name="Owed", **bo)]
    yield from [Use(name="Blast", pay="strain", **ada), SlashAnomaly(change=-30), fresh, NextScene()]
    for choice in dict.fromkeys(effect.choice for effect in entry.trait.effects if effect.choice):
        yield from [replace(use, tick=choice), roll(bonus=0, **bo), roll(skill="mental", target="Door")]
        yield from [roll(hard=True, risky=True), fresh, NextScene()]
    if entry.kind == "power":
        for again in ([use], [use, NextScene(), roll(), fresh]):
            yield from [
                FailHunt(),
                *(Defy(**ada) for effect in entry.trait.effects if effect.death),
                StartHunt(type="ogre"),
                Burst(**ada),
                Burst(**bo),
                NextScene(),
                fresh,
                *again,
            ]
        yield from [Bonded(Bond(entry.group, 3)), AddTag(name="Door", length=30), fresh]


def seen(table):
    """The numbers that are tracked, then the reminders and hits. A box that is only offered is neither."""
    game, outcome = table.table.game, table.outcome
    fired = [*table.told(TraitFired), *(each.fired for each in table.whispered(TraitFiredInSecret))]
    sheets = [
        (*NUMBERS(each), [hook.slashes for hook in each.now.hooks], each.now.rest and each.now.rest.dice)
        for each in game.sheets.values()
    ]
    rolls = [
        (roll.pool, roll.successes, roll.slashes, roll.rerolls, roll.risk)
        for roll in game.hunt.scene.rolls[-1:]
    ]
    two_dice = [event for event in outcome.public if getattr(event, "dropped", None)]
    hits = [event.amount for event in table.told(Harmed)]
    tags = [(tag.slashes, tag.length) for tag in game.hunt.tags]
    states = [*(sheet.now.traits for sheet in game.sheets.values()), *game.traits.foes.values()]
    kept = [each.words for held in states for state in held.values() for each in state.kept]
    kept += [who.name for event in fired for who in event.remembered.values()]
    cats = [used.cat for used in table.told(TraitUsed) if used.cat is not None]
    return (
        (sheets, kept, cats),
        rolls,
        two_dice,
        tags,
        table.execution(),
        [words for each in fired for words in each.reminders] + hits,
    )


def leads_to(box, effect):
    """Whether a box is the effect's own, or keeps the result that the effect needs."""
    keeps = any(effect.kept in each.effect.keep for each in box.effects)
    return keeps or box.label == (effect.choice or effect.ask)


def play(entry, way, aim=None, **keys):
    """Yields what is seen after each step of the tour, with the boxes that it left ticked.

    It aims at an effect by ticking its box first, and by rolling its skill untrained.
    """
    first_box, *faces = way
    dice = Loaded(*faces)
    table, tried = RulesTable(dice).start(), set()
    skill = aim.skill[0] if aim and aim.skill else None
    untrained = [Patch(numbers={skill: 0})] if skill else []
    for action in (*untrained, *gaining(entry, **keys), *tour(entry, skill)):
        sights = []
        while action:
            dice.first = faces[0]
            with suppress(Refusal):
                table.admin(action)
                sights.append(seen(table))
            waiting = [box for box in boxes_open_to(table.table.game, ADMIN.id, True) if box.key not in tried]
            waiting = [box for box in waiting if aim and leads_to(box, aim)] or waiting
            if aim and aim.when == ("always",) and aim.below and aim.below.kept:
                waiting = []  # it holds only while nothing is chosen
            action = waiting and TickBox(box=waiting[min(first_box, len(waiting) - 1)].key)
            tried.add((action and action.box) or "")
        yield seen(table)[:-1], [words for sight in sights for words in sight[-1]]


def named(entry):
    return f"{entry.kind} {entry.name}"


@pytest.mark.parametrize("entry", [entry for entry in ENTRIES if entry.trait.effects], ids=named)
def test_play_goes_otherwise_without_any_one_of_its_effects(entry):
    played = {way: tee(play(entry, way), len(entry.keys["effects"])) for way in WAYS}
    effects = entry.keys["effects"]
    for position, effect in enumerate(effects):
        others = effects[:position] + effects[position + 1 :]
        # Its place is kept, so that the trait is used, and counted, as it was.
        hollow = {"remind": True, "when": effect.get("when", "use"), "at_least": {"pressure": 9}}
        if entry.trait.effects[position].when != ("always",):
            others.append(hollow)
        differs = (
            any(
                one != other
                for one, other in zip(play(entry, way, effects=others), played[way][position], strict=True)
            )
            for way in WAYS
        )
        aim = entry.trait.effects[position]
        aimed = zip(play(entry, WAYS[0], aim, effects=others), play(entry, WAYS[0], aim), strict=True)
        assert any(one != other for one, other in aimed) or any(differs), effect


@pytest.mark.parametrize("entry", [entry for entry in ENTRIES if entry.kind != "domain"], ids=named)
def test_it_is_held_and_a_use_has_its_cost_uses_and_roll(entry):
    table = RulesTable(Loaded(6, 6)).start().scene()
    table.set(ADA, scrip=9, max_stress=20)
    for action in gaining(entry, effects=[]):
        table.admin(action)
    if entry.kind in ("defiance", "agenda") or entry.group == "location":
        held = holder_of(table.table.game, table.sheet(ADA)).traits
        gift = {
            each.name
            for each in group("ability" if entry.kind == "agenda" else "power", entry.name)
            if each.granted
        }
        assert gift <= {each.name for each in held}
        assert not any(each.usable for each in held if each.trait.entry is entry)
        return
    if entry.kind == "bond":  # with its effects taken away, it is only a line on the sheet
        held = holder_of(table.table.game, table.sheet(ADA)).traits
        assert [each.usable for each in held if each.trait.entry is entry] == [False]
        assert left(table, ADA, entry.name) == entry.trait.uses
        return
    trait, before = resolve(Trait(name=entry.name), entry.kind), table.sheet(ADA)
    table.play(ADA, Use(name=entry.name))
    after = table.sheet(ADA)
    paid = {number: getattr(before, number) - getattr(after, number) for number in ("bursts", "kit", "scrip")}
    paid |= {"strain": after.strain, "stress": after.now.stress}
    due = {number: Thrower(Loaded(6, 6), 1).value(as_sum(getattr(trait.cost, number))) for number in paid}
    assert paid == due | ({"bursts": before.bursts} if trait.cost.all_bursts else {})
    assert table.the(TraitUsed).name == entry.name
    assert [each.skill for each in table.told(Rolled)] == [trait.roll] * bool(trait.roll)
    assert left(table, ADA, entry.name) == (trait.uses - 1 if trait.uses else None)
