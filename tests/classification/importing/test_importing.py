import json
import zipfile

import openpyxl
import pytest

from classification.engine.policy.schema import Example
from classification.evaluation.cases import read_cases
from classification.importing.configs import read_config
from classification.importing.examples import read_examples
from classification.importing.files import FileError
from classification.importing.tables import read_rows

ROWS = [("Where's my café order, please?", "delivery"), ('It says "refunded"; it isn\'t', "billing")]
EXPECTED = [Example(*row) for row in ROWS]


def table(separator, header=("text", "category"), end="\n"):
    quoted = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in ROWS]
    return "".join(separator.join(row) + end for row in [header, *quoted])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", table(",").encode()),
        ("excel.csv", table(";", end="\r\n").encode("utf-8-sig")),
        ("windows.csv", table(",").encode("cp1252")),
        ("unicode.txt", table("\t").encode("utf-16")),
        ("mac.csv", table("|", end="\r").encode()),
        ("fenced.csv", f"```csv\n{table(',')}```\n".encode()),
        ("headers.tsv", table("\t", header=(" Text ", "LABEL")).encode()),
        ("title.csv", ("Support examples, March;;\n;;\n\n" + table(";", end=";\n\n")).encode()),
        ("lines.jsonl", "\r\n\r\n".join(json.dumps({"Text": t, "Category": c}) for t, c in ROWS).encode("utf-8-sig")),
        ("array.json", json.dumps([{"text": t, "intent": c} for t, c in ROWS], indent=2).encode()),
    ],
)
def test_a_file_gives_the_same_examples_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_examples(tmp_path / name) == EXPECTED


