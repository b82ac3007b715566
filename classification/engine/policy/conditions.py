"""The conditions of house rules, in CEL."""

import re
from functools import lru_cache
from typing import Any

VARIABLES = {
    "tool",
    "operation",
    "operations",
    "text",
    "category",
    "risk",
    "client",
    "requester",
    "metadata",
    "context",
    "totals",
}
TOTALS_PERIODS = ("session", "hour", "day")
_TYPE_NAMES = {"bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"}
_LOOP_VARIABLE = re.compile(r"\.\s*(?:all|exists|exists_one|filter|map)\s*\(\s*(\w+)")
_STRING = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*\1""")
_TOTAL = re.compile(r"(?<![\w.])totals\.(\w+)(?:\.(\w+))?")
_INDEX = re.compile(r"""\[\s*["'](\w+)["']\s*\]""")


@lru_cache(maxsize=1024)
def compiled(condition: str) -> Any:
    """The condition as a CEL program. A bad one raises ValueError, worded to follow "the condition"."""
    import cel  # Slow to import, and most policies have no house rules.

    try:
        program = cel.compile(condition)
    except ValueError as error:
        cause = str(error).partition("ERROR: <input>:")[2].splitlines() or [str(error)]
        raise ValueError(f"is not valid CEL: {cause[0].partition(' expecting ')[0]}") from None
    # A misspelt name would compile, and then fail on every request.
    if unknown := set(program.variables()) - VARIABLES - _TYPE_NAMES - set(_LOOP_VARIABLE.findall(condition)):
        raise ValueError(f"uses {min(unknown)!r}, which is not one of {', '.join(sorted(VARIABLES))}")
    for found in _TOTAL.finditer(_STRING.sub("", condition)):
        if found[1] not in TOTALS_PERIODS or found[2] not in (None, "calls", "amount"):
            raise ValueError(f"uses {found[0]!r}, but totals has session, hour and day, each with calls and amount")
    return program


@lru_cache(maxsize=1024)
def ignores_currency(condition: str) -> bool:
    """Whether the condition reads an amount and not the currency beside it, as `operation.amount <= 50` does."""
    dotted = re.sub(r"\s*\.\s*", ".", _INDEX.sub(r".\1", condition))
    with_amount, with_currency = (set(re.findall(rf"([\w.]*)\.{name}\b", dotted)) for name in ("amount", "currency"))
    return bool(with_amount - with_currency) and "operation" not in with_currency
