"""`sluice verify_audit`: check that the audit trail is intact."""

import json
import re
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification.audit import chain
from classification.audit.verify import Link, Tampered, verify
from classifier_site.management.base import SluiceCommand


class Command(SluiceCommand):
    help = "Check the audit trail. Exits 1 and names the first bad record, or prints the head to keep for next time."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--head", help="A head printed earlier, or an earlier export: notices a cut or rewritten tail."
        )

    def handle(self, *, head: str | None, **options: Any) -> None:
        earlier = _link(head) if head else None
        try:
            chain.seal_if_sound()
            latest = verify(earlier_head=earlier)
        except Tampered as error:
            raise CommandError(f"The audit trail is not intact: {error}.") from None
        self.stdout.write(f"The audit trail is intact. Head: {latest}")


def _link(head: str) -> Link:
    """Read `--head`, which is either SEQUENCE:SEAL or the path of an export."""
    if found := re.fullmatch(r"(\d+):([0-9a-f]{64})?", head.strip()):
        return Link(int(found[1]), found[2] or "")
    try:
        with Path(head).open(encoding="utf-8-sig") as export:
            records = (json.loads(line) for line in export if line.strip())
            links = (Link(int(record["sequence"]), record["seal"]) for record in records if record["sequence"])
            return max(links, key=lambda link: link.sequence)
    except (OSError, ValueError, KeyError, TypeError, OverflowError):
        raise CommandError(
            "--head takes SEQUENCE:SEAL as verify_audit prints it, or a file from export_audit."
        ) from None
