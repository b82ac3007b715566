"""Fields and field options that several models use."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import Any

from django.db import models
from django.db.models.fields.json import KeyTransform

from classification.common.compression import COMPACT, compress, decompress


def choices(names: type[StrEnum]) -> list[tuple[str, str]]:
    """Make a field's choices from an enum. The engine's enums have no labels, and are shown as callers see them.

    Give a field `partial(choices, Reason)` if the enum may grow: a new member then needs no migration.
    """
    return [(name.value, getattr(name, "label", name.value)) for name in names]


class UnescapedJson(json.JSONEncoder):
    """A JSON encoder that leaves "é" as it is. SQLite stores the text given, and a search would miss an escape."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ensure_ascii = False


class CompressedJSONField(models.JSONField):
    """A JSON object that is stored compressed, apart from the `queried` keys, which the database can still read.

    With `queried=["state"]`, `{"state": "x", "note": …}` is stored as `{"state": "x", "~": "<the rest>"}`. A lookup by
    any other key raises FieldError. Plain objects, such as those of earlier releases, are read as they are.
    """

    REST = "~"

    def __init__(self, *args: Any, queried: Sequence[str] = (), **options: Any) -> None:
        self.queried = list(queried)
        super().__init__(*args, **options)

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        return name, path, args, options | ({"queried": self.queried} if self.queried else {})

    def get_transform(self, name: str) -> Any:
        # What is under a queried key is plain JSON, with no limit on lookups.
        return partial(KeyTransform, name, output_field=models.JSONField()) if name in self.queried else None

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        return super().get_db_prep_save(self._compressed(value) if isinstance(value, dict) else value, connection)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        value = super().from_db_value(value, expression, connection)
        if not isinstance(value, dict) or self.REST not in value:
            return value
        return json.loads(decompress(b64decode(value.pop(self.REST)))) | value

    def _compressed(self, value: dict[str, Any]) -> dict[str, Any]:
        rest = json.dumps({key: item for key, item in value.items() if key not in self.queried}, separators=COMPACT)
        compressed = b64encode(compress(rest.encode())).decode()
        if len(compressed) >= len(rest):
            return value
        return {key: value[key] for key in self.queried if key in value} | {self.REST: compressed}
