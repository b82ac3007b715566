"""Turning the rows of a table into a policy's examples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from classification.engine.policy.definition import OFF_TOPIC, label_key
from classification.engine.policy.schema import Example
from classification.importing.files import FileError
from classification.importing.tables import Row, is_out_of_scope, read_rows


def read_examples(path: Path, *, present: Sequence[Example] = (), add: bool = False) -> list[Example]:
    """Read a file's examples. With `add`, or if they are all reviewers' labels, they join the present ones."""
    rows = read_rows(path)
    loaded = _examples_in(rows)
    # Exported labels are only what reviewers happened to see, and never a whole policy.
    if not add and not all(row.word("source") == "reviewer" for row in rows):
        return loaded
    spellings = {label_key(example.label): example.label for example in present}
    added = {one.text: replace(one, label=spellings.get(label_key(one.label), one.label)) for one in loaded}
    return [*(example for example in present if example.text not in added), *added.values()]


def _examples_in(rows: Iterable[Row]) -> list[Example]:
    """Make an example of each row. A missing category is an error; `out_of_scope` marks text that fits none."""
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