def test_a_workbook_is_read_from_whichever_sheet_has_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Examples"], [], [None, "Category", "Text"], *[[None, c, t] for t, c in ROWS]]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read_examples(tmp_path / "book.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I was charged €5 twice", "utf-8"),
        ("I was charged €5 twice", "cp1252"),
        ("A naïve note from señor Müller", "cp1252"),
        ("Send it to José", "cp1252"),
        ("Store it at 25°C", "cp1252"),
        ("缆蛋堵蕾", "utf-8"),
        ("Где мой заказ? Он опаздывает на неделю", "cp1251"),
        ("荷物がまだ届いていません", "cp932"),
        ("The log says \x1b[31mfailed\x1b[0m", "utf-8"),
    ],
)
def test_a_single_row_beyond_ascii_is_read_as_written(tmp_path, text, encoding):
    (tmp_path / "f.csv").write_bytes(f"text,category\n{text},billing\n".encode(encoding))
    assert read_examples(tmp_path / "f.csv") == [Example(text, "billing")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_encoding_is_told_from_all_of_a_file(tmp_path, encoding):
    content = "text,category\n" + "Reset my password,account\n" * 15_000 + "I was charged €5 twice,billing\n"
    (tmp_path / "f.csv").write_bytes(content.encode(encoding))
    assert read_examples(tmp_path / "f.csv")[-1].text == "I was charged €5 twice"


def workbook(path, text, *, damage=lambda name, content: content):
    book = openpyxl.Workbook()
    book.active.append(["text", "category"])
    book.active.append([text, "billing"])
    book.active["XFD5000"].number_format = "0.00"
    book.save(path)
    with zipfile.ZipFile(path) as whole:
        parts = {name: damage(name, whole.read(name)) for name in whole.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as damaged:
        for name, content in parts.items():
            damaged.writestr(name, content)
    return path


def test_a_line_break_in_a_workbook_is_a_line_break(tmp_path):
    path = workbook(tmp_path / "f.xlsx", "Charged twice_x000D_\nfor row_x0041_id")
    assert read_examples(path) == [Example("Charged twice\nfor row_x0041_id", "billing")]


@pytest.mark.parametrize("part", ["sheet1.xml", "workbook.xml", "styles.xml", "[Content_Types].xml"])
def test_a_workbook_with_a_damaged_part_is_refused(tmp_path, part):
    path = workbook(tmp_path / "f.xlsx", "a", damage=lambda name, xml: xml[:-40] if name.endswith(part) else xml)
    with pytest.raises(FileError, match="is damaged"):
        read_examples(path)


def test_a_workbook_that_is_cut_short_or_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    path = workbook(tmp_path / "f.xlsx", "a")
    monkeypatch.setattr("classification.importing.tables.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(FileError, match="unpacked"):
        read_examples(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(FileError, match="is damaged"):
        read_examples(path)


def test_a_labelled_row_without_text_is_refused_for_that(tmp_path):
    (tmp_path / "f.csv").write_text("text,category\n,billing\n")
    with pytest.raises(FileError, match="row 2: text is empty"):
        read_cases(tmp_path / "f.csv")


def test_a_json_config_is_read_as_json(tmp_path):
    (tmp_path / "c.json").write_text('{\n\t"thresholds": {"confidence": 8E-1},\n\t"note": "\\ud83d\\udce6"\n}')
    assert read_config(tmp_path / "c.json") == {"thresholds": {"confidence": 0.8}, "note": "📦"}


def test_a_category_is_one_category_in_any_case(tmp_path):
    (tmp_path / "f.csv").write_text("text,category\none,Billing\ntwo,billing \nthree,billing.\nfour,\uff42illing\n")
    assert {example.label for example in read_examples(tmp_path / "f.csv")} == {"Billing"}


def requests_in(path, content):
    path.write_text(content)
    return [row.text for row in read_rows(path, may_be_plain=True)]


def test_plain_text_is_one_request_a_line(tmp_path):
    (tmp_path / "f.txt").write_text("Fix it, please\n\nShip it\n")
    rows = read_rows(tmp_path / "f.txt", may_be_plain=True)
    assert [(row.number, row.text) for row in rows] == [(1, "Fix it, please"), (3, "Ship it")]


@pytest.mark.parametrize("name", ["f.txt", "stdin"])
@pytest.mark.parametrize(
    "line", ["Example", "text", "Query, then sort", "[bug] It hangs", "{name} is empty", '{"a": 1} is rejected', "[1]"]
)
def test_no_plain_line_is_taken_for_a_header_or_for_json(tmp_path, name, line):
    for lines in ([line, "Ship it"], ["Fix it", line, "Ship it"]):
        assert requests_in(tmp_path / name, "\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.txt", "id\ttext\n1\tExample\n"),
        ("f.txt", "text,category\nExample,a\n"),
        ("stdin", '{"text": "Example"}\n'),
        ("stdin", '[\n  {"text": "Example"}\n]'),
        ("f.csv", "request\nExample\n"),
        ("f.csv", "March\n\ntext\nExample\n"),
        ("f.csv", "March\nid,request\n1,Example\nid,request\n"),
    ],
)
def test_a_table_of_requests_loses_only_its_titles_and_headers(tmp_path, name, content):
    assert requests_in(tmp_path / name, content) == ["Example"]


@pytest.mark.parametrize("content", ["Fix it\nExample\nShip it\n", "Fix it,a\nExample,b\nShip it,c\n"])
def test_a_table_with_no_header_is_refused_and_not_cut(tmp_path, content):
    with pytest.raises(FileError, match="no header"):
        requests_in(tmp_path / "f.csv", content)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.csv", b"text,category\none,a\ntwo,\n", "row 3: category is empty"),
        ("f.csv", b"text,category\n ,a\n", "row 2: text is empty"),
        ("f.csv", b"text,category\none, two,a\n", "row 2: has more cells than the header"),
        ("f.csv", b'text,category\n"one,a\ntwo,b\n', "row 2: .*quotation marks"),
        ("f.csv", b"text,notes\none,a\n", "no category column"),
        ("f.csv", b"one,a\ntwo,b\n", "no header"),
        ("f.csv", b"text,category\n", "has no rows"),
        ("f.jsonl", b'{"text": "a", "category": "b"}\n{"text": \n', "line 2: is not valid JSON"),
        ("f.json", b'[\n{"text": "a", "category": "b"},\n{"text" "c"}]', "line 3: is not valid JSON"),
        ("f.json", b'// March\n[{"text": "a", "category": "b"}]', "line 1: is not valid JSON"),
        ("f.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "save it as CSV"),
        ("f.jsonl", b'# March\n{"text": "a", "category": "b"}\n', "line 1: is not valid JSON"),
        ("f.jsonl", b'{"text": "a\\u0000", "category": "b"}\n', "row 1: text contains NUL"),
        ("f.jsonl", b'{"text": ["a"], "category": "b"}\n', "row 1: text must be a single value"),
    ],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=message):
        read_examples(tmp_path / name)


def test_a_config_must_be_a_mapping(tmp_path):
    (tmp_path / "c.yaml").write_bytes("extends: default\r\n".encode("utf-16"))
    assert read_config(tmp_path / "c.yaml") == {"extends": "default"}
    (tmp_path / "c.yaml").write_text("a: [\n")
    with pytest.raises(FileError, match="line 2"):
        read_config(tmp_path / "c.yaml")


def test_an_empty_config_does_not_pass_for_one_with_no_rules(tmp_path):
    (tmp_path / "c.yaml").write_text("")
    with pytest.raises(FileError, match="is empty"):
        read_config(tmp_path / "c.yaml")


@pytest.mark.parametrize(
    "content",
    [
        "house_rules: [{name: a}]\nextends: default\nhouse_rules: []\n",
        "house_rules:\n  - name: a\n    then: deny\n    name: b\n    then: allow\n",
        '{"house_rules": [{"name": "a"}], "house_rules": []}',
    ],
)
def test_a_config_with_a_key_twice_does_not_lose_the_first_in_silence(tmp_path, content):
    (tmp_path / "c.yaml").write_text(content)
    with pytest.raises(FileError, match=r"has the key '(house_rules|name)' twice"):
        read_config(tmp_path / "c.yaml")


def test_a_config_may_override_what_it_merges_in(tmp_path):
    (tmp_path / "c.yaml").write_text("a: &base {x: 1, y: 1}\nb: &more {<<: *base, y: 2}\nc: {<<: *more}\n")
    assert read_config(tmp_path / "c.yaml") == {"a": {"x": 1, "y": 1}, "b": {"x": 1, "y": 2}, "c": {"x": 1, "y": 2}}
