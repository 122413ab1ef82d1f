"""The Admin's prompts, screen and forms for whom and what an anomaly's pressure takes."""

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Option, Style
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm
from cogs.features.anomaly import FactForm
from cogs.features.common import fields
from cogs.features.common.phrases import target_lines
from cogs.features.common.screens import Panel
from cogs.features.tension import ShowMoves
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from cogs.text.voice import count
from rules import limits
from rules.data import AnomalyType, type_called
from rules.events.scenes import TargetDue, TargetsShown, TargetStanding, TargetTaken
from rules.features.pressure_targets import SetTargets, TakeTarget, as_drawn
from rules.mechanics.anomaly import which_anomaly
from rules.mechanics.pressure_targets import (
    candidates,
    must_mark,
    next_target,
    standing_of,
    taken_by,
    with_name,
)
from rules.mechanics.tension import pressure_effect
from rules.names import name_hash
from rules.refusal import Refusal, Term
from rules.state.hunt import TargetFate
from rules.state.table import Table

_SOURCES = {
    "marked": "",
    "prepared": "You prepared this one",
    "known": "A lead that the players have",
    "unknown": "A lead that they have yet to find",
    "idea": "",
}
_ONE_A_LINE = "One name on each line."


def _fate_words(kind: AnomalyType, fate: TargetFate) -> str:
    """Return the template that says what a rise does to a target, whose place in it is `{name}`."""
    others = {"marked": "{name} becomes a target", "survived": "{name} is attacked, and survives"}
    return others.get(fate, kind.targets.take)


def pressure_name(about: TargetStanding | TargetTaken) -> Term:
    """Return what an anomaly's type calls its pressure, with its letter in a hunt that has two."""
    return Term(f"{type_called(about.type).pressure_name} {about.letter}".strip())


def _ask(card: Card, due: TargetDue) -> None:
    """Add the question that a rise of pressure asks, and the control that answers it."""
    standing, kind = due.standing, type_called(due.standing.type)
    which, stamp, name = standing.key, standing.stamp, pressure_name(standing)
    if standing.needs_first_targets:
        card.line(f"**{{name}}:** Who are its {kind.targets.marks} targets?", name=name)
        card.button("Name its targets…", TargetsForm(which=which, stamp=stamp), Style.MAIN)
        return
    waiting = f" ({standing.due} rises are waiting)" * (standing.due > 1)
    card.line(f"**{{name}}:** {due.question}{waiting}", name=name)
    options = [
        card.option(
            _fate_words(kind, each.fate),
            TakeTarget(which=which, stamp=stamp, name=name_hash(each.name), fate=each.fate),
            _SOURCES[each.source],
            name=with_name(_fate_words(kind, each.fate), each.name),
        )
        for each in due.choices
    ]
    options.append(
        card.option("Type another…" if options else "Type a name…", TargetForm(which=which, stamp=stamp))
    )
    if len(standing.targets) < kind.targets.marks:
        options.append(card.option("Name its other targets…", TargetsForm(which=which, stamp=stamp)))
    if standing.due:
        options.append(card.option("Nothing this time", TakeTarget(which=which, stamp=stamp)))
    card.menu("{name}: {question}", options, name=name, question=Term(due.question))


def target_option(card: Card, standing: TargetStanding) -> Option:
    """Return the option that opens an anomaly's targets from the Admin's panel."""
    label = "{name}: say what it takes" if standing.due else "{name}: its targets"
    waiting = f"For {count(standing.due, 'rise')} of pressure" * bool(standing.due)
    return card.option(label, ShowTargets(which=standing.key), waiting, name=pressure_name(standing))


def _list_buttons(card: Card, standing: TargetStanding) -> None:
    """Add the buttons that edit an anomaly's targets, and tell the table of them."""
    if not standing.needs_first_targets:
        card.button("Edit the list…", TargetsForm(which=standing.key))
        card.button("Tell the table…", FactForm(what="pressure", which=standing.key))
    card.hint("The players see none of this unless you tell them.")


class ShowTargets(AdminScreen):
    which: str | None = None


@draws
def _show_targets(viewer: Viewer, screen: ShowTargets) -> Card:
    """Show the Admin what an anomaly's pressure has taken, and what it could take next."""
    hunt = viewer.table.hunt
    anomaly = which_anomaly(hunt, screen.which)
    standing, card = standing_of(hunt, anomaly), viewer.secret_card()
    card.head("{name}, at pressure {level}", name=pressure_name(standing), level=hunt.pressure)
    card.quote(catalogued(pressure_effect(hunt, hunt.profile(anomaly))))
    target_lines(card, standing)
    if due := next_target(hunt, anomaly):
        _ask(card, due)
    _list_buttons(card, standing)
    card.button("Admin panel", Panel())
    return card


