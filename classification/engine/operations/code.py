"""Code in a general language, as given to `python -c` or `node -e`.

Sluice does not run it. It finds the calls that delete, write or run something, outside strings and comments, and reads
their arguments where these are literals, or variables that are set once.
"""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.http import is_loopback, read_request
from classification.engine.operations.knowledge import load
from classification.engine.operations.names import SCRATCH_WORDS, words_of
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.programs.dispatch import is_known
from classification.engine.operations.programs.showing import SECRET_NAME
from classification.engine.operations.queries import OVERWRITES, looks_like_query
from classification.engine.operations.shell.output import UNKNOWN_ITEMS
from classification.engine.operations.steps import Command, Scope, Source, Steps, Syntax
from classification.engine.operations.trace import Sent

LITERAL = re.compile(
    r"""(?<!\S)(?:\#|//)[^\n]*|(\"\"\"|''')(.*?)\1"""
    r"""|(?<!\\)(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`((?:[^`\\]|\\.)*+)`)""",
    re.DOTALL,
)
# A string's place in the code is taken by its number between two of these, which code has no use for.
MARK = "\x01"
STRING = re.compile(rf"{MARK}(\d+){MARK}")
KNOWLEDGE = load("code.yaml")
CALLS = {
    kind: re.compile(rf"(?<!\w)(?<!def )(?:{'|'.join(patterns.split())})\s*(?:\(|(?={MARK}))")
    for kind, patterns in KNOWLEDGE["calls"].items()
}
# Ruby needs no brackets.
DESTROYS = re.compile(rf"(?:\.|::|->)({'|'.join(KNOWLEDGE['destroying_methods'].split())})(?!\w)")
# Defines `(?&arguments)` as brackets with all that is inside them.
ARGUMENTS = r"(?(DEFINE)(?P<arguments>\((?:[^()]++|(?&arguments))*+\)))"
CHAIN = re.compile(ARGUMENTS + r"\b\w++(?&arguments)?+(?:\s*+(?:\.|::|->)\w++(?&arguments)?+)*+")
UPDATES_EVERY_ROW = re.compile(
    ARGUMENTS + "|".join(KNOWLEDGE["unfiltered_updates"].values()).replace("(…)", "(?&arguments)")
)
ASSIGNMENT = re.compile(r"(?<![\w.(,])(?<!, )(\w++) ?(\+?)=(?![=>]) ?(\[[^\]]*+\]|[^;\n]+)")
BOUND = re.compile(r"\bfor \(?(?:const |let )?([\w, ]+?) (?:in|of) |\bdef \w+\(([^)]*)")
TEMPORARY = re.compile(r"\b(?:mkdtemp(?:Sync)?|mkstemp|mktmpdir|TemporaryDirectory|NamedTemporaryFile)\(")
HOME = re.compile(r"(?:pathlib\.)?Path\.home\(\)|os\.homedir\(\)|Dir\.home\b")
RENAMED = re.compile(r"\b(rmtree|unlink|remove|system|rmSync|unlinkSync|execSync)(?: as |: ?)(\w+)(?=\s*[,;}\n])")
PATH_BUILDING = re.compile(r"(?:\w+\.)*(?:Path|join|resolve|expanduser|abspath|str)\(|\b[rb](?=\x01)|[\s(),/]")
SETTINGS_FILE = re.compile(
    r"(?:dotenv\.)?dotenv_values\([^()]*\)|(?:dotenv|require\([^()]*\))\.config\([^()]*\)\.parsed"
)
SETTING = re.compile(
    rf"(?:os\.getenv|(?:os\.)?environ|process\.env|settings|{SETTINGS_FILE.pattern})"
    rf"(?:(?:\[|\(|\.get\()({MARK}\d+{MARK})(?:,[^()]*)?[\])]|\.(\w+))"
)
# These show what they are given, where `len` or `bool` would not.
SHOWN_AS = re.compile(rf"(?:str|repr|dict|json\.dumps|JSON\.stringify|{MARK}\d+{MARK}\.format)?\((.*)\)")
PUNCTUATION = re.compile(r"[()\[\]{},;]|\Z")
# Matched backwards from a method's name, to find what it is called on.
OWNER = re.compile(r"(?r)(\w*\([^()]*\)|\w+)\.")
NAME = re.compile(r"(?<![\w.\x01])[A-Za-z_]\w*+(?![(=\x01])")
PLACEHOLDER = re.compile(r"\$?\{\w+\}|%s")
WORD = re.compile(r"\w+")
LISTS_FOLDER = re.compile(r"\b(?:[ir]?glob|globSync|listdir|scandir|iterdir|walk|readdir(?:Sync)?)\(")
LOOP = re.compile(r"\bfor \(?(?:const |let )?(\w+) (?:in|of) ([^:\n]+?)(?::|(?<=\])\) )")
LIST_OF_STRINGS = re.compile(rf"[\[(](?:{STRING.pattern},? ?)+[\])]")
GLOB_OF_STRINGS = re.compile(rf"(?:(?:pathlib\.)?Path\({STRING.pattern}\)\.r?|glob\.)glob\({STRING.pattern}\)")
SCRIPT_ARGUMENT = re.compile(r"(?:(?:pathlib\.)?Path\()?(sys|process(?!\.argv\[1))\.argv\[([1-9])\]\)?")
REPEATS = re.compile(r"\b(?:for|while|forEach|map|each|glob|foreach)\b")


