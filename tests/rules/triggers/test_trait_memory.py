"""What a trait keeps: rolled results, a chosen executioner, a risk die, and what its dice have set off."""

import pytest

from rules.events.rolls import RiskRolled
from rules.events.traits import TraitFired, TraitFiredInSecret
from rules.features.condition import AddAffliction, AddHook, SlashHook, Stress
from rules.features.fights.rounds import EndRound
from rules.features.joining import Join, Leave
from rules.features.rest import Rest
from rules.features.rolls.amending import AmendRoll
from rules.features.rolls.rolling import Roll
from rules.features.trait_use import Use
from rules.intents import still_live
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, RulesTable, d3
from tests.support.trait_play import boxes, domain, haunt, knack, learn, left, offers, tick, use


def kept(table):
    return [each.words for event in table.told(TraitFired) for each in event.kept]


@pytest.mark.parametrize(
    ("rows", "dice", "row"),
    [(1, (), 0), (2, (3,), 0), (2, (4,), 1), (3, (5,), 2), (6, (4,), 3), (18, (d3(2), 5), 10)],
)
def test_a_table_is_rolled_with_one_die_or_two(hunt, rows, dice, row):
    knack(hunt, ADA, {"keep": [f"Row {number}" for number in range(rows)]})
    use(hunt, ADA, *dice)
    assert kept(hunt) == [f"Row {row}"]


def test_a_kept_result_has_its_effects_until_another_takes_its_place(hunt):
    knack(hunt, ADA, {"keep": ["Calm", "Rage"]}, {"dice": 1, "when": "always", "kept": "Rage"})
    use(hunt, ADA, 6)
    hunt.play(ADA, Roll(dice=1), 1, 1)
    use(hunt, ADA, 1)
    hunt.play(ADA, Roll(dice=1), 1)
    assert hunt.hunt.scene.rolls[-1].pool == 1


def test_a_full_temporal_instability_rolls_its_own_consequence_and_no_other_hook_does(hunt):
    learn(hunt, ADA, "Flux", group="defiances")
    for name, dice in (("Debt", ()), ("Temporal Instability", (2,))):
        hunt.play(ADA, AddHook(name=name))
        hunt.play(ADA, SlashHook(name=name, change=3), *dice)
    assert hunt.harm(ADA) == (0, 1)


def test_a_domain_remembers_its_prey(hunt):
    domain(hunt, {"remember": "Its prey", "when": "hunt start"}, {"stress": 1, "on": "picked"})
    tick(hunt, ADMIN, ">Bo")
    hunt.admin(Use(name="Hush"))
    assert (hunt.harm(ADA), hunt.harm(BO)) == ((0, 0), (1, 0))


def test_an_effect_can_answer_only_the_one_who_was_picked(hunt):
    knack(hunt, ADA, {"remember": "A rival", "on": "ally"}, {"xp": 1, "when": "roll", "by": "picked"})
    hunt.roll(BO, 4)
    use(hunt, ADA)
    for player in (ADA, BO):
        hunt.roll(player, 4)
    assert hunt.sheet(ADA).xp == 1


@pytest.fixture
def trio():
    return RulesTable().start(players=(ADA, BO, CY)).scene()


@pytest.mark.parametrize(
    ("name", "faces", "stress"),
    [("Seethe", (6, 6), 2), ("Violent Jealousy", (6, 6), 1), ("Despair", (1, 2), 1)],
)
def test_an_affliction_asks_for_its_ally_once_and_then_follows_their_rolls(trio, name, faces, stress):
    trio.admin(AddAffliction(name=name, who=ADA.id))
    assert set(boxes(trio)) == {">Bo", ">Cy"}
    tick(trio, ADA, ">Cy")
    for other in (ADA, BO):
        trio.roll(other, *faces)
        assert (trio.harm(ADA), boxes(trio)) == ((0, 0), {})
    trio.roll(CY, *faces)
    assert trio.harm(ADA) == (stress, 0)


