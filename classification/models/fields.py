import json
from enum import StrEnum
from typing import Any


def choices(names: type[StrEnum]) -> list[tuple[str, str]]:
    """Show the engine's names as callers see them."""
    return [(name.value, name.value) for name in names]


class UnescapedJson(json.JSONEncoder):
    """SQLite stores JSON as the text that it is given, where a search for "é" would not find its escape."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ensure_ascii = False
