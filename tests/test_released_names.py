"""Posted buttons carry intents' class and field names, and stored logs carry events' tags and field names.

`released_names.txt` lists those of every release so far, a class to a line. An event may leave the list once a step in
`rules/upgrades/` converts it, and an intent if no button or form ever carried it.
"""

from pathlib import Path

import pytest

import bot.client  # noqa: F401 (defines every intent and event)
from rules.events.base import Event
from rules.intents import Intent

RELEASED = [
    line.split() for line in Path(__file__).with_name("released_names.txt").read_text("utf-8").splitlines()
]


def subclasses(base):
    for kind in base.__subclasses__():
        yield kind
        yield from subclasses(kind)


@pytest.mark.parametrize(("group", "base"), [("intent", Intent), ("event", Event)])
def test_no_released_class_or_field_has_been_renamed(group, base):
    today = {
        kind.__struct_config__.tag or kind.__name__: kind.__struct_encode_fields__
        for kind in subclasses(base)
    }
    released = {name: fields for each, name, *fields in RELEASED if each == group}
    assert len(released) > 100
    assert [name for name in released if name not in today] == []
    assert [
        f"{name}.{field}" for name in released for field in released[name] if field not in today[name]
    ] == []
