"""Secrets that a command shows without naming their file: in the environment, a trace, a configuration or a search."""

from collections.abc import Iterable, Iterator

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.names import words_of
from classification.engine.operations.operation import Asset, Effect, Environment, Operation
from classification.engine.operations.steps import Command, Scope, Steps

SECRET_NAME = (
    r"(?!(?:MAX|MIN|NUM|HAS|NEXT_PAGE|PAGE|NEXT_PUBLIC)_)"
    r"(?!\w*(?:PUBLIC|PUB|PUBLISHABLE|ANON|SSH|CACHE|SORT|PRIMARY|PARTITION|OBJECT|S3|ISSUE|PROJECT)_KEY\b)"
    r"\w*(?:SECRET|PASSWORD|PASSWD|TOKEN|APIKEY|CREDENTIALS?|_KEY|_PASS|_PAT|CONNECTION_STRING"
    r"|(?<!TEST_)(?:DATABASE|DB|POSTGRES|MONGO|MONGODB)_UR[IL])(?:_BASE)?"
)
# `${NAME:-unset}` gives the value if there is one. `${NAME:+set}` and `${#NAME}` never do.
SECRET_VARIABLE = re.compile(rf"\$(?:env:)?{SECRET_NAME}\b|\$\{{{SECRET_NAME}(?::?[-=?][^}}]*)?\}}")
SECRET_WORDS = re.compile(
    r"\b(?:secrets?|passw\w*|tokens?|credentials?|apikey|(?:api|private|access) keys?|akia|gh[po]|xox[bp])\b"
    r"|^key$|^sk\b"
)
WHOLE_ENVIRONMENT = re.compile(
    r"(?:env|printenv)(?: -0| --null)?|set|(?:export|declare|typeset)(?: -[px]+)*"
    r"|(?:get-childitem|gci|dir|ls|get-item)(?: -path)? env:[\\/*]*|ps (?:e|[aux]*ew+|[aux]+w*ew*)(?: .*)?|pm2 env \S+"
    r"|(?:systemctl(?: --user)?|tmux) show-environment(?: -g)?"
)
CONFIGURING = frozenset({"inspect", "config", "configure", "describe", "show", "get", "get-function-configuration"})
# A template or a query that picks the variables out of a configuration, as `{{.Config.Env}}` does.
PICKS_VARIABLES = re.compile(r"\.[Ee]nv\b(?!\S*\.name)|\bEnvironment\b")
INSPECTS_CONTAINER = re.compile(r"(?:docker|podman) (?:container |service )?inspect ")
PICKING_FLAGS = "-f --format -o --output --query -p --property --template"
VERBOSE = {"curl": "-v --verbose --trace --trace-ascii", "wget": "-d --debug"} | dict.fromkeys(
    ("http", "https", "xh"), "-v --verbose"
)


def read_shown(command: Command) -> Steps:
    """Read what any command shows of secrets, besides what its program does."""
    scope, line = command.scope, " ".join([command.program, *command.arguments])
    if not command.is_captured and not command.is_unseen:
        if WHOLE_ENVIRONMENT.fullmatch(line.lower()):
            yield scope.operation(Effect.EXPOSE, "the environment", Asset.SECRET)
        elif _picks_secrets(command):
            yield scope.operation(Effect.EXPOSE, "the secrets in a configuration", Asset.SECRET)
    if scope.is_traced or command.has(VERBOSE.get(command.program, "")):
        printed = [*(scope.settings if scope.is_traced else ()), "" if command.is_literal else line]
        if variable := SECRET_VARIABLE.search(" ".join(printed)):
            yield scope.operation(Effect.EXPOSE, variable[0], Asset.SECRET)
        if command.program in ("source", "."):
            yield from paths.secrets_among(command.arguments[:1], scope)


def is_traced_after(command: Command) -> bool:
    """Whether commands are printed as they run, after this `set` or inside this shell."""
    is_traced = command.scope.is_traced
    if command.program in ("set", "sh", "bash", "zsh", "dash", "ksh"):
        options = " ".join(word for word in command.arguments if " " not in word).partition("-- ")[0]
        for sign in re.findall(r"(?<!\S)([-+])(?:[a-z]*x[a-z]*|[a-z]*o xtrace)(?!\S)", options):
            is_traced = sign == "-"
    return is_traced


def prints_configuration(command: Command) -> bool:
    """Whether it prints the settings of a container, service or tool, or a file in which people keep their keys."""
    operands = command.operands()
    if command.program in ("cat", "type", "get-content"):
        return any(paths.is_a("may_hold_secrets", operand) for operand in operands)
    is_listing = any(re.match(r"(?:secret|sa$|serviceaccount|pods?$)", operand) for operand in operands)
    verbs = {"config"} if command.program == "git" else CONFIGURING
    return not verbs.isdisjoint(operands[:2]) and not (is_listing and "get" in operands and not command.has("-o"))


def _picks_secrets(command: Command) -> bool:
    if command.program in ("jq", "yq"):
        is_picked = any(map(PICKS_VARIABLES.search, command.operands()[:1]))
        return is_picked and any(map(prints_configuration, command.pipeline()))
    if command.program in ("cat", "type", "get-content") or not prints_configuration(command):
        return False
    if command.scope.environment is Environment.PRODUCTION and INSPECTS_CONTAINER.match(" ".join(command.words)):
        return not command.has(PICKING_FLAGS) or any(map(PICKS_VARIABLES.search, command.values(PICKING_FLAGS)))
    # One setting by its name, as in `npm config get _authToken`.
    is_asked = command.has("--get") or ("get" in command.arguments and command.arguments[0].startswith("config"))
    name = "_".join(words_of(command.arguments[-1])).upper()
    is_secret = is_asked and re.fullmatch(SECRET_NAME, name) is not None
    return is_secret or any(map(PICKS_VARIABLES.search, command.values(PICKING_FLAGS)))


def asks_for_secrets(patterns: Iterable[str]) -> bool:
    """Whether a search is for secrets: `API_KEY` and `token` are, and `tokenizer` and `keybinding` are not."""
    choices = (choice for pattern in patterns for choice in pattern.split("|"))
    return any(SECRET_WORDS.search(" ".join(words_of(choice))) for choice in choices)


def read_search(patterns: list[str], targets: list[str], scope: Scope) -> Iterator[Operation]:
    """Read a search that prints its matches. Outside the project and in start-up files, it finds real secrets."""
    for target in targets if asks_for_secrets(patterns) else ():
        full = paths.resolve(target, scope.cwd)
        is_code = any(paths.is_a(kind, full) for kind in ("not_secret", "generated", "temporary", "libraries"))
        is_outside = paths.place_of(full, scope) is Environment.MACHINE and not is_code
        if is_outside or paths.is_a("may_hold_secrets", full):
            yield scope.operation(Effect.EXPOSE, target, Asset.SECRET, environment=Environment.MACHINE)
