"""The people, places and things that an anomaly's pressure takes, by its type's rule in `rules/data/types.toml`."""

from collections.abc import Iterator

from rules import limits
from rules.catalogue import find
from rules.context import Context
from rules.data import TargetStage
from rules.documents.plan import Profile, paragraphs
from rules.events.scenes import TargetChoice, TargetDue, TargetStanding
from rules.mechanics.stamps import stamp_of
from rules.names import excerpt, fold, mid_sentence, named_in
from rules.refusal import Refusal
from rules.state.hunt import PRESSURE_LENGTH, Anomaly, Hunt, PressureTarget

MOST_CHOICES = 20  # which leaves room in a menu for typing another
MOST_RISES = PRESSURE_LENGTH + 1


def targets_of(hunt: Hunt, anomaly: Anomaly) -> list[PressureTarget]:
    """Return an anomaly's targets. Until play has changed them, they are those that its plan marks."""
    if anomaly.targets is not None:
        return [PressureTarget(_renamed(hunt, anomaly, each.name), each.fate) for each in anomaly.targets]
    profile = hunt.profile(anomaly)
    return [
        PressureTarget(each.name, "marked") for each in profile.targets[: profile.archetype.targets.marks]
    ]


def taken_by(hunt: Hunt, anomaly: Anomaly) -> list[str]:
    """Return the names of those that an anomaly's pressure has taken."""
    return [target.name for target in targets_of(hunt, anomaly) if target.fate == "taken"]


def keep_targets(hunt: Hunt, anomaly: Anomaly, targets: list[PressureTarget]) -> None:
    """Set an anomaly's targets, and note the leads that they name, so that they follow if one is renamed."""
    if len(targets) > limits.PRESSURE_TARGETS:
        raise Refusal(
            "The limit is {limit} targets. Take some off the list first.", limit=limits.PRESSURE_TARGETS
        )
    ids = {lead.name: lead.id for lead in hunt.plan.leads}
    anomaly.targets = targets
    anomaly.target_leads = {
        ids[name]: name for each in targets for name in sorted(named_in(each.name, tuple(ids)))
    }


def _renamed(hunt: Hunt, anomaly: Anomaly, name: str) -> str:
    """Return a target's name with what its lead is called now."""
    for key, was in anomaly.target_leads.items():
        lead = hunt.plan.lead(key)
        if lead and lead.name != was and was in named_in(name, tuple(anomaly.target_leads.values())):
            now = lead.name if name.startswith(was) else mid_sentence(lead.name)
            return excerpt(name.replace(was if was in name else mid_sentence(was), now, 1), limits.NAME)
    return name


def with_name(template: str, name: str) -> str:
    """Return a name as it should stand in a template's `{name}`."""
    return name if template.startswith("{") else mid_sentence(name)


def stage_of(hunt: Hunt, anomaly: Anomaly) -> TargetStage | None:
    """Return what a rise asks at the current pressure, or None if the anomaly is gone or has taken everything."""
    rule = hunt.profile(anomaly).archetype.targets
    level = MOST_RISES if hunt.out_of_control else hunt.pressure
    if anomaly.ending or (hunt.out_of_control and rule.at_the_end):
        return None
    return [stage for stage in rule.stages if stage.pressure <= level][-1]


def usual_share(hunt: Hunt, anomaly: Anomaly) -> int | None:
    """Return the per cent of the people that pressure has taken by the rules, or None if its type counts none."""
    profile = hunt.profile(anomaly)
    if (share := profile.archetype.targets.share) is None:
        return None
    doubler = find("domain", share.doubled_by)
    doubled = any(find("domain", each.name) is doubler and not each.homebrew for each in profile.domains)
    return (
        share.most if hunt.out_of_control else min(share.most, hunt.pressure * share.per_rise * (1 + doubled))
    )


def standing_of(hunt: Hunt, anomaly: Anomaly) -> TargetStanding:
    """Return all that the Admin is shown of an anomaly's targets."""
    targets, share = targets_of(hunt, anomaly), usual_share(hunt, anomaly)
    due = anomaly.targets_due if stage_of(hunt, anomaly) else 0
    kind = hunt.profile(anomaly).type
    return TargetStanding(
        key=anomaly.key,
        letter=hunt.letter(anomaly),
        type=kind,
        targets=list(targets),
        out_of_control=hunt.out_of_control,
        share=None if share is None else max(0, min(100, share + anomaly.share_change)),
        due=due,
        stamp=stamp_of(hunt.id, kind, targets, due, hunt.pressure, hunt.out_of_control),
    )


def candidates(hunt: Hunt, anomaly: Anomaly) -> list[TargetChoice]:
    """Return whom or what an anomaly could take next, without those that are its targets already.

    The prepared ones come first, then the leads that the players know, the other leads, and the type's ideas.
    """
    listed = tuple(target.name for target in targets_of(hunt, anomaly))
    found: dict[str, TargetChoice] = {}
    for choice in _all_candidates(hunt, anomaly):
        found.setdefault(fold(choice.name), choice)
    return [choice for choice in found.values() if not _is_listed(choice.name, listed)]


