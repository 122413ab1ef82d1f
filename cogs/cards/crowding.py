"""Keeps a card's controls few enough for a phone. A next step is moved into a menu at most, and never dropped."""

from cogs.cards.card import Card
from cogs.controls.buttons import Button, Menu, Option
from cogs.controls.screens import AmendHarmForm, AmendRollForm, ShowReaction
from rules.actions.counter import Counter

ROOMY = 4  # controls, a menu of traits among them
MOST_BUTTONS = 6
MOST_TRAIT_BUTTONS = 2
MOST_BESIDE_TRAITS = 2  # other buttons, beyond which the traits go in a menu
LONGEST_LABEL = 60  # of a button that still reads on a phone


def tidy_controls(card: Card) -> None:
    """Once all of an action's events have added theirs."""
    if len(card.controls) + bool(card.trait_choices) > ROOMY:
        _thin_out(card)
    if card.trait_choices:
        _offer_traits(card)


def _buttons(card: Card) -> list[Button]:
    return [each for each in card.controls if isinstance(each, Button)]


def _thin_out(card: Card) -> None:
    """An open reaction's card can do without corrections: `/amend` makes them, and React… has the roll's."""
    buttons = _buttons(card)
    if not any(isinstance(each.intent, ShowReaction) for each in buttons):
        return
    corrections = [each for each in buttons if isinstance(each.intent, AmendHarmForm)]
    if card.trait_choices:  # unless its small print points to the button
        amending = (each for each in buttons if isinstance(each.intent, AmendRollForm))
        corrections += [each for each in amending if not any(each.label in hint for hint in card.hints)]
    card.controls = [each for each in card.controls if each not in corrections]
    counters = [each for each in buttons if isinstance(each.intent, Counter)]
    if len(counters) > 1 and len(_buttons(card)) + bool(card.trait_choices) > MOST_BUTTONS:
        menu = Menu("Counter…", [Option(each.label, each.intent) for each in counters])
        card.controls = [menu, *(each for each in card.controls if each not in counters)]


def _offer_traits(card: Card) -> None:
    by_task, card.trait_choices = card.trait_choices, {}
    options = [option for each in by_task.values() for option in each]
    labels = [" · ".join(filter(None, (option.label, option.description))) for option in options]
    others = {button.label for button in _buttons(card)}
    if (
        len(options) > MOST_TRAIT_BUTTONS
        or len(others) > MOST_BESIDE_TRAITS
        or max(map(len, labels)) > LONGEST_LABEL
        or len({*labels} - others) < len(labels)
    ):
        card.menu("Tick or use a trait" if len(by_task) > 1 else next(iter(by_task)), options)
        if card.usable_traits:
            card.hints.insert(0, card.voice.label("Could be used now: {names}.", names=[*card.usable_traits]))
    else:
        card.controls += [Button(label, option.intent) for label, option in zip(labels, options, strict=True)]
    card.usable_traits = {}
