"""A safety list is read as people word it."""

from typing import get_args

import pytest

from rules.data.stories import Topic
from rules.mechanics.random_hunts.safety_list import SafetyList

CHILDREN = {"child harm", "child death"}


@pytest.mark.parametrize(
    ("entry", "topics"),
    [
        ("suicide", {"suicide"}),
        ("Suicidal thoughts", {"suicide"}),
        ("sucide", {"suicide"}),
        ("people killing themselves", {"suicide"}),
        ("anyone taking their own life", {"suicide"}),
        ("self harm", {"self-harm"}),
        ("SELF-HARMING", {"self-harm"}),
        ("selfharm", {"self-harm"}),
        ("harm to kids", CHILDREN),
        ("child harm", CHILDREN),
        ("child abuse", CHILDREN),
        ("Children’s deaths", CHILDREN),
        ("dead babies", CHILDREN),
        ("no animal death please", {"animal harm"}),
        ("don't kill the dog!!", {"animal harm"}),
        ("violence against children or pets", {*CHILDREN, "animal harm"}),
        (
            "animal cruelty, and death in general",
            {"animal harm", "death", "child death", "murder", "suicide"},
        ),
        ("spiders 🕷️", {"insects"}),
        ("SA", {"sexual violence"}),
        ("drowning/fires", {"drowning", "fire"}),
        ("I'd really rather not have anything about cancer, thanks", {"illness"}),
        ("alcoholism", {"addiction"}),
        ("car crashes", {"crash"}),
        ("miscarriages", {"pregnancy"}),
        ("Alzheimer's", {"dementia"}),
        ("domestic violence", {"domestic abuse"}),
        ("claustrophobic spaces", {"confinement"}),
        ("abuse", {*CHILDREN, "bullying", "domestic abuse", "sexual violence"}),
        ("clowns", set()),
    ],
)
def test_an_entry_names_its_topics_and_no_others(entry, topics):
    assert SafetyList([entry]).topics == topics


@pytest.mark.parametrize("topic", get_args(Topic))
def test_a_topic_is_known_by_its_own_name(topic):
    assert topic in SafetyList([topic]).topics


def test_a_word_that_names_no_topic_is_looked_for_in_the_text():
    safety = SafetyList(["please, nothing with clowns in it", "Weddings"])
    assert safety.rules_out("A clown's shoe.", [])
    assert safety.rules_out("The wedding is off.", [])
    assert not safety.rules_out("Please find nothing in it with a crown.", ["death"])


def test_a_listed_thing_is_left_out_even_where_it_comes_to_no_harm():
    assert SafetyList(["dogs"]).rules_out("He walks his dog.", [])
    assert not SafetyList(["dogs getting hurt"]).rules_out("He walks his dog.", [])
    assert SafetyList(["fire"]).rules_out("Two fires are burning.", [])
    assert not SafetyList(["fire"]).rules_out("When this fires, she leaves.", [])


def test_a_text_with_no_topics_of_its_own_is_judged_by_its_words():
    safety = SafetyList(["bugs"])
    assert safety.rules_out("A swarm of wasps.")
    assert not safety.rules_out("A swarm of wasps.", [])
    assert not safety.rules_out("A debugger.")
