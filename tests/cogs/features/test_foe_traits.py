"""Domains, afflictions and hooks, in the Admin's menus."""

import pytest

from tests.support.discord_table import choices, everything, form_fields, is_private, is_refusal, labels, text
from tests.support.trait_play import write

OGRE_DOMAINS = [
    "Hostile Door Patterns",
    "That Awful Flesh",
    "The Agony",
    "The Grinding of Wheels",
    "The Inevitable Place of Meat",
    "The Lash Calls You Brother",
    "The Unseeing of Things",
    "Where You Belong",
]


async def domains(room):
    [plan] = (await room.table()).prepared().values()
    return [domain.name for domain in plan.anomalies[0].domains]


async def now(room, player):
    return (await room.table()).game.sheets[player.id].now


def seen_by_all(room):
    return everything([*room.posted(), room.board()])


async def test_the_builder_offers_the_types_eight_domains(room):
    await room.admin("hunt prep", type="ogre")
    listed = await room.admin("anomaly entry", kind="domains")
    assert labels(listed)[:8] == [f"Add: {name}" for name in OGRE_DOMAINS]
    listed = await room.admin.press(listed, "The Agony")
    assert "Add: The Agony" not in labels(listed)
    form = await room.admin.press(listed, "Add one…")
    offered = choices(form, "picks")
    await room.admin.fill(form, picks=[offered["That Awful Flesh"], offered["Where You Belong"]])
    assert await domains(room) == ["The Agony", "That Awful Flesh", "Where You Belong"]
    assert "The Agony" not in await room.admin.suggestions("anomaly entry", "name", kind="domains")


async def test_three_different_domains_are_picked_at_random(room):
    await room.admin("hunt prep", type="ogre")
    picked = await room.admin("anomaly entry", 1, 1, 1, 1, 6, kind="domains", random=True)  # d8, d7, d6
    assert await domains(room) == [OGRE_DOMAINS[0], OGRE_DOMAINS[1], OGRE_DOMAINS[7]]
    assert is_private(picked)
    assert is_refusal(await room.admin("anomaly entry", kind="domains", random=True))
    assert is_refusal(await room.admin("anomaly entry", kind="moves", random=True))


@pytest.fixture
async def move(room):
    await room.begin()
    await write(room, "domains", "The Grinding of Wheels", "That Awful Flesh")
    await room.admin("tension", change=3)


async def test_the_move_menu_offers_the_domains_that_are_moves(room, move):
    moves = await room.admin("move")
    assert "Domain: The Grinding of Wheels" in labels(moves)
    assert "That Awful Flesh" not in everything(moves)
    await room.admin.fill(await room.admin.press(moves, "Domain: The Grinding"), who=room.bo)
    assert (await now(room, room.bo)).afflictions == ["Despair"]
    assert (await room.table()).hunt.moves == []
    assert "Grinding" not in seen_by_all(room)


async def test_a_domain_that_is_no_move_is_refused_and_the_move_is_kept(room, move):
    refused = await room.admin("move", move="domain", name="That Awful Flesh")
    assert is_refusal(refused)
    assert "These can: The Grinding of Wheels" in text(refused)
    assert await room.admin.suggestions("move", "name", move="domain") == ["The Grinding of Wheels"]
    assert await room.ada.suggestions("move", "name", move="domain") == []
    assert len((await room.table()).hunt.moves) == 1


async def test_afflict_offers_the_types_six_and_applies_the_one_picked(room, move):
    form = await room.admin.press(await room.admin("move"), "Afflict")
    offered = choices(form, "listed")
    assert [*offered] == [
        "White Mold",
        "Frozen Limbs",
        "Circling the Drain",
        "Black Lungs",
        "Rotting",
        "The Weight",
    ]
    await room.admin.fill(form, who=room.ada, listed=offered["Rotting"])
    assert "1 stress" in text(room.posted()[-1])
    await room.admin("pressure")
    assert (await now(room, room.ada)).stress == 1


async def test_afflict_rolls_when_none_is_named(room, move):
    await room.admin("move", 4, move="afflict", who=room.ada)
    assert (await now(room, room.ada)).afflictions == ["Black Lungs"]


