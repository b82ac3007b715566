"""Sealing records into a keyed chain, and pruning its old end."""

import contextlib
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Min

from classification.audit import trail
from classification.audit.keys import Key, ring, writing_key
from classification.models import AuditHead, AuditRecord

BATCH = 1000


class BrokenHead(Exception):
    pass


def has_unsealed() -> bool:
    return AuditRecord.objects.filter(sequence=None).exists()


def seal() -> None:
    """Add the records that are not yet sealed to the chain.

    Locking the head inside each request would put all writers in single file. Ids commit out of order, so a
    record's place in the chain is the order of sealing, not its id.
    """
    while _seal_batch() == BATCH:
        pass


def seal_if_sound() -> None:
    """Seal, unless the head is broken. This is for readers of the trail, who report that themselves."""
    with contextlib.suppress(BrokenHead):
        seal()


@transaction.atomic
def _seal_batch() -> int:
    head, _ = AuditHead.objects.select_for_update().get_or_create(pk=1)
    if not is_genuine(head, ring()):
        # Carrying on from a rewound head would put fresh seals on a doctored trail.
        raise BrokenHead("The audit chain's head was edited. Run verify_audit.")
    records = list(AuditRecord.objects.filter(sequence=None).order_by("id")[:BATCH])
    if not records:
        return 0
    key = writing_key()
    rows = []
    for record in records:
        record.sequence = head.sequence = head.sequence + 1
        head.seal = seal_of(record, after=head.seal, key=key)
        rows.append((head.sequence, key.id, head.seal, record.id))
    with connection.cursor() as cursor:
        # bulk_update builds a CASE for each column, which costs many times the sealing itself.
        cursor.executemany(
            f"UPDATE {AuditRecord._meta.db_table} SET sequence = %s, seal_key_id = %s, seal = %s WHERE id = %s", rows
        )
    head.key_id, head.signature = key.id, _signature(head, key)
    head.save()
    return len(records)


def seal_of(record: AuditRecord, *, after: str, key: Key) -> str:
    return key.sign(b"record", f"{record.sequence}:{after}".encode(), trail.header(record), bytes(record.ciphertext))


def is_genuine(head: AuditHead, keys: dict[str, Key]) -> bool:
    if head.sequence == 0:
        return not AuditRecord.objects.exclude(sequence=None).exists()
    return head.key_id in keys and head.signature == _signature(head, keys[head.key_id])


def _signature(head: AuditHead, key: Key) -> str:
    return key.sign(b"head", str(head).encode())


def prune(*, before: datetime) -> None:
    """Remove the oldest records, leaving a record in the chain that says where it now starts."""
    while _prune_batch(before):
        pass


@transaction.atomic
def _prune_batch(before: datetime) -> bool:
    # Only an unbroken run from the start may go, and sealing order differs slightly from time order.
    sealed = AuditRecord.objects.exclude(sequence=None)
    oldest = sealed.order_by("sequence").values_list("sequence", flat=True).first() or 0
    batch = sealed.filter(sequence__lt=oldest + 10 * BATCH)
    first_kept = batch.filter(timestamp__gte=before).aggregate(first=Min("sequence"))["first"]
    expired = batch.filter(sequence__lt=first_kept) if first_kept else batch
    last = expired.order_by("-sequence").first()
    if last is None:
        return False
    trail.write(trail.Event.AUDIT_PRUNED, actor=trail.SYSTEM, through=last.sequence, last_seal=last.seal, before=before)
    expired.delete()
    return True
