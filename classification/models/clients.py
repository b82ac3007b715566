"""The systems that call Sluice, and their keys."""

import hashlib

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from classification.models.teams import Team


class KeyScope(models.TextChoices):
    SUBMIT = "submit"
    CONSUME = "consume"
    METRICS = "metrics"


class Client(models.Model):
    """One upstream or downstream system."""

    name = models.CharField(max_length=100, unique=True)
    observing = models.BooleanField(
        default=False, help_text="Judge and store this client's requests, but let them all through."
    )
    team = models.ForeignKey(
        Team,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="clients",
        help_text="Reviews its requests, unless a house rule names another. With none, every reviewer does.",
    )
    policies = models.JSONField(
        default=list,
        blank=True,
        help_text="It may name only these, and gets the first when it names none. "
        "With none, it may name any policy that loosens nothing.",
    )
    kept_policies = models.JSONField(
        default=list,
        blank=True,
        help_text="Those that it used before clients could be bound. "
        "Until it is bound, it may name them even if they loosen something.",
    )
    environment = models.CharField(
        max_length=200,
        blank=True,
        help_text="What its tool calls act on, such as production or sandbox. A request can only raise the risk of it.",
    )
    allows_personal_keys = models.BooleanField(
        default=False, help_text="People may make keys of their own for it, on their account page."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def actor(self) -> str:
        return f"client:{self.name}"


class ApiKey(models.Model):
    DEFAULT_PER_MINUTE = 12_000

    client = models.ForeignKey(Client, models.PROTECT, related_name="keys")
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="api_keys",
        help_text="The requester of all that it submits. It reads only their records, and ends when they leave.",
    )
    prefix = models.CharField(max_length=16, editable=False, help_text="The key's first characters.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = models.JSONField(editable=False)
    per_minute = models.PositiveIntegerField(default=DEFAULT_PER_MINUTE)
    window_started_at = models.DateTimeField("last used", null=True, editable=False)
    used_in_window = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API key"
        permissions = [("use_personal_keys", "Can make personal keys, and confirm what is sent with them")]

    def __str__(self) -> str:
        return f"{self.prefix}…"

    def clean(self) -> None:
        if self.person_id and {*(self.scopes or ())} - {KeyScope.SUBMIT}:
            raise ValidationError("A personal key can only submit. The other scopes reach everybody's records.")

    @staticmethod
    def digest_of(key: str) -> str:
        # Keys are 256 random bits, so a slow password hash would add latency and no safety.
        return hashlib.sha256(key.encode()).hexdigest()
