"""What is stored of a request: its rounds, their failures, and ambiguity checks."""

import uuid
from functools import partial

from django.conf import settings
from django.db import models
from django.utils import timezone

from classification.common import tracing
from classification.engine.terms import Complexity, Failure, Json, Priority, Reason, Risk, State
from classification.models.clients import Client
from classification.models.exchanges import Exchange
from classification.models.fields import CompressedJSONField, UnescapedJson, choices


class DecidedBy(models.TextChoices):
    CLASSIFIER = "classifier"
    EXPERT = "expert"
    LLM = "llm", "LLM"
    REVIEWER = "reviewer"
    REQUESTER = "requester"
    CALLER = "caller"
    EXPIRY = "expiry"
    ERASURE = "erasure"
    OBSERVE = "observe"


class Classification(models.Model):
    """One round of one request: what came in, the verdict, and where it stands now."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)
    client = models.ForeignKey(Client, models.PROTECT, db_index=False)
    enforced = models.BooleanField(default=True)
    policy = models.CharField(max_length=200)
    requester = models.CharField(max_length=200, blank=True)
    session = models.CharField(max_length=200, null=True, help_text="The caller's `context.session`.")  # noqa: DJ001
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        db_index=False,
        related_name="+",
        help_text="Whose personal key opened the exchange.",
    )

    # For a tool call, `text` is the call on one line, and `original_text` what the agent was asked, if it was held.
    text = models.TextField(blank=True)
    original_text = models.TextField(blank=True)
    is_call = models.BooleanField("tool call", default=False, db_default=False)
    tool_call = models.JSONField("call", null=True, encoder=UnescapedJson, help_text="With its secrets masked.")
    context = CompressedJSONField(
        default=dict, queried=["history"], help_text="History, earlier rounds, questions and answers."
    )
    metadata = models.JSONField(default=dict)
    min_risk = models.CharField(max_length=10, blank=True, choices=choices(Risk))
    expires_at = models.DateTimeField(null=True)
    input_hash = models.CharField(max_length=64, help_text="The SHA-256 of the masked input.")
    secrets_hash = models.CharField(
        max_length=32, blank=True, help_text="A keyed hash of the input, if `input_hash` misses any."
    )
    originals = models.BinaryField(null=True, help_text="Encrypted: the fields that masking changed, as they came.")
    erased_at = models.DateTimeField(null=True)

    clarification_id = models.UUIDField(null=True)
    use = models.PositiveIntegerField(null=True, help_text="Counts uses of the clarification id. F01-F03 are none.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Recognises a repeated submission.")
    previous = models.ForeignKey("self", models.CASCADE, null=True, db_index=False, related_name="next_rounds")
    exchange = models.ForeignKey(Exchange, models.PROTECT, db_index=False, related_name="rounds")
    number = models.PositiveIntegerField(default=1, help_text="Its place in the exchange. Clocks may disagree on that.")
    chain_hold = models.CharField(
        max_length=10,
        blank=True,
        choices=choices(Priority),
        help_text="Set once held for risk or denied: later rounds go to a person at this priority.",
    )
    # A name, so that a submission looks nothing up, and a team that is created later finds its holds.
    named_team = models.CharField(max_length=100, blank=True, help_text="The team that a house rule gave it to.")

    # The verdict never changes. The columns repeat the parts of it that are filtered and counted.
    verdict = CompressedJSONField()
    state = models.CharField(max_length=20, choices=choices(State))
    reason = models.CharField(max_length=40, blank=True, choices=partial(choices, Reason))
    category = models.CharField(max_length=200, blank=True)
    complexity = models.CharField(max_length=20, blank=True, choices=choices(Complexity))
    risk = models.CharField(max_length=10, blank=True, choices=choices(Risk))
    confidence = models.FloatField(null=True)
    probability = models.FloatField(null=True)
    failure_code = models.CharField(max_length=3, blank=True, choices=choices(Failure))
    processing_ms = models.FloatField()
    stopping_rule = models.CharField(
        max_length=200, blank=True, help_text="The house rule or risk rule that held or denied it."
    )
    stopped_tool = models.CharField(
        max_length=200, blank=True, help_text="The tool or program of a call that was held or denied."
    )
    requester_would_confirm = models.BooleanField(
        null=True, help_text="Of a hold that was only observed: whether it would have waited for its own requester."
    )

    revision = models.PositiveIntegerField(default=1)
    ladder = models.JSONField(default=list)
    hold = models.JSONField(null=True, help_text="The latest escalation, as callers see it.")
    outcome = CompressedJSONField(null=True, queried=["primary_category", "risk_level"])
    outcome_state = models.CharField(max_length=20, blank=True, choices=choices(State))
    decided_by = models.CharField(max_length=10, blank=True, choices=partial(choices, DecidedBy))

    # What it adds to its tool's totals. These outlast an erasure, which must not raise a limit.
    tool_key = models.BigIntegerField(null=True, help_text="A hash of the client and the tool's name.")
    amount = models.FloatField(default=0, db_default=0)
    currency = models.CharField(max_length=40, blank=True, db_default="")
    went_ahead_minute = models.IntegerField(null=True, help_text="Counted from 1970. A later withdrawal leaves it.")
    is_tallied = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clarification_id", "client", "use"], name="one_result_for_each_use"),
            models.UniqueConstraint(fields=["exchange", "number"], name="one_round_for_each_number"),
        ]
        indexes = [
            models.Index(fields=["created_at", "id"], name="classification_age"),
            models.Index(fields=["client", "created_at"], name="classification_client_age"),
            models.Index(
                fields=["person", "created_at"],
                condition=models.Q(person__isnull=False),
                name="classification_person_age",
            ),
            models.Index(fields=["state", "created_at"], name="classification_state_age"),
            models.Index(fields=["created_at"], condition=models.Q(erased_at=None), name="classification_with_text"),
            # With `db_index`, PostgreSQL would keep a second index for LIKE, and both databases an entry for each NULL.
            models.Index(fields=["input_hash"], name="classification_input"),
            models.Index(fields=["previous"], condition=models.Q(previous__isnull=False), name="classification_later"),
            models.Index(
                fields=["session"],
                condition=models.Q(session__isnull=False),
                name="classification_session",
            ),
            models.Index(
                fields=["tool_key", "went_ahead_minute"],
                condition=models.Q(went_ahead_minute__isnull=False, is_tallied=False),
                name="classification_untallied",
            ),
        ]
        permissions = [("erase_text", "Can erase a request's text")]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def is_held(self) -> bool:
        return self.outcome is None

    @property
    def call_context(self) -> dict[str, str]:
        """Where the call would run: the fields of its `context` that were sent."""
        return dict(self.context.get("call_context", {})) | ({"session": self.session} if self.session else {})

    @property
    def client_environment(self) -> str:
        """The environment that its client was bound to when it came in."""
        return str(self.context.get("client_environment", ""))

    @property
    def trace_ids(self) -> tracing.Ids:
        """The ids that it was submitted with. Its own id stands in for a request id, so that none has to be stored."""
        sent = self.context.get("trace_ids", {})
        return tracing.Ids(sent.get("request_id", str(self.id)), sent.get("traceparent"), "request_id" not in sent)

    @property
    def agreed_to(self) -> list[str]:
        """The parts of its history that the request says yes to, kept so that house rules can be asked again."""
        return list(self.context.get("agreed_to", ()))

    @property
    def house_rules(self) -> list[Json]:
        """The house rules that matched it, as its verdict lists them."""
        return list((self.verdict["explanation"] or {}).get("house_rules", ()))

    @property
    def risky_operations(self) -> list[Json]:
        """Those of its verdict's operations whose risk is high enough to hold it."""
        return [each for each in self.verdict["operations"] if Risk(each["risk_level"]).hold_priority]

    def hold_priority_at(self, risk: str | None) -> Priority | None:
        """Return the priority of the hold that this risk calls for, or None if a house rule's `allow` lifts it."""
        has_allow = any(rule["then"] == "allow" for rule in self.house_rules)
        is_allowed = has_allow and Risk.highest([risk, self.risk]) == self.risk
        return Risk(risk).hold_priority if risk and not is_allowed else None

    @property
    def awaits_clarification(self) -> bool:
        return self.outcome_state == State.NEEDS_CLARIFICATION and not self.next_rounds.exists()


class FailureLog(models.Model):
    """One failure (F01-F08) of one round, and whether Sluice recovered from it."""

    failure_id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    classification = models.ForeignKey(Classification, models.PROTECT, related_name="failures")
    timestamp = models.DateTimeField(default=timezone.now, db_index=True)
    failure_code = models.CharField(max_length=3, choices=choices(Failure))
    failure_type = models.CharField(max_length=40)
    input_hash = models.CharField(max_length=64)
    recovery_action = models.CharField(max_length=40)
    recovery_successful = models.BooleanField(null=True, help_text="Unknown until the request or delivery ends.")

    def __str__(self) -> str:
        return f"{self.failure_code} {self.failure_type}"


class AmbiguityCheck(models.Model):
    """One call of the ambiguity route, with its secrets masked."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    client = models.ForeignKey(Client, models.PROTECT)
    input = models.JSONField()
    input_hash = models.CharField(max_length=64, db_index=True)
    output = models.JSONField()
    violations = models.JSONField(help_text="What the validator found wrong. Empty when the assessment passed.")
    action = models.CharField(max_length=10, choices=[("route", "Route"), ("clarify", "Clarify")])
    erased_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.id)
