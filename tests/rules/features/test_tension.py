import pytest

from rules import limits
from rules.data import MOVES
from rules.events.scenes import ControlChanged, MoveGained, MoveLost, MoveSpent, PressureFelt, TagShown
from rules.features.condition import AddHook
from rules.features.joining import GoAway
from rules.features.prep.builder import EditEntry
from rules.features.scenes import NextScene
from rules.features.tables.settings import ChangeSettings
from rules.features.tension import Pressure, SpendMove, Tension
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import RulesTable


def tags(table):
    return table.hunt.tension, table.hunt.pressure, len(table.hunt.moves)


class TestScenesPassing:
    @pytest.mark.parametrize(
        ("ending", "count", "tension"),
        [
            ("hunt", None, 1),
            ("briefing", None, 0),
            ("conflict", None, 0),
            ("palace", None, 0),
            ("hunt", False, 0),
            ("briefing", True, 1),
            ("conflict", True, 1),
            ("palace", True, 1),
        ],
    )
    def test_only_an_ordinary_scene_counts_unless_the_admin_says(self, request, ending, count, tension):
        table = request.getfixturevalue(ending)
        table.admin(NextScene(count=count))
        assert table.hunt.tension == tension

    def test_bare_tension_ends_a_briefing_with_a_slash(self, briefing):
        briefing.admin(Tension())
        assert (briefing.hunt.tension, briefing.hunt.scene.kind) == (1, "ordinary")

    def test_bare_tension_slashes_in_a_fight_and_the_fight_goes_on(self, conflict):
        scene = conflict.hunt.scene.id
        conflict.admin(Tension())
        assert (conflict.hunt.tension, conflict.hunt.scene.id) == (1, scene)

    def test_a_scene_straight_after_it_only_changes_the_new_scene(self, hunt):
        hunt.admin(Tension())
        hunt.admin(NextScene(kind="conflict", name="Docks"))
        scene = hunt.hunt.scene
        assert (hunt.hunt.tension, scene.number, scene.kind, scene.name) == (1, 2, "conflict", "Docks")

    def test_a_scene_that_was_played_in_passes(self, hunt):
        hunt.admin(Tension())
        hunt.roll(ADA, 4)
        hunt.admin(NextScene())
        assert (hunt.hunt.tension, hunt.hunt.scene.number) == (2, 3)

    def test_a_change_only_moves_the_tag(self, hunt):
        hunt.admin(Tension(change=2))
        hunt.admin(Tension(change=-1))
        assert (hunt.hunt.tension, hunt.hunt.scene.number) == (1, 1)

    def test_a_player_is_only_shown_the_tags(self, hunt):
        hunt.play(ADA, Tension())
        assert [tag.name for tag in hunt.whispered(TagShown)] == ["Tension", "Pressure"]
        assert hunt.hunt.tension == 0


class TestRiskDice:
    def test_a_1_raises_tension_once_a_scene(self, hunt):
        hunt.roll(ADA, 4, risk=2)
        assert hunt.hunt.tension == 0
        hunt.roll(ADA, 4, risk=1)
        hunt.roll(BO, 4, risk=1)
        assert hunt.hunt.tension == 1
        hunt.scene().roll(BO, 4, risk=1)
        assert hunt.hunt.tension == 2

    @pytest.mark.parametrize("scene", ["briefing", "conflict", "palace"])
    def test_not_in_a_briefing_or_a_fight(self, request, scene):
        table = request.getfixturevalue(scene)
        table.roll(ADA, 4, risk=1)
        assert table.hunt.tension == 0

    def test_someone_outside_the_fight_still_raises_it(self, hunt):
        hunt.scene("conflict", fighters="Ada").roll(BO, 4, risk=1)
        assert hunt.hunt.tension == 1


class TestFilling:
    def test_the_third_slash_empties_it_raises_pressure_and_gives_a_move(self, hunt):
        seen = []
        for _ in range(3):
            hunt.admin(Tension())
            seen.append(tags(hunt))
        assert seen == [(1, 0, 0), (2, 0, 0), (0, 1, 1)]
        assert hunt.whispered(MoveGained)

    def test_a_table_can_wait_for_the_fourth(self, hunt):
        hunt.admin(ChangeSettings(tension_fills="fourth"))
        hunt.admin(Tension(change=3))
        assert tags(hunt) == (3, 0, 0)
        hunt.admin(Tension())
        assert tags(hunt) == (0, 1, 1)

    def test_several_slashes_apply_one_by_one(self, hunt):
        hunt.play(ADA, AddHook(name="Watched"))
        hunt.admin(Tension(change=7))
        assert (tags(hunt), hunt.hooks(ADA)) == ((1, 2, 2), {"Watched": 2})

    def test_it_slashes_every_hook_of_those_present(self, hunt):
        for player, name in ((ADA, "Watched"), (ADA, "Debt"), (BO, "Debt")):
            hunt.play(player, AddHook(name=name))
        hunt.play(BO, GoAway())
        hunt.admin(Tension(change=3))
        assert (hunt.hooks(ADA), hunt.hooks(BO)) == ({"Watched": 1, "Debt": 1}, {"Debt": 0})

    def test_two_anomalies_give_one_move(self):
        table = RulesTable().start("ogre", "idol")
        table.admin(Tension(change=3))
        assert tags(table) == (0, 1, 1)


