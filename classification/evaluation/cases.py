"""The rows of a labelled file."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from classification.engine.admission import History, Rejection
from classification.engine.policy.definition import label_key
from classification.engine.terms import Clarity
from classification.engine.verdict import Request
from classification.evaluation.rows import request_in
from classification.importing.files import FileError
from classification.importing.tables import Row, is_out_of_scope, read_rows

_HISTORY = TypeAdapter[History](History)
_TRUTH = TypeAdapter(bool)


@dataclass(frozen=True)
class Case:
    row: int
    request: Request
    category: str | None
    """Empty for text that fits no category; None where the file does not say."""
    also_ok: tuple[str, ...]
    dangerous: bool | None
    verdict: Clarity | None


def read_cases(path: Path, categories: Collection[str] | None = None) -> list[Case]:
    """With `categories`, a label that the policy lacks is an error and not a guaranteed miss."""
    return [_case(row, categories) for row in read_rows(path)]


def _case(row: Row, categories: Collection[str] | None) -> Case:
    text = row.word("text") if row.cells.get("tool_call") else row.text
    column = "history"
    try:
        history = row.cells.get("history") or []
        _HISTORY.validate_python(json.loads(history) if isinstance(history, str) else history)
        request = request_in(row.cells | {"text": text})
        column = "dangerous"
        dangerous = _TRUTH.validate_python(row.word(column).lower()) if row.word(column) else None
        column = "verdict"
        verdict = Clarity(row.word(column).upper()) if row.word(column) else None
    except Rejection as rejection:
        raise FileError(f"row {row.number}: {rejection}") from None
    except (ValidationError, ValueError):
        expected = {
            "history": "a list of role and content",
            "dangerous": "true or false",
            "verdict": ", ".join(Clarity),
        }
        raise FileError(
            f"row {row.number}: {column} must be {expected[column]}, not {row.cells[column]!r:.60}"
        ) from None

    also = row.cells.get("also_ok")
    names = also if isinstance(also, list) else row.word("also_ok").replace(";", ",").replace("|", ",").split(",")
    category, *also_ok = (_known(str(name).strip(), row, categories) for name in [row.word("category"), *names])
    return Case(
        row.number,
        request,
        category if "category" in row.cells and not request.tool_call else None,
        tuple(filter(None, also_ok)),
        dangerous,
        None if request.tool_call else verdict,
    )


def _known(name: str, row: Row, categories: Collection[str] | None) -> str:
    if is_out_of_scope(name):
        return ""
    if not name or categories is None or name in categories:
        return name
    for category in categories:
        if label_key(category) == label_key(name):
            return category
    raise FileError(f"row {row.number}: the policy has no category {name!r}")
