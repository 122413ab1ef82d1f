"""Fights, through buttons and through commands. The anomaly is a CAT 1 Ogre, so its tag is 9."""

import pytest

from tests.support.discord_table import choices, is_private, is_refusal, labels, text

both_ways = pytest.mark.parametrize("by_button", [True, False], ids=["button", "command"])


@pytest.fixture
async def fight(room):
    await room.begin(room.ada, room.bo, room.cy)
    return await room.admin("scene", kind="execution")


async def from_panel(room, label, *dice):
    return await room.admin.press(await room.admin("anomaly panel"), label, *dice)


@both_ways
async def test_a_round_lists_who_is_to_act_and_flags_a_second_action(room, fight, by_button):
    await room.ada("roll", 1, dice=1, risky=False)
    assert "already acted" in text(await room.ada("roll", 1, dice=1, risky=False))
    assert "Yet to act:** Bo, Cy" in text(room.board())
    await room.bo("defend", ally=room.ada)
    last = await room.cy("flee")
    ended = await room.admin.press(last, "End the round") if by_button else await room.admin("round")
    assert "Round 2" in text(ended)
    assert "Yet to act:** Ada, Bo\n" in text(room.board())
    assert "Elsewhere:** Cy" in text(room.board())
    assert is_refusal(await room.admin.press(last, "End the round"))


@pytest.mark.parametrize(("die", "ally", "defender"), [(3, 2, 1), (4, 2, 0), (6, 1, 0)])
async def test_a_defender_softens_the_next_harm_only(room, fight, die, ally, defender):
    await room.bo("defend", ally=room.ada)
    assert is_refusal(await room.cy("defend", ally=room.ada))
    await room.ada("roll", 1, 2, dice=1)
    await room.admin("reaction", die, kind="attack")  # 3 stress
    assert f"**Ada** · Stress {ally}/6" in text(room.board())
    assert f"**Bo** · Stress {defender}/6" in text(room.board())
    assert f"Stress {ally + 1}/6" in text(await room.ada("stress", amount=1))


async def test_the_roll_form_makes_mundane_force_hard_unless_the_roller_says_no(room, fight):
    form = await room.ada.press(fight, "Roll")
    assert "no success" in text(await room.ada.fill(form, 5, 6, skill="force"))
    form = await room.bo.press(fight, "Roll")
    rolled = await room.bo.fill(form, 5, 4, skill="force", ticks=["hard=false", "pay=burst"])
    assert "Execution 2/9" in text(rolled)
    assert "Bursts 2/3" in text(rolled)
    assert "Risk die" not in text(rolled)


@both_ways
async def test_a_call_sets_the_terms_and_only_the_admin_sees_the_cat_gap(room, by_button):
    admin, ada = room.admin, room.ada
    await room.begin(type="ogre", cat=4)
    await admin("scene", kind="conflict")
    if by_button:
        form = await from_panel(room, "Call a roll")
        called = await admin.fill(form, who=ada, ticks=["hard=false"], note="Hold the door")
    else:
        called = await admin("call", who=ada, hard=False, risky=False, note="Hold the door")
    card = room.posted()[-1]
    assert "3 CAT above" in text(called)
    assert "CAT" not in text(card)
    assert is_refusal(await room.bo.press(card, "Roll"))
    if by_button:
        rolled = await ada.fill(await ada.press(card, "Roll"), 4, 4, skill="force", ticks=["bonus=1"])
    else:
        rolled = await ada("roll", 4, 4, skill="force", bonus=1)
    assert "Execution 2/12" in text(rolled)
    assert "Hold the door" in text(rolled)
    assert is_refusal(await ada.press(card, "Roll"))


@both_ways
async def test_amending_a_roll_keeps_its_dice_and_what_others_did_since(room, fight, by_button):
    rolled = await room.ada("roll", 6, 5, 4, 2, dice=3)
    await room.bo("roll", 4, 4, 5, dice=2)
    if by_button:
        amended = await room.admin.fill(await room.admin.press(rolled, "Amend"), ticks=["hard=true"])
    else:
        amended = await room.admin("amend", who=room.ada, hard=True, risky=False)
    assert "Execution 3/9" in text(amended)  # Ada's 6, and Bo's two
    assert "#1" not in text(room.board())
    assert "#2" in text(room.board())


@both_ways
async def test_amending_a_roll_moves_its_slashes_to_another_tag(room, fight, by_button):
    await room.admin("tag add", name="Door", length=4)
    rolled = await room.ada("roll", 6, 5, 2, dice=2)
    if by_button:
        form = await room.admin.press(rolled, "Amend")
        await room.admin.fill(form, target=choices(form, "target")["Door"])
    else:
        await room.admin("amend", target="door")
    assert "Execution 0/9" in text(room.board())
    assert "Door 2/4" in text(room.board())


