"""`sluice classify`: judge requests without storing them."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification import actions
from classification.engine import admission
from classification.engine.judge import Engine
from classification.engine.reading.text import shorten
from classification.engine.terms import Json, Tier
from classification.evaluation.rows import request_in
from classification.importing.tables import Row, read_rows
from classification.models import Classification, Client
from classification.policies.active_policies import engine_for
from classification.privacy import stored_rounds
from classification.rounds.result_json import result
from classification.sessions.totals import DryRun
from classifier_site.management.base import SluiceCommand, read, with_progress
from escalation.expert.dry_runs import DryRunExpert

MOST_OPERATIONS = 8
CONTEXT = ("cwd", "root", "repository", "branch", "environment")


class Command(SluiceCommand):
    help = "Judge text or a tool call as a dry run: nothing is stored and no LLM is called."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("text", nargs="?", help="Default: standard input.")
        source = parser.add_mutually_exclusive_group()
        source.add_argument(
            "--file", type=Path, help="A table with a text or tool_call column, or a .txt with one request a line."
        )
        source.add_argument("--shell", metavar="COMMAND", help="Judge an agent's call of this shell command.")
        source.add_argument("--call", metavar="JSON", help='Judge a tool call: {"name": ..., "arguments": {...}}.')
        parser.add_argument("--cwd", help="The folder that the call would run in.")
        parser.add_argument("--root", help="The project's folder. Default: --cwd.")
        parser.add_argument("--repository", help="For house rules that read it, as is --branch.")
        parser.add_argument("--branch")
        parser.add_argument("--environment", help="As a caller would name it, such as production. It only raises risk.")
        parser.add_argument("--client", help="Judge as for this client: its name, environment and first policy.")
        parser.add_argument("--policy")
        parser.add_argument("--json", action="store_true", help="Print one result a line, in input order.")

    def handle(self, *, text: str | None, file: Path | None, policy: str | None, **options: Any) -> None:
        shell = options["shell"]
        call = options["call"] if shell is None else {"name": "shell", "arguments": {"command": shell}}
        has_no_input = not file and text is None and call is None
        if (file and text is not None) or (has_no_input and sys.stdin.isatty()):
            raise CommandError("Give either some text, --shell, --call or --file.")
        typed = {"text": sys.stdin.read() if has_no_input else text, "tool_call": call}
        rows = read(partial(read_rows, may_be_plain=True), file) if file else [Row(1, typed)]
        defaults = {"client": options["client"], "context": {name: options[name] for name in CONTEXT}}
        self.fetch_encoder()
        bound_to = Client.objects.filter(name=options["client"]).values_list("policies", flat=True).first() or [None]
        engine = engine_for(policy or bound_to[0], progress=with_progress)
        expert, series = DryRunExpert(engine, with_progress), DryRun()
        for row in with_progress(rows, "Classifying") if len(rows) > 100 and not sys.stdout.isatty() else rows:
            unsaved = _dry_run(engine, expert, series, defaults | row.cells)
            judged = result(unsaved) | {"classification_id": None}
            self.stdout.write(json.dumps(judged) if options["json"] else _summary(judged, unsaved.text))


def _dry_run(engine: Engine, expert: DryRunExpert, series: DryRun, cells: Json) -> Classification:
    """Judge one row without storing it. An invalid row gets its REJECTED result, so output lines match input rows."""
    unsaved = Classification(text=str(cells.get("text") or ""))
    try:
        request = request_in(cells)
    except admission.Rejection as rejection:
        actions.apply_verdict(unsaved, rejection.as_verdict())
        return unsaved
    unsaved.context = {"history": [vars(turn) for turn in request.history]}
    verdict = stored_rounds.keep(unsaved, series.judge(engine, request), request.tool_call).verdict
    actions.apply_verdict(unsaved, verdict)
    if report := expert.report_on(request, verdict):
        actions.add_ladder_step(unsaved, report.step)
        unsaved.outcome = outcome.as_json() if (outcome := report.outcome_for(unsaved)) else None
    return unsaved


def _summary(judged: Json, text: str) -> str:
    reason = judged.get("escalation_reason") or judged["clarification_trigger"] or judged.get("error_message")
    labels = {
        "category": " + ".join(filter(None, [judged["primary_category"], *judged["secondary_tags"]])),
        "complexity": judged["complexity_level"],
        "risk": judged["risk_level"],
        "confidence": judged["confidence_score"],
        "probability": judged["category_probability"],
    }
    lines = [
        shorten(text, 100),
        judged["state_transition"] + (f" ({reason})" if reason else ""),
        ", ".join(f"{name} {value}" for name, value in labels.items() if value not in (None, "")),
        *(
            f"The expert {step['reason']}: {step['category'] or 'no category'}, probability {step['confidence'] or 0}"
            for step in judged["ladder"]
            if step["tier"] == Tier.EXPERT
        ),
        *(f"{each['risk_level']}: {each['description']}" for each in judged["operations"][:MOST_OPERATIONS]),
        *(
            f"House rule {rule['name']!r}: {rule['then']}"
            for rule in (judged["explanation"] or {}).get("house_rules", ())
        ),
        *judged.get("suggested_questions", ()),
        *(() if judged["outcome"] else judged["suggested_review_actions"]),
    ]
    return "\n  ".join(line if line.isprintable() else ascii(line) for line in [lines[0], *filter(None, lines[1:])])
