"""Each hunt has a squad, and only its squad votes, is on the board and is paid."""

from pathlib import Path

import pytest

from rules import limits
from rules.context import Actor
from rules.features.hunts import FailHunt, StartHunt
from rules.features.joining import Join, Leave, SameSquad
from rules.features.tables.moving import ImportTable
from rules.files.table_file import read_table
from rules.refusal import Refusal
from tests.support.discord_table import is_private, is_refusal, labels, text
from tests.support.engine_table import ADMIN, HERE, hosting


async def win(room):
    """Which pays 5 scrip."""
    await room.admin("scene", kind="execution")
    await room.admin("anomaly slash", change=30)
    return await room.admin("execute")


def last_briefing(room):
    return [message for message in room.posted() if "Briefing" in text(message)][-1]


async def careers(room):
    cast = await room.client.engine.cast(room.guild.id)
    return {
        each.sheet.name: (each.sheet.missions, each.sheet.scrip, len(each.sheet.debriefs)) for each in cast
    }


@pytest.fixture
async def briefing(room):
    """Of a second hunt. Ada, Bo and Cy won the first."""
    await room.begin(room.ada, room.bo, room.cy)
    await win(room)
    await room.admin("hunt start", type="idol")
    return last_briefing(room)


async def test_only_those_who_join_or_act_are_paid(room, briefing):
    assert "Last time: Ada, Bo, Cy" in text(briefing)
    assert "Nobody has joined yet" in text(room.board())
    await room.ada.press(briefing, "Join")
    await room.admin("scene")
    assert "**Bo** joins the hunt" in text(await room.bo("roll", 4, skill="force"))
    assert "Cy" not in text(room.board())
    assert "not paid: Cy" in text(await win(room))
    assert await careers(room) == {"Ada": (2, 10, 2), "Bo": (2, 10, 2), "Cy": (1, 5, 1)}


@pytest.mark.parametrize(
    ("command", "dice", "options"),
    [("roll", [4, 4], {"dice": 2}), ("stress", [], {"amount": 1}), ("burst", [], {}), ("hunt away", [], {})],
)
async def test_any_way_of_taking_part_joins(room, briefing, command, dice, options):
    await room.cy(command, *dice, **options)
    await win(room)
    assert (await careers(room))["Cy"] == (2, 10, 2)


async def test_the_admin_can_play_for_a_group_that_presses_nothing(room, briefing):
    await room.admin("stress", amount=1, who=room.ada)
    await room.admin("call", who=room.bo)
    assert [sheet.name for sheet in (await room.table()).game.squad()] == ["Ada", "Bo"]


async def test_looking_and_rolling_in_secret_join_nobody(room, briefing):
    before = len(room.posted())
    assert "not in this squad" in text(await room.ada("sheet show"))
    assert is_private(await room.ada("roll", 4, skill="force", secret=True))
    assert len(room.posted()) == before
    assert (await room.table()).game.squad() == []


async def test_votes_rounds_and_rests_go_by_the_squad(room, briefing):
    await room.ada("hunt join")
    await room.bo("hunt join")
    await room.admin("scene")
    assert "**Waiting for:** Bo" in text(await room.ada("rest"))
    rested = text(await room.bo("rest", 1, 1, 1, 1))  # two dice each, and none for Cy
    assert "The group rests" in rested
    await room.admin("scene", kind="conflict")
    assert "**Yet to act:** Ada, Bo\n" in text(room.board()) + "\n"


async def test_same_squad_is_the_admins_and_works_once(room, briefing):
    assert is_refusal(await room.ada.press(briefing, "Same squad"))
    await room.admin.press(briefing, "Same squad")
    assert is_refusal(await room.admin("hunt squad"))
    assert not [label for label in labels(room.posted()) if "Same squad" in label]
    await win(room)
    assert set((await careers(room)).values()) == {(2, 10, 2)}


async def test_the_debrief_adds_someone_who_was_left_out_and_pays_once(room, briefing):
    await room.ada("hunt join")
    await room.bo("hunt join")
    await room.bo("stress", amount=99)
    await room.bo("defy", die=True, sure=True)
    await room.admin("session recovered")
    ended = await win(room)
    assert is_refusal(await room.cy.press(ended, "Cy"))
    await room.admin.press(ended, "Cy")
    assert is_refusal(await room.admin("hunt squad", add=room.cy))
    assert is_refusal(await room.admin("hunt squad", add=room.ada))
    paid = await careers(room)
    assert paid["Cy"] == paid["Ada"] == (2, 11, 2)  # 5 a hunt, and 1 for the body
    await room.admin("undo")
    assert (await careers(room))["Cy"] == (1, 5, 1)


async def test_whoever_joins_between_hunts_is_in_the_next(room):
    await room.begin()
    await win(room)
    await room.ada("hunt join")
    await room.cy("hunt join")
    await room.admin("hunt start", type="idol")
    assert "In already: Ada, Cy\nLast time: Bo" in text(last_briefing(room))


