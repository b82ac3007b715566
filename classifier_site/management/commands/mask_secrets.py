"""`sluice mask_secrets`: mask what earlier releases stored in clear."""

from typing import Any

from classifier_site.management.base import SluiceCommand
from classifier_site.removal.masking_earlier_rows import mask_all


class Command(SluiceCommand):
    help = "Mask the secrets in the requests that release 1.1.0 and earlier stored. Safe to run beside a server."

    def handle(self, **options: Any) -> None:
        self.stdout.write(f"Went through {mask_all(actor=self.actor):,} records. Earlier backups still hold secrets.")
