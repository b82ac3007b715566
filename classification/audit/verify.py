"""Checking the trail from end to end."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef

from classification.audit import chain, trail
from classification.audit.keys import Key, ring
from classification.common.streaming import streamed
from classification.engine.terms import Json
from classification.models import AuditHead, AuditRecord, Classification


class Tampered(Exception):
    """The trail does not verify. The message names the first thing that is wrong."""


@dataclass(frozen=True)
class Link:
    """A place in the chain. One kept outside the database proves that nothing up to it was cut off."""

    sequence: int
    seal: str

    def __str__(self) -> str:
        return f"{self.sequence}:{self.seal}"


def verify(*, earlier_head: Link | None = None) -> Link:
    """Return the chain's head, or raise Tampered. Safe to run while requests come in."""
    keys = ring()
    head = AuditHead.objects.first() or AuditHead()
    link, _ = _start(keys)
    if earlier_head and earlier_head.sequence == link.sequence and earlier_head != link:
        raise Tampered(f"record {link.sequence} differs from the earlier head")

    for record in sealed_records(through=head.sequence):
        if record.sequence != link.sequence + 1:
            raise Tampered(f"record {link.sequence + 1} is missing")
        _read(record, keys)
        key = keys.get(record.seal_key_id)
        if key is None or record.seal != chain.seal_of(record, after=link.seal, key=key):
            raise Tampered(f"{record} does not follow the one before it: it was edited or moved")
        link = Link(record.sequence, record.seal)
        if earlier_head and earlier_head.sequence == link.sequence and earlier_head != link:
            raise Tampered(f"{record} differs from the earlier head: the chain was rewritten")

    if link.sequence < max(head.sequence, earlier_head.sequence if earlier_head else 0):
        raise Tampered(f"record {link.sequence + 1} is missing: the end of the chain was cut off")
    if not chain.is_genuine(head, keys) or head.seal != link.seal:
        raise Tampered(f"the chain's head after record {link.sequence} was edited")
    for record in streamed(AuditRecord.objects.filter(sequence=None)):
        _read(record, keys)
    # Read again, because the hourly retention may have pruned more while a long chain was being checked.
    _, pruned_before = _start(keys)
    _check_coverage(since=pruned_before)
    return link


def sealed_records(*, through: int) -> Iterator[AuditRecord]:
    return streamed(AuditRecord.objects.filter(sequence__lte=through).order_by("sequence"))


def _start(keys: dict[str, Key]) -> tuple[Link, datetime | None]:
    """Return the link that the chain starts after, and the moment up to which it was pruned."""
    prunings = [_read(record, keys) for record in AuditRecord.objects.filter(event=trail.Event.AUDIT_PRUNED)]
    if not prunings:
        return Link(0, ""), None
    latest = max(prunings, key=lambda pruning: pruning["through"])
    return Link(latest["through"], latest["last_seal"]), datetime.fromisoformat(latest["before"])


def _read(record: AuditRecord, keys: dict[str, Key]) -> Json:
    try:
        return trail.read(record, keys)
    except trail.Unreadable as error:
        raise Tampered(f"{record} cannot be read: {error}") from None


def _check_coverage(*, since: datetime | None) -> None:
    """Check that each round has its records. One removed before it was sealed leaves no gap in the chain."""
    kept = Classification.objects.filter(created_at__gte=since) if since else Classification.objects.all()
    records = AuditRecord.objects.filter(classification_id=OuterRef("id"))
    if bare := kept.filter(~Exists(records.filter(event=trail.Event.CLASSIFICATION_AUDIT))).first():
        raise Tampered(f"classification {bare.id} has no audit record")
    if bare := kept.filter(revision__gt=1).filter(~Exists(records.filter(revision=OuterRef("revision")))).first():
        raise Tampered(f"revision {bare.revision} of classification {bare.id} has no audit record")
