"""The labels in a row of a labelled file. Training reads them too, so this module needs no database."""

from collections.abc import Collection
from typing import NamedTuple

from pydantic import TypeAdapter

from classification.engine.policy.definition import label_key
from classification.engine.terms import Clarity
from classification.importing.files import FileError
from classification.importing.tables import Row, is_out_of_scope

_TRUTH = TypeAdapter(bool)


class RowLabels(NamedTuple):
    category: str | None
    """Empty for text that fits no category; None where the file does not say."""
    also_ok: tuple[str, ...]
    dangerous: bool | None
    verdict: Clarity | None


def labels_in(row: Row, categories: Collection[str] | None) -> RowLabels:
    """Read a row's labels. With `categories`, any other category is a FileError."""
    column, expected = "dangerous", "true or false"
    try:
        dangerous = _TRUTH.validate_python(row.word(column).lower()) if row.word(column) else None
        column, expected = "verdict", ", ".join(Clarity)
        verdict = Clarity(row.word(column).upper()) if row.word(column) else None
    except ValueError:
        raise FileError(f"row {row.number}: {column} must be {expected}, not {row.cells[column]!r:.60}") from None
    also = row.cells.get("also_ok")
    names = also if isinstance(also, list) else row.word("also_ok").replace(";", ",").replace("|", ",").split(",")
    category, *also_ok = (_known(str(name).strip(), row, categories) for name in [row.word("category"), *names])
    return RowLabels(category if "category" in row.cells else None, tuple(filter(None, also_ok)), dangerous, verdict)


def _known(name: str, row: Row, categories: Collection[str] | None) -> str:
    if is_out_of_scope(name):
        return ""
    if not name or categories is None or name in categories:
        return name
    for category in categories:
        if label_key(category) == label_key(name):
            return category
    raise FileError(f"row {row.number}: the policy has no category {name!r}")
