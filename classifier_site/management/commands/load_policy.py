"""`sluice load_policy`: store a new version of a policy from files, and print what it changes."""

from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification.clients.lockouts import locked_out_by
from classification.engine.policy.loosening import loosened_keys
from classification.engine.policy.schema import Example
from classification.importing.configs import read_config
from classification.importing.examples import read_examples
from classification.policies.active_policies import active_version, default_above, definition_of
from classification.policies.differences import differences
from classification.policies.policy_versions import exists, load_policy
from classifier_site.management.base import SluiceCommand, read, with_progress


class Command(SluiceCommand):
    help = "Store, fit and activate a new version of a policy. A part left out carries over from the active version."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--examples", type=Path, help="CSV, TSV, JSON Lines or xlsx, with text and category columns."
        )
        parser.add_argument(
            "--add", action="store_true", help="Keep the present examples too. Exported labels are always added."
        )
        parser.add_argument("--config", type=Path, help="YAML or JSON.")
        parser.add_argument(
            "--drop-rule",
            action="append",
            default=[],
            metavar="RULE",
            help="Remove a house rule that was made in the console. Otherwise those carry over.",
        )
        parser.add_argument("--no-activate", action="store_true", help="Store it to preview in the console first.")

    def handle(
        self,
        *,
        name: str,
        examples: Path | None,
        config: Path | None,
        drop_rule: list[str],
        no_activate: bool,
        add: bool,
        **options: Any,
    ) -> None:
        if not examples and not config and not drop_rule:
            raise CommandError("Give --examples, --config or --drop-rule.")
        if add and not examples:
            raise CommandError("--add needs --examples.")
        current = active_version(name.strip())
        present = [Example(*fields) for fields in current.examples]
        rows = read(partial(read_examples, present=present, add=add), examples) if examples else None
        settings = read(read_config, config) if config else None
        self.fetch_encoder()
        version = load_policy(
            current.name,
            config=settings,
            examples=rows,
            dropped_rules=drop_rule,
            actor=self.actor,
            activate_now=not no_activate,
            progress=with_progress,
        )
        for rule in version.console_rules if config else ():
            self.stderr.write(
                f"Notice: The rule “{rule}” was made in the console, and is kept. "
                "Copy it into the config, or remove it with --drop-rule."
            )
        if version.version == current.version:
            self.stdout.write(f"Nothing differs from {current}, which stays active.")
            return
        for difference in differences(current, version) if exists(current) else ():
            self.stdout.write(str(difference))
        definition = definition_of(version)
        if (default := default_above(version.name)) and (loosened := loosened_keys(definition.policy, default)):
            self.stderr.write(
                f"Notice: {version} loosens {', '.join(loosened)}, so it serves only clients that are bound to it. "
                f"Bind one in the admin, or with `create_api_key CLIENT --policy {version.name}`."
            )
        for client, policy in locked_out_by(version):
            self.stderr.write(f"Notice: {client.name} has been using {policy}, and is refused it until it is bound.")
        before = definition_of(current).policy.categories if current.pk else {}
        if lost := [category for category in before if category not in definition.policy.categories]:
            self.stderr.write(
                f"Notice: {version} lacks these categories of v{current.version}: {', '.join(lost)}. "
                f"To go back, activate v{current.version} under Policies. To keep present examples, load with --add."
            )
        self.stdout.write(
            f"{'Stored' if no_activate else 'Activated'} {version}: "
            f"{len(definition.policy.categories)} categories, {len(definition.examples):,} examples."
        )
