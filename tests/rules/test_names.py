import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rules.names import name_hash, pick, pick_one, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal

NAMES = [
    "Zoë Marsh",
    "Door",
    "Door frame",
    "The Surveyor's camera",
    "Søren Łaski",
    "Straße",
    "Пётр",
    "古い塔",
    "~",
]


def find(typed, names=NAMES):
    return pick(typed, [(name, name) for name in names], "lead", "Add one.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ZOE MARSH", "Zoë Marsh"),
        ("  zoe\u0308\u00a0 marsh ", "Zoë Marsh"),
        ("zoe-marsh", "Zoë Marsh"),
        ("Ｚｏｅ", "Zoë Marsh"),
        ("door", "Door"),
        ("doorf", "Door frame"),
        ("the surveyor’s", "The Surveyor's camera"),
        ("soren laski", "Søren Łaski"),
        ("STRASSE", "Straße"),
        ("петр", "Пётр"),
        ("古", "古い塔"),
        ("~", "~"),
        (name_hash("Door"), "Door"),
    ],
)
def test_a_name_typed_loosely_is_understood(typed, meant):
    assert find(typed) == meant


def test_the_exact_spelling_wins_over_one_that_folds_alike():
    assert find("René", ["Rene", "René"]) == "René"


def test_two_with_the_very_same_name_are_not_told_apart_by_typing_more():
    with pytest.raises(Refusal, match="Several are called “Door”"):
        pick("door", [("Door", "first"), ("Door", "second")], "tag")


def test_an_ambiguous_prefix_lists_only_its_candidates():
    with pytest.raises(Refusal) as refusal:
        find("do")
    assert "could mean Door, Door frame." in str(refusal.value)


@pytest.mark.parametrize("typed", ["window", "", " - ", "{0}"])
def test_an_unknown_name_lists_the_choices_and_the_advice(typed):
    with pytest.raises(Refusal, match=r"No lead is called .* Choose from: Door\. Add one\."):
        find(typed, ["Door"])


def test_the_only_candidate_needs_no_naming():
    assert pick_one(None, [("Debt", 1)], "hook") == 1
    with pytest.raises(Refusal, match="Debt, Oath"):
        pick_one(None, [("Debt", 1), ("Oath", 2)], "hook")
    with pytest.raises(Refusal, match="no hook"):
        pick_one(None, [], "hook")


def test_tidying_drops_what_cannot_be_seen_and_keeps_what_scripts_need():
    assert tidy_text("\ufeff one\r\n\u202etwo\x00\ud800 ") == "one\ntwo"
    assert tidy_line("one\r\ntwo\t \u200b three") == "one two three"
    assert tidy_name("👩\u200d🚒 می\u200cرود e\u0301") == "👩\u200d🚒 می\u200cرود é"


@pytest.mark.parametrize(("name", "reason"), [(" \u200b-", "empty"), ("x" * 61, "61 .* limit is 60")])
def test_an_empty_or_long_name_is_refused(name, reason):
    with pytest.raises(Refusal, match=reason):
        tidy_name(name)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(max_size=30))
@example("a \x00 b")
def test_tidying_twice_changes_nothing_more(text):
    for tidy in (tidy_text, tidy_line):
        assert tidy(tidy(text)) == tidy(text)


def test_a_leading_article_can_be_left_out_but_a_name_without_one_wins():
    assert pick("night serv", [("The Night Service", 1), ("Low Water", 2)], "hunt") == 1
    assert pick("night", [("The Night Service", 1), ("Nightjar", 2)], "hunt") == 2
