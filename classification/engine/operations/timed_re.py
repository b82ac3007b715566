"""Regular expressions that stop when a request's time is up, with the interface of `re`.

`re` cannot be interrupted, and even a simple pattern can take time by the square of a caller's text. So the readers
import this module in its place, and a match that outlasts `limits.CPU_SECONDS` raises TimeoutError.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, AnyStr, Generic

import regex
from regex import DOTALL, IGNORECASE, MULTILINE, VERBOSE, Match, escape

from classification.engine.operations.limits import seconds_left

__all__ = ["DOTALL", "IGNORECASE", "MULTILINE", "VERBOSE", "Match", "escape"]

TOO_SHORT_TO_BE_SLOW = 16


def _timeout_for(text: str | bytes) -> float | None:
    """The seconds that a match may take. Most texts are one short word, and timing those costs more than matching."""
    return seconds_left() if len(text) > TOO_SHORT_TO_BE_SLOW else None


class Pattern(Generic[AnyStr]):
    """A compiled pattern whose matching stops when the request's time is up.

    Matching keeps the GIL (`concurrent=False`), since the timeout counts the CPU time of every running thread.
    """

    def __init__(self, pattern: AnyStr, flags: int = 0) -> None:
        self.pattern: AnyStr = pattern
        self._compiled: regex.Pattern[AnyStr] = regex.compile(pattern, flags, cache_pattern=False)

    def match(self, text: AnyStr, start: int = 0, end: int | None = None) -> Match[AnyStr] | None:
        return self._compiled.match(text, start, end, concurrent=False, timeout=_timeout_for(text))

    def fullmatch(self, text: AnyStr) -> Match[AnyStr] | None:
        return self._compiled.fullmatch(text, concurrent=False, timeout=_timeout_for(text))

    def search(self, text: AnyStr, start: int = 0) -> Match[AnyStr] | None:
        return self._compiled.search(text, start, concurrent=False, timeout=_timeout_for(text))

    def findall(self, text: AnyStr) -> list[Any]:
        return self._compiled.findall(text, concurrent=False, timeout=_timeout_for(text))

    def finditer(self, text: AnyStr, start: int = 0, end: int | None = None) -> list[Match[AnyStr]]:
        return list(self._compiled.finditer(text, start, end, concurrent=False, timeout=_timeout_for(text)))

    def split(self, text: AnyStr) -> list[AnyStr]:
        return self._compiled.split(text, concurrent=False, timeout=_timeout_for(text))

    def sub(self, replacement: AnyStr | Callable[[Match[AnyStr]], AnyStr], text: AnyStr) -> AnyStr:
        return self._compiled.sub(replacement, text, concurrent=False, timeout=_timeout_for(text))


compile = Pattern
_cached: Callable[..., Pattern[Any]] = lru_cache(maxsize=512)(Pattern)


def match(pattern: AnyStr, text: AnyStr) -> Match[AnyStr] | None:
    return _cached(pattern).match(text)


def fullmatch(pattern: AnyStr, text: AnyStr) -> Match[AnyStr] | None:
    return _cached(pattern).fullmatch(text)


def search(pattern: AnyStr, text: AnyStr) -> Match[AnyStr] | None:
    return _cached(pattern).search(text)


def findall(pattern: AnyStr, text: AnyStr) -> list[Any]:
    return _cached(pattern).findall(text)


def finditer(pattern: AnyStr, text: AnyStr) -> list[Match[AnyStr]]:
    return _cached(pattern).finditer(text)


def split(pattern: AnyStr, text: AnyStr) -> list[AnyStr]:
    return _cached(pattern).split(text)


def sub(pattern: AnyStr, replacement: AnyStr | Callable[[Match[AnyStr]], AnyStr], text: AnyStr) -> AnyStr:
    compiled: Pattern[AnyStr] = _cached(pattern)
    return compiled.sub(replacement, text)
