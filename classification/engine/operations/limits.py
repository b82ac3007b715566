"""How much Sluice reads of one call. Past any of these limits the call is unreadable, and so is held."""

import time

DEPTH = 12
"""Programs inside programs, as in `sudo sh -c "ssh …"`."""
NESTING = 100
"""Levels of a syntax tree or of a call's arguments."""
STEPS = 5_000
"""Commands, operands and statements."""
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
WORD_CHARACTERS = 1_100_000
"""Of one shell word after expansion: a little more than a whole call."""
CPU_SECONDS = 1.0
"""A backstop for text that makes a parser crawl. The counted limits come first, so that results repeat."""


class PastLimitError(Exception):
    """The message names the limit, in words that follow "could not be read:"."""


def check_code_length(characters: int) -> None:
    if characters > CODE_CHARACTERS:
        raise PastLimitError(f"it has more than {CODE_CHARACTERS:,} characters of code")


def check_nesting(levels: int) -> None:
    if levels > NESTING:
        raise PastLimitError(f"it is nested more than {NESTING} deep")


class Allowance:
    """What is left of the limits on steps and time for one call."""

    def __init__(self) -> None:
        self._steps = STEPS
        self._deadline = time.thread_time() + CPU_SECONDS

    @property
    def is_out_of_time(self) -> bool:
        return time.thread_time() > self._deadline

    def spend(self, steps: int = 1) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise PastLimitError(f"it has more than {STEPS:,} parts")
        if self.is_out_of_time:
            raise PastLimitError("it takes too long to parse")
