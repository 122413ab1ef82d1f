"""Making up parts for a hunt that the Admin has begun, in words that contradict nothing of theirs."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rules.data import TYPES
from rules.data.stories import CaseClock, GenericLead, TypeParts, Written, read_generic_parts
from rules.dice import Dice, pick_at_random, shuffled
from rules.documents.plan import TRAUMAS, Fact, Lead, Plan, PreparedClock, Profile, Trauma, paragraphs
from rules.mechanics.random_hunts.from_case import fill_slots, words_of
from rules.mechanics.random_hunts.safety_list import SafetyList
from rules.names import excerpt, fold

T = TypeVar("T", bound=str | Written)

QUOTED = 400  # characters of the Admin's own text, in the notes of a lead that gives it away

_LEADING_NAME = re.compile(
    r"(?!(?:The|An?|He|She|They|It|No|Nobody|Unknown|Dead)\b)"
    r"((?:(?:Dr|Mrs?|Ms)\.? )?[^\W\d_][\w'’-]*(?: [\w'’-]+){0,3}?)"
    r"(?=,|\.| \(| [–—-] | (?:is|was|has|had)\b|$)"
)
_NO_FIRST_NAME = re.compile(
    r"the|(?:Dr|Mrs?|Ms)\.?|Miss|Doctor|Father|Mother|Sister|Brother|Sir|Lady|Lord|Old|Captain|Sergeant|Professor"
)


def host_name(host: str) -> str:
    """Return the name that a host's text begins with, or "the host" if it begins some other way."""
    found = _LEADING_NAME.match(host)
    return found[1] if found and all(word[0].isupper() for word in found[1].split()) else "the host"


def _about(host: str, text: str) -> str:
    """Put a host's name in a text's slots: in full at first, and then their first name if that is plain to see."""
    first, *others = host.split()
    short = first if len(others) == 1 and not _NO_FIRST_NAME.fullmatch(first) else host
    return fill_slots(text.replace("{host}", "{full}", 1), {"full": host, "host": short})


def parts_for(profile: Profile) -> TypeParts:
    return read_generic_parts().types[profile.type if profile.type in TYPES else "homebrew"]


def allowed(dice: Dice, options: Sequence[T], safety: SafetyList) -> list[T]:
    """Return the options that the safety list allows, in a random order."""
    texts = (each if isinstance(each, str) else words_of(each) for each in options)
    return shuffled(
        dice, [each for each, text in zip(options, texts, strict=True) if not safety.rules_out(text)]
    )


def roll_story(dice: Dice, plan: Plan, position: int, safety: SafetyList) -> None:
    """Write the incident, the palace, and an anomaly's host and answers, where they are blank.

    A question of the Admin's own is left for them to answer.
    """
    profile = plan.anomalies[position]
    parts = parts_for(profile)

    def first(options: Sequence[str]) -> str:
        return next(iter(allowed(dice, options, safety)), "")

    if not (profile.host or profile.host_description):
        hosts = {each.host for each in plan.anomalies}
        profile.host = first([each for each in read_generic_parts().hosts if each not in hosts])
    host = host_name(profile.host)
    plan.incident = plan.incident or first(parts.incidents)
    if not (plan.palace or plan.palace_description):
        plan.palace = _about(host, first(parts.palaces))
    for index, (trauma, answers) in enumerate(zip(profile.traumas, parts.answers, strict=True)):
        if not _text_of(trauma) and profile.question(index) == profile.archetype.questions[index]:
            trauma.answer = _about(host, first(answers))


def _text_of(trauma: Trauma) -> str:
    return trauma.answer or trauma.description


def clocks_for(profile: Profile) -> list[CaseClock]:
    return [*parts_for(profile).clocks, *read_generic_parts().clocks]


def roll_clocks(dice: Dice, profile: Profile, safety: SafetyList) -> list[PreparedClock]:
    """Return the clocks that suit any anomaly of a type, in a random order."""
    host = host_name(profile.host)
    return [
        PreparedClock(name=each.name, notes=_about(host, each.notes), length=each.length, ticks=each.ticks)
        for each in allowed(dice, clocks_for(profile), safety)
    ]


def facts_with_one_trail(plan: Plan, known: frozenset[str] = frozenset()) -> set[Fact]:
    """Return the critical facts that the players cannot reach, or could not if they missed one lead."""
    facts = set(plan.unreachable_facts(known))
    for missed in plan.leads:
        others = [lead for lead in plan.leads if lead is not missed]
        facts.update(plan.model_copy(update={"leads": others}).unreachable_facts(known))
    return facts


def roll_leads(dice: Dice, plan: Plan, safety: SafetyList, known: frozenset[str] = frozenset()) -> list[Lead]:
    """Return new leads that give each of a plan's critical facts two separate trails, counting those that it has.

    They quote the plan's own host, palace and answers. `known` has the ids of the leads that the players have found.
    """
    taken = {key for lead in plan.leads for key in (fold(lead.name), lead.id)}
    unused = [
        each
        for each in allowed(dice, read_generic_parts().leads, safety)
        if taken.isdisjoint((fold(each.name), Lead(name=each.name).id))
    ]
    leads: list[Lead] = []
    for wanted in (facts_with_one_trail(plan, known), plan.unreachable_facts(known)):
        if wanted:
            leads += _trail(dice, plan, [fact for fact in plan.critical_facts() if fact in wanted], unused)
    return sorted(leads, key=lambda lead: not lead.opening)


def _trail(dice: Dice, plan: Plan, facts: list[Fact], unused: list[GenericLead]) -> Iterator[Lead]:
    """Yield an opening lead and the leads that it opens up, one for each fact, taking them out of `unused`."""
    answers = shuffled(dice, [fact for fact in facts if fact.startswith("answer")])
    order: list[Fact | None] = [None, *(fact for fact in facts if fact == "host"), *answers]
    trail: list[Lead] = []
    for fact in [*order, *(fact for fact in facts if fact == "palace")]:
        shows = fact.rstrip("123456") if fact else "nothing"
        written = next((each for each in unused if each.shows == shows), None)
        if written is None:
            continue
        unused.remove(written)
        host, found = _quote(plan, fact)
        lead = Lead(
            name=written.name,
            kind=written.kind,
            opening=not trail,
            gives=[fact] if fact else [],
            description=written.description,
            notes=paragraphs(_about(host, written.notes), found),
        )
        if trail:
            earlier = pick_at_random(dice, trail[-2:])
            earlier.leads_to.append(lead.id)
            earlier.notes = paragraphs(earlier.notes, _about(host, written.pointer))
        trail.append(lead)
    yield from trail


def _quote(plan: Plan, fact: Fact | None) -> tuple[str, str]:
    """Return the name of the host whom a fact is about, and the fact in the Admin's own words."""
    profile, text = plan.anomalies[0], ""
    if fact == "host":
        text = " ".join(excerpt(each.host or each.host_description, QUOTED) for each in plan.anomalies)
    elif fact == "palace":
        text = excerpt(plan.palace or plan.palace_description, QUOTED)
    elif fact:
        position, index = divmod(int(fact[-1]) - 1, TRAUMAS)
        profile = plan.anomalies[position]
        text = f"{profile.question(index)} {excerpt(_text_of(profile.traumas[index]), QUOTED)}"
    return host_name(profile.host), text and f"What they learn: {text}"
