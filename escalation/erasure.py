"""Erasing request text everywhere it is kept. The trail holds only hashes, so it stays whole."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classification import labels
from classification.audit import trail
from classification.engine.terms import Reason, State
from classification.models import AmbiguityCheck, Classification, DecidedBy, Message
from classification.outcomes import Outcome
from classification.quotes import without_quotes
from escalation import holds
from escalation.models import UncompletableTask

BATCH = 200


@transaction.atomic
def erase_exchange(classification: Classification, *, actor: str) -> int:
    """Erase every round, because later ones repeat the earlier. Returns how many there were."""
    exchange = Classification.objects.filter(chain_id=classification.chain_id, erased_at=None)
    rounds = [holds.locked(round) for round in exchange.order_by("created_at")]
    for round in rounds:
        # Nobody can review a request without its text, and nobody should be told to go ahead with one.
        if round.is_held or round.messages.filter(type=Message.Type.CLASSIFIED, state__in=Message.UNSENT).exists():
            outcome = Outcome.of(
                round,
                state=State.REJECTED,
                decided_by=DecidedBy.CALLER,
                reason=Reason.CANCELLED,
                note="Its text was erased.",
            )
            holds.resolve(round, revision=round.revision, outcome=outcome, actor=actor)
        _erase(round)
        trail.write(trail.Event.TEXT_ERASED, actor=actor, about=round)
    return len(rounds)


@transaction.atomic
def erase_checks(checks: QuerySet[AmbiguityCheck], *, actor: str) -> int:
    erased = list(checks.filter(erased_at=None))
    for check in erased:
        check.input, check.output, check.erased_at = {}, without_quotes(check.output), timezone.now()
        check.save()
    trail.write(trail.Event.TEXT_ERASED, actor=actor, check_ids=[check.id for check in erased])
    return len(erased)


def erase_older_than(moment: datetime) -> None:
    """Retention. A request that is still held or undelivered keeps its text until that is over."""
    old = Classification.objects.filter(created_at__lt=moment, erased_at=None)
    go_aheads = Message.objects.filter(classification=OuterRef("pk"), type=Message.Type.CLASSIFIED)
    finished = old.exclude(outcome_state="").exclude(Exists(go_aheads.filter(state__in=Message.UNSENT)))
    while batch := list(finished[:BATCH]):
        with transaction.atomic():
            for classification in batch:
                _erase(holds.locked(classification))
            trail.write(trail.Event.TEXT_ERASED, actor=trail.SYSTEM, classification_ids=[c.id for c in batch])
    old_checks = AmbiguityCheck.objects.filter(created_at__lt=moment, erased_at=None)
    while ids := list(old_checks.values_list("id", flat=True)[:BATCH]):
        erase_checks(AmbiguityCheck.objects.filter(id__in=ids), actor=trail.SYSTEM)
    UncompletableTask.objects.filter(generated_at__lt=moment).exclude(reason="").update(reason="")


def _erase(classification: Classification) -> None:
    Classification.objects.filter(pk=classification.pk).update(
        text="",
        original_text="",
        context={},
        erased_at=timezone.now(),
        **{name: without_quotes(getattr(classification, name)) for name in ("verdict", "ladder", "hold", "outcome")},
    )
    for message in classification.messages.all():
        Message.objects.filter(pk=message.pk).update(standing=without_quotes(message.standing))
    classification.escalations.update(request_note="")
    classification.llm_calls.update(output="")
    labels.withdraw(classification, erase=True)