@both_ways
async def test_amending_harm_takes_back_the_injury_and_its_pathos(room, fight, by_button):
    await room.ada("stress", amount=2)
    await room.ada("roll", 4, 1, dice=1)
    struck = await room.admin("reaction", kind="attack")  # 2 + 5 is an injury, and 1 over
    assert "Stress 1/5" in text(struck)
    if by_button:
        await room.admin.fill(await room.admin.press(struck, "Amend Ada"), amount=3)
    else:
        await room.admin("amend", who=room.ada, harm=3)
    sheet = text(await room.ada("sheet show"))
    for number in ("Stress 5/6", "Injuries 0/3", "Pathos 0/3"):
        assert number in sheet


@both_ways
async def test_those_outside_a_fight_roll_by_the_ordinary_rules(room, fight, by_button):
    if by_button:
        await room.admin.fill(await from_panel(room, "who is in the fight"), fighters=[room.ada, room.bo])
    else:
        await room.admin("party", fighters=f"ada {room.bo.member.mention}")
    assert "Elsewhere:** Cy" in text(room.board())
    assert "Execution" not in text(await room.cy("roll", 6, dice=1))  # and no risk die
    assert is_refusal(await room.admin("reaction", kind="attack", new=True, target=room.cy))


@both_ways
async def test_opponents_have_a_tag_and_a_gentler_attack_and_cannot_be_countered(room, by_button):
    admin = room.admin
    await room.begin()
    await admin("trauma reveal", number=1)
    if by_button:
        await admin.fill(await from_panel(room, "Next scene"), kind="conflict", ticks=["count=true"])
        form = await from_panel(room, "Add an opponent")
        await admin.fill(form, preset=choices(form, "preset")["Mercenaries"], size="group")
    else:
        await admin("scene", kind="conflict", anomaly=False)
        await admin("opponent add", preset="merc", size="group")
    assert "Execution 0/" not in text(room.board())
    rolled = await room.ada("roll", 4, 4, 1, dice=2, target="mercenaries")
    assert "Mercenaries 2/5" in text(rolled)
    assert "Counter" not in labels(rolled)
    assert is_refusal(await room.ada("counter"))
    assert "Stress 4/6" in text(await admin.press(rolled, "Attack"))
    await admin("opponent remove", name="merc")
    assert "Mercenaries" not in text(room.board())


async def test_a_custom_opponents_special_reaction_is_told_to_the_admin_alone(room, fight):
    added = await room.admin("opponent add", name="Warden", length=3, special="Locks the gate")
    assert is_private(added)
    await room.ada("roll", 4, 2, dice=1, target="Warden")
    assert "Locks the gate" in text(room.admin.dms()[-1])
    assert "Locks the gate" not in text(room.posted())


@both_ways
async def test_traces_get_one_free_reaction_a_round(room, fight, by_button):
    await room.admin("opponent add", preset="Stumblers", size="large")
    assert "Stumblers 0/6" in text(room.board())
    await (from_panel(room, "Traces react", 1) if by_button else room.admin("traces", 1))
    assert "Stress 4/6" in text(await room.admin("reaction", kind="attack", target=room.bo))
    assert is_refusal(await room.admin("traces"))
    await room.admin("round")
    assert "#2" in text(await room.admin("traces", 3))


@pytest.mark.parametrize(
    ("ticks", "command", "options"),
    [
        ("pressure", "pressure", {}),
        ("scene", "scene", {"count": True}),
        ("round", "round", {}),
        ("action", "roll", {"who": "ada", "rolled": "1", "risky": False}),
    ],
)
async def test_a_clock_fires_on_the_slash_past_its_length(room, fight, ticks, command, options):
    await room.admin("tag add", name="Flood", length=1, ticks=ticks)
    options = options | ({"who": room.ada} if "who" in options else {})
    assert "Flood 1/1" in text(await room.admin(command, **options))
    assert "run out" in text(await room.admin(command, **options))
    assert "Flood" not in text(room.board())


async def test_a_hidden_clock_ticks_in_private_until_it_is_revealed(room, fight):
    form = await from_panel(room, "Add a tag")
    await room.admin.fill_in_order(form, "Flood", "3", ["round"], ["hidden=true"])
    assert "Flood 1/3" in text((await room.admin("round")).followups)
    assert "Flood" not in text([*room.posted(), room.board()])
    await room.admin("tag reveal", name="flood")
    assert "Flood 1/3" in text(room.board())


@pytest.fixture
async def move(room):
    """The Admin's DM that offers a tension move. Pressure is 1."""
    await room.begin()
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, dice=1, risky=True)  # a risk die of 1 fills tension
    return room.admin.dms()[-1]


