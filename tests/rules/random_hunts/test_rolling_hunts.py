"""Rolling a hunt, rolling its parts again, and rolling what the Admin's own hunt lacks."""

from random import Random

import pytest

from rules import limits
from rules.context import Context
from rules.data import TYPES
from rules.data.stories import case_keys, read_case, setting_keys
from rules.documents.gaps import gaps_in
from rules.documents.plan import NO_TYPE, Lead, Plan, Profile, Trauma
from rules.events.random_hunts import AfflictionsListed, RollAsked
from rules.features.hunts import FailHunt, StartHunt
from rules.features.leads import WriteLead
from rules.features.prep.builder import AddAnomaly, Discard, EditEntry, EditPlan, Prepare, SetTrauma
from rules.features.prep.random_hunts import RollHunt, RollPart
from rules.features.tables.settings import LimitTopic
from rules.files.hunt_file import read_hunt, write_hunt
from rules.files.writing import file_keys
from rules.mechanics.plans import load_over
from rules.mechanics.random_hunts.generic_parts import host_name
from rules.mechanics.random_hunts.rolled_parts import FIELDS, own_writing
from tests.support.dice import FakeDice
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import RulesTable
from tests.support.soak import sized
from tests.support.whole_hunts import (
    FACTS,
    check_round_trip,
    check_secrets_kept,
    check_two_trails,
    check_whole,
    check_wording,
    texts_of,
)

OWN = Plan(
    title="Last Ferry",
    incident="An empty boat docks.",
    palace="The bilge of the Marigold.",
    anomalies=[
        Profile(
            type="toad",
            host="Osk Harl, the ferryman.",
            traumas=[Trauma(answer=each) for each in ("A licence.", "His brother.", "The house.")],
        )
    ],
)


def table_with(seed=0):
    return RulesTable(FakeDice.seeded(Random(seed)))


def newest(table):
    return list(table.table.prepared().values())[-1]


def after(table, action):
    table.admin(action)
    return newest(table)


def changed(one, other):
    """The names of the fields in which two plans differ, those of the anomaly included."""
    was, now = (
        {**file_keys(plan), **file_keys(plan.anomalies[0]), "anomalies": plan.notes} for plan in (one, other)
    )
    return {key for key in was | now if was.get(key) != now.get(key)}


@pytest.mark.soak
def test_a_thousand_random_hunts_are_whole_and_keep_their_secrets():
    origins = []
    for seed in range(1000):
        plan = after(table_with(seed), RollHunt())
        check_whole(plan)
        origins.append(plan.rolled)
        if seed < sized(40, 1000):
            check_secrets_kept(plan)
    assert {each.case for each in origins} == {key for kind in TYPES for key in case_keys(kind)}
    assert {each.setting for each in origins} == set(setting_keys())


@pytest.mark.soak
@pytest.mark.parametrize("format", ["markdown", "toml"])
def test_random_hunts_survive_export_and_loading(format):
    for seed in range(sized(15, 1000)):
        check_round_trip(after(table_with(seed), RollHunt()), format)


def test_the_same_dice_give_the_same_hunt():
    assert file_keys(after(table_with(7), RollHunt())) == file_keys(after(table_with(7), RollHunt()))


def test_the_cat_is_the_squads_unless_one_is_given():
    table = table_with()
    assert after(table, RollHunt()).anomalies[0].cat == 1
    table.start()
    table.set(ADA, cat=4)
    table.set(BO, cat=3)
    assert after(table, RollHunt()).anomalies[0].cat == 3
    [profile] = after(table, RollHunt(type="Ogres", cat=0)).anomalies
    assert (profile.type, profile.cat) == ("ogre", 0)
    table.refuses(ADMIN, RollHunt(cat=8), "from 0 to 7")
    table.refuses(ADMIN, RollHunt(type="Moth"), "no cases for a type of your own")


def test_a_table_meets_each_case_once_even_under_another_title():
    table, met = table_with(), []
    for number in range(len(case_keys("ogre"))):
        met.append(after(table, RollHunt(type="ogre", title=f"Week {number}")).rolled.case)
        if number % 2:
            table.admin(StartHunt(prepared=f"Week {number}"))
            table.admin(FailHunt())
    assert sorted(met) == case_keys("ogre")
    table.refuses(ADMIN, RollHunt(type="ogre"), r"No Ogre case is left.*played or prepared.*Try another type")
    assert after(table, RollHunt()).anomalies[0].type != "ogre"


def test_a_case_that_was_played_from_its_file_is_left_out():
    exported = write_hunt(after(table_with(), RollHunt(type="ogre")))
    table = table_with()
    table.admin(StartHunt(plan=read_hunt(exported.encode())))
    table.admin(FailHunt())
    assert after(table, RollHunt(type="ogre")).title != table.hunt.plan.title


