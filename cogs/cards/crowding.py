"""Keeps a card's controls few enough for a phone. A next step is moved out of sight at most, and never lost."""

from cogs.cards.card import Card
from cogs.controls.buttons import Button, Menu, Option

ROOMY = 4  # controls
MOST_OF_A_GROUP = 2
LONGEST_LABEL = 60  # of a button that still reads on a phone


def tidy_controls(card: Card) -> None:
    """Fold and drop buttons as each allows, once all of an action's events have added theirs."""
    buttons = _buttons(card)
    groups = [each.group for each in buttons if each.group]
    if not groups and len(buttons) <= ROOMY:
        return
    groups = [each for place, each in enumerate(groups) if each not in groups[:place]]
    for group in groups:
        labels = [each.label for each in buttons if each.group == group]
        unclear = len(set(labels)) < len(labels) or max(map(len, labels)) > LONGEST_LABEL
        if isinstance(group, Button) and (unclear or len(labels) > MOST_OF_A_GROUP):
            _fold(card, group)
    if not any(each.opens_the_rest for each in buttons):
        return
    for spare in sorted((each for each in buttons if each.spare), key=lambda each: -each.spare):
        if _is_crowded(card):
            card.controls.remove(spare)
    for group in groups:
        if _is_crowded(card):
            _fold(card, group)


def _buttons(card: Card) -> list[Button]:
    return [each for each in card.controls if isinstance(each, Button)]


def _is_crowded(card: Card) -> bool:
    return len(card.controls) - card.controls.count(None) > ROOMY


def _fold(card: Card, group: Button | str) -> None:
    """Put one control in the place of a group's buttons."""
    members = [each for each in _buttons(card) if each.group == group or each is group]
    if len(members) > isinstance(group, str):
        place = card.controls.index(members[0])
        options = [Option(each.label, each.intent) for each in members]
        card.controls = [each for each in card.controls if each not in members]
        card.controls.insert(place, Menu(group, options) if isinstance(group, str) else group)