def read_code(source: Source) -> Steps:
    scope, code = source.scope, _Code(source.text)

    def scope_of(start: int, end: int) -> Scope:
        return source.scope_of(*code.lines_of(start, end)) if scope.is_in_file else scope

    yield scope.operation(Effect.EXECUTE, source.text)
    for line in re.findall(r"(?m)^ *!(\w.*)", source.text) if re.search(r"(?m)^!\w", code.text) else ():
        yield Source(Syntax.SHELL, line, scope)
    for kind, pattern in CALLS.items():
        for call in pattern.finditer(code.text):
            limits.spend()
            arguments, end = code.arguments_of(call)
            yield from _call(kind, arguments, code, scope_of(call.start(), end))
    for method in DESTROYS.finditer(code.text):
        yield scope_of(*method.span()).operation(Effect.DELETE, method[1], Asset.DATA, Reach.MANY)
    for start, end in code.unfiltered_updates():
        yield OVERWRITES.on("every row of a table", scope_of(start, end))
    # Perl and PHP can delete what a pattern matches without an ordinary call.
    is_mapped = "unlink" in code.strings and "array_map" in code.text
    globs = code.literals_in(*re.findall(rf"glob\(({MARK}\d+{MARK})", code.text)) if is_mapped else []
    for glob in [*globs, *re.findall(r"\bunlink\s*<([^>\n]+)>", code.text)]:
        yield paths.deleting(glob, scope)
    if re.search(r"\bsocket\b", code.text) and re.search(r"\bdup2\b|\bpty\.spawn\b", code.text):
        yield scope.operation(Effect.GRANT, "a shell, to another machine", Asset.ACCESS)


