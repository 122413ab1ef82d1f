"""The real bot on SimCord, with scripted dice and a channel of people."""

import asyncio
import json
from functools import partial
from types import SimpleNamespace

import discord
import simcord

from bot import Settings, create_bot
from cogs.cards import RED
from cogs.controls.ids import inputs
from tests.support.dice import FakeDice


def messages_of(seen):
    """A result's replies, or a message, or a list of either."""
    if isinstance(seen, list):
        return [message for each in seen for message in messages_of(each)]
    if isinstance(seen, simcord.InteractionResult):
        return [*filter(None, [seen.response]), *seen.followups]
    return [seen]


def controls_of(seen):
    rows = [(message, row) for message in messages_of(seen) for row in message.components]
    plain = [(message, row if isinstance(row, dict) else row.to_dict()) for message, row in rows]
    return [(message, control) for message, row in plain for control in row["components"]]


def text(seen):
    """All that a person reads in it, apart from its controls."""
    parts = []
    for message in messages_of(seen):
        parts.append(message.content)
        for embed in message.embeds:
            fields = [part for field in embed.fields for part in (field.name, field.value)]
            parts += [embed.title, embed.description, *fields, embed.footer.text]
    return "\n".join(filter(None, parts))


def labels(seen):
    """Its buttons, and the options of its menus."""
    return [each["label"] for _, control in controls_of(seen) for each in control.get("options", [control])]


def everything(seen):
    """All that reaches a viewer's client, ids included."""
    return text(seen) + json.dumps([control for _, control in controls_of(seen)], ensure_ascii=False)


def _place_of(message):
    channel = getattr(message, "channel_id", None) or message.channel.id
    return SimpleNamespace(channel_id=channel, id=message.id)


class Person:
    def __init__(self, room, member):
        self.room, self.member, self.id = room, member, member.id

    async def __call__(self, command, /, *dice, channel=None, **options):
        """Use a slash command, which must roll exactly `dice`."""
        options = {
            name: value.member if isinstance(value, Person) else value for name, value in options.items()
        }
        if "in_channel" in options:  # the option that is itself called `channel`
            options["channel"] = options.pop("in_channel")
        where = channel or self.room.channel
        return await self._rolling(dice, lambda: self.member.slash(where, command, **options))

    async def press(self, seen, label, *dice):
        """Click the button, or pick the menu option, whose label holds `label`.

        One that the card has lost is clicked as by a client that missed the edit, and must be refused.
        """
        backend = self.room.env.backend
        stored = [
            backend.messages[each.channel_id].get(each.id) for each in map(_place_of, messages_of(seen))
        ]
        stored = list(filter(None, stored))
        retired = [each for each in stored if any(label in old for old in labels(self.room.as_posted(each)))]
        if not retired or any(label in now for now in labels(stored)):
            return await self._press(seen, label, dice)
        card, before = retired[0], await self.room.table()
        now, card.components = card.components, self.room.as_posted(card).components
        asyncio.get_running_loop().call_soon(setattr, card, "components", now)
        result = await self._press(seen, label, dice)
        assert is_private(result), f"{label!r} was retired, yet it works: {text(result)}"
        assert not result.modal, f"{label!r} was retired, yet it opens a form"
        assert await self.room.table() == before
        return result

    async def _press(self, seen, label, dice):
        offered = [
            (message, control, each)
            for message, control in controls_of(seen)
            for each in control.get("options", [control])
            if label in each["label"]
        ]
        assert offered, f"no control is labelled {label!r} among {labels(seen)}"
        message, control, chosen = min(offered, key=lambda found: found[2]["label"] != label)
        in_dm = isinstance(getattr(message, "message", message).channel, discord.DMChannel)
        actor, custom_id = self.member.user if in_dm else self.member, control["custom_id"]
        if "options" in control:
            return await self._rolling(
                dice, lambda: actor.select(message, [chosen["value"]], custom_id=custom_id)
            )
        return await self._rolling(dice, lambda: actor.click(message, custom_id=custom_id))

    async def fill(self, opened, /, *dice, in_dm=False, **answers):
        """Submit a form by its fields' names. Checkboxes are `ticks=["hard=true"]`. The rest stays as shown."""
        assert opened.modal, f"no form opened: {text(opened)}"
        values = {}
        for field in inputs(opened.modal["components"]):
            shape, name, *_ = field["custom_id"].split(":")
            name = shape if shape == "ticks" else name
            if "options" in field:
                given = answers.pop(
                    name, [option["value"] for option in field["options"] if option["default"]]
                )
                given = given if isinstance(given, list) else [given]
                values[field["custom_id"]] = [
                    str(each.id if isinstance(each, Person) else each) for each in given
                ]
            elif field["type"] == discord.ComponentType.file_upload.value:
                values[field["custom_id"]] = answers.pop(name)
            else:
                values[field["custom_id"]] = str(answers.pop(name, field.get("value", "")))
        assert not answers, f"the form has no such fields: {list(answers)}"
        actor = self.member.user if in_dm else self.member
        return await self._rolling(dice, lambda: actor.submit_modal(opened, values))

    async def fill_in_order(self, opened, /, *answers):
        """Submit a form in which two fields share a name."""
        ids = [field["custom_id"] for field in inputs(opened.modal["components"])]
        return await self.member.submit_modal(opened, dict(zip(ids, answers, strict=True)))

    async def suggestions(self, command, option, typed="", **filled):
        found = await self.member.autocomplete(self.room.channel, command, option, typed, **filled)
        return [choice["name"] for choice in found]

    def dms(self):
        return self.member.user.dm_channel.history()

    async def _rolling(self, dice, act):
        self.room.dice.load(*dice)
        result = await act()
        left = list(self.room.dice.faces)
        assert not left, f"these dice were never rolled: {left}. The reply was: {text(result)}"
        return result


