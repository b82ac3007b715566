"""Erasing request text everywhere it is kept. The trail holds only hashes, so it stays whole."""

from collections.abc import Sequence
from datetime import datetime

from django.db import connections, transaction
from django.db.models import QuerySet
from django.utils import timezone

from classification.audit import trail
from classification.handoff import outbox
from classification.models import AmbiguityCheck, Classification, Message
from classification.policies import labels
from classification.privacy.quotes import without_free_text, without_quotes
from classification.rounds import events
from classification.sessions import agent_sessions, totals
from classifier_site.sqlite import base as sqlite
from escalation import holds
from escalation.models import UncompletableTask

BATCH = 200

Erasable = Classification | AmbiguityCheck | UncompletableTask


def erase(records: Sequence[Erasable], *, actor: str) -> int:
    """Erase the text of requests, ambiguity checks and uncompletable tasks. Returns how many records lost theirs."""
    count = sum(erase_exchange(record, actor=actor) for record in records if isinstance(record, Classification))
    if checks := [record.pk for record in records if isinstance(record, AmbiguityCheck)]:
        count += erase_checks(AmbiguityCheck.objects.filter(pk__in=checks), actor=actor)
    if tasks := [record.pk for record in records if isinstance(record, UncompletableTask)]:
        count += _erase_reasons(UncompletableTask.objects.filter(pk__in=tasks), actor=actor)
    drop_old_pages()
    return count


def drop_old_pages() -> None:
    """Empty SQLite's write-ahead log, which still has the erased text in its copies of earlier pages."""
    if isinstance(database := connections["default"], sqlite.DatabaseWrapper):
        transaction.on_commit(database.empty_log)


@transaction.atomic
def erase_exchange(classification: Classification, *, actor: str) -> int:
    """Erase the text of all of an exchange's rounds, since later ones repeat the earlier, and return how many."""
    rounds = list(events.locked(classification).exchange.rounds.filter(erased_at=None).order_by("number"))
    totals.keep_counting(exchange=classification.exchange_id)
    for round in rounds:
        # Stopping one round can put a later one on hold.
        round.refresh_from_db(fields=["revision", "ladder", "hold", "chain_hold", "outcome", "outcome_state"])
        if _needs_its_text(round):
            holds.stop_for_erasure(round, actor=actor)
        outbox.expire(round.messages.filter(type=Message.Type.CLASSIFIED))
        _erase(round, actor=actor)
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
    """Erase the text of the requests, ambiguity checks and uncompletable tasks from before this moment.

    A go-ahead that is still unsent expires with its text. A held request keeps its text until it ends.
    """
    finished = Classification.objects.filter(created_at__lt=moment, erased_at=None).exclude(outcome_state="")
    while batch := list(finished[:BATCH]):
        totals.keep_counting(id__in=[round.id for round in batch])
        with transaction.atomic():
            erased = []
            for round in map(events.locked, batch):
                # A warning or another erasure may have come since the batch was read.
                if not round.erased_at and not round.is_held:
                    outbox.expire(round.messages.filter(type=Message.Type.CLASSIFIED))
                    _erase(round, actor=trail.SYSTEM)
                    erased.append(round.id)
            trail.write(trail.Event.TEXT_ERASED, actor=trail.SYSTEM, classification_ids=erased)
    old_checks = AmbiguityCheck.objects.filter(created_at__lt=moment, erased_at=None)
    while ids := list(old_checks.values_list("id", flat=True)[:BATCH]):
        erase_checks(AmbiguityCheck.objects.filter(id__in=ids), actor=trail.SYSTEM)
    old_tasks = UncompletableTask.objects.filter(generated_at__lt=moment).exclude(reason="")
    while ids := list(old_tasks.values_list("pk", flat=True)[:BATCH]):
        _erase_reasons(UncompletableTask.objects.filter(pk__in=ids), actor=trail.SYSTEM)


@transaction.atomic
def _erase_reasons(tasks: QuerySet[UncompletableTask], *, actor: str) -> int:
    with_reason = tasks.exclude(reason="")
    trail.write(trail.Event.TEXT_ERASED, actor=actor, output_ids=list(with_reason.values_list("pk", flat=True)))
    return with_reason.update(reason="")


def _needs_its_text(classification: Classification) -> bool:
    """Whether a round has still to be reviewed or handed off. A released call has not: its caller runs it."""
    go_aheads = classification.messages.filter(type=Message.Type.CLASSIFIED, state__in=Message.UNSENT)
    return classification.is_held or (not classification.is_call and go_aheads.exists())


def _erase(classification: Classification, *, actor: str) -> None:
    """Blank one round's text in every table that has some. A new place for request text needs a line here."""
    events.append(events.new(classification, events.Kind.ERASED, actor=actor))
    classification.exchange.events.filter(classification=classification).redact(without_free_text)
    agent_sessions.erase([classification])
    Classification.objects.filter(pk=classification.pk).update(
        text="",
        original_text="",
        tool_call=None,
        stopped_tool="",
        session=None,
        context={},
        metadata={},
        originals=None,
        erased_at=timezone.now(),
        **{name: without_quotes(getattr(classification, name)) for name in ("verdict", "ladder", "hold", "outcome")},
    )
    for message in classification.messages.all():
        Message.objects.filter(pk=message.pk).update(snapshot=without_quotes(message.snapshot))
    classification.llm_calls.update(output="")
    labels.withdraw(classification, erase=True)
