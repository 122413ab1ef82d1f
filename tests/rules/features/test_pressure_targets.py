"""Whom and what each type's pressure takes."""

import pytest

from rules import limits
from rules.documents.plan import Entry, Lead, Plan, Profile
from rules.documents.trait import Trait
from rules.events.scenes import TargetDue, TargetTaken
from rules.features.fights.reacting import React
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.leads import RevealLead
from rules.features.pressure_targets import SetTargets, TakeTarget
from rules.features.rest import Rest
from rules.features.tension import Pressure, Tension
from rules.mechanics.pressure_targets import draft_for_players, standing_of
from rules.names import name_hash
from rules.upgrades.format_2 import upgrade_game
from tests.support.engine_table import ADA, ADMIN
from tests.support.rules_table import RulesTable

LEADS = [
    Lead(name="Ann", kind="person"),
    Lead(name="Ben", kind="person", opening=True),
    Lead(name="Hal Host", kind="person"),
    Lead(name="The mill", kind="place"),
    Lead(name="The quay", kind="place", opening=True),
    Lead(name="The ring", kind="thing"),
]


def hunt_of(type, *targets, domain=""):
    profile = Profile(
        type=type, host="Hal Host, 40, a clerk.", targets=[Entry(name=each) for each in targets]
    )
    profile.domains = [Trait(name=domain)] if domain else []
    table = RulesTable()
    table.admin(StartHunt(plan=Plan(anomalies=[profile], leads=LEADS)))
    table.play(ADA, Join())
    return table.scene()


def rise(table, by=1):
    """The names that the Admin is then offered."""
    table.admin(Pressure(change=by))
    return [*dict.fromkeys(each.name for due in table.whispered(TargetDue) for each in due.choices)]


def standing(table):
    return standing_of(table.hunt, table.anomaly)


def fates(table):
    return {target.name: target.fate for target in standing(table).targets}


@pytest.mark.parametrize("type", ["ogre", "lord"])
def test_one_more_area_is_taken_at_each_rise_and_then_all_of_them(type):
    table = hunt_of(type)
    assert rise(table) == ["The quay", "The mill"]
    table.admin(TakeTarget(name=name_hash("The quay")))
    assert (table.outcome.public, standing(table).due) == ([], 0)
    assert rise(table) == ["The mill"]
    assert (rise(table, 5), standing(table).due) == ([], 0)
    table.refuses(ADMIN, TakeTarget(name="The mill"), "nothing left")
    table.admin(Pressure(change=-1))
    assert fates(table) == {"The quay": "taken"}


def test_the_cult_takes_only_people_whom_the_players_know():
    table = hunt_of("idol", "Ann")
    assert rise(table) == ["Ben"]
    table.admin(RevealLead(name="Ann"))
    assert rise(table) == ["Ann", "Ben"]
    assert rise(table, 5) == []


def test_prepared_targets_come_first_with_their_notes():
    table = RulesTable()
    profile = Profile(
        type="ogre", targets=[Entry(name="The school", notes="At noon.", description="No bell.")]
    )
    table.admin(StartHunt(plan=Plan(anomalies=[profile], leads=LEADS)))
    assert rise(table) == ["The school", "The quay", "The mill"]
    assert draft_for_players(table.hunt, table.anomaly) == ""
    table.admin(TakeTarget(name="school"))
    assert table.whispered(TargetTaken)[0].notes == "At noon."
    assert draft_for_players(table.hunt, table.anomaly) == "The miasma covers the school.\n\nNo bell."


def test_the_grudge_attacks_its_three_targets_then_finds_another_and_at_last_everyone():
    table = hunt_of("hound", "Xan", "Yve", "Zed", "Una")
    assert rise(table) == ["Xan", "Yve", "Zed"]
    table.admin(TakeTarget(name="Xan", fate="survived"))
    assert draft_for_players(table.hunt, table.anomaly) == ""
    for name in ("Xan", "Yve", "Zed"):
        assert name in rise(table)
        table.admin(TakeTarget(name=name))
    assert rise(table) == ["Una", "Ben", "Ann"]
    table.admin(TakeTarget(name="Ben"))
    assert fates(table) == {"Xan": "taken", "Yve": "taken", "Zed": "taken", "Ben": "marked"}
    assert rise(table) == ["Ben"]
    assert rise(table) == ["Ben", "Una", "Ann"]


@pytest.mark.parametrize(
    ("domain", "shares"),
    [
        ("", [10, 20, 30, 40, 50, 60, 90]),
        ("gently rolling down the slope of the abyss", [20, 40, 60, 80, 90, 90, 90]),
    ],
)
def test_the_infestation_is_counted(domain, shares):
    table = hunt_of("centipede", domain=domain)
    assert [rise(table) and standing(table).share for _ in shares] == shares


def test_the_admin_corrects_the_share_and_rises_add_to_it():
    table = hunt_of("centipede")
    rise(table, 3)
    table.admin(SetTargets(share=5))
    rise(table)
    assert standing(table).share == 15
    table.refuses(ADMIN, SetTargets(share=101), "0 to 100")


def test_the_hoard_grows_from_valuables_to_abstract_things():
    table = hunt_of("toad")
    offers = [rise(table) for _ in range(7)]
    assert ["The ring" in each for each in offers] == [True] * 2 + [False] * 5
    assert ["all that Ben owns" in each for each in offers] == [False] * 2 + [True] * 2 + [False] * 3
    assert [{"Ben", "The mill"} <= {*each} for each in offers] == [False] * 4 + [True] * 2 + [False]
    assert ["Ben's luck" in each for each in offers] == [False] * 6 + [True]


