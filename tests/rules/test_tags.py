import pytest

from rules.actions.conflict import Defend, EndRound
from rules.actions.rolls import Roll
from rules.actions.scenes import NextScene, Pressure, Tension
from rules.actions.tags import AddTag, RemoveTag, RevealTag, SlashTag
from rules.events.hunt import TagEnded
from rules.views import board_view
from tests.support.rules_table import ADA, ADMIN, BO

TICKS = {
    "pressure": lambda table: table.admin(Pressure()),
    "scene": lambda table: table.admin(NextScene(kind="execution")),
    "action": lambda table: table.roll(ADA, 1),
    "round": lambda table: table.admin(EndRound()),
}


def test_a_task_resolves_when_full_and_stays_until_the_scene_ends(hunt):
    hunt.admin(AddTag(name="Door", length=3))
    hunt.roll(ADA, 6, 6, target="Door")
    assert not hunt.scene().tag("Door").done
    hunt.roll(BO, 6, 6, target="Door")
    assert (hunt.the(TagEnded).how, hunt.tag("Door").slashes) == ("resolved", 3)
    hunt.refuses(ADA, Roll(dice=1, target="Door"), "is finished")
    assert hunt.scene().tag("Door") is None


def test_the_admin_can_reopen_and_remove_one(hunt):
    hunt.admin(AddTag(name="Door", length=1))
    hunt.admin(SlashTag(name="door"))
    hunt.admin(SlashTag(name="door", change=-1))
    assert (hunt.tag("Door").slashes, hunt.tag("Door").done) == (0, False)
    hunt.admin(RemoveTag(name="do"))
    assert hunt.hunt.tags == []


@pytest.mark.parametrize(("name", "reason"), [("DOOR", "already a tag"), ("tension", "means something")])
def test_names_are_unique(hunt, name, reason):
    hunt.admin(AddTag(name="Door", length=1))
    hunt.refuses(ADMIN, AddTag(name=name, length=2), reason)


@pytest.mark.parametrize("ticks", TICKS)
def test_a_clock_fires_on_the_first_slash_past_its_length(palace, ticks):
    for kind in TICKS:
        palace.admin(AddTag(name=f"By {kind}", length=2, ticks=kind))
    TICKS[ticks](palace)
    TICKS[ticks](palace)
    assert {tag.ticks: tag.slashes for tag in palace.hunt.tags} == dict.fromkeys(TICKS, 0) | {ticks: 2}
    assert not palace.told(TagEnded)
    TICKS[ticks](palace)
    assert palace.the(TagEnded).how == "fired"


def test_a_pressure_clock_ticks_past_six(hunt):
    hunt.admin(AddTag(name="Flood", length=10, ticks="pressure"))
    hunt.admin(Pressure(change=8))
    assert hunt.tag("Flood").slashes == 8


def test_a_scene_clock_skips_the_briefing_and_a_scene_that_is_not_counted(briefing):
    briefing.admin(AddTag(name="Dawn", length=5, ticks="scene"))
    for action in (NextScene(), NextScene(count=False), Tension(), NextScene(name="Renamed")):
        briefing.admin(action)
    assert briefing.tag("Dawn").slashes == 1


def test_teamwork_and_defending_are_one_action_each(palace):
    palace.admin(AddTag(name="Air", length=5, ticks="action"))
    palace.roll(ADA, 1, teamwork="Bo")
    palace.play(BO, Defend(ally=ADA.id))
    assert palace.tag("Air").slashes == 2


def test_a_clock_cannot_be_rolled_against(hunt):
    hunt.admin(AddTag(name="Bomb", length=2, ticks="scene"))
    hunt.refuses(ADA, Roll(dice=1, target="Bomb"), "is a clock")


def test_a_hidden_clock_leaves_no_sign_until_revealed(hunt):
    seen = [hunt.admin(AddTag(name="Bomb", length=1, ticks="action", hidden=True)).public]
    ticked = hunt.roll(ADA, 4)
    seen += [ticked.public, ticked.receipts]
    seen.append(hunt.refuses(ADA, Roll(dice=1, target="x"), "No tag is called").arguments)
    hunt.refuses(ADA, Roll(dice=1, target="Bomb"), "No tag is called")
    seen += [board_view(hunt.table), hunt.roll(ADA, 4).public]
    assert "Bomb" not in repr(seen)
    assert [event.how for event in hunt.outcome.prompts] == ["fired"]
    assert "Bomb" in repr(hunt.admin(RevealTag(name="Bomb")).public)
