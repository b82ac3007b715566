"""`sluice apply`: make teams, policies, clients and destinations match a YAML file."""

import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classifier_site.installation.applying import ApplyReport, apply
from classifier_site.installation.file import read_installation
from classifier_site.management.base import SluiceCommand, read, with_progress
from classifier_site.setup import is_from_an_earlier_release

DIFFERS, FAILED = 1, 2


class Command(SluiceCommand):
    help = (
        "Make teams, policies, clients and destinations match a YAML file, in one transaction. "
        "Whatever the file leaves out stays as it is."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--check", action="store_true", help="Change nothing. Print the difference, and exit 1 if there is one."
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except CommandError as error:
            raise CommandError(str(error), returncode=FAILED) from None

    def prepare(self, options: dict[str, Any]) -> None:
        # A check often runs in CI, whose Sluice may be newer than the servers that use this database.
        if options["check"] and is_from_an_earlier_release():
            raise CommandError(
                "The database is from an earlier release, and --check changes nothing. Upgrade it first."
            )
        super().prepare(options)

    def handle(self, *, file: Path, check: bool, **options: Any) -> None:
        report = read(lambda path: self._apply(path, dry_run=check), file)
        for change in report.changes:
            self.stdout.write(str(change))
        for rule in report.console_rules:
            self.stdout.write(f"! {rule.key}: {rule.detail}")
        if report.console_rules:
            self.stdout.write(
                "A rule marked ! was made in the console, and stays in force. Copy it into the policy's config, "
                "or drop it with `load_policy NAME --drop-rule RULE`."
            )
        for notice in report.notices:
            self.stderr.write(f"Notice: {notice}")
        if check and (report.changes or report.console_rules):
            sys.exit(DIFFERS)
        self.stdout.write("Applied." if report.changes else "Nothing to change.")

    def _apply(self, path: Path, *, dry_run: bool) -> ApplyReport:
        installation = read_installation(path)
        if installation.policies:
            self.fetch_encoder()
        return apply(installation, dry_run=dry_run, actor=self.actor, progress=with_progress)
