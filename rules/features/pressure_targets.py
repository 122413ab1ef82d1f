"""The Admin says whom or what a rise of pressure takes, and corrects the list."""

import re

from rules.context import Context
from rules.events.scenes import TargetsShown, TargetTaken
from rules.intents import AdminAction, check_range
from rules.mechanics.anomaly import which_anomaly
from rules.mechanics.pressure_targets import (
    candidates,
    keep_targets,
    must_mark,
    stage_of,
    standing_of,
    taken_by,
    targets_due,
    targets_of,
    usual_share,
)
from rules.names import excerpt, fold, is_name_hash, is_whole_name, pick, tidy_name
from rules.refusal import Refusal, Stale
from rules.state.hunt import Anomaly, Hunt, PressureTarget, TargetFate
from rules.state.table import Table

_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")


def as_drawn(hunt: Hunt, which: str | None, stamp: str | None) -> Anomaly:
    """Return the anomaly that a control is for, refusing if its pressure or targets have changed since."""
    anomaly = which_anomaly(hunt, which)
    if stamp not in (None, standing_of(hunt, anomaly).stamp):
        raise Stale(
            "Pressure or its targets have changed since that was drawn. `/anomaly panel` has them now."
        )
    return anomaly


class TargetAction(AdminAction, kw_only=True):
    """A secret change to an anomaly's targets."""

    secret = True
    interlude = True

    which: str | None = None
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether pressure and the anomaly's targets are as they were when this was drawn."""
        return bool(as_drawn(table.hunt, self.which, self.stamp))


class TakeTarget(TargetAction):
    """Answer a rise of pressure with whom or what it takes. Without a `name`, it takes nothing."""

    name: str = ""  # as typed, or the hash of one that was offered
    fate: TargetFate | None = None  # None: as the type's rule has it

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        anomaly = as_drawn(hunt, self.which, self.stamp)
        if stage_of(hunt, anomaly) is None:
            raise Refusal("Its pressure has nothing left to take.")
        profile, target = hunt.profile(anomaly), self._target(hunt, anomaly) if self.name else None
        notes = ""
        if target:
            others = [each for each in targets_of(hunt, anomaly) if each.name != target.name]
            keep_targets(hunt, anomaly, [*others, target])
            notes = next((each.notes for each in profile.targets if fold(each.name) == fold(target.name)), "")
        anomaly.targets_due = max(0, anomaly.targets_due - 1)
        context.confirm(
            TargetTaken(type=profile.type, target=target, notes=excerpt(notes), letter=hunt.letter(anomaly))
        )
        _show(context, anomaly)

    def _target(self, hunt: Hunt, anomaly: Anomaly) -> PressureTarget:
        name = _name_meant(self.name, _known_names(hunt, anomaly))
        if name in taken_by(hunt, anomaly):
            raise Refusal("It has taken “{name}” already. Pick another.", name=name)
        return PressureTarget(name, self.fate or ("marked" if must_mark(hunt, anomaly) else "taken"))


class SetTargets(TargetAction):
    """Name an anomaly's targets, or correct them. None leaves a list as it is."""

    picks: list[str] = []  # the hashes of offered names, to add
    marked: str | None = None  # these two have one name on each line
    taken: str | None = None
    share: int | None = None

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        anomaly = as_drawn(hunt, self.which, self.stamp)
        before, known = targets_of(hunt, anomaly), _known_names(hunt, anomaly)
        fates = {target.name: target.fate for target in before}
        taken = taken_by(hunt, anomaly) if self.taken is None else _names_in(self.taken, known)
        marked = [name for name, fate in fates.items() if fate != "taken"]
        marked = marked if self.marked is None else _names_in(self.marked, known)
        picked = [_name_meant(key, known) for key in self.picks]
        (marked if hunt.profile(anomaly).archetype.targets.marks else taken).extend(picked)
        # A name in both lists has been added to one of them, and moves there.
        targets = {fold(name): PressureTarget(name) for name in taken}
        for name in marked:
            if fold(name) not in targets or fates.get(name) == "taken":
                fate: TargetFate = "survived" if fates.get(name) == "survived" else "marked"
                targets[fold(name)] = PressureTarget(name, fate)
        keep_targets(hunt, anomaly, list(targets.values()))
        if self.share is not None:
            if (usual := usual_share(hunt, anomaly)) is None:
                raise Refusal("This anomaly's pressure takes no share of the people.")
            anomaly.share_change = check_range("share", self.share, 0, 100) - usual
        _show(context, anomaly)


def _show(context: Context, anomaly: Anomaly) -> None:
    """Show the Admin an anomaly's targets, and ask about any rise that is still unanswered."""
    hunt = context.hunt
    context.confirm(TargetsShown(standing=standing_of(hunt, anomaly), moves=len(hunt.moves)))
    context.receipts += targets_due(hunt)


def _known_names(hunt: Hunt, anomaly: Anomaly) -> list[str]:
    """Return the names that a typed one may stand for: the anomaly's targets, its candidates and the leads."""
    return [
        *(target.name for target in targets_of(hunt, anomaly)),
        *(choice.name for choice in candidates(hunt, anomaly)),
        *(lead.name for lead in hunt.plan.leads),
    ]


def _name_meant(typed: str, known: list[str]) -> str:
    """Return a name as the hunt spells it, given its hash or any spelling. A new one stays as it was typed."""
    if is_name_hash(typed):
        return pick(typed, [(name, name) for name in dict.fromkeys(known)], "target")
    name = tidy_name(typed)
    return name if name in known else next((each for each in known if is_whole_name(name, each)), name)


def _names_in(text: str, known: list[str]) -> list[str]:
    """Return the names in a typed list: one on each line or, on a single line, between commas."""
    lines = [line.strip() for line in text.splitlines() if fold(line)]
    if len(lines) == 1 and fold(lines[0]) not in map(fold, known):
        lines = [name for name in re.split(r"[,;](?: and\b)?", lines[0]) if fold(name)]
    return [_name_meant(line if line in known else _LIST_MARK.sub("", line), known) for line in lines]
