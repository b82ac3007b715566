"""Finding out everything about a worded request, each thing once."""

from copy import copy
from dataclasses import replace

from classification.engine.ambiguity.doubts import DoubtFinder
from classification.engine.ambiguity.remarks import Remarks
from classification.engine.analysis.complexity import size_of
from classification.engine.analysis.confidence import confidence
from classification.engine.analysis.record import Analysis
from classification.engine.category.choice import Categoriser
from classification.engine.category.guessing import Guesser
from classification.engine.conversation.offers import Agreed, Offers
from classification.engine.conversation.subject import Subject, subject_from, subject_of
from classification.engine.conversation.texts import Conversation
from classification.engine.model.fitted import FittedModel
from classification.engine.model.trained import Scorer, TrainedModel
from classification.engine.policy.definition import samples
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import ClauseReader
from classification.engine.reading.foreign import ForeignWords
from classification.engine.reading.particulars import Particulars
from classification.engine.risk.rating import RiskRater
from classification.engine.risk.readability import LanguageCheck, Readability
from classification.engine.verdict import Precedent, Request


class Analyser:
    def __init__(self, guesser: Guesser, trained: TrainedModel, raised: FittedModel | None) -> None:
        self.policy = policy = guesser.policy
        verbs = [verb for category in policy.categories.values() for verb in category.action_verbs]
        verbs += [verb for action in policy.risk.actions.values() for verb in action.verbs]
        self._reader = ClauseReader(policy.language, verbs)
        examples = guesser.model.examples[len(samples()) if guesser.model.corrects else 0 :]
        # A label in another language must not make its words pass for English.
        own = (example.text for example in examples if example.text not in guesser.rows)
        self._particulars = Particulars(policy)
        self._language_check = LanguageCheck(ForeignWords(own), self._particulars)
        self._offers, self._remarks = Offers(policy, self._particulars), Remarks(self._particulars)
        self.rater = RiskRater(policy, self._offers, raised)
        self.categoriser = Categoriser(guesser, self._particulars)
        self._doubts = DoubtFinder(self.categoriser, self._particulars)

    def with_categories(self, policy: Policy, fitted: FittedModel) -> "Analyser":
        """A copy that reads risk as this analyser does, but chooses among the given policy's categories."""
        other = copy(self)
        other.policy, other.categoriser = (
            policy,
            Categoriser(Guesser(policy, fitted, fitted.version), self._particulars),
        )
        other._doubts = DoubtFinder(other.categoriser, self._particulars)
        return other

    def with_expert(self, guesser: Guesser, expert: TrainedModel) -> "Analyser":
        """A copy in which the expert chooses the category. Risk and ambiguity are read as before."""
        other = copy(self)
        other.policy, other.categoriser = guesser.policy, Categoriser(guesser, self._particulars, expert)
        return other

    def analyse(self, request: Request, scorer: Scorer, *, for_gate: bool = False) -> Analysis:
        """Read the request for risk, language, category and doubts. The gate always interrupts on several jobs."""
        conversation = Conversation(request, self._reader)
        agreed = self._offers.agreed_to(conversation, scorer)
        risk = self.rater.of_words(conversation, agreed, request, scorer)

        subject, history = subject_of(conversation, self._particulars), conversation.history
        if agreed and self._takes_up_the_offer(subject, agreed):
            subject, history = subject_from(conversation.read("\n".join(agreed.orders))), []
        readability = self._language_check.of(conversation, subject, agreed)
        precedent = request.precedent if _may_follow(request.precedent, agreed, readability) else None
        choice = self.categoriser.choose(subject, scorer, precedent)
        may_interrupt = for_gate or self.policy.interrupt_on_multi_intent
        doubts = self._doubts.find(subject, history, choice, scorer, may_interrupt=may_interrupt)

        is_unmatched = choice.whole.is_sound and choice.probability <= self.policy.thresholds.no_match
        # An agent can answer thanks by itself, so they go through to it, but as no kind of work.
        is_mere_talk = self.policy.on_uncertain == "guess" and self._remarks.asks_nothing(subject.clauses)
        has_no_category = readability.is_all_foreign or is_mere_talk or (is_unmatched and not doubts.missing)
        fits_nothing = has_no_category and not choice.follows_reviewer
        if fits_nothing:
            references = [] if readability.has_foreign_text else doubts.references
            doubts = replace(doubts, missing=[], contradictions=[], references=references)
        return Analysis(
            reading=conversation.latest,
            quote=subject.quote,
            agreed_to=(*agreed.orders, *agreed.described) if agreed else (),
            risk=risk,
            by_words=self.categoriser.guess(scorer.by_words(subject.text)),
            choice=choice,
            doubts=doubts,
            confidence=confidence(choice, doubts, self.policy),
            size=size_of(subject, scorer, self.policy, self._particulars),
            is_readable=readability.is_readable,
            fits_nothing=fits_nothing,
            timed_out=scorer.deadline.was_missed,
        )

    def _takes_up_the_offer(self, subject: Subject, agreed: Agreed) -> bool:
        """Whether the reply is a yes with no order of its own, so that the work asked for is what was offered."""
        has_own_order = any(map(self._particulars.says_what_to_do, subject.clauses))
        is_a_yes = agreed.is_clear and not self._remarks.says_all_is_well(subject.clauses)
        return is_a_yes and bool(agreed.orders) and not has_own_order


def _may_follow(precedent: Precedent | None, agreed: Agreed | None, readability: Readability) -> bool:
    if precedent is None:
        return False
    # The same "yes" agrees to something else after another history.
    if agreed and not precedent.has_same_history:
        return False
    # Two requests that look alike may differ in just the part that no rule can read.
    return precedent.is_exact or not readability.has_foreign_text
