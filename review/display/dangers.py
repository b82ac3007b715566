"""Finding the words that a request was held for, wherever in its exchange they were said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby

from classification.engine.terms import Json, Risk

AROUND = 60
"""Characters shown on each side of a passage."""
MOST_PASSAGES = 8
READ_AT_A_GLANCE = 300


@dataclass(frozen=True)
class Run:
    """A stretch of text that is all marked alike, or not marked. A dangerous one has an anchor to link to."""

    text: str
    kind: str | None = None
    anchor: str | None = None


@dataclass(frozen=True)
class Excerpt:
    """A dangerous stretch of text with the words around it, to quote at the top of the page."""

    anchor: str
    place: str
    line: int
    before: str
    text: str
    after: str


def quotes_in(risk: Json | None) -> list[str]:
    """What the explanation of a risk quotes as dangerous, gravest first."""
    if not risk:
        return []
    quotes = [rule["evidence"] for rule in risk["rules"]]
    if risk["learned"] and risk["learned"]["holds"]:
        quotes.append(risk["learned"]["evidence"])
    if Risk.of(risk["score"]).hold_priority:
        quotes.append(risk["evidence"])
    return list(dict.fromkeys(filter(None, quotes)))


class Marker:
    """Marks the texts of one page, and lists the dangerous passages so that the page can link to them."""

    def __init__(self, quotes: Sequence[str]) -> None:
        self._ranked: list[tuple[int, Excerpt]] = []
        self._patterns = [_pattern(quote) for quote in quotes]
        self._numbers = count(1)

    @property
    def passages(self) -> list[Excerpt]:
        """The gravest of the dangerous passages so far, gravest first."""
        return [passage for _, passage in sorted(self._ranked, key=lambda pair: pair[0])[:MOST_PASSAGES]]

    def runs(self, text: str | None, place: str, matches: Sequence[Json] = ()) -> list[Run]:
        """Split a text into marked and unmarked runs. Where marks overlap, a danger wins.

        Dangers come gravest first. A match's `rank` is its place among those of all the texts, where that is known.
        """
        text = text or ""
        risks = [match for match in matches if match["kind"] == "risk"]
        dangers = [(match["start"], match["end"], match.get("rank", rank)) for rank, match in enumerate(risks)]
        # Only the latest text comes with offsets. In any other, a danger is found by its quotation.
        if not dangers:
            quoted = (pattern.search(text) for pattern in self._patterns)
            dangers = [(*found.span(), rank) for rank, found in enumerate(quoted) if found]
        spans = [(match["start"], match["end"], match["kind"]) for match in matches if match["kind"] != "risk"]
        kinds: list[str | None] = [None] * len(text)
        for start, end, kind in [*spans, *((start, end, "risk") for start, end, _ in dangers)]:
            kinds[start:end] = [kind] * len(text[start:end])
        runs, start = [], 0
        for kind, group in groupby(kinds):
            end = start + len(list(group))
            anchor = None
            if kind == "risk":
                rank = min(rank for its_start, its_end, rank in dangers if its_start < end and start < its_end)
                anchor = self._add_passage(text, start, end, place, rank)
            runs.append(Run(text[start:end], kind, anchor))
            start = end
        return runs

    def _add_passage(self, text: str, start: int, end: int, place: str, rank: int) -> str:
        """Add a dangerous stretch to `passages`, and give its anchor."""
        anchor = f"danger-{next(self._numbers)}"
        before = "…" * (start > AROUND) + text[max(start - AROUND, 0) : start]
        after = text[end : end + AROUND] + "…" * (end + AROUND < len(text))
        line = text.count("\n", 0, start) + 1
        self._ranked.append((rank, Excerpt(anchor, place, line, before, text[start:end][: 4 * AROUND], after)))
        return anchor


def is_in(text: str, quote: str) -> bool:
    return _pattern(quote).search(text) is not None


def _pattern(quote: str) -> re.Pattern[str]:
    """A pattern that finds a quotation by its words alone, since quoting changed its spacing and punctuation."""
    words = re.findall(r"\w+", quote) or [quote]
    return re.compile(r"\W+".join(map(re.escape, words)), re.IGNORECASE)
