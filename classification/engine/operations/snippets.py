"""Reads shell or SQL inside a worded request, and tells it from English that opens with a program's name."""

from dataclasses import replace

from classification.engine.operations import timed_re as re
from classification.engine.operations.knowledge import load
from classification.engine.operations.meaning import VERBS
from classification.engine.operations.names import Names, words_of
from classification.engine.operations.operation import Evidence, Operation
from classification.engine.operations.programs.dispatch import is_known
from classification.engine.operations.queries import looks_like_query
from classification.engine.operations.reader import operations_of
from classification.engine.operations.steps import QUOTE_CHARACTERS, Scope, Source, Steps, Syntax

ENGLISH = load("english.yaml")
ENGLISH_PROGRAMS = frozenset(ENGLISH["programs"].split())
RARE_WORDS = frozenset(ENGLISH["rare_words"].split())
FUNCTION_WORDS = frozenset(ENGLISH["function_words"].split())
OPENING = re.compile(r"(?:\s*+#[^\n]*+\n)*+\s*+(?:[$>] +)?(?=(?:[A-Z_]+=\S* +)*+([^\s;]+)((?:[^\S\n]*+\S++){0,8}))")
# What English does not have next to a verb: a flag, a path or a shell operator.
SYNTAX = re.compile(r"(?: +\S+){0,2}? +(?:--?[A-Za-z0-9]|/[A-Za-z](?: |$)|&&|\| |>>? ?[\w/~.]|\$\(|[+][rwx])")
PATH_FIRST = re.compile(r" +[\"']?(?:[~.]{0,2}/|\.\w|\*)\S*(?: +[\"']?[~./]\S*)* *$")
TRAILING_ENGLISH = re.compile(rf" +(?:{'|'.join(ENGLISH['endings'].split())})(?![\w./=-])|(?<=\w)[.,?!](?: |$)| \w+'\w")


def read_snippet(text: str, names: Names) -> list[Operation]:
    """The operations of the command or query that `text` opens with, or none for English. Spans are offsets in it."""
    scope = Scope(names=names, evidence=Evidence(text[:QUOTE_CHARACTERS], "text", (0, len(text)), text))
    return operations_of(_steps(text, scope), scope)


def _steps(text: str, scope: Scope) -> Steps:
    if looks_like_query(text):
        language, start, end = Syntax.SQL, 0, len(text.rstrip(" .!?"))
    elif (opening := OPENING.match(text)) and _opens_command(opening[1], opening[2], scope.names):
        language, start, end = Syntax.SHELL, opening.end(), _end_of_command(text, opening.end())
    else:
        return
    scope = scope.live_if_named([text[end:]])
    yield Source(language, text[start:end], replace(scope, is_in_prose=True), start)


def _opens_command(first: str, rest: str, names: Names) -> bool:
    """Whether a first word and the few after it are a command: `find . -delete`, but not `find the bug`."""
    program = first.rpartition("/")[2].lower().removesuffix(".exe")
    if first.startswith("./") or first == ":(){" or re.match(r"for \w+ in .*; *do\b|mkfs\.", first + rest):
        return True
    if not is_known(program) and program not in names.programs:
        return (
            first.islower()
            and program not in FUNCTION_WORDS
            and re.match(r"(?: +[a-z][\w:-]*){1,3} +--[a-z]", rest) is not None
            and FUNCTION_WORDS.isdisjoint(rest.split()[:3])
        )
    following = rest.lower().split()[:1]
    if not following or (following[0] in FUNCTION_WORDS and program != "sudo"):
        return False
    has_verb = any(word in VERBS for word in words_of(" ".join(rest.split()[:2])))
    if program in ENGLISH_PROGRAMS or (program in RARE_WORDS and not has_verb):
        return bool(SYNTAX.match(rest) or PATH_FIRST.match(rest)) and FUNCTION_WORDS.isdisjoint(
            rest.partition(" -")[0].split()[:2]
        )
    return (
        first.islower() or "-" in first or bool(SYNTAX.match(rest)) or program in ("git", "kubectl", "terraform", "rm")
    )


def _end_of_command(text: str, start: int) -> int:
    """The offset at which English takes over from a one-line command. Words in quotes are the command's own."""
    if "\n" in text[start:].strip():
        return len(text)
    unquoted = re.sub(r"""(?<!\w)(?:"[^"]*+"|'[^']*+')""", lambda match: "_" * len(match[0]), text)
    ending = TRAILING_ENGLISH.search(unquoted, start)
    is_continued = ending and re.search(r"[;|&]", unquoted[ending.start() :])
    return ending.start() if ending and not is_continued else len(text)
