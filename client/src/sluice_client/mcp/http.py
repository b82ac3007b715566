"""The proxy on streamable HTTP: a reverse proxy, so sessions, credentials and event streams pass as they are."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from sluice_client.errors import SluiceError
from sluice_client.mcp import messages
from sluice_client.mcp.gate import Gate, PendingCall
from sluice_client.results import Json

EVENT_STREAM = "text/event-stream"
OLDEST_PROTOCOL, FIRST_WITHOUT_HANDSHAKE = "2025-03-26", "2026-07-28"
LOOPBACK = ["127.0.0.1", "localhost"]
# These describe one hop, or bytes that the proxy decodes and writes anew.
NOT_PASSED_ON = {
    *("connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "host", "date", "server"),
    *("accept-encoding", "content-encoding", "content-length"),
}


async def serve(gate: Gate, url: str, *, host: str, port: int) -> None:
    # A tool may take any time, and every open event stream keeps a connection.
    timeout, limits = httpx.Timeout(None, connect=10), httpx.Limits(max_connections=None)
    async with httpx.AsyncClient(timeout=timeout, limits=limits) as http:
        # The server never sees the caller's Host, so its own defence against DNS rebinding has to be made here.
        hosts = Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK if host in LOOPBACK else ["*"])
        route = Route("/mcp", HttpProxy(gate, http, url).handle, methods=["GET", "POST", "DELETE"])
        app = Starlette(routes=[route], middleware=[hosts])
        await uvicorn.Server(uvicorn.Config(app, host, port, access_log=False, timeout_graceful_shutdown=1)).serve()


class HttpProxy:
    def __init__(self, gate: Gate, http: httpx.AsyncClient, url: str) -> None:
        self._gate, self._http, self._url = gate, http, url

    async def handle(self, request: Request) -> Response:
        headers = _passed_on(request.headers.items())
        caller = headers.get("mcp-session-id"), headers.get("authorization")
        try:
            if request.method != "POST":
                return _relayed(await self._send(request.method, headers))
            message, content = messages.read(await request.body())
            # Under the caller's charset, the server could read the rewritten message differently.
            if "content-type" in headers:
                headers["content-type"] = headers["content-type"].partition(";")[0]
            if messages.method_of(message) == "tools/call":
                return await self._call(request, message, content, headers, caller)
            self._gate.notice(message, caller)
            return _relayed(await self._send("POST", headers, content), self._gate.notice_reply)
        except messages.UnreadableMessage as unreadable:
            return JSONResponse(unreadable.reply, 400)
        except httpx.HTTPError as error:
            return JSONResponse(_unreachable(None, error), 502)

    async def _call(
        self, request: Request, call: Json, content: bytes, headers: dict[str, str], caller: tuple[str | None, ...]
    ) -> Response:
        turned_away: list[httpx.Response] = []

        async def ask(listing: Json) -> Json:
            own = {name: value for name, value in headers.items() if not name.startswith(("mcp-name", "mcp-param-"))}
            own |= {"mcp-method": listing["method"]} if "mcp-method" in own else {}
            async with aclosing(await self._send("POST", own, json.dumps(listing).encode())) as response:
                if not response.is_success:
                    await response.aread()
                    turned_away.append(response)
                    raise SluiceError(f"The MCP server answered {response.status_code}.")
                reply = await _reply_in(response, listing["id"])
            await self._learn_server_name(own)
            return reply

        pending = self._gate.review(call, ask, caller)
        # The body has been read, so all that can still arrive is a hang-up, which is how a caller cancels.
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: pending.verdict.cancel())
        pending.verdict.add_done_callback(lambda _: hang_up.cancel())
        await pending.settled_or_held()
        if pending.held.done() or pending.verdict.cancelled():
            return StreamingResponse(self._while_held(pending, content, headers), media_type=EVENT_STREAM)
        if turned_away:
            # The caller has to see a 401 or a 404 as such, to sign in again or open a new session.
            return _relayed(turned_away[0])
        if refusal := pending.verdict.result():
            return JSONResponse(refusal)
        return _relayed(await self._send("POST", headers, content), partial(self._gate.notice_reply, pending=pending))

    async def _learn_server_name(self, headers: dict[str, str]) -> None:
        """Ask the server its name, in a handshake of the proxy's own, if the caller's came before the proxy started.

        Without the name, a call would miss the rules about its server, and `prod_db` would not count as production.
        """
        version = headers.get("mcp-protocol-version", OLDEST_PROTOCOL)
        if self._gate.server_name is not None or version >= FIRST_WITHOUT_HANDSHAKE:
            return
        headers = {name: value for name, value in headers.items() if name not in ("mcp-session-id", "mcp-method")}
        handshake = messages.handshake(version)
        async with aclosing(await self._send("POST", headers, json.dumps(handshake).encode())) as response:
            if response.is_success:
                self._gate.notice_reply(await _reply_in(response, handshake["id"]))
        if session := response.headers.get("mcp-session-id"):
            await (await self._send("DELETE", headers | {"mcp-session-id": session})).aclose()
        if self._gate.server_name is None:
            raise SluiceError("The MCP server did not give its name. Start sluice-mcp with --name.")

    async def _while_held(self, pending: PendingCall, content: bytes, headers: dict[str, str]) -> AsyncIterator[bytes]:
        """Stream progress events while a call is held, and then its refusal or the server's reply."""
        try:
            async for notification in pending.progress():
                # A comment keeps the connection from looking idle.
                yield _event(notification) if notification else b": held\n\n"
        finally:
            pending.verdict.cancel()
        if pending.verdict.cancelled():
            return
        if refusal := pending.verdict.result():
            yield _event(refusal)
            return
        notice = partial(self._gate.notice_reply, pending=pending)
        try:
            async with aclosing(await self._send("POST", headers, content)) as response:
                if _is_stream(response.raise_for_status()):
                    async for chunk in _chunks(response, notice):
                        yield chunk
                else:
                    notice(reply := json.loads(await response.aread()))
                    yield _event(reply)
        except (httpx.HTTPError, ValueError) as error:
            yield _event(_unreachable(pending.call["id"], error))

    async def _send(self, method: str, headers: dict[str, str], content: bytes | None = None) -> httpx.Response:
        # Not `build_request`, which would add the cookies that the server gave to other callers.
        timeout = {"timeout": self._http.timeout.as_dict()}
        request = httpx.Request(method, self._url, headers=headers, content=content, extensions=timeout)
        return await self._http.send(request, stream=True)


