"""A card that waits for something says so no longer once that is settled, by whatever route."""

import re

import pytest

from tests.support.discord_table import is_private, labels, messages_of, text


def now(room, message):
    return text(next(each for each in room.channel.history() if each.id == message.id))


async def fight(room):
    await room.admin("scene", kind="execution")
    await room.ada("roll", 4, 1, dice=1)


async def threat(room):
    await fight(room)
    await room.admin("reaction", kind="threat")


async def severe(room):
    await fight(room)
    await room.admin("reaction", kind="severe")


async def roll_past_a_call(room):
    await room.admin("call", hard=True)
    await room.ada("roll", 4, dice=1, hard=False)


async def overflow(room):
    await room.ada("strain", amount=10)
    await room.admin("tension")  # it overflows as the scene ends


async def dying(room):
    for _ in range(4):
        await room.ada("injury")


# How each wait begins, the words that say so, and the ways in which it ends.
WAITS = {
    "vote": (
        lambda room: room.ada("rest"),
        "Waiting for",
        {
            "agreed": lambda room: room.bo("rest", 1, 1, 1, 1),
            "declined": lambda room: room.bo("rest", agree=False),
            "overridden": lambda room: room.admin("rest", 1, 1, 1, 1),
            "the last voter goes away": lambda room: room.bo("hunt away", 1, 1),
            "next scene": lambda room: room.admin("scene"),
            "end of the hunt": lambda room: room.admin("hunt fail"),
        },
    ),
    "call": (
        lambda room: room.admin("call", who=room.ada),
        "The roll is",
        {
            "answered": lambda room: room.ada("roll", 4, dice=1),
            "withdrawn": lambda room: room.admin("call", withdraw="all"),
            "replaced": lambda room: room.admin("call", who=room.ada, hard=True),
            "next scene": lambda room: room.admin("scene"),
        },
    ),
    "reminder": (roll_past_a_call, "still open", {"answered": lambda room: room.bo("roll", 4, dice=1)}),
    "reaction": (
        fight,
        "is open",
        {
            "dismissed": lambda room: room.admin("reaction", kind="dismiss"),
            "amended away": lambda room: room.admin("amend", risky=False),
            "next scene": lambda room: room.admin("scene", kind="ordinary"),
        },
    ),
    "threat": (
        threat,
        "Unless someone stops it",
        {
            "landed": lambda room: room.admin("threat land"),
            "negated": lambda room: room.bo("negate", 6, dice=1, risky=False),
            "next scene": lambda room: room.admin("scene", kind="ordinary"),
        },
    ),
    "dying": (
        dying,
        "has to choose",
        {
            "defied": lambda room: room.ada("defy"),
            "accepted": lambda room: room.ada("defy", die=True, sure=True),
            "amended away": lambda room: room.admin("amend", who=room.ada, harm=0),
        },
    ),
    "overflow": (
        overflow,
        "has to choose",
        {"given up": lambda room: room.ada("overflow", choice="give_up", sure=True)},
    ),
    "severe attack": (
        severe,
        "It rolls six dice",
        {
            "rolled": lambda room: room.admin("severe roll", *[2] * 6, met="0"),
            "next scene": lambda room: room.admin("scene", kind="ordinary"),
        },
    ),
}


@pytest.mark.parametrize(("wait", "ending"), [(wait, ending) for wait in WAITS for ending in WAITS[wait][2]])
async def test_a_card_waits_only_while_the_table_does(room, wait, ending):
    begin, words, endings = WAITS[wait]
    await room.begin()
    await begin(room)
    card = room.posted()[-1]
    waiting = now(room, card)
    assert words in waiting
    await endings[ending](room)
    settled = now(room, card)
    assert words not in settled
    await room.restart()
    await room.admin("undo")
    assert now(room, card) == waiting
    await room.admin("redo")
    assert now(room, card) == settled


