"""The client, for asyncio. Each request runs in a thread of its own, so both clients share one set of rules."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Self, TypeVar, Unpack

from sluice_client.blocking import (
    LONGEST_POLL_SECONDS,
    RETRY_SECONDS,
    TIMEOUT_SECONDS,
    WAIT_SECONDS,
    BlockingClient,
    Fields,
    expiring,
)
from sluice_client.connection import cancellation
from sluice_client.errors import NotAllowed, Unavailable
from sluice_client.guarding import Guard
from sluice_client.results import Message, Result

T = TypeVar("T")


class AsyncSluice:
    """The methods of `Sluice`, awaited. Cancelling a task that is in `require` withdraws its hold."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = TIMEOUT_SECONDS,
        retry: float = RETRY_SECONDS,
        **defaults: Unpack[Fields],
    ) -> None:
        self._use(BlockingClient(url, key, timeout=timeout, retry=retry, **defaults))

    @classmethod
    def around(cls, sluice: BlockingClient) -> Self:
        """Make an async client that shares a blocking one's address, key and defaults."""
        client = cls.__new__(cls)
        client._use(sluice)
        return client

    def _use(self, sluice: BlockingClient) -> None:
        self._sluice, self.default_context = sluice, sluice.default_context
        self.guard = Guard(sluice, self.require)

    async def submit(self, text: str | None = None, *, idempotency_key: str = "", **fields: Unpack[Fields]) -> Result:
        return await in_thread(partial(self._sluice.submit, text, idempotency_key=idempotency_key, **fields))

    async def require(
        self,
        text: str | None = None,
        *,
        wait: float = WAIT_SECONDS,
        on_hold: Callable[[Result], object] | None = None,
        idempotency_key: str = "",
        **fields: Unpack[Fields],
    ) -> Result:
        deadline = time.monotonic() + wait
        fields = expiring(fields, wait, idempotency_key)
        cancelled = threading.Event()
        submission = _start(partial(self._sluice.submit, text, idempotency_key=idempotency_key, **fields), cancelled)
        result = None
        try:
            result = await asyncio.wrap_future(submission)
            if result.is_held and on_hold:
                on_hold(result)
            if result.is_held:
                result = await self.wait(result.id, deadline - time.monotonic())
        finally:
            cancelled.set()
            if result is None or result.is_held:
                # A cancellation may come while the submission is still on its way, or come twice.
                # So the withdrawal waits for the submission, in a thread that outlives both.
                await asyncio.wrap_future(_start(partial(self._withdraw, submission), threading.Event(), daemon=False))
        if not result.is_allowed:
            raise NotAllowed(result)
        return result

    def _withdraw(self, submission: Future[Result]) -> None:
        if not submission.exception():
            self._sluice.withdraw(submission.result())

    async def get(self, id: str, *, wait: float = 0) -> Result:
        return await in_thread(partial(self._sluice.get, id, wait=wait))

    async def wait(self, id: str, seconds: float = WAIT_SECONDS) -> Result:
        deadline = time.monotonic() + seconds
        # One long poll for each thread, so that a cancelled wait does not leave its thread polling.
        while deadline - time.monotonic() > LONGEST_POLL_SECONDS:
            with suppress(Unavailable):
                if not (result := await in_thread(partial(self._sluice.wait, id, LONGEST_POLL_SECONDS))).is_held:
                    return result
        return await in_thread(partial(self._sluice.wait, id, deadline - time.monotonic()))

    async def answer(self, id: str, text: str) -> Result:
        return await in_thread(partial(self._sluice.answer, id, text))

    async def cancel(self, id: str) -> Result:
        return await in_thread(partial(self._sluice.cancel, id))

    async def pull(self, queue: str) -> list[Message]:
        return await in_thread(partial(self._sluice.pull, queue))

    async def ack(self, queue: str, messages: Iterable[Message]) -> None:
        await in_thread(partial(self._sluice.ack, queue, messages))


async def in_thread(function: Callable[[], T]) -> T:
    """Run a function in a new thread, whose retries end if this task is cancelled.

    A few held calls would fill `asyncio.to_thread`'s pool, and stop the rest.
    """
    cancelled = threading.Event()
    try:
        return await asyncio.wrap_future(_start(function, cancelled))
    finally:
        cancelled.set()


def _start(function: Callable[[], T], cancelled: threading.Event, *, daemon: bool = True) -> Future[T]:
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        cancellation.set(cancelled)
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=daemon).start()
    return future
