"""`sluice run_expert`: run the expert tier's worker."""

from typing import Any

from django.core.management.base import CommandError

from classifier_site.management.base import SluiceCommand
from escalation.expert import readiness, worker


class Command(SluiceCommand):
    help = "Run the expert tier's worker. `serve` starts it for you."

    def handle(self, **options: Any) -> None:
        if not readiness.is_on():
            raise CommandError("The expert is switched off by SLUICE_EXPERT or SLUICE_ENCODER.")
        worker.run()
