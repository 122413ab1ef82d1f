"""Intents to and from the ids that Discord keeps for us: `table:home:Kind:field=value,…`.

Anyone can read an id, so it holds keys and hashes of names, never a secret or a user's text.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import msgspec

from cogs.controls.buttons import Home, Screen
from cogs.controls.forms import Checkboxes, Dropdown, FileBox, Input, ModalForm, TextBox
from rules.intents import Intent
from rules.names import name_hash
from rules.refusal import Refusal, Stale
from rules.state.base import encode

MENU = "#"  # in place of a call: the option that was picked holds it
SHOW = "!"  # in place of a call: repeat this private message in public
ID_LENGTH = 100
_DRAWN_BY = "?"  # after the id of one of a form's inputs: the screen that drew the form
_COLON_TO_EQUALS = bytes.maketrans(b":", b"=")
_UNKNOWN = "That control is from another version of the bot. Use the command instead: `/help` lists them."


class Address(NamedTuple):
    """A control's id in its parts: its table, the screen that it is on, and its intent as text."""

    table: int
    home: Home
    call: str


def prefix(table: int, home: Home) -> str:
    """Return the start of a control's id, which names its table and its home screen."""
    return f"{table:x}:{home}:"


def write_intent(intent: Intent) -> str:
    """Write an intent as text for a control's id, such as `Rest:agree=false`."""
    return write_call(type(intent), intent)


def write_call(kind: type[Intent], fields: Intent | Mapping[str, object]) -> str:
    """Write an intent's class and fields as `Kind:field=value,…`.

    The fields are their JSON without its punctuation, which is the quickest way to those that are not defaults.
    """
    pairs = encode(fields).translate(_COLON_TO_EQUALS, b'{}"')
    return f"{kind.__name__}:{pairs.decode()}"


def fits_in_id(table: int, home: Home, intent: Intent) -> bool:
    """Whether an intent is short enough to be written into a control's custom id."""
    return len(prefix(table, home) + write_intent(intent)) <= ID_LENGTH


def read_address(custom_id: str) -> Address:
    """Split a custom id into its table, home screen and call. A malformed one gives an empty address."""
    try:
        table, home, call = custom_id.split(":", 2)
        return Address(int(table, 16), home, call)
    except ValueError:
        return Address(0, "", "")  # which `read_intent` refuses


def read_intent(call: str, filled: Mapping[str, object]) -> Intent:
    """Read an intent from a control's id and the answers `filled` into its form. Refuse one that does not fit."""
    name, fields = _read_call(call)
    kind = _kinds().get(name)
    if kind is None:
        raise Stale(_UNKNOWN)
    try:
        return msgspec.convert({**fields, **filled}, kind, strict=False)
    except msgspec.ValidationError as error:
        for key, value in filled.items():
            if str(error).endswith(f"`$.{key}`"):
                raise Refusal(
                    "“{value}” is not a whole number. Type digits, like `2`.", value=value
                ) from error
        raise (
            Refusal("Something that the form needs was left empty.") if filled else Stale(_UNKNOWN)
        ) from error


def input_ids(form: ModalForm, screen: Screen) -> list[str]:
    """Return the ids of a form's inputs.

    The shortest also names the screen that drew it, so that it can be reopened.
    """
    ids = list(map(_field_id, form.fields))
    own = {name: value for name, value in msgspec.to_builtins(screen).items() if form.fixed.get(name) is None}
    shortest = ids.index(min(ids, key=len))
    marked = ids[shortest] + _DRAWN_BY + write_call(type(screen), own)
    if len(marked) <= ID_LENGTH:
        ids[shortest] = marked
    return ids


def _field_id(field: Input) -> str:
    """Return an input's id. It describes the input, so that a form opened before a restart still submits."""
    if isinstance(field, Checkboxes):
        return "ticks:" + ",".join(tick.name for tick in field.ticks if tick.on)
    shape = field.gives if isinstance(field, Dropdown) else "one"
    return f"{shape}:{field.name}:{_digest(_shown(field)) if field.edits else ''}"