async def test_an_afflictions_text_reaches_its_victim_and_its_notes_the_admin(room, move):
    await room.admin(
        "anomaly entry", kind="afflictions", name="Silted", text="You cough mud.", notes="Tea cures it."
    )
    told = await room.admin("move", move="afflict", who=room.ada, name="Silted")
    assert "You cough mud." in text(room.posted()[-1])
    assert "Tea cures it." in text(told)
    assert "Tea cures it." not in seen_by_all(room)


async def test_a_hooks_consequence_comes_back_to_the_admin_when_it_fills(room, move):
    form = await room.admin.press(await room.admin("move"), "Afflict with a hook")
    await room.admin.fill(form, who=room.ada, name="Watched", consequence="The police arrive.")
    await room.ada("hook slash", change=2)
    assert "The police arrive." not in text(room.admin.dms())
    await room.ada("hook slash")
    assert "The police arrive." in text(room.admin.dms()[-1])
    assert "The police arrive." in text(await room.admin("anomaly panel"))
    assert "police" not in seen_by_all(room) + everything(await room.ada("sheet show"))


async def test_the_admin_gives_a_consequence_to_a_hook_without_slashing_it(room, move):
    await room.ada("hook add", name="In debt")
    assert is_refusal(await room.ada("hook add", name="In debt", consequence="Nothing much."))
    assert is_private(await room.admin("hook add", name="in debt", who=room.ada, consequence="They collect."))
    assert [hook.slashes for hook in (await now(room, room.ada)).hooks] == [0]
    await room.ada("hook clear")
    await room.ada("hook add", name="In debt")
    assert "They collect." not in text(await room.admin("hook slash", who=room.ada, change=3))


async def fight(room, *traits, die):
    await room.begin()
    await write(room, "domains", *traits)
    await room.admin("scene", kind="conflict")
    rolled = await room.ada("roll", 4, die, dice=1, target="none")
    return await room.admin.press(rolled, "React…")


@pytest.mark.parametrize(("die", "offered"), [(3, True), (4, False)])
async def test_the_reaction_menu_goes_by_the_die(room, die, offered):
    bite = {"name": "Bite", "effects": [{"stress": 2, "when": "reaction", "risk": 3}]}
    menu = await fight(room, bite, die=die)
    assert [label for label in labels(menu) if "Bite" in label] == ["Bite, as a reaction"] * offered
    used = await room.admin("reaction", kind="other", using="Bite")
    assert is_private(used)  # or its options would name the domain
    assert (await now(room, room.ada)).stress == 2 * offered
    assert "Bite" not in seen_by_all(room)


@pytest.mark.parametrize("negated", [True, False])
async def test_a_domain_as_a_threat_works_only_if_it_lands(room, negated):
    menu = await fight(room, "The Heralds of Venom", die=1)
    await room.admin.fill(await room.admin.press(menu, "Heralds of Venom, as a threat"))
    assert (await now(room, room.ada)).afflictions == []
    await (room.bo("negate", 6, dice=1, risky=False) if negated else room.admin("threat land"))
    ada = await now(room, room.ada)
    assert (ada.afflictions, ada.injuries) == (["Blinding Ague"] * (not negated), 0)
    assert "Heralds" not in seen_by_all(room)


async def test_a_domain_as_a_complication_holds_while_its_tag_does_and_spends_its_use(room):
    effect = {"stress_per_roll": 1, "when": "complication", "on": "all", "lasts": "complication"}
    menu = await fight(
        room, {"name": "Undertow", "text": "Water rises.", "per": "scene", "effects": [effect]}, die=4
    )
    form = await room.admin.press(menu, "Undertow, as a complication")
    assert form_fields(form)["say"]["value"] == "Water rises."
    await room.admin.fill(form, name="Flood")
    rolled = await room.bo("roll", 2, 5, dice=1, target="none")
    assert (await now(room, room.bo)).stress == 1
    assert "Undertow" not in everything(await room.admin.press(rolled, "React…")) + seen_by_all(room)
    await room.admin("tag slash", name="Flood", change=4)
    await room.bo("roll", 2, 5, dice=1, target="none")
    assert (await now(room, room.bo)).stress == 1
