"""The tables of holds, uncompletable tasks and LLM calls."""

import uuid
from functools import partial

from django.conf import settings
from django.db import models
from django.utils import timezone

from classification.engine.terms import Priority, Reason
from classification.models import Classification, Client
from classification.models.fields import choices


class Claimable(models.Model):
    """Work that one reviewer at a time has open, under a lease."""

    closed_at = models.DateTimeField(null=True)
    claimed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def is_claimed(self) -> bool:
        is_current = self.claimed_until is not None and self.claimed_until > timezone.now()
        return is_current and self.claimed_by is not None and self.claimed_by.is_active


class EscalationQuerySet(models.QuerySet["Escalation"]):
    def open(self) -> "EscalationQuerySet":
        return self.filter(closed_at=None)

    def queue(self) -> "EscalationQuerySet":
        """Return the holds that wait for a reviewer: immediate, then high with risk holds first, then by age."""
        return self.open().filter(handler=Escalation.Handler.HUMAN_REVIEW).order_by("rank", "created_at")


class Escalation(Claimable):
    """One stretch of time during which a request is held."""

    class Handler(models.TextChoices):
        EXPERT = "expert"
        LLM = "llm", "LLM"
        REQUESTER = "requester"
        HUMAN_REVIEW = "human_review"

    class Rank(models.IntegerChoices):
        IMMEDIATE = 0
        RISK_HOLD = 1
        OTHER = 2

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    classification = models.ForeignKey(Classification, models.PROTECT, related_name="escalations")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    reason = models.CharField(max_length=40, choices=partial(choices, Reason))
    priority = models.CharField(max_length=10, choices=choices(Priority))
    rank = models.PositiveSmallIntegerField(choices=Rank)
    handler = models.CharField(max_length=20, choices=partial(choices, Handler))

    due_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    llm_started_at = models.DateTimeField(null=True)
    alert_at = models.DateTimeField(null=True, help_text="When reviewers are next e-mailed about it.")

    objects = EscalationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["classification"], condition=models.Q(closed_at=None), name="one_open_escalation"
            ),
        ]
        indexes = [
            models.Index(fields=["rank", "created_at"], condition=models.Q(closed_at=None), name="escalation_queue"),
            models.Index(fields=["expires_at"], condition=models.Q(closed_at=None), name="escalation_expiry"),
            models.Index(fields=["handler", "created_at"], condition=models.Q(closed_at=None), name="escalation_tier"),
        ]

    def __str__(self) -> str:
        return f"{self.reason} on {self.classification_id}"

    @property
    def is_risk_hold(self) -> bool:
        return self.rank != self.Rank.OTHER

    @property
    def is_overdue(self) -> bool:
        return self.due_at <= timezone.now()


class UncompletableTask(models.Model):
    """A caller's report of a task that failed, with the description that it was given."""

    output_id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    generated_at = models.DateTimeField(default=timezone.now, db_index=True)
    client = models.ForeignKey(Client, models.PROTECT, null=True)
    task_id = models.CharField(max_length=200)
    reason = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    suggestions = models.JSONField()
    risk_warnings = models.JSONField()

    def __str__(self) -> str:
        return self.task_id


class LlmCall(models.Model):
    """One call's use of the allowance. Until it finishes, `tokens` is its reservation."""

    class Purpose(models.TextChoices):
        TIER = "tier"
        DRAFT = "draft"

    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True)
    purpose = models.CharField(max_length=10, choices=Purpose)
    classification = models.ForeignKey(Classification, models.PROTECT, null=True, related_name="llm_calls")
    model = models.CharField(max_length=200)
    status = models.CharField(max_length=60, blank=True)
    tokens = models.PositiveIntegerField()
    is_estimate = models.BooleanField(default=False, help_text="The server did not report its use.")
    output = models.TextField(blank=True)

    class Meta:
        verbose_name = "LLM call"
        indexes = [models.Index(fields=["started_at"], condition=models.Q(finished_at=None), name="llm_in_flight")]

    def __str__(self) -> str:
        return f"{self.purpose} call of {self.tokens} tokens"