class Room:
    """A server with one channel, an Admin to be, and players Ada, Bo, Cy and Di."""

    def __init__(self, database):
        self.database = database
        self.dice = FakeDice()

    async def open(self):
        self.client = self._new_client()
        self.env = simcord.Env(self.client)
        # SimCord looks every 50 ms whether the bot is done, and has no setting for that after an interaction.
        self.env._settle_internal = partial(self.env._settle_internal, idle=0.001)
        await self.env.start()
        self._note_first_controls()
        self.guild = self.env.create_guild("Test server")
        self.channel = self.guild.create_text_channel("hunt")
        self.admin, self.ada, self.bo, self.cy, self.di = map(self.add, ("Admin", "Ada", "Bo", "Cy", "Di"))
        return self

    def add(self, name, **member):
        return Person(self, self.guild.add_member(self.env.create_user(name), **member))

    async def restart(self):
        old, self.client = self.client, self._new_client()
        await self.env.restart_bot(self.client)
        await old.close()

    async def close(self):
        await self.env.shutdown()
        await self.client.close()

    async def begin(self, *players, **options):
        """A hunt past its briefing, against a CAT 1 Ogre unless `options` say otherwise."""
        await self.admin("hunt start", **(options or {"type": "ogre"}))
        for player in players or (self.ada, self.bo):
            await player("hunt join")
        await self.admin("scene")

    def board(self, channel=None):
        [board] = (channel or self.channel).pinned_messages()
        return board

    def posted(self, channel=None):
        """The channel as someone who has done nothing sees it, without the board."""
        channel = channel or self.channel
        pinned = {message.id for message in channel.pinned_messages()}
        return [
            m
            for m in channel.history(viewer=self.di.member)
            if m.id not in pinned and (m.embeds or m.content)
        ]

    async def table(self, channel=None):
        return await self.client.engine.table((channel or self.channel).id)

    def as_posted(self, message):
        return SimpleNamespace(components=self._first_controls.get(message.id, []))

    def _note_first_controls(self):
        """Of each message that delivery edits."""
        backend, self._first_controls = self.env.backend, {}
        edit = backend.edit_message

        def noting(channel, message, changes, **rest):
            if "attachments" not in changes:
                self._first_controls.setdefault(message, backend.get_message(channel, message).components)
            return edit(channel, message, changes, **rest)

        backend.edit_message = noting

    def _new_client(self):
        return create_bot(Settings(database=self.database, board_seconds=0), dice=self.dice)


def is_private(result):
    """Only the caller sees any of it."""
    return all(message.ephemeral for message in messages_of(result))


def is_refusal(result):
    return is_private(result) and result.response.embeds[0].colour.value == RED


def form_fields(opened):
    """A form's inputs, by the names that `Person.fill` takes."""
    named = [(field["custom_id"].split(":"), field) for field in inputs(opened.modal["components"])]
    return {shape if shape == "ticks" else name: field for (shape, name, *_), field in named}


def choices(opened, name):
    """The values of a form's menu, by their labels."""
    return {option["label"]: option["value"] for option in form_fields(opened)[name]["options"]}


async def file_of(seen):
    """The one file in it, as a command's `file` option takes it."""
    [attachment] = [each for message in messages_of(seen) for each in message.attachments]
    return attachment.filename, await attachment.read()


async def open_thread(room, name="side talk"):
    made = await room.client.get_channel(room.channel.id).create_thread(
        name=name, type=discord.ChannelType.public_thread
    )
    await room.env.settle()
    return next(thread for thread in room.channel.threads if thread.id == made.id)


async def open_forum_post(room, forum, name):
    made = await room.client.get_channel(forum.id).create_thread(name=name, content="A new hunt")
    await room.env.settle()
    return next(thread for thread in forum.threads if thread.id == made.thread.id)
