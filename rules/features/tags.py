"""Task tags, clocks and opponents."""

from rules import limits
from rules.context import Context
from rules.data import OpponentKind
from rules.documents.plan import Ticks
from rules.intents import AdminAction, check_change, check_range
from rules.mechanics.anomaly import slash_anomaly
from rules.mechanics.opponents import SIZES, Size, bring_in, find_preset, preset_tag
from rules.mechanics.plans import check_cat
from rules.mechanics.prepared_parts import describe, find_written_tag, tag_from, written_as
from rules.mechanics.tags import (
    RESERVED,
    add_tag,
    find_tag,
    remove_tag,
    rename_tag,
    resize_tag,
    set_out,
    show_tag,
    slash_tag,
)
from rules.names import fold, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal
from rules.state.hunt import Opponent, Tag

CUSTOM_LENGTHS = (2, 4, 6, 8)  # by size


class AddTag(AdminAction):
    """Put a task or a clock in play. With no `length`, it is one that the hunt has prepared."""

    name: str
    length: int | None = None
    ticks: Ticks | None = None
    hidden: bool | None = None

    def apply(self, context: Context) -> None:
        if self.length is None:
            part = find_written_tag(context.hunt.plan, self.name)
            tag = tag_from(context, part)
            tag.ticks, tag.hidden = (
                self.ticks or tag.ticks,
                tag.hidden if self.hidden is None else self.hidden,
            )
            set_out(context, tag, part)
            return
        length = check_range("length", self.length, 1, limits.TAG_LENGTH)
        add_tag(
            context,
            Tag(
                id=context.new_id(),
                name=tidy_name(self.name),
                length=length,
                hidden=bool(self.hidden),
                ticks=self.ticks,
            ),
        )


class SlashTag(AdminAction):
    name: str
    change: int = 1

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        change = check_change("change", self.change, limits.TAG_LENGTH)
        for anomaly in hunt.anomalies:
            if fold(self.name) == fold(hunt.execution_name(anomaly)):
                slash_anomaly(context, anomaly, change)
                return
        if fold(self.name) in RESERVED:
            raise Refusal("That tag has a command of its own: `/tension`, `/pressure` or `/anomaly slash`.")
        tag = find_tag(hunt, self.name)
        if tag.done and change > 0:
            raise Refusal("“{name}” is finished. A negative `change` reopens it.", name=tag.name)
        slash_tag(context, tag, change)


class EditTag(AdminAction):
    name: str
    rename: str | None = None
    length: int | None = None

    def apply(self, context: Context) -> None:
        if fold(self.name) in RESERVED:
            raise Refusal("The rules set that tag's name and length. `/tag edit` is for those that you add.")
        tag = find_tag(context.hunt, self.name)
        name = tag.name if self.rename is None else tidy_name(self.rename)
        length = (
            tag.length if self.length is None else check_range("length", self.length, 1, limits.TAG_LENGTH)
        )
        if (name, length) == (tag.name, tag.length):
            raise Refusal("That would leave “{name}” as it is. Give `rename` or a new `length`.", name=name)
        if name != tag.name:
            rename_tag(context, tag, name)
        if length != tag.length:
            resize_tag(context, tag, length)


class RemoveTag(AdminAction):
    name: str

    def apply(self, context: Context) -> None:
        remove_tag(context, find_tag(context.hunt, self.name))


class RevealTag(AdminAction):
    name: str

    def apply(self, context: Context) -> None:
        hidden = [tag for tag in context.hunt.tags if tag.hidden]
        tag = find_tag(context.hunt, self.name, hidden, "hidden tag", "`/tag add hidden:True` sets one out.")
        tag.hidden = False
        show_tag(context, tag, was_hidden=True)
        if part := written_as(context.hunt.plan, tag):
            describe(context, part.description)


class AddOpponent(AdminAction):
    secret = True

    preset: str | None = None
    name: str = ""
    size: Size | None = None
    length: int | None = None
    cat: int | None = None
    kind: OpponentKind | None = None
    trace: bool | None = None
    description: str = ""  # public; the next three are not
    facts: str = ""
    reactions: str = ""
    special: str = ""

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        name = tidy_line(self.name, limits.NAME)
        if self.preset is not None:
            tag = preset_tag(context, find_preset(hunt, self.preset), self.size, self.cat, name)
        elif name:
            tag = Tag(
                id=context.new_id(),
                name=tidy_name(name),
                length=CUSTOM_LENGTHS[SIZES.index(self.size or "solo")],
            )
        else:
            raise Refusal("Pick a `preset`, or give an opponent of your own a `name`.")
        if self.length is not None:
            tag.length = check_range("length", self.length, 1, limits.TAG_LENGTH)
        details = tag.opponent = tag.opponent or Opponent(cat=check_cat(self.cat or 0))
        details.kind = self.kind or details.kind
        details.trace = details.trace if self.trace is None else self.trace
        details.facts = tidy_text(self.facts) or details.facts
        details.reactions, details.special = tidy_text(self.reactions), tidy_line(self.special)
        bring_in(context, tag, self.description)


class RemoveOpponent(AdminAction):
    name: str

    def apply(self, context: Context) -> None:
        opponents = [tag for tag in context.hunt.tags if tag.opponent]
        remove_tag(
            context,
            find_tag(context.hunt, self.name, opponents, "opponent", "`/opponent add` brings one in."),
        )
