import pytest

from rules.events.scenes import TagEnded
from rules.features.fights.rounds import Defend, EndRound
from rules.features.rolls.calling import CallForRoll
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tags import AddTag, EditTag, RemoveTag, RevealTag, SlashTag
from rules.features.tension import Pressure, Tension
from rules.mechanics.tags import fight_stamp
from rules.views import board_view
from tests.support.engine_table import ADA, ADMIN, BO

TICKS = {
    "pressure": lambda table: table.admin(Pressure()),
    "scene": lambda table: table.admin(NextScene(kind="execution", stamp=fight_stamp(table.hunt))),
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


class TestEditing:
    @pytest.fixture
    def door(self, hunt):
        hunt.admin(AddTag(name="Door", length=4))
        hunt.admin(SlashTag(name="Door", change=2))
        return hunt

    def test_a_renamed_tag_keeps_its_slashes_and_its_calls(self, door):
        door.admin(CallForRoll(target="Door"))
        door.admin(EditTag(name="Door", rename="Gate"))
        door.play(ADA, Roll(dice=1), 6)
        assert (door.tag("Door"), door.tag("Gate").slashes) == (None, 3)

    @pytest.mark.parametrize(
        ("length", "slashes", "done"), [(6, 2, False), (3, 2, False), (2, 2, True), (1, 1, True)]
    )
    def test_a_task_resolves_if_it_is_left_full(self, door, length, slashes, done):
        door.admin(EditTag(name="Door", length=length))
        tag = door.tag("Door")
        assert (tag.length, tag.slashes, tag.done) == (length, slashes, done)

    def test_a_finished_task_reopens_when_it_grows(self, door):
        door.admin(SlashTag(name="Door", change=2))
        door.admin(EditTag(name="Door", length=5))
        assert not door.tag("Door").done

    def test_a_full_clock_waits_for_its_next_tick(self, hunt):
        hunt.admin(AddTag(name="Flood", length=4, ticks="scene"))
        hunt.admin(SlashTag(name="Flood", change=3))
        hunt.admin(EditTag(name="Flood", length=2))
        assert (hunt.tag("Flood").slashes, hunt.tag("Flood").done) == (2, False)

    def test_a_hidden_tag_stays_hidden(self, hunt):
        hunt.admin(AddTag(name="Trap", length=4, hidden=True))
        assert hunt.admin(EditTag(name="Trap", rename="Pit", length=1)).public == []
        assert hunt.tag("Pit").length == 1

    @pytest.mark.parametrize(
        ("options", "reason"),
        [
            ({"name": "Door"}, "as it is"),
            ({"name": "Door", "rename": "mud"}, "already a tag"),
            ({"name": "Door", "rename": "Tension"}, "means something"),
            ({"name": "Door", "length": 0}, "from 1 to 30"),
            ({"name": "Execution", "length": 3}, "The rules set"),
        ],
    )
    def test_what_cannot_be_is_refused(self, door, options, reason):
        door.admin(AddTag(name="Mud", length=2))
        door.refuses(ADMIN, EditTag(**options), reason)
