"""For a message that the model finds to hold several jobs: which they are."""

from collections.abc import Sequence

from classification.engine.ambiguity.parts import Part
from classification.engine.category.choice import Categoriser, Choice, Job
from classification.engine.model.trained import Scorer

MOST_PARTS = 4
MOST_WORDS_ENCODED = 50


def jobs_in(
    parts: Sequence[Part], choice: Choice, categoriser: Categoriser, scorer: Scorer, *, may_interrupt: bool
) -> list[Job]:
    """List one job for each category, in the order asked. Parts that all come to one category are one job.

    The encoder reads the parts only where the jobs `may_interrupt` the request. Otherwise they are just reported.
    """
    jobs = choice.jobs
    if not jobs:
        longest = sorted(parts, key=lambda part: (not part.clause.asks, -len(part.words)))[:MOST_PARTS]
        telling = [part for part in parts if part in longest and len(part.words) > 1 and not part.is_denied]
        is_short = sum(len(part.words) for part in parts) <= MOST_WORDS_ENCODED
        score = scorer.in_full if may_interrupt and is_short else scorer.by_words
        guesses = [(part, categoriser.guess(score(part.text))) for part in telling]
        jobs = [Job(part.quote, guess.best, guess.probability) for part, guess in guesses]
    distinct = list({job.category: job for job in reversed(jobs)}.values())
    return sorted(distinct, key=jobs.index) if len(distinct) > 1 else []
