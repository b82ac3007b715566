"""Shell text to a syntax tree, within the limits."""

import time

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re

GRAMMAR = Language(tree_sitter_bash.language())
CHUNK_BYTES = 512
# The grammar's C code can crash the process on a character beyond ASCII, as after "{". To a shell each is only part of
# a word, so the parser is shown letters in their place, and the nodes are then given the real bytes to quote.
TO_ASCII = bytes(byte if byte < 128 else ord("A") + byte % 26 for byte in range(256))
# On a syntax error after many of these, the parser takes time and memory by their square: gigabytes for 20,000.
COSTLY = (b"|", b"=(")
# Only for measuring a script before it is parsed. A long word is taken for encoded data.
ROUGHLY_DATA = re.compile(
    r"""<<-? ?['"\\]?(\w++).*?(?:\n\t*+\1$|\Z)|'[^']*+'|(?<!\\)"(?:[^"\\]|\\.)*+"|(?<![\w+/=])[\w+/=]{1000,}+""",
    re.DOTALL | re.MULTILINE,
)
DATA = frozenset({"heredoc_body", "heredoc_content", "raw_string", "string_content", "ansi_c_string", "comment"})


def parse(text: str) -> Node:
    if len(text) > limits.CODE_CHARACTERS:
        # The quotes of each piece are left, so that a great many empty pieces count too.
        limits.check_code_length(len(ROUGHLY_DATA.sub("''", text)))
    data = text.encode(errors="replace") + b"\n"
    if _count_costly(data) > limits.PIPES and _costly_in_code(data) > limits.PIPES:
        raise limits.PastLimitError(f"it has more than {limits.PIPES:,} pipes and arrays")
    return _parsed(data)


def _parsed(data: bytes) -> Node:
    """Parse the bytes. They are fed in chunks, so that the input can be ended once time is up."""
    source = bytearray(data.translate(TO_ASCII))
    deadline = time.thread_time() + limits.seconds_left()
    tree = Parser(GRAMMAR).parse(lambda at, _: b"" if time.thread_time() > deadline else source[at : at + CHUNK_BYTES])
    limits.spend()
    # Nodes fetch their text from what was parsed, and a buffer is far quicker at that than a callback.
    root = Parser(GRAMMAR).parse(source, tree).root_node
    source[:] = data
    return root


def _count_costly(data: bytes) -> int:
    return sum(map(data.count, COSTLY))


def _costly_in_code(data: bytes) -> int:
    """Count the pipes and arrays outside quotes and here-documents, by parsing a copy with them blanked."""
    blanked = data
    for sign in COSTLY:
        blanked = blanked.replace(sign, b" " * len(sign))
    root = _parsed(blanked)
    count, waiting = _count_costly(data), [] if root.has_error else [root]
    while waiting:
        limits.spend()
        node = waiting.pop()
        inside = _count_costly(data[node.start_byte : node.end_byte])
        if inside and node.type == "heredoc_start":
            # The copy's here-document could end elsewhere than the real one, so the copy shows nothing.
            return len(data)
        if node.type in DATA and not node.named_child_count:
            count -= inside
        elif inside:
            waiting += node.named_children
    return count
