"""A refusal or a notice offers a button in place of the command that it names."""

import ast
import asyncio
from pathlib import Path

from cogs.features.named_commands import CONTROLS, NAMED
from rules.context import Actor
from rules.engine import Place, Request
from rules.features.scenes import NextScene
from tests.support.discord_table import is_refusal, labels, text
from tests.support.five_commands import FIVE_COMMANDS

# Commands that the rules may name with no button, by why none could stand for them.
KNOWN = {*FIVE_COMMANDS, "hunt start"}
OUTSIDE_A_HUNT = {"dice secret:True"}
ABOUT_FILES = {
    "portrait",
    "handout add",
    "hunt load",
    "hunt export",
    "sheet import",
    "sheet export",
    "table export",
}
FOR_THE_TABLES_KEEPER = {
    "table move",
    "hunt admin",
    "hunt discard",
    "library edit",
    "library export",
    "library remove",
}
FOR_SOMEONE_ELSE = {"hunt leave", "sheet retire"}
ON_THE_SAME_CARD = {"tick", "call withdraw", "clue remove"}


async def test_a_player_follows_a_refusal_by_its_button(room):
    await room.begin()
    await room.ada("hunt away")
    refused = await room.ada("rest")
    assert "**Join** brings you back" in text(refused)
    await room.ada.press(refused, "Join")
    assert "is back" in text(room.posted()[-1])


async def test_a_roll_with_no_options_offers_the_form(room):
    await room.begin()
    assert (await room.ada.press(await room.ada("roll"), "Roll")).modal


async def test_only_the_admin_gets_the_admins_button(room):
    await room.begin()
    refused = await room.ada("flee")
    assert ("The Admin begins one with **Start a fight**." in text(refused), labels(refused)) == (True, [])
    form = await room.admin.press(await room.admin("round"), "Start a fight…")
    await room.admin.fill(form)
    assert "Round 1" in text(room.posted()[-1])


async def test_a_refusal_for_another_player_offers_their_sheet_and_no_join(room):
    await room.begin()
    await room.admin("stress", amount=7, who=room.ada)
    refused = await room.admin("roll", skill="force", who=room.ada)
    assert "Ada: defy fate" in labels(await room.admin.press(refused, "Their sheet"))
    assert labels(await room.admin("stress", amount=1, who=room.cy)) == []


async def test_the_admin_allows_a_refused_use_by_its_button(room):
    await room.begin()
    await room.ada("kit", points=5)
    assert labels(await room.ada("use", name="Service Weapons")) == []
    refused = await room.admin("use", name="Service Weapons", who=room.ada)
    await room.admin.press(refused, "Allow it")
    assert "The Admin allows it" in text(room.posted()[-1])


async def test_a_notice_offers_to_restore_what_it_removed(room):
    await room.begin()
    await room.ada("sheet learn", name="Fury")
    notice = await room.ada("sheet forget", name="Fury")
    assert "Pick one to bring it back" in text(await room.ada.press(notice, "Restore…"))


async def test_a_command_in_someones_own_words_stays_text(room):
    await room.begin()
    refused = await room.admin("tag slash", name="`/undo`")
    assert is_refusal(refused)
    assert "/undo" in text(refused)
    assert "Undo" not in labels(refused)


async def test_clearing_a_board_menu_leaves_no_options_that_are_out_of_date(room):
    await room.begin()
    board = room.board()
    channels = room.client.delivery.channels
    clear = channels.set_controls

    async def after_a_fight_has_begun(*arguments):
        channels.set_controls = clear
        await room.client.engine.play(*fight)
        room.client.delivery.catch_up(room.channel.id)
        while "Flee the fight" not in labels(room.board()):  # noqa: ASYNC110
            await asyncio.sleep(0)
        await asyncio.sleep(0.01)
        await clear(*arguments)

    fight = (
        Request(1, Place(room.channel.id, room.guild.id), Actor(room.admin.id, "")),
        NextScene(kind="conflict"),
    )
    channels.set_controls = after_a_fight_has_begun
    await room.ada.press(board, "Recap")
    await room.env.settle()
    assert "Flee the fight" in labels(room.board())


def test_every_command_that_the_rules_name_has_a_button_or_a_reason():
    named = set()
    for file in (Path(__file__).parents[3] / "rules").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                named |= set(NAMED.findall(node.value))
    reasons = (
        KNOWN | OUTSIDE_A_HUNT | ABOUT_FILES | FOR_THE_TABLES_KEEPER | FOR_SOMEONE_ELSE | ON_THE_SAME_CARD
    )
    assert len(named) > 40
    unexplained = named - CONTROLS.keys() - reasons - {"use allow:True"}
    assert {each for each in unexplained if each.split()[0] not in FIVE_COMMANDS} == set()
