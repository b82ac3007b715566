"""The words that a shell would make of a node: quotes removed, and braces and known variables expanded."""

import codecs
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from tree_sitter import Node

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re

Variables = Mapping[str, list[str]]
"""Every value that each variable may have: a loop or a branch can leave it with any of several."""

BRACES = re.compile(r"(?<!\$)\{([^{}\s]*,[^{}\s]*)\}")
WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\.{1,2}|%\w+%|HK\w+:?)\\(?![ *])")
# Stands for a space that splits words, as one in an unquoted variable does. No argument can hold this character.
SPLIT = "\0"
OWN_FOLDER = "SCRIPT_FOLDER"
"""The variable that says what `$(dirname "$0")` gives, in a script that is read from a file."""
MOST_COMBINATIONS = 32
KNOWN_OUTPUT = [
    (re.compile(r"mktemp\b[^;|&/]*(?:/tmp/[\w.-]*)?"), "/tmp/made-by-mktemp"),
    (re.compile(r"pwd|git rev-parse --show-toplevel|dirname \S+"), "."),
    (
        re.compile(r"(?:which|command -v|type -p) ([\w.-]+)(?: 2>/dev/null)?(?: \|\| [\w ./-]+)*"),
        r"\1",
    ),
    (re.compile(r"(?:date|whoami|hostname|uname|uuidgen|id)\b[^;|&/]*"), "value"),
    (re.compile(r"(?:npm|yarn) bin|brew --prefix[\w ]*|go env GOPATH"), "/usr/local/tools"),
]


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def expand(nodes: Iterable[Node], variables: Variables) -> list[str]:
    """The words that the nodes give as a command's arguments, for every value that their variables may have."""
    words: list[str] = []
    for node in nodes:
        values = _values(node, variables, is_quoted=False)
        if node.type == "concatenation" and any(child.text == b"{" for child in node.children):
            values = [word for value in values for word in _unbraced(value)]
        for value in values:
            words.extend(filter(None, value.split(SPLIT)) if SPLIT in value else [value])
    return words


def value_of(node: Node, variables: Variables) -> list[str]:
    """The values that a node gives on the right of an assignment, where nothing is split into words."""
    if node.type == "array":
        return expand(node.named_children, variables)
    return _values(node, variables, is_quoted=True)


def may_expand(node: Node) -> bool:
    """Whether the node has a `$` that is neither escaped nor in single quotes."""
    if node.type == "concatenation":
        return any(map(may_expand, node.children))
    return node.type != "raw_string" and re.search(rb"(?<!\\)\$", node.text or b"") is not None


def unescaped(text: str) -> str:
    """The text with its backslash escapes decoded, as by `$'…'`, `printf` and `echo -e`."""
    escape = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[nrt\\'\"])"
    return re.sub(escape, lambda match: codecs.decode(match[0], "unicode_escape"), text)


def _values(node: Node, variables: Variables, *, is_quoted: bool) -> list[str]:
    text = text_of(node)
    match node.type:
        case "word":
            return [text if "\\" not in text or WINDOWS_PATH.match(text) else re.sub(r"(?s)\\(.)", r"\1", text)]
        case "raw_string":
            return [text[1:-1]]
        case "ansi_c_string":
            return [unescaped(text[2:-1])]
        case "string":
            return _in_double_quotes(node, variables)
        case "concatenation" | "command_name" | "translated_string":
            children = node.named_children if node.type == "translated_string" else node.children
            return _combined([_values(child, variables, is_quoted=is_quoted) for child in children], variables)
        case "simple_expansion" | "expansion":
            values = _variable(text, variables)
            limits.spend(len(values) // 20, characters=sum(map(len, values)))
            return values if is_quoted else [v if "$(" in v else re.sub(r"\s+", SPLIT, v) for v in values]
        case "command_substitution":
            inner = text.strip().removeprefix("$")[1:-1].strip()
            if OWN_FOLDER in variables and re.fullmatch(r"""dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE)\S*""", inner):
                return variables[OWN_FOLDER]
            for pattern, output in KNOWN_OUTPUT:
                if match := pattern.fullmatch(inner):
                    return [match.expand(output)]
            return [f"$({inner})"]
    return [text]


def _in_double_quotes(node: Node, variables: Variables) -> list[str]:
    def literal(part: bytes) -> list[str]:
        return [re.sub(r'\\([$`"\\])|\\\n', r"\1", part.decode(errors="replace"))]

    raw, parts, position = node.text or b"", [], 1
    for child in node.named_children:
        if child.type != "string_content":
            # The grammar gives an expansion the white space before it.
            start = child.end_byte - len((child.text or b"").lstrip()) - node.start_byte
            parts += [literal(raw[position:start]), _values(child, variables, is_quoted=True)]
            position = child.end_byte - node.start_byte
    return _combined([*parts, literal(raw[position:-1])], variables)


def _variable(text: str, variables: Variables) -> list[str]:
    """The values that `$NAME` or `${NAME:-default}` may have. An unknown variable stays as it is written."""
    text = text.strip()
    match = re.fullmatch(r"\$\{?(\w+|[@*])(?:\[[@*]\]|:?\?[^}]*|:?[-=]([^}]*))?\}?", text)
    if not match:
        return [text]
    name, default = match.groups()
    if name in variables:
        return variables[name]
    known = {"IFS": " ", "PWD": ".", "HOME": "~", "TMPDIR": "/tmp"}
    return [known[name]] if name in known else [text, *([default.strip("\"'")] if default else [])]


def _combined(parts: list[list[str]], variables: Variables) -> list[str]:
    """`joined`, except that a long script's many combinations are sampled: each value of each part is in one."""
    longest = max(map(len, parts), default=0)
    if OWN_FOLDER in variables and prod(map(len, parts)) > max(longest, MOST_COMBINATIONS):
        _check_count(longest)
        return [word for index in range(longest) for word in joined([[part[index % len(part)]] for part in parts])]
    return joined(parts)


def joined(parts: list[list[str]]) -> list[str]:
    """Every word that can be made by taking one value for each part in turn."""
    count = 1
    for part in parts:
        _check_count(count := count * len(part))
    limits.spend(0, characters=count * sum(max(map(len, part), default=0) for part in parts))
    return ["".join(choice) for choice in product(*parts)]


def _unbraced(word: str) -> list[str]:
    """Expand braces: `a{b,c}` gives `ab` and `ac`."""
    done, waiting = list[str](), [word]
    while waiting:
        current = waiting.pop()
        if match := BRACES.search(current):
            choices = match[1].split(",")[::-1]
            _check_count(len(done) + len(waiting) + len(choices))
            waiting += joined([[current[: match.start()]], choices, [current[match.end() :]]])
        else:
            done.append(current)
    return done


def _check_count(words: int) -> None:
    if words > limits.EXPANSIONS:
        raise limits.PastLimitError(f"a word in it expands to more than {limits.EXPANSIONS}")
