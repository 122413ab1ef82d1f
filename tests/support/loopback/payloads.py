"""Raw Discord payloads, with the fields that discord.py reads."""

import time
from itertools import count

import discord

APPLICATION = 900_000_000_000_000_001  # also the bot's user id
GUILD = 900_000_000_000_000_002
EPHEMERAL = 64
COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
_MOMENT = "2026-01-01T00:00:00+00:00"
_BOT_PERMISSIONS = str(discord.Permissions.all().value)
_SEQUENCE = count()


class Mention(int):
    """A user's id, as the value of a command's option."""


class ChannelMention(int):
    """Likewise a channel's."""


def snowflake():
    return (int(time.time() * 1000) - discord.utils.DISCORD_EPOCH) << 22 | next(_SEQUENCE) % (1 << 22)


def name_of(user_id):
    return "cain-bot" if user_id == APPLICATION else f"User {user_id % 10_000}"


def user(user_id):
    return {
        "id": str(user_id),
        "username": name_of(user_id),
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == APPLICATION,
    }


def member(user_id, permissions=0):
    return {
        "user": user(user_id),
        "roles": [],
        "joined_at": _MOMENT,
        "flags": 0,
        "permissions": str(permissions),
    }


def application():
    return {
        "id": str(APPLICATION),
        "name": "cain-bot",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
    }


def registered(command):
    return {"description": ""} | command | {"id": str(snowflake()), "application_id": str(APPLICATION)}


def channel(channel_id, guild_id=GUILD):
    """With no `guild_id`, a DM."""
    if guild_id is None:
        return {"id": str(channel_id), "type": 1}
    return {"id": str(channel_id), "type": 0, "guild_id": str(guild_id), "name": "hunt", "position": 0}


def dm_channel(channel_id, user_id):
    return channel(channel_id, None) | {"recipients": [user(user_id)]}


def guild(guild_id=GUILD, channels=()):
    return {
        "id": str(guild_id),
        "name": "Test server",
        "unavailable": False,
        "owner_id": "1",
        "member_count": 1,
        "roles": [{"id": str(guild_id), "name": "@everyone", "permissions": _BOT_PERMISSIONS}],
        "members": [member(APPLICATION)],
        "channels": [channel(each, guild_id) for each in channels],
    }


def message(message_id, channel_id, body=None):
    """One of the bot's own, as Discord keeps it after being sent `body`."""
    body = body or {}
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(APPLICATION),
        "type": 0,
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "timestamp": _MOMENT,
        "edited_timestamp": None,
    }


def callback_result(interaction_id, kind, sent=None):
    """Discord's answer to a first response. `sent` is the message that it made or changed."""
    result = {"interaction": {"id": str(interaction_id), "type": COMMAND}, "resource": {"type": kind}}
    if sent:
        result["interaction"]["response_message_id"] = sent["id"]
        result["resource"]["message"] = sent
    return result


def interaction(kind, data, user_id, channel_id, guild_id=GUILD, source=None):
    """`source` is the message that was clicked."""
    interaction_id = snowflake()
    payload = {
        "id": str(interaction_id),
        "application_id": str(APPLICATION),
        "type": kind,
        "data": data,
        "token": f"interaction-token-{interaction_id}",
        "version": 1,
        "channel_id": str(channel_id),
        "channel": channel(channel_id, guild_id),
        "app_permissions": _BOT_PERMISSIONS,
        "attachment_size_limit": 10 * 1024 * 1024,
        "locale": "en-US",
    }
    if source:
        payload["message"] = source
    if guild_id is None:
        return payload | {"user": user(user_id)}
    return payload | {"guild_id": str(guild_id), "member": member(user_id)}


def command(path, options, focused=None):
    """The `data` of a slash command such as "hunt start", or of its autocomplete for the `focused` option."""
    kinds = {str: 3, int: 4, bool: 5, Mention: 6, ChannelMention: 7}
    given = [
        {
            "name": name,
            "type": kinds[type(value)],
            "value": str(value) if isinstance(value, Mention | ChannelMention) else value,
        }
        | ({"focused": True} if name == focused else {})
        for name, value in options.items()
    ]
    name, *subcommands = path.split()
    for subcommand in subcommands:
        given = [{"name": subcommand, "type": 1, "options": given}]
    data = {"id": "1", "name": name, "type": 1, "options": given}
    if people := [value for value in options.values() if type(value) is Mention]:
        data["resolved"] = {
            "users": {str(each): user(each) for each in people},
            "members": {str(each): member(each) for each in people},
        }
    if channels := [value for value in options.values() if type(value) is ChannelMention]:
        found = {str(each): channel(each) | {"permissions": "0"} for each in channels}
        data.setdefault("resolved", {})["channels"] = found
    return data


def click(custom_id, value=None):
    """The `data` of a button's click or, with a `value`, of a pick from a menu."""
    if value is None:
        return {"custom_id": custom_id, "component_type": 2}
    return {"custom_id": custom_id, "component_type": 3, "values": [value]}


def submission(modal, answers):
    """The `data` of a submitted form. `answers` go by the fields' names, and the rest stays as shown."""
    labels = []
    for label in filter(lambda each: "component" in each, modal["components"]):
        field = label["component"]
        answer = answers.get(field["custom_id"].split(":")[1])
        if "options" in field:
            shown = [option["value"] for option in field["options"] if option.get("default")]
            filled = {"values": shown if answer is None else [str(answer)]}
        else:
            filled = {"value": field.get("value", "") if answer is None else str(answer)}
        component = {"type": field["type"], "custom_id": field["custom_id"], **filled}
        labels.append({"type": label["type"], "component": component})
    return {"custom_id": modal["custom_id"], "components": labels}
