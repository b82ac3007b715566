"""Laying code out for a reviewer: as numbered lines or as a diff, with the long stretches that matter least folded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from review.display.dangers import Run

LineChange = Literal["", "added", "removed", "header"]

SHOWN_WHOLE = 16
"""A listing of up to this many lines has no folds."""
FIRST_SHOWN, SHOWN_AROUND, MOST_CHANGES_SHOWN, SHORTEST_FOLD = 4, 2, 40, 4
LINE_CHARACTERS = 400
# Comparing takes quadratic time or worse, and each line that is laid out takes the template a while.
MOST_COMPARED, MOST_LAID_OUT = 300 * 300, 2000

_PATCH_HEADER = re.compile(r"\*\*\* |@@|diff --git |--- (?:a/|/dev/null)|\+\+\+ (?:b/|/dev/null)")
_SIGNS: dict[str, LineChange] = {"+": "added", "-": "removed"}


@dataclass(frozen=True)
class Line:
    runs: list[Run]
    number: int | None = None
    change: LineChange = ""

    @property
    def is_marked(self) -> bool:
        return any(run.kind for run in self.runs)

    @property
    def is_long(self) -> bool:
        return len(_text(self)) > LINE_CHARACTERS

    @property
    def height(self) -> int:
        """How many lines it takes on the page: one, unless it is the rest of a text that was too long to split."""
        return 1 + sum(run.text.count("\n") for run in self.runs)


@dataclass(frozen=True)
class Stretch:
    """Lines that are all shown, or all behind one "Show N more lines"."""

    lines: list[Line]
    is_folded: bool = False

    @property
    def length(self) -> int:
        return sum(line.height for line in self.lines)

    @property
    def changes(self) -> int:
        return sum(line.height for line in self.lines if line.change in ("added", "removed"))


def numbered(runs: Sequence[Run], change: LineChange = "") -> list[Line]:
    """Split a marked text into numbered lines. Past `MOST_LAID_OUT`, all that lies between two marks is one `Line`."""
    lines, number = [Line([], 1, change)], 1
    for run in runs:
        # The last line always stays apart, since a mark may follow on it.
        first, *last = run.text.rsplit("\n", 1)
        pieces = [*first.split("\n", max(MOST_LAID_OUT - len(lines), 1)), *last]
        for index, piece in enumerate(pieces):
            if index:
                number += 1
                lines.append(Line([], number, change))
            if piece:
                lines[-1].runs.append(replace(run, text=piece, anchor=None if index else run.anchor))
            number += piece.count("\n")
    return lines if lines[-1].runs or len(lines) == 1 else lines[:-1]


def diff(old: Sequence[Run], new: Sequence[Run]) -> list[Line]:
    """Compare two marked texts line by line. The lines have no numbers, since an edit does not say where it starts."""
    before, after = ([replace(line, number=None) for line in _with_last_break(runs)] for runs in (old, new))
    if before and after and not before[-1].runs and not after[-1].runs:
        del before[-1], after[-1]
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(before), 0, len(after))]
    if len(before) * len(after) <= MOST_COMPARED:
        steps = SequenceMatcher(None, list(map(_text, before)), list(map(_text, after))).get_opcodes()
    lines = []
    for step, old_start, old_end, new_start, new_end in steps:
        if step == "equal":
            lines += after[new_start:new_end]
        else:
            lines += [replace(line, change="removed") for line in before[old_start:old_end]]
            lines += [replace(line, change="added") for line in after[new_start:new_end]]
    return lines


def patch(runs: Sequence[Run]) -> list[Line]:
    """Lay out a unified diff or one of `apply_patch`'s. Each line's sign moves from its text to its `change`."""
    lines = []
    for line in numbered(runs):
        text = _text(line)
        if _PATCH_HEADER.match(text):
            lines.append(Line(line.runs, change="header"))
        elif text[:1] in ("+", "-", " ") and "\n" not in text:
            first, *rest = line.runs
            lines.append(Line([replace(first, text=first.text[1:]), *rest], change=_SIGNS.get(text[0], "")))
        else:
            lines.append(Line(line.runs))
    return lines


def folded(lines: Sequence[Line]) -> list[Stretch]:
    """Group lines into stretches. The start, each mark and header, and the first changes stay in sight."""
    lines = [piece for line in lines for piece in _wrapped(line)]
    if len(lines) <= SHOWN_WHOLE:
        return [Stretch(lines)]
    changes = [index for index, line in enumerate(lines) if line.change in ("added", "removed")]
    wanted = [index for index, line in enumerate(lines) if line.is_marked or line.change == "header"]
    shown = {*range(FIRST_SHOWN)}
    for index in [*wanted, *changes[:MOST_CHANGES_SHOWN]]:
        shown.update(range(index - SHOWN_AROUND, index + SHOWN_AROUND + 1))
    stretches = []
    for is_shown, group in groupby(enumerate(lines), key=lambda pair: pair[0] in shown):
        own = [line for _, line in group]
        stretches.append(Stretch(own, is_folded=not is_shown and len(own) >= SHORTEST_FOLD))
    return stretches


def _with_last_break(runs: Sequence[Run]) -> list[Line]:
    """Like `numbered`, but no text has no line, and a final line break gives an empty one."""
    return [*numbered(runs), *([Line([])] if runs[-1].text.endswith("\n") else [])] if runs else []


def _wrapped(line: Line) -> Iterator[Line]:
    """Cut a very long line into pieces, so that most of it can be folded. Only the first has the number."""
    current, room = replace(line, runs=[]), LINE_CHARACTERS
    for run in line.runs:
        start = 0
        while start < len(run.text):
            if not room:
                yield current
                current, room = Line([], change=line.change), LINE_CHARACTERS
            piece = run.text[start : start + room]
            current.runs.append(replace(run, text=piece, anchor=None if start else run.anchor))
            start, room = start + len(piece), room - len(piece)
    yield current


def _text(line: Line) -> str:
    return "".join(run.text for run in line.runs)
