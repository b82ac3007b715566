"""Writing and reading audit records. They hold hashes of request text, never the text, so it can be erased."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import Any

from cryptography.exceptions import InvalidTag
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from classification.audit.entries import entry
from classification.audit.keys import Key, ring, writing_key
from classification.common.compiled_sql import insert
from classification.common.compression import COMPACT, compress, decompress
from classification.engine.terms import Json
from classification.models import AuditRecord, Classification

SYSTEM = "system"


class Event(models.TextChoices):
    CLASSIFICATION_AUDIT = "CLASSIFICATION_AUDIT"
    OUTCOME_SETTLED = "OUTCOME_SETTLED"
    REQUEST_HELD = "REQUEST_HELD"
    REQUEST_WARNED = "REQUEST_WARNED"
    RUN_REPORTED = "RUN_REPORTED"
    REVIEW_DECISION = "REVIEW_DECISION"
    FIRST_APPROVAL_LAPSED = "FIRST_APPROVAL_LAPSED"
    STANDING_APPROVAL_CHANGED = "STANDING_APPROVAL_CHANGED"
    SESSION_STOPPED = "SESSION_STOPPED"
    SESSION_STOP_LIFTED = "SESSION_STOP_LIFTED"
    AMBIGUITY_CHECK = "AMBIGUITY_CHECK"
    POLICY_CHANGED = "POLICY_CHANGED"
    CLIENT_CHANGED = "CLIENT_CHANGED"
    KEY_CHANGED = "KEY_CHANGED"
    DESTINATION_CHANGED = "DESTINATION_CHANGED"
    USER_CHANGED = "USER_CHANGED"
    TEAM_CHANGED = "TEAM_CHANGED"
    TOKEN_CHANGED = "TOKEN_CHANGED"
    MESSAGES_REPLAYED = "MESSAGES_REPLAYED"
    GO_AHEADS_WITHHELD = "GO_AHEADS_WITHHELD"
    TEXT_ERASED = "TEXT_ERASED"
    SECRETS_MASKED = "SECRETS_MASKED"
    REQUESTS_DELETED = "REQUESTS_DELETED"
    EXPORT = "EXPORT"
    AUDIT_KEY_ROTATED = "AUDIT_KEY_ROTATED"
    AUDIT_PRUNED = "AUDIT_PRUNED"


class Unreadable(Exception):
    """A record was edited, or its key is missing."""


def write(event: Event, *, actor: str, about: Classification | None = None, **fields: Any) -> AuditRecord:
    """Add an encrypted record to the trail. Call this inside the transaction that makes the change."""
    key = writing_key()
    content: Json = entry("AUDIT", event, about) | {"actor": actor, "revision": about and about.revision} | fields
    record = AuditRecord(
        log_id=content["log_id"],
        timestamp=content["timestamp"],
        event=event,
        classification_id=content["classification_id"],
        revision=content["revision"],
        key_id=key.id,
    )
    plaintext = json.dumps(content, cls=DjangoJSONEncoder, separators=COMPACT).encode()
    record.ciphertext = key.encrypt(compress(plaintext, known=header(record)), about=header(record))
    insert(record)
    return record


def read(record: AuditRecord, keys: dict[str, Key]) -> Json:
    if record.key_id not in keys:
        raise Unreadable(f"it needs the key with fingerprint {record.key_id}")
    try:
        plaintext = keys[record.key_id].decrypt(bytes(record.ciphertext), about=header(record))
    except (InvalidTag, ValueError):
        raise Unreadable("it was edited") from None
    # Up to release 1.1.0, records were not compressed.
    content: Json = json.loads(plaintext if plaintext.startswith(b"{") else decompress(plaintext, known=header(record)))
    return content


def opened(records: Iterable[AuditRecord]) -> Iterator[Json]:
    """Decrypt records for auditors. One that cannot be read says so, and does not hide the rest."""
    keys = ring()
    for record in records:
        try:
            content = read(record, keys)
        except Unreadable as error:
            content = {"log_id": str(record.log_id), "event": record.event, "unreadable": str(error)}
        yield {"sequence": record.sequence, **content, "seal": record.seal}


def header(record: AuditRecord) -> bytes:
    """Join the columns that are stored in clear. Encryption authenticates them, so they cannot be edited either."""
    moment = record.timestamp.astimezone(UTC).isoformat()
    return f"{record.log_id}|{moment}|{record.event}|{record.classification_id}|{record.revision}".encode()
