"""Discord, the network and the disk misbehaving, over a real socket."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from cogs.answers.reply import PATIENCE_SECONDS
from rules.context import Actor
from rules.engine import Place, Request
from rules.features.pictures import SetOwnPortrait
from rules.store import picture_id
from tests.support.loopback import payloads
from tests.support.loopback.faults import HANG_UP, ChannelLimit
from tests.support.loopback.rest import DEFERRAL
from tests.support.loopback.server import until
from tests.support.loopback.stage import empty_stage_fixture, stage_fixture  # noqa: F401
from tests.support.loopback.table import Table, text
from tests.support.soak import sized

CALLBACK = "POST /interactions/*"
PIN = "PUT /channels/*/pins/*"
OPEN_DM = "POST /users/@me/channels"


def posts(channel):
    return f"POST /channels/{channel}/messages"


def edits(channel):
    return f"PATCH /channels/{channel}/messages/*"


def showing(messages, words):
    return [message for message in messages if words in text(message)]


def results(table, words):
    return [message for message in showing(table.messages(), words) if not message["pinned"]]


async def roll_in_secret(table, note="Quietly"):
    """A player's action that the Admin hears of by DM alone."""
    await table.use(table.players[-1], "roll", dice=1, secret=True, note=note)


@asynccontextmanager
async def stalled_disk(stage):
    """Keeps the database's thread inside a statement."""
    entered, freed = threading.Event(), threading.Event()
    database = stage.client.database
    await database.connection.create_function("stall", 0, lambda: entered.set() or freed.wait())
    stall = asyncio.create_task(database.run("SELECT stall()"))
    try:
        await until(entered.is_set)
        yield
    finally:
        freed.set()
        await stall


async def test_a_stalled_disk_is_deferred_and_the_result_follows_in_public(stage, monkeypatch):
    table = await stage.hunting()
    monkeypatch.setattr("cogs.answers.reply.PATIENCE_SECONDS", PATIENCE_SECONDS)
    async with stalled_disk(stage):
        hurt, secret = await asyncio.gather(
            table.use(table.players[0], "stress", amount=2),
            table.use(table.admin, "trauma set", number=1, answer="The flood"),
        )
        assert (hurt.kind, secret.kind) == (DEFERRAL, DEFERRAL)
        assert not results(table, "Stress 2/6")
    await stage.settle()
    assert len(results(table, "Stress 2/6")) == 1
    assert "Done" in text(*hurt.replies)
    assert text(*secret.replies)
    assert not hurt.public + secret.public
    assert PATIENCE_SECONDS <= 2, "Discord allows 3 seconds, the way there and back included"


async def test_a_form_that_a_stalled_disk_made_late_is_offered_by_a_button(empty_stage, monkeypatch):
    stage = empty_stage
    async with stage.running():
        table = await stage.hunting()
    async with stage.running():  # with nothing cached
        async with stalled_disk(stage):
            with monkeypatch.context() as patch:
                patch.setattr("cogs.answers.reply.PATIENCE_SECONDS", 0)
                late = await stage.discord.ask(table.click(table.players[0], table.messages(), "🎲 Roll"))
        await stage.settle()
        assert (await stage.discord.ask(table.click(table.players[0], late.replies, "Open the form"))).form


async def test_autocomplete_is_answered_while_the_disk_stalls(stage):
    typing = payloads.command("roll", {"target": "W"}, focused="target")
    async with stalled_disk(stage):
        asked = await stage.discord.ask(payloads.interaction(payloads.AUTOCOMPLETE, typing, 1, 2))
    assert asked.kind == 8


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (HANG_UP, 0)])
async def test_a_result_reaches_the_channel_when_its_reply_fails(stage, status, code):
    table = await stage.hunting()
    fault = stage.discord.fail(CALLBACK, status, code)
    await stage.discord.send(table.command(table.admin, "tension", change=3))
    await until(lambda: fault.hits)
    await stage.settle()
    assert len(results(table, "Pressure 1/6")) == 1
    assert "Pressure 1/6" in table.board()
    assert showing(table.dms(), "You have a tension move")
    assert not showing(table.messages(), "Miasma")


