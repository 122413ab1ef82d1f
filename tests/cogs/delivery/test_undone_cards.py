"""The card of an undone action says so in words, and says so no longer once the action is redone."""

import pytest

from cogs.cards import INK
from cogs.delivery.posted import remember_words
from cogs.delivery.record import PostedCard, Record
from rules import limits
from rules.events.base import Narrated
from rules.events.scenes import MoveGained
from rules.state.table import Table
from tests.support.discord_table import everything, labels, text

UNDONE = "This was undone."


def now(room, message):
    return next(each for each in room.channel.history() if each.id == message.id)


async def spare(room):
    await room.admin("trauma unveil", number=1)
    await room.admin("scene", kind="execution")
    await room.ada("roll", *[4] * 9, dice=9, risky=False)
    await room.admin("spare")


ACTIONS = {
    "a roll": lambda room: room.ada("roll", 4, dice=1),
    "a spare": spare,
    "a card with no button": lambda room: room.admin("tension"),
    "a vote": lambda room: room.ada("rest"),
    "a call": lambda room: room.admin("call"),
    "a post by the bot": lambda room: room.admin("tag add", name="The gate", length=4),
}


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("action", ACTIONS)
async def test_every_kind_of_card_follows_undo_and_redo(room, action, restart):
    await room.begin()
    await ACTIONS[action](room)
    card = room.posted()[-1]
    first_line = (card.embeds[0].title or card.embeds[0].description).partition("\n")[0]
    if restart:
        await room.restart()

    await room.admin("undo")
    undo = room.posted()[-1]
    assert UNDONE in text(now(room, card))
    assert first_line in text(now(room, card))
    assert now(room, card).embeds[0].colour.value == INK
    assert not labels(now(room, card))
    assert not [words for words in ("Waiting for", "wait for") if words in text(now(room, card))]
    if restart:
        await room.restart()

    await room.admin("redo")
    redo = room.posted()[-1]
    assert "redone. It counts" in text(now(room, card)).replace("*", "")
    assert "This undo was taken back" in text(now(room, undo))
    assert "/redo" not in text(now(room, undo))
    assert "undone" not in text(redo)

    await room.admin("undo")
    assert [UNDONE in text(now(room, each)) for each in (card, redo)] == [True, True]


async def test_only_the_undone_action_is_marked(room):
    await room.begin()
    await room.admin("tension")
    await room.admin("tension")
    await room.admin("undo")
    assert [UNDONE in text(each) for each in room.posted()[-3:]] == [False, True, False]


async def test_a_plain_text_card_says_so_too(room):
    await room.begin()
    await room.admin("table settings", plain=True)
    await room.admin("tension")
    card = room.posted()[-1]
    await room.admin("undo")
    assert not now(room, card).embeds
    assert UNDONE in now(room, card).content
    assert "Tension 1/3" in now(room, card).content


async def test_a_private_undo_leaves_no_public_trace(room):
    await room.begin()
    await room.admin("call")
    await room.admin("tag add", name="The bomb", length=4, hidden=True)
    before = everything([*room.posted(), room.board()]), [each.edited_at for each in room.posted()]
    for command in ("undo", "redo"):
        await room.admin(command)
        assert (
            everything([*room.posted(), room.board()]),
            [each.edited_at for each in room.posted()],
        ) == before


async def test_a_prompt_in_a_dm_says_that_it_was_undone_until_it_is_redone(room):
    await room.begin()
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, dice=1, risky=True)
    before = everything(room.admin.dms()[-1])
    await room.admin("undo")
    assert UNDONE in text(room.admin.dms()[-1])
    await room.admin("redo")
    assert everything(room.admin.dms()[-1]) == before


async def test_hidden_actions_do_not_age_a_card(room, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_DEPTH", 3)
    await room.begin()
    card = (await room.admin("tension")).response
    for number in range(4):
        await room.admin("tag add", name=f"Bomb {number}", length=4, hidden=True)
    assert card.id in (await room.client.delivery.recall(room.channel.id)).cards
    for _ in range(3):
        await room.ada("stress", amount=1)
    assert card.id not in (await room.client.delivery.recall(room.channel.id)).cards


async def test_an_undone_card_has_the_admins_button_that_redoes_it_in_its_turn(room):
    await room.begin()
    await room.ada("stress", amount=1)
    await room.ada("stress", amount=2)
    later, earlier = [(await room.admin("undo")).response for _ in range(2)]
    await room.restart()
    assert "Only the Admin" in text(await room.ada.press(earlier, "redo it"))
    assert "comes back first" in text(await room.admin.press(later, "redo it"))
    assert "Stress 1/6" in text(await room.admin.press(earlier, "redo it"))
    assert not labels(now(room, earlier))
    assert "Stress 3/6" in text(await room.admin.press(later, "redo it"))


async def test_only_an_action_that_the_table_sees_takes_the_redo_button_away(room):
    await room.begin()
    await room.ada("stress", amount=1)
    undone = (await room.admin("undo")).response
    await room.admin("tag add", name="The flood", length=4, hidden=True)
    assert labels(now(room, undone)) == ["Admin: redo it"]
    assert "nothing to redo" in text(await room.admin.press(undone, "redo it"))
    await room.bo("stress", amount=1)
    assert not labels(now(room, undone))
    assert "Undone" in text(now(room, undone))


async def test_the_restore_list_speaks_the_books_words_but_keeps_names_as_they_are(room):
    await room.begin()
    await room.admin("table settings", vocabulary="book")
    await room.admin("lead add", name="The anomaly's tag")
    await room.admin("lead remove", name="The anomaly's tag")
    for host in ("Edwin", "Tilly"):
        await room.admin("anomaly edit", host=host)
    listed = text(await room.admin("restore"))
    assert "the Sin's host" in listed
    assert "lead “The anomaly's tag”" in listed


def test_words_that_are_told_again_keep_their_title_and_hold_nothing_private():
    record = Record(cards={1: PostedCard(channel=2, request=3, step=0, kind="")})
    events = [Narrated(text="The lamps go out."), MoveGained(id="a", custom=[])]
    remember_words(record, 3, events, Table(2, 4), as_text=False)
    [part] = record.cards[1].parts
    assert part.title == "The Admin narrates"
    assert "tension move" not in str(part)
