"""One of each kind of card, drawn by the bot itself from a hunt that is played in memory."""

from itertools import count
from typing import cast

from msgspec.structs import replace

from cogs.cards import Card, Upload, public_card
from cogs.controls.buttons import Screen
from cogs.features.board import ShowBoard
from cogs.features.common.screens import ExportSheet, Panel, ShowMap, ShowSheet
from cogs.messages.api import Interaction
from cogs.messages.layout import in_text, lay_out, turn_to_page
from cogs.messages.message import Message
from cogs.pictures.background_drawing import strip_picture
from cogs.pictures.shapes import strip_tags
from cogs.screens import Viewer, draw
from rules.context import Actor
from rules.engine import Engine, Outcome, Place, Request
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.intents import Action
from rules.views import board_view

# No channel or person has such an id, so a click on a sample reaches no table and a mention calls nobody.
NOWHERE = Place(1, guild=1)
ADMIN, PLAYER = Actor(2, "Sample Admin"), Actor(3, "Sample player")


async def sample_cards(engine: Engine) -> dict[str, Message]:
    """Draw one of each kind of card, in an order in which each needs at most one more permission."""
    requests = count(1)

    async def play(actor: Actor, action: Action) -> Outcome:
        return await engine.play(Request(next(requests), NOWHERE, actor), action)

    await play(ADMIN, StartHunt(prepared="low-water"))
    await play(PLAYER, Join())
    await play(ADMIN, NextScene())
    rolled = await play(PLAYER, Roll(skill="force"))
    table = rolled.table

    async def page(actor: Actor, screen: Screen) -> Message:
        nobody_asked = cast("Interaction", None)  # none of these screens looks at it
        card = await draw(Viewer(table, actor, engine, nobody_asked), screen)
        assert isinstance(card, Card)
        return lay_out(turn_to_page(card, screen), table.id)[-1]

    roll = lay_out(public_card(rolled.public, table.desk.settings), table.id)[-1]
    tags = Upload("tags.png", await strip_picture(strip_tags(board_view(table))), "Paper tags")
    return {
        "Plain text": in_text(roll)[-1],
        "Roll": roll,
        "Sheet": await page(PLAYER, ShowSheet()),
        "Admin's panel": await page(ADMIN, Panel()),
        "Board": replace(await page(PLAYER, ShowBoard()), upload=tags),
        "Lead map": await page(ADMIN, ShowMap()),
        "File": await page(PLAYER, ExportSheet()),
    }
