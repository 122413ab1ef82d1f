"""Rolling a hunt in Discord, as an Admin with nothing prepared would."""

import re
from functools import partial
from random import Random

import pytest

from rules.data.stories import read_case
from tests.support.discord_table import everything, is_private, is_refusal, labels, open_thread, text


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


async def test_a_hunt_that_was_rolled_before_a_topic_was_ruled_out_waits_for_the_admin(room):
    card = await room.admin("hunt prep", random=True, type="centipede", cat=2)
    await room.ada("safety limit", topic="no bugs please")
    await room.ada("safety limit", topic="zeppelins")
    before = text(room.posted())
    asked = await room.admin.press(card, "Start this hunt")
    assert is_private(asked)
    assert "seems to touch the safety list: no bugs please." in text(asked)
    assert text(room.posted()) == before
    assert (await room.table()).game.hunt is None

    await room.admin.press(asked, "Start it anyway")
    assert (await room.table()).game.running


async def test_a_hunt_that_was_rolled_with_the_safety_list_in_mind_starts_at_once(room):
    await room.admin("hunt prep", type="ogre", title="Mine")
    await room.ada("safety limit", topic="insects, drowning and hospitals")
    await room.admin.press(await room.admin("hunt prep", random=True), "Start this hunt")
    assert (await room.table()).game.running


async def test_the_admin_alone_is_told_when_a_topic_ruled_out_at_the_briefing_touches_the_hunt(room):
    await room.admin.press(await room.admin("hunt prep", random=True, type="centipede"), "Start this hunt")
    await room.ada("safety limit", topic="zeppelins")
    assert "seems to touch" not in text(room.admin.dms())
    reply = await room.ada("safety limit", topic="insects")
    [warning] = [text(each) for each in room.admin.dms() if "seems to touch" in text(each)]
    assert "insects" in warning
    assert "Ada" not in warning
    assert "seems to touch" not in text(reply) + text(room.posted())


@pytest.mark.parametrize("chosen_first", [True, False])
async def test_rolled_prose_has_the_tables_words_whenever_they_are_chosen(room, chosen_first):
    if chosen_first:
        await room.admin("table settings", vocabulary="book")
    await room.admin("hunt prep", random=True, type="toad")
    await room.admin("lead add", name="Mine", notes="My own anomaly")
    await room.admin("hunt start")
    if not chosen_first:
        await room.admin("table settings", vocabulary="book")
    words = " ".join(each.public + each.notes for each in (await room.table()).hunt.plan.passages())
    assert "the Sin" in words.replace("The", "the")
    assert re.findall(r"(?:My own )?(?:anomaly|executioner)", words) == ["My own anomaly"]


async def test_leads_rolled_during_play_are_not_posted_unread(room):
    await room.begin()
    before = text(room.posted())
    rolled = await room.admin.press(await room.admin("anomaly sheet"), "Roll what it lacks")
    hunt = (await room.table()).hunt
    assert text(room.posted()) == before
    assert not hunt.found
    first = next(lead for lead in hunt.plan.leads if lead.opening)
    assert f"reveal them to begin: {first.name}" in text(rolled)


async def test_an_answer_that_was_touched_up_keeps_the_storys_own_clues(room):
    card = await room.admin("hunt prep", random=True)
    before = await prepared(room)
    answer = before.anomalies[0].traumas[0].answer.replace(" ", " really ", 1)
    await room.admin("trauma set", number=1, answer=f"{answer} It was a Tuesday.")
    await room.admin.press(card, "The leads")
    names = {lead.name for lead in (await prepared(room)).leads}
    assert {lead.name for lead in read_case(before.rolled.case).leads} <= names


async def test_keeping_ones_own_name_is_no_dead_end(room):
    card = await room.admin("hunt prep", random=True)
    await room.admin("anomaly edit", name="Rex")
    kept = await room.admin.press(await room.admin.press(card, "The name"), "Keep mine")
    assert not is_refusal(kept)
    assert "**Rex**" in text(kept)


async def test_a_new_story_is_not_announced_under_the_old_title(room):
    card = await room.admin("hunt prep", random=True)
    old = (await prepared(room)).title
    assert old not in text(await room.admin.press(card, "The story"))


async def test_restore_quotes_words_and_never_an_id(room):
    card = await room.admin("hunt prep", random=True)
    [clock] = (await prepared(room)).clocks
    await room.admin.press(card, "The clock")
    listed = text(await room.admin("restore"))
    assert clock.id not in listed
    assert f"Was: {clock.notes[:15]}" in listed


async def test_names_that_hold_a_comma_are_listed_with_semicolons(room):
    await room.admin("hunt start", type="hound")
    for name in ("Rile Against Heaven", "Turning Blades, I Laughed at Their Brittleness"):
        await room.admin("anomaly entry", kind="domains", name=name)
    assert "Rile Against Heaven; Turning Blades, I" in text(await room.admin("anomaly panel"))


@pytest.mark.parametrize("part", ["The setting", "The leads"])
async def test_a_clock_that_was_rolled_again_stays_at_its_lead_through_other_rolls(room, part):
    card = await room.admin("hunt prep", random=True)
    await room.admin.press(card, "The clock")
    [clock] = (await prepared(room)).clocks
    await room.admin.press(card, part)
    plan = await prepared(room)
    assert (plan.clocks, plan.leads[0].clocks) == ([clock], [clock.id])


async def test_a_hunt_offers_to_roll_a_part_again_only_once_something_has_been_rolled(room):
    blank = await room.admin("hunt prep", type="ogre", title="Next")
    assert "Roll a part again" not in labels(blank)
    page = await room.admin.press(blank, "Roll a part at random")
    assert "Roll a part again" not in everything(page)
    await room.admin.press(page, "The name")
    assert "Roll a part again" in labels(await room.admin("hunt prep", prepared="Next"))
