"""What every random hunt has to be, checked without the generator's own code."""

import re
from itertools import combinations

from rules.catalogue.entries import group
from rules.data import PRESETS, TYPES
from rules.files.hunt_file import format_of, read_hunt_file, write_hunt
from rules.files.writing import file_keys

FACTS = ("host", "palace", "answer1", "answer2", "answer3")


def trails_to(plan, fact):
    """Each chain of leads from an opening one to the first that gives the fact, as a set of ids."""
    chains, trails = [[lead] for lead in plan.leads if lead.opening], plan.trails()
    while chains:
        chain = chains.pop()
        if fact in chain[-1].gives:
            yield {lead.id for lead in chain}
        else:
            seen = {lead.id for lead in chain}
            chains += [[*chain, lead] for lead in trails[chain[-1].id] if lead.id not in seen]


def check_two_trails(plan, facts=FACTS):
    for fact in facts:
        pairs = combinations(trails_to(plan, fact), 2)
        assert any(one.isdisjoint(other) for one, other in pairs), f"no two separate trails to {fact}"


def texts_of(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_of(each)


def check_wording(plan):
    """No slot is left, and filling one has left no doubled article or small letter at a sentence's start."""
    for text in texts_of(file_keys(plan)):
        slip = re.search(r"[{}\[\]|]|  |\b(?i:the|an?) [Tt]he\b", text)
        assert not slip, text
    for passage in plan.passages():
        for text in (passage.public, passage.notes):
            assert not re.search(r"(?:^|\n|(?<![A-Z.])(?<!\b[ap]\.m)\. )[a-z]", text), text


def check_whole(plan):
    [profile] = plan.anomalies
    assert all(
        (plan.title, plan.incident, plan.notes, plan.palace, profile.name, profile.notes, profile.host)
    )
    assert all(trauma.answer for trauma in profile.traumas)
    domains = {domain.name for domain in profile.domains}
    assert len(domains) == 3
    assert domains <= {entry.name for entry in group("domain", profile.type)}
    [trace] = profile.traces
    assert trace.lengths == PRESETS[TYPES[profile.type].trace].lengths
    assert any(trace.id in lead.opponents for lead in plan.leads), "the traces wait at no lead"
    [clock] = plan.clocks
    assert any(clock.id in lead.clocks for lead in plan.leads)
    assert len(profile.targets) == (3 if profile.type == "hound" else 0)

    assert 8 <= len(plan.leads) <= 14
    assert len({lead.id for lead in plan.leads}) == len(plan.leads)
    assert all(lead.description and lead.notes for lead in plan.leads)
    reached = [lead for lead in plan.leads if lead.opening]
    assert 2 <= len(reached) <= 3
    assert not any(lead.gives for lead in reached), "an opening lead gives a fact away"
    trails = plan.trails()
    for lead in reached:
        reached += [each for each in trails[lead.id] if each not in reached]
    assert [lead.name for lead in plan.leads if lead not in reached] == [], "nothing leads to these"
    check_two_trails(plan)
    check_wording(plan)


def _runs(text, length=6):
    words = re.findall(r"[\w']+", text.lower())
    return {" ".join(words[at : at + length]) for at in range(len(words) - length + 1)}


def check_secrets_kept(plan):
    """What players read never repeats an answer or the palace, and what they read unasked names no host."""
    [profile] = plan.anomalies
    public = [
        plan.title,
        *(passage.public for passage in plan.passages()),
        *(lead.name for lead in plan.leads),
    ]
    secret = set().union(*map(_runs, [plan.palace, profile.host, *(each.answer for each in profile.traumas)]))
    for text in public:
        assert profile.name not in text
        assert not _runs(text) & secret, text
    unasked = [plan.title, plan.incident, *(level.description for level in plan.pressure_levels)]
    unasked += [text for lead in plan.leads if lead.opening for text in (lead.name, lead.description)]
    unasked += [text for trace in profile.traces for text in (trace.name, trace.description)]
    host, comma, _ = profile.host.partition(",")
    assert comma, "the host's text starts with their name and a comma"
    for name in re.findall(r"[A-Z][\w'-]{2,}", host):
        assert not re.search(rf"\b{name}\b", " ".join(unasked)), f"the players are told of {name}"


def check_round_trip(plan, format):
    text = write_hunt(plan, format)
    loaded = read_hunt_file(text.encode())
    assert format_of(text) == format
    assert (loaded.plan.held_back, loaded.remarks) == ([], [])
    assert file_keys(loaded.plan) == file_keys(plan)
