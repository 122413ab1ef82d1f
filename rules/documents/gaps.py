"""What a hunt still lacks, for the builder and every load to point out."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from rules.documents.plan import DOMAINS, Fact, Plan, Profile, trauma_number

# In the order in which a hunt is usually written.
GapKind = Literal[
    "incident", "host", "answers", "palace", "name", "domains", "leads", "opening", "trails", "clock"
]


class Gap(NamedTuple):
    """One thing that a hunt needs and does not have."""

    kind: GapKind
    position: int | None = None  # of the anomaly that lacks it
    numbers: tuple[int, ...] = ()  # of the traumas that have no answer
    facts: tuple[Fact, ...] = ()  # that no trail of leads reaches


def gaps_in(plan: Plan, known: frozenset[str] = frozenset()) -> list[Gap]:
    """Return all that a plan lacks. `known` has the ids of the leads that the players have found in play."""
    gaps = [gap for position, each in enumerate(plan.anomalies) for gap in _anomaly_gaps(each, position)]
    if not plan.incident:
        gaps.append(Gap("incident"))
    if not (plan.palace or plan.palace_description):
        gaps.append(Gap("palace"))
    if not plan.leads:
        gaps.append(Gap("leads"))
    elif not any(lead.opening or lead.id in known for lead in plan.leads):
        gaps.append(Gap("opening"))
    if plan.leads and (facts := plan.unreachable_facts(known)):
        gaps.append(Gap("trails", facts=tuple(facts)))
    if not plan.clocks:
        gaps.append(Gap("clock"))
    return sorted(gaps, key=lambda gap: get_args(GapKind).index(gap.kind))


def _anomaly_gaps(profile: Profile, position: int) -> Iterator[Gap]:
    if not (profile.host or profile.host_description):
        yield Gap("host", position)
    unanswered = [
        at for at, trauma in enumerate(profile.traumas) if not (trauma.answer or trauma.description)
    ]
    if unanswered:
        yield Gap("answers", position, numbers=tuple(trauma_number(position, at) for at in unanswered))
    if not profile.name:
        yield Gap("name", position)
    if len(profile.domains) < DOMAINS:
        yield Gap("domains", position)
