"""Rolling a hunt in Discord, as an Admin with nothing prepared would."""

from functools import partial
from random import Random

import pytest

from tests.support.discord_table import is_private, is_refusal, labels, open_thread, text


@pytest.fixture(autouse=True)
def _seeded_dice(room):
    room.dice.otherwise = partial(Random(1).randint, 1, 6)


async def prepared(room):
    [plan] = (await room.table()).prepared().values()
    return plan


async def test_a_table_with_nothing_is_playing_in_three_interactions(room):
    admin = room.admin
    card = await admin.press(await admin("hunt start"), "Roll a random hunt")
    plan = await prepared(room)
    [profile] = plan.anomalies
    assert is_private(card)
    assert profile.name in text(card)
    assert not room.posted()

    await admin.press(card, "Start this hunt")
    briefing = text(room.posted())
    assert plan.title in briefing
    assert [lead.name in briefing for lead in plan.leads[:2]] == [True, True]
    assert profile.name not in briefing
    assert profile.name in text(admin.dms())


async def test_the_command_takes_a_type_and_a_cat(room):
    card = text(await room.admin("hunt prep", random=True, type="lord", cat=4))
    assert "Lord" in card
    assert "CAT 4" in card


@pytest.mark.parametrize("other", [{"homebrew": "Moth"}, {"prepared": "Next"}])
async def test_an_option_that_a_roll_cannot_use_is_refused(room, other):
    assert is_refusal(await room.admin("hunt prep", random=True, **other))
    assert not (await room.table()).prepared()


async def test_a_player_cannot_roll_at_an_admins_table(room):
    await room.begin()
    assert "Only the Admin" in text(await room.ada("hunt prep", random=True))


async def test_every_part_in_the_menu_is_rolled_again_on_the_same_page(room):
    card = await room.admin("hunt prep", random=True)
    for part in (
        "The whole hunt",
        "The story",
        "The setting",
        "The leads",
        "The domains",
        "The name",
        "The clock",
    ):
        before = await prepared(room)
        card = await room.admin.press(card, part)
        assert f"Rolled: {part.lower()}" in text(card)
        assert "Start this hunt" in labels(card)
        assert await prepared(room) != before


async def test_a_roll_asks_before_it_replaces_an_edit_and_restore_brings_that_back(room):
    admin = room.admin
    card = await admin("hunt prep", random=True)
    await admin("anomaly edit", name="Gloam")
    asked = await admin.press(card, "The story")
    assert "would replace what you wrote: the anomaly's name" in text(asked)
    assert "Gloam" not in text(await admin.press(asked, "Replace mine too"))
    await admin.press(await admin("restore"), (await prepared(room)).title)
    assert (await prepared(room)).anomalies[0].name == "Gloam"


async def test_a_random_hunt_is_played_along_its_trails_to_the_end(room):
    admin = room.admin
    await admin.press(await admin("hunt prep", random=True), "Start this hunt")
    await room.ada("hunt join")
    await admin("scene")
    plan = (await room.table()).hunt.plan
    for lead in plan.leads:
        if not lead.opening:
            await admin("lead reveal", name=lead.name)
    await admin("trauma reveal", number=1)
    await admin("summon", means="host")
    await admin("anomaly slash", change=12)
    await admin("execute")

    assert [past.case for past in (await room.table()).game.past] == [plan.rolled.case]
    posted = text(room.posted())
    assert all(lead.name in posted for lead in plan.leads)
    assert not any(lead.notes[:40] in posted for lead in plan.leads)


async def test_a_thread_takes_its_channels_safety_list_before_it_rolls(room):
    await room.ada("safety limit", topic="spiders")
    thread = await open_thread(room)
    assert "comes with the type: insects" in text(
        await room.admin("hunt prep", random=True, type="centipede", channel=thread)
    )
