"""A posted card follows the state: it offers only what can still be done."""

import pytest

from tests.support.discord_table import everything, is_refusal, labels, text

both_ways = pytest.mark.parametrize("by_button", [True, False], ids=["button", "command"])


def now(room, seen):
    """A reply or a post, as the channel shows it at present."""
    message = getattr(seen, "response", seen)
    return next(each for each in room.channel.history() if each.id == message.id)


@pytest.fixture
async def rolled(room):
    """Ada's roll in a fight, whose reaction waits for the Admin."""
    await room.begin()
    await room.admin("scene", kind="execution")
    card = await room.ada("roll", 4, 3, dice=1)
    assert any("Attack" in label for label in labels(card))
    return card


def can_attack(room, card):
    return any("Attack" in label or "React" in label for label in labels(now(room, card)))


@pytest.mark.parametrize("how", ["button", "command", "next scene", "command, after a restart"])
async def test_a_settled_reaction_loses_its_buttons_and_says_that_it_is_closed(room, rolled, how):
    words = text(now(room, rolled))
    if "restart" in how:
        await room.restart()
    if how == "button":
        await room.admin.press(rolled, "Attack")
    elif how == "next scene":
        await room.admin("scene", kind="ordinary")
    else:
        await room.admin("reaction", kind="attack")
    assert not can_attack(room, rolled)
    assert text(now(room, rolled)) == words.replace("#1 is open", "#1 is closed") != words


async def test_only_the_reaction_that_was_answered_loses_them(room, rolled):
    other = await room.bo("roll", 4, 3, dice=1)
    await room.admin("reaction", kind="attack", roll="bo")
    assert can_attack(room, rolled)
    assert not can_attack(room, other)


async def test_undoing_the_answer_brings_them_back(room, rolled):
    offered = labels(now(room, rolled))
    await room.admin("reaction", kind="attack")
    await room.admin("undo")
    assert labels(now(room, rolled)) == offered
    await room.admin("redo")
    assert not can_attack(room, rolled)


async def test_an_undone_action_loses_its_buttons_to_the_card_that_redoes_it(room, rolled):
    assert labels(await room.admin("undo")) == ["Admin: redo it"]
    assert not labels(now(room, rolled))
    await room.admin("redo")
    redone = room.posted()[-1]
    assert not labels(now(room, rolled))
    await room.admin.press(redone, "Attack")
    assert (await room.table()).game.sheets[room.ada.id].now.stress == 3
    assert not can_attack(room, redone)


@pytest.mark.parametrize("how", ["carried", "called off", "next scene"])
async def test_a_finished_vote_loses_its_buttons(room, how):
    await room.begin()
    vote = await room.ada("rest")
    assert "Agree" in text(vote) + " ".join(labels(vote))
    if how == "carried":
        await room.bo("rest", 1, 1, 1, 1)
    elif how == "called off":
        await room.bo("rest", agree=False)
    else:
        await room.admin("scene")
    assert not labels(now(room, vote))


@pytest.mark.parametrize("how", ["withdrawn", "answered"])
async def test_a_call_loses_its_buttons(room, how):
    await room.begin()
    await room.admin("call", who=room.ada)
    call = room.posted()[-1]
    assert "Withdraw" in labels(call)
    await (room.admin.press(call, "Withdraw") if how == "withdrawn" else room.ada("roll", 4, dice=1))
    assert not labels(now(room, call))


async def test_a_call_to_everyone_keeps_them_until_the_last_has_rolled(room):
    await room.begin()
    await room.admin("call", everyone=True)
    call = room.posted()[-1]
    await room.ada("roll", 4, dice=1)
    assert "Withdraw" in labels(now(room, call))
    await room.bo("roll", 4, dice=1)
    assert not labels(now(room, call))


@both_ways
async def test_ending_a_pause_takes_the_buttons_off_every_card_of_it(room, by_button):
    await room.begin()
    await room.ada("safety pause")
    await room.restart()
    await room.bo("safety pause")
    pauses = [each for each in room.posted() if "Go on" in labels(each)]
    assert len(pauses) == 2
    await (room.cy.press(pauses[1], "Go on") if by_button else room.cy("safety resume"))
    assert not labels([now(room, each) for each in pauses])


async def test_resuming_with_no_pause_says_so_and_posts_nothing(room):
    await room.begin()
    for _ in range(2):
        shown = len(room.posted())
        refused = await room.ada("safety resume")
        assert is_refusal(refused)
        assert "no pause" in text(refused)
        assert len(room.posted()) == shown
        await room.ada("safety pause")
        await room.ada("safety resume")


async def test_the_undone_card_shows_all_that_went_back(room):
    await room.begin(room.ada, room.bo, room.cy, room.di)
    await room.ada("rest")
    await room.bo("rest")
    await room.cy("rest")
    rested = text(await room.di("rest", *[1] * 8))
    await room.admin("undo")
    undone = text(room.posted()[-1])
    assert rested.count("\n") > 3
    for words in ("Ada", "Bo", "Cy", "Di", "Pressure 1/6"):
        assert words in rested
        assert words in undone


