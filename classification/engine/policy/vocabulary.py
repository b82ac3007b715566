"""Reads `programs/vocabulary.yaml`, whose verbs and nouns serve both tools' names and worded requests."""

from collections import defaultdict

from classification.engine.terms import Json

NAMES_ONLY = "names only"

Kinds = dict[str, str | dict[str, str]]
"""The file's `verbs` or `nouns`: for each kind, its words or its rows of words."""


def by_kind(kinds: Kinds) -> dict[str, frozenset[str]]:
    """The words of each kind, for reading the name of a tool or a subcommand."""
    return {kind: frozenset(" ".join(_rows(words).values()).split()) for kind, words in kinds.items()}


def risk_section(vocabulary: Json) -> Json:
    """What the file adds to the actions and terms of `risk.yaml`."""
    actions = {action: {"verbs": verbs} for action, verbs in _by_risk_name(vocabulary["verbs"]).items()}
    return {"actions": actions, "terms": _by_risk_name(vocabulary["nouns"])}


def _by_risk_name(kinds: Kinds) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for kind in kinds.values():
        for names, words in _rows(kind).items():
            for name in names.split(", "):
                found[name] += words.split()
    return {name: words for name, words in found.items() if name != NAMES_ONLY}


def _rows(kind: str | dict[str, str]) -> dict[str, str]:
    return {NAMES_ONLY: kind} if isinstance(kind, str) else kind
