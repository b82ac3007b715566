"""The tables of people's accounts, their decisions and approvals, spot checks, notices and queries."""

import uuid
from datetime import timedelta
from functools import partial
from typing import Self

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone

from classification.models import Classification, DecidedBy, Team
from classification.models.fields import choices
from escalation.models import Claimable, Escalation


class Identity(models.Model):
    """A name by which clients know a person as `requester`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities")
    name = models.CharField(max_length=200)

    class Meta:
        verbose_name_plural = "identities"

    def __str__(self) -> str:
        return self.name


class ProviderAccount(models.Model):
    """How the OpenID Connect provider knows a person. Their name and address may change; this does not."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="provider_account")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    vouched_at = models.DateTimeField(help_text="When they last signed in there.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_person_for_each_subject")]

    def __str__(self) -> str:
        return self.subject


class SlackAccount(models.Model):
    """A person's Slack member ID. Whoever is signed in to Slack as that member decides as this person."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="slack_account")
    member_id = models.CharField(
        "member ID",
        max_length=30,
        unique=True,
        validators=[RegexValidator(r"^[UW][A-Z0-9]+\Z", "A member ID looks like U024BE7LH. It is in their profile.")],
    )

    class Meta:
        verbose_name = "Slack account"

    def __str__(self) -> str:
        return self.member_id


class Token(models.Model):
    """A personal token, with which a program decides as its person."""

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


class SpotCheckQuerySet(models.QuerySet["SpotCheck"]):
    def waiting(self) -> Self:
        """The spot checks that a reviewer can still decide, oldest first."""
        return self.filter(
            closed_at=None,
            created_at__gte=timezone.now() - SpotCheck.OFFERED_FOR,
            classification__decided_by__in=SpotCheck.AUTOMATIC,
            classification__erased_at=None,
        ).order_by("created_at")


class SpotCheck(Claimable):
    """An automatic decision, sampled for a second look. Its caller was answered long ago."""

    OFFERED_FOR = timedelta(days=7)
    AUTOMATIC = (DecidedBy.CLASSIFIER, DecidedBy.EXPERT, DecidedBy.LLM, DecidedBy.OBSERVE)

    classification = models.OneToOneField(Classification, models.PROTECT, related_name="spot_check")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    decided_by = models.CharField(max_length=10, choices=partial(choices, DecidedBy))
    chance = models.FloatField(default=0.02, help_text="The share of such decisions that was being sampled.")

    objects = SpotCheckQuerySet.as_manager()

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


class StandingApproval(models.Model):
    """Lets the same client repeat the tool call that a reviewer approved, until it expires."""

    decision = models.OneToOneField(Decision, models.PROTECT, related_name="standing")
    expires_at = models.DateTimeField(db_index=True)
    revoked_at = models.DateTimeField(null=True)
    uses = models.PositiveIntegerField(default=0)
    classification = models.ForeignKey(Classification, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"standing approval of {self.classification_id}"


class StandingUse(models.Model):
    """A tool call that went ahead under a standing approval. It outlasts the approval, which retention may delete."""

    classification = models.OneToOneField(Classification, models.PROTECT, related_name="standing_use")
    approval = models.ForeignKey(StandingApproval, models.SET_NULL, null=True, related_name="+")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    reviewer_name = models.CharField(max_length=150, help_text="As it was then, whatever becomes of the account.")

    def __str__(self) -> str:
        return f"use of {self.reviewer_name}'s standing approval"


class ChannelsInUse(models.Manager["Channel"]):
    def get_queryset(self) -> models.QuerySet["Channel"]:
        return super().get_queryset().exclude(address=Channel.REMOVED)


class Channel(models.Model):
    """A Slack channel or a pager address at which a team hears of its holds."""

    REMOVED = ""
    """The address of a Slack channel that was removed. Its row stays until its posts have been cleared."""

    class Kind(models.TextChoices):
        SLACK = "slack", "Slack: every hold, with buttons"
        PAGER = "pager", "Pager: immediate and overdue holds"

    team = models.ForeignKey(Team, models.CASCADE, related_name="channels")
    kind = models.CharField(max_length=10, choices=Kind)
    address = models.CharField(max_length=2000, help_text="A Slack channel's ID, or an Apprise URL.")
    shows_text = models.BooleanField(default=False, help_text="In Slack, show what was asked to the whole channel.")
    resting_until = models.DateTimeField(default=timezone.now, editable=False)
    problem = models.CharField(max_length=300, blank=True, editable=False, help_text="Why the last attempt failed.")

    objects = ChannelsInUse()
    with_removed = models.Manager["Channel"]()

    def __str__(self) -> str:
        # Most of an Apprise URL is a secret.
        return f"Slack {self.address}" if self.kind == self.Kind.SLACK else f"{self.address.partition(':')[0]} pager"


class Notice(models.Model):
    """One channel's news of one hold. It is worded when it is sent, so no request's text is kept here."""

    class Occasion(models.TextChoices):
        HELD = "held"
        IMMEDIATE = "immediate"
        OVERDUE = "overdue"

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="notices")
    escalation = models.ForeignKey(Escalation, models.CASCADE, db_index=False, related_name="+")
    occasion = models.CharField(max_length=10, choices=Occasion)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="When it next goes out, if it has to.")
    failures = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)

    post = models.JSONField(null=True, help_text="The `channel` and `ts` by which Slack knows the message.")
    shown_version = models.PositiveIntegerField(null=True, help_text="The exchange's version that the post shows.")
    shows_ending = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["escalation", "channel", "occasion"], name="each_notice_once")]

    def __str__(self) -> str:
        return f"{self.occasion} notice for {self.channel}"


class SlackCallback(models.Model):
    """A Slack callback's signature, kept against replays for as long as it would be accepted."""

    signature = models.CharField(max_length=70, primary_key=True)
    received_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.signature


class SavedQuery(models.Model):
    """A query's saved description, without results. Whoever opens it runs it with their own permissions."""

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
