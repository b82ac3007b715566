"""Exchanges, and the events that record what happened in them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from classification.models.fields import CompressedJSONField, choices


class Exchange(models.Model):
    """A request and the rounds that followed it. They change together, under one version."""

    id = models.UUIDField(primary_key=True, help_text="The id of its first round.")
    version = models.PositiveIntegerField(default=0, help_text="Counts the events that changed it.")

    def __str__(self) -> str:
        return str(self.id)


class HistoryRewritten(Exception):
    """Raised on an attempt to change or delete an event. Events are only ever added."""


class EventQuerySet(models.QuerySet["ExchangeEvent"]):
    def update(self, **columns: Any) -> NoReturn:
        raise HistoryRewritten

    def delete(self) -> NoReturn:
        raise HistoryRewritten

    def redact(self, change: Callable[[Any], Any]) -> None:
        """Pass each event's details through `change`. Taking text out is the one edit that an event can undergo."""
        for id, details in self.values_list("id", "details"):
            if (redacted := change(details)) != details:
                models.QuerySet.update(self.filter(id=id), details=redacted)


class ExchangeEvent(models.Model):
    """One thing that happened to one round. docs/api.md lists each kind's details."""

    class Kind(models.TextChoices):
        SUBMITTED = "submitted"
        ANSWERED = "answered"
        JUDGED = "judged"
        CONSULTED = "consulted"
        HELD = "held"
        WARNED = "warned"
        FIRST_APPROVAL = "first_approval"
        APPROVAL_LAPSED = "approval_lapsed"
        REVIEWED = "reviewed"
        RAN = "ran"
        DID_NOT_RUN = "did_not_run"
        ERASED = "erased"

        # Outcomes
        ROUTED = "routed"
        ASKED = "asked"
        DENIED = "denied"
        WITHDRAWN = "withdrawn"
        PROMPTED = "prompted"
        EXPIRED = "expired"
        REJECTED = "rejected"

        # Hand-offs
        DELIVERED = "delivered"
        DELIVERY_FAILED = "delivery_failed"
        PARKED = "parked"
        RESENT = "resent"
        DELIVERY_EXPIRED = "delivery_expired"

    # Events are looked up by exchange, which the constraint below indexes. Every further index slows a submission.
    exchange = models.ForeignKey(Exchange, models.PROTECT, db_index=False, related_name="events")
    # With a constraint and no index, deleting a round would read every event there is. Events go with their exchange.
    classification = models.ForeignKey(
        "Classification", models.DO_NOTHING, db_index=False, db_constraint=False, related_name="+"
    )
    version = models.PositiveIntegerField(
        null=True, help_text="The exchange's version after this event. A hand-off changes no round, and has none."
    )
    revision = models.PositiveIntegerField(help_text="The round's revision after this event, or the one handed off.")
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=200, help_text="As it was then, whatever becomes of the account.")
    kind = models.CharField(max_length=20, choices=partial(choices, Kind))
    details = CompressedJSONField(default=dict, queried=["answer", "hold", "question", "queue", "warning"])

    objects = EventQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["exchange", "version"], name="one_event_for_each_version")]
        indexes = [
            models.Index(fields=["at"], condition=models.Q(kind="held"), name="event_held"),
            models.Index(fields=["at"], condition=models.Q(kind="reviewed"), name="event_reviewed"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} by {self.actor}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise HistoryRewritten
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise HistoryRewritten
