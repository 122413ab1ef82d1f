"""Each type's ideas for reactions, and how many interactions they take from the roll's card."""

from typing import get_args

import pytest

from cogs.text.vocabulary import to_book
from rules.catalogue import group
from rules.data import REACTION_IDEAS, TYPES, ComplicationEffect, ThreatOutcome
from tests.support.discord_table import controls_of, form_fields, is_private, is_refusal, labels, text


async def fight(room, type="ogre"):
    await room.begin(type=type)
    await room.admin("scene", kind="execution")


async def picks(room, card, *path):
    """The Admin's only interactions: one for each label, starting from a card."""
    for label in path:
        card = await room.admin.press(card, label)
        assert not card.modal
    return room.posted()[-1]


async def miss(room, die, **options):
    return await room.ada("roll", 1, die, dice=1, **options)


async def offered(room, die=2, **options):
    return await room.admin.press(await miss(room, die, **options), "React…")


async def stress(room):
    return [sheet.now.stress for sheet in (await room.table()).game.sheets.values()]


@pytest.mark.parametrize("type", TYPES)
def test_a_type_has_an_idea_for_every_effect_and_outcome(type):
    ideas = REACTION_IDEAS[type]
    assert {each.effect for each in ideas if each.kind == "complication"} == {*get_args(ComplicationEffect)}
    assert {each.outcome for each in ideas if each.kind == "threat"} == {*get_args(ThreatOutcome)}
    assert [each.name for each in ideas if each.kind == "severe"] == [TYPES[type].severe.name]
    [affliction] = [each.affliction for each in ideas if each.outcome == "affliction"]
    assert affliction in [entry.name for entry in group("affliction", type)]


def test_no_two_ideas_are_alike_and_each_reads_whole_in_a_menu_in_either_vocabulary():
    ideas = [idea for listed in REACTION_IDEAS.values() for idea in listed]
    assert len({each.name for each in ideas}) == len({each.say for each in ideas}) == len(ideas)
    for idea in ideas:
        assert len(idea.say) <= 100
        assert (to_book(idea.name), to_book(idea.say)) == (idea.name, idea.say)


@pytest.mark.parametrize("type", [*TYPES, '"Moth"'])
async def test_react_offers_the_types_own_ideas_on_one_private_message(room, type):
    await fight(room)
    await room.admin.fill(await room.admin.press(await room.admin("anomaly sheet"), "Type, form"), type=type)
    screen = await offered(room)
    assert is_private(screen)
    assert not screen.followups
    for key, ideas in REACTION_IDEAS.items():
        shown = {f"Change “{idea.name}”…" in labels(screen) for idea in ideas}
        assert shown == {key == (type if type in TYPES else "homebrew")}


async def test_a_threat_takes_two_interactions(room):
    await fight(room, "hound")
    card = await picks(room, await miss(room, 2), "React…", "Threat: Go for the throat · 5 stress")
    assert "looks only at your neck" in text(card)
    await room.admin.press(card, "Land it")
    assert await stress(room) == [5, 0]


async def test_a_threatened_affliction_is_the_types_own(room):
    await fight(room, "toad")
    await picks(room, await miss(room, 2), "React…", "the affliction The Want")
    await room.admin("threat land")
    assert (await room.table()).game.sheets[room.ada.id].now.afflictions == ["The Want"]


async def test_a_complication_takes_two_interactions(room):
    await fight(room)
    card = text(await picks(room, await miss(room, 1), "React…", "Complication: Sagging roof"))
    for part in ("The beams rot", "Sagging roof 0/6", "Sagging roof worsens 0/2"):
        assert part in card


async def test_an_attack_takes_two_interactions(room):
    await fight(room, "lord")
    assert "lowers one finger" in text(await picks(room, await miss(room, 3), "React…", "Kneel · 3 stress"))
    assert await stress(room) == [3, 0]


async def test_a_severe_attack_takes_three_interactions_and_allies_can_still_help(room):
    await fight(room)
    announced = await picks(room, await miss(room, 1), "React…", "Severe attack on Ada")
    await room.bo.press(announced, "Step in to help")
    assert is_refusal(await room.ada.press(announced, "4 conditions hold"))
    await room.admin.press(announced, "2 conditions hold: roll 4 dice", 2, 3, 4, 5)
    assert "2 conditions hold, so it rolls 4 dice" in text(room.posted())
    assert await stress(room) == [4, 4]


async def test_the_severe_attack_is_aimed_at_someone_else_as_quickly(room):
    await fight(room)
    announced = await picks(room, await miss(room, 1), "React…", "Severe attack on Bo")
    await room.admin.press(announced, "4 conditions hold", 2, 2)
    assert await stress(room) == [0, 2]


async def test_one_pick_fills_the_form_and_all_of_it_can_be_changed(room):
    await fight(room, "idol")
    opened = await room.admin.press(await offered(room), "Change “Sow envy”")
    boxes = form_fields(opened)
    assert (boxes["name"]["value"], boxes["say"]["value"][:11]) == ("Violent Jealousy", "It leans in")
    assert [each["value"] for each in boxes["outcome"]["options"] if each["default"]] == ["affliction"]
    assert (boxes["name"]["required"], boxes["say"]["required"]) == (False, False)
    await room.admin.fill(opened, outcome="harm", name="", say="", split=room.bo)
    assert "leans in" not in text(room.posted())
    await room.admin("threat land")
    assert await stress(room) == [0, 5]


async def test_what_the_rules_forbid_now_is_not_offered_and_an_old_menu_is_refused(room):
    await fight(room)
    early = await offered(room)
    await picks(room, await miss(room, 2), "React…", "Complication: Sour fog")
    await picks(room, await miss(room, 2), "React…", "Threat: Put out every light")
    now = " ".join(labels(await offered(room)))
    assert ("Sour fog" in now, "Press them flat" in now, "Sucking mud" in now) == (False, False, True)
    assert "do not stack" in text(await room.admin.press(early, "Complication: Sour fog"))


async def test_each_of_two_anomalies_has_its_own_and_a_trace_has_none(room):
    await room.begin()
    await room.admin("anomaly add", type="toad")
    await room.admin("scene", kind="execution")
    await room.admin("opponent add", preset="Stumblers")
    assert "Change “The tongue”…" in labels(await offered(room, target="Execution B"))
    assert "Change “A falling fist”…" in labels(await offered(room, target="Execution A"))
    assert not any("Change “" in label for label in labels(await offered(room, target="Stumblers")))


async def test_a_die_that_nobody_rolled_plays_only_ideas_that_need_no_victim(room):
    await fight(room)
    await room.admin.press(await room.admin("anomaly panel"), "unprovoked", 2)
    screen = await room.admin.press(room.posted()[-1], "React…")
    at_once, to_change = (menu["options"] for _, menu in controls_of(screen) if "options" in menu)
    assert not any("stress" in each["label"] for each in at_once if not each["label"].startswith("Compl"))
    assert "Change “Press them flat”…" in [each["label"] for each in to_change]
