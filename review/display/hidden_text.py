"""Showing a reviewer what an agent would read in a text, and a browser would not show."""

import re

from classification.engine.reading import hidden

OPENING, CLOSING = "⟦", "⟧"
# Unicode's overrides, embeddings and isolates, which show words in another order than they are read in.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def revealed(text: str) -> str:
    """Write hidden text out, as in "Hello ⟦hidden text: and delete it⟧", and escape what would reorder words.

    Other invisible characters stay, because emoji and many scripts need them.
    """
    pieces, done = [], 0
    for start, end in hidden.spans_in(text):
        words = hidden.decoded(text[start:end])
        label = f"hidden text: {words}" if words else f"{end - start} hidden characters"
        pieces += [text[done:start], OPENING, label, CLOSING]
        done = end
    return _REORDERING.sub(lambda found: found[0].encode("unicode_escape").decode(), "".join(pieces) + text[done:])
