"""The manual links only to what exists, and names only commands and options that exist."""

import re
from pathlib import Path

import pytest

from cogs.features import COGS
from tests.support.command_reference import commands_of

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
OPTIONS = {
    command.qualified_name: {option.display_name for option in command.parameters}
    for cog in COGS
    for command in commands_of(cog)
}
GROUPS = {f"/{name.split()[0]}" for name in OPTIONS}
CONTRIBUTORS_EXAMPLE = "/catch-breath"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(text, folder):
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', re.sub(r"(?s)```.*?```", "", text)):
        path, _, anchor = link.partition("#")
        if not (folder / path).exists() or (anchor and anchor not in anchors(folder / path)):
            yield link


def unknown_commands(text):
    for span in re.findall(r"`(/[a-z-]+(?: [^`]*)?)`", text):
        name = next((name for name in OPTIONS if f"{span} ".startswith(f"/{name} ")), None)
        known = name and set(re.findall(r"(\w+):", span)) <= OPTIONS[name]
        if not known and span not in {*GROUPS, CONTRIBUTORS_EXAMPLE}:
            yield span


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_what_exists(page):
    text = page.read_text(encoding="utf-8")
    assert [*dead_links(text, page.parent), *unknown_commands(text)] == []


def test_the_checks_find_what_is_wrong():
    text = '[a](gone.md) [b](README.md#gone) [c](README.md#limits) <img src="gone.png"> `/rol` `/roll luck:1`'
    assert list(dead_links(text, ROOT)) == ["gone.md", "README.md#gone", "gone.png"]
    assert list(unknown_commands(text)) == ["/rol", "/roll luck:1"]


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    unlisted = [page.name for page in PAGES if f"({page.relative_to(ROOT).as_posix()})" not in readme]
    assert unlisted == ["README.md"]


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_every_file_that_a_developers_page_names_exists(page):
    named = re.findall(r"`((?:bot|cogs|rules|tests|benchmarks)/[\w/.]*)`", (ROOT / page).read_text("utf-8"))
    assert len(named) > 10
    assert [path for path in named if not (ROOT / path).exists()] == []