def test_every_kind_of_rise_waits_for_its_answer_and_is_asked_once():
    table = hunt_of("ogre")
    table.admin(Tension(change=3))
    table.admin(Rest(), 1, 1)
    table.admin(Pressure(change=2))
    assert [due.standing.due for due in table.whispered(TargetDue)] == [4]
    table.admin(TakeTarget())
    table.admin(Pressure(change=-1))
    assert (standing(table).due, fates(table)) == (2, {})


def test_two_anomalies_keep_their_own():
    table = RulesTable().start("ogre", "toad")
    table.admin(Pressure())
    table.refuses(ADMIN, TakeTarget(name="A van"), "two anomalies")
    table.admin(TakeTarget(which="B", name="A van"))
    assert [each.taken_targets() for each in table.hunt.anomalies] == [[], ["A van"]]
    assert [due.standing.key for due in table.whispered(TargetDue)] == ["A"]


@pytest.mark.parametrize(
    "typed",
    [
        "Ann\nBen\nCal",
        "ann, BEN, and Cal",
        "- Ann\r\n\r\n- Ben\r\n- Cal\r\n",
        "1. Ann\n2) Ben\nCal\nann",
        "Ann; Ben; Cal,",
    ],
)
def test_a_list_is_read_as_people_type_it(typed):
    table = hunt_of("hound")
    table.admin(SetTargets(marked=typed))
    assert fates(table) == dict.fromkeys(("Ann", "Ben", "Cal"), "marked")


def test_someone_who_was_typed_by_one_name_is_not_offered_again_by_both():
    table = RulesTable()
    leads = [Lead(name=name, kind="person") for name in ("Judge Orlo", "Orlov")]
    table.admin(StartHunt(plan=Plan(anomalies=[Profile(type="centipede")], leads=leads)))
    table.admin(TakeTarget(name="Orlo"))
    assert rise(table) == ["Orlov"]


def test_a_name_that_is_added_to_the_other_list_moves_there():
    table = hunt_of("hound", "Ann", "Ben")
    table.admin(SetTargets(taken="Ann"))
    assert fates(table) == {"Ann": "taken", "Ben": "marked"}
    table.admin(SetTargets(marked="Ben\nAnn"))
    assert fates(table) == {"Ann": "marked", "Ben": "marked"}


def test_bad_input_is_refused():
    table = hunt_of("ogre")
    table.admin(TakeTarget(name="The mill"))
    table.refuses(ADMIN, TakeTarget(name="the MILL"), "already")
    table.refuses(ADA, TakeTarget(name="The quay"), "Only the Admin")
    table.refuses(ADMIN, SetTargets(taken="x" * 61), "limit is 60")
    table.refuses(ADMIN, SetTargets(taken="\n".join(map(str, range(limits.PRESSURE_TARGETS + 1)))), "limit")
    table.refuses(ADMIN, SetTargets(share=10), "no share")


def test_the_fattening_of_rage_follows_the_dead():
    table = hunt_of("hound", "Ann", "Ben", "Cal", domain="The Fattening of Rage").scene("execution")

    def numbers():
        table.set(ADA, stress=0)
        table.admin(React(kind="attack", new=True, target=ADA.id), 6)
        return table.execution()[1], table.harm(ADA)[0]

    table.admin(TakeTarget(name="Ann", fate="survived"))
    assert numbers() == (9, 2)
    table.admin(TakeTarget(name="Ann"))
    assert numbers() == (11, 2)
    table.admin(SetTargets(taken="Ann, Ben, Cal"))
    assert numbers() == (11, 3)
    table.admin(SetTargets(taken=""))
    assert numbers() == (9, 2)


@pytest.mark.parametrize(("effects", "dead"), [([1], 1), ([1, 2], 3)])
def test_its_boxes_that_were_ticked_in_the_last_release_become_dead_targets(effects, dead):
    plan = {"anomalies": [{"type": "hound", "domains": [{"id": "f", "name": "The Fattening of Rage"}]}]}
    lasting = [{"effect": f"A/{name_hash('A/domain/f')}/{each}", "until": "hunt"} for each in effects]
    game = {"hunt": {"plan": "p", "anomalies": [{"key": "A"}]}, "traits": {"lasting": lasting}}
    upgrade_game(game, {"p": plan})
    targets = game["hunt"]["anomalies"][0]["targets"]
    assert [each["fate"] for each in targets] == ["taken"] * dead + ["marked"] * (3 - dead)
    assert "lasting" not in str(game)


@pytest.mark.parametrize("host", ["Dr. Hal Host", "Dr. Hal Host, 40.", "Dr. Hal Host. He keeps bees."])
def test_a_host_whose_name_has_a_full_stop_is_not_offered(host):
    leads = [Lead(name=name, kind="person", opening=True) for name in ("Dr. Hal Host", "Dr. Hal")]
    table = RulesTable()
    table.admin(StartHunt(plan=Plan(anomalies=[Profile(type="hound", host=host)], leads=leads)))
    table.play(ADA, Join())
    offered = rise(table.scene())
    assert "Dr. Hal" in offered
    assert "Dr. Hal Host" not in offered
