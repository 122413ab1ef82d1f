"""A card's fields, within Discord's limits, in pages and in plain mode."""

import re

import pytest

from cogs.cards import Card, Upload
from cogs.features.common.screens import Help
from cogs.messages.layout import lay_out, turn_to_page
from cogs.messages.objects import sending
from rules.documents.preferences import TableSettings
from tests.support.discord_limits import check_message


def sent(card):
    payloads = []
    for arguments in map(sending, lay_out(card, 1)):
        payload = {
            "content": arguments.get("content", ""),
            "embed": arguments["embed"].to_dict() if "embed" in arguments else {},
            "rows": arguments["view"].to_components() if "view" in arguments else [],
            "alt_texts": [],
            "mentions": {"parse": []},
        }
        check_message(payload, [])
        payloads.append(payload)
    return payloads


def small_card(plain):
    card = Card(TableSettings(plain=plain))
    card.head("Ada")
    with card.field("Stress", inline=True):
        card.line("2/6")
    with card.field("Hooks"):
        pass
    with card.field("{name}", name="*Kit*"):
        card.line("Rope")
        card.line("Lamp")
    card.line("CAT 1")
    card.thumbnail = Upload("face.png", b"", "Ada")
    return card


async def test_lines_written_in_a_field_go_there_and_an_empty_field_is_left_out():
    [message] = sent(small_card(plain=False))
    assert message["embed"]["description"] == "CAT 1"
    assert message["embed"]["thumbnail"] == {"url": "attachment://face.png"}
    assert message["embed"]["fields"] == [
        {"name": "Stress", "value": "2/6", "inline": True},
        {"name": r"\*Kit\*", "value": "Rope\nLamp", "inline": False},
    ]


async def test_plain_mode_has_the_same_words_and_no_embed():
    [message] = sent(small_card(plain=True))
    assert message["embed"] == {}
    assert message["content"] == "**Ada**\nCAT 1\n**Stress** 2/6\n**\\*Kit\\***\nRope\nLamp"


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(("fields", "words"), [(60, 1), (3, 900), (30, 100)])
async def test_no_word_of_a_long_card_is_lost_in_messages_or_in_pages(plain, fields, words):
    def long_card():
        card = Card(TableSettings(plain=plain))
        card.head("T" * 300)
        card.line("intro " * 650)
        card.hint("small print " * 30)
        for field in range(fields):
            with card.field(f"Field {field}", inline=True):
                card.line(" ".join(f"w{field * words + word}" for word in range(words)))
        return card

    def numbers(messages):
        return [int(number) for number in re.findall(r"w(\d+)", str(messages))]

    assert numbers(sent(long_card())) == list(range(fields * words))
    pages = []
    while not pages or "Next page" in str(pages[-1]):
        [page] = sent(turn_to_page(long_card(), Help(page=len(pages) + 1)))
        pages.append(page)
    assert numbers(pages) == list(range(fields * words))
