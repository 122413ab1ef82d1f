"""Every case and setting that comes with the bot, in every pairing that can be rolled."""

import re
from random import Random
from typing import get_args

import pytest

from rules.catalogue.entries import group
from rules.data import TYPES
from rules.data.stories import (
    Landmark,
    PersonRole,
    PlaceRole,
    case_keys,
    read_case,
    read_setting,
    setting_keys,
)
from rules.mechanics.random_hunts.from_case import build_hunt, fill_slots, words_of
from rules.mechanics.random_hunts.safety_list import SafetyList
from tests.support.dice import FakeDice
from tests.support.whole_hunts import check_round_trip, check_secrets_kept, check_whole

CASES = [key for kind in TYPES for key in case_keys(kind)]
TITLES = set(
    re.findall(r"\w+", "Sergeant Constable Inspector Detective Deputy Nurse Sister Father Old Mrs Miss")
)


def settings_of(case):
    settings = map(read_setting, setting_keys())
    return [setting for setting in settings if set(case.needs) <= set(setting.features)]


@pytest.mark.parametrize("key", CASES)
def test_a_case_makes_a_whole_hunt_in_each_setting_that_suits_it(key):
    case, dice = read_case(key), FakeDice.seeded(Random(key))
    for setting in settings_of(case):
        plan = build_hunt(dice, key.partition("/")[0], case, setting, SafetyList())
        check_whole(plan)
        check_secrets_kept(plan)
    for kind in ("markdown", "toml") if settings_of(case) else ():
        check_round_trip(plan, kind)


@pytest.mark.parametrize("key", CASES)
def test_a_case_names_only_what_exists(key):
    case = read_case(key)
    assert set(case.domains) <= {entry.name for entry in group("domain", key.partition("/")[0])}
    assert len({tip.source for tip in case.tips}) == len(case.tips)
    parts = {part.name.lower() for part in (*case.leads, case.traces, case.clock)}
    for part in (*case.leads, *case.tips):
        assert {link.lower() for link in re.findall(r"\[\[([^]|]+)", part.notes)} <= parts
    assert not any(name in words_of(case, but=["names"]) for name in case.names), "a name can be rolled again"


@pytest.mark.parametrize("key", setting_keys())
def test_a_setting_fills_every_role_with_names_that_no_case_uses(key):
    setting = read_setting(key)
    assert setting.landmarks.keys() == set(get_args(Landmark))
    assert setting.people.keys() == set(get_args(PersonRole))
    assert setting.places.keys() == set(get_args(PlaceRole))
    for source in (*setting.people.values(), *setting.places.values(), *setting.troubles):
        assert source.name.lower() in source.pointer.lower()
    people = [*setting.people.values(), *(each for each in setting.troubles if each.kind == "person")]
    names = {word for person in people for word in re.findall(r"[A-Z][\w'-]{2,}", person.name)} - TITLES
    for case in map(read_case, CASES):
        assert not names & set(re.findall(r"[\w-]+", words_of(case))), case.title


def test_no_two_cases_share_a_title():
    assert len({read_case(key).title for key in CASES}) == len(CASES)


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        (
            "{square} is shut. {square} is wet, like {square}.",
            "The quay is shut. The quay is wet, like the quay.",
        ),
        ('He says, "{square} is shut." {He} runs.', 'He says, "The quay is shut." She runs.'),
        ("Find [[The key|a key]]. [[the key]] fits.", "Find a key. The key fits."),
    ],
)
def test_a_slot_takes_a_capital_only_at_the_start_of_a_sentence(text, filled):
    assert fill_slots(text, {"square": "the quay", "he": "she"}) == filled
