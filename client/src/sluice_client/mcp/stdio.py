"""The proxy on stdio: it starts the server, and stands between it and the caller's pipes."""

import asyncio
import json
import os
import signal
import sys
import threading
from contextlib import suppress

from sluice_client.async_client import in_thread
from sluice_client.mcp import messages
from sluice_client.mcp.gate import Gate, PendingCall
from sluice_client.results import Json

LONGEST_LINE_BYTES = 2**30
EXIT_SECONDS = 5


async def serve(gate: Gate, command: list[str]) -> int:
    """Start the MCP server, proxy it until it ends, and return its exit status."""
    # With the key, the server could read and withdraw this client's requests.
    environment = {name: value for name, value in os.environ.items() if name != "SLUICE_KEY"}
    pipe = asyncio.subprocess.PIPE
    server = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, env=environment, limit=LONGEST_LINE_BYTES
    )
    return await StdioProxy(gate, server).run()


class StdioProxy:
    def __init__(self, gate: Gate, server: asyncio.subprocess.Process) -> None:
        assert server.stdin
        assert server.stdout
        self._gate, self._server = gate, server
        self._server_input, self._server_output = server.stdin, server.stdout
        self._own_requests: dict[str, asyncio.Future[Json]] = {}
        self._calls: dict[asyncio.Task[None], PendingCall] = {}
        self._unanswered: dict[str | int, PendingCall] = {}
        self._writing = asyncio.Lock()

    async def run(self) -> int:
        from_caller = asyncio.create_task(self._read_caller())
        from_server = asyncio.create_task(self._read_server())
        # Windows has no SIGHUP, and asyncio handles no signals there.
        for number in () if sys.platform == "win32" else (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, from_server.cancel)
        await asyncio.wait([from_server])
        from_caller.cancel()
        for pending in self._gate.pending_calls:
            pending.verdict.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        return await self._stop_server(at_once=from_server.cancelled())

    async def _stop_server(self, *, at_once: bool) -> int:
        self._server_input.close()
        for stop in (self._server.terminate, self._server.kill):
            with suppress(TimeoutError):
                return await asyncio.wait_for(self._server.wait(), 0.1 if at_once else EXIT_SECONDS)
            with suppress(ProcessLookupError):
                stop()
            at_once = False
        return await self._server.wait()

    async def _read_caller(self) -> None:
        lines = _lines_of_stdin()
        while line := await lines.get():
            if line.strip():
                await self._take(line)
        # The caller has no more to say. Calls that need no reviewer still finish, as they would without the proxy.
        for pending in list(self._calls.values()):
            await pending.settled_or_held()
            pending.verdict.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        self._server_input.close()

    async def _take(self, line: bytes) -> None:
        try:
            message, content = messages.read(line)
        except messages.UnreadableMessage as unreadable:
            await self._tell(unreadable.reply)
            return
        if messages.method_of(message) == "tools/call":
            pending = self._gate.review(message, self._ask)
            task = asyncio.create_task(self._finish(pending, content))
            self._calls[task] = pending
            task.add_done_callback(self._calls.pop)
        else:
            self._gate.notice(message)
            self._send(content)

    async def _finish(self, pending: PendingCall, content: bytes) -> None:
        """Report a call's progress, then refuse it or send it on. A cancelled call gets no reply, as MCP asks."""
        async for notification in pending.progress():
            if notification:
                await self._tell(notification)
        if refusal := await pending.verdict:
            await self._tell(refusal)
        else:
            self._unanswered[pending.call["id"]] = pending
            self._send(content)

    async def _read_server(self) -> None:
        while line := await self._server_output.readline():
            try:
                message = json.loads(line)
            except ValueError:
                message = None
            match message:
                case {"id": str(id)} if id in self._own_requests:
                    if not (reply := self._own_requests.pop(id)).done():
                        reply.set_result(message)
                    continue
                case {"method": "notifications/tools/list_changed"}:
                    self._gate.notice(message)
                case {"id": str(id) | int(id)} if "method" not in message:
                    self._gate.notice_reply(message, self._unanswered.pop(id, None))
            await self._write(line)

    async def _ask(self, request: Json) -> Json:
        reply = self._own_requests[request["id"]] = asyncio.Future[Json]()
        self._send(json.dumps(request).encode())
        return await reply

    def _send(self, content: bytes) -> None:
        self._server_input.write(content + b"\n")

    async def _tell(self, message: Json) -> None:
        await self._write(json.dumps(message).encode() + b"\n")

    async def _write(self, line: bytes) -> None:
        def write() -> None:
            with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                stdout.write(line)

        async with self._writing:
            await in_thread(write)


def _lines_of_stdin() -> asyncio.Queue[bytes]:
    """Queue the lines of stdin, then b"". A thread reads them, since asyncio cannot when stdin is a file."""
    lines, loop = asyncio.Queue[bytes](), asyncio.get_running_loop()

    def read() -> None:
        # A reader of its own: Python aborts at exit if a thread still holds the lock of `sys.stdin`.
        with suppress(RuntimeError), open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
            for line in stdin:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    return lines
