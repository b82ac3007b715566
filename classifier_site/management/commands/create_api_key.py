from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification.clients import api_keys
from classification.models import ApiKey, Scope
from classifier_site.management.base import SluiceCommand


class Command(SluiceCommand):
    help = "Create an API key, and its client if that is new. Prints the key, which cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("client")
        parser.add_argument("--scope", action="append", choices=Scope.values, help="Repeatable. Default: submit.")
        parser.add_argument("--per-minute", type=int, default=ApiKey.DEFAULT_PER_MINUTE)

    def handle(self, *, client: str, scope: list[str] | None, per_minute: int, **options: Any) -> None:
        if per_minute < 1:
            raise CommandError("--per-minute must be at least 1.")
        scopes = scope or [Scope.SUBMIT]
        self.stdout.write(api_keys.create_key(client.strip(), scopes=scopes, per_minute=per_minute, actor=self.actor))
