"""Made-up traits that set each other off. Every action ends, and no number leaves its range."""

import random
from contextlib import suppress
from typing import get_args

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from cogs.cards import private_card, public_card
from rules.documents.effect import CHANGES, HarmKind, Lasts, Period, Situation, When, effect_model
from rules.refusal import Refusal
from rules.state.sheet import MAX_MAXIMUM
from tests.support.dice import FakeDice
from tests.support.engine_table import ADA, BO
from tests.support.random_play import ACTIONS, random_move
from tests.support.rules_table import RulesTable
from tests.support.soak import sized
from tests.support.trait_play import UseDomain, haunt, learn

Effect = effect_model()

MOST_EVENTS = 2000  # far above what a few traits, each working once, can tell

AMOUNT = st.sampled_from([1, 2, -1, -2, 30, -30, "1d3", "-2d3", "6d6+30", "CAT+1"])
SIZE = st.sampled_from([1, 30, "1d3", "6d6+30"])
FEW = st.sampled_from([-3, -1, 1, 3])
NAME = st.sampled_from(["Debt", "Knack", "Rotting", "random", "Tension"])
VALUES = {
    **dict.fromkeys(CHANGES, AMOUNT),
    **dict.fromkeys(("dice", "rating", "max_injuries", "rest_dice", "rest_bonus", "injuries"), FEW),
    **dict.fromkeys(("slashes_taken", "stress_dealt"), st.sampled_from([-10, -1, 1, 10])),
    **dict.fromkeys(("max_dice", "max_slashes", "light_injuries"), st.sampled_from([0, 1, 10])),
    **dict.fromkeys(("stress_per_roll", "recover", "heal"), SIZE),
    **dict.fromkeys(("hard", "risky"), st.booleans()),
    **dict.fromkeys(("worse_risk", "drop_excess", "avert", "free_burst"), st.just(True)),
    **dict.fromkeys(("weapon", "setup_keeps_risk", "give_up", "mark", "waive", "borrow"), st.just(True)),
    "cat": FEW,
    "overflow_loss": FEW,
    "learn": NAME,
    "risk_die": SIZE,
    "lock": st.sampled_from(["powers", "defiance", "itself"]),
    "keep": st.sampled_from(["Hush kept", ["Hush kept", "Hush lost"]]),
    "remember": st.just("Hush prey"),
    **dict.fromkeys(("hook", "affliction", "bold_item", "tag", "opponent", "lengthen"), NAME),
    "reroll": st.sampled_from([True, "one die", "extra die", "rest dice"]),
    "clear": st.sampled_from(["stress", "affliction", "hooks", "itself"]),
}
THRESHOLD = st.dictionaries(
    st.sampled_from(["stress", "injuries", "pressure", "sixes"]), st.integers(1, 3), max_size=1
)
QUALIFIERS = {
    "by": st.sampled_from(["ally", "anyone", "picked"]),
    "on": st.sampled_from(["ally", "anyone", "all", "allies", "roller", "picked", "traces"]),
    "repeat": st.sampled_from(["stack", "replace", "refuse"]),
    "charges": st.just(1),
    "kept": st.just("Hush kept"),
    "lasts": st.sampled_from(get_args(Lasts)),
    "only": st.sampled_from(get_args(Situation)),
    "harm": st.sampled_from(get_args(HarmKind)),
    "each": st.sampled_from(["six", "time"]),
    "ask": st.sampled_from(["Hush one", "Hush two"]),
    "choice": st.sampled_from(["Hush left", "Hush right"]),
    "die": st.just([1, 2, 3, 4]),
    "at_least": THRESHOLD,
    "below": THRESHOLD,
    "remind": st.just("Hush now"),
}


def some_of(values, least):
    keys = st.lists(st.sampled_from(sorted(values)), min_size=least, max_size=3, unique=True)
    return keys.flatmap(lambda chosen: st.fixed_dictionaries({key: values[key] for key in chosen}))


@st.composite
def effects(draw):
    """Qualifiers are dropped until it is a valid effect."""
    when = draw(
        st.sampled_from(["always", "use"]) | st.lists(st.sampled_from(get_args(When)), min_size=3, max_size=9)
    )
    effect, qualifiers = draw(some_of(VALUES, 1)) | {"when": when}, [*draw(some_of(QUALIFIERS, 0)).items()]
    for kept in range(len(qualifiers), -1, -1):
        with suppress(ValidationError):
            return Effect.model_validate(keys := effect | dict(qualifiers[:kept])) and keys
    return {"strain": 1, "when": ["strain", "roll"], "by": "anyone", "on": "all"}


TRAIT = st.fixed_dictionaries(
    {"effects": st.lists(effects(), min_size=1, max_size=6)},
    optional={
        "uses": st.integers(1, 3),
        "per": st.sampled_from(get_args(Period)),
        "roll": st.just("mental"),
        "only_on_success": st.just(True),
        "cost": st.sampled_from([{"stress": "1d3"}, {"bursts": 1, "strain": 1}, {"kit": 1}]),
    },
)


def in_the_open(trait):
    """Only the anomaly's words are secret."""
    reworded = [
        {
            key: value.replace("Hush", "Loud") if isinstance(value, str) else value
            for key, value in effect.items()
        }
        for effect in trait["effects"]
    ]
    return trait | {"name": "Knack", "effects": reworded}


def check(table):
    """Beyond the bounds that every stored table keeps, and `RulesTable` checks."""
    outcome, hunt = table.outcome, table.table.game.running
    assert len(outcome.public) + len(outcome.prompts) < MOST_EVENTS
    assert "Hush" not in repr(outcome.public)
    public_card(outcome.public, outcome.table.desk.settings)
    private_card([*outcome.prompts, *outcome.receipts], outcome.table.desk.settings)
    for sheet in table.table.game.sheets.values():
        assert sheet.now.bursts_spent <= sheet.max_bursts <= MAX_MAXIMUM
        assert sheet.now.kit_spent <= sheet.max_kit <= MAX_MAXIMUM
    for position, anomaly in enumerate(hunt.anomalies if hunt else ()):
        slashes, length = table.execution(position)
        assert 0 <= slashes <= length - (anomaly in hunt.fighting())
    assert all(roll.advantage <= 3 for roll in hunt.scene.rolls) if hunt else True


@settings(
    max_examples=sized(40, 3000),
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking a campaign takes minutes
)
@given(st.lists(TRAIT, min_size=4, max_size=4), st.integers(0, 2**32))
def test_every_action_ends_with_every_number_in_range(traits, seed):
    rng = random.Random(seed)
    table = RulesTable(FakeDice.seeded(rng)).start()
    for player, trait in zip((ADA, BO), traits, strict=False):
        learn(table, player, in_the_open(trait))
    haunt(table, in_the_open(traits[2]), group="afflictions")
    haunt(table, traits[3] | {"name": "Hush"})
    table.scene("conflict")
    for step in range(120):
        actor, action = random_move(rng, table.table, kinds=ACTIONS)
        if step % 10 == 0:
            action = UseDomain(how=rng.choice(["move", "threat", "complication", "reaction"]))
        try:
            table.play(actor, action)
        except Refusal as refusal:
            assert "table's limits" not in str(refusal)  # noqa: PT017
        else:
            check(table)