def test_using_such_an_affliction_picks_again(trio):
    trio.admin(AddAffliction(name="Seethe", who=ADA.id))
    tick(trio, ADA, ">Cy")
    use(trio, ADA, name="Seethe", ally=BO.id)
    trio.roll(CY, 6)
    trio.roll(BO, 6)
    assert trio.harm(ADA) == (1, 0)


def test_a_pick_made_by_using_the_trait_is_not_asked_for_again(trio):
    trio.admin(AddAffliction(name="Seethe", who=ADA.id))
    on_the_card = boxes(trio)[">Cy"]
    use(trio, ADA, name="Seethe", ally=BO.id)
    trio.refuses(ADA, on_the_card, "its moment has passed")


def test_a_hunts_pick_that_had_nobody_is_asked_once_when_an_ally_joins():
    table = RulesTable().start(players=(ADA,)).scene()
    learn(table, ADA, "Fascination")
    table.play(BO, Join())
    for_bo = boxes(table)[">Bo"]
    table.play(CY, Join())
    assert boxes(table) == {}
    table.play(ADA, for_bo)
    table.play(BO, Roll(dice=1, risky=True), 4, 1)
    assert table.harm(ADA) == (1, 0)


def test_an_affliction_gained_alone_falls_on_the_first_ally_to_join():
    table = RulesTable().start(players=(ADA,)).scene()
    table.admin(AddAffliction(name="Seethe", who=ADA.id))
    table.play(BO, Join())
    table.play(CY, Join())
    table.roll(CY, 6)
    table.roll(BO, 6)
    assert table.harm(ADA) == (1, 0)


def test_an_afflictions_open_pick_falls_on_the_only_ally_left(trio):
    trio.admin(AddAffliction(name="Seethe", who=ADA.id))
    trio.play(CY, Leave())
    trio.roll(BO, 6)
    assert trio.harm(ADA) == (1, 0)


def test_acting_alone_stresses_the_infatuated_with_nothing_to_tick(hunt):
    hunt.admin(AddAffliction(name="Infatuated", who=ADA.id))
    hunt.roll(ADA, 4)
    assert hunt.harm(ADA) == (1, 0)


def test_fascination_follows_the_risk_dice_of_one_ally(trio):
    learn(trio, ADA, "Fascination")
    tick(trio, ADA, ">Bo")
    for player, risk, stress in ((CY, 1, 0), (BO, 1, 1), (CY, 6, 1), (BO, 6, 0)):
        trio.roll(player, 4, risk=risk)
        assert trio.harm(ADA) == (stress, 0)


def test_an_agendas_abilities_know_the_rival_that_its_passive_named(trio):
    learn(trio, ADA, "Shadow", group="agenda")
    tick(trio, ADA, ">Cy")
    learn(trio, ADA, "You Can't Die Now")
    for player, offered in ((ADA, []), (BO, []), (CY, ["You Can't Die Now"])):
        trio.admin(Stress(amount=6, who=player.id))
        assert list(offers(trio)) == offered
    trio.refuses(ADA, Use(name="You Can't Die Now", ally=BO.id), "would do nothing")
    use(trio, ADA, 1, 1, name="You Can't Die Now")
    assert (trio.harm(BO), trio.harm(CY)) == ((0, 1), (5, 0))


def test_jack_offers_only_the_untrained_skills_and_raises_the_one_picked(hunt):
    hunt.set(ADA, force=0, covert=0)
    learn(hunt, ADA, "Jack!")
    assert set(boxes(hunt)) == {"Force", "Covert"}
    tick(hunt, ADA, "Covert")
    for skill, faces, pool in (("covert", (4,), 1), ("force", (4, 4), 0), ("authority", (4,), 1)):
        hunt.play(ADA, Roll(skill=skill), *faces)
        assert hunt.hunt.scene.rolls[-1].pool == pool


@pytest.mark.parametrize(
    ("box", "dice", "weakness"), [("Iron", (), "Iron"), ("Roll its weakness", (5,), "Water")]
)
def test_a_weakness_is_chosen_or_rolled_in_secret(hunt, box, dice, weakness):
    haunt(hunt, "The Measured Weight of Death")
    tick(hunt, ADMIN, box, *dice)
    [event] = hunt.whispered(TraitFiredInSecret)
    assert [each.words for each in event.fired.kept] == [weakness]
    assert weakness not in str(hunt.outcome.public)


