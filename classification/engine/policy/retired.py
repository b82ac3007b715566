"""Keys that older policy files may have. They are accepted, and have no effect."""

from typing import Any

from classification.engine.terms import Json

ANY = "*"
_AMBIGUITY = (
    *("adversatives", "describers", "indefinites", "just_one", "modals", "parallels", "places"),
    *("pointing_determiners", "qualifiers", "selectors", "several", "stand_ins", "statement_breaks", "symptoms"),
)
# A key with nothing under it is itself retired.
RETIRED: Json = {
    "usual_when_vague": None,
    "complexity": None,
    "model": {"opening_weight": None},
    "categories": {ANY: {"asides": None}},
    "ambiguity": dict.fromkeys(_AMBIGUITY),
}


def without_retired(config: Any, retired: Json = RETIRED) -> tuple[Any, list[str]]:
    """The rest of the config, and the paths of the keys that were taken out."""
    if not isinstance(config, dict):
        return config, []
    kept, dropped = {}, []
    for key, value in config.items():
        if (inner := retired.get(key, retired.get(ANY, {}))) is None:
            dropped.append(key)
        else:
            kept[key], paths = without_retired(value, inner) if inner else (value, [])
            dropped += [f"{key}.{path}" for path in paths]
    return kept, dropped
