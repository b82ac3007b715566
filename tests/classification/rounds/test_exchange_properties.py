"""Whatever happens to an exchange, in whatever order. FUZZ_EXAMPLES sets how many orders are tried."""

import os
import random
from contextlib import suppress
from itertools import count
from unittest.mock import patch

import pytest
from django.utils import timezone

from classification.common.errors import Refusal
from classification.intake import new_rounds
from classification.models import Classification, ExchangeEvent, Label, Message
from classification.rounds.events import as_json
from classifier_site import submitting
from classifier_site.removal import erasing
from escalation import holds
from escalation.models import Escalation
from review.deciding.decisions import Action, ProposedDecision, decide
from review.models import SpotCheck
from tests.support.events import assert_events_give_the_stored_state, assert_nothing_slipped, story
from tests.support.requests import NO_ENVIRONMENT, RISKY, ROUTINE

SEEDS = range(int(os.environ.get("FUZZ_EXAMPLES", 0)) or 30)
STEPS = 8
# Mostly harmless, because a risk hold sends all later rounds to a person whatever else goes wrong.
TEXTS = [ROUTINE, NO_ENVIRONMENT] * 5 + [RISKY]
GRAVE, OTHERS = ["deny", "erase", "warn"], ["ask", "approve", "cancel", "expire"]


class RandomExchange:
    """All text that goes in carries a word of its own, by which it can be found again."""

    def __init__(self, seed, client, reviewer):
        self.random, self.client, self.reviewer = random.Random(seed), client, reviewer
        # A few kinds of change for each seed meet each other more often than all seven would.
        self.changes = self.random.sample(GRAVE, 2) + self.random.sample(OTHERS, seed % 3)
        self.words = (f"zebra{number}x" for number in count())
        self.stored_words, self.erased_words, self.warnings, self.told = set(), set(), [], []

    def rounds(self):
        return list(Classification.objects.order_by("number"))

    def step(self):
        so_far = self.rounds()
        if not so_far:
            self.add_round(self.submit)
        elif len(so_far) > 1 and self.random.random() < 0.6:
            self.change()
        elif so_far[-1].awaits_clarification:
            self.add_round(lambda word: submitting.answer(so_far[-1], f"staging, {word}"))
        else:
            self.add_round(lambda word: self.submit(word, previous_classification_id=self.random.choice(so_far).id))

    def submit(self, word, **fields):
        text = self.random.choice(TEXTS)
        submitting.submit({"text": text, "original_input": f"{text} {word}", **fields}, client=self.client)

    def add_round(self, send):
        """Half the time, something happens after the new round has read its exchange and before it is stored."""
        word, read = next(self.words), new_rounds.request_of
        pending = [self.change] if self.rounds() and self.random.random() < 0.5 else []

        def read_and_be_overtaken(*arguments):
            request = read(*arguments)
            if pending:
                pending.pop()()
            return request

        with patch.object(new_rounds, "request_of", read_and_be_overtaken), suppress(Refusal):
            send(word)
            self.stored_words.add(word)

    def change(self):
        name, round = self.random.choice(self.changes), self.random.choice(self.rounds())
        with suppress(Refusal):
            if name in Action.values:
                self.decide(round, Action(name))
            else:
                getattr(self, name)(round)

    def decide(self, round, action):
        SpotCheck.objects.get_or_create(classification=round)
        word = next(self.words)
        proposed = ProposedDecision(
            action, note="Checked", question=word if action is Action.ASK else "", confirmed=True
        )
        decide(round, proposed, revision=round.revision, version=round.exchange.version, reviewer=self.reviewer)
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
        expected = ("REJECTED", "expiry") if round.is_held else (round.outcome_state, round.decided_by)
        round.escalations.update(expires_at=timezone.now())
        holds.expire()
        round.refresh_from_db()
        assert (round.outcome_state, round.decided_by) == expected

    def erase(self, round):
        erasing.erase_exchange(round, actor="tests")
        self.erased_words |= self.stored_words

    def assert_each_round_is_held_once_or_has_one_outcome(self):
        held = Classification.objects.filter(outcome_state="").values_list("id", flat=True)
        assert sorted(Escalation.objects.open().values_list("classification", flat=True)) == sorted(held)
        for message in Message.objects.filter(type="request.classified", state="pending"):
            assert message.revision == message.classification.revision

    def assert_no_event_denial_or_warning_is_lost(self):
        events = [as_json(event) for event in ExchangeEvent.objects.all()]
        assert_nothing_slipped(events)
        assert story(events)[: len(self.told)] == self.told
        self.told = story(events)
        kept = [event["details"]["warning"] for event in events if event["kind"] == "warned"]
        assert kept == [None if word in self.erased_words else word for word in self.warnings]

    def assert_no_erased_text_is_back(self):
        stored = str([list(model.objects.values()) for model in (Classification, ExchangeEvent, Message, Label)])
        assert [word for word in self.erased_words if word in stored] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_no_order_of_changes_loses_a_denial_a_warning_or_an_erasure(api, reviewer, seed):
    exchange = RandomExchange(seed, api.client, reviewer)
    for _ in range(STEPS):
        exchange.step()
        exchange.assert_each_round_is_held_once_or_has_one_outcome()
        exchange.assert_no_event_denial_or_warning_is_lost()
        exchange.assert_no_erased_text_is_back()
        assert_events_give_the_stored_state()
