"""Compiling, running and reading the conditions of house rules, which are in CEL."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from classification.engine.terms import Json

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
STRING_FUNCTIONS = frozenset(
    {"charAt", "indexOf", "join", "lastIndexOf", "lowerAscii", "replace", "split", "substring", "trim", "upperAscii"}
)
"""CEL's extension for strings, which the library leaves to its caller to add."""
STRING = re.compile(
    r"""(?<!\w)(?:[bB]?[rR](?P<raw>"{3}|'{3}|["']).*?(?P=raw)|[bB]?(?P<mark>"{3}|'{3}|["'])(?:\\.|[^\\])*?(?P=mark))"""
    r"|(?P<comment>//[^\n]*)",
    re.DOTALL,
)
"""A string literal or a comment: the parts of a condition that are not code."""
LOOP = re.compile(r"\.\s*(?:all|exists|exists_one|existsOne|filter|map)\s*\(\s*(\w+)")
_TYPE_NAMES = {"bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"}
_CLIENTS = re.compile(r'client\s*(?:==\s*"+|in\s*\[[\s",]*\])')
_INDEX = re.compile(r"""\[\s*["'](\w+)["']\s*\]""")


@lru_cache(maxsize=1024)
def compiled(condition: str) -> Any:
    """Compile a condition. A bad one raises ValueError, worded to follow "the condition".

    Stored policies are compiled too, so a stricter check belongs in `risk/rule_checks.py`, which only new ones meet.
    """
    import cel  # Slow to import, and most policies have no house rules.

    try:
        program = cel.compile(condition)
    except ValueError as error:
        cause = str(error).partition("ERROR: <input>:")[2].splitlines() or [str(error)]
        raise ValueError(f"is not valid CEL: {cause[0].partition(' expecting ')[0]}") from None
    # A misspelt name would compile, and then fail on every request.
    if unknown := set(program.variables()) - VARIABLES - _TYPE_NAMES - set(LOOP.findall(condition)):
        raise ValueError(f"uses {min(unknown)!r}, which is not one of {', '.join(sorted(VARIABLES))}")
    return program


def evaluate(condition: str, values: Json) -> object:
    """Run a condition on the values of its variables. Each kind of failure raises a different built-in error."""
    program = compiled(condition)
    # Each value is converted for CEL on every call, and a tool's arguments may be large.
    return program.execute({name: values[name] for name in program.variables() if name in values} | _added(condition))


@lru_cache(maxsize=1024)
def _added(condition: str) -> Json:
    from cel.stdlib import STDLIB_FUNCTIONS

    return {name: STDLIB_FUNCTIONS[name] for name in STRING_FUNCTIONS.intersection(compiled(condition).functions())}


def literal(value: object) -> str:
    """Write a JSON value as CEL. Whatever a string contains, it stays one string."""
    # CEL reads JSON's escapes, except the pairs of surrogates that `ensure_ascii` would write.
    return json.dumps(value, ensure_ascii=False)


def without_text(condition: str) -> str:
    """Fill each string with quotation marks and each comment with spaces, so that the rest keeps its offsets."""
    return STRING.sub(lambda found: (" " if found["comment"] else '"') * len(found[0]), condition)


def parts_of(condition: str, operator: str) -> list[str]:
    """Split a condition at its outermost `&&` or `||`: `a && (b || c)` gives `a` and `b || c` at `&&`."""
    code = without_text(condition)
    outermost = list(_outermost(code))
    signs = {sign for sign, _ in outermost}
    # The operators that bind less tightly come first.
    if "?" in signs or (operator == "&&" and "||" in signs):
        return [condition]
    if cuts := [at for sign, at in outermost if sign == operator]:
        ends = zip([0, *(cut + 2 for cut in cuts)], [*cuts, len(code)], strict=True)
        return [part for start, end in ends for part in parts_of(condition[start:end], operator)]
    if [sign for sign, _ in outermost] == ["("] and re.fullmatch(r"\s*\(.*\)\s*", code, re.DOTALL):
        return parts_of(condition[code.index("(") + 1 : code.rindex(")")], operator)
    return [condition]


def _outermost(code: str) -> Iterator[tuple[str, int]]:
    """The logical operators and opening brackets that are inside no bracket, with their offsets."""
    depth = 0
    for found in re.finditer(r"&&|\|\||[?()\[\]{}]", code):
        if depth == 0:
            yield found[0], found.start()
        depth += (found[0] in "([{") - (found[0] in ")]}")


def names_its_clients(condition: str) -> bool:
    """Whether the condition can be true only for clients that it lists, as `client in ["a", "b"] && …` can."""
    return any(_CLIENTS.fullmatch(without_text(part).strip()) for part in parts_of(condition, "&&"))


@lru_cache(maxsize=1024)
def ignores_currency(condition: str) -> bool:
    """Whether the condition reads an amount and not the currency beside it, as `operation.amount <= 50` does."""
    dotted = re.sub(r"\s*\.\s*", ".", _INDEX.sub(r".\1", condition))
    with_amount, with_currency = (set(re.findall(rf"([\w.]*)\.{name}\b", dotted)) for name in ("amount", "currency"))
    return bool(with_amount - with_currency) and "operation" not in with_currency
