"""Reading a policy's config, or an installation's, from a YAML or JSON file."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from classification.engine.admission import Rejection, check_storable
from classification.engine.terms import Json
from classification.importing.files import FileError, decode, read_bytes


def read_config(path: Path) -> Json:
    config = _read(path, _YamlWithoutRepeats)
    if config is None:
        # Loading it would silently drop the active version's house rules.
        raise FileError("is empty; to clear the config, write {}")
    if not isinstance(config, dict):
        raise FileError("must be a YAML or JSON mapping, such as `extends: default`")
    return config


def read_as_written(path: Path) -> Any:
    """Read a file whose keys and values are names, so that `on` and `007` stay text and do not become true and 7."""
    return _read(path, _YamlAsWritten)


def _read(path: Path, loader: type[yaml.SafeLoader]) -> Any:
    try:
        content = _json_or_yaml(decode(read_bytes(path)), loader)
        check_storable(content := json.loads(json.dumps(content, default=str)))
    except (yaml.YAMLError, Rejection, TypeError, ValueError, RecursionError) as error:
        raise FileError(" ".join(str(error).split())) from None
    return content


def _json_or_yaml(text: str, loader: type[yaml.SafeLoader]) -> Any:
    # YAML is not quite a superset of JSON: it refuses tabs, and splits an escaped emoji in two.
    try:
        return json.loads(text, object_pairs_hook=_object_without_repeats)
    except json.JSONDecodeError:
        return yaml.load(text, loader)


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    _refuse_repeats(key for key, _ in pairs)
    return dict(pairs)


class _YamlWithoutRepeats(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        _refuse_repeats(key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode) and key.value != "<<")
        return node


class _YamlAsWritten(_YamlWithoutRepeats):
    yaml_constructors = yaml.SafeLoader.yaml_constructors | {
        f"tag:yaml.org,2002:{kind}": yaml.SafeLoader.construct_yaml_str
        for kind in ("bool", "int", "float", "timestamp")
    }


def _refuse_repeats(keys: Iterable[str]) -> None:
    """Raise FileError for a repeated key. Both parsers keep only the last, which would drop house rules unseen."""
    if repeated := [key for key, count in Counter(keys).items() if count > 1]:
        raise FileError(f"has the key {repeated[0]!r} twice")
