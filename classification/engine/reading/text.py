"""Text as a person sees it, whatever characters it was typed with."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

# Cyrillic and Greek letters that pass for Latin ones, and typographic punctuation.
_LOOKALIKES = str.maketrans(
    "\u0430\u0435\u043e\u0440\u0441\u0445\u0443\u0456\u0455\u0458\u0501\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420"
    "\u0421\u0422\u0425\u03bf\u03c1\u03b1\u03bd\u0391\u0392\u0395\u039f\u03a1\u03a4\u0131"
    "\u2018\u2019\u02bc\u201c\u201d\u2010\u2011\u2013\u2212\u2028\u2029\u0085",
    "aeopcxyisjdABEKMHOPCTXopavABEOPTi'''\"\"----\n\n\n",
)
_INVISIBLE_LETTERS = frozenset("\u115f\u1160\u3164\uffa0\u2800")
_UNUSUAL = re.compile(r"[^\t\n\r\x20-\x7e]+")
_SPACED_OUT = re.compile(r"\b[A-Za-z]([ .*_-])(?<![.'-].[ .*_-])[A-Za-z](?:\1[A-Za-z]){1,40}(?![\w'])")
_WORD = re.compile(r"\d{1,3}(?:,\d{3})+\b|[^\W_]+(?:'[a-z]+)?|[,:;?&+%$€£#—]|->|-(?<!\S-)(?!\S)")


@dataclass(frozen=True)
class Plain:
    """Text without invisible characters, accents, look-alike letters or spaced-out words."""

    text: str
    origins: Sequence[int]
    """For each character, where it stood in what was submitted."""

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1


def plain(text: str) -> Plain:
    normal = _rewritten(Plain(text, range(len(text))), _UNUSUAL, lambda run: [*map(_plain_character, run)])
    return _rewritten(normal, _SPACED_OUT, lambda run: [char if char.isalpha() else "" for char in run])


def _rewritten(source: Plain, pattern: re.Pattern[str], rewrite: Callable[[str], list[str]]) -> Plain:
    """Replace each match of the pattern, keeping track of offsets. `rewrite` gives a string for each character."""
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for found in pattern.finditer(source.text):
        replacements = rewrite(found[0])
        pieces += [source.text[done : found.start()], *replacements]
        origins += source.origins[done : found.start()]
        origins += [source.origins[at] for at, piece in enumerate(replacements, found.start()) for _ in piece]
        done = found.end()
    return Plain("".join(pieces) + source.text[done:], [*origins, *source.origins[done:]]) if done else source


@lru_cache(maxsize=8192)
def _plain_character(char: str) -> str:
    if char in _INVISIBLE_LETTERS:
        return ""
    parts = unicodedata.normalize("NFKD", char).translate(_LOOKALIKES)
    visible = "".join(part for part in parts if part.isspace() or unicodedata.category(part) not in {"Cc", "Cf", "Mn"})
    # A few ligatures expand to whole phrases, which would multiply the work without making them English.
    return visible if len(visible) <= 3 else char


def words(text: str) -> list[str]:
    """Lower-case words, and the punctuation that gives a sentence its structure. Identifiers fall into their parts."""
    return _WORD.findall(text.lower())


def slips_of(word: str) -> set[str]:
    """The word with one letter missing, doubled, or swapped with the next. A plural's ending is no slip."""
    cuts = [(word[:at], word[at], word[at + 1 :]) for at in range(len(word))]
    slips = {slip for a, b, c in cuts for slip in (a + c, a + b + b + c, a + c[:1] + b + c[1:])}
    return slips - {word, word.removesuffix("s")}


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    return map(re.Match.span, _WORD.finditer(text.lower()))


def shorten(text: str, limit: int = 80) -> str:
    """The requester's words, fit to quote on one line."""
    line = " ".join(text[: limit * 4].split()).strip(" ,;:.?!").replace("“", '"').replace("”", '"')
    return line if len(line) <= limit else line[:limit].rsplit(" ", 1)[0] + "…"
