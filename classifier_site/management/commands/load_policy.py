from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification.engines import definition_of
from classification.importing import read_config, read_examples
from classification.policy_versions import load_policy
from classifier_site.management.base import SluiceCommand, read, with_progress


class Command(SluiceCommand):
    help = "Store, fit and activate a new version of a policy. A part left out carries over from the active version."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--examples", type=Path, help="CSV, TSV, JSON Lines or xlsx, with text and category columns."
        )
        parser.add_argument("--config", type=Path, help="YAML or JSON.")
        parser.add_argument("--no-activate", action="store_true", help="Store it to preview in the console first.")

    def handle(
        self, *, name: str, examples: Path | None, config: Path | None, no_activate: bool, **options: Any
    ) -> None:
        if not examples and not config:
            raise CommandError("Give --examples, --config or both.")
        rows = read(read_examples, examples) if examples else None
        settings = read(read_config, config) if config else None
        self.fetch_encoder()
        version = load_policy(
            name.strip(),
            config=settings,
            examples=rows,
            actor=self.actor,
            activate_now=not no_activate,
            progress=with_progress,
        )
        definition = definition_of(version)
        for key in definition.retired_keys:
            self.stderr.write(f"Notice: {key} has no effect. The trained model does the work that it tuned.")
        self.stdout.write(
            f"{'Stored' if no_activate else 'Activated'} {version}: "
            f"{len(definition.policy.categories)} categories, {len(definition.examples):,} examples."
        )
