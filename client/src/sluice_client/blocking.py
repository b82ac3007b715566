"""Sluice's API as blocking calls. Both public clients, `Sluice` and `AsyncSluice`, are built on these."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypedDict, Unpack
from urllib.parse import quote

from sluice_client.connection import Connection
from sluice_client.errors import NotAllowed, SluiceError, Unavailable
from sluice_client.results import Json, Message, Result
from sluice_client.settings import find_settings

WAIT_SECONDS = 540
TIMEOUT_SECONDS = 10
RETRY_SECONDS = 60
LONGEST_POLL_SECONDS = 25
SHORTEST_POLL_SECONDS = 0.5
CLOCK_SKEW_SECONDS = 120
CONTEXT_FIELDS = ("cwd", "root", "repository", "branch", "environment", "session", "agent")


class Fields(TypedDict, total=False):
    """What a submission may have beside its text. They are the API's own fields."""

    tool_call: Json
    context: Json
    history: list[Json]
    policy: str
    requester: str
    metadata: Json
    min_risk: str
    expires_at: str
    previous_classification_id: str
    clarification_id: str
    clarified_input: str
    original_input: str
    clarification_status: str
    clarification_timestamp: str
    clarification_questions_asked: list[str] | int
    clarification_responses: list[str] | list[dict[str, str]] | dict[str, str]


class BlockingClient:
    """Submits requests, waits for their outcomes, and reads the queues."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = TIMEOUT_SECONDS,
        retry: float = RETRY_SECONDS,
        **defaults: Unpack[Fields],
    ) -> None:
        _check_names(defaults)
        self._connection = Connection(find_settings(url, key), timeout=timeout, retry=retry)
        self._defaults = defaults
        self.default_context = defaults.get("context") or {}

    def submit(self, text: str | None = None, *, idempotency_key: str = "", **fields: Unpack[Fields]) -> Result:
        """Submit a request and return its result at once. Repeating a key and its input returns the same request."""
        _check_names(fields)
        body: Json = {**self._defaults, **fields} | ({} if text is None else {"text": text})
        # A call's own entries must not drop a default one, which a house rule may read or which can raise its risk.
        for name in ("context", "metadata"):
            if name in self._defaults and name in fields:
                body[name] = self._defaults[name] | fields[name]
        key = idempotency_key or os.urandom(16).hex()
        result = _result(self._connection.send("POST", "classifications/", body, idempotency_key=key))
        if "tool_call" in body and "operations" not in result.raw:
            # A server that ignores `tool_call`, as 1.0.0 does, would give a go-ahead on the text alone.
            self.withdraw(result)
            raise SluiceError("This server is too old to judge tool calls.")
        return result

    def require(
        self,
        text: str | None = None,
        *,
        wait: float = WAIT_SECONDS,
        on_hold: Callable[[Result], object] | None = None,
        idempotency_key: str = "",
        **fields: Unpack[Fields],
    ) -> Result:
        """Submit a request and wait for a go-ahead, or raise NotAllowed. A hold that is left undecided is withdrawn."""
        deadline = time.monotonic() + wait
        result = self.submit(text, idempotency_key=idempotency_key, **expiring(fields, wait, idempotency_key))
        try:
            if result.is_held and on_hold:
                on_hold(result)
            if result.is_held:
                result = self.wait(result.id, deadline - time.monotonic())
        finally:
            self.withdraw(result)
        if not result.is_allowed:
            raise NotAllowed(result)
        return result

    def get(self, id: str, *, wait: float = 0) -> Result:
        """Fetch a result. With `wait`, the server holds its reply that long, or until there is an outcome."""
        return self._get(id, wait, outlast_restart=True)

    def _get(self, id: str, wait: float, *, outlast_restart: bool) -> Result:
        route = f"{_route(id)}?wait={wait:.2f}"
        result = _result(self._connection.send("GET", route, wait=wait, outlast_restart=outlast_restart))
        if result.id != id:
            raise SluiceError(f"Sluice was asked about {id} and answered about {result.id}.")
        return result

    def wait(self, id: str, seconds: float = WAIT_SECONDS) -> Result:
        """Long-poll until the request has an outcome or `seconds` have passed, even across a server restart."""
        deadline = time.monotonic() + seconds
        while True:
            asked_at = time.monotonic()
            try:
                result = self._get(id, min(max(deadline - asked_at, 0), LONGEST_POLL_SECONDS), outlast_restart=False)
                if not result.is_held or time.monotonic() >= deadline:
                    return result
            except Unavailable:
                if time.monotonic() >= deadline:
                    raise
            # A busy server answers at once instead of waiting.
            time.sleep(max(min(asked_at + SHORTEST_POLL_SECONDS, deadline) - time.monotonic(), 0))

    def answer(self, id: str, text: str) -> Result:
        """Answer the open question. The result is the next round's, with an id of its own."""
        return _result(self._connection.send("POST", f"{_route(id)}answer/", {"text": text}))

    def cancel(self, id: str) -> Result:
        return _result(self._connection.send("POST", f"{_route(id)}cancel/"))

    def withdraw(self, result: Result) -> None:
        """Cancel the request if it is held, to spare its reviewers. For clean-up: it ignores errors and restarts."""
        if result.is_held:
            with suppress(SluiceError):
                self._connection.send("POST", f"{_route(result.id)}cancel/", outlast_restart=False)

    def pull(self, queue: str) -> list[Message]:
        """Lease a queue's next messages, with the scope `consume`. One that is not acknowledged comes back later."""
        reply = self._connection.send("POST", f"queues/{quote(queue, safe='')}/pull/", {})
        return [Message(each["id"], each["type"], each["data"]) for each in reply["messages"]]

    def ack(self, queue: str, messages: Iterable[Message]) -> None:
        self._connection.send("POST", f"queues/{quote(queue, safe='')}/ack/", {"ids": [each.id for each in messages]})


def expiring(fields: Fields, wait: float, idempotency_key: str) -> Fields:
    """Add an `expires_at` soon after the wait, in case this process is killed before it can withdraw its hold."""
    # With a key, a run that starts again finds its hold. A worded request lives on in its answers and downstream,
    # where a later hold would inherit a deadline that has passed.
    if idempotency_key or "tool_call" not in fields:
        return fields
    end = time.gmtime(time.time() + min(wait, 1e6) + CLOCK_SKEW_SECONDS)
    return {"expires_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", end), **fields}


def _check_names(fields: Fields) -> None:
    """Raise TypeError for an unknown field. The server would ignore a misspelt `min_risk`, and might route."""
    for name in fields:
        if name not in Fields.__annotations__:
            raise TypeError(f"A submission has no {name!r}. Its fields are {', '.join(Fields.__annotations__)}.")
    for name in fields.get("context") or ():
        if name not in CONTEXT_FIELDS:
            raise TypeError(f"A context has no {name!r}. Its fields are {', '.join(CONTEXT_FIELDS)}.")


def _route(id: str) -> str:
    return f"classifications/{quote(id, safe='')}/"


def _result(reply: Json) -> Result:
    try:
        return Result.parse(reply)
    except (KeyError, TypeError) as error:
        raise SluiceError(f"The reply is not a result that this client knows ({error!r}).") from error