@pytest.mark.parametrize(
    ("entry", "handling", "topic"),
    [
        ("suicide", "leave_out", "suicide"),
        ("harm to kids", "off_screen", "child harm"),
        ("no animal death please", "leave_out", "animal harm"),
    ],
)
def test_no_case_touches_the_safety_list(entry, handling, topic):
    table = table_with()
    table.play(ADA, LimitTopic(topic=entry, handling=handling))
    assert any(topic in read_case(key).topics for kind in TYPES for key in case_keys(kind))
    for _ in range(60):
        plan = after(table, RollHunt())
        assert topic not in read_case(plan.rolled.case).topics
        table.admin(Discard(prepared=plan.id))


def test_a_listed_word_is_nowhere_in_a_hunt():
    table = table_with()
    table.play(ADA, LimitTopic(topic="ferries"))
    for _ in range(40):
        plan = after(table, RollHunt())
        assert "ferry" not in " ".join(texts_of(file_keys(plan))).lower()
        table.admin(Discard(prepared=plan.id))


def test_the_admin_learns_what_the_list_rules_out_but_not_who_listed_it():
    table = table_with()
    table.play(ADA, LimitTopic(topic="suicide"))
    table.admin(RollHunt(type="ogre"))
    assert table.whispered(AfflictionsListed) == [AfflictionsListed(names=["The Weight"])]
    table.play(ADA, LimitTopic(topic="cults"))
    assert "Ada" not in str(table.refuses(ADMIN, RollHunt(type="idol"), "comes with the type: cults"))


def test_a_refusal_names_the_listed_topics_that_come_with_the_type_and_no_others():
    table = table_with()
    table.play(ADA, LimitTopic(topic="spiders, body horror, war"))
    table.refuses(ADMIN, RollHunt(type="centipede"), "the type: body horror, insects. Try another type")


@pytest.mark.parametrize(
    ("part", "may_change"),
    [("name", {"name"}), ("domains", {"domains"}), ("leads", {"leads"}), ("clock", {"clocks", "leads"})],
)
def test_a_part_is_rolled_again_and_the_rest_is_kept(part, may_change):
    for seed in range(20):
        table = table_with(seed)
        before = after(table, RollHunt())
        plan = after(table, RollPart(part=part, again=True))
        assert set() < changed(before, plan) <= may_change
        check_whole(plan)


def test_another_setting_keeps_the_story_and_another_story_keeps_the_type():
    for seed in range(10):
        table = table_with(seed)
        before = after(table, RollHunt(cat=4))
        moved = after(table, RollPart(part="setting"))
        assert moved.rolled.setting != before.rolled.setting
        assert changed(before, moved).isdisjoint({"title", "name", "form", "domains", "cat", "type"})
        retold = after(table, RollPart(part="story", again=True))
        assert {"title", "host", "traumas", "palace"} <= changed(moved, retold)
        assert changed(moved, retold).isdisjoint({"cat", "type"})
        for plan in (moved, retold, after(table, RollPart(part="hunt"))):
            check_whole(plan)


def test_another_form_rewrites_the_sentence_about_it():
    table = table_with()
    before = after(table, RollHunt(type="ogre"))
    while len(read_case(before.rolled.case).forms) < 2:
        before = after(table, RollPart(part="story", again=True))
    assert changed(before, after(table, RollPart(part="form"))) == {"form", "notes"}


def test_the_admins_own_writing_goes_only_when_they_agree_to_it():
    table = table_with()
    table.admin(RollHunt())
    table.admin(SetTrauma(number=2, answer="Her bees."))
    edited = after(table, WriteLead(name="The apiary"))

    assert after(table, RollPart(part="story", again=True)) == edited
    [asked] = table.whispered(RollAsked)
    assert asked.own == ["lead “The apiary”", "trauma 2"]

    kept = after(table, RollPart(part="story", keep=True))
    assert kept.anomalies[0].host != edited.anomalies[0].host
    assert kept.anomalies[0].traumas[1].answer == "Her bees."
    assert "The apiary" in [lead.name for lead in kept.leads]

    later = after(table, EditPlan(palace="A hive."))
    assert after(table, RollPart(part="story", agreed=asked.checksum)) == later
    [asked] = table.whispered(RollAsked)
    check_whole(after(table, RollPart(part="story", agreed=asked.checksum)))


def test_after_a_corrected_file_only_the_corrections_count_as_the_admins_own():
    table = table_with()
    corrected = read_hunt(write_hunt(after(table, RollHunt())).encode())
    corrected.palace = "A hive."
    context = Context(table.table, table.table.game, ADMIN, FakeDice(), 99)
    load_over(context, corrected)
    assert [label for label, _ in own_writing(corrected, 0, FIELDS)] == ["the palace"]


def test_a_hunt_that_has_begun_is_not_rolled_again():
    table = table_with()
    table.admin(RollHunt())
    table.admin(StartHunt())
    table.refuses(ADMIN, RollPart(part="story", again=True), "has begun")
    table.refuses(ADMIN, RollPart(part="lacking"), "has that already")


