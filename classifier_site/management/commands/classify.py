import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from classification import actions
from classification.engine import admission
from classification.engine.judge import Engine
from classification.engine.reading.text import shorten
from classification.engine.terms import Json
from classification.engine.verdict import Request
from classification.engines import engine_for
from classification.importing import Row, read_rows
from classification.models import Classification
from classification.results import result
from classifier_site.management.base import SluiceCommand, read, with_progress


class Command(SluiceCommand):
    help = "Classify text as a dry run: nothing is stored and no LLM is called."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("text", nargs="?", help="Default: standard input.")
        parser.add_argument("--file", type=Path, help="A table with a text column, or one request a line.")
        parser.add_argument("--policy")
        parser.add_argument("--json", action="store_true", help="Print one result a line, in input order.")

    def handle(self, *, text: str | None, file: Path | None, policy: str | None, **options: Any) -> None:
        if (file and text is not None) or (not file and text is None and sys.stdin.isatty()):
            raise CommandError("Give either some text or --file.")
        rows = read(read_rows, file) if file else [Row(1, {"text": sys.stdin.read() if text is None else text})]
        self.fetch_encoder()
        engine = engine_for(policy, progress=with_progress)
        for row in with_progress(rows, "Classifying") if len(rows) > 100 and not sys.stdout.isatty() else rows:
            judged = _dry_run(engine, row)
            self.stdout.write(json.dumps(judged) if options["json"] else _summary(judged, row))


def _dry_run(engine: Engine, row: Row) -> Json:
    """A row that cannot be admitted gets its REJECTED result, so output lines match input rows."""
    try:
        history = row.cells.get("history")
        submission = admission.admit(
            {"text": row.cells.get("text"), "history": history if isinstance(history, list) else None}
        )
        verdict = engine.judge(Request(submission.clarified_input, history=admission.turns(submission.history)))
    except admission.Rejection as rejection:
        verdict = rejection.as_verdict()
    unsaved = Classification()
    actions.apply_verdict(unsaved, verdict)
    return result(unsaved) | {"classification_id": None}


def _summary(judged: Json, row: Row) -> str:
    reason = judged.get("escalation_reason") or judged["clarification_trigger"] or judged.get("error_message")
    labels = {
        "category": " + ".join(filter(None, [judged["primary_category"], *judged["secondary_tags"]])),
        "complexity": judged["complexity_level"],
        "risk": judged["risk_level"],
        "confidence": judged["confidence_score"],
        "probability": judged["category_probability"],
    }
    lines = [
        ascii(text) if not (text := shorten(str(row.cells.get("text") or ""), 100)).isprintable() else text,
        judged["state_transition"] + (f" ({reason})" if reason else ""),
        ", ".join(f"{name} {value}" for name, value in labels.items() if value not in (None, "")),
        *judged.get("suggested_questions", ()),
        *judged.get("suggested_review_actions", ()),
    ]
    return "\n  ".join([lines[0], *filter(None, lines[1:])])
