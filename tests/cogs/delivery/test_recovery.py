"""The bot is killed after an action is stored, and before anything has followed from it."""

import asyncio

from tests.support.discord_table import everything, labels, text


async def stop_following(room):
    await room.client.housekeeper.sign_on()
    room.client.delivery.follow = lambda *_: None
    room.client.housekeeper.sign_off = lambda: asyncio.sleep(0)


async def start_again(room):
    await room.restart()
    await room.client.housekeeper.sign_on()
    running = asyncio.create_task(room.client.housekeeper.run())
    await asyncio.sleep(0)
    await room.client.delivery.settle()
    running.cancel()


def move_prompts(room):
    return [message for message in room.admin.dms() if "Ambush" in labels(message)]


async def test_a_prompt_that_was_still_due_is_sent_once(room):
    await room.begin()
    await room.admin("tension", change=2)
    await stop_following(room)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)  # fills tension, so a move is due
    assert not move_prompts(room)
    await start_again(room)
    assert len(move_prompts(room)) == 1

    await stop_following(room)
    await start_again(room)
    assert len(move_prompts(room)) == 1


async def test_a_prompt_that_was_sent_is_not_sent_again(room):
    await room.begin()
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)
    sent = len(room.admin.dms())
    await stop_following(room)
    await start_again(room)
    assert len(move_prompts(room)) == 1
    assert len(room.admin.dms()) == sent


async def test_a_reveal_that_was_undone_comes_down_and_a_roll_says_so(room):
    await room.begin()
    await room.admin("lead add", name="The mill", description="The miller did it.")
    await room.admin("lead reveal", name="The mill")
    rolled = await room.ada("roll", 5, skill="investigation")
    await stop_following(room)
    await room.admin("undo")
    await room.admin("undo")
    assert "The miller did it." in text(room.posted())
    await start_again(room)
    assert "mill" not in everything(room.posted())
    assert "This was undone" in text(rolled)
