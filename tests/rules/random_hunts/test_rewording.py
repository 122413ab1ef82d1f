"""The words of rolled prose: a table's vocabulary, and a host's name."""

import re
from random import Random

import pytest

from rules.data import TYPES
from rules.data.stories import case_keys, read_case, read_setting, setting_keys
from rules.documents.plan import Plan, Profile
from rules.mechanics.random_hunts.from_case import build_hunt
from rules.mechanics.random_hunts.generic_parts import roll_story
from rules.mechanics.random_hunts.rolled_parts import FIELDS, own_writing, put_in, reword
from rules.mechanics.random_hunts.safety_list import SafetyList
from tests.support.dice import FakeDice


@pytest.mark.parametrize("type", TYPES)
def test_every_case_goes_into_the_books_words_and_back_and_still_counts_as_rolled(type):
    rng = Random(type)
    for key in case_keys(type):
        setting = read_setting(rng.choice(setting_keys()))
        plan = Plan(anomalies=[Profile(type=type)])
        put_in(
            plan,
            build_hunt(FakeDice.seeded(rng), type, read_case(key), setting, SafetyList()),
            0,
            FIELDS,
            "all",
        )
        before = plan.model_copy(deep=True)
        reword(plan, "book")
        assert not re.findall(
            r'(?i)(?<!"kind":")anomaly|executioner|\ban (?-i:Sin)\b', plan.model_dump_json()
        ), key
        assert not list(own_writing(plan, 0, FIELDS))
        reword(plan, "handbook")
        assert plan == before


@pytest.mark.parametrize("type", TYPES)
def test_a_hosts_full_name_stands_once_in_a_text(type):
    for seed in range(10):
        plan = Plan(anomalies=[Profile(type=type, host="Marta Quill, a baker")])
        roll_story(FakeDice.seeded(Random(seed)), plan, 0, SafetyList())
        for said in (plan.palace, *(each.answer for each in plan.anomalies[0].traumas)):
            assert said.count("Marta Quill") == min(1, said.count("Marta"))
