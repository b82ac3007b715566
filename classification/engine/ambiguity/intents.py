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
LIKELY, LIKELY_IN_A_LIST, SURE = 0.3, 0.5, 0.55
_LIST_BREAK = re.compile(r",? and |, ")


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
        if (found := self._unrelated(jobs)) or len(lead.source.text) > MOST_CHARACTERS or not lead.asks:
            return found
        return self._unrelated(self._parts(lead, least, budget)) or self._unrelated(self._listed(lead, budget))

    def _parts(self, lead: Reading, least: float, budget: Budget) -> list[Job]:
        """Jobs that grammar alone misses: questions, and whatever follows an "as well as", verb or no verb."""
        pieces = [piece for piece in self._addition.split(lead.source.text) if piece.strip(" ,.:;")]
        is_announced = bool(self._addition.search(lead.source.text))
        parts: list[Clause] = []
        for reading in map(self.reader.read, pieces) if is_announced else [lead]:
            asks = [ask for ask in reading.asks if is_announced or not self.particulars.is_ancillary(ask)]
            # In "the export fails, debug that", the job is named by what comes before the ask.
            parts += self._telling(asks) or self._telling(reading.prose if is_announced or not asks else [])[-1:]
        if len(parts) < 2:
            return []
        guesses = [(part, self.categoriser.guess([part], Tier.RULES, budget)) for part in parts[:MOST_PARTS]]
        return [Job(part, g.best, g.probability) for part, g in guesses if is_announced or g.probability >= least]

    def _listed(self, lead: Reading, budget: Budget) -> list[Job]:
        """Jobs in a list that reads like one of things: "review the patch, email Tom and install ripgrep"."""
        pieces = [self.reader.read(piece).prose for piece in _LIST_BREAK.split(lead.source.text)]
        orders = [clause for clauses in pieces for clause in clauses if self.categoriser.cues.verb_categories(clause)]
        if len(parts := self._telling(orders)[:MOST_PARTS]) < 2:
            return []
        guesses = [(part, self.categoriser.guess([part], Tier.RULES, budget)) for part in parts]
        return [Job(part, g.best, g.probability) for part, g in guesses if g.probability >= LIKELY_IN_A_LIST]

    def _telling(self, clauses: Sequence[Clause]) -> list[Clause]:
        return [clause for clause in clauses if len(self.particulars.of([clause])) >= 2]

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
