"""The commands as Discord and the manual see them."""

import pytest

from cogs.features import COGS
from tests.support.command_reference import PAGE, commands_of, reference

COMMANDS = [command for cog in COGS for command in commands_of(cog)]


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `make docs`"


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.qualified_name)
def test_no_description_is_missing_or_cut_short(command):
    """The library fills in or shortens a description with an ellipsis, and says nothing."""
    for described in (command, *command.parameters):
        assert not described.description.endswith(("…", "..."))


async def test_the_tree_is_within_discords_limits(room):
    def characters(node):
        own = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
        return own + sum(map(characters, [*node.get("options", []), *node.get("choices", [])]))

    tree = room.client.tree
    described = [command.to_dict(tree) for command in tree.get_commands()]
    assert len(described) <= 100
    assert max(map(characters, described)) <= 8000


async def test_every_command_says_where_it_works(room):
    server, dm = 0, 1
    tree = room.client.tree
    contexts = {command.name: command.to_dict(tree)["contexts"] for command in tree.get_commands()}
    anywhere = {name for name, where in contexts.items() if where == [server, dm]}
    assert anywhere == {"roll", "dice", "odds", "help", "lookup", "forget-me"}
    assert all(contexts[name] == [server] for name in contexts.keys() - anywhere)
