"""Reading tables as people save them: CSV, TSV, JSON Lines, xlsx, or plain text with one request a line."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from classification.engine.admission import MAX_CHARACTERS, UNSTORABLE, is_blank
from classification.engine.terms import Json
from classification.importing.files import MAX_BYTES, FileError, decode, read_bytes

MAX_UNPACKED_BYTES = 4 * MAX_BYTES
HEADER_WITHIN = 20
DELIMITED_SUFFIXES = (".csv", ".tsv")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
REQUEST_COLUMNS = {"text", "tool_call"}
# How a workbook stores a control character, such as the CR of a line break.
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# An array of objects, or a first line that is one object. "[bug] ..." and "{name} is empty" are requests.
_JSON_START = re.compile(r'\s*(\[\s*\{\s*"|\{ *"[^\r\n]*\}[ \t]*([\r\n]|\Z))')

_ALIASES = {
    **dict.fromkeys(("request", "message", "utterance", "example", "query", "clarified_input"), "text"),
    **dict.fromkeys(("label", "intent", "class"), "category"),
}


@dataclass(frozen=True)
class Row:
    number: int
    cells: Json

    def word(self, column: str) -> str:
        """Return a cell as stripped text, or "" if it is empty or missing."""
        value = self.cells.get(column)
        if isinstance(value, dict | list):
            raise FileError(f"row {self.number}: {column} must be a single value")
        text = "" if value is None else str(value).replace("\r\n", "\n").strip()
        if UNSTORABLE.search(text):
            raise FileError(f"row {self.number}: {column} contains NUL or a broken character")
        return text

    @property
    def text(self) -> str:
        text = self.word("text")
        if is_blank(text):
            raise FileError(f"row {self.number}: text is empty")
        if len(text) > MAX_CHARACTERS:
            raise FileError(f"row {self.number}: text is over {MAX_CHARACTERS:,} characters")
        return text


def is_out_of_scope(label: str) -> bool:
    return _column(label) == "out_of_scope"


def read_rows(path: Path, *, may_be_plain: bool = False) -> list[Row]:
    """Read a table, in the format that its suffix names. Raises FileError.

    With `may_be_plain`, a file with no table's suffix has one request a line.
    """
    content, suffix = read_bytes(path), path.suffix.lower()
    is_workbook = content.startswith(b"PK\x03\x04")
    if not (
        rows := list(_from_workbook(content) if is_workbook else _from_text(decode(content), suffix, may_be_plain))
    ):
        raise FileError("has no rows")
    return rows


def _from_text(text: str, suffix: str, may_be_plain: bool) -> Iterator[Row]:
    if suffix in DELIMITED_SUFFIXES:
        return _from_delimited(text)
    if suffix in JSON_SUFFIXES or _JSON_START.match(text):
        return _from_json(text)
    if not may_be_plain or _starts_with_header(text):
        return _from_delimited(text)
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return (Row(number, {"text": line}) for number, line in lines if not is_blank(line))


def _starts_with_header(text: str) -> bool:
    """Whether the first line can only be a header, as in the tab-separated .txt that spreadsheets save."""
    first = io.StringIO(text.lstrip(), newline=None).readline(2000).rstrip()
    columns = _columns(re.split(r"[,;\t|]", first))
    return not REQUEST_COLUMNS.isdisjoint(columns) and ("\t" in first or "category" in columns)


def _from_json(text: str) -> Iterator[Row]:
    lines = enumerate(io.StringIO(text, newline=None), 1)
    number = 1
    try:
        if text.lstrip().startswith("["):
            records = list(enumerate(json.loads(text), 1))
        else:
            records = []
            for number, line in lines:
                records += [(number, json.loads(line.rstrip()))] if line.strip() else []
    except json.JSONDecodeError as error:
        raise FileError(f"line {number + error.lineno - 1}: is not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError) as error:
        raise FileError(f"line {number}: is not valid JSON ({error})") from None
    for number, record in records:
        if not isinstance(record, dict):
            raise FileError(f"row {number}: must be a JSON object")
        yield Row(number, dict(zip(_columns(record), record.values(), strict=True)))


def _from_workbook(content: bytes) -> Iterator[Row]:
    try:
        tables = dict(_sheets(io.BytesIO(content)))
    except FileError:
        raise
    except Exception:  # Damage surfaces as whatever zipfile, zlib, the XML parser or openpyxl trips over first.
        raise FileError("is damaged, or is not an xlsx workbook; save it again as xlsx or CSV") from None
    titles = [title for title, table in tables.items() if _header_of(table)]
    if len(titles) != 1:
        raise FileError(f"needs one sheet with a `text` column, and has {len(titles)}: {', '.join(titles or tables)}")
    return _below_header(tables[titles[0]])


def _sheets(file: io.BytesIO) -> Iterator[tuple[str, list[tuple[int, list[Any]]]]]:
    import openpyxl  # Slow to import, and seldom needed.

    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
        raise FileError(f"is over {MAX_UNPACKED_BYTES // 1_000_000} MB unpacked")
    for sheet in openpyxl.load_workbook(file, data_only=True, read_only=True).worksheets:
        # Otherwise one formatted cell in the far corner pads every row to the sheet's full width.
        sheet.reset_dimensions()
        yield sheet.title, [(number, list(map(_unescaped, row))) for number, row in enumerate(sheet.values, 1)]


def _unescaped(cell: Any) -> Any:
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), cell) if isinstance(cell, str) else cell


def _from_delimited(text: str) -> Iterator[Row]:
    # The separator is whichever one makes a header of some early row; of several, the one that makes the widest.
    start = list(io.StringIO(text, newline=None))[:HEADER_WITHIN]
    headers = {
        sep: _header_of(
            enumerate((next(csv.reader([line[:2000]], delimiter=sep, skipinitialspace=True)) for line in start), 1)
        )
        for sep in ",;\t|"
    }
    separator = max(headers, key=lambda sep: len((headers[sep] or (0, []))[1]))
    return _below_header(list(_records(text, separator)))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Strict, so that an unclosed quote is an error and does not swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, record in enumerate(reader, 1):
            yield number, record
    except csv.Error as error:
        raise FileError(f"row {number + 1}: {error}; check its quotation marks") from None


def _header_of(table: Iterable[tuple[int, Sequence[Any]]]) -> tuple[int, list[str]] | None:
    """Find the header among a table's first rows, and return its row number and column names."""
    headers, widest_above = [], 0
    for number, record in islice(table, HEADER_WITHIN):
        columns, names = _columns(record), list(filter(None, map(_column, record)))
        # Rows above the header are dropped, so a request such as "Example" among others must not pass for one.
        is_unmistakable = "category" in columns or not REQUEST_COLUMNS.isdisjoint(names) or len(names) > widest_above
        if is_unmistakable and not REQUEST_COLUMNS.isdisjoint(columns):
            headers.append((number, columns))
        widest_above = max(widest_above, len(names))
    # A title such as "Example" can pass for a header of one column, so a row that also has labels comes first.
    return next((header for header in headers if "category" in header[1]), next(iter(headers), None))


