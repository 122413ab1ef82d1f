"""The supplements' defiances, quirks and drifters in play, and the traits that tables had under their names."""

import pytest

from rules.catalogue import entries, index_library, resolve
from rules.data import PRESETS
from rules.documents.character import Character
from rules.documents.library import Library
from rules.events.rolls import Rolled
from rules.events.traits import TraitUsed
from rules.features.condition import Injure, SlashHook, Stress
from rules.features.fate import SettleOverflow
from rules.features.fights.defences import LandThreat
from rules.features.fights.reacting import React
from rules.features.rest import Rest
from rules.features.sheets.advances import Advance
from rules.features.sheets.editing import EditSheet
from rules.features.sheets.learning import ForgetTrait, LearnTrait
from rules.features.tables.settings import ChangeSettings
from rules.features.tags import AddOpponent, RemoveOpponent
from rules.files.sheet_file import read_sheet, write_sheet
from rules.mechanics.characters import chosen, marks_of, on_offer
from rules.mechanics.opponents import as_prepared
from rules.refusal import Refusal
from rules.traits.index import holder_of
from rules.upgrades.format_2 import upgrade_document
from tests.support.dice import FakeDice
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import RulesTable, d3
from tests.support.trait_play import learn, tick, use


def playing(*names, dice=None):
    """Return a table in an ordinary scene, at which Ada has learnt these."""
    table = RulesTable(dice).start().scene()
    for name in names:
        table.play(ADA, LearnTrait(name=name))
    return table


def powers(table):
    traits = holder_of(table.table.game, table.sheet(ADA)).traits
    return {held.name for held in traits if held.trait.kind == "power"} - {"Blast"}


def for_sale(table):
    offers = on_offer(table.table.game.library, table.sheet(ADA), "power", table.table.desk.settings)
    return {each.name for each in offers}


def test_repeating_a_tongue_power_strengthens_it_then_hurts_then_kills():
    table = playing("Tongue", "Bang", "Narrate")
    table.set(ADA, max_bursts=9, bursts=9)
    for faces, cat, stress in (([4], None, 0), ([4], 2, 1), ([4, 4], 3, 4)):
        use(table, ADA, *faces, name="Bang")
        assert (table.the(TraitUsed).cat, table.harm(ADA)) == (cat, (stress, 0))
    tick(table, ADA, "An ally is within short range>Bo")
    assert table.sheet(BO).now.afflictions == ["Deafened"]
    use(table, ADA, 4, name="Narrate")
    assert (table.harm(ADA), table.sheet(ADA).now.dying) == ((4, 0), False)
    use(table, ADA, 4, name="Bang")
    assert table.sheet(ADA).now.dying


def test_a_tongue_power_that_makes_no_roll_ramps_itself_alone_until_a_rest():
    table = playing("Tongue", "Silence")
    table.set(ADA, max_bursts=9, bursts=9)
    use(table, ADA, name="Silence")
    use(table, ADA, name="Silence")
    assert (table.the(TraitUsed).cat, table.harm(ADA)) == (2, (1, 0))
    use(table, ADA, 4, name="Blast")
    assert table.the(TraitUsed).cat is None
    table.admin(Rest(), 1, 1, 1, 1)
    use(table, ADA, name="Silence")
    assert (table.the(TraitUsed).cat, table.harm(ADA)) == (None, (1, 0))


def test_a_colony_soaks_up_two_stress_across_hits_and_scenes():
    table = playing("Colony")
    use(table, ADA, d3(2), name="Colony", ally=BO.id)
    assert (table.sheet(ADA).strain, table.sheet(ADA).bursts) == (2, 2)
    for hit, stress in ((1, 0), (3, 2), (1, 3)):
        table.scene().admin(Stress(amount=hit, who=BO.id))
        assert table.harm(BO) == (stress, 0)


