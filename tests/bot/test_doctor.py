"""`cain-bot doctor` against the loopback Discord."""

import asyncio
import re
import signal
import ssl

import aiohttp
import discord
import pytest

from bot import Settings, create_bot
from bot.client import invite_link
from bot.doctor import examine
from bot.problems import SetupProblem
from bot.serve import reaching_discord
from tests.support.loopback import payloads
from tests.support.loopback.faults import HANG_UP
from tests.support.loopback.guarded_channel import FORUM, TEXT, THREAD, VOICE, GuardedChannel
from tests.support.loopback.launcher import repoint
from tests.support.loopback.server import TOKEN, until
from tests.support.loopback.table import Table, text

CARDS = ["Plain text", "Roll", "Sheet", "Admin's panel", "Board", "Lead map", "File"]
POST = "POST /channels/*/messages"


@pytest.fixture
async def doctor(machine, monkeypatch, capsys):
    """Examines a channel in this process. Unless told otherwise, it must leave the channel as it found it."""
    repoint(machine.discord.port, monkeypatch.setattr)
    monkeypatch.setattr("bot.doctor.read_settings", lambda: Settings(database=machine.database, token=TOKEN))
    bot = create_bot(Settings(database=machine.database))
    await bot.add_commands()
    machine.discord.rest.commands = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]

    async def run(channel, *, leaves=0):
        before = channel.messages()
        healthy = await asyncio.to_thread(examine, channel.id)
        lines = capsys.readouterr().out.replace("\n     ", " ").splitlines()
        assert healthy == (not said(lines, "FAIL"))
        assert [each for each in channel.messages() if each in before] == before
        assert len(channel.messages()) == len(before) + leaves
        assert TOKEN not in "".join(lines)
        assert not machine.database.exists()
        return lines

    return run


def said(lines, start):
    return [line for line in lines if line.startswith(start)]


@pytest.mark.parametrize("kind", [TEXT, THREAD])
async def test_each_kind_of_card_is_posted_edited_pinned_and_deleted(machine, doctor, kind):
    channel = GuardedChannel(machine.discord, kind)
    others = payloads.message(payloads.snowflake(), channel.id)
    channel.channels[channel.id][others["id"]] = others | {
        "type": 6,
        "message_reference": {"channel_id": "9"},
    }
    lines = await doctor(channel)
    assert lines == said(lines, "ok")
    kept = dict.fromkeys(["Board", "Lead map"], " edited with its picture kept,")
    assert lines[-len(CARDS) - 1 :] == [
        *(f"ok   {card}: Posted, edited,{kept.get(card, '')} pinned, deleted." for card in CARDS),
        "ok   DM: Sent to the application's owner, and deleted.",
    ]
    assert list(channel.dm_channels) == [1]
    assert not channel.channels[channel.dm_channel(1)]
    posts = machine.discord.made(POST)
    assert [bool(post.body.get("embeds")) for post in posts[:5]] == [False, True, True, True, True]
    assert [name.rpartition(".")[2] for post in posts for name in post.files] == ["png", "png", "toml"]
    rows = [row for post in posts for row in post.body.get("components", [])]
    assert {control["type"] for row in rows for control in row["components"]} == {2, 3}  # buttons and menus
    assert all(post.body["allowed_mentions"] == {"parse": []} for post in posts)
    assert not machine.discord.gateway.identified
    assert not machine.discord.made("PUT /applications/*")


@pytest.mark.parametrize(
    ("kind", "permission", "name", "cards_done"),
    [
        (TEXT, "view_channel", "View Channel", 0),
        (TEXT, "send_messages", "Send Messages", 0),
        (THREAD, "send_messages_in_threads", "Send Messages in Threads", 0),
        (TEXT, "embed_links", "Embed Links", len(CARDS)),
        (TEXT, "attach_files", "Attach Files", len(CARDS)),
        (TEXT, "pin_messages", "Pin Messages", len(CARDS)),
    ],
)
async def test_a_missing_permission_is_named_once(machine, doctor, kind, permission, name, cards_done):
    lines = await doctor(GuardedChannel(machine.discord, kind, [permission]))
    [failure] = said(lines, "FAIL")
    assert f"Give the bot {name}," in failure
    assert sum(line.endswith(", deleted.") for line in lines) == cards_done


