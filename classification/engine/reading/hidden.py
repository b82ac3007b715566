"""Finding text that is written in invisible characters, which an LLM can read and a person cannot.

There are three known ways to write it: Unicode's tag characters, which are an invisible copy of ASCII; variation
selectors, each standing for a byte; and a run of zero-width characters, standing for bits.
"""

import json
from collections.abc import Iterator

import regex

# Fewer bits than this spell no letter. Emoji, Persian and pasted pages have shorter runs.
SHORTEST_CODE = 8

_TAGS = {0xE0000 + code: chr(code) for code in range(0x20, 0x7F)}
_SELECTORS = {0xE0100 + code - 16: chr(code) for code in range(0x20, 0x7F)}
_ASCII_OF = _TAGS | _SELECTORS
_FLAGS = "|".join("".join(chr(0xE0000 + ord(char)) for char in code) for code in ("gbeng", "gbsct", "gbwls"))
_INVISIBLE_RUN = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
# The flags of England, Scotland and Wales are spelt with tags, and one selector may choose an ideograph's shape.
# Only the first 48 selectors count as that, since later ones would stand for letters.
_ORDINARY_USE = regex.compile(rf"(?<=\U0001f3f4)(?:{_FLAGS})\U000e007f?|(?<=\p{{Ideographic}})[\U000e0100-\U000e012f]")
_DIRECTION_MARK = regex.compile(r"\p{Bidi_Control}")


def first_in(value: object) -> str:
    """Return the first hidden text in a string, or anywhere in a JSON value, as it was sent. Otherwise ""."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return next((text[start:end] for start, end in spans_in(text)), "")


def spans_in(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of invisible characters that could spell something."""
    for run in () if text.isascii() else _INVISIBLE_RUN.finditer(text):
        ordinary = _ORDINARY_USE.match(text, run.start())
        start, end = ordinary.end() if ordinary else run.start(), run.end()
        if decoded(text[start:end]) or _could_be_bits(text[start:end]):
            yield start, end


def decoded(run: str) -> str:
    """Return what the tag characters and variation selectors in a run spell."""
    return "".join(_ASCII_OF.get(ord(char), "") for char in run)


def _could_be_bits(run: str) -> bool:
    """Whether a run is long and varied enough. One character over and over is only padding."""
    return len(run) >= SHORTEST_CODE and len(bits := _DIRECTION_MARK.sub("", run)) >= SHORTEST_CODE and len({*bits}) > 1
