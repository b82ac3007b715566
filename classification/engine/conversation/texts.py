"""A request together with everything said around it, each text read once."""

import re
from functools import cache

from classification.engine.reading.clauses import ClauseReader, Reading
from classification.engine.verdict import Request, Turn

# What an assistant offers comes at the end of its turn, however much it has reported first.
TURN_CHARACTERS = 6000
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)[^`~\n]*$", re.M)


class Conversation:
    def __init__(self, request: Request, reader: ClauseReader) -> None:
        self.read = read = cache(reader.read)
        self.latest = read(request.text)
        self.original = read(request.original or request.text)
        self.earlier = [read(text) for text in request.earlier_texts]
        self.questions = [read(text) for text in request.questions]
        self.answers = [read(text) for text in request.answers]
        self.history = [turn for turn in request.history if turn.is_spoken]

    def read_turn(self, turn: Turn) -> Reading:
        """Split a turn of the history into clauses. Few requests need this, so it is done on demand."""
        return self.read(turn.content if turn.is_requester else _end_of(turn.content))

    @property
    def replies(self) -> list[Reading]:
        """What the requester said after being asked. Submitting again is a reply too."""
        return [*self.earlier[1:], self.latest, *self.answers] if self.earlier else self.answers

    @property
    def in_order(self) -> list[Reading]:
        return [*self.earlier, self.latest, *self.answers]

    @property
    def everything_said(self) -> list[tuple[str, Reading]]:
        """Each different text, with the field that it came in."""
        fields = {
            "text": [self.latest],
            "clarification_responses": self.answers,
            "earlier_rounds": self.earlier,
            "original_input": [self.original],
        }
        distinct: dict[int, tuple[str, Reading]] = {}
        for field, readings in fields.items():
            for reading in readings:
                distinct.setdefault(id(reading), (field, reading))
        return list(distinct.values())


def _end_of(turn: str) -> str:
    """The last TURN_CHARACTERS of a turn. A code block that the cut falls in is opened again."""
    is_in_code = len(_FENCE.findall(turn[:-TURN_CHARACTERS])) % 2
    return ("```\n" if is_in_code else "") + turn[-TURN_CHARACTERS:]
