"""What git's table cannot say: whether `checkout` is given a branch or files, and what git is told to run or show."""

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Asset, Effect, Reach
from classification.engine.operations.programs.printing import SILENT_SEARCH
from classification.engine.operations.steps import Command, Source, Steps, Syntax
from classification.engine.operations.trace import Sent

GLOBAL_VALUED = "-C -c --git-dir --work-tree"
# A branch may have slashes and dots too, as in `release/1.2`; it does not end in a slash or a file's extension.
PATH = re.compile(
    r"^\.|^:/|[*?]|/$|\$\(input\)|\.[A-Za-z]\w{1,7}$|\.[ch]$|^(?:src|lib|app|tests)$|"
    r"/(?:src|lib|app|tests|__tests__|pkg|internal|public|static|components|pages|templates|migrations|utils)(?:/|$)|"
    r"^(?:src|lib|apps?|packages|config|public|internal|pkg|components)/|(?:Make|Docker|Gem)file$|^(?:README|LICENSE)$"
)
BRANCH = re.compile(
    r"(?:origin|upstream|feature|feat|fix|bugfix|hotfix|chore|refactor|release|dependabot|renovate)/.*[^/*]"
)
EXCLUDED = re.compile(r":[!^]|:\(exclude")
SUMMARIES = "--stat --numstat --shortstat --name-only --name-status --quiet"
ALIAS = re.compile(r"alias\.[\w-]+=(\w.*)", re.DOTALL)
RUNS = re.compile(r"(?:alias\.[\w-]+=!|core\.(?:pager|editor|sshCommand|fsmonitor)=)(.+)", re.IGNORECASE | re.DOTALL)


def _git(command: Command) -> Steps:
    scope = command.scope
    subcommand, *operands = command.operands(f"{GLOBAL_VALUED} -b -B --orphan") or [""]
    texts = [match[1] for setting in command.values("-c") if (match := RUNS.fullmatch(setting))]
    texts += [f"git {match[1]}" for setting in command.values("-c") if (match := ALIAS.fullmatch(setting))]
    match subcommand:
        case "checkout" if not command.has("--ours --theirs --help"):
            is_set_apart = "--" in command.arguments[:-1] or command.has("-p --patch --pathspec-from-file")
            has_paths = is_set_apart or len(operands) > 1 or any(map(_is_path, operands))
            if has_paths:
                yield scope.operation(Effect.DELETE, " ".join(operands), Asset.UNCOMMITTED_WORK, Reach.MANY)
        case "add" | "show" | "diff" | "blame" | "cat-file" | "log" | "grep":
            yield from paths.secrets_among(_files_given_away(command, subcommand), scope)
        case "config" if len(operands) == 2 and (match := RUNS.fullmatch("=".join(operands))):
            texts.append(match[1])
        case "apply" if command.has("-R --reverse") and not command.has("--check --cached") and _is_own_diff(command):
            yield scope.operation(Effect.DELETE, "the working tree's changes", Asset.UNCOMMITTED_WORK, Reach.MANY)
        case "mv" if operands[1:]:
            yield command.running(["mv", "-f" if command.has("-f --force") else "-n", "--", *operands])
        case "push":
            scope.note(Sent(" ".join(operands[:1]) or "the repository's remote", scope, is_push=True))
        case "rebase":
            texts += command.values("-x --exec")
        case "submodule" | "bisect" if operands[:1] in (["foreach"], ["run"]):
            texts.append(" ".join(word for word in command.after(operands[0]) if word != "--recursive"))
    yield from (Source(Syntax.SHELL, text, scope) for text in texts)


def _files_given_away(command: Command, subcommand: str) -> list[str]:
    """The files whose contents are printed, or staged for a commit."""
    operands = command.operands(f"{GLOBAL_VALUED} -S -G --grep")[1:]
    if subcommand == "grep":
        operands = [] if command.has(SILENT_SEARCH) else list(command.after("--"))
    elif not command.has("-p --patch") and (subcommand == "log" or command.has(SUMMARIES)):
        return []
    return [operand.rpartition(":")[2] for operand in operands if not EXCLUDED.match(operand)]


def _is_own_diff(command: Command) -> bool:
    return any(earlier.words[:2] == ("git", "diff") for earlier in command.pipeline())


def _is_path(operand: str) -> bool:
    return bool(PATH.search(operand)) and not BRANCH.fullmatch(operand)


HANDLERS = {"git": _git}