async def test_someone_who_missed_a_hunt_is_put_away_whole(room, briefing):
    await room.ada("hunt join")
    await win(room)
    await room.admin("hunt start", type="toad")
    assert list((await room.table()).game.sheets) == [room.ada.id]
    await room.admin("undo")
    assert len((await room.table()).game.sheets) == 3
    await room.admin("redo")
    await room.bo.press(await room.bo("roll", skill="force"), "Join")
    await room.admin("hunt squad", add=room.cy)
    await win(room)
    assert await careers(room) == {"Ada": (2, 10, 2), "Bo": (2, 10, 2), "Cy": (2, 10, 2)}


async def test_an_admin_cannot_draft_a_character_from_another_table(room, briefing):
    other = room.guild.create_text_channel("other")
    await room.di("hunt start", type="toad", channel=other)
    await room.cy("hunt join", channel=other)
    assert is_refusal(await room.admin("hunt squad", add=room.cy))
    assert room.cy.id in (await room.table(other)).game.sheets


async def test_a_campaign_that_is_carried_into_a_new_hunt_brings_no_squad(room):
    await room.begin()
    await win(room)
    other = room.guild.create_text_channel("other")
    await room.admin.press(await room.admin("hunt start", type="toad", channel=other), "Carry over")
    assert (await room.table(other)).game.squad() == []
    await room.admin.press(room.posted(other)[-1], "Same squad")
    assert len((await room.table(other)).game.squad()) == 2


async def test_the_limit_is_on_a_squad_and_a_table_keeps_two_at_most():
    players = [Actor(800_000_000_000_000_000 + number, f"Player {number}") for number in range(100)]
    async with hosting() as host:
        for first in range(0, 100, limits.EXECUTIONERS):
            await host.do(ADMIN, StartHunt(type="ogre"))
            for player in players[first : first + limits.EXECUTIONERS]:
                await host.do(player, Join())
            for actor, one_more in ((players[first - 1], Join()), *[(ADMIN, SameSquad())] * bool(first)):
                with pytest.raises(Refusal, match="20 executioners in a squad"):
                    await host.do(actor, one_more)
            assert len((await host.table()).game.sheets) == (40 if first else 20)
            if first == 80:  # a place that is given up can be taken, though both squads are full
                await host.do(players[99], Leave())
                await host.do(players[0], Join())
            await host.do(ADMIN, FailHunt())
        missions = {each.sheet.owner: each.sheet.missions for each in await host.engine.cast(HERE.guild)}
    assert [missions[player.id] for player in players] == [2, *[1] * 98, 0]


async def test_a_hunt_that_begins_with_nobody_offers_the_last_squad_again(room, briefing):
    begun = await room.admin("scene")
    assert is_refusal(await room.admin("rest"))
    assert "not in this squad yet" in text(await room.ada("help"))
    await room.admin.press(begun, "Same squad")
    assert "Same squad" not in " ".join(labels(await room.admin("scene")))
    assert "The group rests" in text(await room.admin("rest", *[1] * 6))


async def test_the_boards_form_and_a_trait_join_too(room, briefing):
    await room.admin("scene")
    await room.ada.fill(await room.ada.press(room.board(), "Roll"), 4, skill="force")
    assert "**Ada** joins" in text(room.posted()[-1])
    await room.bo("sheet learn", name="Vector")
    assert [label for label in await room.bo.suggestions("use", "name") if "Blast" in label]
    assert "**Bo** joins" in text(await room.bo("use", 4, name="Blast"))


async def test_a_hunt_from_format_1_keeps_its_squad_and_the_next_has_its_own():
    released = Path(__file__).parents[2] / "released" / "1" / "table.json"
    async with hosting() as host:
        await host.do(ADMIN, ImportTable(file=read_table(released.read_bytes())))
        ended = (await host.do(ADMIN, FailHunt(), request=1)).table.game  # an id that its log lacks
        assert [sheet.missions for sheet in ended.sheets.values()] == [2, 2]
        following = (await host.do(ADMIN, StartHunt(type="ogre"), request=2)).table.game
    assert (len(following.squad()), len(following.waiting())) == (0, 2)


async def test_a_survivor_who_has_moved_on_is_paid_for_a_body_on_coming_back_and_once(room):
    other = room.guild.create_text_channel("other")
    await room.begin(room.ada, room.bo, room.cy)
    await room.bo("stress", amount=99)
    await room.bo("defy", die=True, sure=True)
    await win(room)
    await room.ada("hunt join", channel=other)
    assert "Not paid yet: 1 survivor" in text(await room.admin("session recovered"))
    assert (await careers(room))["Ada"] == (1, 5, 1)
    for channel in (room.channel, other, room.channel):
        await room.ada("hunt join", channel=channel)
    paid = await careers(room)
    assert paid["Ada"] == paid["Cy"] == (1, 6, 1)


async def test_joining_after_a_hunt_says_that_it_is_for_the_next(room):
    await room.begin()
    await win(room)
    for player in (room.ada, room.di):
        assert "is in for the next hunt" in text(await player("hunt join"))