def _is_listed(name: str, listed: tuple[str, ...]) -> bool:
    """Whether a name is among those listed, in full or by a part such as a surname."""
    alike = tuple(each for each in listed if fold(each) in fold(name))
    return bool(alike and named_in(name, alike))


def _all_candidates(hunt: Hunt, anomaly: Anomaly) -> Iterator[TargetChoice]:
    if (stage := stage_of(hunt, anomaly)) is None:
        return
    profile, known = hunt.profile(anomaly), {*hunt.found, *hunt.confided}
    barred = {
        fold(lead.name)
        for lead in hunt.plan.leads
        if profile.archetype.targets.known_only and lead.id not in known
    }
    yield from (
        TargetChoice(each.name, "taken", "prepared")
        for each in profile.targets
        if fold(each.name) not in barred
    )
    for lead in sorted(hunt.plan.leads, key=lambda lead: lead.id not in known):
        if lead.kind in stage.offers and fold(lead.name) not in barred and not _is_host(profile, lead.name):
            offer = stage.offers[lead.kind]
            name = excerpt(offer.format(name=with_name(offer, lead.name)), limits.NAME)
            yield TargetChoice(name, "taken", "known" if lead.id in known else "unknown")
    yield from (TargetChoice(idea, "taken", "idea") for idea in stage.ideas)


def _is_host(profile: Profile, name: str) -> bool:
    """Whether the notes on an anomaly's host start with this name, up to a comma or a full stop."""
    return f"{fold(profile.host[: limits.LINE])}.".startswith((f"{fold(name)},", f"{fold(name)}."))


def must_mark(hunt: Hunt, anomaly: Anomaly) -> bool:
    """Whether an anomaly attacks only marked targets and has none left, so that a rise marks a new one."""
    marks = hunt.profile(anomaly).archetype.targets.marks and not hunt.out_of_control
    return bool(marks) and all(target.fate == "taken" for target in targets_of(hunt, anomaly))


def choices_for(hunt: Hunt, anomaly: Anomaly) -> list[TargetChoice]:
    """Return all that the next rise could do for an anomaly, the likeliest first."""
    marked = [target.name for target in targets_of(hunt, anomaly) if target.fate != "taken"]
    choices = [TargetChoice(name, fate, "marked") for name in marked for fate in ("taken", "survived")]
    if must_mark(hunt, anomaly):
        return [TargetChoice(each.name, "marked", each.source) for each in candidates(hunt, anomaly)]
    if hunt.profile(anomaly).archetype.targets.marks and not hunt.out_of_control:
        return choices
    return choices + candidates(hunt, anomaly)


def next_target(hunt: Hunt, anomaly: Anomaly) -> TargetDue | None:
    """Build the question that a rise asks of the Admin, or return None if there is nothing left to take."""
    if (stage := stage_of(hunt, anomaly)) is None:
        return None
    question = (
        "All of its targets are dead. Whom does it turn on?" if must_mark(hunt, anomaly) else stage.question
    )
    return TargetDue(standing_of(hunt, anomaly), question, choices_for(hunt, anomaly)[:MOST_CHOICES])


def targets_due(hunt: Hunt) -> list[TargetDue]:
    """Return the question for each anomaly that has a rise waiting for the Admin's answer."""
    return [due for anomaly in hunt.anomalies if anomaly.targets_due and (due := next_target(hunt, anomaly))]


def owe_target(context: Context, anomaly: Anomaly) -> None:
    """Note that pressure has risen for an anomaly, and ask the Admin what it takes. Several rises ask once."""
    anomaly.targets_due = min(MOST_RISES, anomaly.targets_due + 1)
    context.prompts[:] = [
        each
        for each in context.prompts
        if not (isinstance(each, TargetDue) and each.standing.key == anomaly.key)
    ]
    if due := next_target(context.hunt, anomaly):
        context.prompt(due)


def draft_for_players(hunt: Hunt, anomaly: Anomaly) -> str:
    """Draft what the Admin might tell the table of an anomaly's pressure. It names nobody who is only marked."""
    profile, standing, taken = hunt.profile(anomaly), standing_of(hunt, anomaly), taken_by(hunt, anomaly)
    rule = profile.archetype.targets
    everything = hunt.out_of_control and rule.at_the_end
    share = f"{standing.share}% of the people" if standing.share else ""
    names = everything or ", including ".join(filter(None, [share, ", ".join(map(mid_sentence, taken))]))
    summary = rule.told.format(names=names) if names else ""
    folded = set(map(fold, taken))
    return paragraphs(summary, *(each.description for each in profile.targets if fold(each.name) in folded))
