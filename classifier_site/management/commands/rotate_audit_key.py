"""`sluice rotate_audit_key`: encrypt new audit records with a new key."""

from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from classification.audit import keys, trail
from classifier_site.management.base import SluiceCommand


class Command(SluiceCommand):
    help = "Write the audit trail with a new key from now on. Older keys stay in the key file, to read older records."

    def handle(self, **options: Any) -> None:
        if settings.AUDIT_KEYS:
            raise CommandError(
                "The keys come from SLUICE_AUDIT_KEYS. Put a new key first there, and keep the old ones."
            )
        keys.add_key_to_file()
        record = trail.write(trail.Event.AUDIT_KEY_ROTATED, actor=self.actor)
        self.stdout.write(f"Now writing with key {record.key_id}. Back up {settings.AUDIT_KEY_FILE} again.")