@pytest.mark.parametrize(("status", "lands"), [(429, False), (502, False), (502, True)])
async def test_a_reply_that_is_tried_again_shows_once(stage, status, lands):
    table = await stage.hunting()
    stage.discord.fail(CALLBACK, status, times=1, lands=lands)
    await stage.use(table, table.players[0], "stress", amount=2)
    assert len(results(table, "Stress 2/6")) == 1


@pytest.mark.parametrize("status", [429, 503, HANG_UP])
@pytest.mark.parametrize("route", ["POST /channels/*", "PATCH /channels/*", PIN, OPEN_DM])
async def test_an_outage_is_waited_out_and_blamed_on_nobody(stage, route, status):
    fault = stage.discord.fail(route, status, times=8, retry_after=0.001)
    table = await stage.hunting(name="Gloam")
    for _ in range(2):
        await stage.use(table, table.admin, "pressure")
    assert fault.hits == 8
    assert "Pressure 2/6" in table.board()
    assert len(showing(table.messages(), "Executioners")) == 1
    assert len(showing(table.dms(), "Hidden sheet: Gloam")) == 1
    assert not showing(table.dms(), "⚠️ The bo") + showing(table.messages(), "DMs are closed")  # board or bot


async def test_opening_dms_too_fast_is_not_taken_for_closed_dms(stage):
    stage.discord.fail(OPEN_DM, 400, 40003, times=1)
    table = await stage.hunting(name="Gloam")
    assert showing(table.dms(), "Gloam")
    assert not showing(table.messages(), "DMs are closed")


async def test_a_long_rate_limit_is_obeyed(stage):
    table = await stage.hunting()
    limited = stage.discord.fail(edits(table.id), 429, retry_after=3600)
    await table.use(table.admin, "pressure")
    await roll_in_secret(table)
    await until(lambda: showing(table.dms(), "A secret roll") and limited.hits)
    for _ in range(5):
        await table.use(table.players[0], "stress", amount=1)
    assert limited.hits == 1


async def test_what_changes_while_answers_are_lost_is_neither_dropped_nor_doubled(stage):
    discord, table = stage.discord, Table(stage.discord)
    lost = discord.fail("POST /channels/*", 503, lands=True)
    await table.begin(name="Gloam")
    await until(table.dms)
    await table.use(table.admin, "pressure")
    await table.use(table.admin, "anomaly edit", host="The miller")
    lost.mend()
    await stage.settle()
    assert "Pressure 1/6" in table.board()
    assert len(showing(table.messages(), "Executioners")) == 1
    [sheet] = showing(table.dms(), "Hidden sheet")
    assert "The miller" in text(sheet)

    lost = discord.fail("POST /channels/*", 503, lands=True)
    await roll_in_secret(table, "First")
    await until(lambda: lost.hits)
    await roll_in_secret(table, "Second")
    lost.mend()
    await stage.settle()
    assert [len(showing(table.dms(), note)) for note in ("First", "Second")] == [1, 1]


@pytest.mark.soak
async def test_play_goes_on_while_discord_is_slow(stage):
    table = await stage.hunting()
    slow = stage.discord.fail("* /channels/*", held=True, seconds=sized(0, 5))
    for _ in range(3):
        assert (await table.use(table.admin, "pressure")).public
    await until(lambda: slow.hits)
    assert "Pressure 0/6" in table.board()
    slow.mend()
    await stage.settle()
    assert "Pressure 3/6" in table.board()


@pytest.mark.soak
async def test_a_slow_reply_holds_up_nobody_else_and_its_result_is_posted(stage):
    table = await stage.hunting()
    ada, bo = table.players
    slow = stage.discord.fail(CALLBACK, 404, 10062, times=1, held=True, seconds=sized(0, 5))
    await stage.discord.send(table.command(ada, "stress", amount=2))
    await until(lambda: slow.hits)
    assert "Stress 3/6" in text(*(await table.use(bo, "stress", amount=3)).public)
    slow.mend()
    await stage.settle()
    assert len(results(table, "Stress 2/6")) == 1


