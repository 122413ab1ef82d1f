"""One channel of the loopback Discord that checks the bot's permissions, as Discord's documentation has it."""

from tests.support.loopback import payloads
from tests.support.loopback.rest import Refused, Rest

TEXT, VOICE, THREAD, FORUM = 0, 2, 11, 15
PIN_NOTICE = 6
_DETAILS = {
    VOICE: {"bitrate": 64000, "user_limit": 0},
    THREAD: {
        "parent_id": "5",
        "owner_id": "1",
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": "2026-01-01T00:00:00+00:00",
        },
    },
}


class GuardedChannel(Rest):
    """It takes the place of the loopback's routes. `lacks` holds permissions by discord.py's names."""

    def __init__(self, discord, kind=TEXT, lacks=(), *, drops_embeds=False):
        super().__init__(discord.gateway, remembers=True)
        self.commands, discord.rest = discord.rest.commands, self
        self.id, self.kind, self.lacks, self.drops_embeds = payloads.snowflake(), kind, lacks, drops_embeds
        self.portal = {}
        self.keeps_pictures = True  # in an edit that names no attachments
        self._files = {}  # names, by message

    def messages(self):
        return list(self.channels[self.id].values())

    def answer(self, call):
        match call.method, *call.path.split("/")[1:]:
            case "GET", "oauth2", "applications", "@me":
                return payloads.application() | self.portal
            case "GET", "applications", _, "commands":
                return list(map(payloads.registered, self.commands))
            case method, "channels", channel, *rest if int(channel) not in self.dm_channels.values():
                if int(channel) != self.id:
                    raise Refused(404, 10003)
                self._need("view_channel", 50001)
                return self._in_channel(call, method, rest)
        return super().answer(call)

    def _in_channel(self, call, method, rest):
        match method, *rest:
            case ("GET",):
                return payloads.channel(self.id) | {"type": self.kind} | _DETAILS.get(self.kind, {})
            case "GET", "messages":
                return [] if "read_message_history" in self.lacks else self.messages()[::-1]
            case "PUT", "messages", "pins", message:
                return self._pin(call, message)
            case "POST" | "PATCH", "messages", *_:
                self._need("send_messages_in_threads" if self.kind == THREAD else "send_messages")
                if call.files:
                    self._need("attach_files")
                if call.body.get("embeds") and self.drops_embeds:
                    call.body["embeds"] = []
                elif call.body.get("embeds"):
                    self._need("embed_links")
                return self._with_pictures(super().answer(call), call)
        return super().answer(call)

    def _with_pictures(self, message, call):
        """An embed's picture gets an address if the message has that file, and is dropped if not."""
        if "attachments" in call.body or call.method == "POST" or not self.keeps_pictures:
            self._files[message["id"]] = call.files
        for embed in message["embeds"]:
            name = embed.pop("image", {}).get("url", "").removeprefix("attachment://")
            if name in self._files[message["id"]]:
                embed["image"] = {"url": f"https://cdn.invalid/{name}"}
        return message

    def _pin(self, call, message):
        if self.kind == VOICE:
            raise Refused(400, 50019)
        self._need("pin_messages")
        super().answer(call)
        notice = payloads.message(payloads.snowflake(), self.id)
        about = {"message_id": message, "channel_id": str(self.id)}
        self.channels[self.id][notice["id"]] = notice | {"type": PIN_NOTICE, "message_reference": about}

    def _need(self, permission, code=50013):
        if permission in self.lacks:
            raise Refused(403, code)
