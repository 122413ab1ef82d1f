"""Every case and setting that comes with the bot, in every pairing that can be rolled."""

import re
from collections import Counter
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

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
from rules.files.hunt_file import write_hunt
from rules.mechanics.random_hunts.from_case import (
    build_hunt,
    fill_slots,
    roll_domains,
    settings_for,
    words_of,
)
from rules.mechanics.random_hunts.safety_list import SafetyList
from tests.support.dice import FakeDice
from tests.support.whole_hunts import check_round_trip, check_secrets_kept, check_whole

CASES = [key for kind in TYPES for key in case_keys(kind)]


@pytest.mark.parametrize("key", CASES)
def test_a_case_makes_a_whole_hunt_in_each_setting_that_suits_it(key):
    case, dice = read_case(key), FakeDice.seeded(Random(key))
    settings = list(settings_for(dice, case, SafetyList()))
    assert len(settings) >= 2, "it can be moved to another setting"
    for setting in map(read_setting, settings):
        plan = build_hunt(dice, key.partition("/")[0], case, setting, SafetyList())
        check_whole(plan)
        check_secrets_kept(plan)
        assert all(domain.notes for domain in plan.anomalies[0].domains)
    assert "[!public]" not in write_hunt(plan), "the players' words read like a note for the Admin"
    for kind in ("markdown", "toml"):
        check_round_trip(plan, kind)


@pytest.mark.parametrize("key", CASES)
def test_a_case_names_only_what_exists(key):
    case = read_case(key)
    assert set(case.domains) <= {entry.name for entry in group("domain", key.partition("/")[0])}
    assert len({tip.source for tip in case.tips}) == len(case.tips)
    assert all(f"{{{tip.source}}}" in tip.pointer for tip in case.tips if tip.pointer)
    parts = {part.name.lower() for part in (*case.leads, case.traces)}
    for part in (*case.leads, *case.tips):
        assert {link.lower() for link in re.findall(r"\[\[([^]|]+)", part.notes)} <= parts
    assert not any(name in words_of(case, but=["names"]) for name in case.names), "a name can be rolled again"


@pytest.mark.parametrize("key", setting_keys())
def test_a_setting_fills_every_role(key):
    setting = read_setting(key)
    assert setting.landmarks.keys() == set(get_args(Landmark))
    assert setting.people.keys() == set(get_args(PersonRole))
    assert setting.places.keys() == set(get_args(PlaceRole))
    for trouble in setting.troubles:
        assert trouble.name.lower() in trouble.pointer.lower()


def test_a_setting_is_passed_over_if_the_case_needs_another_or_uses_one_of_its_names():
    case = read_case("ogre/closed-for-family-reasons")

    def settings(**changes):
        return set(settings_for(FakeDice.seeded(Random(0)), replace(case, **changes), SafetyList()))

    assert settings() - settings(host="Dalia Tulloch, 58.") == {"skerrow"}
    assert "skerrow" in settings(needs=["coast"]) - settings(needs=["city"])


def test_every_setting_suits_several_cases():
    dice = FakeDice.seeded(Random(0))
    suited = Counter(each for key in CASES for each in settings_for(dice, read_case(key), SafetyList()))
    assert [key for key in setting_keys() if suited[key] < 6] == []


def test_a_domain_is_left_out_if_the_way_that_it_shows_touches_the_safety_list():
    def offered(*listed):
        dice, suited = FakeDice.seeded(Random(0)), {"Greasing the Palms": "It is custard."}
        return {each.name for each in roll_domains(dice, "toad", SafetyList(listed), suited)}

    assert offered() - offered("custard") == {"Greasing the Palms"}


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
