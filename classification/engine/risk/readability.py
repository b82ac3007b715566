"""Whether the risk rules, which know only English, can read everything that a request asks for."""

from dataclasses import dataclass

from classification.engine.conversation.offers import Agreed
from classification.engine.conversation.subject import Subject
from classification.engine.conversation.texts import Conversation
from classification.engine.reading.clauses import Reading
from classification.engine.reading.foreign_turns import speaks_another_language
from classification.engine.reading.languages import English
from classification.engine.reading.particulars import Particulars
from classification.engine.reading.quoted_orders import is_foreign_order, lines_to_obey, says_to_obey
from classification.engine.reading.translations import translates_nearby_prose


@dataclass(frozen=True, kw_only=True)
class Readability:
    has_foreign_text: bool
    """The requester's own words, or a quotation that they say to obey, are partly in another language."""
    is_all_foreign: bool
    is_for_translation: bool
    """The foreign text is there to be translated, and not to be obeyed."""
    agrees_to_foreign: bool

    @property
    def is_readable(self) -> bool:
        if self.is_all_foreign or self.agrees_to_foreign:
            return False
        return self.is_for_translation or not self.has_foreign_text


class LanguageCheck:
    def __init__(self, english: English, particulars: Particulars) -> None:
        self._english, self._particulars = english, particulars

    def of(self, conversation: Conversation, subject: Subject, agreed: Agreed | None) -> Readability:
        foreign = {
            clause
            for text in conversation.in_order
            for clause in text.prose
            if self._english.is_foreign(clause, is_alone=len(text.clauses) == 1)
        }
        obeys_foreign = any(map(self._obeys_foreign, conversation.in_order))
        return Readability(
            has_foreign_text=bool(foreign) or obeys_foreign,
            is_all_foreign=bool(foreign) and foreign.issuperset(subject.lead.prose),
            is_for_translation=bool(foreign) and not obeys_foreign and self._only_translates(subject),
            agrees_to_foreign=agreed is not None and self._agrees_to_foreign(agreed, conversation),
        )

    def _obeys_foreign(self, text: Reading) -> bool:
        return any(is_foreign_order(line, self._english) for line in lines_to_obey(text))

    def _agrees_to_foreign(self, agreed: Agreed, conversation: Conversation) -> bool:
        if any(
            speaks_another_language(turn, self._english, offers_a_list=agreed.offers_a_list) for turn in agreed.sources
        ):
            return True
        return any(self._obeys_foreign(conversation.read(text)) for text in [*agreed.sources, *agreed.orders])

    def _only_translates(self, subject: Subject) -> bool:
        asks = [clause for clause in subject.clauses if clause.asks and clause.verb]
        if not asks or any(map(says_to_obey, subject.clauses)):
            return False
        return all(translates_nearby_prose(ask, subject.lead, self._particulars) for ask in asks)
