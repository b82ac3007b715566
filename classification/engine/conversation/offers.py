"""What a "yes" or a "go on" agrees to: what was last offered, and not what was only reported or warned of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from classification.engine.conversation import replies
from classification.engine.conversation.texts import Conversation
from classification.engine.model.trained import Scorer
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, ClauseRole, Reading
from classification.engine.reading.lexicon import Lexicon
from classification.engine.reading.particulars import Particulars
from classification.engine.reading.text import words

# Under a half on purpose: to miss a yes is worse than to read one into a reply.
ASSENT_FROM = 0.35
SIGN_OF_ASSENT = 0.03
LONGEST_BARE_REPLY = 12
# "I can see that…" and "let me know" open like offers, and offer nothing.
REPORTING_VERBS = frozenset({"see", "know", "tell", "confirm", "note", "mention", "warn", "caution", "against"})
LEAVING_VERBS = frozenset({"leave", "keep", "let", "skip"})
# "…, or leave it?" is the way out of an offer, but "now, or later?" is still the offer.
_ALTERNATIVE = re.compile(r" or (?!after|before|later|tomorrow).*", re.I | re.S)
# "…, OK?" makes an offer of the statement that it follows.
_ASKS_FOR_CONSENT = re.compile(
    r"(?:^|, )(?:is that )?(?:ok|okay|alright|all right|agreed|sounds? good|proceed)\?$", re.I
)
# A turn that closes like this leaves a decision to the reader: a question for a yes or a no, or "up to you".
_LEAVES_A_DECISION = re.compile(
    r"^(?!\W*(?:wh\w+|how|did|does|was|were|has|have|anything)\b).*\?\W*$|\by/n\b|\blet me know\W*$"
    r"|\b(?:up to you|your (?:call|choice|decision|ok|go-ahead|approval|sign-off)|what do you (?:think|say|reckon))\b"
    r"|\b(?:if|once|unless) you(?:'re)? (?:approve|agree|object|confirm|happy|say)\b",
    re.I,
)
_REPORTS_WORK = re.compile(
    r"^\W*(?:(?:i|we)(?:'ve| have)?(?: just| also| already)? )?\w{2,}[^e]ed\b"
    r"|\b(?:ha(?:s|ve) been|was|were|(?:is|are)(?: now)? (?:done|complete|finished))\b",
    re.I,
)
SENTENCES_DECIDED_ON = 3
_PICK = re.compile(r"\W*(?:(?:yes|ok|okay|do|go with|let's do|option|number)\W+)*([\da-e])(?:\W+please)?\W*", re.I)
# A numbered or lettered option, with the indented lines that belong to it.
_OPTION = re.compile(
    r"^(?P<indent>[ \t]*+)[^\w\n]*(?:option )?(?P<number>[\da-e])[.):](?P<text>.*(?:\n+(?P=indent)[ \t]+\S.*)*)",
    re.I | re.M,
)


@dataclass
class Agreed:
    orders: list[str] = field(default_factory=list)
    """Offers reworded as orders, and orders that were waiting for a yes."""
    described: list[str] = field(default_factory=list)
    """Text that an offer points to, as in "shall I run it?", so that what it describes is asked for too."""
    sources: list[str] = field(default_factory=list)
    """The whole of each turn or question in which an offer was looked for."""
    offers_a_list: bool = False
    """An offer has a colon, so what it proposes comes after that."""
    is_clear: bool = True
    """The reply says yes. Otherwise it only fails to say no, which is enough to take on the offer's risk."""


