"""Putting traits on a `RulesTable`, and ticking their boxes."""

from itertools import count

from rules.context import Actor
from rules.documents.plan import Trace
from rules.documents.trait import Trait
from rules.engine import Place, Request
from rules.events.traits import TraitFired, TraitsAsked, TraitsAskedInSecret
from rules.features.trait_use import TickBox, Use
from rules.intents import Action
from rules.traits.in_force import lasting_effects
from rules.traits.index import holder_of
from rules.traits.uses import uses_left
from rules.triggers.foes import usable_by_foes, use_foe_trait
from rules.triggers.open_boxes import open_boxes
from tests.support.discord_table import choices, controls_of

_REQUESTS = count(1)


class Write(Action):
    """Adds traits to a document directly, whatever the commands for that are like."""

    group: str
    traits: list[object]
    who: int | None = None  # None: the first anomaly's

    def apply(self, context):
        if self.who is None:
            written = context.edit(context.hunt.plan).anomalies[0]
        else:
            written = context.edit(context.game.sheets[self.who].character)
        if self.group == "agenda":
            written.agenda = self.traits[0]
        else:
            shape = Trace if self.group == "traces" else Trait
            getattr(written, self.group).extend(map(shape.model_validate, self.traits))


class UseDomain(Action):
    """The first domain that can be used in this way, on the first executioner."""

    how: str
    risk: int = 0
    complication: str = ""

    def apply(self, context):
        for holder, held in usable_by_foes(context.game, self.how, self.risk)[:1]:
            victims = context.game.present()[:1]
            use_foe_trait(context, holder, held, self.how, victims=victims, complication=self.complication)


def learn(table, player, *traits, group="abilities", dice=()):
    """Each is a name, or a trait's keys."""
    return table.play(player, Write(group=group, traits=list(traits), who=player.id), *dice)


def knack(table, player, *effects, dice=(), **keys):
    """An ability called Knack, unless `name` says otherwise."""
    return learn(table, player, {"name": "Knack", "effects": list(effects), **keys}, dice=dice)


def haunt(table, *traits, group="domains", dice=()):
    return table.admin(Write(group=group, traits=list(traits)), *dice)


def domain(table, *effects, dice=(), **keys):
    return haunt(table, {"name": "Hush", "effects": list(effects), **keys}, dice=dice)


def use(table, player, *dice, name="Knack", **options):
    return table.play(player, Use(name=name, **options), *dice)


def _asked(table):
    """The boxes that the last action has shown, and those that wait behind its card's button."""
    game, topic = table.table.game, f"{table.table.last_request:x}"[-10:]
    events = [*table.told(TraitsAsked), *(each.asked for each in table.whispered(TraitsAskedInSecret))]
    shown = {box.key for each in events for box in each.boxes}
    return [
        box
        for question in game.traits.questions
        for box in open_boxes(game, question)
        if box.key in shown or question.topic == topic
    ]


def _takes_back(box):
    return box.uses and any(each.undoes for each in box.held.effects)


def boxes(table):
    """Those on the last action's cards, the Admin's among them, apart from its `offers`."""
    shown = [(box.shown(table.table.game), box.question) for box in _asked(table) if not _takes_back(box)]
    return {
        f"{box.label}{f'>{box.pick.name}' if box.pick else ''}{f' ({box.scope})' * bool(box.scope)}": TickBox(
            box=box.key, question=question.id
        )
        for box, question in shown
    }


def tick(table, player, label, *dice):
    """`label>Bo` is a box for Bo, and `>Bo` only picks him."""
    return table.play(player, boxes(table)[label], *dice)


def offers(table):
    """The uses that could take back what the last action did."""
    asked = filter(_takes_back, _asked(table))
    return {box.held.name: TickBox(box=box.key, question=box.question.id) for box in asked}


def lasting(table):
    """The effects that have been set off and still hold."""
    game = table.table.game
    return lasting_effects(game)


def reminders(table):
    return [words for event in table.told(TraitFired) for words in event.reminders]


def left(table, player, name="Knack"):
    game = table.table.game
    [held] = [held for held in holder_of(game, table.sheet(player)).traits if held.name == name]
    return uses_left(game, held)


async def write(room, group, *traits, who=None):
    """The same, for the bot on SimCord."""
    request = Request(next(_REQUESTS), Place(room.channel.id, room.guild.id), Actor(room.admin.id, "Admin"))
    await room.client.engine.play(request, Write(group=group, traits=list(traits), who=who and who.id))


async def answer(person, card, *words, dice=(), **others):
    """Open a card's form, on SimCord, and pick the boxes whose labels hold these words."""
    [button] = [each["label"] for _, each in controls_of(card) if ":CardBoxesForm:" in each["custom_id"]]
    form = await person.press(card, button)
    offered = choices(form, "boxes")
    picked = [next(key for label, key in offered.items() if each in label) for each in words]
    return await person.fill(form, *dice, boxes=picked, **others)
