"""`sluice after_restore`: stop a restored database from acting on releases that may since have been taken back."""

from typing import Any

from django.db import transaction

from classification.handoff import outbox
from classifier_site.management.base import SluiceCommand
from review.deciding import standing_approvals, two_approvals


class Command(SluiceCommand):
    help = "Park unsent go-aheads for a person, and end standing and first approvals. Run it before serving a backup."

    def handle(self, **options: Any) -> None:
        """Park the unsent go-aheads, revoke the standing approvals and void the first approvals."""
        with transaction.atomic():
            parked = outbox.withhold_go_aheads(actor=self.actor)
            standing, firsts = standing_approvals.in_force(), list(two_approvals.awaiting_a_second())
            report = f"Go-aheads parked: {parked:,}\nStanding approvals revoked: {standing.count():,}"
            standing_approvals.revoke(standing, actor=self.actor)
            for first in firsts:
                two_approvals.void(first, cause="the database was restored from a backup")
        self.stdout.write(f"{report}\nFirst approvals voided: {len(firsts):,}")
        if parked:
            self.stdout.write(
                "Check the go-aheads at /admin/classification/message/?is_withheld__exact=1&state__exact=parked"
            )