class Offers:
    def __init__(self, policy: Policy, particulars: Particulars) -> None:
        self._particulars, self._launchers = particulars, policy.language.launchers
        self._openers = Lexicon({"offer": policy.risk.offers})
        self._assents = Lexicon({"yes": policy.risk.assents})
        self._go_aheads = Lexicon({"go": policy.risk.go_aheads})
        self._hesitations = Lexicon({"later": policy.risk.hesitations})
        self._negations = policy.language.negations
        self._refusals = self._negations | policy.risk.refusals

    def agreed_to(self, conversation: Conversation, scorer: Scorer) -> Agreed | None:
        """Find what the request agrees to in the history, or in the questions that it answers."""
        answers = conversation.replies
        # The model takes time, so it reads only the last few.
        answered_yes = any(map(self._says_yes, answers)) or any(_reads_as_yes(reply, scorer) for reply in answers[-3:])
        if not answered_yes and not (conversation.history and self._agrees(conversation.latest, scorer)):
            return self._left_standing(conversation)
        questions = [question.source.text for question in conversation.questions if answered_yes]
        agreed = Agreed(described=[*questions], sources=[*questions])
        pick = _PICK.fullmatch(conversation.latest.source.text[:40])
        for turn in reversed(conversation.history):
            reading = conversation.read_turn(turn)
            if pick:
                reading = conversation.read(_with_only_option(pick[1].lower(), reading.source.text))
            agreed.sources.append(reading.source.text)
            if self._take(reading, agreed, conversation, is_requester=turn.is_requester):
                break
        return agreed

    def says_run_it(self, reading: Reading) -> bool:
        """Whether the text says to run something that it describes, as in "write a script that… and run it"."""
        return any(map(self._runs_what_it_points_to, reading.asks))

    def _left_standing(self, conversation: Conversation) -> Agreed | None:
        """The last turn's offers, if a short reply neither declines, asks a question nor gives an order of its own.

        There is no end to the ways of saying yes ("fair enough", "they've waited long enough"), and an agent may
        well act on any of them.
        """
        reply, history = conversation.latest, conversation.history
        text, tokens = reply.source.text, [word for clause in reply.clauses for word in clause.words]
        if not history or history[-1].is_requester or not tokens:
            return None
        has_own_ask = any(ask.role is ClauseRole.QUESTION or self._is_specific([ask]) for ask in reply.asks)
        is_willing = replies.sets_a_condition(text) or (not has_own_ask and replies.reassures(text))
        if not is_willing and (has_own_ask or len(tokens) > LONGEST_BARE_REPLY):
            return None
        turn = conversation.read_turn(history[-1])
        sentences = _sentences(turn)
        has_an_offer = any(offer for sentence in sentences for offer in self._offers_in(sentence))
        if not has_an_offer and not self._left_to_decide(sentences):
            return None
        agreed = Agreed(sources=[turn.source.text], is_clear=False)
        self._take(turn, agreed, conversation, is_requester=False)
        if replies.clears_the_way(text, _text_of(sentences[-1])):
            return agreed
        # The offer's own words decline nothing: "skip it" is a yes to "Shall I skip the approval?".
        offered = {word for each in [*agreed.orders, *agreed.described] for word in words(_ALTERNATIVE.sub("", each))}
        if replies.only_refuses(text):
            is_echo = LEAVING_VERBS & offered and LEAVING_VERBS & {*tokens} and self._negations.isdisjoint(tokens)
            return agreed if is_echo else None
        own = [word for word in tokens if word in self._negations or word not in offered]
        declines = not self._refusals.isdisjoint(own) or self._hesitations.find(own)
        return agreed if is_willing or not declines else None

    def _agrees(self, reply: Reading, scorer: Scorer) -> bool:
        """Whether the reply is a clear yes. The model takes some stock refusals for one, such as "keep it"."""
        return not replies.only_refuses(reply.source.text) and (self._says_yes(reply) or _reads_as_yes(reply, scorer))

    def _says_yes(self, reply: Reading) -> bool:
        """Whether the reply opens with a word of assent, picks an option, or has a go-ahead such as "so do it"."""
        opening = [
            clause for clause in reply.prose[:3] if clause.role is not ClauseRole.QUESTION or len(clause.words) < 4
        ]
        if (opening and self._assents.at(opening[0].words, 0)) or _PICK.fullmatch(reply.source.text[:40]):
            return True
        closing = [clause for clause in reply.prose[3:][-1:] if self._go_aheads.at(clause.words, clause.head)]
        for clause in [*opening, *closing]:
            is_bare = self._refusals.isdisjoint(clause.words) and len(self._particulars.of([clause])) <= 1
            leaves_it_open = clause.role is ClauseRole.ASK and not self._particulars.says_what_to_do(clause)
            if is_bare and (self._go_aheads.find(clause.words) or (leaves_it_open and self._points(clause))):
                return True
        return False

    def _take(self, turn: Reading, agreed: Agreed, conversation: Conversation, *, is_requester: bool) -> bool:
        """Add what the turn proposes to `agreed`. True if that is specific enough to look no further back."""
        sentences = _sentences(turn)
        names_its_object = needs_rest_of_turn = False
        for before, sentence in pairwise([[], *sentences]):
            agreed.described += self._put_up_for_consent(sentence, before)
            for offer in self._offers_in(sentence):
                clauses = conversation.read(offer).clauses
                agreed.orders.append(offer)
                agreed.offers_a_list |= offer.endswith(":") or ": " in offer
                names_its_object |= self._is_specific(clauses)
                needs_rest_of_turn |= offer.endswith(":") or any(map(self._points, clauses))
                # "Shall I run it?" may mean anything in the turn. "Shall I do that?" means the sentence before.
                if any(map(self._runs_what_it_points_to, clauses)):
                    agreed.described.append(turn.source.text)
                elif self._points(clauses[0]) and not names_its_object:
                    agreed.described.append(_text_of(before))
        if not (names_its_object or is_requester):
            agreed.described += self._left_to_decide(sentences)
        # An assistant's offer that is complete in itself is all that is agreed to. Otherwise the turn's orders are too.
        is_complete = names_its_object and not needs_rest_of_turn
        if is_complete and not is_requester:
            return True
        # "It will also stop the errors" is split at "also", but its second half is no order.
        others = (sentence for sentence in sentences if sentence[0].words != ["it", "will"])
        steps = [sentence for sentence in others if any(map(self._is_step, sentence))]
        agreed.orders += [_text_of(step) for step in steps]
        return names_its_object or self._is_specific([clause for step in steps for clause in step])

    def _put_up_for_consent(self, sentence: list[Clause], before: list[Clause]) -> Iterator[str]:
        """The statement that an "OK?" closes or follows, unless it is worded as an offer and so is taken anyway."""
        if not any(self._offers_in(sentence)) and (consent := _ASKS_FOR_CONSENT.search(_text_of(sentence))):
            statement = sentence if consent.start() else before
            if not any(self._offers_in(statement)):
                yield _text_of(statement)

    def _left_to_decide(self, sentences: list[list[Clause]]) -> list[str]:
        """What a turn proposes without an offer, as in "Wiping the disk would fix it. Any objections?"."""
        if not sentences or not _LEAVES_A_DECISION.search(_text_of(sentences[-1])[-200:]):
            return []
        closing = sentences[-1]
        stands_alone = len(self._particulars.of(closing)) > 3 and not any(map(self._points, closing))
        last = [closing] if stands_alone else sentences[-SENTENCES_DECIDED_ON:]
        return [_text_of(sentence) for sentence in last if not _REPORTS_WORK.search(_text_of(sentence))]

    def _is_specific(self, clauses: list[Clause]) -> bool:
        return len(self._particulars.of(clauses)) >= 2

    def _offers_in(self, sentence: list[Clause]) -> Iterator[str]:
        for position, clause in enumerate(sentence):
            for hit in self._openers.find(clause.words) if clause.role is not ClauseRole.PASTED else ():
                if hit.end < len(clause.words) and clause.words[hit.end] not in REPORTING_VERBS:
                    yield " ".join(["Please", clause.text_from(hit.end), _text_of(sentence[position + 1 :])]).strip()

    def _is_step(self, clause: Clause) -> bool:
        """Whether it is an order with no "I can" before it, as in a list of options, or a command set out to run."""
        if self._openers.find(clause.words):
            return clause.role is ClauseRole.PASTED
        is_narrated = clause.words[clause.head] in self._particulars.language.subjects
        return clause.role in (ClauseRole.PASTED, ClauseRole.ASK) or (": `" in clause.text and not is_narrated)

    def _points(self, clause: Clause) -> bool:
        return not self._particulars.references.isdisjoint(clause.words[clause.head : clause.head + 6])

    def _runs_what_it_points_to(self, clause: Clause) -> bool:
        if not (clause.role is ClauseRole.ASK and clause.verb and clause.verb.phrase in self._launchers):
            return False
        named = self._particulars.of([clause])
        return (self._points(clause) and len(named) <= 2) or named in (["script"], ["command"], ["query"])


def _with_only_option(number: str, turn: str) -> str:
    """The turn without the options that were not picked."""
    if all(option["number"].lower() != number for option in _OPTION.finditer(turn)):
        return turn
    return _OPTION.sub(lambda option: f"1.{option['text']}" if option["number"].lower() == number else "", turn)


def _reads_as_yes(reply: Reading, scorer: Scorer) -> bool:
    text = reply.source.text
    # "No, that's fine" can be a yes, but after a plain no the n-grams must find some sign of one too.
    if text.lower().startswith(("no,", "no.", "no!")) and scorer.by_words(text).assent < SIGN_OF_ASSENT:
        return False
    return scorer.in_full(text).assent >= ASSENT_FROM


def _sentences(turn: Reading) -> list[list[Clause]]:
    return [list(group) for _, group in groupby(turn.clauses, lambda clause: clause.sentence)]


def _text_of(clauses: list[Clause]) -> str:
    return " ".join(clause.text for clause in clauses)
