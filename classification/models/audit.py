"""The tables of the audit trail."""

import uuid

from django.db import models
from django.utils import timezone


class AuditRecord(models.Model):
    """The encrypted record of one change, written in its transaction and sealed into the chain moments later."""

    log_id = models.UUIDField(default=uuid.uuid4)
    timestamp = models.DateTimeField(default=timezone.now, db_index=True)
    event = models.CharField(max_length=40)
    # Not a foreign key: the record must outlive whatever happens to its subject.
    classification_id = models.UUIDField(null=True, db_index=True)
    revision = models.PositiveIntegerField(null=True)
    key_id = models.CharField(max_length=16)
    ciphertext = models.BinaryField()

    sequence = models.BigIntegerField(null=True, unique=True)
    seal_key_id = models.CharField(max_length=16, blank=True)
    seal = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(sequence=None), name="audit_unsealed")]

    def __str__(self) -> str:
        return f"record {self.sequence or 'not yet sealed'} ({self.log_id})"


class AuditHead(models.Model):
    """The one row that says where the chain ends. Sealing locks it; requests never do."""

    sequence = models.BigIntegerField(default=0)
    seal = models.CharField(max_length=64, blank=True)
    key_id = models.CharField(max_length=16, blank=True)
    signature = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.sequence}:{self.seal}"


class AuditKey(models.Model):
    """The fingerprint of a key that the trail needs, so that start-up can tell a wrong or missing one."""

    id = models.CharField(max_length=16, primary_key=True)
    first_used_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id
