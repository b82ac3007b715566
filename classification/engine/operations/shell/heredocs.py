"""Here-documents that the grammar cannot parse: two on a line, or one followed by `;` or `2>&1 |`.

Each is turned into a plain redirection of the same length, and its body into spaces, so that offsets stay true.
"""

from dataclasses import dataclass

from tree_sitter import Node

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re
from classification.engine.operations.shell.parsing import parse

OPENING = re.compile(rb"""(?<!<)<<(-?)[ \t]*+(?:(['"])([\w.-]++)\2|(\\?)([\w.-]++))(?=[\s;&|)<>])""")
# An escaped character, a whole substitution with no brackets, escapes or comments in it, or the start of another.
SUBSTITUTION = re.compile(r"(?s)\\.|(\$\([^()\\#`]*+\)|`[^`\\]*+`)|(\$\(|`)")


@dataclass(frozen=True)
class Heredoc:
    body: str
    end_word: str
    is_quoted: bool
    line_end: int
    """The offset of the new line that its body, or that of the line's first here-document, follows."""


def parse_apart(text: str) -> tuple[Node, dict[int, Heredoc]] | None:
    """The tree, and the here-documents by the offset of their `<<`. None unless every `<<` proves to open one."""
    data = text.encode(errors="replace") + b"\n"
    blanked, position = bytearray(data), 0
    heredocs: dict[int, Heredoc] = {}
    while first := OPENING.search(data, position):
        position = line_end = data.index(b"\n", first.end())
        for opening in OPENING.finditer(data, first.start(), line_end + 1):
            limits.spend()
            word, indent = opening[3] or opening[5], rb"\t*+" if opening[1] else b""
            closing = re.compile(rb"\n" + indent + re.escape(word) + rb"(?=\n)").search(data, position)
            if not closing:
                return None
            body, is_quoted = data[position + 1 : closing.start() + 1], bool(opening[2] or opening[4])
            # Without quotes, a backslash joins lines, which can move the end.
            if data[line_end - 1] == ord("\\") or (not is_quoted and b"\\\n" in body):
                return None
            heredocs[opening.start()] = Heredoc(body.decode(), word.decode(), is_quoted, line_end)
            blanked[opening.start() : opening.end()] = b"<".ljust(len(opening[0]), b"_")
            blanked[position + 1 : closing.end()] = b" " * (closing.end() - position - 1)
            position = closing.end()
    if not heredocs:
        return None
    root = parse(blanked[:-1].decode())
    is_sound = not root.has_error and all(_is_real(root, start, each) for start, each in heredocs.items())
    return (root, heredocs) if is_sound else None


def substitutions_in(body: str) -> list[str] | None:
    """A command for each substitution in a here-document's body. None if it is unsure where one of them ends."""
    found = SUBSTITUTION.findall(body)
    limits.spend(len(found) // 10)
    commands = [f": {whole}" for whole, _ in found if whole]
    return None if any(start for _, start in found) or any(parse(each).has_error for each in commands) else commands


def _is_real(root: Node, start: int, heredoc: Heredoc) -> bool:
    """Whether the `<<` is a redirection, and not in quotes, a comment or arithmetic, and its body follows its line."""
    sign = root.descendant_for_byte_range(start, start + 1)
    around = root.descendant_for_byte_range(heredoc.line_end, heredoc.line_end + 1)
    holder = sign.parent if sign else None
    is_redirect = holder is not None and holder.type == "file_redirect" and holder.start_byte == start
    return is_redirect and around is not None and around.start_byte <= start
