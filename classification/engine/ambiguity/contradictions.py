"""Finding two instructions that cannot both be met."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product, takewhile
from typing import NamedTuple

from classification.engine.ambiguity.statements import Statement, StatementReader
from classification.engine.assessment import Contradiction
from classification.engine.learned.model import Model
from classification.engine.policy.definition import CONTRADICTORY
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Hit, Lexicon, as_either

# Contradiction is a fault of short instructions. In a long text, opposites nearly always concern different things.
MOST_WORDS = 120
MOST_WORDS_FOR_MODEL = 45
EXCLUSIVE_REACH = 3
NOT = "not "


class Mention(NamedTuple):
    statement: Statement
    hit: Hit


class Limit(NamedTuple):
    kinds: frozenset[str]
    value: int
    unit: list[str]
    quote: str


class Contradictions:
    def __init__(self, policy: Policy, model: Model) -> None:
        self.model, self.threshold = model, policy.thresholds.learned_contradiction
        self.language, self.vocabulary = policy.language, policy.ambiguity
        self.reader = StatementReader(policy)
        sides = {f"{i}{side}": getattr(c, side) for i, c in enumerate(self.vocabulary.conflicts) for side in "ab"}
        denied = {tag: [p.removeprefix(NOT) for p in phrases if p.startswith(NOT)] for tag, phrases in sides.items()}
        self._sides, self._denied_sides = Lexicon(sides, as_either), Lexicon(denied, as_either)
        self._members = Lexicon({str(i): group for i, group in enumerate(self.vocabulary.alternatives)}, as_either)
        self._exclusives = Lexicon({"only": self.vocabulary.exclusives})
        self._bounds = Lexicon({"upper": self.vocabulary.upper_bounds, "lower": self.vocabulary.lower_bounds})

    def find(self, clauses: Sequence[Clause]) -> list[Contradiction]:
        """The first one, because one question can settle only one."""
        prose = [clause for clause in clauses if clause.role not in (Role.PASTED, Role.QUESTION)]
        statements = self.reader.read(prose) if sum(len(clause.words) for clause in prose) <= MOST_WORDS else []
        if not any(statement.instructs for statement in statements):
            return []
        checks = (self._done_and_forbidden, self._opposed, self._exclusive, self._out_of_bounds)
        by_rule = next((found for check in checks for found in check(statements)), None)
        return [by_rule] if by_rule else self._by_model(prose, statements)

    def _by_model(self, prose: Sequence[Clause], statements: Sequence[Statement]) -> list[Contradiction]:
        """For clashes of meaning that no list of opposites has."""
        telling = [s for s in statements if len(self.reader.meaning(s.words)) >= (1 if s.denied else 2)]
        # The model has seen only short orders. A story that leads up to one would merely confuse it.
        opens_with_order = len(telling) > 1 and telling[0].instructs and telling[0].clause.role is not Role.CONSTRAINT
        if not opens_with_order or sum(len(clause.words) for clause in prose) > MOST_WORDS_FOR_MODEL:
            return []
        if any(map(self._makes_exception, telling[1:])):
            return []
        # Most plain "do this and do that" requests are consistent, so with no "but" or "not" it takes more to object.
        is_qualified = any(s.denied or not self.vocabulary.adversatives.isdisjoint(s.clause.words) for s in telling)
        openings = [hit for s in telling if (hit := self._sides.at(s.words, max(s.clause.head - s.start, 0)))]
        if len(openings) > 1 and not is_qualified:
            # Opposite verbs, which the rules have seen and found to concern different things.
            return []
        sample, column = self.reader.sample(prose), self.model.labels.index(CONTRADICTORY)
        probability = self.model.by_words(sample)[column]
        if probability < (self.threshold if is_qualified else (1 + 2 * self.threshold) / 3):
            return []
        # The model judges the whole. The opening order and the last thing denied, or said, are the likeliest pair.
        later = max(telling[1:], key=lambda statement: (statement.denied, statement.clause.start, statement.start))
        return [Contradiction(telling[0].quote, later.quote, "These seem to rule each other out.")]

    def _makes_exception(self, statement: Statement) -> bool:
        return not self.vocabulary.qualifiers.isdisjoint(statement.words)

    def _done_and_forbidden(self, statements: Sequence[Statement]) -> Iterator[Contradiction]:
        orders = [s for s in statements if s.instructs and not s.denied]
        bans = [s for s in statements if s.instructs and s.denied and not self._makes_exception(s)]
        for order, ban in product(orders, bans):
            banned, ordered = self.reader.meaning(ban.words), self.reader.meaning(order.words)
            particular = [word for word in banned if word not in self.reader.meaning(list(self.vocabulary.stand_ins))]
            repeats_it = (
                particular and set(particular) <= set(ordered) and (ordered[0] in particular or len(particular) > 1)
            )
            # "Query the database without touching any database."
            bans_its_object = banned and ban.words[-2:-1] in (["any"], ["no"]) and banned[-1] in ordered[1:]
            if repeats_it or bans_its_object:
                yield Contradiction(order.quote, ban.quote, "The same thing is both asked for and ruled out.")

    def _opposed(self, statements: Sequence[Statement]) -> Iterator[Contradiction]:
        found: dict[str, list[Mention]] = defaultdict(list)
        for statement in statements:
            hits = self._sides.find_all(statement.words)
            if (negation := statement.negation) is not None:
                hits = [hit for hit in hits if hit.start <= negation]
                if not self._makes_exception(statement):
                    hits += [hit for hit in self._denied_sides.find(statement.words) if hit.start > negation]
            for hit in hits:
                for tag in hit.tags:
                    found[tag].append(Mention(statement, hit))
        for index, conflict in enumerate(self.vocabulary.conflicts):
            for a, b in product(found[f"{index}a"], found[f"{index}b"]):
                if a.statement is not b.statement:
                    if conflict.anywhere or self._share_object(a, b):
                        yield Contradiction(a.statement.quote, b.statement.quote, "These pull in opposite directions.")
                elif conflict.anywhere and (a.hit.end <= b.hit.start or b.hit.end <= a.hit.start):
                    first, second = (a.statement.quote_of(hit.start, hit.end) for hit in (a.hit, b.hit))
                    yield Contradiction(first, second, "These pull in opposite directions.")

    def _share_object(self, *pair: Mention) -> bool:
        """Enabling caching and disabling it conflict. Enabling caching and disabling debugging do not."""
        earlier, later = sorted(pair, key=lambda mention: (mention.statement.clause.start, mention.statement.start))
        if not (earlier.statement.instructs and later.statement.instructs):
            return False
        tokens, known = later.statement.words, set(self.reader.meaning(earlier.statement.words))
        after = tokens[later.hit.end :]
        thing = list(takewhile(lambda word: word not in self.language.prepositions, after))
        verb = later.statement.clause.verb
        before = [word for word in tokens[: later.hit.start] if not verb or word != verb.phrase]
        if not set(self.reader.meaning(thing or before)) <= known:
            return False
        # "Enable it on staging and disable it on production" names two places.
        place = after[len(thing) :]
        names_place = bool(place) and place[0] in self.vocabulary.places and place[0] in earlier.statement.words
        return not names_place or set(self.reader.meaning(place)) <= known

    def _exclusive(self, statements: Sequence[Statement]) -> Iterator[Contradiction]:
        orders = [s for s in statements if s.instructs and not s.denied and "from" not in s.words]
        members = [Mention(statement, hit) for statement in orders for hit in self._members.find(statement.words)]
        for a, b in combinations(members, 2):
            are_rivals = a.statement is not b.statement and a.hit.tags == b.hit.tags and a.hit.phrase != b.hit.phrase
            # "Only CSV and JSON" lists two things that are both allowed.
            if are_rivals and len(b.statement.words) > 2 and (self._is_sole(a) or self._is_sole(b)):
                yield Contradiction(a.statement.quote, b.statement.quote, "Each leaves no room for the other.")

    def _is_sole(self, mention: Mention) -> bool:
        onlys = self._exclusives.find(mention.statement.words)
        return any(abs(only.start - mention.hit.start) <= EXCLUSIVE_REACH for only in onlys)

    def _out_of_bounds(self, statements: Sequence[Statement]) -> Iterator[Contradiction]:
        limits = [limit for statement in statements for limit in self._limits(statement)]
        for upper, lower in product(limits, limits):
            same_unit = upper.unit == lower.unit or not (upper.unit and lower.unit)
            if "upper" in upper.kinds and "lower" in lower.kinds and upper.value < lower.value and same_unit:
                yield Contradiction(upper.quote, lower.quote, "No number meets both limits.")

    def _limits(self, statement: Statement) -> Iterator[Limit]:
        for hit in self._bounds.find(statement.words):
            number = "".join(statement.words[hit.end : hit.end + 1]).replace(",", "")
            unit = self.reader.meaning(statement.words[hit.end + 1 : hit.end + 2])
            if number.isdecimal() and len(number) < 10:
                yield Limit(hit.tags, int(number), unit, statement.quote)
            elif number in self.vocabulary.numbers:
                yield Limit(hit.tags, self.vocabulary.numbers.index(number), unit, statement.quote)
