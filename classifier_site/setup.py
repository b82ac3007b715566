"""Bringing a data folder and its database up to date."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django_q.models import Schedule
from filelock import FileLock

from classification.audit import keys
from review.accounts.people import install_roles

MIGRATION_LOCK = 0x51CE


def prepare() -> None:
    """Migrate if need be, and refuse to go on without the audit trail's keys."""
    if not _is_up_to_date():
        with _one_at_a_time():
            if not _is_up_to_date():
                call_command("migrate", verbosity=0, skip_checks=True)
    keys.check_ring()


def is_from_an_earlier_release() -> bool:
    """Whether the database has been set up before, and now lacks migrations."""
    return bool(MigrationRecorder(connection).applied_migrations()) and not _is_up_to_date()


def _is_up_to_date() -> bool:
    executor = MigrationExecutor(connection)
    # The schedule is installed last, so its absence means that an earlier run was interrupted.
    return not executor.migration_plan(executor.loader.graph.leaf_nodes()) and Schedule.objects.exists()


def install_roles_and_schedules(**kwargs: Any) -> None:
    install_roles()
    Schedule.objects.update_or_create(
        name="retention",
        defaults={"func": "classifier_site.background.retention.enforce", "schedule_type": Schedule.HOURLY},
    )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Hold a lock that lets only one process migrate, on however many machines."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    # Behind PgBouncer only a transaction keeps its session, so the lock is a transaction's, on a connection of its own.
    with psycopg.connect(**connection.get_connection_params()) as holder:
        # Asking again and again leaves the pool's connections to whoever is migrating.
        while holder.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK]).fetchone() != (True,):
            holder.rollback()
            time.sleep(0.5)
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
