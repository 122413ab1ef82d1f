"""An answer is written into the card that asked, and a card can gain a button.

These tests tell a roll and its reaction in words of their own, so that they depend on no feature's wording.
"""

import pytest

from cogs.cards import TELLERS, Upload
from rules.events.fights import Reacted, ReactionOpened
from rules.features.fights.defences import Counter
from rules.features.fights.reacting import React
from rules.features.joining import Join
from tests.support.discord_table import is_private, labels, text


@pytest.fixture
async def asked(room, monkeypatch):
    """The card of Ada's roll in a fight, whose reaction is open."""

    def ask(card, event):
        card.topics.append("question")
        with card.section("state"):
            card.line("It is open.")
            card.hint("Answer it.")
            card.button("Always there", Join())
        card.line("The last line.")
        card.button("Dismiss", React(kind="dismiss", roll=event.offer.id))
        card.later_button("Counter now", Counter(trauma=1, roll=event.offer.id))

    def answer(card, event):
        card.continues = "question"
        with card.section("state"):
            card.line("It is settled.")
        card.line("An added line.")
        card.button("Added button", Join(fresh=True))

    monkeypatch.setitem(TELLERS, ReactionOpened, ask)
    monkeypatch.setitem(TELLERS, Reacted, answer)
    await room.begin()
    await room.admin("scene", kind="execution")
    return await room.ada("roll", 4, 3, dice=1)


def now(room, seen):
    return next(each for each in room.channel.history() if each.id == seen.response.id)


def assert_answered(card):
    assert "It is settled.\nThe last line.\nAn added line." in text(card)
    assert "It is open." not in text(card)
    assert "Answer it." not in text(card)
    assert "Added button" in labels(card)
    assert not {"Always there", "Dismiss"} & set(labels(card))


@pytest.mark.parametrize("restart", [False, True])
async def test_a_press_on_the_card_updates_it_and_posts_nothing(room, asked, restart):
    if restart:
        await room.restart()
    posts = len(room.posted())
    answer = await room.admin.press(asked, "Dismiss")
    assert answer.response.id == asked.response.id
    assert not answer.followups
    assert len(room.posted()) == posts
    assert_answered(now(room, asked))


@pytest.mark.parametrize("restart", [False, True])
async def test_a_command_updates_it_and_is_acknowledged_in_private(room, asked, restart):
    if restart:
        await room.restart()
    posts = len(room.posted())
    answer = await room.admin("reaction", kind="dismiss")
    assert is_private(answer)
    assert f"/{room.guild.id}/{room.channel.id}/{asked.response.id})" in text(answer)
    assert len(room.posted()) == posts
    assert_answered(now(room, asked))


async def test_the_answer_is_posted_anew_if_the_card_is_gone(room, asked):
    await room.client.get_channel(room.channel.id).get_partial_message(asked.response.id).delete()
    await room.admin("reaction", kind="dismiss")
    assert "It is settled.\nAn added line." in text(room.posted()[-1])


async def test_undo_puts_the_words_and_controls_back_and_redo_the_answer(room, asked):
    before = text(now(room, asked)), labels(now(room, asked))
    await room.admin.press(asked, "Dismiss")
    await room.admin("undo")
    assert (text(now(room, asked)), labels(now(room, asked))) == before
    await room.admin("redo")
    assert_answered(now(room, asked))


async def test_an_undone_card_says_so_and_its_redone_card_takes_the_answer(room, asked):
    await room.admin.press(asked, "Dismiss")
    await room.admin("undo")
    await room.admin("undo")
    assert "This was undone" in text(now(room, asked))
    assert not labels(now(room, asked))
    await room.admin("redo")
    redone = room.posted()[-1].id
    await room.admin("redo")
    assert_answered(next(each for each in room.posted() if each.id == redone))


async def test_a_card_gains_a_button_while_the_state_allows_it(room, asked):
    assert "Counter now" not in labels(asked)
    await room.admin("trauma reveal", number=1)
    assert "Counter now" in labels(now(room, asked))
    await room.admin("undo")
    assert "Counter now" not in labels(now(room, asked))


async def test_a_forgotten_players_words_leave_the_record(room, asked):
    assert b"Ada" in await room.client.records.delivery(room.channel.id)
    await room.ada.press(await room.ada("forget-me"), "Forget")
    assert b"Ada" not in await room.client.records.delivery(room.channel.id)


async def test_an_answer_that_calls_someone_is_posted_and_the_card_still_stops_misleading(
    room, asked, monkeypatch
):
    answer = TELLERS[Reacted]
    monkeypatch.setitem(
        TELLERS, Reacted, lambda card, event: answer(card, event) or card.pings.append(room.bo.id)
    )
    posted = await room.admin.press(asked, "Dismiss")
    assert posted.response.id != asked.response.id
    assert f"<@{room.bo.id}>" in posted.response.content
    assert "It is settled." in text(now(room, asked))
    assert "An added line." not in text(now(room, asked))
    assert not {"Always there", "Added button"} & set(labels(now(room, asked)))


async def test_a_pick_on_a_private_card_updates_the_public_one(room, asked):
    posts = len(room.posted())
    panel = await room.admin("anomaly panel")
    opened = await room.admin.press(panel, "Answer reaction")
    assert is_private(await room.admin.press(opened, "Dismiss"))
    assert len(room.posted()) == posts
    assert_answered(now(room, asked))


@pytest.mark.parametrize("by_button", [True, False])
async def test_the_cards_picture_is_kept_and_not_sent_again(room, asked, monkeypatch, by_button):
    ask = TELLERS[ReactionOpened]

    def ask_with_a_picture(card, event):
        ask(card, event)
        card.upload = Upload("scene.png", b"pixels", "The scene")

    await room.admin("undo")
    monkeypatch.setitem(TELLERS, ReactionOpened, ask_with_a_picture)
    pictured = await room.ada("roll", 4, 3, dice=1)
    [picture] = now(room, pictured).attachments
    await (room.admin.press(pictured, "Dismiss") if by_button else room.admin("reaction", kind="dismiss"))
    assert_answered(now(room, pictured))
    assert [each.id for each in now(room, pictured).attachments] == [picture.id]
    assert "scene.png" in now(room, pictured).embeds[0].image.url
