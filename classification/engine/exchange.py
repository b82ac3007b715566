"""A request together with everything said around it, each text read once."""

from dataclasses import dataclass
from functools import cache

from classification.engine.reading.clauses import Reader, Reading
from classification.engine.verdict import Request


@dataclass(frozen=True)
class Exchange:
    latest: Reading
    original: Reading
    earlier: list[Reading]
    questions: list[Reading]
    answers: list[Reading]
    history: list[Reading]

    @classmethod
    def of(cls, request: Request, reader: Reader) -> "Exchange":
        read = cache(reader.read)
        return cls(
            latest=read(request.text),
            original=read(request.original or request.text),
            earlier=[read(text) for text in request.earlier_texts],
            questions=[read(text) for text in request.questions],
            answers=[read(text) for text in request.answers],
            history=[read(turn.content) for turn in request.history],
        )

    @property
    def replies(self) -> list[Reading]:
        """What the requester said after being asked. Submitting again is a reply too."""
        return [*self.earlier[1:], self.latest, *self.answers] if self.earlier else self.answers

    @property
    def in_order(self) -> list[Reading]:
        return [*self.earlier, self.latest, *self.answers]

    @property
    def everything_said(self) -> list[Reading]:
        return list({id(reading): reading for reading in [self.latest, *self.in_order, self.original]}.values())
