"""Telling two unrelated jobs in one message from one job in two steps."""

import re
from collections.abc import Sequence

from classification.engine.ambiguity.subject import Particulars
from classification.engine.categories import Categoriser, Choice, Job
from classification.engine.learned.budget import Budget
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reader, Reading
from classification.engine.terms import Tier

MOST_CHARACTERS = 400
MOST_PARTS = 4
LIKELY, SURE = 0.4, 0.55


class Intents:
    def __init__(self, policy: Policy, reader: Reader, particulars: Particulars, categoriser: Categoriser) -> None:
        self.reader, self.particulars, self.categoriser = reader, particulars, categoriser
        self._pronouns = particulars.references - policy.ambiguity.pointing_determiners
        longest_first = sorted(policy.ambiguity.additions, key=len, reverse=True)
        self._addition = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.I)

    def separate(self, lead: Reading, choice: Choice, budget: Budget) -> list[Job]:
        if choice.tie_stands:
            return choice.jobs
        # Where the whole reads plainly as one kind of work, a part must be plain too before it counts as another.
        least = SURE if choice.whole.probability >= 0.9 else LIKELY
        jobs = [job for job in choice.jobs if job.probability >= least]
        return self._unrelated(jobs) or self._unrelated(self._parts(lead, least, budget))

    def _parts(self, lead: Reading, least: float, budget: Budget) -> list[Job]:
        """Jobs that grammar alone misses: questions, and whatever follows an "as well as", verb or no verb."""
        if len(lead.source.text) > MOST_CHARACTERS or not lead.asks:
            return []
        pieces = [piece for piece in self._addition.split(lead.source.text) if piece.strip(" ,.:;")]
        is_announced = bool(self._addition.search(lead.source.text))
        parts: list[Clause] = []
        for reading in map(self.reader.read, pieces) if is_announced else [lead]:
            asks = [ask for ask in reading.asks if is_announced or not self.particulars.is_ancillary(ask)]
            parts += [c for c in asks or reading.prose[-1:] if len(self.particulars.of([c])) >= 2]
        if len(parts) < 2:
            return []
        guesses = [(part, self.categoriser.guess([part], Tier.RULES, budget)) for part in parts[:MOST_PARTS]]
        return [Job(part, g.best, g.probability) for part, g in guesses if is_announced or g.probability >= least]

    def _unrelated(self, jobs: Sequence[Job]) -> list[Job]:
        kept = list(jobs[:1])
        for job in jobs[1:]:
            clause = job.clause
            earlier = {word.removesuffix("s") for word in self.particulars.of([other.clause for other in kept])}
            shares_a_thing = any(word.removesuffix("s") in earlier for word in self.particulars.of([clause]))
            points_back = not self._pronouns.isdisjoint(clause.words[clause.head :])
            if not shares_a_thing and not points_back and job.category not in {other.category for other in kept}:
                kept.append(job)
        return kept if len(kept) > 1 else []
