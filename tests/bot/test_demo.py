"""The demo, played in a real browser."""

import re

import pytest
from playwright.async_api import expect

from bot.demo.page import demo_page
from tests.support.browser import CHROMIUM, PHONE, messages, opened, pick, press, send, view_as
from tests.support.dice import FakeDice

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")

PATIENCE = 30_000
DESKTOP = 1280
HEIGHT = 800
PAGE_HOLDS = 50  # messages, after which each new one pushes the oldest out
RAW_MARKUP = re.compile(r"<(?:[@#/]|t:)[^>]*\d{6}|-# ")


async def guided_to(tab, step, reply=None):
    """The guide has one card, and its buttons and the reply are on the screen with no scrolling."""
    guide = messages(tab).filter(has_text=re.compile(r"Guide( \d/9)?:"))
    await expect(guide).to_contain_text([step], timeout=PATIENCE)
    await expect(guide).to_have_count(1)
    buttons = guide.get_by_role("button").filter(has_text=re.compile(r"\w"))
    await expect(buttons.last).to_be_in_viewport(ratio=0.9, timeout=PATIENCE)
    if reply:
        await expect(messages(tab).get_by_text(reply).last).to_be_in_viewport(timeout=PATIENCE)
    await expect(messages(tab).filter(has_text=RAW_MARKUP)).to_have_count(0)


async def test_a_newcomer_follows_the_guide_to_its_end_on_a_phone():
    dice = FakeDice()
    async with demo_page(dice=dice) as demo, opened(demo.url, PHONE, HEIGHT) as tab:
        await guided_to(tab, "A roll", "Wren, what do you do?")
        dice.load(6, 4, 1)
        await press(tab, "Roll Investigation")
        await guided_to(tab, "A find", "Search the mudflats 2/3")
        await view_as(tab, "Admin")
        await press(tab, "Show the handout")
        await guided_to(tab, "A secret")
        await press(tab, "Discover")
        await guided_to(tab, "The fight", "has not been posted")
        await press(tab, "Summon")
        await guided_to(tab, "A power", "Execution 0/9")  # 8 + CAT 1

        await view_as(tab, "Wren")
        dice.load(5, 4, 2)  # Mental is 2 at CAT 3. The last is the risk die
        await press(tab, "Use Fury")
        await guided_to(tab, "A counter", "Bursts 2/3")
        dice.load(1)
        await press(tab, "Counter with")
        await guided_to(tab, "The reaction", "Execution 3/9")

        await view_as(tab, "Admin")
        await press(tab, "Open the reaction")
        await guided_to(tab, "The reaction")
        await press(tab, "Attack: 2 stress")  # 3 on a die of 2, less the counter's 1
        await guided_to(tab, "The last blow", "Stress 2/6")
        await press(tab, "Fill the execution tag")
        await guided_to(tab, "Mercy", "at your mercy")
        await press(tab, "Spare the anomaly")
        await guided_to(tab, "Roll a random hunt", "Scrip 3")
        await press(tab, "Recap")
        await expect(messages(tab).filter(has_text="last played")).to_contain_text(
            re.compile(r"Begun \w+ \d+, 20")
        )
        await guided_to(tab, "the table is yours")


async def test_a_handout_arrives_with_its_picture():
    async with demo_page() as demo, opened(demo.url, DESKTOP, HEIGHT) as tab:
        await view_as(tab, "Admin")
        await send(tab, "/handout picture name:The last frame caption:From the camera")
        for seat in ("Admin", "Wren"):
            await view_as(tab, seat)
            await guided_to(tab, "A secret")
            picture = messages(tab).filter(has_text="From the camera").locator("button img")
            await expect(picture).to_have_js_property("naturalWidth", 720, timeout=PATIENCE)
            await expect(picture).to_be_in_viewport(ratio=0.5)


async def test_commands_leave_no_chat_and_the_page_follows_their_replies():
    dice = FakeDice()
    async with demo_page(dice=dice) as demo, opened(demo.url, DESKTOP, HEIGHT) as tab:
        await pick(tab, "sheet show")
        await guided_to(tab, "A roll", "Change…")
        await tab.get_by_role("combobox", name="Use").last.click()
        await tab.get_by_role("option", name="Void").click()
        await tab.get_by_role("button", name="Submit").click()
        await guided_to(tab, "A roll", "Wren uses Void")

        wren, isaac, _ = demo.page.viewers
        for number in range(PAGE_HOLDS):
            await isaac.send(demo.page.channel, f"Chat {number}")
        await send(tab, "I look around")
        await guided_to(tab, "A roll", "I look around")
        dice.load(5)
        await send(tab, "/roll skill:covert")
        await guided_to(tab, "A find", "Wren rolls Covert")
        await send(tab, "/roll skil:covert")
        await guided_to(tab, "/roll has no option “skil”")
        await send(tab, "/safety pause")
        await guided_to(tab, "A find", "Someone has asked for a pause")

        await view_as(tab, "Admin")
        await send(tab, "/lookup Where You Belong")
        await guided_to(tab, "A find", "Its weather is the fog")
        await send(tab, "/lookp Where You Belong")
        await guided_to(tab, "is not a command")

        await view_as(tab, "Isaac")
        await guided_to(tab, "A find", "Someone has asked for a pause")
        await expect(messages(tab).filter(has_text=re.compile("Belong|used /safety"))).to_have_count(0)
        said = [each.content for each in demo.page.channel.history() if each.author.id == wren.id]
        assert said == ["I look around"]
