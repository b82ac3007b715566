"""One tier's reading of a request: its category, its doubts and the confidence that follows."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from classification.engine.ambiguity import questions, references
from classification.engine.ambiguity.contradictions import Contradictions
from classification.engine.ambiguity.doubts import Completeness, Doubts
from classification.engine.ambiguity.intents import Intents
from classification.engine.ambiguity.subject import Particulars, Subject
from classification.engine.assessment import Contradiction, Reference
from classification.engine.categories import Categoriser, Choice, Job, Tie
from classification.engine.confidence import Confidence, confidence
from classification.engine.exchange import Exchange
from classification.engine.learned.budget import Budget
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reader, Role
from classification.engine.reading.text import words
from classification.engine.terms import Tier
from classification.engine.verdict import Precedent

READABLE_SHARE = 0.4
PARTLY_UNREADABLE_PROBABILITY = 0.5
_QUOTED = re.compile(r'"[^"]{1,200}"|`[^`]{1,200}`|(?<!\S)\S{0,99}[/\\]\S+')


@dataclass(frozen=True)
class Survey:
    """What holds of a request whichever tier reads it."""

    subject: Subject
    asks: list[Clause]
    contradictions: list[Contradiction]
    references: list[Reference]
    is_readable: bool
    is_wholly_readable: bool


@dataclass(frozen=True)
class Analysis:
    survey: Survey
    choice: Choice
    doubts: Doubts
    confidence: Confidence
    fits_nothing: bool
    separate_jobs: list[Job]
    """The asks, where they are unrelated pieces of work."""

    @property
    def quote(self) -> str:
        lead = self.survey.subject.lead
        return next((clause.quote for clause in [*lead.asks[:1], *lead.clauses[:1]]), "this")


class Analyst:
    def __init__(
        self,
        policy: Policy,
        reader: Reader,
        categoriser: Categoriser,
        contradictions: Contradictions,
        known_words: Sequence[Container[str]],
    ) -> None:
        self.policy, self.categoriser, self.known_words = policy, categoriser, known_words
        self.particulars = Particulars(policy)
        self.contradictions = contradictions
        self._intents = Intents(policy, reader, self.particulars, categoriser)
        self._completeness = Completeness(policy, self.particulars)

    def survey(self, exchange: Exchange) -> Survey:
        subject = self.particulars.subject(exchange)
        answered = bool(self.particulars.of(subject.replies))
        checks = self.policy.check_completeness and not answered
        own = subject.lead.prose or subject.lead.clauses
        return Survey(
            subject=subject,
            asks=self.particulars.standalone_asks(subject.clauses),
            contradictions=self.contradictions.find(subject.lead.clauses[:30]) if checks else [],
            references=references.unresolved(subject, exchange.history, self.particulars) if checks else [],
            is_readable=any(map(self._is_readable, [*own[:20], *subject.replies])),
            is_wholly_readable=not any(self._is_foreign(c) for text in exchange.in_order for c in text.prose),
        )

    def analyse(self, survey: Survey, tier: Tier, budget: Budget, precedent: Precedent | None) -> Analysis:
        choice = self._with_reply(self.categoriser.choose(survey.subject.clauses, survey.asks, tier, budget), survey)
        # One word that no rule can read may be all that tells two requests apart, so then only the very same counts.
        is_understood = survey.is_readable and survey.is_wholly_readable
        if precedent and precedent.category in choice.scores and (precedent.is_exact or is_understood):
            choice = replace(choice.settled_as(str(precedent.category), tie=None), follows_reviewer=True)
        elif not survey.is_wholly_readable and not self._translates(survey):
            # The request must not be routed on the strength of the part that could be read.
            choice = replace(choice, probability=min(choice.probability, PARTLY_UNREADABLE_PROBABILITY))

        is_guessable = max(choice.scores.values()) > self.policy.thresholds.no_match or choice.whole.vagueness > 0.5
        is_unmatched = choice.whole.is_sound and not is_guessable
        fits_nothing = (is_unmatched or not survey.is_readable) and not choice.follows_reviewer
        doubts = Doubts(
            missing=[] if fits_nothing else self._completeness.missing(survey.subject, choice),
            contradictions=survey.contradictions,
            references=survey.references,
            specifics=len(self.particulars.of(survey.subject.clauses[:10])),
        )
        if doubts.lacks_action:
            choice = self.categoriser.by_topic(choice, [w for c in survey.subject.clauses[:10] for w in c.words[:20]])
        score = confidence(choice, doubts, self.policy)
        return Analysis(
            survey, choice, doubts, score, fits_nothing, self._intents.separate(survey.subject.lead, choice, budget)
        )

    def _with_reply(self, choice: Choice, survey: Survey) -> Choice:
        """A requester who was offered the candidates and names one has settled the category."""
        if not survey.subject.replies or not (choice.tie or choice.probability < self.policy.thresholds.probability):
            return choice
        reply = survey.subject.replies[-1]
        cues = self.categoriser.cues
        cued = cues.keywords.tags(reply.words) | cues.verbs.tags(reply.words)
        offered = choice.tie.tied if choice.tie else choice.candidates[:3]
        by_name = [name for name in choice.candidates if set(words(questions.spoken(name))) <= set(reply.words)]
        picked = by_name[-1:] if len(by_name) == 1 else [name for name in offered if name in cued]
        if len(picked) != 1 or reply.role is Role.CONSTRAINT:
            return choice
        return choice.settled_as(picked[0], tie=Tie(tuple(offered), "requester's answer", picked[0]))

    def _known_share(self, clause: Clause) -> tuple[int, float]:
        spelt = [word for word in clause.words[:40] if word.isalpha() and (len(word) > 2 or not word.isascii())]
        known = sum(any(word in vocabulary for vocabulary in self.known_words) for word in spelt)
        return len(spelt), known / len(spelt) if spelt else 0.0

    def _is_readable(self, clause: Clause) -> bool:
        count, share = self._known_share(clause)
        return (
            share >= READABLE_SHARE
            or clause.verb is not None
            or (not count and not self.particulars.among(clause.words))
        )

    def _is_foreign(self, clause: Clause) -> bool:
        markers = self.policy.language.foreign_words
        if not (clause.text.isascii() and markers.isdisjoint(clause.words)):
            # An English order may run on into another language. What it only quotes is no order.
            unquoted = words(_QUOTED.sub(" ", clause.text))
            if len({word for word in unquoted if word in markers or (word.isalpha() and not word.isascii())}) > 1:
                return True
        if clause.verb or not self.policy.language.function_words.isdisjoint(w for w in clause.words if len(w) > 2):
            return False
        count, share = self._known_share(clause)
        return share < 0.3 and (count >= 3 or (not clause.text.isascii() and count > 0 and len(clause.text) > 5))

    @staticmethod
    def _translates(survey: Survey) -> bool:
        return bool(survey.asks) and all(ask.verb and ask.verb.phrase == "translate" for ask in survey.asks)
