import uuid

from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone

from classification.models.classifications import Classification, FailureLog


class Queue(models.TextChoices):
    DECOMPOSITION = "decomposition"
    CLARIFICATION = "clarification"
    HUMAN_REVIEW = "human_review"
    ERRORS = "errors"
    TOOL_CALLS = "tool_calls"


class Destination(models.Model):
    """Where a queue is pushed. A queue without one is pulled."""

    queue = models.CharField(max_length=20, choices=Queue, unique=True)
    # URLField would refuse the dotless host names that services have inside a cluster.
    url = models.CharField(
        "URL",
        max_length=2000,
        validators=[RegexValidator(r"^https?://[^\s/?#]+\S*\Z", "Give a URL that starts with http:// or https://.")],
    )
    secret = models.CharField(max_length=100, editable=False)
    failing_since = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.queue


class Message(models.Model):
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
    standing = models.JSONField(help_text="The ladder, hold and outcome as they were at this revision.")

    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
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
        ]

    def __str__(self) -> str:
        return f"{self.type} on {self.queue}"


class Attempt(models.Model):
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
