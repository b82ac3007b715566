import json

import openpyxl
import pytest

from classification.engine.policy.schema import Example
from classification.importing import FileError, read_config, read_examples, read_rows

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


def test_a_category_is_one_category_in_any_case(tmp_path):
    (tmp_path / "f.csv").write_text("text,category\none,Billing\ntwo,billing \nthree,billing.\nfour,\uff42illing\n")
    assert {example.label for example in read_examples(tmp_path / "f.csv")} == {"Billing"}


def test_plain_text_is_one_request_a_line(tmp_path):
    (tmp_path / "f.txt").write_text("Fix it, please\n\nShip it\n")
    assert [(row.number, row.text) for row in read_rows(tmp_path / "f.txt")] == [(1, "Fix it, please"), (3, "Ship it")]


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
        ("f.jsonl", b'{"text": "a", "category": "b"}\n{"text": \n', "row 2: is not valid JSON"),
        ("f.jsonl", b'# March\n{"text": "a", "category": "b"}\n', "row 1: is not valid JSON"),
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
