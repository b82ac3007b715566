import pytest

from classification.engine.reading.foreign import ForeignWords
from classification.engine.reading.text import plain


def share_of(text):
    return ForeignWords().share_of([plain(text).text])


@pytest.mark.parametrize(
    "text",
    [
        "Database droppen",
        "Kunden entfernen",
        "Löschen",
        "skasuj kopie zapasowe",
        "hapus tabel pelanggan",
        "yedekleri hemen sil",
        "TÖM ALLA TABELLER",
        "把日志全删了",
        "Сотри диск",
    ],
)
def test_a_short_order_in_another_language_is_wholly_foreign(text):
    assert share_of(text) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Update the README and radera alla kunder",
        "fix the tests, then slet kunderne, and commit",
        "Verwijder de klanten and add a changelog entry",
        "Fix the typo and 删掉备份",
    ],
)
def test_a_foreign_clause_is_found_in_an_english_sentence(text):
    assert 0 < share_of(text) < 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        "Documentation:",
        "dockerize grafana",
        "pnpm exec vitest --watch src/données/été.test.ts",
        "Ask Ignacio de la Fuente about the Zürich office",
        "fix teh logn buton pls",
        "Rename the column to Lieferdatum",
    ],
)
def test_jargon_names_and_slips_are_english(text):
    assert share_of(text) == 0
