"""Bringing a data folder and its database up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django_q.models import Schedule
from filelock import FileLock

from classification.audit import keys
from review.people import install_roles

MIGRATION_LOCK = 0x51CE


def prepare() -> None:
    """Migrate if need be, and refuse to go on without the audit trail's keys."""
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        # The schedule is installed last, so its absence means that an earlier run was interrupted.
        if executor.migration_plan(executor.loader.graph.leaf_nodes()) or not Schedule.objects.exists():
            call_command("migrate", verbosity=0, skip_checks=True)
    keys.check_ring()


def install_roles_and_schedules(**kwargs: Any) -> None:
    install_roles()
    Schedule.objects.update_or_create(
        name="retention",
        defaults={"func": "classifier_site.background.retention.enforce", "schedule_type": Schedule.HOURLY},
    )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
