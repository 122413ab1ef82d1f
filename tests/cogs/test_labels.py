"""No two controls on a card read the same."""

import pytest

from cogs.cards import Card
from cogs.features.common.screens import ShowSheet
from cogs.messages.layout import lay_out
from rules.state.table import Table


def laid_out(card):
    return [row for message in lay_out(card, 1) for row in message.rows]


@pytest.fixture
def card():
    return Card(Table(1).desk.settings)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (["Door", "Mud", "door", "Door"], ["Door", "Mud", "door (2)", "Door (3)"]),
        (["Door (2)", "Door", "Door"], ["Door (2)", "Door", "Door (3)"]),
        (["x" * 90 + "a", "x" * 90 + "b"], ["x" * 79 + "…", "x" * 75 + "… (2)"]),
    ],
)
def test_buttons_that_would_read_the_same_are_numbered(card, written, shown):
    for who, label in enumerate(written):
        card.button("{label}", ShowSheet(who=who), label=label)
    assert [button.label for row in laid_out(card) for button in row] == shown


def test_the_same_button_twice_is_one_button(card):
    card.button("My sheet", ShowSheet())
    card.button("My sheet", ShowSheet())
    assert [button.label for row in laid_out(card) for button in row] == ["My sheet"]


def test_a_menus_items_are_numbered_only_if_their_descriptions_match_too(card):
    described = enumerate(["A task", "A clock", "A task"])
    card.menu("Tags", [card.option("Door", ShowSheet(who=who), what) for who, what in described])
    [menu] = laid_out(card)
    assert [item.label for item in menu.items] == ["Door", "Door", "Door (2)"]
