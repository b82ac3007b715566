import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from classification.models import Classification, DecidedBy
from escalation.models import Claimable, Escalation


class Identity(models.Model):
    """A name by which clients know a person as `requester`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities")
    name = models.CharField(max_length=200)

    class Meta:
        verbose_name_plural = "identities"

    def __str__(self) -> str:
        return self.name


class Token(models.Model):
    """Lets a program decide as its person."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    prefix = models.CharField(max_length=20, help_text="The token's first characters.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.prefix}…"


class SpotCheck(Claimable):
    """An automatic decision, sampled for a second look. Its caller was answered long ago."""

    classification = models.OneToOneField(Classification, models.PROTECT, related_name="spot_check")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    decided_by = models.CharField(max_length=10, choices=DecidedBy)

    def __str__(self) -> str:
        return f"spot check of {self.classification_id}"


class Decision(models.Model):
    class Action(models.TextChoices):
        APPROVE = "approve"
        OVERRIDE = "override"
        ASK = "ask"
        DENY = "deny"

    class Occasion(models.TextChoices):
        HOLD = "hold"
        SPOT_CHECK = "spot_check"
        CORRECTION = "correction"
        FIRST_APPROVAL = "first_approval"

    class Mark(models.TextChoices):
        FALSE_INTERRUPTION = "false_interruption"
        MISSED_AMBIGUITY = "missed_ambiguity"

    classification = models.ForeignKey(Classification, models.PROTECT, related_name="decisions")
    escalation = models.ForeignKey(Escalation, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    reviewer_name = models.CharField(max_length=150, help_text="As it was then, whatever becomes of the account.")
    revision = models.PositiveIntegerField(null=True, help_text="The one that was decided on.")
    occasion = models.CharField(max_length=20, choices=Occasion)
    action = models.CharField(max_length=10, choices=Action)
    before = models.JSONField()
    after = models.JSONField()
    note = models.TextField(blank=True)
    category_before = models.CharField(max_length=200, blank=True)
    category_after = models.CharField(max_length=200, blank=True)
    mark = models.CharField(max_length=20, blank=True, choices=Mark)
    waited_seconds = models.FloatField(null=True, help_text="From the hold's start to this decision.")

    class Meta:
        verbose_name = "review decision"

    def __str__(self) -> str:
        return f"{self.action} by {self.reviewer_name}"


class SavedQuery(models.Model):
    """Only a description. Whoever opens it runs it with their own permissions."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_queries")
    name = models.CharField(max_length=100)
    query = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_query_for_each_name")]
        permissions = [("query_people", "Can query by requester and reviewer")]

    def __str__(self) -> str:
        return self.name


class Draft(models.Model):
    """A query that the LLM writes from a person's words."""

    class State(models.TextChoices):
        WORKING = "working"
        ACCEPTED = "accepted"
        CLARIFICATION = "clarification"
        UNSUPPORTED = "unsupported"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    request = models.TextField()
    start = models.JSONField(null=True, help_text="The query being refined.")
    earlier = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=15, choices=State, default=State.WORKING, db_index=True)
    query = models.JSONField(null=True)
    message = models.TextField(blank=True)
    code = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"{self.state} draft"
