"""Where Discord and its clients differ from what one would assume."""

import re

import pytest

from tests.support.discord_table import everything, is_private, is_refusal, labels, text
from tests.support.loopback import payloads
from tests.support.loopback import table as loopback
from tests.support.loopback.stage import empty_stage_fixture, stage_fixture  # noqa: F401

MESSAGE, THINKING, UPDATE = 4, 5, 7


async def calls_of(room, acting):
    """What it returns, and each call to Discord: a first response by its type, any other by its method."""
    before = len(room.env.http_requests)
    result = await acting
    calls = room.env.http_requests[before:]
    return result, [call.json["type"] if call.path.endswith("/callback") else call.method for call in calls]


async def test_the_library_keeps_no_view_or_form(room):
    await room.begin()
    await room.ada("sheet show")
    assert (await room.ada("sheet edit")).modal
    kept = room.client._connection._view_store
    assert not any([kept._views, kept._modals, kept._synced_message_views])


async def test_with_embeds_off_a_pause_and_its_end_can_be_read_and_plain_mode_uses_none(room):
    await room.begin()
    await room.ada("safety pause")
    assert "pause" in room.posted()[-1].content
    await room.bo("safety resume")
    assert "Pause over" in room.posted()[-1].content
    assert "plain:True" in (await room.ada("help")).response.content
    await room.admin("table settings", plain=True)
    hurt = await room.ada("stress", amount=2)
    for message in (hurt.response, room.board(), (await room.ada("sheet show")).response):
        assert "2/6" in message.content
        assert not message.embeds


async def test_without_embed_links_no_embed_is_even_tried(stage):
    """Discord may take the message, and drop its embed."""
    table = loopback.Table(stage.discord)
    without = {"app_permissions": str(int(payloads._BOT_PERMISSIONS) & ~(1 << 14))}
    for user, path, options in (
        (table.admin, "hunt start", {"type": "ogre"}),
        (table.players[0], "hunt join", {}),
        (table.admin, "pressure", {}),
    ):
        await stage.discord.ask(table.command(user, path, **options) | without)
        await stage.settle()
    assert not any(message["embeds"] for message in table.messages())
    assert "Briefing" in loopback.text(*table.messages())
    assert "Pressure 1/6" in table.board()
    assert loopback.text(*table.dms()).count("Embed Links") == 1


async def test_a_private_menu_is_redrawn_whatever_its_pick_leads_to(room):
    await room.begin()
    sheet = await room.ada("sheet show")
    for label in ("Export as a file", "Show it to the table", "Spend XP or scrip"):
        result, calls = await calls_of(room, room.ada.press(sheet, label))
        assert UPDATE in calls, label
        assert result.response.id == sheet.response.id
    sheet = await room.ada("sheet show")
    form, calls = await calls_of(room, room.ada.press(sheet, "Gain a hook"))
    assert calls[1:] == ["PATCH"]
    assert (await room.ada.fill(form, name="Debt")).response.id == sheet.response.id


async def test_a_menu_in_a_dm_is_redrawn(room):
    await room.begin()
    [sheet] = [each for each in room.admin.dms() if "Hidden sheet" in text(each)]
    before = len(room.env.http_requests)
    assert (await room.admin.press(sheet, "CAT and name")).modal
    [edit] = [call for call in room.env.http_requests[before:] if call.method == "PATCH"]
    assert edit.path.endswith(f"/messages/{sheet.id}")
    assert labels(room.admin.dms()[0]) == labels(sheet)


async def test_a_file_goes_up_or_down_only_after_the_acknowledgement(room, monkeypatch):
    await room.begin(prepared="Low Water")
    for command, options, private in (("sheet export", {}, True), ("lead map", {"share": True}, False)):
        result, calls = await calls_of(room, room.ada(command, **options))
        assert calls == [THINKING, "PATCH"]
        assert result.response.attachments
        assert is_private(result) == private
    download, acknowledged = room.client.http.get_from_cdn, []

    async def watched(url):
        acknowledged.append(room.env.http_requests[-1].json.get("type") == THINKING)
        return await download(url)

    monkeypatch.setattr(room.client.http, "get_from_cdn", watched)
    assert is_refusal(await room.admin("hunt load", file=("hunt.toml", b"nonsense")))
    assert acknowledged == [True]


async def test_a_command_that_a_card_names_can_be_clicked_even_after_a_restart(room):
    ids = {command.name: command.id for command in await room.client.tree.fetch_commands()}
    for _ in range(2):
        refused = (await room.ada("tension")).response.embeds[0].description
        assert f"</hunt start:{ids['hunt']}>" in refused
        await room.restart()
    rolled = await room.ada("roll", 4, dice=1, note="`/help` me")
    assert not re.search("</", everything(rolled))


def in_private_thread(payload, thread):
    """As it comes from a private thread under the table's channel."""
    metadata = {
        "archived": False,
        "auto_archive_duration": 60,
        "archive_timestamp": "2026-01-01T00:00:00+00:00",
    }
    channel = payload["channel"] | {
        "id": str(thread),
        "type": 12,
        "parent_id": payload["channel_id"],
        "owner_id": "1",
    }
    channel |= {"message_count": 0, "member_count": 1, "thread_metadata": metadata}
    return payload | {"channel_id": str(thread), "channel": channel}


@pytest.fixture
async def shut_thread(stage):
    table, thread = await stage.hunting(), payloads.snowflake()
    stage.discord.fail(f"* /channels/{thread}/*", 403, 50001)

    async def use(user, path, **options):
        exchange = await stage.discord.ask(in_private_thread(table.command(user, path, **options), thread))
        await stage.settle()
        return exchange

    return table, thread, use


async def test_a_pause_from_a_private_thread_that_the_bot_is_not_in_arrives_without_a_name(shut_thread):
    table, thread, use = shut_thread
    ada, bo = table.players
    for user, path, words in (
        (ada, "safety pause", "asked for a pause"),
        (bo, "safety resume", "Pause over"),
    ):
        exchange = await use(user, path)
        for message in (table.messages()[-1], table.dms()[-1]):
            assert words in loopback.text(message)
            assert f"<#{thread}>" in message["content"]
            assert str(user) not in str(message)
        assert not exchange.public
        told = loopback.text(*exchange.replies)
        assert f"went to <#{table.id}> and the Admin's DMs" in told
        assert "mention it" in told
        assert "is posted" not in told


async def test_a_result_that_could_not_be_posted_is_never_said_to_be(shut_thread):
    table, _, use = shut_thread
    exchange = await use(table.players[0], "safety limit", topic="Spiders")
    assert "is posted" not in loopback.text(*exchange.replies)
    assert "show this as from me" in str(exchange.replies)
    assert "Spiders" not in loopback.text(*table.messages())


async def test_a_mention_in_an_embed_comes_with_a_name_or_is_repeated_outside_it(room):
    await room.begin()
    assert f"Cy (<@{room.cy.id}>) has no sheet" in text(await room.admin("stress", amount=1, who=room.cy))
    refused = (await room.ada("table settings", pace="post")).response
    assert f"<@{room.admin.id}>" in refused.embeds[0].description
    assert f"<@{room.admin.id}>" in refused.content
    marked = room.add("*Star*")
    assert "\\*Star\\* (<@" in text(await room.admin("hunt coadmin", user=marked))
