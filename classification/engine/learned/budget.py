"""One request's share of the processor."""

import time

from classification.engine.learned.encoder import Encoder, Floats

CPU_SECONDS = 0.1


class OutOfTime(Exception):
    pass


class Budget:
    """Counts this thread's own CPU time, so a busy machine does not use it up. Each text is encoded once."""

    def __init__(self, encoder: Encoder | None, seconds: float = CPU_SECONDS) -> None:
        self._encoder = encoder
        self._deadline = time.thread_time() + seconds
        self._vectors: dict[str, Floats] = {}

    @property
    def has_encoder(self) -> bool:
        return self._encoder is not None

    def check(self) -> None:
        if time.thread_time() > self._deadline:
            raise OutOfTime

    def encode(self, text: str) -> Floats:
        assert self._encoder
        if text not in self._vectors:
            self.check()
            self._vectors[text] = self._encoder.encode(text)
        return self._vectors[text]