def test_three_knots_at_most_put_off_stress_and_one_may_burst_with_each_scene():
    table = playing("Knot")
    for _ in range(3):
        table.admin(Stress(amount=2, who=ADA.id))
        tick(table, ADA, "")
    assert table.harm(ADA) == (0, 0)
    with pytest.raises(Refusal, match="would do nothing"):
        use(table, ADA, name="Knot")
    for dice, stress, strain in (([6], 0, 0), ([3], 2, 1), ([1, d3(3)], 4, 4)):
        table.scene("ordinary", *dice)
        assert (table.harm(ADA)[0], table.sheet(ADA).strain) == (stress, strain)


@pytest.mark.parametrize(("risk", "stress"), [(None, 1), (4, 2)])
def test_a_chill_vibe_rewards_only_a_scene_without_risk(risk, stress):
    table = playing("Vibe")
    table.set(BO, stress=2)
    use(table, ADA, name="Vibe", tick="Chill")
    table.roll(BO, 4, risk=risk)
    assert table.scene().harm(BO) == (stress, 0)
    assert table.scene().harm(BO) == (stress, 0)


def test_an_angsty_vibe_answers_an_allys_injury_with_a_die():
    table = playing("Vibe")
    use(table, ADA, name="Vibe", tick="Angst")
    table.admin(Injure(who=BO.id))
    use(table, BO, 4, 4, name="Blast")
    assert len(table.the(Rolled).faces) == 2


def test_a_box_can_waive_the_burst_with_or_without_a_roll():
    table = playing("Call", "Disk")
    use(table, ADA, name="Call", tick="Nobody picks up")
    use(table, ADA, 4, name="Disk", tick="Only letting something out")
    assert table.sheet(ADA).bursts == 3
    use(table, ADA, name="Call")
    assert table.sheet(ADA).bursts == 2


def test_mothers_embrace_resists_on_the_lower_die_and_keeps_the_cap():
    table = playing("Mother")
    for marks in (1, 2):
        table.set(ADA, strain=10)
        table.scene().play(ADA, SettleOverflow(choice="own_mark"), 6, 5)
        sheet = table.sheet(ADA)
        assert (sheet.strain, sheet.strain_cap, marks_of(sheet)) == (0, 10, ["Mother's Mark"] * marks)
    table.set(BO, strain=10)
    table.scene().refuses(BO, SettleOverflow(choice="own_mark"), "no trait that offers")


@pytest.mark.parametrize(
    "quirk", [each for each in entries("power") if each.quirk], ids=lambda each: each.name
)
def test_a_quirk_is_free_changes_the_free_power_and_travels_in_a_file(quirk):
    table = playing(quirk.group, dice=FakeDice.showing(3))
    before = powers(table)
    table.play(ADA, LearnTrait(name=quirk.name))
    assert not quirk.replaces or before == {quirk.replaces}
    assert powers(table) == (before - {quirk.replaces} | {quirk.name, quirk.brings}) - {""}
    assert chosen(table.sheet(ADA), "power") == []
    loaded = read_sheet(write_sheet(table.sheet(ADA)).encode(), ADA.id)
    assert {held.name for held in holder_of(table.table.game, loaded).traits} >= powers(table)
    table.play(ADA, ForgetTrait(name=quirk.name))
    assert powers(table) == before


def test_a_quirk_takes_the_free_powers_numbers_away():
    assert playing("Gate").sheet(ADA).max_kit == 6
    assert playing("Gate", "Stroll").sheet(ADA).max_kit == 5


def test_a_defiance_takes_one_quirk_and_binds_extras_besides():
    playing("Tension", "Steel Soul").refuses(ADA, LearnTrait(name="Lead Soul"), "takes one quirk")
    assert "Menagerie" in powers(playing("Bind", "Wretched Host", "Sin Strike", "Menagerie"))


def test_a_quirk_changes_other_powers():
    table = playing("Tension", "Steel Soul")
    use(table, ADA, 4, name="Severance")
    assert table.the(TraitUsed).cat == 2
    assert "Severance" not in for_sale(table)
    table = playing("Bind", "Wretched Host")
    use(table, ADA, 1, 1, name="Surrender")
    assert (table.sheet(ADA).bursts, table.sheet(ADA).strain) == (3, 1)