class TestMoves:
    @pytest.fixture
    def filled(self, hunt):
        hunt.admin(Tension(change=3))
        return hunt

    @pytest.mark.parametrize(
        "move", ["authorities", "separate", "choice", "escalate", "domain", "npc", "obstacle"]
    )
    def test_a_move_can_be_kept_and_is_spent_once_in_private(self, filled, move):
        filled.scene().admin(SpendMove(move=move))
        assert filled.outcome.public == []
        filled.refuses(ADMIN, SpendMove(move=move), "no tension move")

    def test_there_are_eleven_and_the_admins_own(self, filled):
        assert len(MOVES) == 11
        filled.admin(EditEntry(group="moves", name="Flood", notes="The cellar fills."))
        filled.admin(SpendMove(move="flood"))
        assert [spent.notes for spent in filled.whispered(MoveSpent)] == ["The cellar fills."]

    def test_minions_are_the_types_traces(self, filled):
        filled.admin(SpendMove(move="minions", size="group"))
        assert filled.tag("Stumblers").length == 4

    def test_an_ambush_turns_this_scene_into_a_fight_and_can_strike_first(self, filled):
        filled.admin(SpendMove(move="ambush", strike=True, who=BO.id), 2)
        scene = filled.hunt.scene
        assert (scene.kind, scene.number, filled.hunt.tension) == ("conflict", 1, 0)
        [reaction] = filled.fight.reactions
        assert (reaction.die, reaction.rollers[0].id) == (2, BO.id)

    @pytest.mark.parametrize(("hook", "expected"), [(False, (["Chill"], {})), (True, ([], {"Chill": 0}))])
    def test_afflict_gives_an_affliction_or_a_hook(self, filled, hook, expected):
        filled.admin(SpendMove(move="afflict", who=ADA.id, name="Chill", hook=hook))
        assert (filled.sheet(ADA).now.afflictions, filled.hooks(ADA)) == expected

    def test_a_clock_is_started_and_then_advanced(self, filled):
        filled.admin(Tension(change=3))
        filled.admin(SpendMove(move="clock", name="Bomb", length=3))
        filled.admin(SpendMove(move="clock", name="bomb"))
        assert (filled.tag("Bomb").slashes, filled.tag("Bomb").length) == (1, 3)


class TestPressure:
    def test_each_rise_lengthens_the_tag_and_the_seventh_adds_one_cat(self, hunt):
        seen = []
        for _ in range(8):
            hunt.admin(Pressure())
            seen.append((hunt.hunt.pressure, hunt.execution()[1], len(hunt.told(ControlChanged))))
        rising = [(1, 10, 0), (2, 11, 0), (3, 12, 0), (4, 13, 0), (5, 14, 0), (6, 15, 0)]
        assert seen == [*rising, (6, 16, 1), (6, 16, 0)]
        assert hunt.hunt.moves == []

    def test_a_table_can_lose_control_on_reaching_six(self, hunt):
        hunt.admin(ChangeSettings(out_of_control="at_six"))
        hunt.admin(Pressure(change=5))
        assert not hunt.hunt.out_of_control
        hunt.admin(Pressure())
        assert (hunt.hunt.out_of_control, hunt.execution()) == (True, (0, 16))

    def test_cat_8_is_possible(self):
        table = RulesTable().start(cat=7)
        table.admin(Pressure(change=7))
        assert (table.hunt.cat(table.anomaly), table.execution()) == (8, (0, 22))

    def test_lowering_it_takes_the_cat_back(self, hunt):
        hunt.admin(Pressure(change=7))
        hunt.admin(Pressure(change=-1))
        assert (hunt.hunt.pressure, hunt.hunt.out_of_control, hunt.execution()) == (5, False, (0, 14))

    @pytest.mark.parametrize(
        ("type", "rises", "name", "effect"),
        [
            ("ogre", 1, "Miasma", "one more area"),
            ("ogre", 7, "Miasma", "everywhere"),
            ("idol", 1, "Cult", "One NPC"),
            ("idol", 7, "Cult", "Every NPC"),
            ("hound", 1, "Grudge", "one of its targets"),
            ("hound", 7, "Grudge", "Everyone"),
            ("centipede", 1, "Infestation", "10%"),
            ("centipede", 7, "Infestation", "90%"),
            ("toad", 2, "Hoard", "valuables"),
            ("toad", 3, "Hoard", "absurd"),
            ("toad", 4, "Hoard", "absurd"),
            ("toad", 5, "Hoard", "shops"),
            ("toad", 6, "Hoard", "shops"),
            ("toad", 7, "Hoard", "abstract"),
            ("lord", 1, "Kingdom", "one more area"),
            ("lord", 7, "Kingdom", "whole investigation area"),
        ],
    )
    def test_the_admin_is_told_what_it_does_for_the_type(self, type, rises, name, effect):
        table = RulesTable().start(type)
        table.admin(Pressure(change=rises))
        felt = table.whispered(PressureFelt)[-1]
        assert felt.name == name
        assert effect in felt.effect


@pytest.mark.parametrize("stored", [limits.TENSION_MOVES, 3 * limits.TENSION_MOVES])
def test_unspent_moves_stop_piling_up(hunt, monkeypatch, stored):
    """A table from before the limit may hold more. It keeps them, and gains no more."""
    with monkeypatch.context() as earlier:
        earlier.setattr(limits, "TENSION_MOVES", stored)
        for _ in range(stored):
            hunt.admin(Tension(change=3))
    assert not hunt.whispered(MoveLost)
    hunt.admin(Tension(change=3))
    assert [lost.kept for lost in hunt.whispered(MoveLost)] == [len(hunt.hunt.moves)] == [stored]
    assert hunt.whispered(MoveGained)[0].id in hunt.hunt.moves
