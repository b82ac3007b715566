"""The rows of a labelled file."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from classification.engine.admission import History, Rejection
from classification.engine.terms import Clarity
from classification.engine.verdict import Request
from classification.evaluation.row_labels import labels_in
from classification.evaluation.rows import request_in
from classification.importing.files import FileError
from classification.importing.tables import Row, read_rows

_HISTORY = TypeAdapter[History](History)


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
    """Read a labelled file. With `categories`, a row that is labelled with any other is an error."""
    return [_case(row, categories) for row in read_rows(path)]


def _case(row: Row, categories: Collection[str] | None) -> Case:
    text = row.word("text") if row.cells.get("tool_call") else row.text
    history = row.cells.get("history") or []
    try:
        _HISTORY.validate_python(json.loads(history) if isinstance(history, str) else history)
        request = request_in(row.cells | {"text": text})
    except Rejection as rejection:
        raise FileError(f"row {row.number}: {rejection}") from None
    except ValueError:
        raise FileError(f"row {row.number}: history must be a list of role and content, not {history!r:.60}") from None
    labels = labels_in(row, categories)
    if request.tool_call:
        labels = labels._replace(category=None, verdict=None)
    return Case(row.number, request, *labels)
