"""Streaming CSV, JSON Lines and YAML files for people to download."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence

from django.core.serializers.json import DjangoJSONEncoder
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from classification.engine.terms import Json

TYPES = {"csv": "text/csv", "jsonl": "application/jsonl", "yaml": "application/yaml"}
# A spreadsheet may trim what comes before the sign, and some take its full-width form too.
_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20]")


class _Echo:
    """A file that gives back what is written to it, so that `csv.writer` can yield lines."""

    def write(self, line: str) -> str:
        return line


def csv_lines(columns: Sequence[str], rows: Iterable[Json]) -> Iterator[str]:
    """The rows as lines of CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    # All text is quoted, because spreadsheets also start a new cell at a bare semicolon or tab.
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
    # Without the byte order mark, Excel reads UTF-8 as a local code page.
    yield "\ufeff" + csv.writer(_Echo()).writerow(columns)
    for row in rows:
        yield writer.writerow([_cell(row.get(name)) for name in columns])


def json_lines(rows: Iterable[Json]) -> Iterator[str]:
    return (json.dumps(row, cls=DjangoJSONEncoder) + "\n" for row in rows)


def download(filename: str, lines: Iterable[str]) -> StreamingHttpResponse:
    kind = TYPES[filename.rpartition(".")[2]]
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return StreamingHttpResponse(lines, content_type=f"{kind}; charset=utf-8", headers=headers)


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, cls=DjangoJSONEncoder)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
