"""The REST routes that the bot uses, and the messages that they keep."""

import asyncio
import time
from collections import defaultdict
from dataclasses import replace

from tests.support.loopback import payloads

MESSAGE, DEFERRAL, DEFERRED_UPDATE, UPDATE, FORM = 4, 5, 6, 7, 9


class Refused(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


class Exchange:
    """One interaction, and what the bot has answered."""

    def __init__(self, payload):
        self.payload = payload
        self.id, self.channel = int(payload["id"]), int(payload["channel_id"])
        self.acknowledged = asyncio.Event()
        self.acknowledged_at = None
        self.kind = None  # of the first response
        self.form = None
        self.thinking = False  # its deferral's placeholder has not been filled in
        self.replies = []

    @property
    def original(self):
        """After a form, that is the message which opened it."""
        return self.payload["message"] if self.kind == FORM else self.replies[0]

    def edit_original(self, body):
        self.thinking = False
        return _edit(self.original, body)

    @property
    def public(self):
        return [reply for reply in self.replies if not reply["flags"] & payloads.EPHEMERAL]


class Rest:
    """With `remembers` off it keeps no reply, so that a long run stays small."""

    def __init__(self, gateway, remembers):
        self.exchanges = {}  # by token
        self.channels = defaultdict(dict)  # messages by id
        self.dm_channels = {}  # by user
        self.commands = []
        self._gateway, self._remembers = gateway, remembers
        self._nonces = {}

    def answer(self, call):
        match call.method, *call.path.split("/")[1:]:
            case "POST", "interactions", _, token, "callback":
                return self._acknowledge(self._exchange(token, 10062), call.body)
            case "POST", "webhooks", _, token:
                exchange = self._answered(token)
                if exchange.thinking:  # it takes the placeholder's place, whatever flags it asks for
                    return exchange.edit_original(call.body)
                return self._reply(exchange, call.body)
            case "PATCH", "webhooks", _, token, "messages", "@original":
                return self._answered(token).edit_original(call.body)
            case (("PATCH" | "DELETE"), "webhooks", _, token, "messages", message):
                channel = self._answered(token).channel
                return self.answer(replace(call, path=f"/channels/{channel}/messages/{message}"))
            case "GET", "guilds", _, "members", user:
                return payloads.member(int(user))
            case "GET", "channels", channel, "messages", "pins":
                pinned = [each for each in self.channels[int(channel)].values() if each["pinned"]]
                pins = [{"pinned_at": each["timestamp"], "message": each} for each in pinned]
                return {"items": pins, "has_more": False}
            case "POST", "channels", channel, "messages":
                return self._send(int(channel), call.body)
            case "PATCH", "channels", channel, "messages", message:
                return _edit(self._message(channel, message), call.body)
            case "DELETE", "channels", channel, "messages", message:
                del self.channels[int(channel)][self._message(channel, message)["id"]]
            case "PUT", "channels", channel, "messages", "pins", message:
                self._message(channel, message)["pinned"] = True
            case "POST", "users", "@me", "channels":
                user = int(call.body["recipient_id"])
                return payloads.dm_channel(self.dm_channel(user), user)
            case "GET", "users", "@me":
                return payloads.user(payloads.APPLICATION)
            case "GET", "oauth2", "applications", "@me":
                return payloads.application()
            case "GET", "gateway", "bot":
                return {"url": self._gateway.url, "shards": 1, "session_start_limit": {}}
            case "PUT", "applications", _, "commands":
                self.commands = call.body
                return [payloads.registered(command) for command in call.body]
            case _:
                raise Refused(404, 0)
        return None

    def dm_channel(self, user):
        return self.dm_channels.setdefault(user, payloads.snowflake())

    def _exchange(self, token, unknown):
        if token not in self.exchanges:
            raise Refused(404, unknown)
        return self.exchanges[token]

    def _answered(self, token):
        exchange = self._exchange(token, 10015)
        if exchange.kind is None:
            raise Refused(404, 10015)
        return exchange

    def _acknowledge(self, exchange, body):
        if exchange.kind is not None:
            raise Refused(400, 40060)
        exchange.kind, data, sent = body["type"], body.get("data"), None
        if exchange.kind in (MESSAGE, DEFERRAL):
            sent, exchange.thinking = self._reply(exchange, data), exchange.kind == DEFERRAL
        elif exchange.kind in (UPDATE, DEFERRED_UPDATE):
            source = exchange.payload["message"]
            sent = _edit(self.channels[exchange.channel].get(source["id"], source), data or {})
            exchange.replies.append(sent)
        elif exchange.kind == FORM:
            exchange.form = data
        exchange.acknowledged_at = time.perf_counter()
        exchange.acknowledged.set()
        return payloads.callback_result(exchange.id, exchange.kind, sent)

    def _reply(self, exchange, body):
        sent = payloads.message(payloads.snowflake(), exchange.channel, body)
        exchange.replies.append(sent)
        if self._remembers and not sent["flags"] & payloads.EPHEMERAL:
            self.channels[exchange.channel][sent["id"]] = sent
        return sent

    def _send(self, channel, body):
        nonce = body.get("nonce")
        if len(str(nonce)) > 25:
            raise Refused(400, 50035)
        if body.get("enforce_nonce") and nonce in self._nonces:
            return self._nonces[nonce]
        sent = self._nonces[nonce] = payloads.message(payloads.snowflake(), channel, body)
        self.channels[channel][sent["id"]] = sent
        return sent

    def _message(self, channel, message):
        if message not in self.channels[int(channel)]:
            raise Refused(404, 10008)
        return self.channels[int(channel)][message]


def _edit(message, body):
    for part, empty in (("content", ""), ("embeds", []), ("components", [])):
        if part in body:
            message[part] = body[part] or empty
    return message
