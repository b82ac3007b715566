"""Takes a written file apart into what could be run: a whole script, recipes of make or just, or package scripts."""

import json
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from textwrap import dedent

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re
from classification.engine.operations.programs.tasks import FIRST_TARGET, JUSTFILES, MAKEFILES
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.steps import Syntax

LANGUAGES = {
    ending: language
    for language, endings in {
        Syntax.SHELL: ".sh .bash .zsh .ksh .fish .command",
        Syntax.CMD: ".bat .cmd",
        Syntax.POWERSHELL: ".ps1",
        Syntax.SQL: ".sql .psql .ddl .cql",
        Syntax.CODE: ".py .js .mjs .cjs .ts .mts .rb .pl .php .go .lua",
    }.items()
    for ending in endings.split()
}
LONGEST_PLAIN_FILE = 4_000
"""Past this, a file with neither a script's ending nor a `#!` line is taken for prose, which is slow to read."""
SHEBANG = re.compile(r"\s*#!.*?(?:(python|node|ruby|perl|bun|deno|php|tsx)|(pwsh)|$)", re.MULTILINE)
RULE = re.compile(r"([^\s:=#][^:=#]*)::?(?!=)([^;#=]*)(?:;(.*)|#.*)?")
DEFINITION = re.compile(r"(?:export +)?(\w+) *(?:[:?+]|::)?= *([^#]*).*")
JUST_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|`[^`]*+`)"""
# One piece of an expression: `root / "dist"` has three. A call or an `if` counts as one, of unknown value.
JUST_TERM = re.compile(rf"{JUST_STRING}|\bif\b.*|[\w-]++(?:\(.*?\))?|/")
# ` place`, ` $place="media"` or ` +places`.
JUST_PARAMETER = re.compile(rf" ++([*+]?)\$?([\w-]++)(?: *= *({JUST_STRING}|[\w-]*+\(.*?\)|[\w-]++))?")
# `data := "uploads"`, or `alias f := fresh`.
JUST_DEFINITION = re.compile(r"(?m)^(?:(alias) +|export +)?([\w-]++) *:= *((?:" + JUST_STRING + r"|[^#\n])*+)")
# Any `[attribute]` lines, a heading such as `tidy place: check`, and the indented lines under it.
JUST_RECIPE = re.compile(
    rf"(?m)^(?P<attributes>(?:\[.*\n)*+)@?(?P<name>[\w-]++)(?P<parameters>(?:{JUST_PARAMETER.pattern})*+) *:(?!=)"
    r"(?P<needs>(?:\\\n|[^#\n])*+).*\n?(?P<body>(?:[ \t].*\n?|\n)*+)"
)
PAIR = re.compile(r'"([^"\\\n]++)"\s*+:\s*+("(?:[^"\\\n]|\\.)*+")')
SCRIPTS = re.compile(r'"scripts"\s*+:\s*+\{((?:[^"{}]++|"(?:[^"\\]|\\.)*+")*+)')


@dataclass(frozen=True)
class ScriptPart:
    """A piece of a file that can be run by itself: a whole script, one recipe or one package script."""

    language: Syntax
    text: str
    line: int = 1
    """Where it starts in the file."""
    entry: str = ""
    needs: tuple[str, ...] = ()
    """The other entries that run with it, each followed by any arguments."""
    variables: Mapping[str, list[str]] = field(default_factory=dict)


def may_be_run(path: str, text: str = "") -> bool:
    """Whether a file of this name and text is read at all. Documents, styles and data are not."""
    name = posixpath.basename(path)
    ending = posixpath.splitext(name)[1].lower()
    is_plain = ending in ("", ".txt") and name[:1].islower() and len(text) <= LONGEST_PLAIN_FILE
    has_entries = ending in (".mk", ".just") or name in (*MAKEFILES, *JUSTFILES, "package.json")
    return is_plain or has_entries or ending in LANGUAGES or text.startswith("#!")


def parts_of(path: str, text: str, *, is_whole: bool) -> Iterator[ScriptPart]:
    """The parts of a file's whole text, or of a piece that an edit puts into it."""
    name = posixpath.basename(path)
    if name in MAKEFILES or name.endswith(".mk"):
        yield from _recipes(text, is_whole=is_whole)
    elif name in JUSTFILES or name.endswith(".just"):
        yield from _justfile(text.replace("\r\n", "\n"), is_whole=is_whole)
    elif name == "package.json":
        yield from _package_scripts(text, is_whole=is_whole)
    elif language := LANGUAGES.get(posixpath.splitext(name)[1].lower()):
        yield ScriptPart(language, text)
    elif shebang := SHEBANG.match(text):
        yield ScriptPart(_language_of(shebang), text)
    elif looks_like_query(text):
        yield ScriptPart(Syntax.SQL, text)
    else:
        yield from (ScriptPart(Syntax.SHELL, text), ScriptPart(Syntax.CODE, text))


def _language_of(shebang: re.Match[str]) -> Syntax:
    return Syntax.CODE if shebang[1] else Syntax.POWERSHELL if shebang[2] else Syntax.SHELL


def _recipes(text: str, *, is_whole: bool) -> Iterator[ScriptPart]:
    lines = list(_joined_lines(text))
    variables = {"MAKE": ["make"], "RM": ["rm -f"], "CURDIR": ["."]}
    for definition in filter(None, (DEFINITION.fullmatch(line) for _, line in lines)):
        value = _as_shell(definition[2].strip())
        for name in set(re.findall(r"\$\{(\w+)\}", value)) & variables.keys():
            value = limits.replaced(value, f"${{{name}}}", variables[name][-1])
        variables.setdefault(definition[1], []).append(value)
    targets, has_goal = [""], not is_whole
    for number, line in lines:
        recipe = line
        if not line.startswith("\t") and (rule := RULE.fullmatch(line)):
            # A pattern or a variable may stand for any target.
            targets = ["" if set(name) & set("%$") else name for name in rule[1].split() if name[0] != "."]
            needs, recipe = tuple(re.findall(r"(?<!\S)[\w:-]+(?!\S)", rule[2])), rule[3] or ""
            yield from (ScriptPart(Syntax.SHELL, "", number, target, needs) for target in targets if needs)
            if targets and not has_goal:
                has_goal = True
                yield ScriptPart(Syntax.SHELL, "", number, FIRST_TARGET, (targets[0],))
        elif not line.startswith("\t") and (is_whole or DEFINITION.fullmatch(line)):
            continue
        if recipe := _as_shell(recipe.lstrip("\t @+-")):
            yield from (ScriptPart(Syntax.SHELL, recipe, number, target, variables=variables) for target in targets)


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. One that ends in a backslash takes in the next."""
    number = 1
    for line in re.split(r"(?<!\\)\n", text.replace("\r\n", "\n")):
        limits.spend(0.1)
        yield number, line
        number += line.count("\n") + 1


def _as_shell(text: str) -> str:
    """Make's `$(NAME)` and `$$` as the shell writes them."""
    text = re.sub(r"(?<!\$)\$[@<^*?]|(?<!\$)\$\([@<^*][DF]\)", "${TARGET}", text)
    return re.sub(r"(?<!\$)\$\((\w+)\)", r"${\1}", text).replace("$(shell ", "$(").replace("$$", "$")


def _justfile(text: str, *, is_whole: bool) -> Iterator[ScriptPart]:
    """The parts of a justfile. A recipe's parameters become a script's arguments: `$1`, `$2` and `$@`."""
    values: dict[str, str] = {}
    for definition in JUST_DEFINITION.finditer(text):
        is_alias, name, expression = definition.groups()
        if is_alias:
            yield ScriptPart(Syntax.SHELL, "", entry=name, needs=tuple(expression.split()))
            continue
        values[name] = _just_value(expression, values)
        if "`" in expression:
            yield ScriptPart(Syntax.SHELL, f'value="{values[name]}"', text.count("\n", 0, definition.start()) + 1)
    # A known line that is read again has lost its indent, and `npm run db:reset` would pass for a heading.
    recipes = [each for each in JUST_RECIPE.finditer(text) if is_whole or not each["needs"][:1].strip()]
    if not is_whole:
        rest = JUST_RECIPE.sub(lambda each: each[0] * bool(each["needs"][:1].strip()), text)
        yield from _just_body(JUST_DEFINITION.sub("", rest), "", 1, "", values)
    for recipe in recipes:
        limits.spend(characters=recipe.start() // 100)
        name, own = recipe["name"], dict(values)
        for number, (is_many, parameter, default) in enumerate(JUST_PARAMETER.findall(recipe["parameters"]), 1):
            fallback = default and f":-{_just_value(default, own)}"
            own[parameter] = f"${{{'@' if is_many else number}{fallback}}}"
        if re.search(r"[\[ ]default[,\]]", recipe["attributes"]) or (is_whole and recipe is recipes[0]):
            yield ScriptPart(Syntax.SHELL, "", entry=FIRST_TARGET, needs=(name,))
        for needed, given, plain in re.findall(r"\( *([\w-]++)((?:[^()]|\(.*?\))*+)\)|([\w-]+)", recipe["needs"]):
            arguments = (_just_value(term, own) for term in JUST_TERM.findall(given))
            yield ScriptPart(Syntax.SHELL, "", entry=name, needs=(" ".join([needed or plain, *arguments]),))
        line = text.count("\n", 0, recipe.start("body")) + 1
        yield from _just_body(recipe["body"], recipe["attributes"], line, name, own)


def _just_body(body: str, attributes: str, line: int, entry: str, values: dict[str, str]) -> Iterator[ScriptPart]:
    """A recipe's body as one script if it names an interpreter, and otherwise line by line, as just runs it."""
    body = re.sub(r"\{\{(.*?)\}\}", lambda use: _just_value(use[1], values), dedent(body))
    # The shell may get them as variables too. `${1:-dist}` is the argument, or its default.
    variables = {name: [value, *re.findall(r":-(.*)\}", value)] for name, value in values.items()}
    script = re.search(r"[\[ ]script\b.*", attributes)
    if shebang := SHEBANG.match(f"#!{script[0]}" if script else body):
        yield ScriptPart(_language_of(shebang), body, line, entry, variables=variables)
        return
    for number, text in _joined_lines(body):
        yield ScriptPart(Syntax.SHELL, text.lstrip("\t @-"), line + number - 1, entry, variables=variables)


def _just_value(expression: str, values: dict[str, str]) -> str:
    """An expression of just's as the shell would write it: `root / "dist"` may give `${root}/dist`."""

    def written(term: str) -> str:
        if term[0] in "\"'/":
            return term[1:-1] if term != "/" else term
        if re.fullmatch(r"[\w-]+", term):
            return values.get(term, f"${{{term}}}")
        return f"$({term[1:-1]})" if term[0] == "`" else "$(expression)"

    terms = [written(term) for term in JUST_TERM.findall(re.sub(r"\bquote\(", "(", expression))]
    limits.spend(0.1, characters=sum(map(len, terms)))
    return "".join(terms)


def _package_scripts(text: str, *, is_whole: bool) -> Iterator[ScriptPart]:
    blocks = [block.span(1) for block in SCRIPTS.finditer(text)] if is_whole else [(0, len(text))]
    pairs = [pair for start, end in blocks for pair in PAIR.finditer(text, start, end)]
    for pair in pairs:
        limits.spend(characters=pair.start() // 100)
        with suppress(ValueError):
            yield ScriptPart(Syntax.SHELL, json.loads(pair[2]), text.count("\n", 0, pair.start()) + 1, pair[1])
    if not pairs and not is_whole:
        yield ScriptPart(Syntax.SHELL, text.strip(' ",'))
