"""What each of the demo's seats is shown and offered, read without a browser."""

import re
from contextlib import asynccontextmanager
from random import Random
from types import SimpleNamespace

import aiohttp
import discord
import pytest

from bot.demo.channels import DM_HEADING, PlainMarkup
from bot.demo.page import demo_page
from bot.demo.typed_commands import read_command
from cogs.cards import RED, EmbedField
from cogs.messages.message import Message
from tests.support.dice import FakeDice
from tests.support.discord_table import controls_of, labels, messages_of, text

MOST_PRESSES = 30


class Seat:
    def __init__(self, member, channel):
        self.member, self.channel = member, channel

    def sees(self):
        return self.channel.history(viewer=self.member)

    def dms(self):
        return [each for each in self.sees() if each.content.startswith(DM_HEADING)]

    def guide(self):
        [card] = [
            each for each in self.sees() if each.embeds and (each.embeds[0].title or "").startswith("Guide")
        ]
        assert card.id == self.sees()[-1].id
        return card

    async def type(self, command, **options):
        return accepted(await self.member.slash(self.channel, command, **options))

    async def press(self, seen, label):
        message, button = next(each for each in controls_of(seen) if label in each[1].get("label", ""))
        return accepted(await self.member.click(message, custom_id=button["custom_id"]))


def accepted(result):
    assert result.acknowledged
    assert not any(
        message.ephemeral and embed.colour.value == RED
        for message in messages_of(result)
        for embed in message.embeds
    ), text(result)
    return result


@asynccontextmanager
async def seated(seed=0):
    dice = FakeDice.seeded(Random(seed))
    async with demo_page(dice=dice) as (url, page):
        wren, isaac, admin = seats = [Seat(member, page.channel) for member in page.viewers]
        yield SimpleNamespace(
            wren=wren, isaac=isaac, admin=admin, seats=seats, bot=page.env.bot, url=url, dice=dice
        )
        assert page.env.errors == []


async def follow_the_guide(demo):
    """Press what the guide says until the hunt is over, and return the names of its steps."""
    steps = []
    while "the table is yours" not in text(demo.admin.guide()):
        assert len(steps) < MOST_PRESSES, steps
        seat, card, button = next(
            (seat, card, button)
            for seat in demo.seats
            for card, button in controls_of(seat.guide())
            if button["style"] == discord.ButtonStyle.primary.value
        )
        steps.append(card.embeds[0].title.partition(": ")[2])
        result = await seat.press(card, button["label"])
        if steps[-1] == "The reaction":
            await seat.press(result, "Attack")
    return steps


async def test_the_hidden_sheet_is_a_dm_for_the_admin_alone_and_is_kept_up_to_date():
    async with seated() as demo:
        [sheet] = demo.admin.dms()
        assert "Edwin Marsh" in text(sheet)
        assert "<#" not in text(sheet)
        for player in (demo.wren, demo.isaac):
            assert "Edwin Marsh" not in text(player.sees())

        assert "Tilly Marsh" in text(await demo.admin.press(sheet, "Leads"))
        assert [text(each) for each in demo.admin.dms()] == [text(sheet)]  # the reply did not take its place

        await demo.admin.type("trauma reveal", number=1)
        [edited] = demo.admin.dms()
        assert edited.id == sheet.id
        assert text(edited).count("(hidden)") == text(sheet).count("(hidden)") - 1


async def test_a_prompt_that_a_player_causes_reaches_the_admin_by_dm():
    async with seated() as demo:
        await demo.admin.type("tension", change=2)
        demo.dice.load(6, 1)  # a risk die of 1 raises tension
        await demo.wren.type("roll", skill="covert", risky=True)
        prompt = demo.admin.dms()[-1]
        assert "You have a tension move" in text(prompt)
        assert "tension move" not in text(demo.wren.dms())

        _, menu = next(each for each in controls_of(prompt) if "options" in each[1])
        accepted(
            await demo.admin.member.select(prompt, [menu["options"][0]["value"]], custom_id=menu["custom_id"])
        )


async def test_a_handout_for_one_player_reaches_that_seat_and_an_undo_takes_it_back():
    async with seated() as demo:
        await demo.admin.type("handout picture", name="The last frame", to=demo.isaac.member)
        [handout] = demo.isaac.dms()
        assert handout.embeds[0].image.url
        assert "From the Admin of #hunt" in text(handout)
        assert demo.wren.dms() == []

        await demo.admin.type("undo")
        assert demo.isaac.dms() == []


async def test_the_last_card_suggests_only_what_its_seat_may_do():
    async with seated() as demo:
        await follow_the_guide(demo)
        assert [seat for seat in demo.seats if "Roll a random hunt" in labels(seat.guide())] == [demo.admin]
        for seat in demo.seats:
            suggested = re.findall("`(/[^`]+)`", text(seat.guide()))
            assert suggested
            for line in suggested:
                command, options = read_command(demo.bot.tree, line, [])
                assert not (await seat.type(command, **options)).modal
            for label in labels(seat.guide()):
                await seat.press(seat.guide(), label)


@pytest.mark.parametrize("seed", range(3))
async def test_the_guide_leads_through_a_random_hunt_too(seed):
    async with seated(seed) as demo:
        await follow_the_guide(demo)
        rolled = await demo.admin.press(demo.admin.guide(), "Roll a random hunt")
        await demo.admin.press(rolled, "Start this hunt")
        steps = await follow_the_guide(demo)
        assert steps[:6] == ["The squad", "The briefing", "A roll", "A find", "A secret", "The fight"]
        game = (await demo.bot.engine.table(demo.admin.channel.id)).game
        assert (len(game.past), game.hunt.ending) == (2, "spared")
        assert set(game.hunt.survivors) == {demo.wren.member.id, demo.isaac.member.id}


def test_markup_that_the_page_cannot_draw_is_written_out():
    raw = "-# <@1> plays in <#2>, not <#3>.\n[The card](https://discord.com/channels/4/5/6) is 5 -# 6."
    plain = "@Wren plays in #hunt, not #unknown.\nThe card is 5 -# 6."
    shown = PlainMarkup({1: "Wren", 2: "hunt"}).add_to(Message(text=raw, fields=[EmbedField("A", raw)]))
    assert (shown.text, shown.fields[0].value) == (plain, plain)


async def test_the_page_is_served_only_under_this_machines_own_name():
    async with seated() as demo, aiohttp.ClientSession() as session:
        async with session.get(demo.url) as page:
            assert "follow.js" in await page.text()
        async with session.get(demo.url, headers={"Host": f"elsewhere.invalid:{page.url.port}"}) as page:
            assert page.status == 403
