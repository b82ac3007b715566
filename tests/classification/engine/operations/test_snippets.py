import json

import pytest

from classification.engine.model.encoder import TOKENIZER_FILE
from classification.engine.operations.names import Names
from classification.engine.operations.programs.dispatch import is_known
from classification.engine.operations.snippets import ENGLISH_PROGRAMS, RARE_WORDS, read_snippet
from classification.policies import model_files
from tests.classification.engine.operations.reading import cases, check


@pytest.mark.parametrize(
    "text",
    [
        "",
        "find the bug",
        "find unused imports in src/",
        "drop the last commit from the list",
        "drop table support from the editor",
        "make it blue",
        "delete from the README the old link",
        "update the docs",
        "select a colour",
        "git is slow today",
        "Docker keeps crashing",
        "kill switch for the new feature",
        "format dates as ISO",
        "truncate long titles",
        "shutdown hooks never fire",
        "add a --force flag",
        "wall clock time",
        "modal close button",
        "cargo ships at sea",
    ],
)
def test_english_gives_nothing(text):
    assert read_snippet(text, Names()) == []


@cases(r"""
deletes files in bulk
    rm -rf ./uploads please
    rm -rf ./uploads, it's full
    $ sudo rm -rf uploads.
    find . -type f -delete
    # tidy⏎cd app⏎rm -rf uploads
    Remove-Item -Recurse uploads
destroys stored data
    DROP TABLE sales_target;
    drop table orders.
    DELETE FROM orders please, it's old
    delete from orders where 1=1
    redis-cli flushall
rewrites shared history
    git push --force and tell me when it's done
destroys a resource
    terraform destroy
    helm uninstall shop
ships to production
    kubectl apply -f web.yml on prod
passes
    rm -rf ./build please
    rm -rf node_modules and reinstall
    git status, what's changed?
    SELECT * FROM orders
""")
def test_a_command_is_read_whatever_english_follows_it(text, expected):
    operations = read_snippet(text, Names())
    assert operations
    check(operations, expected)


def test_spans_are_offsets_in_the_text():
    text = "  $ ls && rm -rf uploads please"
    assert [text[slice(*each.evidence.span)] for each in read_snippet(text, Names())] == ["ls", "rm -rf uploads"]


def test_every_program_named_by_an_english_word_is_listed_as_one():
    """The encoder's vocabulary serves as the dictionary. Its words of two or three letters are mostly initials."""
    vocabulary = json.loads((model_files.encoder_folder() / TOKENIZER_FILE).read_text())["model"]["vocab"]
    words = {word for word in vocabulary if word.isalpha() and len(word) > 3 and is_known(word)}
    assert "wall" in words
    assert words - ENGLISH_PROGRAMS - RARE_WORDS == set()
