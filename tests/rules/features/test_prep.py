import pytest

from rules.events.hunts import AnomalyKnown, SafetyBriefed
from rules.events.leads import FactsUnreachable, LeadRevealed
from rules.features.hunts import FailHunt, StartHunt
from rules.features.leads import LinkLeads, RemoveLead, RevealLead, WriteLead
from rules.features.prep.builder import EditEntry, EditPlan, Prepare, SetTrauma
from rules.features.tables.settings import LiftLimit, LimitTopic
from rules.refusal import NoHuntChosen
from rules.views import known_leads
from tests.support.engine_table import ADA, ADMIN, BO


@pytest.fixture
def web(hunt):
    """An opening lead gives the host, and leads to one that gives the rest."""
    hunt.admin(WriteLead(name="Pier", opening=True, gives=["host"]))
    hunt.admin(WriteLead(name="Diary", found_at="pier", gives=["palace", "answer1", "answer2", "answer3"]))
    return hunt


def test_a_hunt_is_prepared_unseen_while_another_runs_and_is_played_once(hunt):
    for action in (
        Prepare(homebrew="Moth", title="Lamps"),
        EditPlan(prepared="lamps", cat=4),
        SetTrauma(prepared="lamps", number=2, question="Who lit it?"),
    ):
        assert hunt.admin(action).public == []
    assert hunt.execution() == (0, 9)
    hunt.admin(FailHunt())
    hunt.admin(StartHunt())
    known = hunt.the(AnomalyKnown)
    assert (known.type, known.questions[1], hunt.execution()) == ("Moth", "Who lit it?", (0, 12))
    hunt.admin(FailHunt())
    assert isinstance(hunt.refuses(ADMIN, StartHunt(), "Which hunt"), NoHuntChosen)


def test_an_anomaly_has_three_domains(hunt):
    for name in ("Mud", "Fog", "Rot"):
        hunt.admin(EditEntry(group="domains", name=name))
    hunt.refuses(ADMIN, EditEntry(group="domains", name="Ash"), "limit is 3")


def test_the_admin_is_warned_of_facts_out_of_reach(web):
    assert not web.whispered(FactsUnreachable)
    web.admin(LinkLeads(source="Pier", to="Diary", remove=True))
    assert web.whispered(FactsUnreachable)[0].facts == ["palace", "answer1", "answer2", "answer3"]


def test_a_revealed_lead_follows_renames_and_removals(web):
    web.admin(RevealLead(name="Diary"))
    assert web.the(LeadRevealed).through == "Pier"
    web.admin(WriteLead(old="Pier", name="Quay"))
    assert {lead.name: lead.through for lead in known_leads(web.hunt)} == {"Quay": [], "Diary": ["Quay"]}
    web.admin(RemoveLead(name="Quay"))
    assert {lead.name: lead.through for lead in known_leads(web.hunt)} == {"Diary": []}


def test_a_safety_limit_can_be_tightened_by_anyone_and_lifted_by_the_admin(hunt):
    hunt.play(ADA, LimitTopic(topic="Spiders", handling="off_screen"))
    hunt.play(BO, LimitTopic(topic="spiders"))
    hunt.refuses(ADA, LimitTopic(topic="Spiders", handling="off_screen"), "on the list already")
    hunt.refuses(ADA, LiftLimit(topic="Spiders"), "Only the Admin")
    hunt.admin(FailHunt())
    hunt.admin(StartHunt(type="lord"))
    assert hunt.the(SafetyBriefed).topics == {"Spiders": "leave_out"}
