"""What autocomplete offers: pairs of a value and its label. A source of secrets is `@for_admin`."""

from collections.abc import Callable, Iterable
from functools import wraps

from cogs.cards.phrases import number_name
from cogs.pages import Look
from cogs.pages.recap import hunts
from rules.data import MOVES
from rules.effects import opponents as catalogue
from rules.effects import rolls
from rules.effects.numbers import NUMBERS
from rules.effects.plans import find_plan
from rules.effects.reactions import foes_facing
from rules.files.hunt_file import examples
from rules.names import handle
from rules.state.sheet import Sheet

Pairs = Iterable[tuple[str, str]]


def for_admin(source: Callable[[Look], Pairs]) -> Callable[[Look], Pairs]:
    @wraps(source)
    def guarded(look: Look) -> Pairs:
        return source(look) if look.by_admin else ()

    return guarded


def _named(names: Iterable[str]) -> Pairs:
    return ((name, name) for name in names)


def _whose(look: Look) -> int | None:
    who = look.interaction.namespace.who
    return who.id if who else None


def _sheet(look: Look) -> Sheet:
    return look.sheet(_whose(look))


def targets(look: Look) -> Pairs:
    hunt = look.table.hunt
    return _named([*rolls.targets(hunt, hunt.in_fight(_whose(look) or look.actor.id)), rolls.NO_TARGET])


def open_reactions(look: Look) -> Pairs:
    return (
        (str(each.number), f"#{each.number}: die {each.die} {', '.join(who.name for who in each.rollers)}")
        for each in look.table.hunt.current_fight().reactions
    )


def recent_rolls(look: Look) -> Pairs:
    return (
        (roll.id, f"{roll.rollers[0].name}: {' '.join(map(str, roll.faces))}")
        for roll in reversed(look.table.hunt.scene.rolls)
    )


def foes(look: Look) -> Pairs:
    hunt = look.table.hunt
    return _named(map(hunt.tag_name, foes_facing(hunt)))


@for_admin
def tags(look: Look) -> Pairs:
    return _named(tag.name for tag in look.table.hunt.tags)


@for_admin
def hidden_tags(look: Look) -> Pairs:
    return _named(tag.name for tag in look.table.hunt.tags if tag.hidden)


@for_admin
def opponents(look: Look) -> Pairs:
    return _named(tag.name for tag in look.table.hunt.opponents())


@for_admin
def complications(look: Look) -> Pairs:
    return _named(tag.name for tag in look.table.hunt.tags if tag.complication and not tag.done)


@for_admin
def presets(look: Look) -> Pairs:
    return _named(preset.name for preset in catalogue.presets(look.table.hunt))


@for_admin
def moves(look: Look) -> Pairs:
    own = _named(move.name for move in look.table.hunt.plan.moves())
    return [*own, *((key, move.name) for key, move in MOVES.items())]


def rest_uses(look: Look) -> Pairs:
    return _named(["stress", "bursts", *(hook.name for hook in _sheet(look).now.hooks)])


def hooks(look: Look) -> Pairs:
    return _named(hook.name for hook in _sheet(look).now.hooks)


def afflictions(look: Look) -> Pairs:
    return _named(_sheet(look).now.afflictions)


@for_admin
def written_afflictions(look: Look) -> Pairs:
    return _named(each.name for profile in look.table.hunt.plan.anomalies for each in profile.afflictions)


def numbers(look: Look) -> Pairs:
    own = look.voice.own
    return ((number, own(number_name(number))) for number in NUMBERS)


def fallen(look: Look) -> Pairs:
    hunt = look.table.game.hunt
    return _named(each.who.name for each in hunt.fallen if not each.recovered) if hunt else ()


@for_admin
def prepared(look: Look) -> Pairs:
    return ((key, plan.label) for key, plan in look.table.prepared().items())


def startable(look: Look) -> Pairs:
    own = (
        prepared(look) if look.table.id == look.interaction.channel_id else ()
    )  # a thread starts its own table
    return [*own, *((key, f"{plan.label} (example)") for key, plan in examples().items())]


def past_hunts(look: Look) -> Pairs:
    return hunts(look.table.game).items()


@for_admin
def leads(look: Look) -> Pairs:
    _, plan = find_plan(look.table, look.interaction.namespace.prepared)
    return _named(lead.name for lead in plan.leads)


@for_admin
def unknown_leads(look: Look) -> Pairs:
    hunt = look.table.hunt
    return _named(lead.name for lead in hunt.plan.leads if lead.name not in hunt.found)


def safety_topics(look: Look) -> Pairs:
    return ((handle(topic), topic) for topic in look.table.desk.safety)
