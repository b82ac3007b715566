"""Finding out everything about a worded request, each thing once."""

from copy import copy
from dataclasses import replace

from classification.engine.ambiguity.doubts import DoubtFinder
from classification.engine.category.choice import Categoriser
from classification.engine.complexity import size_of
from classification.engine.confidence import confidence
from classification.engine.conversation import Conversation
from classification.engine.findings import Findings
from classification.engine.model.fitted import FittedModel
from classification.engine.model.trained import Scorer, TrainedModel
from classification.engine.offers import Agreed, Offers
from classification.engine.policy.definition import samples
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, ClauseReader
from classification.engine.reading.foreign_turns import speaks_another_language
from classification.engine.reading.languages import English
from classification.engine.reading.particulars import Particulars
from classification.engine.risk.rating import RiskRater
from classification.engine.subject import Subject, subject_from, subject_of
from classification.engine.verdict import Request


class Examiner:
    def __init__(self, policy: Policy, trained: TrainedModel, fitted: FittedModel, raised: FittedModel | None) -> None:
        self.policy = policy
        verbs = [verb for category in policy.categories.values() for verb in category.action_verbs]
        verbs += [verb for action in policy.risk.actions.values() for verb in action.verbs]
        self._reader = ClauseReader(policy.language, verbs)
        own = (example.text for example in fitted.examples[len(samples()) if fitted.corrects else 0 :])
        self._english = English(policy.language, trained.english, own)
        self._particulars = Particulars(policy)
        self._offers = Offers(policy, self._particulars)
        self.rater = RiskRater(policy, self._offers, raised)
        self.categoriser = Categoriser(policy, fitted, self._particulars)
        self._doubts = DoubtFinder(self.categoriser, self._particulars)

    def with_categories(self, policy: Policy, fitted: FittedModel) -> "Examiner":
        """A copy that reads risk as this examiner does, but chooses among the given policy's categories."""
        other = copy(self)
        other.policy, other.categoriser = policy, Categoriser(policy, fitted, self._particulars)
        other._doubts = DoubtFinder(other.categoriser, self._particulars)
        return other

    def examine(self, request: Request, scorer: Scorer) -> Findings:
        conversation = Conversation(request, self._reader)
        agreed = self._offers.agreed_to(conversation, scorer)
        risk = self.rater.of_words(conversation, agreed, request.least_risk, scorer)

        subject, history = subject_of(conversation, self._particulars), conversation.history
        if agreed and agreed.orders and not any(map(self._particulars.says_what_to_do, subject.clauses)):
            subject, history = subject_from(conversation.read("\n".join(agreed.orders))), []
        foreign = self._foreign_clauses(conversation)
        agrees_to_foreign = agreed is not None and self._is_foreign(agreed)
        precedent = request.precedent
        # Two requests that look alike may differ in just the part that no rule can read.
        if precedent and (agrees_to_foreign or (foreign and not precedent.is_exact)):
            precedent = None
        choice = self.categoriser.choose(subject, scorer, precedent)
        doubts = self._doubts.find(subject, history, choice, scorer)

        is_all_foreign = bool(foreign) and foreign.issuperset(subject.lead.prose)
        is_unmatched = choice.whole.is_sound and choice.probability <= self.policy.thresholds.no_match
        fits_nothing = (is_all_foreign or (is_unmatched and not doubts.missing)) and not choice.follows_reviewer
        if fits_nothing:
            doubts = replace(doubts, missing=[], contradictions=[], references=[] if foreign else doubts.references)
        return Findings(
            reading=conversation.latest,
            quote=subject.quote,
            agreed_to=(*agreed.orders, *agreed.described) if agreed else (),
            risk=risk,
            by_words=self.categoriser.guess(scorer.by_words(subject.text)),
            choice=choice,
            doubts=doubts,
            confidence=confidence(choice, doubts, self.policy),
            size=size_of(subject, scorer, self.policy, self._particulars),
            is_readable=not agrees_to_foreign and (not foreign or (not is_all_foreign and _only_translates(subject))),
            fits_nothing=fits_nothing,
            timed_out=scorer.deadline.was_missed,
        )

    def _is_foreign(self, agreed: Agreed) -> bool:
        return any(
            speaks_another_language(turn, self._english, offers_a_list=agreed.offers_a_list) for turn in agreed.sources
        )

    def _foreign_clauses(self, conversation: Conversation) -> set[Clause]:
        return {
            clause
            for text in conversation.in_order
            for clause in text.prose
            if self._english.is_foreign(clause, is_alone=len(text.clauses) == 1)
        }


def _only_translates(subject: Subject) -> bool:
    """Foreign text that is to be translated is not to be obeyed."""
    asks = [clause for clause in subject.clauses if clause.asks and clause.verb]
    return bool(asks) and all(ask.verb and ask.verb.phrase == "translate" for ask in asks)
