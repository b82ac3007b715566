"""Two demands that cannot both be met: by the policy's own lists, by arithmetic, or as the model reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import NamedTuple

from classification.engine.ambiguity.parts import CONTRASTS, Part
from classification.engine.policy.schema import Opposites, Policy
from classification.engine.reading.clauses import ClauseRole
from classification.engine.reading.lexicon import Hit, Lexicon, as_either
from classification.engine.reading.particulars import Particulars
from classification.engine.verdict import Contradiction

# In a long text, opposites nearly always concern different things.
MOST_WORDS = 120
NOT = "not "
MODALS = frozenset({"shouldn't", "mustn't", "will", "would", "may", "can", "cannot"})
SUBJECT_REACH = 5
# Words that begin with this many of the same letters count as one, as "rename" and "renamed" do.
STEM = 5
# Two demands on the very same thing need only this share of the threshold.
SAME_OBJECT = 1 / 3


class Limit(NamedTuple):
    kinds: frozenset[str]
    value: int
    unit: list[str]
    quote: str


class Contradictions:
    def __init__(self, policy: Policy, particulars: Particulars) -> None:
        self._threshold, self._particulars = policy.thresholds.learned_contradiction, particulars
        self._vocabulary = words = policy.ambiguity
        # To ask for a thing under one name and forbid it under another is a conflict too.
        self._conflicts = [
            *words.conflicts,
            *(Opposites(a=g, b=tuple(NOT + word for word in g)) for g in words.synonyms),
        ]
        sides = {f"{i}{side}": getattr(conflict, side) for i, conflict in enumerate(self._conflicts) for side in "ab"}
        denied = {tag: [p.removeprefix(NOT) for p in phrases if p.startswith(NOT)] for tag, phrases in sides.items()}
        self._sides, self._denied_sides = Lexicon(sides, as_either), Lexicon(denied, as_either)
        self._members = Lexicon({str(i): group for i, group in enumerate(words.alternatives)}, as_either)
        self._exclusives = Lexicon({"only": words.exclusives})
        self._bounds = Lexicon({"upper": words.upper_bounds, "lower": words.lower_bounds})

    def find(self, parts: Sequence[Part], chance: float) -> list[Contradiction]:
        """Find at most one contradiction, since a question can settle only one. `chance` is the model's estimate."""
        if not parts or sum(len(part.words) for part in parts) > MOST_WORDS:
            return []
        checks = (self._opposed(parts), self._exclusive(parts), self._out_of_bounds(parts))
        if by_rule := next((found for check in checks for found in check), None):
            return [by_rule]
        if chance < SAME_OBJECT * self._threshold or not (pair := self._likeliest(parts)):
            return []
        if chance < self._threshold and not self._name_the_same(*pair):
            return []
        if not any(map(self._opposes, pair)) and not self._is_implied(pair[1], parts, chance):
            return []
        return [Contradiction(pair[0].quote, pair[1].quote, "These seem to rule each other out.")]

    def _is_implied(self, rival: Part, parts: Sequence[Part], chance: float) -> bool:
        """Whether to trust the model on a clash that no "not" or "but" marks. It takes many a condition for one."""
        # A denial elsewhere, as in a reason, is the likelier cause of its score.
        if any(not self._particulars.language.negations.isdisjoint(part.clause.words) for part in parts):
            return False
        return "it" in rival.words or chance >= (1 + self._threshold) / 2

    def _likeliest(self, parts: Sequence[Part]) -> tuple[Part, Part] | None:
        """The first order, and the part most likely to clash with it. The model does not say which parts it means."""
        first = next((part for part in parts if part.clause.asks), parts[0])
        if len(parts) == 1:
            half = max(len(first.words) // 2, 1)
            front, back = replace(first, words=first.words[:half]), replace(first, words=first.words[-half:])
            return front, replace(back, start=first.start + len(first.words) - half)
        rivals = [part for part in reversed(parts) if part is not first and self._may_clash(part, first)]
        rival = max(rivals, key=lambda part: (self._opposes(part), self._share_a_word(part, first)), default=None)
        return (first, rival) if rival else None

    def _may_clash(self, part: Part, order: Part) -> bool:
        """Whether the part could clash with the order: any demand, or a statement about the same thing."""
        language, opening = self._particulars.language, part.words[:SUBJECT_REACH]
        if part.clause.role is ClauseRole.QUESTION:
            return False
        is_demand = part.clause.role is not ClauseRole.BACKGROUND and part.start <= part.clause.head
        is_statement = not is_demand and not (language.finite_verbs | MODALS).isdisjoint(opening[1:])
        return not is_statement or "it" in opening or "but" in _with_joiner(part) or self._share_a_word(part, order)

    def _opposes(self, part: Part) -> bool:
        tokens = _with_joiner(part)
        return part.is_denied or not {"but", *CONTRASTS}.isdisjoint(tokens) or bool(self._exclusives.find(tokens))

    def _name_the_same(self, part: Part, other: Part) -> bool:
        """Whether the two differ in nothing but their verbs, as in "close the port but open the port"."""
        one, two = (self._particulars.among(each.words[1:]) for each in (part, other))
        return bool(one) and one == two

    def _share_a_word(self, part: Part, other: Part) -> bool:
        one, two = ({word[:STEM] for word in self._particulars.among(each.words)} for each in (part, other))
        return not one.isdisjoint(two)

    def _opposed(self, parts: Sequence[Part]) -> Iterator[Contradiction]:
        found = [(part, hit) for part in parts for hit in self._sides_in(part)]
        for (part, hit), (other, other_hit) in permutations(found, 2):
            for tag in sorted(tag for tag in hit.tags if tag.endswith("a") and f"{tag[:-1]}b" in other_hit.tags):
                if self._conflicts[int(tag[:-1])].anywhere or self._share_an_object(part, hit, other, other_hit):
                    yield Contradiction(part.quote, other.quote, "These pull in opposite directions.")

    def _sides_in(self, part: Part) -> list[Hit]:
        hits = self._sides.find(part.words, overlapping=True)
        if not part.is_denied:
            return hits
        # A side that is itself worded as a denial, such as "no rush", still counts under one.
        negations = self._particulars.language.negations
        return [hit for hit in hits if part.words[hit.start] in negations] + self._denied_sides.find(part.words)

    def _share_an_object(self, part: Part, hit: Hit, other: Part, other_hit: Hit) -> bool:
        """Whether both verbs act on one thing: "enable caching and disable it", but not "…and disable debugging"."""
        one, two = (
            set(self._particulars.among(p.words[h.end :] or p.words[: h.start]))
            for p, h in ((part, hit), (other, other_hit))
        )
        return part is not other and (one <= set(other.words) or two <= set(part.words))

    def _exclusive(self, parts: Sequence[Part]) -> Iterator[Contradiction]:
        members = [(part, hit) for part in parts if not part.is_denied for hit in self._members.find(part.words)]
        for (part, hit), (other, rival) in combinations(members, 2):
            # "Only CSV and JSON" lists two things that are both allowed.
            are_rivals = hit.tags == rival.tags and hit.phrase != rival.phrase and len(other.words) > 2
            if are_rivals and part is not other and self._exclusives.find([*part.words, *other.words]):
                yield Contradiction(part.quote, other.quote, "Each leaves no room for the other.")

    def _out_of_bounds(self, parts: Sequence[Part]) -> Iterator[Contradiction]:
        limits = [limit for part in parts for limit in self._limits(part)]
        for upper, lower in product(limits, limits):
            same_unit = upper.unit == lower.unit or not (upper.unit and lower.unit)
            are_of_one_thing = same_unit and "upper" in upper.kinds and "lower" in lower.kinds
            if are_of_one_thing and upper.value < lower.value:
                yield Contradiction(upper.quote, lower.quote, "No number meets both limits.")

    def _limits(self, part: Part) -> Iterator[Limit]:
        for hit in self._bounds.find(part.words):
            number = "".join(part.words[hit.end : hit.end + 1]).replace(",", "")
            unit = [word.removesuffix("s") for word in self._particulars.among(part.words[hit.end + 1 : hit.end + 2])]
            if number.isdecimal() and len(number) < 10:
                yield Limit(hit.tags, int(number), unit, part.quote)
            elif number in self._vocabulary.numbers:
                yield Limit(hit.tags, self._vocabulary.numbers.index(number), unit, part.quote)


def _with_joiner(part: Part) -> list[str]:
    return part.clause.words[max(part.start - 1, 0) : part.start + len(part.words)]