async def test_several_missing_permissions_are_all_found_in_one_run(machine, doctor):
    lines = await doctor(
        GuardedChannel(machine.discord, lacks=["embed_links", "attach_files", "pin_messages"])
    )
    named = [line.split("Give the bot ")[1].split(",")[0] for line in said(lines, "FAIL")]
    assert named == ["Pin Messages", "Embed Links", "Attach Files"]
    assert "ok   Board: Posted as text without its file, edited, deleted." in lines


async def test_an_embed_that_is_dropped_without_an_error_is_noticed(machine, doctor):
    [failure] = said(await doctor(GuardedChannel(machine.discord, drops_embeds=True)), "FAIL")
    assert "Embed Links" in failure


@pytest.mark.parametrize(
    ("kind", "lacks", "why"),
    [(VOICE, [], "voice channel"), (TEXT, ["read_message_history"], "Read Message History")],
)
async def test_where_a_pin_cannot_be_made_or_cleared_up_none_is_tried(machine, doctor, kind, lacks, why):
    lines = await doctor(GuardedChannel(machine.discord, kind, lacks))
    [warning] = said(lines, "warn")
    assert why in warning
    assert not said(lines, "FAIL") + machine.discord.made("PUT /channels/*")
    assert "ok   Board: Posted, edited, edited with its picture kept, deleted." in lines


async def test_a_picture_that_an_edit_loses_is_noticed(machine, doctor):
    channel = GuardedChannel(machine.discord)
    channel.keeps_pictures = False
    assert "lost its picture" in said(await doctor(channel), "FAIL Board")[0]


async def test_an_owner_who_takes_no_dms_is_warned(machine, doctor):
    channel = GuardedChannel(machine.discord)
    machine.discord.fail(f"POST /channels/{channel.dm_channel(1)}/messages", 403, 50007)
    [warning] = said(await doctor(channel), "warn")
    assert "Direct Messages" in warning


async def test_a_path_that_the_console_cannot_show_is_printed_all_the_same(machine):
    database = str(machine.folder / "охота.sqlite3")
    code, output = await machine.run("doctor", CAIN_DATABASE=database, PYTHONIOENCODING="cp1252")
    assert code == 0, output
    assert "\\u0430.sqlite3 will be created" in output


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr("bot.doctor.read_settings", lambda: Settings(database=tmp_path / "cain.sqlite3"))
    assert not examine()
    assert "SQLite 3.35" in said(capsys.readouterr().out.splitlines(), "FAIL Database")[0]


def test_the_invite_asks_for_all_that_pinning_takes():
    asked = discord.Permissions(int(re.search(r"permissions=(\d+)", invite_link(1))[1]))
    assert asked.pin_messages
    assert asked.read_message_history


async def test_a_forum_and_an_unknown_id_are_explained(machine, doctor):
    forum = GuardedChannel(machine.discord, FORUM)
    assert "a forum's post" in said(await doctor(forum), "FAIL")[0]
    GuardedChannel(machine.discord)
    assert "Copy Channel ID" in said(await doctor(forum), "FAIL")[0]


@pytest.mark.parametrize(
    ("route", "status", "code", "remedy"),
    [
        ("PUT /channels/*", 400, 30003, "Unpin one"),
        (POST, 403, 160005, "Unlock it"),
        (POST, 400, 200000, "AutoMod"),
        ("PATCH /channels/*", 400, 50035, "a fault in the bot"),
        ("PATCH /channels/*", 503, 0, "Try again"),
    ],
)
async def test_other_refusals_get_their_own_remedy(machine, doctor, route, status, code, remedy):
    machine.discord.fail(route, status, code, times=1)
    [failure] = said(await doctor(GuardedChannel(machine.discord)), "FAIL")
    assert remedy in failure


@pytest.mark.parametrize("route", [POST, "PUT /channels/*"])
async def test_a_call_whose_answer_is_lost_leaves_nothing_behind(machine, doctor, route):
    lost = machine.discord.fail(route, 503, times=1, lands=True)
    await doctor(GuardedChannel(machine.discord))
    assert lost.hits


async def test_a_message_that_cannot_be_deleted_is_linked_to(machine, doctor):
    channel = GuardedChannel(machine.discord)
    machine.discord.fail("DELETE /channels/*", 503, times=1)
    [failure] = said(await doctor(channel, leaves=1), "FAIL")
    assert failure.endswith(f"/{channel.id}/{channel.messages()[0]['id']}")


