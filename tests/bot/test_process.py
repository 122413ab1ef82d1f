"""The real `cain-bot` command: starting, stopping, and what it says when it cannot."""

import asyncio
import logging
import signal
import sqlite3
from contextlib import closing
from urllib.parse import parse_qs

import discord
import pytest

from bot.cli import WithoutTokens
from tests.support.loopback import payloads
from tests.support.loopback.faults import HANG_UP
from tests.support.loopback.server import TOKEN, until
from tests.support.loopback.table import Table, text

SYNC = "PUT /applications/*/commands"
NEEDED = {
    *("read_messages", "send_messages", "send_messages_in_threads"),
    *("embed_links", "attach_files", "pin_messages", "read_message_history"),
}


def assert_plain_failure(code, output, advice):
    assert code == 1
    assert advice in output
    assert "Traceback" not in output


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
async def test_a_stop_signal_finishes_what_is_under_way(machine, number):
    loopback, table = machine.discord, Table(machine.discord)
    async with machine.bot(CAIN_BOARD_SECONDS="60") as bot:
        await table.begin()
        await until(table.dms)
        slow = loopback.fail("POST /interactions/*", held=True)
        await loopback.send(table.command(table.admin, "pressure"))
        await until(lambda: slow.hits)
        bot.send(number)
        await until(lambda: not loopback.gateway.connected)
        slow.mend()
        assert await bot.exit_code() == 0
        assert "Pressure 1/6" in text(*(each for each in table.messages() if not each["pinned"]))
        assert "Pressure 1/6" in table.board()
        assert bot.output.endswith("Stopped.\n")
        assert "Traceback" not in bot.output
    assert not machine.database.with_name("cain.sqlite3-wal").exists()


async def test_a_stop_signal_during_the_start_stops_it_cleanly(machine):
    slow = machine.discord.fail(SYNC, held=True)
    async with machine.spawn() as bot:
        await until(lambda: slow.hits)
        assert await bot.stop() == 0
        assert "Traceback" not in bot.output


@pytest.mark.parametrize(
    ("token", "advice"), [("", "DISCORD_TOKEN is not set"), ("a.wrong.one", "Discord rejected DISCORD_TOKEN")]
)
async def test_a_missing_or_rejected_token_gets_advice(machine, token, advice):
    code, output = await machine.run(DISCORD_TOKEN=token)
    assert_plain_failure(code, output, advice)
    assert "Reset Token" in output
    assert "a.wrong.one" not in output


async def test_an_unreachable_discord_gets_advice(machine):
    machine.discord.fail("*", HANG_UP)
    assert_plain_failure(*await machine.run(), "Discord cannot be reached")


async def test_a_token_that_is_reset_in_mid_run_gets_advice(machine):
    async with machine.bot() as bot:
        await Table(machine.discord).use(1, "roll", dice=1)
        await machine.discord.gateway.drop(4004)
        assert_plain_failure(await bot.exit_code(), bot.output, "no longer accepts DISCORD_TOKEN")


async def test_the_first_start_invites_and_syncs_and_later_ones_sync_only_what_changed(machine):
    async with machine.bot() as bot:
        [link] = [word for word in bot.output.split() if "oauth2/authorize" in word]
    asked = parse_qs(link.partition("?")[2])
    assert asked["client_id"] == [str(payloads.APPLICATION)]
    assert {name for name, given in discord.Permissions(int(asked["permissions"][0])) if given} == NEEDED
    assert machine.discord.gateway.identified[0]["intents"] == discord.Intents(guilds=True).value
    assert "roll" in [command["name"] for command in machine.discord.rest.commands]

    async with machine.bot():
        assert len(machine.discord.made(SYNC)) == 1
    with closing(sqlite3.connect(machine.database)) as database, database:
        database.execute("UPDATE notes SET value = 'an older version' WHERE name = 'commands'")
    async with machine.bot():
        assert len(machine.discord.made(SYNC)) == 2


async def test_beside_a_running_bot_a_second_is_refused_while_doctor_and_backup_work(machine):
    table, copy = Table(machine.discord), machine.folder / "copy.sqlite3"
    async with machine.bot():
        await table.begin()
        await table.use(table.admin, "pressure", change=2)
        beside = asyncio.gather(machine.run(), machine.run("doctor"), machine.run("backup", str(copy)))
        while not beside.done():
            for amount in (1, -1):
                await table.use(table.players[0], "stress", amount=amount)
            await asyncio.wait([beside], timeout=0.02)
    second, doctor, backup = beside.result()
    assert_plain_failure(*second, "Another cain-bot is using the database")
    assert (doctor[0], backup[0]) == (0, 0), doctor[1] + backup[1]
    assert "is sound" in doctor[1]
    assert "Discord knows it as cain-bot" in doctor[1]
    assert copy.stat().st_mode & 0o777 == machine.database.stat().st_mode & 0o777 == 0o600

    async with machine.bot(CAIN_DATABASE=str(copy)):
        await table.use(table.admin, "pressure")
        await until(lambda: "Pressure 3/6" in table.board())


async def test_a_damaged_database_is_left_alone_and_doctor_says_how_to_mend_each_fault(machine):
    machine.database.write_bytes(damaged := b"not a database" * 100)
    started, (code, output) = await asyncio.gather(
        machine.run(), machine.run("doctor", DISCORD_TOKEN="a.wrong.one")
    )
    assert_plain_failure(*started, "is damaged")
    assert_plain_failure(code, output, "put a backup in its place")
    assert "Reset Token" in output
    assert output.count("FAIL") == 2
    assert machine.database.read_bytes() == damaged


async def test_the_log_holds_no_token_and_no_secret(machine):
    loopback, table = machine.discord, Table(machine.discord)
    async with machine.bot(CAIN_BOARD_SECONDS="0") as bot:
        loopback.fail("PATCH /channels/*", 429, times=1)
        loopback.fail("PATCH /channels/*", 400, 50035, times=1)
        await table.begin(name="SECRET-name")
        await until(table.dms)
        for status in (429, 404, HANG_UP):
            fault = loopback.fail("POST /interactions/*", status, times=1)
            await loopback.send(table.command(table.admin, "trauma set", number=1, answer=f"SECRET {status}"))
            await until(lambda: fault.hits)  # noqa: B023
        await bot.stop()
        assert "did not get through" in bot.output
        assert "rate limited" in bot.output
        assert not [each for each in (TOKEN, "interaction-token", "SECRET") if each in bot.output]


@pytest.mark.parametrize("route", ["interactions/12/{}/callback", "webhooks/12/{}"])
def test_an_address_in_a_traceback_loses_its_token(route):
    error = OSError("Can not write request body for /api/v10/" + route.format("aW50ZXJh_Y3-Rpb24"))
    record = logging.makeLogRecord({"msg": "Ignoring exception", "exc_info": (OSError, error, None)})
    assert WithoutTokens().format(record).endswith(route.format("TOKEN"))
