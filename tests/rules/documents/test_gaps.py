"""What a hunt still lacks."""

import pytest

from rules.documents.gaps import Gap, gaps_in
from rules.documents.plan import Lead, Plan, Profile
from rules.files.hunt_file import examples


def kinds(plan, *known):
    return [gap.kind for gap in gaps_in(plan, frozenset(known))]


@pytest.fixture
def whole():
    return next(plan for plan in examples().values() if plan.title == "Low Water").model_copy(deep=True)


def test_a_blank_hunt_lacks_everything_in_the_order_of_writing():
    plan = Plan(anomalies=[Profile(type="ogre")])
    assert kinds(plan) == ["incident", "host", "answers", "palace", "name", "domains", "leads", "clock"]


def test_the_examples_lack_nothing():
    assert [gaps_in(plan) for plan in examples().values()] == [[], []]


def test_a_second_anomaly_needs_its_own_answers_and_trails_to_them(whole):
    second = whole.anomalies[0].model_copy(deep=True)
    second.traumas[1].answer = second.traumas[1].description = ""
    whole.anomalies.append(second)
    assert gaps_in(whole) == [
        Gap("answers", 1, numbers=(5,)),
        Gap("trails", facts=("answer4", "answer5", "answer6")),
    ]


def test_a_lead_that_was_found_in_play_serves_as_an_opening(whole):
    whole.leads = [Lead(name="Pier", gives=["host", "palace", "answer1", "answer2", "answer3"])]
    assert kinds(whole) == ["opening", "trails"]
    assert kinds(whole, whole.leads[0].id) == []
