"""Telling English, whose risk Sluice can read, from everything else."""

import re
from collections.abc import Iterable

from classification.engine.policy.language import Language
from classification.engine.reading.clauses import Clause
from classification.engine.reading.text import words

FOREIGN_BELOW = 0.35
SURELY_ENGLISH_FROM = 0.6
# The other English words of one or two letters, such as "a", "in" and "no", are common in other languages too.
SHORT_GRAMMAR = frozenset({"be", "by", "if", "is", "it", "of", "or", "to", "we"})
_QUOTED = re.compile(r'"[^"]{1,200}"|`[^`]{1,200}`|(?<!\S)\S{0,99}[/\\]\S+')
_ELISION = re.compile(r"\b[cdjlmnst]'", re.I)


class English:
    def __init__(self, language: Language, known: frozenset[str], examples: Iterable[str]) -> None:
        """A policy's English examples teach its jargon. Its foreign ones teach nothing: no risk rule reads them."""
        self._markers = language.foreign_words
        self._grammar = frozenset(word for word in language.function_words if len(word) > 2)
        self._known = known - self._markers
        jargon = {word for text in examples if self.is_surely_english(tokens := words(text)) for word in tokens}
        self._known |= {word for word in jargon if word.isascii()}

    def is_foreign(self, clause: Clause, *, is_alone: bool = False) -> bool:
        """Within English text two strange words are likely names. With `is_alone` they are the whole message."""
        if not (clause.text.isascii() and self._markers.isdisjoint(clause.words)):
            # An English order may run on into another language. What it only quotes is no order.
            unquoted = words(_QUOTED.sub(" ", clause.text))
            if len({word for word in unquoted if word in self._markers or (word.isalpha() and not word.isascii())}) > 1:
                return True
        if clause.verb or not self._grammar.isdisjoint(clause.words):
            return False
        # One foreign word is enough only if it is long: the short ones are also English words or abbreviations.
        if is_alone and any(len(word) > 3 for word in self._markers.intersection(clause.words)):
            return True
        tokens = clause.words if is_alone else words(_QUOTED.sub(" ", clause.text))
        count, share = self._known_share(tokens)
        is_other_script = any(word.isalpha() and not word.isascii() for word in tokens)
        return share < FOREIGN_BELOW and count >= (1 if is_other_script else 2 if is_alone else 3)

    def is_foreign_sentence(self, sentence: str, *, is_question: bool) -> bool:
        """For a sentence whose quotations, names and identifiers have been taken out."""
        # A word that stands alone between commas is an item in a list, and often a product's name.
        phrases = [words(_ELISION.sub("", phrase)) for phrase in re.split(r"[,:;+|]", sentence)]
        tokens = [word for phrase in phrases if len(phrase) > 1 or len(phrases) == 1 for word in phrase]
        grammar = sum(word in self._grammar or word in SHORT_GRAMMAR for word in tokens)
        markers = len(self._markers.intersection(tokens))
        count, share = self._known_share(tokens)
        other_letters = sum(char.isalpha() and not char.isascii() for char in sentence)
        # A name or a word in another script may stand in an English sentence, which then has English grammar.
        if other_letters > 4 * (grammar + 1) or (other_letters > 1 and is_question and not grammar):
            return True
        if markers > grammar + 1:
            return True
        # Terse English has no grammar either, so a statement must be longer and stranger than a question.
        if is_question and not grammar:
            return count >= 2 and share < SURELY_ENGLISH_FROM
        # A few words of English grammar, such as "was" and "for", are words of other languages too.
        return count >= max(4 * grammar, 2 if markers else 4) and share < FOREIGN_BELOW

    def has_foreign_word(self, text: str) -> bool:
        return not self._markers.isdisjoint(words(text))

    def is_surely_english(self, tokens: list[str]) -> bool:
        is_grammatical = self._markers.isdisjoint(tokens) and not self._grammar.isdisjoint(tokens)
        return is_grammatical and self._known_share(tokens)[1] >= SURELY_ENGLISH_FROM

    def _known_share(self, tokens: list[str]) -> tuple[int, float]:
        spelt = [word for word in tokens[:40] if word.isalpha() and (len(word) > 2 or not word.isascii())]
        return len(spelt), sum(word in self._known for word in spelt) / (len(spelt) or 1)