async def test_commands_that_are_missing_changed_or_left_over_are_named(machine, doctor):
    channel = GuardedChannel(machine.discord)
    by_name = {command["name"]: command for command in channel.commands}
    by_name["hunt"]["options"] = [each for each in by_name["hunt"]["options"] if each["name"] != "start"]
    by_name["roll"]["options"].pop()
    channel.commands.remove(by_name["Add as clue"])
    channel.commands.append({"name": "dance", "description": "Gone", "type": 1})
    [failure] = said(await doctor(channel), "FAIL")
    assert "lacks /hunt start, “Add as clue”. Discord has other options for /roll." in failure
    assert "Discord still has /dance." in failure


@pytest.mark.parametrize(
    ("portal", "verdict", "switch"),
    [
        ({"bot_public": True}, "warn", "Public Bot"),
        ({"bot_require_code_grant": True}, "warn", "Code Grant"),
        ({"interactions_endpoint_url": "https://example.org"}, "FAIL", "Interactions Endpoint URL"),
    ],
)
async def test_the_portals_switches_are_checked(machine, doctor, portal, verdict, switch):
    channel = GuardedChannel(machine.discord)
    channel.portal = portal
    [finding] = [line for line in await doctor(channel) if not line.startswith("ok")]
    assert finding.startswith(verdict)
    assert switch in finding


async def test_beside_a_running_bot_a_click_on_a_sample_reaches_no_table(machine):
    loopback, table = machine.discord, Table(machine.discord)
    channel = GuardedChannel(loopback)
    table.id = channel.id
    held = loopback.fail("DELETE /channels/*", held=True, when=lambda _: len(loopback.made(POST)) == 5)
    link = f"https://discord.com/channels/{payloads.GUILD}/{channel.id}"
    async with machine.bot(), machine.spawn("doctor", "--channel", link) as doctor:
        await until(lambda: held.hits or not doctor.running)
        clicked = await loopback.ask(table.click(table.admin, channel.messages(), "Join"))
        assert "belongs to a table" in text(*clicked.replies)
        held.mend()
        assert await doctor.exit_code() == 0, doctor.output
        assert "Discord has all" in doctor.output
    assert channel.messages() == []


@pytest.mark.parametrize("route", [POST, "PUT /channels/*"])
async def test_ctrl_c_leaves_nothing_behind(machine, route):
    channel = GuardedChannel(machine.discord)
    held = machine.discord.fail(route, held=True, times=1)
    async with machine.spawn("doctor", "--channel", str(channel.id)) as doctor:
        await until(lambda: held.hits)
        channel.answer(machine.discord.made(route)[0])  # it has landed, and only its answer is awaited
        assert channel.messages()
        assert await doctor.stop(signal.SIGINT) == 130
        assert channel.messages() == []
        assert "Traceback" not in doctor.output


async def test_ctrl_c_does_not_cut_the_clearing_up_short(machine):
    channel = GuardedChannel(machine.discord)
    held = machine.discord.fail("DELETE /channels/*", seconds=0.3)
    async with machine.spawn("doctor", "--channel", str(channel.id)) as doctor:
        await until(lambda: held.hits)
        assert await doctor.stop(signal.SIGINT) == 130
        assert channel.messages() == []


async def test_commands_are_sent_again_when_the_host_asks(machine):
    async with machine.bot():
        machine.discord.rest.commands = []
    async with machine.spawn("--send-commands"):
        await until(lambda: machine.discord.rest.commands)


async def test_what_is_no_channel_id_is_refused_and_not_repeated(machine):
    code, output = await machine.run("doctor", "--channel", TOKEN)
    assert (code, "Copy Link" in output, TOKEN in output) == (2, True, False)


async def test_without_a_channel_nothing_is_posted_and_no_discord_is_one_failure(machine):
    assert (await machine.run("doctor"))[0] == 0
    assert {call.method for call in machine.discord.calls} == {"GET"}
    machine.discord.fail("*", HANG_UP)
    code, output = await machine.run("doctor", "--channel", "5")
    assert (code, output.count("FAIL")) == (1, 1)


@pytest.mark.parametrize(
    ("code", "reason", "advice"),
    [
        (20, "unable to get local issuer certificate", "Install Certificates.command"),
        (19, "self-signed certificate in certificate chain", "Install Certificates.command"),
        (10, "certificate has expired", "clock"),
    ],
)
def test_a_certificate_that_cannot_be_checked_is_named_as_the_cause(code, reason, advice):
    error = ssl.SSLCertVerificationError()
    error.verify_code, error.verify_message = code, reason
    with pytest.raises(SetupProblem, match=f"(?s){reason}.*{advice}"), reaching_discord():
        raise aiohttp.ClientConnectorCertificateError(None, error)
