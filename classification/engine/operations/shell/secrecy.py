"""Whether what a command prints stays out of sight, so that reading a secret with it shows nobody the secret."""

from tree_sitter import Node

from classification.engine.operations import timed_re as re
from classification.engine.operations.shell.expansion import text_of

LONGEST_PIPELINE = 8
# Passes its input on, and does nothing else with it.
FILTER = re.compile(r"(?:e?grep|rg|cut|tr|head|tail|sort|uniq|jq|sed|base64|xargs(?: -0)?$)(?![\w-])[^<>`]*")
# Prints all of its input, or more than the few characters by which a key is recognised.
REPEATER = re.compile(r"(?:cat|tee|tr|sort|base64|xxd|od|(?:head|tail)(?! -c ?[12]?\d\b))(?![\w-])[^>]*")
# Prints a count or a hash, or takes a password for its own use.
CONSUMER = re.compile(
    r"wc\b.*|(?:sha\d*|md5)sum|e?grep -\w*[qc].*|(?:docker|podman|helm) .*--password-stdin.*|[1&]?> ?/dev/null"
)
# Of lines such as `NAME=value`, prints only the names.
NAMES_ONLY = re.compile(
    r"""(?:cut -d ?["']?=["']? -f ?1|awk -F ?["']?=["']? '(?:!?/[^/']*/ ?)?\{ ?print \$1 ?\}'"""
    r"""|e?grep -\w*o\w* ["']\^\[[\w^=-]+\][*+]=?["']"""
    r"""|sed (?:-[Ere] )?["']s/=\.[*+]\$?/[^/&\\]*/g?["'])(?: [\w./ -]*)?"""
)
# What stands before a value that is being used as a credential, or only tested.
USES = re.compile(
    r"""(?:(?:^|[;&|(])\s*(?:\w+=\S* )*(?:psql|pg_dump|mysql|mongosh|redis-cli|export|env) [^;&|]*"""
    r"""|(?i:authorization|api-?key|-token): ?(?:\w+ )?|\s--(?:token|password|api-key)[ =]"?|(?:\[|test) -[nz] "?)\Z"""
)
SHOWS_VARIABLES = re.compile(
    r"(?:^|[;&|(])\s*(?:env|set|export)\s*(?:$|[;&|)>])|printenv|set -\w*x|declare -p", re.MULTILINE
)


def prints_its_input(command: Node) -> bool:
    return REPEATER.fullmatch(text_of(command)) is not None


def is_output_unseen(command: Node, script: str) -> bool:
    """Whether the output is only counted, hashed, stripped of its values or used as a credential."""
    node, later = command, [command]
    while (parent := node.parent) and parent.type in ("pipeline", "redirected_statement"):
        following = [child for child in parent.named_children if child.start_byte >= node.end_byte]
        later += [child for child in following if not text_of(child).startswith("2>")]
        node = parent
    if len(later) > LONGEST_PIPELINE:
        return False
    for part in later:
        text = text_of(part)
        if CONSUMER.fullmatch(text) or (NAMES_ONLY.fullmatch(text) and _prints_settings(command, node)):
            return True
        if part is not command and not FILTER.fullmatch(text):
            return False
    return parent is not None and parent.type == "command_substitution" and _is_only_used(parent, script)


def _prints_settings(command: Node, pipeline: Node) -> bool:
    lists_variables = re.match(r"(?:env|printenv|export|declare|typeset)(?: -\w+)? ?\|", text_of(pipeline))
    return bool(lists_variables or re.search(r"env\b", text_of(command)))


def _is_only_used(substitution: Node, script: str) -> bool:
    """Whether a `$(…)`, or the variable that it is put in, serves only as a credential or in a test."""
    holder = substitution.parent
    while holder and holder.type in ("string", "concatenation"):
        holder = holder.parent
    if holder is None or SHOWS_VARIABLES.search(script):
        return False
    if holder.type == "variable_assignment":
        name = re.escape(text_of(holder).partition("=")[0])
        return all(_is_a_use(script, use.start()) for use in re.finditer(rf"\$\{{?{name}\b", script))
    before = (holder.text or b"")[: substitution.start_byte - holder.start_byte].decode(errors="replace")
    return _is_a_use(before, len(before))


def _is_a_use(text: str, position: int) -> bool:
    return USES.search(text[text.rfind("\n", 0, position) + 1 : position]) is not None
