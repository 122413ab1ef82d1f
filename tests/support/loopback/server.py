"""The socket: it reads each call, lets the faults at it, and answers as Discord does."""

import asyncio

import msgspec
from aiohttp import web

from tests.support.loopback.faults import HANG_UP, Call, Fault
from tests.support.loopback.gateway import Gateway
from tests.support.loopback.payloads import snowflake
from tests.support.loopback.rest import Exchange, Refused, Rest

TOKEN = "loopback.bot-token.not-a-real-one"
DEADLINE_SECONDS = 60


async def until(condition):
    """Returns what the condition gives, once that is true."""
    async with asyncio.timeout(DEADLINE_SECONDS):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return result


class Loopback:
    def __init__(self, *, remembers=True):
        self.gateway = Gateway()
        self.rest = Rest(self.gateway, remembers)
        self.calls = []
        self.channel_limit = None
        self._attached = {}  # files' bytes, by path
        self._faults = []
        self._remembers = remembers

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._serve, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        self.mend()
        await self._runner.cleanup()

    def fail(self, route, status=None, code=0, **how):
        self._faults.append(fault := Fault(route, status, code, **how))
        return fault

    def mend(self):
        while self._faults:
            self._faults.pop().mend()

    async def send(self, payload):
        """Deliver an interaction, or deliver it again."""
        exchange = self.rest.exchanges.setdefault(payload["token"], Exchange(payload))
        await self.gateway.dispatch("INTERACTION_CREATE", payload)
        return exchange

    async def ask(self, payload):
        """Deliver it, and wait for the first response."""
        exchange = await self.send(payload)
        async with asyncio.timeout(DEADLINE_SECONDS):
            await exchange.acknowledged.wait()
        return exchange

    def attach(self, interaction, name, data):
        """Give a command a `file` option, which the bot can download from here."""
        key = str(snowflake())
        self._attached[f"/attachments/{key}"] = data
        url = f"http://127.0.0.1:{self.port}/attachments/{key}"
        file = {"id": key, "filename": name, "size": len(data), "url": url, "proxy_url": url}
        command = interaction["data"]
        command.setdefault("resolved", {})["attachments"] = {key: file}
        if command["options"] and command["options"][0]["type"] == 1:  # a subcommand
            [command] = command["options"]
        command["options"].append({"name": "file", "type": 11, "value": key})
        return interaction

    def made(self, route):
        """The calls so far that match a pattern such as "PATCH /channels/*"."""
        return list(filter(Fault(route).takes, self.calls))

    async def _serve(self, request):
        if request.path == "/gateway":
            return await self.gateway.serve(request)
        try:
            call = await _read(request)
        except ConnectionError:  # the bot was killed in mid-call
            return web.Response(status=400)
        if self._remembers:
            self.calls.append(call)
        response = await self._answer(request, call)
        call.status = response.status
        return response

    async def _answer(self, request, call):
        fault = next((fault for fault in self._faults if fault.takes(call)), None)
        if call.path in self._attached:
            if fault:
                await fault.delay()
            return web.Response(body=self._attached[call.path])
        if not call.by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _error(401, 0)
        headers = {}
        if self.channel_limit and call.path.startswith("/channels/"):
            headers, wait = self.channel_limit.spend(call)
            if wait is not None:
                return _error(429, 0, wait)
        if fault:
            await fault.delay()
        try:
            if not (fault and fault.status):
                return _json(200, self.rest.answer(call), headers)
            if fault.lands:
                self.rest.answer(call)
        except Refused as refused:
            return _error(refused.status, refused.code)
        if fault.status == HANG_UP:
            request.transport.abort()
            return web.Response(status=500)
        return _error(fault.status, fault.code, fault.retry_after)


async def _read(request):
    body, files = b"", []
    if request.content_type.startswith("multipart/"):
        async for part in await request.multipart():
            content = await part.read()
            if part.filename:
                files.append(part.filename)
            else:
                body = content
    else:
        body = await request.read()
    path, size = request.path.removeprefix("/api"), request.content.total_bytes
    return Call(request.method, path, msgspec.json.decode(body or b"{}"), files, size)


def _json(status, body, headers):
    if body is None:
        return web.Response(status=204, headers=headers)
    # discord.py wants exactly this type, with no charset.
    headers = headers | {"Content-Type": "application/json"}
    return web.Response(status=status, body=msgspec.json.encode(body), headers=headers)


def _error(status, code, retry_after=0):
    # Without `Via`, discord.py takes a 429 for a ban.
    body = {"message": "Refused by the loopback", "code": code, "retry_after": retry_after}
    return _json(status, body, {"Via": "1.1 loopback"})
