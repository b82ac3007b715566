"""`sluice create_token`: give a person a token for the decision API."""

from typing import Any

from django.core.management.base import CommandParser

from classifier_site.management.base import SluiceCommand, person_named
from review.accounts import tokens


class Command(SluiceCommand):
    help = "Create a personal token for the decision API. Prints the token, which cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--name", default="", help="What it is for.")
        parser.add_argument("--days", type=int, help="How long it lasts. Default: until it is revoked.")

    def handle(self, *, user: str, name: str, days: int | None, **options: Any) -> None:
        self.stdout.write(tokens.create(person_named(user), name=name, days=days, actor=self.actor))