def _below_header(table: Sequence[tuple[int, Sequence[Any]]]) -> Iterator[Row]:
    header = _header_of(table)
    if header is None:
        raise FileError(f"has no header with a `text` column in its first {HEADER_WITHIN} rows")
    start, columns = header
    if repeated := [name for name in ("text", "category") if columns.count(name) > 1]:
        raise FileError(f"row {start}: there are two {repeated[0]} columns")
    width = max(position for position, name in enumerate(columns, 1) if name)
    for number, record in table[start:]:
        filled = [position for position, cell in enumerate(record, 1) if cell is not None and not is_blank(str(cell))]
        if filled and filled[-1] > width:
            raise FileError(
                f"row {number}: has more cells than the header; put quotation marks round text with a separator in it"
            )
        is_header_again = len(filled) > 1 and _columns(record) == columns
        if filled and not is_header_again:
            yield Row(number, dict(zip(columns, [*record, *[None] * len(columns)], strict=False)))


def _columns(names: Iterable[Any]) -> list[str]:
    """Normalise column names. An alias such as `label` becomes `category`, unless that column exists too."""
    columns = [_column(name) for name in names]
    return [name if _ALIASES.get(name, name) in columns else _ALIASES.get(name, name) for name in columns]


def _column(name: Any) -> str:
    return re.sub(r"[\W_]+", "_", "" if name is None else str(name)[:100].lower()).strip("_")
