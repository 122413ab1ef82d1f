"""The demo, played in a real browser as its guide says."""

import re

import pytest
from playwright.async_api import expect

from bot.demo.page import demo_page
from tests.support.browser import CHROMIUM, PHONE, messages, opened, press, send, settled, view_as
from tests.support.dice import FakeDice

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
at_both_widths = pytest.mark.parametrize("width", [1280, PHONE])

PATIENCE = 30_000
HEIGHT = 800
RAW_ID = re.compile(r"<[@#/][^>]*\d{6}")


async def guided_to(tab, step, reply=None):
    """The guide has one card, and its buttons and the reply are on the screen with no scrolling."""
    guide = messages(tab).filter(has_text=re.compile(r"Guide( \d/8)?:"))
    await expect(guide.last).to_contain_text(step, timeout=PATIENCE)
    if reply:
        await expect(messages(tab).get_by_text(reply).last).to_be_in_viewport(timeout=PATIENCE)
    await expect(guide).to_have_count(1, timeout=PATIENCE)
    await settled(tab)
    await expect(guide.get_by_role("button").filter(has_text=re.compile(r"\w")).last).to_be_in_viewport(
        ratio=0.9
    )
    if reply:
        await expect(messages(tab).get_by_text(reply).last).to_be_in_viewport()
    await expect(tab.locator("#channel-message-list")).not_to_contain_text(RAW_ID)


async def buttons_on_screen(tab):
    screen, shown = await tab.locator("#channel-timeline").bounding_box(), []
    for button in await messages(tab).get_by_role("button").filter(has_text=re.compile(r"\w")).all():
        box = await button.bounding_box()
        if box and box["y"] + box["height"] > screen["y"]:
            shown.append(await button.inner_text())
    return shown


@at_both_widths
async def test_a_newcomer_follows_the_guide_to_its_end(width):
    dice = FakeDice()
    async with demo_page(dice=dice) as page, opened(page.url, width, HEIGHT) as tab:
        await guided_to(tab, "A roll")
        [only] = await buttons_on_screen(tab)
        assert "Start" in only

        dice.load(6, 4, 1)
        await press(tab, "Start")
        await guided_to(tab, "A secret", "Search the mudflats 2/3")
        await press(tab, "Discover")  # without changing seats
        await guided_to(tab, "A secret", "Only the Admin can do that")
        await view_as(tab, "Admin")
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
        await guided_to(tab, "The reaction", "Attack with changes")
        await press(tab, "Attack: 2 stress")  # 3 on a die of 2, less the counter's 1
        await guided_to(tab, "The last blow", "Stress 2/6")
        await press(tab, "Fill the execution tag")
        await guided_to(tab, "Mercy", "at your mercy")
        await press(tab, "Spare the anomaly")
        await guided_to(tab, "the table is yours", "Scrip 3")


@at_both_widths
async def test_commands_can_be_typed_whole_and_the_board_stays_in_reach(width):
    dice = FakeDice()
    async with demo_page(dice=dice) as page, opened(page.url, width, HEIGHT) as tab:
        dice.load(1, 1, 1)
        await press(tab, "Start")
        await guided_to(tab, "A secret", "Wren rolls Investigation")
        dice.load(5)
        await send(tab, "/roll skill:covert")
        await guided_to(tab, "A secret", "Wren rolls Covert")
        await send(tab, "/roll skil:covert")
        await guided_to(tab, "/roll has no option “skil”")
        await send(tab, "/roll skill:covert who:Isaac")
        await guided_to(tab, "A secret", "Only Isaac (@Isaac) and the Admin")

        await press(tab, "Board")
        await guided_to(tab, "A secret", "The anomaly: Ogre")

        await press(tab, "My sheet")
        await tab.get_by_role("combobox", name="Use").last.click()
        await tab.get_by_role("option", name="Void").click()
        await tab.get_by_role("button", name="Submit").click()
        await expect(messages(tab).get_by_text("Wren uses Void")).to_be_visible(timeout=PATIENCE)
