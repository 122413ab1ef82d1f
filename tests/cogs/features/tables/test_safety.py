"""The safety tools name nobody, in the channel or in the database."""

import pytest

from tests.support.discord_table import everything, is_private, is_refusal, labels, text


def anonymous(message, person):
    """Discord shows who caused a reply, so this has to be a message of its own."""
    named = person.member.name in everything(message) or str(person.id) in everything(message)
    return not named and message.interaction_metadata is None and message.reference is None


@pytest.mark.parametrize("by_button", [True, False])
async def test_a_pause_and_its_answer_carry_no_name(room, by_button):
    ada, bo = room.ada, room.bo
    await room.begin()
    before = await room.table()
    assert is_private(await (ada.press(room.board(), "Pause") if by_button else ada("safety pause")))
    pause = room.posted()[-1]
    assert labels(pause) == ["Go on", "Skip ahead"]
    assert anonymous(pause, ada)
    await (bo.press(pause, "Skip ahead") if by_button else bo("safety resume", skip=True))
    assert "skip ahead" in text(room.posted()[-1])
    assert not labels(room.posted()[-1])
    assert anonymous(room.posted()[-1], bo)
    assert await room.table() == before


async def test_who_paused_or_set_a_limit_is_never_stored_or_logged(room, caplog):
    caplog.set_level("DEBUG", "cogs")
    caplog.set_level("DEBUG", "rules")
    caplog.set_level("DEBUG", "bot")
    await room.begin()
    stranger = room.add("Quentin")
    await stranger("safety pause")
    assert is_private(await stranger("safety limit", topic="Spiders"))
    assert anonymous(room.posted()[-1], stranger)
    stored = b"".join(path.read_bytes() for path in room.database.parent.iterdir()) + caplog.text.encode()
    assert b"Spiders" in stored
    assert room.ada.id.to_bytes(8) in stored
    for trace in (b"Quentin", str(stranger.id).encode(), stranger.id.to_bytes(8)):
        assert trace not in stored


async def test_the_briefing_has_the_list_and_only_the_admin_lifts_a_topic(room):
    await room.ada("safety limit", topic="Spiders")
    await room.bo("safety limit", topic="Drowning", handling="off_screen")
    await room.admin("hunt start", type="ogre")
    [briefing] = [message for message in room.posted() if "Briefing" in text(message)]
    for words in ("Spiders", "Drowning", "horror"):
        assert words in text(briefing)
    assert is_refusal(await room.bo("safety limit", topic="spiders", handling="off_screen"))
    assert is_refusal(await room.bo("safety lift", topic="Spiders"))
    await room.admin("safety lift", topic="drown")
    shown = text(await room.cy("safety show"))
    assert "Spiders" in shown
    assert "Drowning" not in shown


async def test_undo_leaves_a_limit_in_place(room):
    await room.begin()
    await room.ada("safety limit", topic="Spiders")
    await room.admin("undo")
    assert "Spiders" in text(await room.ada("safety show"))


async def test_a_pause_straight_after_the_last_one_ended_is_posted(room):
    await room.begin()
    await room.ada.press(room.board(), "Pause")
    await room.admin("safety resume")
    await room.bo.press(room.board(), "Pause")
    assert "asked for a pause" in text(room.posted()[-1])
