"""Resting: the vote, and the dice."""

from itertools import product

from cogs.cards.card import Card
from cogs.cards.events.registry import tells
from cogs.cards.phrases import names
from cogs.cards.roll_phrases import change_words
from cogs.controls.buttons import Menu, Option, Style
from cogs.controls.screens import RestForm
from rules.actions.rest import Recover, Rest
from rules.events import rest
from rules.names import handle
from rules.refusal import Term

MOST_REST_MENUS = 4
MOST_MENU_USES = 3


@tells
def _rest_asked(card: Card, event: rest.RestAsked) -> None:
    card.replaces_source = not (card.title or card.lines)
    card.head("Rest?")
    card.line("Resting raises pressure by 1, and gives everyone 2d3 to recover with.")
    card.line("**Agreed:** {who}", who=names(event.agreed))
    card.line("**Waiting for:** {who}", who=names(event.waiting))
    card.button("Agree to rest", Rest(vote=event.vote), Style.GOOD)
    card.button("Not now", Rest(agree=False, vote=event.vote))
    card.ping(*[who.id for who in event.waiting])


@tells
def _rest_declined(card: Card, event: rest.RestDeclined) -> None:
    card.line("{who} would rather press on, so nobody rests.", who=event.who or Term("The Admin"))


@tells
def _rest_began(card: Card, event: rest.RestBegan) -> None:
    card.head("The group rests")
    card.hint("Each die regains bursts, or erases stress or a hook's slashes. Some powers end or reset now.")


@tells
def _rest_dice_rolled(card: Card, event: rest.RestDiceRolled) -> None:
    who = event.who
    unneeded = "" if event.uses or not event.dice else ", with nothing to recover"
    why = [change_words(card.voice.say, change) for change in event.changes]
    faces = " and ".join(f"**{die}**" for die in event.dice) or "no dice"
    card.line(f"🎲 {{who}}: {faces}{unneeded}" + " · {why}" * bool(why), who=who.name, why=why)
    if not event.uses:
        return
    card.ping(who.id)
    menus = sum(isinstance(control, Menu) for control in card.controls)
    if menus >= MOST_REST_MENUS or len(event.uses) > MOST_MENU_USES:
        card.button("Spend my dice…", RestForm(), Style.MAIN)
        return
    uses = [(handle(hook) if hook else key, hook or key) for key, hook in event.uses.items()]
    if len(event.dice) == 1:
        only = event.dice[0]
        options = [
            Option(f"{only} to {use}", Recover(first=key, rest=event.rest, who=who.id)) for key, use in uses
        ]
        card.menu("{who}: spend {die}", options, who=who.name, die=only)
        return
    first, second = event.dice[:2]
    options = [
        Option(
            f"Both to {one}" if key == other_key else f"{first} to {one}, {second} to {other}",
            Recover(first=key, second=other_key, rest=event.rest, who=who.id),
        )
        for (key, one), (other_key, other) in product(uses, uses)
        if first != second or key <= other_key
    ]
    card.menu("{who}: spend {first} and {second}", options, who=who.name, first=first, second=second)


@tells
def _rest_dice_spent(card: Card, event: rest.RestDiceSpent) -> None:
    card.head(f"{{who}} recovers with {' and '.join(map(str, event.dice))}", who=event.who)
