"""`sluice add_destination`: push a queue to a webhook."""

from typing import Any

from django.core.management.base import CommandParser

from classification.handoff.destinations import set_destination
from classification.models import Queue
from classifier_site.management.base import SluiceCommand


class Command(SluiceCommand):
    help = (
        "Push a queue to a URL, in place of any earlier one. Prints the new signing secret. "
        "If the URL is the same, the old secret signs too for another day."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("url")

    def handle(self, *, queue: str, url: str, **options: Any) -> None:
        self.stdout.write(set_destination(queue, url, actor=self.actor).secret)