@pytest.mark.parametrize("restart", [False, True])
async def test_undo_takes_a_revealed_lead_down_and_does_not_repeat_it(room, restart):
    await room.begin()
    await room.admin("lead add", name="The mill", description="The miller did it.")
    await room.admin("lead reveal", name="The mill")
    assert "The miller did it." in text(room.posted())
    if restart:
        await room.restart()
    await room.admin("undo")
    assert "mill" not in everything([*room.posted(), room.board()])
    assert "taken down" in text(room.posted()[-1])

    await room.admin("redo")
    assert text(room.posted()).count("The miller did it.") == 1
    await room.admin("undo")
    assert "mill" not in everything(room.posted())


async def test_the_admin_is_told_of_a_reveal_that_could_not_be_taken_down(room):
    await room.begin()
    await room.admin("lead add", name="The mill")
    await room.admin("lead reveal", name="The mill")
    room.env.inject_error("DELETE", "*", status=403, code=50001, times=None)
    await room.admin("undo")
    assert "could not take down" in text(room.admin.dms())


async def test_a_prompt_in_a_dm_loses_its_buttons_while_its_action_is_undone(room):
    await room.begin()
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)
    assert "Ambush" in labels(room.admin.dms())
    await room.admin("undo")
    assert "Ambush" not in labels(room.admin.dms())
    await room.admin("redo")
    assert "Ambush" in labels(room.admin.dms())


@pytest.mark.parametrize("pace", ["post", "live"])
async def test_at_the_post_pace_a_call_to_anyone_pings_the_players_and_a_pause_the_admin(room, pace):
    def pinged():
        return {person for person in (room.admin, room.ada, room.bo) if f"<@{person.id}>" in last().content}

    def last():
        return room.posted()[-1]

    await room.begin()
    await room.admin("table settings", pace=pace)
    await room.admin("call")
    assert pinged() == ({room.ada, room.bo} if pace == "post" else set())
    for pauser in (room.ada, room.admin):  # or the missing ping would name the Admin
        await pauser("safety pause")
        assert pinged() == ({room.admin} if pace == "post" else set())
        await room.bo("safety resume")


async def test_undo_takes_a_revealed_tag_down(room):
    await room.begin()
    await room.admin("tag add", name="The bomb", length=4, hidden=True)
    await room.admin("tag reveal", name="The bomb")
    assert "bomb" in text(room.posted())
    await room.admin("undo")
    assert "bomb" not in everything([*room.posted(), room.board()])


async def test_undoing_a_revealed_name_does_not_repeat_its_description(room):
    hunt = b'[[anomalies]]\ntype = "ogre"\nname = "Silt"\ndescription = "A mound of wet bells."'
    await room.begin(file=("hunt.toml", hunt))
    await room.admin.fill(await room.admin("anomaly reveal", what="name"))
    assert "wet bells" in text(room.posted())
    await room.admin("undo")
    assert "wet bells" not in everything([*room.posted(), room.board()])


async def test_a_rolls_forms_go_with_its_scene_and_come_back_with_it(room):
    await room.begin()
    card = await room.ada("roll", 4, 3, dice=1, risky=True)
    forms = ["Amend", "Stress…", "Hook…", "Tag…"]
    assert labels(now(room, card)) == forms
    await room.admin("scene")
    assert labels(now(room, card)) == []
    for label in forms:
        assert is_refusal(await room.admin.press(card, label))
    await room.admin("undo")
    assert labels(now(room, card)) == forms


async def test_a_hit_that_can_no_longer_be_amended_loses_its_button(room):
    await room.begin()
    card = await room.ada("stress", amount=2)
    assert labels(now(room, card)) == ["Amend Ada's stress"]
    await room.admin("session end")
    assert labels(now(room, card)) == []


async def test_a_sheet_that_is_filled_in_is_no_longer_offered_for_filling(room):
    await room.admin("hunt start", type="ogre")
    hers, his = await room.ada("hunt join"), await room.bo("hunt join")
    skills = {"best": ["force", "covert"], "worst": ["authority", "interfacing", "connection"]}
    await room.ada.fill(await room.ada.press(hers, "Fill in"), **skills)
    assert labels(now(room, hers)) == []
    assert is_refusal(await room.ada.press(hers, "Fill in"))
    assert "Fill in my sheet" in labels(now(room, his))


async def test_the_end_of_a_hunt_says_whose_pay_waits_on_a_choice(room):
    await room.begin()
    for _ in range(4):
        await room.bo("injury")
    ended = await room.admin("hunt fail")
    assert "**Bo** had yet to choose" in text(ended)
    assert "**Ada** had yet to choose" not in text(ended)
    assert "Bo: defy fate" in labels(await room.bo.press(ended, "My sheet"))
