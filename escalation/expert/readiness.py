"""Whether the expert can take a request now. Its worker renews a lease for each policy that it has fitted."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from classification.models import Lease
from classification.policies import active_policies

READY, FAILED = "expert:", "expert failed"
READY_FOR = timedelta(seconds=15)


def is_on() -> bool:
    return "off" not in (settings.EXPERT, settings.ENCODER)


def ready_policies() -> set[str]:
    leases = Lease.objects.filter(name__startswith=READY, until__gt=timezone.now())
    return {name.removeprefix(READY) for name in leases.values_list("name", flat=True)}


def status() -> str:
    """Return the expert's state for `/healthz`: `ok`, `loading` or `off`. After a failure it is `off` until retried."""
    if not is_on():
        return "off"
    if ready := ready_policies():
        return "ok" if ready >= active_policies.active_names() else "loading"
    return "off" if Lease.objects.filter(name=FAILED, until__gt=timezone.now()).exists() else "loading"


@transaction.atomic
def mark_ready(policies: list[str]) -> None:
    for policy in policies:
        Lease.objects.update_or_create(name=READY + policy, defaults={"until": timezone.now() + READY_FOR})


def mark_failed(duration: timedelta) -> None:
    Lease.objects.update_or_create(name=FAILED, defaults={"until": timezone.now() + duration})
