"""The queues: their destinations, their messages, and each attempt to deliver one."""

import uuid

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from classification.common.addresses import parse_url
from classification.models.classifications import Classification, FailureLog


class Queue(models.TextChoices):
    DECOMPOSITION = "decomposition"
    CLARIFICATION = "clarification"
    HUMAN_REVIEW = "human_review"
    ERRORS = "errors"
    TOOL_CALLS = "tool_calls"


def validate_url(text: str) -> None:
    """Refuse a URL that cannot be called. URLField would also refuse a cluster's dotless host names."""
    try:
        parse_url(text)
    except ValueError as error:
        raise ValidationError(f"This URL cannot be used: {error}.") from None


class Destination(models.Model):
    """Where a queue is pushed. A queue without one is pulled."""

    queue = models.CharField(max_length=20, choices=Queue, unique=True)
    url = models.CharField("URL", max_length=2000, validators=[validate_url])
    secret = models.CharField(max_length=100, editable=False)
    old_secrets = models.JSONField(
        default=dict, editable=False, help_text="Each with the Unix time until which it signs too."
    )
    failing_since = models.DateTimeField(null=True, editable=False)
    gone_at = models.DateTimeField("stopped by a 410", null=True, editable=False)

    def __str__(self) -> str:
        return self.queue

    def signing_secrets(self) -> list[str]:
        return [self.secret, *self.overlapping_secrets()]

    def overlapping_secrets(self) -> dict[str, float]:
        return {secret: until for secret, until in self.old_secrets.items() if until > timezone.now().timestamp()}


class Message(models.Model):
    """One hand-off on one queue. Its payload is built when it is sent."""

    class Type(models.TextChoices):
        CLASSIFIED = "request.classified"
        NEEDS_CLARIFICATION = "request.needs_clarification"
        ESCALATED = "request.escalated"
        REJECTED = "request.rejected"
        WITHDRAWN = "request.withdrawn"

    class State(models.TextChoices):
        PENDING = "pending"
        PARKED = "parked"
        DELIVERED = "delivered"
        DROPPED = "dropped"

    UNSENT = (State.PENDING, State.PARKED)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    classification = models.ForeignKey(Classification, models.PROTECT, related_name="messages")
    queue = models.CharField(max_length=20, choices=Queue)
    type = models.CharField(max_length=30, choices=Type)
    rank = models.PositiveSmallIntegerField(help_text="0 is immediate, 1 high and 2 normal.")
    revision = models.PositiveIntegerField()
    snapshot = models.JSONField(help_text="The ladder, hold and outcome as they were at this revision.")

    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    is_withheld = models.BooleanField(
        "withheld", default=False, help_text="Parked after a restore, until a person sends it."
    )
    due_at = models.DateTimeField(null=True, help_text="When it may next go out. Taking it moves this ahead.")
    failures = models.PositiveIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)
    delivered_at = models.DateTimeField(null=True)
    failure_log = models.ForeignKey(FailureLog, models.PROTECT, null=True, db_index=False, related_name="+")

    class Meta:
        indexes = [
            models.Index(
                fields=["queue", "rank", "created_at"], condition=models.Q(due_at__isnull=False), name="message_due"
            ),
            models.Index(fields=["queue", "attempted_at"], condition=models.Q(state="parked"), name="message_parked"),
            models.Index(fields=["failure_log"], condition=models.Q(failure_log__isnull=False), name="message_failed"),
        ]

    def __str__(self) -> str:
        return f"{self.type} on {self.queue}"


class Attempt(models.Model):
    """One try at delivering a message."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="attempts")
    started_at = models.DateTimeField()
    succeeded = models.BooleanField()
    detail = models.CharField(max_length=300)
    ms = models.FloatField(null=True)
    times = models.PositiveIntegerField(default=1, help_text="A parked message that fails alike again is only counted.")

    class Meta:
        indexes = [models.Index(fields=["message"], condition=models.Q(succeeded=False), name="attempt_failed")]

    def __str__(self) -> str:
        return self.detail