def test_a_blank_hunt_gets_a_whole_case_and_keeps_what_was_chosen():
    table = table_with()
    table.admin(Prepare(type="idol", cat=3, title="Mine"))
    table.admin(EditPlan(name="Gloam"))
    plan = after(table, RollPart(part="lacking"))
    check_whole(plan)
    assert (plan.title, plan.anomalies[0].name, plan.anomalies[0].cat) == ("Mine", "Gloam", 3)


@pytest.mark.parametrize("seed", range(10))
def test_rolled_leads_quote_the_admins_own_host_palace_and_answers(seed):
    table = table_with(seed)
    table.admin(Prepare(plan=OWN))
    plan = after(table, RollPart(part="lacking"))
    assert changed(OWN, plan) == {"name", "domains", "leads", "clocks"}
    assert gaps_in(plan) == []
    assert 8 <= len(plan.leads) <= 14
    check_two_trails(plan)
    check_wording(plan)
    check_round_trip(plan, "markdown")
    own = (
        "Osk Harl, the ferryman.",
        "The bilge of the Marigold.",
        "A licence.",
        "His brother.",
        "The house.",
    )
    for fact, words in zip(FACTS, own, strict=True):
        assert [lead for lead in plan.leads if words in lead.notes] == [
            lead for lead in plan.leads if fact in lead.gives
        ]
    assert not any("Osk" in lead.name + lead.description for lead in plan.leads)


def test_leads_rolled_again_follow_an_answer_that_the_admin_has_rewritten():
    table = table_with()
    table.admin(RollHunt())
    table.admin(SetTrauma(number=2, answer="Her bees."))
    plan = after(table, RollPart(part="leads", again=True))
    assert ["Her bees." in lead.notes for lead in plan.leads if "answer2" in lead.gives] == [True, True]


def test_rolled_leads_count_the_trails_that_the_hunt_has():
    table, own = table_with(), Lead(name="The log", opening=True, gives=["host", "answer1"])
    table.admin(Prepare(plan=OWN.model_copy(update={"leads": [own]})))
    plan = after(table, RollPart(part="leads"))
    assert plan.leads[0] == own
    assert [sum(fact in lead.gives for lead in plan.leads) for fact in FACTS] == [2] * 5
    check_two_trails(plan)
    table.refuses(ADMIN, RollPart(part="leads"), "has that already")


@pytest.mark.parametrize("type", [*TYPES, "Moth"])
def test_a_host_of_the_admins_own_gets_the_rest_of_a_story(type):
    table = table_with()
    table.admin(Prepare(plan=Plan(anomalies=[Profile(type=type, host="Osk Harl is the ferryman.")])))
    table.admin(AddAnomaly(type="lord"))
    plan = after(table, RollPart(part="lacking"))
    assert gaps_in(plan) == []
    assert plan.anomalies[0].host == "Osk Harl is the ferryman."
    check_two_trails(plan, plan.critical_facts())
    check_wording(plan)


def test_a_question_of_the_admins_own_is_left_for_them_to_answer():
    table = table_with()
    table.admin(Prepare(type="toad"))
    table.admin(SetTrauma(number=2, question="Who got the route?"))
    table.admin(SetTrauma(number=3, question=TYPES["toad"].questions[2]))
    plan = after(table, RollPart(part="story"))
    assert [bool(each.answer) for each in plan.anomalies[0].traumas] == [True, False, True]


def test_nothing_is_rolled_for_notes_that_name_no_type():
    table = table_with()
    table.admin(Prepare(plan=Plan(anomalies=[Profile(type=NO_TYPE)])))
    table.refuses(ADMIN, RollPart(part="lacking"), "Choose that first")


def test_a_quick_start_is_filled_in_while_it_runs():
    table = table_with()
    table.admin(StartHunt(type="ogre"))
    table.admin(RollPart(part="lacking"))
    check_whole(table.hunt.plan)
    assert not table.hunt.found  # the Admin reads them first


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Edwin Marsh, 74, a foreman.", "Edwin Marsh"),
        ("Dr. Émile O'Hara (dead)", "Dr. Émile O'Hara"),
        ("Mara was a nurse.", "Mara"),
        ("The ferryman", "the host"),
        ("Someone who works nights.", "the host"),
        ("", "the host"),
    ],
)
def test_a_hosts_name_is_taken_only_from_a_text_that_starts_with_one(text, name):
    assert host_name(text) == name


def test_a_story_that_is_rolled_around_a_full_list_of_targets_adds_none():
    table, own = table_with(), [f"Juror {number}" for number in range(limits.ENTRIES)]
    for rolled in after(table, RollHunt(type="hound")).anomalies[0].targets:
        table.admin(EditEntry(group="targets", old=rolled.name, name=""))
    for name in own:
        table.admin(EditEntry(group="targets", name=name))
    targets = after(table, RollPart(part="story", keep=True)).anomalies[0].targets
    assert [each.name for each in targets] == own
