"""One request's share of the processor."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from classification.engine.learned.encoder import Encoder, Floats

Given = TypeVar("Given", bound=Hashable)
Made = TypeVar("Made")


class OutOfTime(Exception):
    pass


class Budget:
    """Counts this thread's own CPU time, so a busy machine does not use it up. No work is done twice."""

    def __init__(self, encoder: Encoder | None, seconds: float) -> None:
        self._encoder = encoder
        self._deadline = time.thread_time() + seconds
        self._done: dict[Hashable, Any] = {}

    @property
    def has_encoder(self) -> bool:
        return self._encoder is not None

    def check(self) -> None:
        if time.thread_time() > self._deadline:
            raise OutOfTime

    def encode(self, text: str) -> Floats:
        assert self._encoder
        if (self._encoder.encode, text) not in self._done:
            self.check()
        return self.once(self._encoder.encode, text)

    def once(self, work: Callable[[Given], Made], given: Given) -> Made:
        """The second tier asks much of what the first has already worked out."""
        if (work, given) not in self._done:
            self._done[work, given] = work(given)
        return cast(Made, self._done[work, given])
