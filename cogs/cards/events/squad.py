"""Who is in a hunt."""

from cogs.cards.card import Card
from cogs.cards.events.registry import tells
from cogs.cards.phrases import names
from cogs.controls.buttons import Option
from rules.actions.squad import AddToSquad, SameSquad
from rules.events import squad
from rules.names import handle


@tells
def _squad_opened(card: Card, event: squad.SquadOpened) -> None:
    card.head("The squad")
    if event.joined:
        card.line("In already: {who}", who=names(event.joined))
    card.line("Last time: {who}", who=names(event.last_time))
    card.line("Only those who join this hunt, or act in it, are paid for it.")
    card.new_row()
    card.button("Same squad as last time", SameSquad(hunt=event.hunt))


@tells
def _left_out(card: Card, event: squad.LeftOut) -> None:
    card.line("Not in this squad, so not paid: {who}.", who=names(event.who))
    options = [
        Option(who.name, AddToSquad(user=who.id, hunt=event.hunt, name=handle(who.name))) for who in event.who
    ]
    card.menu("Admin: add to the squad", options)


@tells
def _added_late(card: Card, event: squad.AddedLate) -> None:
    card.about(event.who, "**{who}** was in the squad after all")


@tells
def _paid_already(card: Card, event: squad.PaidAlready) -> None:
    card.about(event.who, "**{who}** is not paid: their player has had this hunt's pay already")