class TargetScreen(AdminScreen, kw_only=True):
    """A form about an anomaly's targets. With a `stamp`, its button lasts until they or pressure change."""

    which: str | None = None
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether pressure and the anomaly's targets are as they were when this was drawn."""
        return bool(as_drawn(table.hunt, self.which, self.stamp))


class TargetForm(TargetScreen):
    pass


@draws
def _target_form(viewer: Viewer, screen: TargetForm) -> ModalForm:
    """Draw the form in which the Admin types whom or what a rise of pressure takes."""
    hunt = viewer.table.hunt
    anomaly = as_drawn(hunt, screen.which, screen.stamp)
    if (due := next_target(hunt, anomaly)) is None:
        raise Refusal("Its pressure has nothing left to take.")
    inputs: list[Input] = [fields.short("name", "Name", hint=due.question, required=True)]
    if type_called(due.standing.type).targets.marks and not must_mark(hunt, anomaly):
        inputs.append(
            Checkboxes("They are killed, unless", [Checkbox("They survive the attack", "fate", "survived")])
        )
    fixed = {"which": anomaly.key, "stamp": due.standing.stamp}
    return ModalForm(pressure_name(due.standing), TakeTarget, fixed, inputs)


class TargetsForm(TargetScreen):
    pass


@draws
def _targets_form(viewer: Viewer, screen: TargetsForm) -> ModalForm:
    """Draw the form in which the Admin names an anomaly's targets, or corrects them."""
    hunt = viewer.table.hunt
    anomaly = as_drawn(hunt, screen.which, screen.stamp)
    standing, rule = standing_of(hunt, anomaly), hunt.profile(anomaly).archetype.targets
    marked = [each.name for each in standing.targets if each.fate != "taken"]
    offered = {name_hash(each.name): each.name for each in candidates(hunt, anomaly)[:MOST_OPTIONS]}
    unnamed, inputs = standing.needs_first_targets, list[Input]()
    if offered:
        label = f"Pick its {rule.marks} targets" if unnamed else "Add from the hunt"
        inputs.append(Dropdown(name="picks", label=label, options=offered, most=len(offered), gives="list"))
    if rule.marks or marked:
        label = (
            "Living targets" if not unnamed else "Or type them" if offered else f"Its {rule.marks} targets"
        )
        inputs.append(fields.edit("marked", label, "\n".join(marked), limits.FORM_TEXT, hint=_ONE_A_LINE))
    if not unnamed:
        taken = "\n".join(taken_by(hunt, anomaly))
        inputs.append(fields.edit("taken", rule.taken, taken, limits.FORM_TEXT, hint=_ONE_A_LINE))
    if standing.share is not None:
        hint = "Later rises add to what you put here."
        share = fields.number("share", "Per cent of the people", standing.share, hint=hint, required=True)
        share.edits = True
        inputs.append(share)
    return ModalForm(
        pressure_name(standing), SetTargets, {"which": anomaly.key, "stamp": standing.stamp}, inputs
    )


@tells
def _target_due(card: Card, event: TargetDue) -> None:
    """Ask the Admin what a rise takes, below where things stand unless the card has said that already."""
    so_far = Card(card.settings)
    target_lines(so_far, event.standing)
    card.lines += [line for line in so_far.lines if line not in card.lines]
    asked = TargetForm(which=event.standing.key, stamp=event.standing.stamp)
    settled = "**{name}:** this question is closed. The Admin panel has the targets as they stand."
    with card.waiting(asked, settled, name=pressure_name(event.standing)):
        _ask(card, event)


@tells
def _target_taken(card: Card, event: TargetTaken) -> None:
    """Say what a rise of pressure did, with the Admin's prepared notes on it."""
    kind, target = type_called(event.type), event.target
    did = _fate_words(kind, target.fate) if target else "Nothing this time"
    card.line(f"**{pressure_name(event)}:** {did}.", name=target and with_name(did, target.name))
    card.quote(event.notes)


@tells
def _targets_shown(card: Card, event: TargetsShown) -> None:
    target_lines(card, event.standing)
    if not card.lines:
        card.line("**{name}:** the list is empty.", name=pressure_name(event.standing))
    if event.moves:
        card.button("Tension move…", ShowMoves(), Style.MAIN)
    _list_buttons(card, event.standing)
