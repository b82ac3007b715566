"""Code in a general language, as given to `python -c` or `node -e`.

Sluice does not run it or follow its variables. It finds the calls that delete, write or run something, outside
strings and comments, and reads their literal arguments.
"""

import re
from dataclasses import replace

from classification.engine.operations import paths
from classification.engine.operations.http import read_request
from classification.engine.operations.knowledge import load
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.shell.output import UNKNOWN_ITEMS
from classification.engine.operations.steps import Command, Language, Scope, Source, Steps

LITERAL = re.compile(
    r"""(?<!\S)(?:\#|//)[^\n]*|(\"\"\"|''')(.*?)\1|"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`((?:[^`\\]|\\.)*+)`""",
    re.DOTALL,
)
# A string's place in the code is taken by its number between two of these, which code has no use for.
MARK = "\x01"
STRING = re.compile(rf"{MARK}(\d+){MARK}")
CALLS = {
    kind: re.compile(rf"(?<!\w)(?:{'|'.join(patterns.split())})\s*(?:\(|(?={MARK}))")
    for kind, patterns in load("code.yaml").items()
}


def read_code(source: Source) -> Steps:
    scope, strings = source.scope, []

    def marked(match: re.Match[str]) -> str:
        if match.lastindex is None:
            return " "
        strings.append(re.sub(r"""\\(["'\\])""", r"\1", match[match.lastindex]))
        return f"{MARK}{len(strings) - 1}{MARK}"

    code = LITERAL.sub(marked, source.text.replace(MARK, ""))
    assigned = re.findall(rf"\b(\w+) ?= ?(?:Path\()?({MARK}\d+{MARK})\)?(?=[;\n])", code)
    constants = {name: string for name, string in assigned[:50] if len(re.findall(rf"\b{name} ?\+?=", code)) == 1}
    yield scope.operation(Effect.EXECUTE, source.text)
    for line in re.findall(r"^\s*!(\w.*)", source.text, re.MULTILINE) if re.search(r"(?m)^!\w", code) else ():
        yield Source(Language.SHELL, line, scope)
    for kind, pattern in CALLS.items():
        for call in pattern.finditer(code):
            scope.allowance.spend()
            arguments = _arguments(code, call)
            first = arguments.partition(",")[0].strip()
            arguments = arguments.replace(first, constants.get(first, first), 1)
            literals = [strings[int(number)] for number in STRING.findall(arguments)]
            yield from _call(kind, call[0].rstrip("( "), arguments, literals, scope)
    if re.search(r"\bsocket\b", code) and re.search(r"\bdup2\b|\bpty\.spawn\b", code):
        yield scope.operation(Effect.GRANT, "a shell, to another machine", Asset.ACCESS)


def _arguments(code: str, call: re.Match[str]) -> str:
    """Up to the closing bracket. For a method with none, as in `Path("x").unlink()`, those of its object."""
    rest, depth = code[call.end() : call.end() + 1_000], 1
    for bracket in re.finditer(r"[();]", rest):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            rest = rest[: bracket.start()]
            break
    owner = re.search(rf"Path\(({MARK}\d+{MARK})\)\.$", code[max(call.start() - 30, 0) : call.start()])
    return f"{owner[1]},{rest}" if owner else rest


def _call(kind: str, name: str, arguments: str, literals: list[str], scope: Scope) -> Steps:
    is_literal = re.match(rf"\s*[rb]?{MARK}\d+{MARK}\s*(?:,|$)", arguments) is not None
    path = literals[0] if is_literal else UNKNOWN_ITEMS
    match kind:
        case "delete" | "delete_tree":
            yield paths.deleting(path, scope, is_recursive=kind == "delete_tree" or "recursive" in arguments)
        case "open" if len(literals) > 1 and re.fullmatch(r"[wax][bt+]*|r\+", literals[-1]) and is_literal:
            yield paths.writing(path, scope)
        case "open" | "read":
            yield from (paths.reading(each, scope) for each in literals[:2] if paths.is_secret(each, scope))
        case "write" if is_literal:
            yield paths.writing(path, scope)
        case "run" | "evaluate" if literals and looks_like_query(literals[0]):
            yield Source(Language.SQL, literals[0], scope)
        case "run" if "[" in arguments and literals:
            yield Command(tuple(literals), scope)
        case "run" if re.match(rf"\s*[rf]?{MARK}", arguments):
            is_joined = re.match(rf"\s*{MARK}\d+{MARK}\s*[+%.]", arguments)
            text = re.sub(r"\$?\{\w+\}|%s", "$VALUE", literals[0]) + ("$VALUE" if is_joined else "")
            yield Source(Language.SHELL, text, scope)
        case "evaluate" if is_literal:
            yield Source(Language.CODE, path, scope)
        case "run" | "evaluate":
            yield scope.unreadable("it runs computed code")
        case "query" if literals and looks_like_query(literals[0]):
            yield Source(Language.SQL, literals[0], replace(scope, is_in_prose=True))
        case "http_delete":
            yield from read_request("DELETE", literals[0] if literals else "unknown", "", scope)
        case "destroy":
            yield scope.operation(Effect.DELETE, name, Asset.DATA, Reach.MANY)
