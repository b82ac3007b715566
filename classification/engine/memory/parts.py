"""Takes a written file apart into what could be run: a whole script, a Makefile's recipes or a package's scripts."""

import json
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re
from classification.engine.operations.programs.tasks import FIRST_TARGET, MAKEFILES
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
    """The other entries that run before it."""
    variables: Mapping[str, list[str]] = field(default_factory=dict)


def may_be_run(path: str, text: str = "") -> bool:
    """Whether a file of this name and text is read at all. Documents, styles and data are not."""
    name = posixpath.basename(path)
    ending = posixpath.splitext(name)[1].lower()
    is_plain = ending in ("", ".txt") and name[:1].islower() and len(text) <= LONGEST_PLAIN_FILE
    return is_plain or ending in (*LANGUAGES, ".mk") or name in (*MAKEFILES, "package.json") or text.startswith("#!")


def parts_of(path: str, text: str, *, is_whole: bool) -> Iterator[ScriptPart]:
    """The parts of a file's whole text, or of a piece that an edit puts into it."""
    name = posixpath.basename(path)
    if name in MAKEFILES or name.endswith(".mk"):
        yield from _recipes(text, is_whole=is_whole)
    elif name == "package.json":
        yield from _package_scripts(text, is_whole=is_whole)
    elif language := LANGUAGES.get(posixpath.splitext(name)[1].lower()):
        yield ScriptPart(language, text)
    elif shebang := SHEBANG.match(text):
        yield ScriptPart(Syntax.CODE if shebang[1] else Syntax.POWERSHELL if shebang[2] else Syntax.SHELL, text)
    elif looks_like_query(text):
        yield ScriptPart(Syntax.SQL, text)
    else:
        yield from (ScriptPart(Syntax.SHELL, text), ScriptPart(Syntax.CODE, text))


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


def _package_scripts(text: str, *, is_whole: bool) -> Iterator[ScriptPart]:
    blocks = [block.span(1) for block in SCRIPTS.finditer(text)] if is_whole else [(0, len(text))]
    pairs = [pair for start, end in blocks for pair in PAIR.finditer(text, start, end)]
    for pair in pairs:
        limits.spend(characters=pair.start() // 100)
        with suppress(ValueError):
            yield ScriptPart(Syntax.SHELL, json.loads(pair[2]), text.count("\n", 0, pair.start()) + 1, pair[1])
    if not pairs and not is_whole:
        yield ScriptPart(Syntax.SHELL, text.strip(' ",'))
