"""Checks a policy's own `programs` and `tools`, and puts them in the form that the readers take."""

from classification.engine.operations import timed_re as re
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.operation import Asset, Effect
from classification.engine.operations.programs.catalogue import END, GAP
from classification.engine.policy.definition import PolicyError
from classification.engine.policy.schema import Policy

SWITCHES = ("remote", "abbreviates")
Rows = tuple[tuple[str, str | bool], ...]


def programs_of(policy: Policy) -> dict[str, Rows]:
    """Each program's table, by its bare name. Raises PolicyError for a table that could not be read."""
    tables: dict[str, Rows] = {}
    for names, table in policy.programs.items():
        rows = tuple((key, _checked(f"programs.{names}.{key}", key, value)) for key, value in table.items())
        for name in names.lower().split():
            if name in tables or re.search(r"[/\\*,]|\.(?:exe|cmd|bat|com)$", name):
                raise PolicyError(f"programs.{names}: name each program once, with no folder, glob, comma or .exe")
            tables[name] = rows
    return tables


def tools_of(policy: Policy) -> tuple[tuple[str, str], ...]:
    """Each behaviour with the globs of its tools. Raises PolicyError for one that is not a behaviour."""
    for behaviour in policy.tools:
        _check_behaviour(f"tools.{behaviour}", behaviour)
    return tuple((behaviour, " ".join(globs).lower()) for behaviour, globs in policy.tools.items())


def _checked(place: str, key: str, value: tuple[str, ...] | bool) -> str | bool:
    if isinstance(value, bool) != (key in SWITCHES) or value == ():
        raise PolicyError(f"{place}: must be {'true or false' if key in SWITCHES else 'text'}")
    if isinstance(value, bool):
        return value
    if key in ("otherwise", "dry_run"):
        if key == "otherwise":
            _check_behaviour(place, " ".join(value))
        return " ".join(value)
    _check_behaviour(place, key)
    for pattern in value:
        subcommands = [word for word in pattern.split() if word[0] not in "!-~"]
        spaced = f" {' '.join(subcommands)} "
        if not pattern.strip() or spaced.endswith(f" {GAP} ") or END in subcommands[:-1]:
            raise PolicyError(f"{place}: {pattern!r} is empty, ends in `{GAP}`, or has a word after `{END}`")
        if any(word != word.lower() for word in subcommands):
            raise PolicyError(f"{place}: write the subcommands of {pattern!r} in lower case. They match in any case")
    return ", ".join(value)


def _check_behaviour(place: str, text: str) -> None:
    try:
        Behaviour.parse(text)
    except ValueError:
        raise PolicyError(
            f"{place}: {text!r} is not `EFFECT [ASSET] [many] [final] [production]`. "
            f"The effects are {', '.join(Effect)}. The assets are {', '.join(Asset)}."
        ) from None