def read_form(components: list[dict[str, Any]]) -> dict[str, object]:
    """Return a submitted form's answers by field, without those that were left empty or unchanged."""
    filled: dict[str, object] = {}
    for shape, name, before, values in _submitted(components):
        if shape == "ticks":
            filled |= _read_ticks(set(filter(None, name.split(","))), list(filter(None, values)))
        elif _digest(values) != before if before else any(map(str.strip, values)):
            given = [value.strip() for value in values if value.strip()]
            filled[name] = given if shape == "list" else ", ".join(given)
    return filled


def screen_behind(call: str, components: list[dict[str, Any]]) -> Screen | None:
    """Return the screen that opens a submitted form again, for the very things that the form was about."""
    drawn_by = "".join(each["custom_id"].partition(_DRAWN_BY)[2] for each in inputs(components))
    if (kind := _kinds().get(_read_call(drawn_by)[0])) is None:
        return None
    shared = {name: value for name, value in _read_call(call)[1].items() if name in kind.__struct_fields__}
    shared.pop("stamp", None)  # it opens with the numbers that hold now
    try:
        screen = read_intent(drawn_by, shared)
    except Refusal:
        return None
    return screen if isinstance(screen, Screen) else None


def changed_answers(form: ModalForm, components: list[dict[str, Any]]) -> dict[int, list[str]]:
    """Return the submitted answers that differ from what the form shows now, by their inputs' places in it."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, field in enumerate(form.fields):
        if not isinstance(field, FileBox):  # a form cannot open with a file in it
            places["" if isinstance(field, Checkboxes) else field.name].append(place)
    answers = {}
    for shape, name, before, values in _submitted(components):
        if free := places["" if shape == "ticks" else name]:
            field = form.fields[place := free.pop(0)]
            if isinstance(field, Checkboxes):
                values = _ticks_carried_over(field, set(name.split(",")), values)
            if _digest(values) not in (before, _digest(_shown(field))):
                answers[place] = values
    return answers


def _ticks_carried_over(now: Checkboxes, were_on: set[str], ticked: list[str]) -> list[str]:
    """Return the boxes to tick in a reopened form: those that were changed as submitted, and the rest as they are
    now.
    """

    def was_on(tick: str) -> bool:
        return tick.partition("=")[0] in were_on

    added = [tick for tick in ticked if tick and not was_on(tick)]
    return list(dict.fromkeys(added + [tick for tick in now.chosen if tick in ticked or not was_on(tick)]))


def inputs(components: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield each input of a submitted form, as Discord sent it."""
    return (label["component"] for label in components if "component" in label)


def _submitted(components: list[dict[str, Any]]) -> Iterator[tuple[str, str, str, list[str]]]:
    """Yield each input's shape, its name, the digest of what it showed if it edits, and what it holds now."""
    for component in inputs(components):
        shape, _, rest = component["custom_id"].partition(_DRAWN_BY)[0].partition(":")
        name, _, before = rest.partition(":")
        yield shape, name, before, component.get("values") or [component.get("value") or ""]


def _shown(field: Input) -> list[str]:
    """Return what a form's input holds when the form opens."""
    if isinstance(field, FileBox):
        return []
    return [field.value] if isinstance(field, TextBox) else field.chosen


def _read_call(call: str) -> tuple[str, dict[str, str]]:
    """Split `Name:key=value,...` into the intent's class name and its arguments."""
    name, _, pairs = call.partition(":")
    return name, {key: value for key, _, value in (pair.partition("=") for pair in pairs.split(",") if pair)}


def _read_ticks(were_on: set[str], ticked: list[str]) -> dict[str, str]:
    """Return the new value of each checkbox that was switched, refusing two alternatives ticked together."""
    now = {name: value for name, _, value in (tick.partition("=") for tick in ticked)}
    if len(now) < len(ticked):
        raise Refusal("Two of the boxes that you ticked are alternatives. Tick only one of them.")
    return {name: now.get(name, "false") for name in were_on ^ now.keys()}


def _digest(values: list[str]) -> str:
    """Return a short hash of an input's values, whatever their order."""
    return name_hash("\n".join(sorted(values)).strip())


@cache
def _kinds() -> dict[str, type[Intent]]:
    """Return every intent class by its name."""
    found, unvisited = {}, [Intent]
    while unvisited:
        kind = unvisited.pop()
        found[kind.__name__] = kind
        unvisited += kind.__subclasses__()
    return found
