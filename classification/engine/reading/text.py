"""Text as a person sees it, whatever characters it was typed with."""

import re
import unicodedata
from collections.abc import Sequence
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
_UNUSUAL = re.compile(r"[^\t\n\r\x20-\x7e]")
_SPACED_OUT = re.compile(r"(?<![\w'.-])[A-Za-z]([ .*_-])[A-Za-z](?:\1[A-Za-z]){1,40}(?![\w'])")
_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?|[,:;?&+%$€£#—]|->|(?<!\S)-(?!\S)")


@dataclass(frozen=True)
class Plain:
    """Text without invisible characters, accents, look-alike letters or spaced-out words."""

    text: str
    origins: Sequence[int]
    """For each character, where it stood in what was submitted."""

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1


def plain(text: str) -> Plain:
    origins: Sequence[int] = range(len(text))
    if _UNUSUAL.search(text):
        pieces = [_plain_character(char) for char in text]
        origins = [index for index, piece in enumerate(pieces) for _ in piece]
        text = "".join(pieces)
    gaps = {index for found in _SPACED_OUT.finditer(text) for index in range(found.start() + 1, found.end(), 2)}
    if gaps:
        kept = [index for index in range(len(text)) if index not in gaps]
        text, origins = "".join([text[index] for index in kept]), [origins[index] for index in kept]
    return Plain(text, origins)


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


def word_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _WORD.finditer(text.lower())]


def shorten(text: str, limit: int = 80) -> str:
    """The requester's words, fit to quote on one line."""
    line = " ".join(text[: limit * 4].split()).strip(" ,;:.?!").replace("“", '"').replace("”", '"')
    return line if len(line) <= limit else line[:limit].rsplit(" ", 1)[0] + "…"
