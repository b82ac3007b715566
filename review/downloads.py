"""Files that people download."""

import json
from collections.abc import Iterable, Iterator

from defusedcsv import csv
from django.core.serializers.json import DjangoJSONEncoder
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from classification.engine.terms import Json


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(rows: Iterable[Json]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    writer = csv.writer(_Echo())
    for number, row in enumerate(rows):
        if number == 0:
            # Without the byte order mark, Excel reads UTF-8 as a local code page.
            yield "\ufeff" + writer.writerow(row)
        yield writer.writerow([_cell(value) for value in row.values()])


def json_lines(rows: Iterable[Json]) -> Iterator[str]:
    return (json.dumps(row, cls=DjangoJSONEncoder) + "\n" for row in rows)


def download(filename: str, lines: Iterable[str]) -> StreamingHttpResponse:
    kind = "text/csv" if filename.endswith(".csv") else "application/jsonl"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return StreamingHttpResponse(lines, content_type=f"{kind}; charset=utf-8", headers=headers)


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False, cls=DjangoJSONEncoder) if isinstance(value, dict | list) else value
