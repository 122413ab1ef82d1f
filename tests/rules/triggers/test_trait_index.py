"""The index of traits saves work, and must never change what happens."""

import random

import pytest

from rules.catalogue import entries
from rules.documents.character import GROUP_OF
from rules.documents.trait import Trait
from rules.features.rolls.rolling import Roll
from rules.intents import Action
from rules.refusal import Refusal
from rules.traits.index import FrozenIndex, holder_of, index_drafts, index_of
from tests.support.dice import FakeDice
from tests.support.engine_table import ADA, ADMIN
from tests.support.random_play import ACTIONS, random_move
from tests.support.rules_table import RulesTable
from tests.support.trait_play import knack, left

STEPS = 500


class DealTraits(Action):
    """Gives every sheet and anomaly other traits from the catalogue, all of which have effects."""

    seed: int

    def apply(self, context):
        rng = random.Random(self.seed)

        def some(kind):
            found = [entry for entry in entries(kind) if entry.trait.effects and not entry.granted]
            return [Trait(name=entry.name) for entry in rng.sample(found, 4)]

        for sheet in context.game.sheets.values():
            for kind in ("power", "ability", "mark", "gear"):
                context.edit(sheet.character).traits(GROUP_OF[kind])[:] = some(kind)
        for profile in context.edit(context.hunt.plan).anomalies:
            profile.domains = some("domain")


def campaign(seed, *, remembers=True):
    """What came of each step of random play. Unless it `remembers`, every action starts with no index."""
    rng, results = random.Random(seed), []
    table = RulesTable(FakeDice.seeded(rng))
    for step in range(STEPS):
        move = (
            random_move(rng, table.table, kinds=ACTIONS)
            if step % 100 != 20
            else (ADMIN, DealTraits(step + seed))
        )
        if not remembers:
            vars(table.table.game).pop("index_slot", None)
        try:
            outcome = table.play(*move)
            results.append((outcome.public, outcome.prompts, outcome.receipts, outcome.table.game))
        except Refusal as refusal:
            results.append(str(refusal))
    return results


@pytest.mark.parametrize("seed", range(4))
def test_play_goes_the_same_with_a_kept_index_as_with_a_new_one_for_each_action(seed):
    for kept, new in zip(campaign(seed), campaign(seed, remembers=False), strict=True):
        assert kept == new


@pytest.fixture
def stale_blocks(monkeypatch):
    """For each block that froze an index, whether that had gone stale by its end."""
    found, leave = [], FrozenIndex.__exit__

    def check(self, *error):
        slot = self._game.index_slot
        frozen, slot.frozen = slot.index, False
        found.append(not slot.drafts and index_of(self._game) is not frozen)
        leave(self, *error)

    monkeypatch.setattr(FrozenIndex, "__exit__", check)
    return found


def test_nobodys_traits_change_while_the_index_is_frozen(stale_blocks):
    for seed in range(4):
        campaign(seed)
    assert len(stale_blocks) > STEPS
    assert not any(stale_blocks)


class AfflictWhileFrozen(Action):
    def apply(self, context):
        with FrozenIndex(context.game):
            context.sheet(None).now.afflictions.append("Fever")


def test_a_change_while_it_is_frozen_is_found(hunt, stale_blocks):
    hunt.play(ADA, AfflictWhileFrozen())
    assert stale_blocks[0]


def test_a_roll_does_not_build_the_index_again(conflict):
    knack(conflict, ADA, {"dice": 1, "when": "always"})
    conflict.play(ADA, Roll(dice=1, risky=False), 1, 1)
    before = index_of(conflict.table.game).effects
    conflict.play(ADA, Roll(dice=1, risky=False), 1, 1)
    assert index_of(conflict.table.game).effects is before


class EditInPlace(Action):
    """Looks at a trait, changes it in the same draft, and looks again."""

    def apply(self, context):
        sheet, seen = context.sheet(None), []
        words = context.edit(sheet.character)
        for uses in (2, 3):
            words.abilities[0] = Trait(id=words.abilities[0].id, name="Knack", uses=uses)
            seen += [
                held.trait.uses for held in holder_of(context.game, sheet).traits if held.name == "Knack"
            ]
        assert seen == [2, 3]


def test_the_index_follows_a_trait_that_an_action_edits_in_place(hunt):
    knack(hunt, ADA, {"xp": 1}, uses=1)
    hunt.play(ADA, EditInPlace())
    assert left(hunt, ADA) == 3


class EditAfterIndexing(Action):
    def apply(self, context):
        for uses in (2, 3):
            words = context.edit(context.sheet(None).character)
            words.abilities[0] = Trait(id=words.abilities[0].id, name="Knack", uses=uses)
            index_drafts(context.game)
            index = index_of(context.game)
            [held] = (
                each for each in holder_of(context.game, context.sheet(None)).traits if each.name == "Knack"
            )
            assert held.trait.uses == uses
            assert index_of(context.game) is index


def test_finished_drafts_are_indexed_once_and_again_after_another_edit(hunt):
    knack(hunt, ADA, {"xp": 1}, uses=1)
    hunt.play(ADA, EditAfterIndexing())
    assert left(hunt, ADA) == 3