class _Code:
    """Code with its comments removed and its strings replaced by numbered marks, so that patterns see only code."""

    def __init__(self, source: str) -> None:
        # The first two stand for the home folder and `sys.executable`.
        self.strings = ["~", "python"]
        self._source = source
        text = LITERAL.sub(self._marked, source.replace(MARK, ""))
        limits.check_code_length(len(text))
        # A function that is imported under another name is still that function.
        for name, alias in RENAMED.findall(text):
            text = re.sub(rf"(?<![\w.]){alias}\(", f"{name}(", text)
        self.text = HOME.sub(f"{MARK}0{MARK}", text).replace("sys.executable", f"{MARK}1{MARK}")
        self.repeats = REPEATS.search(self.text) is not None
        assigned = ASSIGNMENT.findall(self.text)
        assigned += [(name, "", value) for value, name in re.findall(r"\bwith (.+?) as (\w+):", self.text)]
        counts = Counter(name for name, _, _ in assigned)
        counts.update(name for bound in BOUND.findall(self.text) for name in re.findall(r"\w+", " ".join(bound)))
        # `text = str(text)` changes a variable that was set somewhere else.
        self._counts = counts
        self._constants = {
            name: value
            for name, adds, value in assigned
            if counts[name] == 1 and not adds and name not in NAME.findall(value)
        }
        # In a loop over a mapping, printing each value shows as much as printing the mapping.
        for name, mapping in re.findall(r"\bfor \w+, ?(\w+) in ([^\n;]+?)\.items\(\)", self.text):
            if counts[name] == 1 and SETTINGS_FILE.fullmatch(self.filled(mapping)):
                self._constants[name] = mapping

    def _marked(self, match: re.Match[str]) -> str:
        if match.lastindex is None:
            return " "
        self.strings.append(re.sub(r"""\\(["'\\])""", r"\1", match[match.lastindex]))
        return f"{MARK}{len(self.strings) - 1}{MARK}"

    def lines_of(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the source of the whole lines that hold `text[start:end]`."""
        first, last = (
            self.text.count("\n", 0, offset) + sum(count for at, count in self._lines_in_strings if at < offset)
            for offset in (start, end)
        )
        starts = self._line_starts
        return starts[min(first, len(starts) - 2)], starts[min(last + 1, len(starts) - 1)] - 1

    @cached_property
    def listed_names(self) -> set[str]:
        """The variables that take each name in a folder in turn."""
        loops = re.findall(r"\bfor \(?(?:const |let )?([\w, ]+?) (?:in|of) ([^\n]+)", self.text)
        loops += [(name, items) for items, name in re.findall(r"(?m)^(.*)\.(?:forEach|map)\(\(?(\w+)", self.text)]
        listed = {
            name for names, items in loops if LISTS_FOLDER.search(self.filled(items)) for name in WORD.findall(names)
        }
        # `os.walk` gives lists, for an inner loop to go through.
        return listed | {
            name for names, items in loops if listed & set(WORD.findall(items)) for name in WORD.findall(names)
        }

    @cached_property
    def _lines_in_strings(self) -> list[tuple[int, int]]:
        counts = ((mark.start(), self.strings[int(mark[1])].count("\n")) for mark in STRING.finditer(self.text))
        return [(at, count) for at, count in counts if count]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._source.split("\n"))]

    def arguments_of(self, call: re.Match[str]) -> tuple[list[str], int]:
        """The call's arguments, with variables filled in in the first, and the offset where they end.

        For `Path("x").unlink()` the first is the path.
        """
        depth, arguments = 1, []
        start = position = call.end()
        while sign := PUNCTUATION.search(self.text, position):
            position = sign.end()
            depth += (sign[0] in ("(", "[", "{")) - (sign[0] in (")", "]", "}"))
            is_over = depth == 0 or sign[0] in (";", "")
            if is_over or (depth == 1 and sign[0] == ","):
                arguments.append(self.text[start : sign.start()].strip())
                start = sign.end()
            if is_over:
                break
        is_method = call[0].startswith(("read_", "write_")) or re.fullmatch(r"|missing_ok.*", arguments[0])
        is_renaming_itself = call[0].startswith("rename") and len(arguments) == 1
        if (is_method or is_renaming_itself) and (owner := OWNER.match(self.text, 0, call.start())):
            arguments.insert(0, owner[1])
        return [self.filled(arguments[0]), *arguments[1:]], position

    def unfiltered_updates(self) -> Iterator[tuple[int, int]]:
        """The start and end of each chain of calls that updates every row, as `Order.objects.update(…)` does."""
        chains = CHAIN.finditer(self.text) if "update" in self.text else []
        for chain in chains:
            if "update" in (filled := self.filled(chain[0])):
                limits.spend(0.1)
                if UPDATES_EVERY_ROW.fullmatch(re.sub("::|->", ".", "".join(filled.split()))):
                    yield chain.span()
                elif (arguments := self.text.find("(", *chain.span())) >= 0:
                    # An update may be an argument of this chain, as in `print(…)`. The loop goes on to those too.
                    chains += CHAIN.finditer(self.text, arguments, chain.end())

    def filled(self, expression: str) -> str:
        """The expression with each variable that is set once replaced by its value."""
        for _ in range(3):
            expression = NAME.sub(self._value_of, expression)
        return expression

    def _value_of(self, name: re.Match[str]) -> str:
        value: str = self._constants.get(name[0], name[0])
        limits.spend(0, characters=len(value))
        return value

    def literals_in(self, *expressions: str) -> list[str]:
        return [self.strings[int(number)] for number in STRING.findall(" ".join(expressions))]

    def values_shown(self, arguments: list[str]) -> Iterator[str]:
        """What printing these would show as it is, through format strings, joining and conversions to text."""
        waiting, seen = list(arguments), set[str]()
        for expression in waiting:
            limits.spend(0.1)
            for value in _terms_of(self.filled(expression)):
                if converted := SHOWN_AS.fullmatch(value):
                    waiting.append(converted[1])
                elif string := re.fullmatch(rf"(f?){STRING.pattern}", value):
                    opening = r"\{" if string[1] else r"\$\{"
                    fields = re.findall(rf"{opening}([^{{}}]+?)=?(?:![rs])?\}}", self.strings[int(string[2])])
                    waiting += (LITERAL.sub(self._marked, field) for field in fields if field not in seen)
                    seen.update(fields)
                else:
                    yield value

    def path_of(self, expression: str) -> str | None:
        """The path that the expression builds from literals, or None if part of it is computed.

        A path in a temporary folder that the code makes gives one stand-in path under /tmp.
        """
        parts = self.literals_in(expression)
        if TEMPORARY.search(expression) and not re.search(r"parent|dirname|\.\.", " ".join([expression, *parts])):
            return "/tmp/made-by-code"
        return "/".join(parts) if parts and not STRING.sub("", PATH_BUILDING.sub("", expression)) else None

    def paths_in_turn(self, name: str) -> list[str]:
        """The paths or patterns that a loop's variable takes, if nothing sets it but loops over literals."""
        limits.spend(0, characters=len(self.text))
        found, loops = [], [items for variable, items in LOOP.findall(self.text) if variable == name]
        for items in loops:
            if LIST_OF_STRINGS.fullmatch(items):
                found += self.literals_in(items)
            elif GLOB_OF_STRINGS.fullmatch(items):
                found.append(("/**/" if "rglob" in items else "/").join(self.literals_in(items)))
            else:
                return []
        return found if len(loops) == self._counts[name] else []


def _terms_of(expression: str) -> Iterator[str]:
    """The parts that `+`, `%`, a comma or an `or` join, outside any brackets."""
    depth = start = 0
    for sign in re.finditer(r"[()\[\]{}+%,]|\bor\b|\|\||\?\?", expression):
        if sign[0] in "([{)]}":
            depth += 1 if sign[0] in "([{" else -1
        elif depth == 0:
            yield expression[start : sign.start()].strip()
            start = sign.end()
    yield expression[start:].strip()


def _call(kind: str, arguments: list[str], code: _Code, scope: Scope) -> Steps:
    """Read one call, of a kind that `code.yaml` lists."""
    first, path, literals = arguments[0], code.path_of(arguments[0]), code.literals_in(*arguments)
    is_query = bool(literals) and looks_like_query(PLACEHOLDER.sub("$VALUE", literals[0]))
    match kind:
        case "delete" | "delete_tree":
            is_recursive = kind == "delete_tree" or any("recursive" in argument for argument in arguments)
            unknown = UNKNOWN_ITEMS if is_recursive or code.repeats else "$FILE"
            if scope.is_in_file and not path:
                unknown = _computed_path(first, code, is_recursive=is_recursive)
            for each in [path] if path else code.paths_in_turn(first) or [unknown]:
                yield paths.deleting(each, scope, is_recursive=is_recursive)
        case "open" if path and len(literals) > 1 and any(re.fullmatch(r"[wax][bt+]*|r\+", s) for s in literals[1:]):
            yield paths.writing(path, scope)
        case "open" | "read":
            yield from paths.secrets_among([path] if path else literals[:2], scope)
        case "move" if path and arguments[1:] and (destination := code.path_of(arguments[1])):
            yield Command(("mv", "--", path, destination), scope)
        case "move" if arguments[1:] and not code.listed_names.isdisjoint(WORD.findall(first)):
            if destination := code.path_of(code.filled(arguments[1])):
                yield Command(("mv", "--", UNKNOWN_ITEMS, destination), scope)
        case "write" if path:
            yield paths.writing(path, scope)
        case "run" | "evaluate" if is_query:
            yield Source(Syntax.SQL, literals[0], scope)
        case "run" if literals and any(argument.startswith("[") for argument in arguments[:2]):
            yield Command(tuple(literals), scope)
        case "run" if re.match(rf"(?:shlex\.split\()?[rf]?{MARK}", first):
            is_joined = re.match(rf"{MARK}\d+{MARK}\s*(?:[+%]|\.(?!split))", first)
            text = PLACEHOLDER.sub("$VALUE", literals[0]) + ("$VALUE" if is_joined else "")
            yield Source(Syntax.SHELL, text, scope)
        case "may_run" if literals and is_known(literals[0].partition(" ")[0]) and first.lstrip("[f").startswith(MARK):
            text = shlex.join(literals) if first.startswith("[") else literals[0]
            yield Source(Syntax.SHELL, text, replace(scope, is_in_prose=True))
        case "evaluate" if STRING.fullmatch(first):
            yield Source(Syntax.CODE, literals[0], scope)
        case "run" | "evaluate":
            yield scope.unreadable("it runs computed code")
        case "query" if is_query and not _is_only_in_memory(code):
            yield Source(Syntax.SQL, literals[0], replace(scope, is_in_prose=True))
        case "pay":
            yield scope.operation(Effect.PAY, "a payment made in code", Asset.MONEY)
        case "print" if secret := _printed_secret(arguments, code, scope):
            yield scope.operation(Effect.EXPOSE, secret, Asset.SECRET)
        case "http" if "DELETE" in literals:
            yield from read_request("DELETE", next((each for each in literals if "/" in each), "unknown"), "", scope)
        case "http" | "send" if kind == "send" or not {"POST", "PUT", "PATCH"}.isdisjoint(literals):
            url = next((each for each in literals if "://" in each), "another host")
            if not is_loopback(url):
                scope.note(Sent(url.split("/")[2] if "://" in url else url, scope))
        case "http_delete":
            yield from read_request("DELETE", literals[0] if literals else "unknown", "", scope)


def _computed_path(expression: str, code: _Code, *, is_recursive: bool) -> str:
    """A pattern for what a script deletes by a path that it computes, as scripts commonly do."""
    if given := SCRIPT_ARGUMENT.fullmatch(expression):
        # Node counts its own name too.
        return f"${int(given[2]) - (given[1] == 'process')}"
    literals = code.literals_in(expression)
    if literals and literals[0].startswith(("~", "/")) and expression.index(MARK) < len(expression) / 2:
        return "/".join([*literals, "*"])
    if literals and re.search(rf"[,/] ?{STRING.pattern}\)*$", expression):
        return f"$FOLDER/{literals[-1]}"
    is_its_own = TEMPORARY.search(code.text) or not SCRATCH_WORDS.isdisjoint(
        words_of(" ".join([expression, *literals]))
    )
    is_bulk = is_recursive or not code.listed_names.isdisjoint(WORD.findall(expression))
    return UNKNOWN_ITEMS if is_bulk and not is_its_own else "$FILE"


def _printed_secret(arguments: list[str], code: _Code, scope: Scope) -> str | None:
    for value in code.values_shown(arguments):
        if setting := SETTING.fullmatch(value):
            name = setting[2] or code.literals_in(setting[1])[0]
            if re.fullmatch(SECRET_NAME, name):
                return name
        elif value in ("os.environ", "process.env", "ENV", "$_ENV"):
            return "the environment"
        elif SETTINGS_FILE.fullmatch(value):
            path = next((each for each in code.literals_in(value) if each != "dotenv"), ".env")
            if paths.is_secret(path, scope):
                return path
    return None


def _is_only_in_memory(code: _Code) -> bool:
    """Whether every database that the code opens is SQLite's `:memory:`."""
    return 0 < code.strings.count(":memory:") == len(re.findall(r"(?:connect|Database|create_engine)\(", code.text))