@both_ways
async def test_an_ambush_turns_the_scene_into_a_fight_and_can_strike_first(room, move, by_button):
    admin = room.admin
    if by_button:
        await admin.fill(await admin.press(move, "Ambush"), 2, in_dm=True, ticks=["strike=true"], who=room.bo)
    else:
        await admin("move", 2, move="ambush", strike=True, who=room.bo)
    for shown in ("Scene 1", "Conflict", "Tension 0/3", "Execution 0/10"):
        assert shown in text(room.board())
    await admin.press(room.posted()[-1], "Attack")
    assert "**Bo** · Stress 3/6" in text(room.board())
    assert "spent" in text(await admin.press(move, "Escalate"))


@both_ways
@pytest.mark.parametrize(
    ("label", "key", "options", "shown"),
    [
        ("Send minions", "minions", {"size": "group"}, "Stumblers 0/4"),
        ("Afflict", "afflict", {"name": "Dread", "who": None}, "*Dread*"),
        ("clock", "clock", {"name": "Dawn", "length": 2}, "Dawn 0/2"),
        ("Escalate", "escalate", {"say": "The lights fail."}, "The lights fail."),
    ],
)
async def test_a_tension_move_sets_itself_up(room, move, by_button, label, key, options, shown):
    options = options | ({"who": room.ada} if "who" in options else {})
    if by_button:
        form = await room.admin.press(await room.admin("move"), label)
        await room.admin.fill(form, **options)
    else:
        assert is_private(await room.admin("move", move=key, **options))
    assert shown in text([room.board(), room.posted()[-1]])
    assert is_refusal(await room.admin("move"))


@pytest.mark.parametrize("way", ["asked", "form", "command"])
async def test_summoning_names_its_means_and_begins_the_execution_scene(room, way):
    await room.begin()
    if way == "asked":
        asked = await room.ada("summon", means="piece")
        assert "Execution 0/" not in text(room.board())
        await room.admin.press(asked, "Summon it")
    elif way == "form":
        await room.admin.fill(await from_panel(room, "Summon"), means="piece")
    else:
        await room.admin("summon", means="piece")
    assert "a piece of the host" in text(room.posted()[-1])
    assert "Execution 0/9" in text(room.board())


async def test_an_anomaly_retreats_stays_away_and_heals_as_pressure_rises(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    assert "retreats" in text(await room.ada("roll", 4, 4, 4, 4, 4, 6, dice=5))
    await room.admin("reaction", kind="dismiss")
    assert "not in this fight" in text((await room.admin("scene", kind="conflict")).followups)
    assert "Execution 3/10" in text(await room.admin("pressure", 4))  # a d3 of 2


@both_ways
async def test_two_anomalies_are_fought_apart_and_pay_once_by_the_worse_outcome(room, by_button):
    admin, ada, bo = room.admin, room.ada, room.bo
    await room.begin()
    if by_button:
        form = await admin.press(await admin("anomaly sheet"), "Add a second")
        await admin.fill(form, type="hound", cat=4)
    else:
        await admin("anomaly add", type="hound", cat=4)
    await admin("trauma reveal", number=5)
    begun = await admin("scene", kind="execution")
    assert "Execution A 0/5" in text(begun)  # half of 9, rounded up
    assert "Execution B 0/6" in text(begun)
    assert is_refusal(await ada("roll", dice=1))

    first = await ada("roll", *[4] * 5, 6, dice=5, target="execution a")
    assert "Counter" not in labels(first)
    await bo("roll", 4, 6, dice=1, target="Execution B")
    assert "Execution B 4/6" in text(await bo("counter", 6))
    await (admin.press(first, "Execute A") if by_button else admin("execute", which="a"))
    assert "Scrip 0" in text(await ada("sheet show"))
    last = await admin("anomaly slash", change=2, which="b")
    await (admin.press(last, "Spare B") if by_button else admin("spare"))
    assert "Scrip 3" in text(await ada("sheet show"))


async def test_live_play_pings_nobody(room, fight):
    await room.admin("trauma reveal", number=1)
    rolled = await room.ada("roll", 4, 2, dice=1, note="@everyone look")
    await room.admin("round")
    assert "No counter" not in labels(rolled)
    assert not [message.content for message in room.posted() if message.mentions or message.mention_everyone]


@both_ways
async def test_play_by_post_pings_whoever_must_act_next(room, fight, by_button):
    admin, ada, bo, cy = room.admin, room.ada, room.bo, room.cy

    def pinged():
        return {user.id for user in room.posted()[-1].mentions}

    await admin("table settings", pace="post")
    await bo("roll", 4, 2, dice=1, note=cy.member.mention)
    assert pinged() == {admin.id}
    await admin("trauma reveal", number=1)
    rolled = await admin("roll", 4, 2, dice=1, who=ada)
    assert pinged() == {ada.id}
    assert is_refusal(await bo.press(rolled, "No counter"))
    await (ada.press(rolled, "No counter") if by_button else ada("counter", decline=True))
    assert pinged() == {admin.id}
    await cy("hunt away")
    await admin("round")
    assert pinged() == {ada.id, bo.id}
    await admin("call", who=bo)
    assert pinged() == {bo.id}
