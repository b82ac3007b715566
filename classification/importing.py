"""Reading example files as people save them: CSV, TSV, JSON Lines, xlsx, or plain text with one request a line."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chardet
import yaml

from classification.engine.admission import MAX_CHARACTERS, UNSTORABLE, Rejection, check_storable, is_blank
from classification.engine.policy.definition import OFF_TOPIC, label_key
from classification.engine.policy.schema import Example
from classification.engine.terms import Json

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 4 * MAX_BYTES
HEADER_WITHIN = 20
# One code page for each script: a few accents in English text are too little to tell Latin code pages apart.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
]

# The Markdown fence that comes with a table copied from a chat.
_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")
# How a workbook stores a control character, such as the CR of a line break.
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f])_")

_ALIASES = {
    **dict.fromkeys(("request", "message", "utterance", "example", "query", "clarified_input"), "text"),
    **dict.fromkeys(("label", "intent", "class"), "category"),
}


class FileError(ValueError):
    pass


@dataclass(frozen=True)
class Row:
    number: int
    cells: Json

    def word(self, column: str) -> str:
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


def read_examples(path: Path) -> list[Example]:
    return examples_in(read_rows(path))


def examples_in(rows: Iterable[Row]) -> list[Example]:
    """A row with no category is an error: forgetting one is likelier than meaning it. `out_of_scope` says so."""
    examples = []
    spellings: dict[str, str] = {}
    for row in rows:
        text, name = row.text, " ".join(row.word("category").split())
        if not name:
            problem = "category is empty" if "category" in row.cells else "there is no category column"
            raise FileError(f"row {row.number}: {problem}")
        label = spellings.setdefault(label_key(name), name)
        is_private = row.word("private").lower() not in ("", "false", "no", "0")
        examples.append(Example(text, OFF_TOPIC if is_out_of_scope(label) else label, is_private))
    return examples


def is_out_of_scope(label: str) -> bool:
    return _column(label) == "out_of_scope"


def read_config(path: Path) -> Json:
    try:
        config = _json_or_yaml(_decode(_read(path)))
        check_storable(config := json.loads(json.dumps(config, default=str)))
    except (yaml.YAMLError, Rejection, TypeError, ValueError, RecursionError) as error:
        raise FileError(" ".join(str(error).split())) from None
    if config is None:
        # Loading it would silently drop the active version's house rules.
        raise FileError("is empty; to clear the config, write {}")
    if not isinstance(config, dict):
        raise FileError("must be a YAML or JSON mapping, such as `extends: default`")
    return config


def _json_or_yaml(text: str) -> Any:
    # YAML is not quite a superset of JSON: it refuses tabs, and splits an escaped emoji in two.
    try:
        return json.loads(text, object_pairs_hook=_object_without_repeats)
    except json.JSONDecodeError:
        return yaml.load(text, _YamlWithoutRepeats)


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    _refuse_repeats(key for key, _ in pairs)
    return dict(pairs)


class _YamlWithoutRepeats(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        _refuse_repeats(key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode) and key.value != "<<")
        return node


def _refuse_repeats(keys: Iterable[str]) -> None:
    """Both parsers keep only the last of two equal keys, which would drop house rules without a word."""
    if repeated := [key for key, count in Counter(keys).items() if count > 1]:
        raise FileError(f"has the key {repeated[0]!r} twice")


def read_rows(path: Path) -> list[Row]:
    content = _read(path)
    if content.startswith(b"PK\x03\x04"):
        rows = list(_from_workbook(content))
    elif _is_json(text := _decode(content), path.suffix.lower()):
        rows = list(_from_json(text))
    else:
        rows = list(_from_delimited(text, may_be_plain=path.suffix.lower() not in (".csv", ".tsv", ".jsonl")))
    if not rows:
        raise FileError("has no rows")
    return rows


def _is_json(text: str, suffix: str) -> bool:
    if suffix in (".json", ".jsonl") and "{" in text:
        return True
    return text.lstrip().startswith(("{", "[")) and suffix not in (".csv", ".tsv")


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise FileError(f"is over {MAX_BYTES // 1_000_000} MB")
    return content


def _decode(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
    try:
        return _FENCE.sub("", content.decode(found["encoding"] or "utf-8"))
    except UnicodeError:
        raise FileError("is not text in an encoding that Sluice reads; save it as CSV (UTF-8) or xlsx") from None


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


def _from_delimited(text: str, *, may_be_plain: bool) -> Iterator[Row]:
    # The separator is whichever one makes a header of some early row; of several, the one that makes the widest.
    start = list(io.StringIO(text, newline=None))[:HEADER_WITHIN]
    headers = {
        sep: _header_of(
            enumerate((next(csv.reader([line[:2000]], delimiter=sep, skipinitialspace=True)) for line in start), 1)
        )
        for sep in ",;\t|"
    }
    separator = max(headers, key=lambda sep: len((headers[sep] or (0, []))[1]))
    if headers[separator]:
        return _below_header(list(_records(text, separator)))
    if not may_be_plain:
        raise FileError(f"has no header with a `text` column in its first {HEADER_WITHIN} rows")
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return (Row(number, {"text": line}) for number, line in lines if not is_blank(line))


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
    early = [(number, _columns(record)) for (number, record), _ in zip(table, range(HEADER_WITHIN), strict=False)]
    # A title such as "Example" can pass for a header of one column, so a row that also has labels comes first.
    headers = [(number, columns) for number, columns in early if not {"text", "tool_call"}.isdisjoint(columns)]
    return next((header for header in headers if "category" in header[1]), next(iter(headers), None))


def _below_header(table: Sequence[tuple[int, Sequence[Any]]]) -> Iterator[Row]:
    header = _header_of(table)
    if header is None:
        raise FileError("has no header with a `text` column")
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
        if filled and _columns(record) != columns:
            yield Row(number, dict(zip(columns, [*record, *[None] * len(columns)], strict=False)))


def _columns(names: Iterable[Any]) -> list[str]:
    columns = [_column(name) for name in names]
    return [name if _ALIASES.get(name, name) in columns else _ALIASES.get(name, name) for name in columns]


def _column(name: Any) -> str:
    return re.sub(r"[\W_]+", "_", "" if name is None else str(name)[:100].lower()).strip("_")
