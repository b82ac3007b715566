"""`sluice create_user`: add a person who can sign in."""

import getpass
import os
import sys
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classifier_site.management.base import SluiceCommand
from review.accounts.people import Role, create_user


class Command(SluiceCommand):
    help = "Create a person who can sign in. The password comes from a prompt, or from SLUICE_PASSWORD."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", action="append", required=True, choices=Role.values, help="Repeatable.")
        parser.add_argument(
            "--identity", action="append", default=[], help="How clients name this person as requester."
        )
        parser.add_argument("--team", action="append", default=[], help="Repeatable. A new team is created.")
        parser.add_argument("--slack-id", default="", help="Their Slack member ID, which lets them decide there.")
        parser.add_argument("--email", default="", help="Where alerts about urgent items go.")

    def handle(
        self, *, name: str, role: list[str], identity: list[str], team: list[str], email: str, **options: Any
    ) -> None:
        password = os.environ.get("SLUICE_PASSWORD") or self._ask_for_password()
        create_user(
            name,
            password=password,
            roles=role,
            identities=identity,
            teams=team,
            email=email,
            slack_id=options["slack_id"],
            actor=self.actor,
        )
        self.stdout.write(f"Created {name} ({', '.join(role)}).")

    def _ask_for_password(self) -> str:
        if not sys.stdin.isatty():
            raise CommandError("There is no terminal to ask for a password on. Set SLUICE_PASSWORD.")
        password = getpass.getpass("Password: ")
        if password != getpass.getpass("Password again: "):
            raise CommandError("The passwords differ.")
        return password
