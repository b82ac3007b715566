"""The limit on the CPU time of judging one request. Reading commands has its own, in `operations/limits.py`."""

import time

import regex

# However little time is left, a pattern that behaves well gets enough to read the longest text.
LEAST_PATTERN_SECONDS = 0.01
MOST_PATTERN_SECONDS = 0.1
CHARACTERS_FOR_EXTRA_TIME = 20_000


class Deadline:
    """A point in this thread's own CPU time, so that a busy machine does not use the time up."""

    def __init__(self, seconds: float) -> None:
        self._end = time.thread_time() + seconds
        self._has_slow_pattern = False
        self.was_missed = False
        """Whether some work was left undone for lack of time."""

    @classmethod
    def for_text(cls, text: str, seconds: float) -> "Deadline":
        """A deadline that grows with the text's length, because the whole text is always read for risk."""
        return cls(seconds * (1 + len(text) / CHARACTERS_FOR_EXTRA_TIME))

    def allows_more(self) -> bool:
        self.was_missed = self.was_missed or time.thread_time() > self._end
        return not self.was_missed

    def search(self, pattern: regex.Pattern[str], text: str, start: int = 0, end: int | None = None) -> int | None:
        """Where a policy's pattern matches. One that runs too long is stopped, and misses the deadline."""
        left = self._end - time.thread_time()
        try:
            if self._has_slow_pattern or left < -MOST_PATTERN_SECONDS:
                raise TimeoutError
            found = pattern.search(
                text, start, end, timeout=min(max(left, LEAST_PATTERN_SECONDS), MOST_PATTERN_SECONDS)
            )
        except TimeoutError:
            self._has_slow_pattern = self.was_missed = True
            return None
        return found.start() if found else None
