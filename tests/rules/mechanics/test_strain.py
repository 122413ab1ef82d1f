import pytest

from rules.features.condition import Strain
from rules.features.fate import SettleOverflow
from rules.features.hunts import FailHunt
from rules.features.sheets.editing import EditSheet
from rules.features.tables.settings import ChangeSettings
from tests.support.engine_table import ADA, BO


def overflow(table, marks=0):
    table.play(ADA, EditSheet(marks="Horns\n" * marks))
    table.play(ADA, Strain(amount=10))
    return table.scene()


@pytest.mark.parametrize(("defiances", "cap"), [(0, 10), (1, 10), (2, 9), (4, 7)])
def test_each_extra_defiance_lowers_the_cap(hunt, defiances, cap):
    hunt.play(ADA, EditSheet(defiances="Flame\n" * defiances))
    assert hunt.sheet(ADA).strain_cap == cap


@pytest.mark.parametrize(
    ("over_cap", "strain", "overflows"),
    [(False, 9, False), (False, 10, True), (False, 11, True), (True, 10, False), (True, 11, True)],
)
def test_it_overflows_when_the_scene_ends(hunt, over_cap, strain, overflows):
    if over_cap:
        hunt.admin(ChangeSettings(overflow="over_cap"))
    hunt.play(ADA, Strain(amount=strain))
    assert not hunt.sheet(ADA).overflowing
    hunt.scene().scene()
    assert (hunt.sheet(ADA).overflowing, hunt.sheet(BO).pathos) == (overflows, int(overflows))


def test_the_hunts_end_is_a_scenes_end_before_strain_is_halved(hunt):
    hunt.play(ADA, Strain(amount=10))
    hunt.admin(FailHunt())
    assert hunt.sheet(ADA).overflowing


@pytest.mark.parametrize(
    ("marks", "die", "passes"),
    [(0, 6, True), (1, 5, True), (1, 6, False), (3, 3, True), (3, 4, False), (6, 1, True), (6, 2, False)],
)
def test_resisting_passes_on_six_or_less_or_a_natural_1(hunt, marks, die, passes):
    overflow(hunt, marks).play(ADA, SettleOverflow(), die, *[1, 1] * passes)
    assert hunt.sheet(ADA).life == ("alive" if passes else "imago")


def test_with_a_cap_of_0_it_fails(hunt):
    hunt.set(ADA, max_strain=0)
    overflow(hunt).play(ADA, SettleOverflow(), 1)
    assert hunt.sheet(ADA).life == "imago"


@pytest.mark.parametrize(
    ("die", "mark"), list(enumerate(["Eyes", "Jaw", "Back", "Arms", "Skin", "Free choice"], 1))
)
def test_a_pass_clears_strain_lowers_the_cap_and_leaves_a_mark(hunt, die, mark):
    abilities = [1] * (die < 6)  # after a 6 it waits for the mark's place
    overflow(hunt).play(ADA, SettleOverflow(), 3, die, *abilities)
    sheet = hunt.sheet(ADA)
    assert (sheet.strain, sheet.strain_cap, sheet.overflowing) == (0, 8, False)
    assert [each.startswith(mark) for each in hunt.held(ADA, "marks")] == [True] + [False] * len(abilities)


def test_a_sheet_with_no_room_for_a_mark_is_told_before_the_die_falls(hunt):
    overflow(hunt, marks=60).refuses(ADA, SettleOverflow(), "limit is 60")


@pytest.mark.parametrize(("cat", "length"), [(0, 7), (3, 9), (7, 11)])
def test_giving_up_makes_an_imago(hunt, cat, length):
    hunt.set(ADA, cat=cat)
    overflow(hunt).play(ADA, SettleOverflow(choice="give_up"))
    assert (hunt.sheet(ADA).life, hunt.tag("Imago of Ada").length) == ("imago", length)
    assert (hunt.hunt.fallen, hunt.sheet(BO).pathos) == ([], 1)