def test_resonance_is_rolled_for_the_hunt_and_a_burst_buys_another(hunt):
    learn(hunt, ADA, "Sympathy", group="defiances", dice=(d3(2), 2))
    assert kept(hunt) == ["Guns"]
    use(hunt, ADA, d3(3), 6, name="Resonance")
    assert (kept(hunt), hunt.sheet(ADA).bursts) == (["Gloves"], 2)


def test_omens_risk_die_is_the_one_that_was_rolled_beforehand(hunt):
    learn(hunt, ADA, "Omen", group="powers")
    use(hunt, ADA, 2, name="Omen")
    hunt.play(BO, Roll(dice=1, risky=True, tick="Making use of it"), 4, 4)
    assert hunt.the(RiskRolled).die == 2


def test_cellars_setup_cannot_remove_risk(hunt):
    learn(hunt, ADA, "Cellar", group="powers")
    use(hunt, ADA, 4, name="Cellar", skill="force", setup=True)
    hunt.refuses(BO, Roll(dice=1, risky=True, edge="not_risky"), "cannot remove risk")
    hunt.play(BO, Roll(dice=1, edge="die"), 1, 1)


def test_the_work_is_over_for_the_hunt_after_a_rest(hunt):
    learn(hunt, ADA, "The Work")
    hunt.admin(Rest(), *[1] * 4)
    hunt.refuses(ADA, Use(name="The Work"), "until the next hunt")


def test_what_a_success_gave_is_taken_back_with_it_and_never_given_twice(hunt):
    knack(hunt, ADA, {"xp": 1, "only": "success"}, roll="force")
    use(hunt, ADA, 4)
    for hard, xp in ((True, 0), (False, 1), (True, 0)):
        hunt.admin(AmendRoll(hard=hard))
        assert hunt.sheet(ADA).xp == xp


@pytest.mark.parametrize(("per", "after"), [("round", 1), ("scene", 0)])
def test_someone_who_comes_back_has_the_uses_of_the_periods_that_ended_meanwhile(conflict, per, after):
    knack(conflict, ADA, {"xp": 1}, uses=1, per=per)
    use(conflict, ADA)
    conflict.play(ADA, Leave())
    conflict.admin(EndRound())
    conflict.play(ADA, Join())
    assert left(conflict, ADA) == after


def test_one_who_returns_loses_a_unique_affliction_that_another_has_been_given(trio):
    trio.admin(AddAffliction(name="Despair", who=ADA.id))
    trio.admin(AddAffliction(name="Limping", who=ADA.id))
    trio.play(ADA, Leave())
    trio.admin(AddAffliction(name="Despair", who=BO.id))
    trio.admin(AddAffliction(name="Limping", who=BO.id))
    trio.play(ADA, Join())
    assert [trio.sheet(each).now.afflictions for each in (ADA, BO)] == [["Limping"], ["Despair", "Limping"]]


def test_a_cards_offer_goes_when_a_command_spends_the_last_use(hunt):
    knack(hunt, ADA, {"reroll": True}, uses=1)
    hunt.roll(ADA, 1)
    on_the_card = offers(hunt)["Knack"]
    assert still_live(on_the_card, hunt.table)
    use(hunt, ADA, 2)
    assert not still_live(on_the_card, hunt.table)


def test_a_secret_change_to_a_foe_takes_no_button_from_the_table(hunt):
    learn(hunt, ADA, {"name": "Knack", "effects": [{"reroll": True}]}, group="powers")
    hunt.roll(ADA, 1)
    on_the_card = offers(hunt)["Knack"]
    domain(hunt, {"lock": "powers", "when": "always", "on": "all"})
    hunt.refuses(ADA, Use(name="Knack"), "cannot use")
    assert still_live(on_the_card, hunt.table)
