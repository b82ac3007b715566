"""Finding two instructions that cannot both be met."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from classification.engine.ambiguity.subject import Particulars
from classification.engine.assessment import Contradiction
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Form, Hit, Lexicon, as_either
from classification.engine.reading.text import shorten

MOST_WORDS = 120
_NEGATED = "not "


@dataclass(frozen=True)
class Statement:
    """A run of words that says one thing, affirmed or denied."""

    clause: Clause
    start: int
    end: int
    denied: bool

    @property
    def words(self) -> list[str]:
        return self.clause.words[self.start : self.end]

    @property
    def quote(self) -> str:
        return shorten(self.clause.phrase(self.start, self.end), 60)

    @property
    def instructs(self) -> bool:
        return self.clause.role in (Role.ASK, Role.CONSTRAINT) or not {
            "must",
            "mustn't",
            "should",
            "shouldn't",
            "allowed",
            "may",
        }.isdisjoint(self.clause.words)


class Contradictions:
    def __init__(self, policy: Policy, particulars: Particulars) -> None:
        self.language, self.vocabulary, self.particulars = policy.language, policy.ambiguity, particulars
        sides = {f"{i}{side}": getattr(c, side) for i, c in enumerate(policy.ambiguity.conflicts) for side in "ab"}
        self._sides = Lexicon(sides, as_either)
        denied = {
            tag: [p.removeprefix(_NEGATED) for p in phrases if p.startswith(_NEGATED)] for tag, phrases in sides.items()
        }
        self._denied_sides = Lexicon(denied, as_either)
        self._synonyms = Lexicon({group[0]: group for group in policy.ambiguity.synonyms}, as_either)
        self._members = Lexicon({str(i): group for i, group in enumerate(policy.ambiguity.alternatives)}, as_either)
        self._exclusives = Lexicon({"only": policy.ambiguity.exclusives})
        self._bounds = Lexicon({"upper": policy.ambiguity.upper_bounds, "lower": policy.ambiguity.lower_bounds})

    def find(self, clauses: Sequence[Clause]) -> list[Contradiction]:
        prose = [clause for clause in clauses if clause.role not in (Role.PASTED, Role.QUESTION)]
        # Contradictions are a fault of short instructions. In a long text, opposites nearly always concern different things.
        if not any(clause.role is Role.ASK for clause in prose) or sum(len(c.words) for c in prose) > MOST_WORDS:
            return []
        statements = [statement for clause in prose for statement in self._statements(clause)]
        for check in (self._done_and_forbidden, self._opposed, self._exclusive, self._out_of_bounds):
            for first, second, description in check(statements):
                return [Contradiction(first, second, description)]
        return []

    def _statements(self, clause: Clause) -> Iterator[Statement]:
        tokens, start = clause.words, 0
        breaks = self.language.joiners | {"while", "though", "although", "without", "with", "yet"}
        for end in [*(i for i, word in enumerate(tokens) if word in breaks and i > clause.head), len(tokens)]:
            first = next((i for i in range(start, end) if tokens[i] not in self.language.joiners), end)
            if first < end:
                forbidden = clause.role is Role.CONSTRAINT and start == 0
                yield Statement(
                    clause, first, end, forbidden or not self.language.negations.isdisjoint(tokens[first:end])
                )
            start = end

    def _meaning(self, tokens: list[str]) -> list[str]:
        """The words that carry meaning, with synonyms and inflections levelled."""
        same = {hit.start: min(hit.tags) for hit in self._synonyms.find(tokens)}
        skipped = self.language.function_words | {"anything", "way", "allowed", "actually"}
        return [_stem(same.get(i, word)) for i, word in enumerate(tokens) if word not in skipped and word.isalnum()]

    def _done_and_forbidden(self, statements: Sequence[Statement]) -> Iterator[tuple[str, str, str]]:
        for order, ban in product(statements, statements):
            if order.denied or not ban.denied or not (order.clause.role is Role.ASK and ban.instructs):
                continue
            banned, ordered = self._meaning(ban.words), self._meaning(order.words)
            if not banned or not ordered or {"other", "else", "yet", "until", "unless", "if", "just"} & set(ban.words):
                continue
            if set(banned) - {"file", "cod"} <= set(ordered) and (
                ordered[0] in banned or len(banned) > 1 or "any" in ban.words
            ):
                yield order.quote, ban.quote, "the same thing is both asked for and ruled out"

    def _opposed(self, statements: Sequence[Statement]) -> Iterator[tuple[str, str, str]]:
        found: dict[str, list[tuple[Statement, Hit]]] = {}
        for statement in statements:
            hits = self._sides.find(statement.words, overlapping=True)
            if statement.denied:
                negation = next((i for i, word in enumerate(statement.words) if word in self.language.negations), 0)
                hits = [hit for hit in hits if hit.start <= negation or hit.phrase == "in any way"]
                hits += [hit for hit in self._denied_sides.find(statement.words) if hit.start > negation]
            for hit in hits:
                for tag in hit.tags:
                    found.setdefault(tag, []).append((statement, hit))
        for index, conflict in enumerate(self.vocabulary.conflicts):
            for (a, a_hit), (b, b_hit) in product(found.get(f"{index}a", ()), found.get(f"{index}b", ())):
                if a is b and a_hit.start < b_hit.end and b_hit.start < a_hit.end:
                    continue
                if conflict.anywhere or (a is not b and self._share_object((a, a_hit), (b, b_hit))):
                    quotes = (
                        (a.quote, b.quote)
                        if a is not b
                        else (" ".join(a.words[h.start : h.end]) for h in (a_hit, b_hit))
                    )
                    first, second = quotes
                    yield first, second, "these pull in opposite directions"

    def _share_object(self, *pair: tuple[Statement, Hit]) -> bool:
        """ "Enable caching and disable it" conflicts; "enable caching and disable debugging" does not."""
        earlier, later = sorted(pair, key=lambda side: (side[0].clause.start, side[0].start))
        if not all(s.instructs for s, _ in pair) or earlier[1].form is Form.PAST:
            return False
        first, second = (self._object(statement, hit) for statement, hit in (earlier, later))
        whole = set(self._meaning(earlier[0].clause.words))
        return second <= whole if second else bool(first) or "it" in later[0].words

    def _object(self, statement: Statement, hit: Hit) -> set[str]:
        tokens = statement.words
        rest = [*tokens[: hit.start], *tokens[hit.end :]]
        verbs = {statement.clause.verb.phrase} if statement.clause.verb else set()
        return set(
            self._meaning([word for word in rest if word not in verbs | {"turned", "keep", "make", "environment"}])
        )

    def _exclusive(self, statements: Sequence[Statement]) -> Iterator[tuple[str, str, str]]:
        members = [
            (statement, hit, any(abs(only.start - hit.start) <= 3 for only in self._exclusives.find(statement.words)))
            for statement in statements
            if not statement.denied and statement.instructs
            for hit in self._members.find(statement.words)
        ]
        for (a, a_hit, a_only), (b, b_hit, b_only) in combinations(members, 2):
            is_source = "from" in a.words or "from" in b.words or self.converts(a)
            if (
                a is not b
                and a_hit.tags == b_hit.tags
                and a_hit.phrase != b_hit.phrase
                and ((a_only and b_only) or ((a_only or b_only) and not is_source and len(b.words) > 1))
            ):
                yield a.quote, b.quote, "each leaves no room for the other"

    @staticmethod
    def converts(statement: Statement) -> bool:
        return statement.clause.verb is not None and statement.clause.verb.phrase in (
            "convert",
            "translate",
            "port",
            "export",
            "copy",
        )

    def _out_of_bounds(self, statements: Sequence[Statement]) -> Iterator[tuple[str, str, str]]:
        limits = [limit for statement in statements for limit in self._limits(statement)]
        for (kinds_a, low, unit_a, a), (kinds_b, high, unit_b, b) in product(limits, limits):
            if (
                "upper" in kinds_a
                and "lower" in kinds_b
                and low < high
                and (unit_a == unit_b or not (unit_a and unit_b))
            ):
                yield a, b, "no number meets both limits"

    def _limits(self, statement: Statement) -> Iterator[tuple[frozenset[str], int, str, str]]:
        tokens = statement.words
        for hit in self._bounds.find(tokens):
            number, *rest = [*tokens[hit.end : hit.end + 2], ""]
            if number.isdecimal() and len(number) < 10:
                value = int(number)
            elif number in self.vocabulary.numbers:
                value = self.vocabulary.numbers.index(number)
            else:
                continue
            unit = _stem(rest[0]) if rest and rest[0] not in self.language.function_words else ""
            yield hit.tags, value, unit, statement.quote


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)
