"""A form and its inputs."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from rules.intents import Intent

MOST_INPUTS = 5  # on a form, counting any text above them


class NamedInput(Struct, kw_only=True):
    """One input of a form. `name` is the intent's field that it fills."""

    name: str
    label: str
    hint: str = ""
    required: bool = False
    edits: bool = False  # submitted only if it was changed, so two open forms cannot undo each other


class TextBox(NamedInput):
    most: int
    value: str = ""
    long: bool = False
    example: str = ""  # shown while it is empty, and never translated


class Dropdown(NamedInput):
    options: Mapping[Any, str]  # labels, by value
    descriptions: Mapping[Any, str] = {}
    chosen: list[str] = []
    least: int = 1
    most: int = 1
    gives: Literal["one", "list"] = "one"


class FileBox(NamedInput):
    """Takes one file. The intent is given no more than its id, and `Exchange.form_file` has the file."""


class Checkbox(NamedTuple):
    label: str
    name: str
    value: str = "true"
    on: bool = False


class Checkboxes(Struct):
    """A form's group of checkboxes, each for a field of its own. Only those that were changed are submitted."""

    label: str
    ticks: list[Checkbox]
    hint: str = ""

    @property
    def options(self) -> dict[str, str]:
        """Each box's label, by the `field=value` that ticking it submits."""
        return {f"{box.name}={box.value}": box.label for box in self.ticks}

    @property
    def chosen(self) -> list[str]:
        """The `field=value` of each box that starts ticked."""
        return [f"{box.name}={box.value}" for box in self.ticks if box.on]


Input = TextBox | Dropdown | FileBox | Checkboxes


class ModalForm(Struct):
    """A form to fill in.

    Submitting it makes an intent of `kind`, from the answers and whatever in `fixed` is not None.
    """

    title: str
    kind: type[Intent]
    fixed: Mapping[str, object]
    fields: list[Input]
    text: str = ""  # markup above the inputs, which takes one of a form's five places