async def test_a_vote_keeps_to_one_card_and_names_only_those_who_are_awaited(room):
    await room.begin(room.ada, room.bo, room.cy, room.di)
    vote = (await room.ada("rest")).response
    assert is_private(await room.bo("rest"))
    assert "**Agreed:** Ada, Bo\n**Waiting for:** Cy, Di" in now(room, vote)
    await room.admin("undo")
    assert "**Agreed:** Ada\n**Waiting for:** Bo, Cy, Di" in now(room, vote)
    await room.cy("hunt away")
    await room.di.press(vote, "Agree")
    assert now(room, vote).endswith("**Agreed:** Ada, Di\n**Waiting for:** Bo")
    await room.bo.press(vote, "Agree", *[1] * 6)
    assert "Everyone agreed" in now(room, vote)


@pytest.mark.parametrize("command", ["hunt away", "hunt leave"])
async def test_a_vote_does_not_say_that_someone_who_only_went_away_agreed(room, command):
    await room.begin()
    vote = (await room.ada("rest")).response
    await room.bo(command, 1, 1)
    assert "Those still here had agreed" in now(room, vote)
    assert "Everyone agreed" not in now(room, vote)


async def test_the_debrief_names_only_those_who_have_yet_to_answer(room):
    await room.begin()
    card = (await room.admin("session end")).response
    await room.ada("debrief", agenda=True)
    assert "wait for Bo." in now(room, card)
    await room.bo("debrief", agenda=True)
    assert "wait for" not in now(room, card)


async def test_an_old_card_does_not_wait_again_when_the_like_happens_again(room):
    await room.begin()
    await dying(room)
    first = room.posted()[-1]
    await room.ada("defy")
    await room.ada("overflow", 1, 2, 1)
    while "is dying" not in text(await room.ada("injury")):
        pass
    assert "**Ada was dying,** and defied fate." in now(room, first)


async def test_by_post_the_board_says_since_when_it_has_waited(room):
    await room.begin()
    await fight(room)
    await room.admin("call")
    assert "<t:" not in text(room.board())
    await room.admin("table settings", pace="post")
    stamps = re.findall(r"(Yet to act|Reaction #1|Called to roll).* · <t:(\d+):R>", text(room.board()))
    assert len(stamps) == 3
    assert all(abs(int(stamp) - room.board().created_at.timestamp()) < 60 for _, stamp in stamps)


async def test_both_cards_say_that_the_admin_overrode_a_vote(room):
    await room.begin()
    vote = (await room.ada("rest")).response
    rested = await room.admin.press(vote, "Agree to rest", 1, 1, 1, 1)
    for words in (text(rested), now(room, vote)):
        assert "The Admin overrode the vote" in words
        assert "an answer from Bo" in words
    assert "overrode" not in text(await room.admin("rest", 1, 1, 1, 1))


async def test_a_choice_that_the_admin_makes_for_a_player_says_so(room):
    await room.begin()
    assert "The Admin did this for Ada." in text(await room.admin("roll", 4, dice=1, who=room.ada))
    assert "did this for" not in text(await room.admin("stress", amount=1, who=room.ada))
    assert "did this for" not in text(await room.ada("roll", 4, dice=1, who=room.ada))
    for _ in range(4):
        dying = await room.ada("injury")
    assert "The Admin did this for Ada." in text(await room.admin.press(dying, "defy fate"))


async def test_an_amended_rolls_card_shows_the_amended_result_until_that_is_undone(room):
    await room.begin()
    card = (await room.ada("roll", 4, dice=1)).response
    assert "is amended" in text(await room.admin("amend", hard=True))
    assert "**no success** (was 1)" in now(room, card)
    assert "**1 success**" not in now(room, card)
    await room.admin("undo")
    assert "**1 success**" in now(room, card)


