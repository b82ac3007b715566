"""How much Sluice reads of one tool call, or of the commands in one worded request.

Past any of these limits the request is unreadable, and so is held. A reader never cuts its input short to save work,
since the danger may be in the part that is cut: it reads all of it, and charges the work to the budget here.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import CO_GENERATOR
from types import FrameType

DEPTH = 12
"""Programs inside programs, as in `sudo sh -c "ssh …"`."""
NESTING = 100
"""Levels of a syntax tree or of a call's arguments."""
STEPS = 5_000
"""Commands, their operations and the nodes of their syntax trees."""
FILE_STEPS = 15_000
"""The same, for the files that one call of a session writes or runs."""
PIPES = 500
"""Pipes and arrays in one script, outside its quoted text and here-documents."""
CODE_CHARACTERS = 100_000
"""Of a script or of inline code, outside its quoted text and here-documents."""
SQL_CHARACTERS = 20_000
"""Of one statement that has to be parsed."""
SQL_QUOTE_TAGS = 20
"""Different `$tag$` quotes in one query. Each can cost a search to its end."""
PATH_CHARACTERS = 4_096
"""Of a path, with the folder that it is relative to."""
EXPANSIONS = 256
"""Words that one shell word may expand to."""
MADE_CHARACTERS = 20_000_000
"""Of all the text that is made by expanding words and handed from reader to reader."""
PARSER_CALLS = 400_000
"""Function calls inside the SQL parser. An ordinary statement takes about a thousand."""
CPU_SECONDS = 1.0
"""A backstop for text that makes a parser crawl. The counted limits come first, so that results repeat."""


class PastLimitError(Exception):
    """The request is past a limit. The message says which, in words that follow "Could not be read:"."""


def reason(error: PastLimitError | TimeoutError) -> str:
    """Why the reading stopped, for a reviewer."""
    return "it takes too long to parse" if isinstance(error, TimeoutError) else str(error)


def check_code_length(characters: int) -> None:
    if characters > CODE_CHARACTERS:
        raise PastLimitError(f"it has more than {CODE_CHARACTERS:,} characters of code")


def check_nesting(levels: int) -> None:
    if levels > NESTING:
        raise PastLimitError(f"it is nested more than {NESTING} deep")


@dataclass
class Budget:
    """What is left of the limits that the whole of one request shares."""

    deadline: float
    most_steps: int
    steps: float
    characters: int = MADE_CHARACTERS
    parser_calls: int = PARSER_CALLS


_budget: ContextVar[Budget] = ContextVar("budget")


@contextmanager
def budget(steps: int = STEPS) -> Iterator[Budget]:
    """Charge all reading inside the block to one budget. A nested block shares the outer one's."""
    token = _budget.set(_current(steps))
    try:
        yield _budget.get()
    finally:
        _budget.reset(token)


def _current(steps: int = STEPS) -> Budget:
    return _budget.get(None) or Budget(time.thread_time() + CPU_SECONDS, steps, steps)


def seconds_left() -> float:
    """The CPU time that the budget still has. Raises TimeoutError when there is none."""
    if (left := _current().deadline - time.thread_time()) <= 0:
        raise TimeoutError
    return left


def spend(steps: float = 1, *, characters: int = 0) -> None:
    """Charge work to the budget before doing it, and raise if that takes the request past a limit."""
    left = _current()
    left.steps -= steps
    left.characters -= characters
    if left.steps < 0:
        raise PastLimitError(f"it has more than {left.most_steps:,} parts")
    if left.characters < 0:
        raise PastLimitError(f"it expands to more than {MADE_CHARACTERS:,} characters")
    if left.parser_calls < 0:
        raise PastLimitError("it is too intricate to parse")
    seconds_left()


def replaced(text: str, old: str, new: str) -> str:
    """`text.replace(old, new)`, charged first: with many places and a long `new`, the result could fill the memory."""
    spend(0, characters=len(text) + text.count(old) * len(new))
    return text.replace(old, new)


@contextmanager
def counting_calls(package: str) -> Iterator[None]:
    """Charge each function call inside a pure-Python package to the open budget, to stop a parser that has no limit.

    A trace function sees all of the package's work: backtracking, parsers that it starts itself, and copies of trees.
    """
    left, earlier = _budget.get(), sys.gettrace()

    def count(frame: FrameType, event: str, argument: object) -> None:
        left.parser_calls -= 1
        if left.parser_calls > 0 and left.parser_calls % 1_000:
            return
        # Raising ends the tracing, so it must not happen where Python ignores exceptions, as in closing a generator.
        if frame.f_globals.get("__name__", "").startswith(package) and not frame.f_code.co_flags & CO_GENERATOR:
            spend(0)

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(earlier)
        # The package may have wrapped the error in one of its own.
        spend(0)