async def test_the_gateway_drops_and_what_was_missed_counts_once(stage):
    table = await stage.hunting()
    gateway = stage.discord.gateway
    for _ in range(3):
        await gateway.drop()
        await stage.use(table, table.admin, "pressure")
    assert (gateway.resumes, len(gateway.identified)) == (3, 1)
    assert "Pressure 3/6" in table.board()


async def test_without_attach_files_the_board_has_no_picture(stage):
    refused = stage.discord.fail("* /channels/*", 403, 50013, when=lambda call: call.files)
    table = await stage.hunting()
    await stage.use(table, table.admin, "pressure")
    assert "Pressure 1/6" in table.board()
    assert text(*table.dms()).count("Attach Files") == 1
    assert refused.hits == 1


async def test_without_embed_links_the_board_and_posts_are_plain_text(stage):
    table = Table(stage.discord)
    stage.discord.fail(f"* /channels/{table.id}/*", 403, 50013, when=lambda call: call.body.get("embeds"))
    await table.begin()
    await stage.use(table, table.admin, "pressure")
    assert "Pressure 1/6" in table.board()
    assert any("Ogre" in message["content"] for message in results(table, ""))  # the briefing
    assert text(*table.dms()).count("Embed Links") == 1
    calls = stage.discord.made(posts(table.id)) + stage.discord.made(edits(table.id))
    assert all(call.body["allowed_mentions"] == {"parse": []} for call in calls)


@pytest.mark.soak
async def test_a_burst_of_twenty_actions_is_coalesced_within_the_rate_limit(empty_stage):
    stage, discord = empty_stage, empty_stage.discord
    discord.channel_limit = ChannelLimit(seconds=sized(0.2, 5))
    async with stage.running(board_seconds=sized(0.05, 2)):
        table = await stage.hunting()
        await stage.use(table, table.admin, "tag add", name="Wall", length=30)
        discord.calls.clear()
        held = discord.fail(edits(table.id), held=True, times=sized(1, 0))
        for _ in range(20):
            await table.use(table.admin, "tag slash", name="Wall")
        await table.use(table.admin, "anomaly slash", change=4)
        held.mend()
        await stage.settle()
    board, sheet = (discord.made(edits(each)) for each in (table.id, discord.rest.dm_channel(table.admin)))
    print(f"\nA burst of 20 actions: {len(board)} edits of the board, {len(sheet)} of the DM sheet")
    assert len(board) <= 3
    assert len(sheet) <= 3
    assert "Wall 20/30" in table.board()
    assert showing(table.dms(), "Execution 4/9")
    assert all(call.status != 429 for call in discord.calls)


async def test_tables_that_wait_their_turn_together_all_end_up_current(empty_stage, monkeypatch):
    monkeypatch.setattr("cogs.delivery.channels.REQUESTS_A_SECOND", 1000)
    tables = [Table(empty_stage.discord) for _ in range(20)]
    async with empty_stage.running(board_seconds=0.01):
        await asyncio.gather(*(table.begin() for table in tables))
        await asyncio.gather(*(table.use(table.admin, "pressure") for table in tables))
        await asyncio.gather(*map(roll_in_secret, tables))
        await empty_stage.settle()
        assert all("Pressure 1/6" in table.board() for table in tables)
        assert all(len(showing(table.dms(), "A secret roll")) == 1 for table in tables)


async def test_stopping_does_not_leave_a_board_behind(empty_stage):
    async with empty_stage.running(board_seconds=60):
        table = Table(empty_stage.discord)
        await table.begin()
        await until(table.dms)
        await table.use(table.admin, "pressure")
    assert "Pressure 1/6" in table.board()


async def test_a_prompt_never_goes_to_an_admin_who_was_replaced_while_it_waited(stage):
    table = await stage.hunting()
    heir = table.players[0]
    slow = stage.discord.fail(edits(table.id), held=True)
    await table.use(heir, "stress", amount=1)
    await until(lambda: slow.hits)
    await table.use(table.admin, "hunt admin", user=payloads.Mention(heir))
    await roll_in_secret(table)
    await stage.client.responder.finish(60)
    slow.mend()
    await stage.settle()
    assert not table.dms()
    assert showing(table.dms(heir), "A secret roll")


