"""Masking what releases up to 1.1.0 stored in clear. A row that is masked already is left as it is."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length

from classification.audit import trail
from classification.audit.entries import sha256
from classification.models import AmbiguityCheck, Classification, Message
from classification.policies import labels
from classification.privacy import originals, stored_rounds
from classification.privacy.masking import Masker, masked
from classification.privacy.quotes import with_quotes_masked
from classification.rounds import events
from classifier_site.removal import erasing
from escalation.models import UncompletableTask
from review.models import Draft

BATCH = 200


def mask_all(*, actor: str) -> int:
    """Mask rounds, ambiguity checks, uncompletable tasks and query drafts, and return how many were gone through.

    It is safe to run beside a server, and to interrupt and run again.
    """
    # A keyed fingerprint marks a round that is done. One that was rejected as it came in has none.
    rounds = Classification.objects.alias(length=Length("fingerprint")).exclude(length=originals.HASH_CHARACTERS)
    count = 0
    for rows, mask in (
        (rounds.filter(originals=None).only("exchange"), _mask_round),
        (AmbiguityCheck.objects.only("pk"), _mask_check),
        (UncompletableTask.objects.only("pk"), _mask_task),
        (Draft.objects.all(), _mask_draft),
    ):
        for row in _in_batches(rows):
            with transaction.atomic():
                mask(row)
            count += 1
    with transaction.atomic():
        trail.write(trail.Event.SECRETS_MASKED, actor=actor, records=count)
    erasing.drop_old_pages()
    return count


def _in_batches(rows: QuerySet[Any]) -> Iterator[Any]:
    batch = list(rows.order_by("pk")[:BATCH])
    while batch:
        yield from batch
        batch = list(rows.filter(pk__gt=batch[-1].pk).order_by("pk")[:BATCH])


def _mask_round(round: Classification) -> None:
    round = events.locked(round)
    if round.originals or len(round.fingerprint) == originals.HASH_CHARACTERS:
        return
    masker = stored_rounds.masker_of(round)
    mask = partial(with_quotes_masked, masker=masker)
    if round.erased_at:
        round.metadata = {}
    else:
        stored_rounds.mask_fields(round, masker)
    round.fingerprint = round.fingerprint and originals.keyed_hash(round.fingerprint)
    for argument in (round.tool_call or {}).get("abridged", {}).values():
        argument["sha256"] = originals.keyed_hash(argument["sha256"])
    if round.agreed_to:
        round.context |= mask({"agreed_to": round.agreed_to})
    round.verdict, round.hold, round.outcome = mask((round.verdict, round.hold, round.outcome))
    round.save()

    round.exchange.events.filter(classification=round).redact(mask)
    round.failures.update(input_hash=round.input_hash)
    for id, snapshot in round.messages.values_list("id", "snapshot"):
        Message.objects.filter(id=id).update(snapshot=mask(snapshot))
    for decision in round.decisions.exclude(note=""):
        round.decisions.filter(pk=decision.pk).update(note=masker.mask(decision.note))
    labels.mask(round, masker)


def _mask_check(check: AmbiguityCheck) -> None:
    check = AmbiguityCheck.objects.select_for_update().get(pk=check.pk)
    masker = Masker(check.input)
    if masker.secrets:
        check.input, check.output = masker.masked, with_quotes_masked(check.output, masker)
        check.input_hash = sha256(check.input["message"])
        check.save()


def _mask_task(task: UncompletableTask) -> None:
    task = UncompletableTask.objects.select_for_update().get(pk=task.pk)
    if (reason := masked(task.reason)) != task.reason:
        UncompletableTask.objects.filter(pk=task.pk).update(reason=reason)


def _mask_draft(draft: Draft) -> None:
    written = {name: getattr(draft, name) for name in ("request", "start", "query", "message")}
    if changed := {name: text for name, text in masked(written).items() if text != written[name]}:
        Draft.objects.filter(pk=draft.pk).update(**changed)
