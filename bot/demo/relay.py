"""Serves SimCord's page through a server of our own, which lets the demo act before the page is redrawn."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from importlib.resources import files

from aiohttp import ClientSession, web
from yarl import URL

MOST_UPLOAD_BYTES = 32 * 1024 * 1024  # above SimCord's own limit, so that it is the one to refuse
_SCRIPT = "follow.js"


class _Relay:
    """Passes each request on to SimCord, one action at a time."""

    def __init__(
        self, session: ClientSession, page: URL, after_action: Callable[[], Awaitable[None]]
    ) -> None:
        self._session = session
        self._page = page
        self._after_action = after_action
        self._acting = asyncio.Lock()

    async def answer(self, request: web.Request) -> web.Response:
        """Answer a request from the browser. None sees the table between an action and what follows it."""
        async with self._acting:
            if request.method == "POST":
                response = await self._pass_on(request)
                await self._after_action()
                return response
        return await self._pass_on(request)

    async def _pass_on(self, request: web.Request) -> web.Response:
        """Return SimCord's response to a request, with our script added to the page itself."""
        headers = request.headers.copy()
        for name in ("Host", "Origin"):  # only the port changes, so SimCord's checks still hold
            if name in headers:
                headers[name] = headers[name].replace(f":{request.url.port}", f":{self._page.port}")
        address = self._page.with_path(request.path).with_query(request.query)
        async with self._session.request(
            request.method, address, headers=headers, data=await request.read() or None
        ) as answer:
            body, headers = await answer.read(), answer.headers.copy()
        if request.path == "/":
            body = body.replace(b"</body>", f'<script src="/{_SCRIPT}"></script></body>'.encode())
        headers.popall("Content-Length", None)
        return web.Response(status=answer.status, headers=headers, body=body)


async def _script(request: web.Request) -> web.Response:
    return web.Response(body=(files(__package__) / _SCRIPT).read_bytes(), content_type="text/javascript")


@asynccontextmanager
async def relayed(page: str, port: int, after_action: Callable[[], Awaitable[None]]) -> AsyncIterator[str]:
    """Serve the page at a port of this machine, or at any free one for 0, and yield its address there."""
    address = URL(page)
    async with ClientSession() as session:
        app = web.Application(client_max_size=MOST_UPLOAD_BYTES)
        app.router.add_get(f"/{_SCRIPT}", _script)
        app.router.add_route("*", "/{path:.*}", _Relay(session, address, after_action).answer)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        try:
            await web.TCPSite(runner, address.host, port).start()
            yield str(address.with_port(runner.addresses[0][1]))
        finally:
            await runner.cleanup()
