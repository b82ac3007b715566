"""Leases, by which processes on any number of machines agree who does a piece of background work."""

from datetime import timedelta

from django.db import models, transaction
from django.utils import timezone


class LeaseManager(models.Manager["Lease"]):
    def take(self, name: str, duration: timedelta) -> bool:
        """Try to take the named lease, and return whether that worked. Nobody else can take it until it ends."""
        now = timezone.now()
        lease, created = self.get_or_create(name=name, defaults={"until": now + duration})
        if created or lease.until > now:
            return created
        with transaction.atomic():
            return self.filter(name=name, until__lte=now).update(until=now + duration) == 1

    @transaction.atomic
    def release(self, name: str) -> None:
        now = timezone.now()
        self.filter(name=name).update(until=now, finished_at=now)


class Lease(models.Model):
    """The right to run one background duty for a while. It lapses by itself if its holder dies."""

    name = models.CharField(max_length=300, primary_key=True)
    until = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    objects = LeaseManager()

    def __str__(self) -> str:
        return self.name
