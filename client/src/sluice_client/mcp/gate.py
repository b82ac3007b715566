"""Judging a `tools/call`, whichever transport it came by."""

import asyncio
import itertools
import sys
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from typing import Any, NamedTuple

from sluice_client.async_client import AsyncSluice
from sluice_client.describing import git_context, mcp_tool_name
from sluice_client.errors import SluiceError, refusal_line
from sluice_client.mcp import messages, retries
from sluice_client.results import Json, Result

PROGRESS_SECONDS = 5
LISTING_SECONDS = 60
TOOLS_KEPT_SECONDS = 60

Ask = Callable[[Json], Awaitable[Json]]
"""Sends the server a request of the proxy's own, and gives its reply."""


class Listing(NamedTuple):
    tools: dict[str, Json]
    expires_at: float


class PendingCall:
    """One call, from its arrival until there is a verdict on it."""

    def __init__(self, call: Json, caller: Hashable) -> None:
        self.call, self.caller = call, caller
        self.answers: list[Json] = []
        """The `inputResponses` that are judged with the call."""
        self.held: asyncio.Future[Result] = asyncio.Future()
        self.verdict: asyncio.Task[Json | None]
        """The refusal to send back, or None for a go-ahead."""

    async def settled_or_held(self) -> None:
        either: list[asyncio.Future[Any]] = [self.verdict, self.held]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)

    async def progress(self) -> AsyncIterator[Json | None]:
        """A notification every few seconds until there is a verdict, or None if the caller asked for no progress."""
        await self.settled_or_held()
        token = messages.meta_of(self.call).get("progressToken")
        for count in itertools.count(1):
            if self.verdict.done():
                return
            text = f"Held for review at {self.held.result().review_url}"
            yield None if token is None else messages.progress(token, count, text)
            await asyncio.wait([self.verdict], timeout=PROGRESS_SECONDS)


class Gate:
    """Submits tool calls to Sluice. A `caller` is one client of the proxy, with its own request ids and tools."""

    def __init__(self, sluice: AsyncSluice, *, wait: float, server_name: str | None, checkout: str | None) -> None:
        self._sluice, self._wait, self._checkout = sluice, wait, checkout
        self.server_name = server_name
        """None until the server has given one, unless the user chose it."""
        self._sessions, self._retries = uuid.uuid4(), retries.Retries()
        self._listings: dict[Hashable, Listing] = {}
        self.pending_calls: set[PendingCall] = set()

    def review(self, call: Json, ask: Ask, caller: Hashable = None) -> PendingCall:
        """Start judging a call in the background."""
        pending = PendingCall(call, caller)
        pending.verdict = asyncio.create_task(self._judge(pending, ask))
        self.pending_calls.add(pending)
        pending.verdict.add_done_callback(lambda _: self.pending_calls.discard(pending))
        return pending

    def notice(self, message: Any, caller: Hashable = None) -> None:
        """Act on a message other than a call: a cancellation ends its review, and a listing clears the cached tools."""
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": id}}:
                for pending in self.pending_calls:
                    if (pending.caller, pending.call["id"]) == (caller, id):
                        pending.verdict.cancel()
            case {"method": "tools/list" | "notifications/tools/list_changed"}:
                self._listings.pop(caller, None)

    def notice_reply(self, reply: Any, pending: PendingCall | None = None) -> None:
        """Learn the server's name from its reply, and whether it wants the reviewed call again with more input."""
        if self.server_name is None:
            self.server_name = messages.server_name_in(reply)
        match reply:
            case {"id": id, "result": {"resultType": "input_required"} as result} if (
                pending and pending.call["id"] == id
            ):
                self._retries.expect(
                    pending.caller, pending.call["params"], result.get("requestState"), pending.answers
                )

    async def _judge(self, pending: PendingCall, ask: Ask) -> Json | None:
        params = pending.call["params"]

        def announce(held: Result) -> None:
            pending.held.set_result(held)
            print(f"sluice-mcp: {params['name']!r} is held for review at {held.review_url}", file=sys.stderr)

        judged = self._retries.take(pending.caller, params)
        pending.answers = judged or []
        added = [answer for answer in retries.answers_in(params) if answer not in pending.answers]
        if judged is not None and not added:
            return None
        pending.answers = [*pending.answers, *added]
        try:
            tool = await self._tool(pending, ask)
            tool_call: Json = {
                "name": mcp_tool_name(self.server_name, params["name"]),
                "arguments": retries.with_answers(params.get("arguments") or {}, pending.answers),
            }
            tool_call |= {name: tool[name] for name in ("description", "annotations") if tool.get(name)}
            context = git_context(self._checkout) if self._checkout else {}
            # Hashed, since a caller is known by its credentials.
            context["session"] = str(uuid.uuid5(self._sessions, repr(pending.caller)))
            await self._sluice.require(tool_call=tool_call, context=context, wait=self._wait, on_hold=announce)
        except Exception as error:
            return messages.refusal(pending.call, refusal_line(error))
        return None

    async def _tool(self, pending: PendingCall, ask: Ask) -> Json:
        """Return the called tool's definition. The proxy asks the server itself, since a caller need not list tools."""
        name, now = pending.call["params"]["name"], time.monotonic()
        listing = self._listings.get(pending.caller)
        if not listing or listing.expires_at < now or name not in listing.tools:
            try:
                async with asyncio.timeout(LISTING_SECONDS):
                    listing = Listing(await self._list_tools(pending.call, ask), now + TOOLS_KEPT_SECONDS)
            except TimeoutError:
                raise SluiceError("The MCP server did not list its tools in time.") from None
            self._listings = {caller: kept for caller, kept in self._listings.items() if kept.expires_at >= now}
            self._listings[pending.caller] = listing
        return listing.tools.get(name, {})

    async def _list_tools(self, call: Json, ask: Ask) -> dict[str, Json]:
        # From protocol 2026-07-28 there is no handshake, and each request states its version and capabilities.
        meta = {
            name: value for name, value in messages.meta_of(call).items() if name.startswith("io.modelcontextprotocol/")
        }
        params: Json = {"_meta": meta} if meta else {}
        tools: dict[str, Json] = {}
        while True:
            reply = await ask(
                {"jsonrpc": "2.0", "id": f"sluice-{uuid.uuid4()}", "method": "tools/list", "params": params}
            )
            if "result" not in reply:
                raise SluiceError(f"The MCP server did not list its tools: {reply.get('error')}")
            tools |= {tool["name"]: tool for tool in reply["result"]["tools"]}
            self.notice_reply(reply)
            # An empty string is a cursor too. A server that means "no more" by it sends it again.
            if (cursor := reply["result"].get("nextCursor")) in (None, params.get("cursor")):
                return tools
            params = params | {"cursor": cursor}