@pytest.mark.parametrize("failures", [1, float("inf")], ids=["once", "always"])
async def test_a_private_follow_up_never_fills_a_public_placeholder(stage, failures):
    table = Table(stage.discord)
    stage.discord.fail(OPEN_DM, 403, 50007)
    await table.begin()
    await stage.use(table, table.admin, "lead add", name="The mill")
    await stage.use(table, table.admin, "lead reveal", name="The mill")
    await stage.use(table, table.admin, "tension", change=2)
    await stage.use(table, table.players[0], "roll", skill="investigation", risk=1)  # a prompt now waits
    upload = stage.discord.fail("PATCH /webhooks/*/@original", 400, 50035, times=failures)
    shared = await stage.use(table, table.admin, "lead map", share=True)
    assert (shared.kind, upload.hits > 0) == (DEFERRAL, True)
    assert not showing(table.messages(), "You have a tension move")
    assert text(*shared.public) in ("", "⚠️ This reply did not get through.")
    later = shared if failures == 1 else await stage.use(table, table.admin, "pressure")
    assert showing(later.replies, "You have a tension move")
    assert not showing(later.public, "You have a tension move")


async def test_a_slow_picture_leaves_a_shared_sheet_public(stage, monkeypatch):
    table = await stage.hunting()
    ada, read = table.players[0], asyncio.Event()
    place = Place(table.id, payloads.GUILD)
    request = Request(payloads.snowflake(), place, Actor(ada, "Ada"), {picture_id(b"face"): b"face"})
    await stage.client.engine.play(request, SetOwnPortrait(picture=picture_id(b"face")))

    async def slowly(*_):
        await read.wait()
        return {picture_id(b"face"): b"face"}

    monkeypatch.setattr(stage.client.engine.store.pictures, "read", slowly)
    monkeypatch.setattr("cogs.answers.reply.PATIENCE_SECONDS", 0.05)
    shared = await table.use(ada, "sheet show", share=True)
    read.set()
    await stage.settle()
    assert shared.kind == DEFERRAL
    assert showing(shared.public, "Stress 0/6")


async def test_throttled_edits_of_old_cards_hold_up_neither_the_board_nor_a_dm(empty_stage):
    stage = empty_stage
    async with stage.running():
        table = await stage.hunting()
        for _ in range(12):
            await stage.use(table, table.players[0], "roll", skill="force")
    [board] = [message["id"] for message in table.messages() if message["pinned"]]
    async with stage.running():  # so that no interaction's token is at hand
        throttled = stage.discord.fail(edits(table.id), held=True, when=lambda call: board not in call.path)
        await table.use(table.admin, "scene", name="The quay")
        await until(lambda: throttled.hits)
        assert "The quay" in table.board()
        await table.use(table.admin, "anomaly edit", host="The miller")
        await until(lambda: showing(table.dms(), "The miller"))
        throttled.mend()
        await stage.settle()
    assert not any(message["components"] for message in results(table, "rolls Force"))


async def test_a_throttled_board_does_not_hold_up_a_dm(stage):
    table = await stage.hunting()
    throttled = stage.discord.fail(edits(table.id), held=True)
    await table.use(table.admin, "pressure")
    await until(lambda: throttled.hits)
    await table.use(table.admin, "anomaly edit", host="The miller")
    await until(lambda: showing(table.dms(), "The miller"))
    assert "Pressure 0/6" in table.board()


async def test_large_uploads_take_turns_and_a_small_one_goes_past_them(stage):
    discord, table = stage.discord, await stage.hunting()
    held = discord.fail("GET /attachments/*", held=True, times=1)

    def upload(size):
        return discord.ask(discord.attach(table.command(table.admin, "handout add"), "map.png", bytes(size)))

    large = [await upload(2_000_000) for _ in range(3)]
    await until(lambda: held.hits)
    small = await upload(100)
    await until(lambda: showing(small.replies, "not a picture"))
    assert len(discord.made("GET /attachments/*")) == 2
    held.mend()
    await stage.settle()
    assert all(showing(each.replies, "not a picture") for each in large)
