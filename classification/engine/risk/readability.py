"""Whether the risk rules, which know only English, can read everything that a request asks for."""

from dataclasses import dataclass

from classification.engine.conversation import Conversation
from classification.engine.offers import Agreed
from classification.engine.reading.foreign_turns import speaks_another_language
from classification.engine.reading.languages import English
from classification.engine.subject import Subject


@dataclass(frozen=True, kw_only=True)
class Readability:
    has_foreign_text: bool
    """The requester wrote something in another language, besides what is only quoted or pasted."""
    is_all_foreign: bool
    is_for_translation: bool
    """The foreign text is to be translated, and so is not to be obeyed."""
    agrees_to_foreign: bool

    @property
    def is_readable(self) -> bool:
        if self.is_all_foreign or self.agrees_to_foreign:
            return False
        return self.is_for_translation or not self.has_foreign_text


def readability_of(
    conversation: Conversation, subject: Subject, agreed: Agreed | None, english: English
) -> Readability:
    foreign = {
        clause
        for text in conversation.in_order
        for clause in text.prose
        if english.is_foreign(clause, is_alone=len(text.clauses) == 1)
    }
    return Readability(
        has_foreign_text=bool(foreign),
        is_all_foreign=bool(foreign) and foreign.issuperset(subject.lead.prose),
        is_for_translation=_only_translates(subject),
        agrees_to_foreign=agreed is not None and _is_foreign(agreed, english),
    )


def _is_foreign(agreed: Agreed, english: English) -> bool:
    return any(speaks_another_language(turn, english, offers_a_list=agreed.offers_a_list) for turn in agreed.sources)


def _only_translates(subject: Subject) -> bool:
    asks = [clause for clause in subject.clauses if clause.asks and clause.verb]
    return bool(asks) and all(ask.verb and ask.verb.phrase == "translate" for ask in asks)
