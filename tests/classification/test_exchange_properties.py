"""Whatever happens to an exchange, in whatever order. FUZZ_EXAMPLES makes a longer, unseeded run."""

import os
from contextlib import suppress
from itertools import count
from unittest.mock import patch

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from classification.errors import Refusal
from classification.exchanges import rounds
from classification.exchanges.events import as_json
from classification.models import Classification, ExchangeEvent, Label, Message
from classifier_site import erasing, submitting
from escalation import holds
from escalation.models import Escalation
from review.decisions import Action, Ruling, decide
from review.models import SpotCheck
from tests.support.events import assert_events_give_the_stored_state, assert_nothing_slipped, story
from tests.support.requests import NO_ENVIRONMENT, RISKY, ROUTINE

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))

# Mostly harmless, because a risk hold sends all later rounds to a person whatever else goes wrong.
texts = st.sampled_from([ROUTINE, NO_ENVIRONMENT] * 3 + [RISKY])
# Counted back from the newest round.
any_round = st.integers(0, 3)
changes = st.tuples(st.sampled_from(["deny", "erase", "warn", "ask", "approve", "cancel", "expire"]), any_round)


class Exchanges(RuleBasedStateMachine):
    """All text that goes in carries a word of its own, by which it can be found again."""

    def __init__(self, client, reviewer):
        super().__init__()
        self.client, self.reviewer = client, reviewer
        self.savepoint = transaction.savepoint()
        self.words = (f"zebra{number}x" for number in count())
        self.stored_words, self.erased_words, self.warnings, self.told = set(), set(), [], []

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def round(self, back):
        newest_first = list(Classification.objects.order_by("-number"))
        return newest_first[back % len(newest_first)]

    @initialize(first=texts, later=st.lists(texts, max_size=2))
    def submit(self, first, later):
        word = next(self.words)
        submitting.submit({"text": first, "original_input": f"{first} {word}"}, client=self.client)
        self.stored_words.add(word)
        for text in later:
            self.submit_again(0, text, None)

    @precondition(lambda self: self.round(0).awaits_clarification)
    @rule(meanwhile=st.none() | changes)
    def answer(self, meanwhile):
        self.add_round(lambda word: submitting.answer(self.round(0), f"staging, {word}"), meanwhile)

    @rule(back=any_round, text=texts, meanwhile=st.none() | changes)
    def submit_again(self, back, text, meanwhile):
        fields = {"text": text, "previous_classification_id": self.round(back).id}
        self.add_round(
            lambda word: submitting.submit(fields | {"original_input": f"{text} {word}"}, client=self.client), meanwhile
        )

    def add_round(self, send, meanwhile):
        """`meanwhile` happens after the new round has read its exchange, and before it is stored."""
        word, pending, read = next(self.words), [meanwhile], rounds.request_of

        def read_and_be_overtaken(classification):
            request = read(classification)
            if change := pending and pending.pop():
                self.change(change)
            return request

        with patch.object(rounds, "request_of", read_and_be_overtaken), suppress(Refusal):
            send(word)
            self.stored_words.add(word)

    @rule(change=changes)
    def change(self, change):
        name, round = change[0], self.round(change[1])
        with suppress(Refusal):
            if name in Action.values:
                self.decide(round, Action(name))
            else:
                getattr(self, name)(round)

    def decide(self, round, action):
        SpotCheck.objects.get_or_create(classification=round)
        word = next(self.words)
        ruling = Ruling(action, note="Checked", question=word if action is Action.ASK else "", confirmed=True)
        decide(round, ruling, revision=round.revision, version=round.exchange.version, reviewer=self.reviewer)
        self.stored_words.add(word)

    def warn(self, round):
        word = next(self.words)
        warned = holds.request_review(round, reason=word, client=self.client)
        assert (warned.revision, warned.outcome_state) == (round.revision + 1, "REJECTED" if round.erased_at else "")
        self.warnings.append(word)
        (self.erased_words if round.erased_at else self.stored_words).add(word)

    def cancel(self, round):
        assert holds.cancel(round, client=self.client).outcome_state == "REJECTED"

    def expire(self, round):
        round.escalations.update(expires_at=timezone.now())
        holds.expire()

    def erase(self, round):
        erasing.erase_exchange(round, actor="tests")
        self.erased_words |= self.stored_words

    @invariant()
    def each_round_is_either_held_once_or_has_one_outcome(self):
        held = Classification.objects.filter(outcome_state="").values_list("id", flat=True)
        assert sorted(Escalation.objects.open().values_list("classification", flat=True)) == sorted(held)
        for message in Message.objects.filter(type="request.classified", state="pending"):
            assert message.revision == message.classification.revision

    @invariant()
    def events_only_grow_and_give_the_stored_state_with_no_denial_or_warning_lost(self):
        assert_events_give_the_stored_state()
        events = [as_json(event) for event in ExchangeEvent.objects.all()]
        assert_nothing_slipped(events)
        assert story(events)[: len(self.told)] == self.told
        self.told = story(events)
        kept = [event["details"]["warning"] for event in events if event["kind"] == "warned"]
        assert kept == [None if word in self.erased_words else word for word in self.warnings]

    @invariant()
    def erased_text_never_comes_back(self):
        stored = str([list(model.objects.values()) for model in (Classification, ExchangeEvent, Message, Label)])
        assert [word for word in self.erased_words if word in stored] == []


def test_no_order_of_changes_loses_a_denial_a_warning_or_an_erasure(api, reviewer):
    run_state_machine_as_test(
        lambda: Exchanges(api.client, reviewer),
        settings=settings(
            max_examples=EXAMPLES or 80,
            stateful_step_count=12 if EXAMPLES else 5,
            derandomize=not EXAMPLES,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