def test_void_furnace_swaps_two_powers_and_grows_with_injuries():
    table = playing("Ardence", "Fury", "Hell")
    table.set(ADA, xp=4, injuries=2)
    table.refuses(ADA, Advance(buy="power", name="Nihil"), "needs the quirk Void Furnace")
    table.play(ADA, LearnTrait(name="Void Furnace"))
    assert powers(table) == {"Void Furnace", "Black Matter", "Hell"}
    assert for_sale(table) == {"Void", "Storm", "Nihil"}
    use(table, ADA, name="Hell")
    assert table.the(TraitUsed).cat == 3


def test_black_matter_costs_one_more_stress_each_time():
    table = playing("Black Matter")
    for stress in (1, 3):
        use(table, ADA, 4, 4, name="Black Matter", tick="Freeze yourself too")
        assert table.harm(ADA) == (stress, 0)


@pytest.mark.parametrize(("name", "dice"), [("Axis", [4]), ("Lead Soul", [])])
def test_a_quirk_can_cut_a_hit_down_to_one_stress(name, dice):
    table = playing(name)
    table.admin(Stress(amount=6, who=ADA.id))
    tick(table, ADA, "" if dice else "A fall or an impact, which deals only 1", *dice)
    assert table.harm(ADA) == (1, 0)


def test_silver_soul_asks_only_after_a_fight():
    table = playing("Silver Soul").scene().scene("conflict")
    assert not [each for each in table.table.game.traits.questions if each.waiting]
    tick(table.scene(), ADA, "You followed none")
    assert table.harm(ADA) == (2, 0)


def test_a_new_defiance_comes_with_one_power_of_its_own():
    table = playing("Vector", "Fling")
    table.set(ADA, xp=4)
    table.play(ADA, Advance(buy="defiance", name="Track"))
    table.refuses(ADA, Advance(buy="power", name="Lift"), "costs 5 XP")
    table.play(ADA, Advance(buy="power", name="Shuffle"))
    assert powers(table) == {"Brake", "Fling", "Playlist", "Shuffle"}
    table.refuses(ADA, Advance(buy="power", name="Title"), "costs 5 XP")


def test_a_table_without_supplements_gains_none_and_keeps_what_it_has():
    table = playing("Wire", "Call")
    table.set(ADA, xp=9)
    table.admin(ChangeSettings(supplements=False))
    for action in (LearnTrait(name="Surge"), Advance(buy="defiance", name="Track")):
        table.refuses(ADA, action, "without the supplements")
    table.refuses(ADMIN, AddOpponent(preset="Walker"), "Games for Freaks 2")
    assert (for_sale(table), powers(table)) == (set(), {"Main Artery", "Call"})
    use(table, ADA, name="Call", tick="Nobody picks up")
    assert table.sheet(ADA).bursts == 3


def test_without_supplements_their_names_are_refused_when_bare_and_free_for_ones_own_traits():
    table = playing("Vector", "Call")
    table.admin(ChangeSettings(supplements=False))
    for edit in (EditSheet(defiances="Track"), EditSheet(agenda="Doll"), EditSheet(powers="Rail")):
        table.refuses(ADA, edit, "without the supplements")
    table.play(ADA, EditSheet(powers="Call\nRail: Our own."))
    assert powers(table) == {"Brake", "Call", "Rail"}
    assert [each.homebrew for each in table.sheet(ADA).character.powers] == [False, True]


def fighting(drifter):
    table = RulesTable().start().scene("conflict")
    table.admin(AddOpponent(preset=drifter))
    return table


def test_a_worm_body_burrows_and_its_worm_can_kill():
    table = fighting("Worm Body")
    burrow = React(kind="other", new=True, foe="Worm Body", using="Burrow", target=ADA.id)
    for die, stress, slashes in ((1, 2, 0), (3, 3, 1)):
        table.admin(burrow, die)
        assert (table.harm(ADA), table.hooks(ADA)) == ((stress, 0), {"Worm": slashes})
    table.admin(RemoveOpponent(name="Worm Body"))
    table.admin(SlashHook(name="Worm", change=2, who=ADA.id), 3)
    assert table.sheet(ADA).now.dying


