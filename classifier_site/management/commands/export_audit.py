"""`sluice export_audit`: write out the decrypted audit trail."""

import json
from datetime import date
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification.audit import chain, trail
from classification.common.streaming import streamed
from classification.models import AuditRecord
from classifier_site.management.base import SluiceCommand


class Command(SluiceCommand):
    help = "Write the decrypted audit trail to stdout as JSON Lines, in chain order. The last line is the head."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--since", type=date.fromisoformat, metavar="YYYY-MM-DD")

    def handle(self, *, since: date | None, **options: Any) -> None:
        trail.write(trail.Event.EXPORT, actor=self.actor, what="audit trail", since=since)
        chain.seal_if_sound()
        records = AuditRecord.objects.exclude(sequence=None).order_by("sequence")
        unreadable = 0
        for content in trail.opened(streamed(records.filter(timestamp__date__gte=since) if since else records)):
            unreadable += "unreadable" in content
            self.stdout.write(json.dumps(content))
        if unreadable:
            raise CommandError(f"{unreadable} records could not be read. Run verify_audit.")
