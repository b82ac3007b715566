"""`sluice evaluate`: score a policy on a labelled file."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.console import Console
from rich.table import Table

from classification.engine.reading.text import shorten
from classification.engine.terms import Json
from classification.evaluation.cases import read_cases
from classification.evaluation.report import by_target, report
from classification.evaluation.run import judge_all
from classification.policies.active_policies import engine_for
from classifier_site.management.base import SluiceCommand, read, with_progress
from escalation.expert.dry_runs import DryRunExpert
from escalation.llm import client
from escalation.llm.evaluating import with_llm


class Command(SluiceCommand):
    help = "Score a labelled file and list the misses. Labels: category, also_ok, dangerous, verdict."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--policy")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--llm", action="store_true", help="Put unsure verdicts to the LLM, as a server would.")
        parser.add_argument(
            "--confidence-threshold", type=float, default=0.0, help="For the ambiguity gate. Default: 0."
        )

    def handle(self, *, file: Path, policy: str | None, confidence_threshold: float, **options: Any) -> None:
        if options["llm"] and not client.is_configured():
            raise CommandError("--llm needs SLUICE_LLM_BASE_URL and SLUICE_LLM_MODEL.")
        self.fetch_encoder()
        engine = engine_for(policy, progress=with_progress)
        cases = read(partial(read_cases, categories=engine.policy.categories), file)
        judged = judge_all(engine, with_progress(cases, "Evaluating"), confidence_threshold=confidence_threshold)
        expert = DryRunExpert(engine, with_progress)
        judged = [expert.after(one) for one in judged]
        targets = by_target(judged, engine.policy)
        if options["llm"]:
            judged = [with_llm(one, engine) for one in with_progress(judged, "Asking the LLM")]
        analysis = report(judged) | {"targets": targets}
        self.stdout.write(json.dumps(analysis) if options["json"] else _as_tables(analysis))


def _as_tables(analysis: Json) -> str:
    console = Console(markup=False, highlight=False, emoji=False, width=140)

    def table(title: str, headers: list[str], rows: list[list[Any]]) -> None:
        if rows:
            grid = Table(*headers, title=title, title_justify="left", box=None)
            for row in rows:
                grid.add_row(*map(str, row))
            console.print(grid, "")

    with console.capture() as captured:
        rates = [[name.replace("_", " "), _share(share)] for name, share in analysis["rates"].items()]
        table(f"{analysis['rows']} rows", ["Measure", "Share (95% interval)"], rates)
        categories = [[name, _share(c["precision"]), _share(c["recall"])] for name, c in analysis["categories"].items()]
        table("Categories", ["Category", "Precision", "Recall"], categories)
        if calibration := analysis["calibration"]:
            bands = [
                [f"{b['from']}-{b['to']}", f"{b['claimed']:.1%}", _share(b["right"])] for b in calibration["bands"]
            ]
            table(
                f"Calibration: expected error {calibration['expected_error']:.1%}",
                ["Probability", "Claimed", "Right"],
                bands,
            )
        targets = [
            [f"{row['target']:.0%}", f"{row['threshold']:.2f}", f"{row['routed']:.1%}", _estimate(row["error"])]
            for row in analysis["targets"]
        ]
        table("With each target error", ["Target", "Threshold", "Routed", "Wrong among the routed"], targets)
        table("What the expert did", ["Report", "Requests"], [list(pair) for pair in analysis["expert"].items()])
        table("What the LLM did", ["Report", "Requests"], [list(pair) for pair in analysis["llm"].items()])
        misses = [[m["row"], m["kind"], m["expected"], m["got"], shorten(m["text"], 70)] for m in analysis["misses"]]
        table("Misses", ["Row", "Kind", "Expected", "Got", "Text"], misses)
    return captured.get()


def _share(share: Json) -> str:
    return f"{_estimate(share)}, {share['count']} of {share['of']}" if share["of"] else "-"


def _estimate(share: Json) -> str:
    return "-" if share["value"] is None else f"{share['value']:.1%} ({share['low']:.0%}-{share['high']:.0%})"
