"""What is remembered between calls: each agent session's facts, and each tool's totals."""

from django.db import models
from django.utils import timezone

from classification.models.classifications import Classification
from classification.models.fields import CompressedJSONField


class AgentSession(models.Model):
    """The calls of one client, requester and `context.session`. It gets a row with its first fact, or a stop."""

    id = models.UUIDField(primary_key=True, help_text="Derived from the client, the requester and the session's name.")
    facts = CompressedJSONField(default=dict, help_text="What its calls have set up, with secrets masked.")
    changed_at = models.DateTimeField(default=timezone.now, help_text="When its facts last changed.")

    stopped_at = models.DateTimeField(null=True)
    stopped_by = models.CharField(max_length=150, blank=True)
    stop_note = models.TextField(blank=True)
    classification = models.ForeignKey(
        Classification,
        models.PROTECT,
        null=True,
        related_name="stops",
        help_text="The request from which it was stopped. That one's team may lift the stop.",
    )

    def __str__(self) -> str:
        return str(self.id)


class Tally(models.Model):
    """What one client's tool did in one currency: either in one minute, or in one session."""

    tool_key = models.BigIntegerField()
    session_key = models.CharField(max_length=32, blank=True, help_text="Empty in a minute's tally.")
    minute = models.IntegerField(help_text="Counted from 1970. It is 0 in a session's tally.")
    currency = models.CharField(max_length=40, blank=True)
    calls = models.PositiveIntegerField(default=0)
    amount = models.FloatField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tool_key", "session_key", "minute", "currency"], name="one_tally_for_each")
        ]

    def __str__(self) -> str:
        return f"{self.calls} calls, {self.amount} {self.currency}"
