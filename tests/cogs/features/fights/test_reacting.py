"""Each kind of reaction, through its button and its command, against a CAT 1 Ogre with a tag of 9."""

import pytest

from tests.support.discord_table import choices, is_private, is_refusal, labels, text

both_ways = pytest.mark.parametrize("by_button", [True, False], ids=["button", "command"])


@pytest.fixture(autouse=True)
async def fight(room):
    await room.begin(room.ada, room.bo, room.cy, room.di)
    await room.admin("scene", kind="execution")


async def form_for(room, rolled, label):
    return await room.admin.press(await room.admin.press(rolled, "React"), label)


async def react(room, by_button, die, kind, **options):
    """Ada rolls one success and the risk `die`, and the Admin answers. Returns the public card."""
    rolled = await room.ada("roll", 4, die, dice=1)
    if by_button:
        label = "Attack with changes" if kind == "attack" else kind.title()
        label = "Change “Pulverize”" if kind == "severe" else label
        await room.admin.fill(await form_for(room, rolled, label), **options)
    else:
        await room.admin("reaction", kind=kind, **options)
    return room.posted()[-1]


async def stress(room):
    return [sheet.now.stress for sheet in (await room.table()).game.sheets.values()]


async def test_four_rolls_are_answered_out_of_order(room):
    admin, ada, bo, cy, di = room.admin, room.ada, room.bo, room.cy, room.di
    await admin("trauma reveal", number=1)
    await admin("trauma reveal", number=2)
    cards = [await who("roll", 4, die, dice=1) for who, die in ((ada, 1), (bo, 2), (cy, 4), (di, 3))]
    countered = await di("counter", 4, trauma=2)  # her own, by 2
    await cy.press(cards[0], "Counter with trauma 1", 1)  # Ada's, by 1
    assert "Execution 7/9" in text(room.board())

    await admin.press(countered, "Attack")
    assert await stress(room) == [0, 0, 0, 1]
    await admin("reaction", kind="attack", roll="3")
    assert await stress(room) == [0, 0, 2, 1]
    await admin("reaction", kind="attack", roll="bo")
    assert await stress(room) == [0, 3, 2, 1]
    await admin("reaction", kind="attack")
    assert await stress(room) == [4, 3, 2, 1]
    assert "is open" not in text(room.board())


@both_ways
async def test_the_admin_changes_an_attacks_amount_and_adds_words(room, by_button):
    card = await react(room, by_button, 1, "attack", amount=4, say="It swats you aside.")
    assert "It swats you aside." in text(card)
    assert await stress(room) == [4, 0, 0, 0]


@both_ways
async def test_an_attack_is_split_evenly(room, by_button):
    await react(room, by_button, 1, "attack", split=[room.bo, room.cy] if by_button else "Bo, Cy")
    assert await stress(room) == [0, 3, 2, 0]


@both_ways
async def test_an_attack_is_split_in_shares(room, by_button):
    rolled = await room.ada("roll", 4, 1, dice=1)
    assert is_refusal(await room.admin("reaction", kind="attack", split="Ada 1, Di 1"))
    if by_button:
        form = await form_for(room, rolled, "Attack with changes")
        await room.admin.fill_in_order(form, [str(room.ada.id)], "5", "Ada 1, Di 4", [], "")
    else:
        await room.admin("reaction", kind="attack", split="Ada 1, Di 4")
    assert await stress(room) == [1, 0, 0, 4]


@both_ways
async def test_an_unprovoked_reaction_rolls_its_own_die(room, by_button):
    if by_button:
        await room.admin.press(await room.admin("anomaly panel"), "unprovoked", 2)
        await room.admin.fill(await form_for(room, room.posted()[-1], "Attack with changes"), split=room.cy)
    else:
        await room.admin("reaction", 2, kind="attack", new=True, target=room.cy)
    assert await stress(room) == [0, 0, 3, 0]


async def test_an_unprovoked_reaction_waits_while_it_can_be_countered(room):
    await room.admin("trauma reveal", number=1)
    opened = await room.admin("reaction", 1, kind="attack", new=True, target=room.cy)
    await room.admin.press(await room.bo.press(opened, "Counter", 6), "Attack")
    assert await stress(room) == [0, 0, 2, 0]


@both_ways
async def test_other_and_dismiss_close_a_reaction_without_harm(room, by_button):
    assert "weak" in text(await react(room, by_button, 6, "other", say="It howls."))
    rolled = await room.bo("roll", 4, 1, dice=1)
    await (room.admin.press(rolled, "Dismiss") if by_button else room.admin("reaction", kind="dismiss"))
    assert "is open" not in text(room.board())
    assert await stress(room) == [0, 0, 0, 0]


