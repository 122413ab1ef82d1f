"""The loopback Discord without its socket, for tests that take thousands of steps or make intents themselves.

It records what each viewer would receive, holds that to Discord's limits, and fails on a warning in the bot's log.
"""

import json
import logging
from contextlib import ExitStack, asynccontextmanager
from itertools import count
from logging.handlers import BufferingHandler
from typing import NamedTuple
from unittest.mock import patch

import discord

from bot import Settings, create_bot
from bot.storage.schema import IN_MEMORY
from cogs.controls.ids import inputs
from cogs.features.help import commands_of
from rules.engine import Place
from tests.support.discord_limits import check_choices, check_form, check_message
from tests.support.loopback import payloads
from tests.support.loopback.rest import DEFERRAL, FORM, MESSAGE, Exchange, Refused, Rest
from tests.support.loopback.shortcut import Shortcut
from tests.support.marked_pictures import pictures_named_in

# The longest ids that Discord can issue, so that control ids are as long as they can ever be.
PLACE = Place(channel=9_100_000_000_000_000_001, guild=9_100_000_000_000_000_002)
NEXT_DOOR = Place(channel=9_100_000_000_000_000_003, guild=PLACE.guild)
OTHER_SERVER = Place(channel=9_100_000_000_000_000_004, guild=9_100_000_000_000_000_005)
PLACES = (PLACE, NEXT_DOOR, OTHER_SERVER)
CHANNELS = {place.channel for place in PLACES}
FIRST_REQUEST = 9_200_000_000_000_000_000
EVERYONE = None


class Seen(NamedTuple):
    """A message, its remaining controls, a form, a list of suggestions, or the options behind a public reply."""

    viewer: int | None
    kind: str
    payload: object
    files: tuple[tuple[str, bytes], ...] = ()
    in_dm: bool = False
    channel: int | None = None  # of a message in a server

    def everything(self):
        """All that reaches the viewer's client, ids and files included."""
        files = "".join(name + data.decode(errors="replace") for name, data in self.files)
        return json.dumps(self.payload, ensure_ascii=False) + files

    def text(self):
        """The Markdown of a message."""
        embed = self.payload["embed"]
        fields = [field[part] for field in embed.get("fields", ()) for part in ("name", "value")]
        return "\n".join(
            filter(None, [self.payload["content"], embed.get("title"), embed.get("description"), *fields])
        )

    def controls(self):
        """Each button, and each option of a menu: its label, and the data that a click on it sends."""
        rows = self.payload["rows"] if self.kind == "message" else []
        return [
            (each["label"], {"custom_id": control["custom_id"], "values": [each.get("value")]})
            for row in rows
            for control in row["components"]
            for each in control.get("options", [control])
        ]

    def fields(self):
        return list(inputs(self.payload["components"]))


