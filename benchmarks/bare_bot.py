"""The floors for a whole action: `python -m benchmarks.bare_bot PORT DATABASE`.

`/roll` replies with an embed and edits one message. `/act` adds the least that an action of ours owes: a synced
commit, buttons on its reply, and taking those off the reply before.
"""

import os
import sys
from functools import partial

import aiosqlite
import discord
import yarl
from discord import app_commands
from discord.gateway import DiscordWebSocket
from discord.http import Route

BUTTONS = 4
PRAGMAS = ("PRAGMA synchronous=FULL", "PRAGMA journal_mode=WAL")

client = discord.Client(intents=discord.Intents(guilds=True))
tree = app_commands.CommandTree(client)
boards, last_replies = {}, {}


@tree.command()
async def roll(interaction: discord.Interaction, dice: int):
    await interaction.response.send_message(embed=_card(dice))
    await _keep_board(interaction)


@tree.command()
async def act(interaction: discord.Interaction, dice: int):
    await client.database.execute_fetchall("INSERT INTO rolls VALUES (?, ?)", (interaction.id, dice))
    view = discord.ui.View(timeout=None)
    for number in range(BUTTONS):
        view.add_item(discord.ui.Button(label=f"Answer {number}", custom_id=f"{interaction.id}:{number}"))
    view.stop()
    reply = await interaction.response.send_message(embed=_card(dice), view=view)
    if last := last_replies.get(interaction.channel_id):
        await last(view=None)
    last_replies[interaction.channel_id] = partial(interaction.followup.edit_message, reply.message_id)
    await _keep_board(interaction)


@client.event
async def setup_hook():
    client.database = await aiosqlite.connect(sys.argv[2], isolation_level=None)
    for statement in (*PRAGMAS, "CREATE TABLE rolls (id INTEGER PRIMARY KEY, dice)"):
        await client.database.execute_fetchall(statement)


def _card(dice):
    return discord.Embed(title=f"Ada rolls {dice} dice", description="6 4 2 1: 2 successes")


async def _keep_board(interaction):
    board = discord.Embed(title="The hunt", description=f"The last roll was {interaction.id}.")
    if interaction.channel_id in boards:
        await boards[interaction.channel_id].edit(embed=board)
    else:
        boards[interaction.channel_id] = await interaction.channel.send(embed=board)


if __name__ == "__main__":
    Route.BASE = f"http://127.0.0.1:{sys.argv[1]}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{sys.argv[1]}/gateway")
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