@both_ways
async def test_a_complication_bites_can_be_switched_and_ends_with_its_tag(room, by_button):
    admin = room.admin
    card = await react(room, by_button, 5, "complication", effect="stress", name="Smoke", clock=2)
    assert "Smoke 0/2" in text(card)
    assert "Smoke worsens 1/2" in text(await admin("round"))
    assert await stress(room) == [1, 1, 1, 1]
    off = await (admin.press(card, "Switch it off") if by_button else admin("complication", active=False))
    await admin("round")
    await (admin.press(off, "Switch it on") if by_button else admin("complication"))
    await admin("complication", only="Bo")
    await admin("round")
    assert await stress(room) == [1, 2, 1, 1]
    await room.cy("roll", 4, 4, dice=2, target="Smoke", risky=False)
    assert "Smoke" not in text(room.board())


async def test_complications_apply_their_effects_and_stop_at_three(room):
    for effect in ("armor", "damage", "hard"):
        await room.admin("reaction", 4, kind="complication", effect=effect, new=True)
    rolled = await room.ada("roll", 6, 6, 5, 4, dice=3)
    assert "Execution 1/9" in text(rolled)  # two 6s, less 1 for the armor
    offered = labels(await room.admin.press(rolled, "React"))
    assert "Attack: 3 stress" in offered  # 2, and 1 more
    assert not any("Complication" in label for label in offered)
    assert is_refusal(await room.admin("reaction", kind="complication", effect="terrain"))


async def test_an_effect_that_is_in_force_is_not_offered_again(room):
    await react(room, False, 4, "complication", effect="armor")
    form = await form_for(room, await room.bo("roll", 4, 4, dice=1), "Complication")
    assert set(choices(form, "effect").values()) == {"hard", "stress", "damage", "terrain"}


@both_ways
async def test_a_negated_threat_does_nothing_but_may_draw_a_new_reaction(room, by_button):
    card = await react(room, by_button, 2, "threat")
    assert "5 stress" in text(card)
    if by_button:
        negated = await room.bo.fill(await room.bo.press(card, "Negate"), 4, 3, skill="force")
    else:
        negated = await room.bo("negate", 4, 3, skill="force")
    assert "negated" in text(negated)
    assert await stress(room) == [0, 0, 0, 0]
    assert "Execution 1/9" in text(room.board())
    assert "Yet to act:** Bo, Cy, Di" in text(room.board())
    assert not any("Threat" in label for label in labels(await room.admin.press(negated, "React")))
    assert is_refusal(await room.cy.press(card, "Negate"))


@both_ways
async def test_a_threat_that_nobody_stops_lands(room, by_button):
    card = await react(room, by_button, 1, "threat")
    landed = await (room.admin.press(card, "Land it") if by_button else room.admin("threat land"))
    assert "Injuries 1/3" in text(landed)


@both_ways
async def test_a_failed_negation_lands_the_threat(room, by_button):
    await react(room, by_button, 4, "threat", outcome="affliction", name="Blinded")
    assert "Blinded" in text(await room.bo("negate", 1, dice=1, risky=False))
    assert "*Blinded*" in text(room.board())


@both_ways
async def test_a_severe_attack_hits_the_target_and_the_helpers_once_a_hunt(room, by_button):
    admin, bo, cy = room.admin, room.bo, room.cy
    card = await react(room, by_button, 1, "severe")
    assert "Pulverize" in text(card)
    if by_button:
        await bo.press(card, "Step in")
        await cy.press(await cy.press(card, "Step in"), "Step back")
        await admin.fill(await admin.press(card, "Roll it"), 1, 2, 3, 4, met=["1", "4"])
    else:
        await bo("severe help")
        await cy("severe help")
        await cy("severe help", helping=False)
        await admin("severe roll", 1, 2, 3, 4, met="1 4")
    assert await stress(room) == [4, 4, 0, 0]
    assert "Injuries 1/3" in text(await room.ada("sheet show"))
    offered = await admin.press(await cy("roll", 4, 1, dice=1), "React")
    assert is_private(offered)
    assert not any("Severe" in label for label in labels(offered))


@both_ways
async def test_the_target_chooses_what_the_worst_vitriol_costs(room, by_button):
    await room.admin("anomaly edit", type="centipede")
    await react(room, False, 1, "severe")
    landed = await room.admin("severe roll", 1, 1, met="1 2 3 4")
    assert is_refusal(await room.bo.press(landed, "death"))
    chosen = await (
        room.ada.press(landed, "an injury") if by_button else room.ada("severe choose", cost="injury")
    )
    assert "Injuries 1/3" in text(chosen)
    assert "Scars 3" in text(chosen)


@both_ways
async def test_a_trace_can_take_the_anomalys_reaction(room, by_button):
    admin = room.admin
    await admin("opponent add", preset="Stumblers")
    rolled = await room.ada("roll", 4, 1, dice=1)
    if by_button:
        await admin.press(await form_for(room, rolled, "Stumblers"), "Attack: 4")
    else:
        await admin("reaction", kind="attack", foe="Stumblers")
    assert await stress(room) == [4, 0, 0, 0]
