"""Chromium on SimCord's page."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = 390


@asynccontextmanager
async def opened(url, width, height):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        tab = await browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=1.5)
        await tab.goto(url)
        await messages(tab).first.wait_for()
        await settled(tab)
        yield tab
        await browser.close()


def messages(tab):
    return tab.locator("#channel-message-list > article")


async def view_as(tab, name):
    """The page draws itself anew, and forgets whatever was typed or opened before that is done."""
    await _accepted(tab, lambda: tab.locator("#viewer-picker").select_option(label=name))


async def settled(tab):
    await tab.wait_for_function("() => window.simcordPreview.ready && !window.simcordPreview.pendingAction")


async def press(tab, label):
    await _accepted(tab, messages(tab).get_by_role("button", name=label).last.click)


async def send(tab, line):
    await tab.locator("#channel-composer-input").fill(line)
    await settled(tab)
    await _accepted(tab, tab.get_by_role("button", name="Send").click)


async def pick(tab, command):
    """Run a command with no options from the list that opens as its name is typed."""
    await tab.locator("#channel-composer-input").fill(f"/{command}")
    await tab.get_by_role("option").filter(has_text=command).first.click()
    await tab.keyboard.press("Escape")
    await settled(tab)
    await _accepted(tab, tab.get_by_role("button", name="Send").click)


async def _accepted(tab, act):
    """Do something on the page, and wait until its result is drawn."""
    async with tab.expect_response(lambda response: response.request.method == "POST") as answered:
        await act()
    receipt = await (await answered.value).json()
    await settled(tab)
    assert not receipt["rejected"], receipt["diagnostics"]
