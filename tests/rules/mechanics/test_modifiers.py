from rules.features.condition import Assist
from rules.features.fights.reacting import React
from rules.features.fights.rounds import Defend
from rules.mechanics.modifiers import Dealing, EndingRound, Rolling, Taking, modifiers_for
from rules.state.modifier import Change, Modifier, Source
from tests.support.engine_table import ADA, BO


def complicate(table, effect, **options):
    table.roll(ADA, 1, risk=6)
    table.admin(React(kind="complication", effect=effect, name=effect.title(), **options))


def found(table, occasion):
    return [
        (each.quantity, each.sizes, each.source.name or str(each.source.who or each.source.kind))
        for each in modifiers_for(table.table.game, occasion)
    ]


def test_a_roll_gathers_complications_and_assists(palace):
    complicate(palace, "hard")
    complicate(palace, "armor")
    palace.play(BO, Assist(ally=ADA.id))
    hard, armor, assist = ("hard", (1,), "Hard"), ("slashes", (-1,), "Armor"), ("dice", (1,), "Bo")
    ada, risky = palace.sheet(ADA), ("risky", (1,), "fight")
    assert found(palace, Rolling(sheet=ada, target="A")) == [risky, hard, armor, assist]
    assert found(palace, Rolling(sheet=ada, target=palace.tag("Hard").id)) == [risky, assist]


def test_a_harm_gathers_only_what_hits_its_victim(palace):
    complicate(palace, "damage", target=ADA.id)
    complicate(palace, "stress", target=BO.id)
    palace.play(BO, Defend(ally=ADA.id))
    ada, bo = palace.sheet(ADA), palace.sheet(BO)
    assert found(palace, Dealing(foe=palace.anomaly, victims=[ada])) == [("stress_dealt", (1,), "Damage")]
    assert found(palace, Taking(sheet=ada)) == [("stress_taken", (-1, -1, -1, -1, -1, -2), "Bo")]
    assert found(palace, EndingRound(sheet=bo)) == [("stress", (1,), "Stress")]
    for spared in (
        Dealing(foe=palace.anomaly, victims=[bo]),
        Dealing(foe=palace.anomaly, victims=[]),
        Dealing(foe=None, victims=[ada]),
        Taking(sheet=bo),
        EndingRound(sheet=ada),
    ):
        assert found(palace, spared) == []


def test_a_secret_modifier_shows_its_size_and_not_its_source():
    hidden = Modifier(
        quantity="slashes", by=-1, source=Source(kind="complication", name="Shell"), secret=True
    )
    assert hidden.shown() == Change(quantity="slashes", by=-1, source=None)