class DirectTable(Shortcut):
    """Each method that acts returns what came of it, the board and the Admin's DM included."""

    def __init__(self, bot, errors):
        super().__init__(bot)
        self.bot = bot
        self.engine = bot.engine
        self.requests = count(FIRST_REQUEST)
        self.place = PLACE  # where the next interaction is made
        self.dms_closed = False
        self.embeds_forbidden = False
        self._rest = Rest(gateway=None, remembers=True)
        self._errors = errors
        self._seen = []
        self._sent_by_dm = {}  # the controls of each message, by its id
        self._asked = None  # the exchange in hand, the options behind it, and the card that was clicked
        self._options = {
            (name, option): parameter.autocomplete
            for name, command in commands_of(bot.tree).items()
            for option, parameter in command._params.items()
            if parameter.autocomplete
        }

    @property
    def suggesting(self):
        """Every command and option that has autocomplete."""
        return list(self._options)

    async def table(self):
        return await self.engine.table_at(self.place)

    async def do(self, actor, intent, request=None):
        """As a slash command, whose options are the intent's fields."""
        interaction = self._interaction(payloads.COMMAND, {}, actor, request, options=intent)

        async def with_its_pictures(exchange):
            exchange.request = exchange.request._replace(pictures=pictures_named_in(repr(intent)))
            return intent

        return await self._finish(self.bot.responder.answer(interaction, with_its_pictures))

    async def click(self, actor, source, data, request=None):
        """Use a control of the message `source`, or submit the form `source`."""
        kind = payloads.MODAL_SUBMIT if source.kind == "form" else payloads.COMPONENT
        data = {name: value for name, value in data.items() if value != [None]}
        return await self._finish(
            self.bot.router.route(self._interaction(kind, data, actor, request, source))
        )

    async def submit(self, actor, form, answer, request=None):
        """`answer(field)` gives the text of an input, or the values that are picked in it."""
        filled = [
            {"custom_id": field["custom_id"], "values" if "options" in field else "value": answer(field)}
            for field in form.fields()
        ]
        data = {"custom_id": form.payload["custom_id"], "components": [{"component": f} for f in filled]}
        return await self.click(actor, form, data, request)

    async def suggest(self, actor, command, option, typed="", *, who=None, prepared=None):
        others = {"who": who and payloads.Mention(who.id), "prepared": prepared}
        data = payloads.command(command.lstrip("/"), {name: value for name, value in others.items() if value})
        interaction = self._interaction(payloads.AUTOCOMPLETE, data, actor, FIRST_REQUEST)
        choices = [choice.to_dict() for choice in await self._options[command, option](interaction, typed)]
        check_choices(choices)
        return [Seen(actor.id, "suggestions", choices)]

    async def pages(self, actor, screen):
        """A screen, and each further page that its buttons lead to."""
        seen = latest = await self.do(actor, screen)
        while context := [
            (message, data)
            for message in latest
            for label, data in message.controls()
            if label == "Next page" and message.viewer == actor.id and not message.in_dm
        ]:
            latest = await self.click(actor, *context[0])
            seen = seen + latest
        return seen

    def answer(self, call, files):
        if call.path.startswith("/channels/") and call.body:
            in_dm = int(call.path.split("/")[2]) not in CHANNELS
            if self.dms_closed if in_dm else self.embeds_forbidden and call.body.get("embeds"):
                raise Refused(403, 50007 if in_dm else 50013)
        result = self._rest.answer(call)
        exchange, options, source = self._asked
        user, body, message = exchange.user, call.body, result
        if call.path.endswith("/callback"):
            body, message = body.get("data") or {}, result["resource"].get("message")
            if exchange.kind == FORM:
                self._seen.append(Seen(user, "form", body, in_dm=exchange.channel not in CHANNELS))
            elif exchange.public and exchange.channel in CHANNELS and exchange.kind in (MESSAGE, DEFERRAL):
                self._seen.append(Seen(EVERYONE, "options", {"by": user, "options": repr(options)}))
        # Clearing a menu's choice repeats the controls that the one who clicked has already.
        repeats = (
            source and not body.get("embeds") and body.get("components") == source.payload.get("rows", ())
        )
        if message and (body.get("content") or (body.keys() & {"embeds", "components"} and not repeats)):
            self._record(message, body, files, user)
        return result

    def _record(self, message, body, files, caller):
        readers = {channel: user for user, channel in self._rest.dm_channels.items()}
        channel = int(message["channel_id"])
        reader = readers.get(channel, EVERYONE)
        channel = None if reader else channel
        viewer = caller if message["flags"] & payloads.EPHEMERAL else reader
        controls = [control for row in message["components"] for control in row["components"]]
        if not (body.get("content") or body.get("embeds")):
            # A DM that loses a button is sent the rest again. Its reader, who may be Admin no more, has had those.
            new = [control for control in controls if control not in self._sent_by_dm.get(message["id"], ())]
            self._seen.append(Seen(viewer, "controls", new, in_dm=bool(reader), channel=channel))
            return
        if reader:
            self._sent_by_dm[message["id"]] = controls
        payload = {
            "content": message["content"],
            "embed": next(iter(message["embeds"]), {}),
            "rows": message["components"],
            "alt_texts": [file.description or "" for file in files],
            "mentions": body["allowed_mentions"],
        }
        data = tuple((file.filename, file.fp.read()) for file in files)
        self._seen.append(Seen(viewer, "message", payload, data, bool(reader), channel))

    def _interaction(self, kind, data, actor, request, source=None, options=None):
        in_dm = bool(source and source.in_dm)
        channel, guild = (
            (self._rest.dm_channel(actor.id), None) if in_dm else (self.place.channel, self.place.guild)
        )
        clicked = source and payloads.message(payloads.snowflake(), channel, _body_of(source))
        payload = payloads.interaction(kind, data, actor.id, channel, guild, clicked)
        payload["id"] = str(request or next(self.requests))
        if in_dm:
            payload["user"]["global_name"] = actor.name
        else:
            permissions = discord.Permissions(manage_guild=actor.manages_server)
            payload["member"] |= {"nick": actor.name, "permissions": str(permissions.value)}
        exchange = self._rest.exchanges[payload["token"]] = Exchange(payload)
        exchange.user, self._asked = actor.id, (exchange, options, source)
        return self.interaction(payload)

    async def _finish(self, answering):
        await answering
        assert self._seen, "the interaction was never answered"
        await self.bot.delivery.settle()
        seen, self._seen = self._seen, []
        assert not self._errors, logging.Formatter().format(self._errors[0])
        for each in seen:
            if each.kind == "message":
                check_message(each.payload, each.files)
            elif each.kind == "form":
                check_form(each.payload)
        return seen


def _body_of(seen):
    """A form stands in for the card that opened it."""
    flags = payloads.EPHEMERAL if seen.viewer is not EVERYONE and not seen.in_dm else 0
    if seen.kind != "message":
        return {"flags": flags}
    embed = seen.payload["embed"]
    return {"flags": flags, "embeds": [embed] if embed else [], "components": seen.payload["rows"]}


async def _sketch_strip(tags):
    return repr(tags).encode()


async def _sketch_map(leads):
    return repr(leads).encode(), []


@asynccontextmanager
async def direct_table(dice, *, real_pictures=False):
    """Without `real_pictures`, a picture's file holds what it would be drawn from, which can be searched."""
    bot = create_bot(Settings(database=IN_MEMORY, board_seconds=0), dice=dice)
    errors = BufferingHandler(capacity=10**6)
    errors.setLevel(logging.WARNING)
    with ExitStack() as stack:
        stack.enter_context(
            patch("cogs.answers.reply.PATIENCE_SECONDS", 3600)
        )  # a busy machine changes nothing
        stack.enter_context(patch("cogs.delivery.worker.PATIENCE_SECONDS", 3600))
        if not real_pictures:
            stack.enter_context(patch("cogs.delivery.pinned_board.strip_picture", _sketch_strip))
            stack.enter_context(patch("cogs.features.leads.case_file.map_picture", _sketch_map))
        logging.getLogger("cogs").addHandler(errors)
        stack.callback(logging.getLogger("cogs").removeHandler, errors)
        await bot.database.open()
        try:
            await bot.add_commands()
            here = payloads.guild(PLACE.guild, [PLACE.channel, NEXT_DOOR.channel])
            other = payloads.guild(OTHER_SERVER.guild, [OTHER_SERVER.channel])
            yield await DirectTable(bot, errors.buffer).connect(here, other)
        finally:
            await bot.database.close()
