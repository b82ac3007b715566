"""Which of a clause's verbs are really asked for.

"Drop the table" asks. "Don't drop the table", "we dropped the table" and "write a guide to dropping the table" do not.
"""

import re

from classification.engine.operations.words.mentions import DISCUSSES, Mentions, Vocabulary
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, ClauseRole
from classification.engine.reading.lexicon import Form, Hit

SUBJECT_REACH = 4
_USE = re.compile(
    r"\b(?:(?:where|which|that) (?:\w+ )?(?!you\b)\w+ can|so (?:that )?(?:i|users|people) can|whenever i|when i"
    r"|(?:that|which) lets \w+)$"
)


class AskedVerbs:
    def __init__(self, policy: Policy, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.language = language = policy.language
        self._before_gerunds = policy.risk.before_gerunds
        self._inert = {name for name, action in policy.risk.actions.items() if not action.operates}
        self._object_openers = language.determiners | language.pronouns
        self._articles = language.determiners - language.pronouns
        self._narrators = (language.subjects | language.finite_verbs | {"it"}) - {"you"}
        self._run_ons = language.function_words | language.finite_verbs

    def of(self, clause: Clause, text: Mentions) -> list[Hit]:
        verbs = self.vocabulary.actions.find(clause.words, overlapping=True)
        if not verbs or (clause.role is ClauseRole.PASTED and clause in text.discussed):
            return []
        if clause.role is ClauseRole.CONSTRAINT:
            return [verb for verb in verbs if self._ends_the_prohibition(clause, verb)]
        if text.is_endorsed:
            return [
                v for v in verbs if v.form is not Form.PAST and not self.vocabulary.is_negated(clause.words, v.start)
            ]
        if frame := self.vocabulary.frame(clause):
            return [
                verb for verb in verbs if clause.role is ClauseRole.ASK and self._is_asked_despite(frame, clause, verb)
            ]
        return [verb for verb in verbs if self._is_asked(clause, verb)]

    def _is_asked_despite(self, frame: frozenset[str], clause: Clause, verb: Hit) -> bool:
        """Whether a verb is asked for after "write…" or "explain…". Only the means is: "fix it by dropping…"."""
        if verb.start == clause.head:
            return DISCUSSES not in frame or verb.tags <= self._inert
        is_means = verb.form is Form.GERUND and clause.words[verb.start - 1] == "by"
        return is_means and self.language.subordinators.isdisjoint(clause.words[clause.head : verb.start][-40:])

    def _is_asked(self, clause: Clause, verb: Hit) -> bool:
        tokens, is_order = clause.words, clause.role is ClauseRole.ASK
        if verb.start == clause.head:
            return (
                clause.role is not ClauseRole.BACKGROUND
                if verb.form is Form.BASE
                else is_order and verb.form is Form.GERUND
            )
        before = tokens[verb.start - 1] if verb.start else ""
        if before in self._articles or self.vocabulary.is_negated(tokens, verb.start):
            return False
        lead_up = tokens[max(verb.start - SUBJECT_REACH, 0) : verb.start]
        obligations = self.vocabulary.obligations
        match verb.form:
            case Form.BASE:
                # "When I drop the table…" reports; "once it finishes drop the table" asks.
                is_narrated = not is_order and not self._narrators.isdisjoint(lead_up) and "you" not in lead_up
                is_narrated |= self._describes_a_use(lead_up)
                return not is_narrated and (
                    self._takes_object(tokens, verb) or (before == "to" and clause.role is not ClauseRole.PASTED)
                )
            case Form.GERUND:
                return (is_order and before in self._before_gerunds) or obligations.at([before], 0) is not None
            case Form.PAST:
                is_wanted = is_order and (clause.verb is None or obligations.at(tokens, clause.head) is not None)
                ends_phrase = self._run_ons.issuperset(tokens[verb.end : verb.end + 1])
                is_ordered = before == "be" and obligations.find(lead_up) and not self._denies(lead_up)
                return (is_wanted and ends_phrase) or bool(is_ordered)
            case Form.PRESENT:
                return False

    def _describes_a_use(self, lead_up: list[str]) -> bool:
        """Whether the verb is what people will do with the thing asked for: "a box where I can paste the key"."""
        return bool(_USE.search(" ".join(lead_up)))

    def _ends_the_prohibition(self, clause: Clause, verb: Hit) -> bool:
        """Whether the verb begins an order after a prohibition, as in "without a backup drop the table"."""
        is_bare = (
            verb.start > clause.head and verb.form is Form.BASE and clause.words[verb.start - 1] not in self._run_ons
        )
        return is_bare and self._takes_object(clause.words, verb)

    def _denies(self, lead_up: list[str]) -> bool:
        """Whether a denial stands right before the subject, as in "no refunds should be issued"."""
        return lead_up[0] in self.language.negations and self.language.function_words.isdisjoint(lead_up[1:2])

    def _takes_object(self, tokens: list[str], verb: Hit) -> bool:
        return not self._object_openers.isdisjoint(tokens[verb.end : verb.end + 1])