def _passed_on(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {name: value for name, value in headers if name not in NOT_PASSED_ON}


def _relayed(response: httpx.Response, notice: Callable[[Any], None] = lambda message: None) -> Response:
    async def body() -> AsyncIterator[bytes]:
        async with aclosing(response):
            async for chunk in _chunks(response, notice):
                yield chunk

    return StreamingResponse(body(), response.status_code, _passed_on(response.headers.items()))


def _is_stream(response: httpx.Response) -> bool:
    return str(response.headers.get("content-type")).startswith(EVENT_STREAM)


async def _chunks(response: httpx.Response, notice: Callable[[Any], None]) -> AsyncIterator[bytes]:
    """Yield a response's bytes, and call `notice` with each message before its last byte has gone."""

    def read(data: bytes) -> None:
        with suppress(ValueError, RecursionError):
            notice(json.loads(data))

    if not _is_stream(response):
        read(await response.aread())
        yield response.content
        return
    unread = b""
    # Not `aiter_lines`, which also splits at separators that a description may contain, such as U+2028.
    async for chunk in response.aiter_bytes():
        *events, unread = (unread + chunk).replace(b"\r\n", b"\n").split(b"\n\n")
        for event in events:
            read(b"\n".join(line[5:] for line in event.split(b"\n") if line.startswith(b"data:")))
        yield chunk


async def _reply_in(response: httpx.Response, id: str) -> Json:
    """Find the reply with this id in a response, which is plain JSON or an event stream."""
    seen: list[Any] = []
    async for _ in _chunks(response, seen.append):
        for message in seen:
            if isinstance(message, dict) and message.get("id") == id:
                return message
    raise SluiceError("The MCP server ended its reply without answering the proxy.")


def _event(message: Json) -> bytes:
    return f"event: message\ndata: {json.dumps(message)}\n\n".encode()


def _unreachable(id: object, error: Exception) -> Json:
    # Without the error's text, which has the server's address and any token in it.
    cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
    return messages.error(id, messages.INTERNAL_ERROR, f"sluice-mcp got no result from the MCP server ({cause}).")
