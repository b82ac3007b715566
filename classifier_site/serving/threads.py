"""Running Django on a thread, for a request that has arrived whole.

a2wsgi's middleware does the same job, but goes back to the event loop for each part of a reply. That costs a fifth or
more of the tool calls that a worker can serve.
"""

import asyncio
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from a2wsgi.asgi_typing import HTTPScope, Send
from a2wsgi.wsgi import build_environ
from anyio import CapacityLimiter, from_thread, to_thread
from django.db import connection

from classifier_site import wsgi

# Threads that work side by side slow each other: they share the interpreter, and one that holds a lock in the database
# keeps it while the others run. So requests take turns. One that outlasts its turn goes on, beside the next.
# On PostgreSQL a second request fills the time that the first spends waiting for the database.
TURNS_AT_ONCE = 1 if connection.vendor == "sqlite" else 2
TURN_SECONDS = 0.1
WORKING_THREADS = 16
# Enough for any page or static file, so that only a long download keeps its thread while the reader is slow.
KEPT_BYTES = 4_000_000
STREAMED_BYTES = 65_536

_turns = CapacityLimiter(TURNS_AT_ONCE)
_working = CapacityLimiter(WORKING_THREADS)
_own_turn: ContextVar[object] = ContextVar("turn")


async def respond(scope: HTTPScope, body: bytes, send: Send) -> None:
    """Wait for a turn, run the request on a thread, and send its reply."""
    loop, environ = asyncio.get_running_loop(), build_environ(scope, io.BytesIO(body))  # type: ignore[arg-type]
    _own_turn.set(turn := object())
    await _turns.acquire_on_behalf_of(turn)
    timer = loop.call_later(TURN_SECONDS, _end, turn)
    try:
        rest = await to_thread.run_sync(_run, environ, send, loop, limiter=_working)
    finally:
        timer.cancel()
        _end(turn)
    await _send_all(rest, send)


@contextmanager
def idle() -> Iterator[None]:
    """Let another thread work in this one's place while it only waits."""
    from_thread.run_sync(_end, _own_turn.get())
    from_thread.run_sync(_allow, 1)
    try:
        yield
    finally:
        from_thread.run_sync(_allow, -1)


def _end(turn: object) -> None:
    if turn in _turns.statistics().borrowers:
        _turns.release_on_behalf_of(turn)


def _allow(more: int) -> None:
    _working.total_tokens += more


def _run(environ: Any, send: Send, loop: asyncio.AbstractEventLoop) -> list[Any]:
    """Run Django, and return the ASGI events that are still to be sent. Only a long reply is sent as it is made."""
    events: list[Any] = []
    body, most = bytearray(), STREAMED_BYTES

    def start_response(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        nonlocal most
        encoded = [(name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
        events.append({"type": "http.response.start", "status": int(status[:3]), "headers": encoded})
        if b"content-length" in dict(encoded):
            most = KEPT_BYTES

    response: Any = wsgi.application(environ, start_response)
    try:
        for chunk in response:
            body += chunk
            if len(body) > most:
                events.append({"type": "http.response.body", "body": bytes(body), "more_body": True})
                with idle():
                    asyncio.run_coroutine_threadsafe(_send_all(events, send), loop).result()
                events.clear()
                body.clear()
        return [*events, {"type": "http.response.body", "body": bytes(body)}]
    finally:
        response.close()


async def _send_all(events: list[Any], send: Send) -> None:
    for event in events:
        await send(event)