async def test_every_card_of_a_pause_says_that_it_is_over(room):
    await room.begin()
    await room.ada("safety pause")
    await room.bo("safety pause")
    pauses = room.posted()[-2:]
    await room.restart()
    for shown in (room.board(), await room.ada("help"), await room.ada("hunt board")):
        assert "**Paused.**" in text(shown)
    assert "1 success" in text(await room.ada("roll", 4, dice=1))
    await room.cy.press(pauses[0], "Go on")
    assert not [each for each in pauses if "asked for a pause" in now(room, each)]
    assert "Paused" not in text([room.board(), await room.ada("help")])


async def test_a_tension_move_in_a_dm_says_when_it_is_spent_and_its_words_have_a_heading(room):
    await room.begin()
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, dice=1, risky=True)
    await room.admin("move", move="domain", say="The lights go out.")
    assert "You have a tension move" not in text(room.admin.dms())
    assert "Ambush" not in labels(room.admin.dms())
    assert text(room.posted()[-1]) == "🔥 The Admin makes a tension move\n> The lights go out."


async def test_a_rounds_card_is_edited_only_once_the_round_is_over(room):
    await room.begin()
    card = (await room.admin("scene", kind="execution")).response
    await room.ada("roll", 4, dice=1, risky=False)
    assert "One action each, in any order: Ada, Bo." in now(room, card)
    await room.restart()
    await room.bo("flee")
    second = (await room.admin("round")).response
    assert "This round is over" in now(room, card)
    assert "One action each" not in now(room, card)
    assert "in any order: Ada." in now(room, second)


async def test_a_call_to_everyone_names_only_those_who_have_yet_to_roll(room):
    await room.begin()
    card = (await room.admin("call", everyone=True)).response
    await room.ada("roll", 4, dice=1)
    assert "once each: Bo." in now(room, card)


async def test_whoever_is_paid_late_is_no_longer_listed_as_not_paid(room):
    await room.begin(room.ada, room.bo, room.cy)
    await room.admin("hunt fail")
    await room.begin(room.ada)
    card = (await room.admin("hunt fail")).response
    await room.admin("hunt squad", add=room.bo)
    assert re.findall(r"not paid: (\w+)", now(room, card)) == ["Cy"]


async def test_a_hint_goes_and_comes_back_with_the_button_that_it_points_to(room):
    await room.begin()
    await room.admin("tag add", name="The gate", length=4)
    card = (await room.ada("roll", 4, 3, dice=1, risky=True)).response
    hints = "can press Amend", "may set a consequence"
    assert all(hint in now(room, card) for hint in hints)
    await room.admin("tension")
    assert not any(hint in now(room, card) for hint in hints)
    await room.admin("undo")
    assert all(hint in now(room, card) for hint in hints)


async def test_a_redone_cards_first_copy_does_not_call_its_open_wait_closed(room):
    await room.begin()
    card = (await room.ada("rest")).response
    await room.admin("undo")
    await room.admin("redo")
    assert "vote is over" not in now(room, card)
    assert "Waiting for" not in now(room, card)


async def test_a_foes_question_that_one_admin_answers_is_closed_in_the_others_dm(room):
    await room.admin("hunt start", prepared="The Night Service")
    await room.admin("hunt coadmin", user=room.cy)
    await room.ada("hunt join")
    await room.bo("hunt join")
    asked = await room.admin("scene")
    assert "Pick whom it is for" in text(room.cy.dms())
    await room.admin.press(asked, "Doe · Ada")
    assert "Pick whom it is for" not in text(room.cy.dms())
    assert "This question is closed: The Catching of the Doe." in text(room.cy.dms())


async def test_a_card_of_several_messages_says_that_its_wait_is_over_and_loses_no_other_word(room):
    players = [room.add(f"{number:02} " + "*" * 28) for number in range(20)]
    await room.admin("table settings", plain=True)
    await room.begin(*players)
    pages = messages_of(await room.admin("hunt fail"))
    assert len(pages) > 1
    paid = text(pages).partition("The XP questions wait")[0]
    for player in players:
        await player("debrief", agenda=False)
    after = "\n".join(now(room, page) for page in pages)
    assert "The XP questions wait" not in after
    assert after.startswith(paid + "The XP questions are closed.")
