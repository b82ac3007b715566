"""A patch, as a unified diff or in Codex's own format: the files that it changes, and how."""

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.steps import Scope, Steps
from classification.engine.operations.trace import Copied, Edited, Wrote

# Codex trims a header's line before it reads it.
PATCHED = re.compile(
    r"^(?:[^\S\n]*+\*\*\* (?:(Add|Update|Delete) File|(Move) to): ++|\+\+\+ (?:b/)?)(\S[^\t\r\n]*)", re.MULTILINE
)


def read_patch(text: str, scope: Scope) -> Steps:
    headers, previous = PATCHED.finditer(text), ""
    for header, following in zip(headers, [*headers[1:], None], strict=False):
        action, path = header[1] or header[2], header[3].rstrip()
        yield paths.deleting(path, scope) if action == "Delete" else paths.writing(path, scope)
        full, body = paths.resolve(path, scope.cwd), text[header.end() : following.start() if following else None]
        if action == "Move":
            scope.note(Copied(previous, full, scope, is_move=True))
        if action == "Add" or body.lstrip().startswith("@@ -0,0 "):
            scope.note(Wrote(full, _side(body, "+")))
        else:
            for hunk in re.split(r"\n@@.*", body):
                limits.spend(0.1)
                if hunk.strip():
                    scope.note(Edited(full, _side(hunk, "- "), _side(hunk, "+ ")))
        previous = full


def _side(hunk: str, signs: str) -> str:
    """The hunk's lines that open with any of the signs, without them."""
    return "\n".join(line[1:] for line in hunk.split("\n") if line and line[0] in signs and line[:4] != "--- ")
