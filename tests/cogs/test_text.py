"""Users' text shows as it was typed, and only our own follows the table's vocabulary."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cogs.cards import Card
from cogs.messages.message import split
from cogs.text.vocabulary import to_book
from cogs.text.voice import MOST_LISTED, Voice, escape, shorten
from rules.documents.preferences import TableSettings
from rules.names import tidy_text
from rules.refusal import Term
from tests.support.markdown import BLOCKS, MARKUP, MENTIONS, SCRIPTS, constructs, shown, squeezed

PIECES = [*"\\*_~|`[]()<>#@:&;!-+=.1a \t\n", "\n\n", "    ", "http://a.b", "amp", "שלום", "🔥"]
typed = st.lists(st.sampled_from(PIECES), max_size=14).map("".join).map(tidy_text)
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@seeded
@given(typed)
@example(MARKUP + MENTIONS + SCRIPTS + BLOCKS)
def test_escaped_text_is_plain_text_to_a_markdown_parser(text):
    assert constructs(escape(text)) == set()
    assert shown(escape(text)) == squeezed(text)


@seeded
@given(typed.filter(bool))
@example(BLOCKS.strip())
def test_a_quote_holds_all_its_lines_and_nothing_after_them(text):
    card = Card(TableSettings())
    card.quote(text)
    card.line("**Next**")
    [page] = split(card.lines, 4096)
    assert shown(page) == squeezed(text) + "Next"
    assert constructs(page) == {"blockquote_open", "blockquote_close", "strong_open", "strong_close"}


def test_the_parser_sees_the_markup_that_is_not_escaped():
    assert {"strong_open", "s_open", "link_open", "code_inline", "html_inline"} <= constructs(MARKUP)
    assert {"heading_open", "blockquote_open", "bullet_list_open", "fence"} <= constructs(BLOCKS)


@pytest.mark.parametrize(
    "markup",
    [
        "||spoiler||",
        "__underlined__",
        "-# small",
        "@everyone",
        "<@1>",
        "<@&1>",
        "<#1>",
        "</roll:1>",
        "<t:0:R>",
        "<:name:1>",
        ":smile:",
        "discord.gg/abc",
        "DISCORD.com/invite/abc",
    ],
)
def test_what_discord_adds_to_markdown_is_escaped_too(markup):
    unescaped = re.sub(r"\\.", "", escape(markup))
    assert not re.search(r"[|_#@<]|:\w|discord\.", unescaped, re.IGNORECASE)
    assert shown(escape(markup)) == squeezed(markup)


@pytest.mark.parametrize("text", ["Ada O'Neil-Smith", "It costs 3.50, or 2 + 1: pay up (now)!", "漢字 🔥"])
def test_ordinary_text_is_left_alone(text):
    assert escape(text) == text


@pytest.mark.parametrize("name", ["שרה", "ليلى", "𞤀𞤣𞤤𞤢𞤥"])
def test_each_line_of_right_to_left_text_is_isolated_from_the_digits_beside_it(name):
    assert escape(f"{name}\nb") == f"\u2068{name}\u2069\n\u2068b\u2069"


@pytest.mark.parametrize("text", ["*" * 99, "a" + "\\" * 99, "word " * 40, "a\n" * 90])
def test_a_page_break_loses_nothing_and_parts_no_escape(text):
    pages = split([escape(text)], 41)
    assert max(map(len, pages)) <= 41
    assert "".join(map(shown, pages)) == squeezed(text)


def test_shortening_says_that_it_cut():
    assert shorten("one\n two", 7) == "one two"
    assert shorten("one\n two", 6) == "one t…"


@pytest.mark.parametrize(
    ("ours", "book"),
    [
        ("An anomaly's tags", "A Sin's talismans"),
        ("Executioners spend a mental burst on Mental", "Exorcists spend a psyche burst on Psyche"),
        ("`/tag add` sets a tag called {tag}", "`/tag add` sets a talisman called {tag}"),
        ("A stage, restraint and mental health", "A stage, restraint and mental health"),
    ],
)
def test_the_books_vocabulary(ours, book):
    assert to_book(ours) == book


def test_vocabulary_and_plain_mode_leave_users_text_alone():
    said = Voice("book", plain=True).say("🔥 The tag {name}: {term}", name="🔥 tag {0}", term=Term("strain"))
    assert said == "The talisman 🔥 tag {0}: sin"


def test_text_is_escaped_once_and_not_at_all_on_a_label():
    voice = Voice("handbook", plain=False)
    assert voice.say("{outer}", outer=voice.say("**{name}**", name="a*")) == "**a\\***"
    assert voice.label("{name}", name="a*") == "a*"


def test_a_long_list_says_how_many_it_leaves_out():
    said = Voice("handbook", plain=False).say("{names}", names=["*"] * (MOST_LISTED + 2))
    assert said == ", ".join(["\\*"] * MOST_LISTED) + " and 2 more"