def test_a_skin_light_fuses_on_a_one_and_tears_free_when_the_hook_fills():
    table = fighting("Skin Light")
    table.admin(React(kind="other", new=True, foe="Skin Light", using="Fuse", target=ADA.id), 1)
    assert (table.harm(ADA), table.hooks(ADA)) == ((3, 0), {"Fuse": 0})
    table.admin(SlashHook(name="Fuse", change=3, who=ADA.id), 1, 1)
    assert (table.harm(ADA), table.sheet(ADA).now.afflictions) == ((5, 0), [])


def test_a_cracked_mans_threat_lengthens_its_own_tag():
    table = fighting("Cracked Man")
    table.admin(React(kind="threat", new=True, foe="Cracked Man", using="Split", target=ADA.id), 2)
    table.admin(LandThreat())
    assert table.tag("Cracked Man").length == 6


def test_nine_drifters_are_valid_opponents():
    drifters = [as_prepared(preset) for preset in PRESETS.values() if preset.source]
    assert len(drifters) == 9
    assert all(trait.gist and trait.effects for each in drifters for trait in each.traits)


@pytest.mark.parametrize(
    ("name", "length", "die", "injuries", "stress"),
    [
        ("Walker", 10, 2, 0, 5),
        ("Cracked Man", 4, 6, 0, 3),
        ("Neighbor", 4, 6, 0, 2),
        ("Neighbor", 4, 6, 1, 4),
    ],
)
def test_a_drifter_attacks_by_its_own_numbers(name, length, die, injuries, stress):
    table = fighting(name)
    table.set(ADA, injuries=injuries)
    assert table.tag(name).length == length
    table.admin(React(kind="attack", new=True, foe=name, target=ADA.id), die)
    assert table.harm(ADA) == (stress, injuries)


def test_a_second_drifter_of_a_kind_is_written_into_the_hunt_once():
    table = playing()
    table.admin(AddOpponent(preset="Twin"))
    table.admin(AddOpponent(preset="Twin", size="group"))
    assert ([each.name for each in table.hunt.plan.opponents], [tag.length for tag in table.hunt.tags]) == (
        ["Twin"],
        [4, 8],
    )


def test_a_homebrew_trait_takes_nothing_from_the_entry_of_its_name():
    table = playing("Vector")
    learn(table, ADA, {"name": "Rail", "homebrew": True}, group="powers")
    assert powers(table) == {"Brake", "Rail"}
    assert [each.name for each in chosen(table.sheet(ADA), "power")] == ["Rail"]
    assert read_sheet(write_sheet(table.sheet(ADA)).encode(), ADA.id).character.powers[0].homebrew


def test_traits_that_format_2_stored_under_the_new_names_keep_their_meaning():
    library = {"powers": [{"name": "Title", "uses": 2}]}
    names = ({"name": "Shuffle"}, {"name": "Title"}, {"name": "Bang"}, {"name": "Replay", "text": "Ours."})
    sheet = {
        "name": "Ada",
        "defiances": [{"name": "Track"}],
        "powers": list(names),
        "abilities": [{"name": "Soft", "text": "x"}],
    }
    upgrade_document(sheet, Character.kind, library)
    upgrade_document(library, Library.kind, {})
    words, index = Character.model_validate(sheet), index_library(Library.model_validate(library).traits())
    resolved = [resolve(each, "power", index) for each in words.powers]
    assert [(each.roll, each.uses) for each in resolved] == [("mental", 0), (None, 2), (None, 0), (None, 0)]
    assert resolve(words.abilities[0], "ability").effects


@pytest.mark.parametrize(
    ("heading", "roll"), [("format = 1", None), ("format = 2", "mental"), ("", "mental")]
)
def test_only_a_file_from_before_the_supplements_has_homebrew_under_their_names(heading, roll):
    file = f'{heading}\nname = "Ada"\ndefiances = ["Tongue"]\npowers = ["Bang: Our words.", "Narrate"]'
    read = [resolve(each, "power") for each in read_sheet(file.encode(), ADA.id).character.powers]
    assert [(each.text, each.roll) for each in read] == [("Our words.", roll), ("", "mental")]
