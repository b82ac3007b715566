"""`sluice create_api_key`: give a client a key."""

from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from classification.clients import api_keys
from classification.clients.bindings import configure_client
from classification.models import ApiKey, KeyScope
from classifier_site.management.base import SluiceCommand, person_named


class Command(SluiceCommand):
    help = "Create an API key, and its client if that is new. Prints the key, which cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("client")
        parser.add_argument("--scope", action="append", choices=KeyScope.values, help="Repeatable. Default: submit.")
        parser.add_argument("--per-minute", type=int, default=ApiKey.DEFAULT_PER_MINUTE)
        parser.add_argument("--for", dest="user", help="Make it this person's key. They are then its requester.")
        parser.add_argument("--days", type=int, help="How long it lasts. Default: until it is revoked.")
        binding = parser.add_argument_group("binding", "These change the client, and so apply to all of its keys.")
        binding.add_argument(
            "--policy",
            action="append",
            dest="policies",
            metavar="NAME",
            help="Repeatable. The client may name only these, and gets the first when it names none.",
        )
        binding.add_argument("--environment", metavar="NAME", help="What its calls act on: production, sandbox, ...")

    def handle(self, *, client: str, scope: list[str] | None, per_minute: int, **options: Any) -> None:
        if per_minute < 1:
            raise CommandError("--per-minute must be at least 1.")
        person = None if options["user"] is None else person_named(options["user"])
        binding = {name: options[name] for name in ("policies", "environment") if options[name] is not None}
        with transaction.atomic():
            if binding:
                configure_client(client.strip(), actor=self.actor, **binding)
            secret = api_keys.create_key(
                client.strip(),
                scopes=scope or [KeyScope.SUBMIT],
                per_minute=per_minute,
                person=person,
                days=options["days"],
                actor=self.actor,
            )
        self.stdout.write(secret)
