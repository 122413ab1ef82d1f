"""The gateway: one shard, which can drop and resume."""

from collections import deque

import msgspec
from aiohttp import WSMsgType, web

from tests.support.loopback import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


class Gateway:
    def __init__(self):
        self.url = ""
        self.guilds = [payloads.GUILD]
        self.identified = []  # what each IDENTIFY said
        self.resumes = 0
        self._socket = None
        self._sequence = 0
        self._recent = deque(maxlen=1000)

    @property
    def connected(self):
        return self._socket is not None and not self._socket.closed

    async def dispatch(self, event, data):
        """While the bot is away, the event waits for it to resume."""
        self._sequence += 1
        frame = _frame(DISPATCH, data, t=event, s=self._sequence)
        self._recent.append((self._sequence, frame))
        if self.connected:
            try:
                await self._socket.send_str(frame)
            except ConnectionError:
                self._socket = None

    async def drop(self, code=4000):
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close(code=code)

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await socket.send_str(_frame(HELLO, {"heartbeat_interval": 41250}))
        async for received in socket:
            if received.type is WSMsgType.TEXT:
                frame = received.json()
                if frame["op"] == HEARTBEAT:
                    await socket.send_str(_frame(HEARTBEAT_ACK, None))
                elif frame["op"] == IDENTIFY:
                    await self._identify(socket, frame["d"])
                elif frame["op"] == RESUME:
                    await self._resume(socket, frame["d"]["seq"])
        return socket

    async def _identify(self, socket, identity):
        self._socket, self._sequence = socket, 0
        self._recent.clear()
        ready = {
            "user": payloads.user(payloads.APPLICATION),
            "application": payloads.application(),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in self.guilds],
            "session_id": "session",
            "resume_gateway_url": self.url,
            "shard": [0, 1],
        }
        await self.dispatch("READY", ready)
        for guild in self.guilds:
            await self.dispatch("GUILD_CREATE", payloads.guild(guild))
        self.identified.append(identity)

    async def _resume(self, socket, seen):
        while missed := [(sequence, frame) for sequence, frame in self._recent if sequence > seen]:
            for seen, frame in missed:  # noqa: B007
                await socket.send_str(frame)
        self._socket = socket
        self.resumes += 1
        await self.dispatch("RESUMED", {})


def _frame(op, data, **more):
    return msgspec.json.encode({"op": op, "d": data, **more}).decode()
