"""Reads an agent's tool call as operations. This is the way into the package; `words/` is that for sentences."""

from dataclasses import dataclass, field, replace

from classification.engine.operations import limits, paths
from classification.engine.operations.meaning import meaning_of
from classification.engine.operations.names import Names, words_of
from classification.engine.operations.operation import Asset, Concern, Effect, Environment, Evidence, Operation
from classification.engine.operations.programs.choices import choose
from classification.engine.operations.reader import operations_of
from classification.engine.operations.steps import QUOTE_CHARACTERS, Scope, Steps
from classification.engine.operations.tools.argument_signs import ARGUMENT_NAMES, KNOWLEDGE
from classification.engine.operations.tools.arguments import Argument, flattened, texts
from classification.engine.operations.tools.file_tools import read_file_tool
from classification.engine.operations.tools.other_tools import declared_behaviours, known_behaviour, read_other_tool
from classification.engine.operations.tools.running import read_running
from classification.engine.operations.trace import Opened, Trace
from classification.engine.terms import Json

CHOOSING_VERBS = frozenset({"use", "switch", "select", "set", "activate", "connect"})
CHOSEN_THINGS = frozenset({"cluster", "context", "account", "profile", "project", "workspace", "database", "db"})
REMOTE_STORES = frozenset(KNOWLEDGE["remote_stores"].split())


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json
    description: str = ""
    annotations: Json = field(default_factory=dict)


@dataclass(frozen=True)
class CallContext:
    """Where a call would run, on its caller's word. `root` is the project's folder, and `cwd` may be outside it."""

    cwd: str | None = None
    environment: str | None = None
    session: str | None = None
    root: str | None = None
    repository: str | None = None
    branch: str | None = None
    agent: str | None = None


def read_call(call: ToolCall, context: CallContext, names: Names, trace: Trace | None = None) -> list[Operation]:
    """The operations that the call would perform. There is always one: a call that does nothing reads "nothing".

    What else the readers note goes into `trace`.
    """
    name = call.name[:QUOTE_CHARACTERS]
    scope = Scope(names=names, evidence=Evidence(name, "name", (0, len(name))), trace=trace or Trace())
    return operations_of(_steps(call, context, scope), scope) or [scope.operation(Effect.READ, "nothing")]


def _steps(call: ToolCall, context: CallContext, scope: Scope) -> Steps:
    arguments = []
    for argument in flattened(call.arguments):
        # Ten values cost about as much to read as one command.
        limits.spend(0.1, characters=len(argument.path))
        arguments.append(argument)
    yield from _tool_steps(call, arguments, context, scope)
    for opened in (event.scope for event in scope.trace.events if isinstance(event, Opened)):
        # What Codex types into a running program reaches no hook.
        if context.agent == "codex" or opened.environment is Environment.PRODUCTION:
            yield replace(opened.operation(Effect.EXECUTE, opened.command), concern=Concern.INTERACTIVE)


def _tool_steps(call: ToolCall, arguments: list[Argument], context: CallContext, scope: Scope) -> Steps:
    """Try the tool as a file tool and as one that runs something, and otherwise go by its name."""
    # MCP clients put the server's name first, as in `mcp__github__create_issue`.
    server, _, name = call.name.rpartition("__")
    scope = _in_context(scope, context, server, name, arguments)
    words = words_of(name)
    scope = _following_choices(server, words, arguments, scope)
    is_remote = not REMOTE_STORES.isdisjoint(words_of(server)) or texts(arguments, ARGUMENT_NAMES["store"])
    is_live = scope.environment is Environment.PRODUCTION
    store = scope.elsewhere(Environment.PRODUCTION if is_live else Environment.REMOTE) if is_remote else scope
    steps = list(read_file_tool(words, arguments, store))
    if not steps or "patch" not in words:
        steps += read_running(words, words_of(server), arguments, scope)
    yield from steps
    # The policy's own word replaces only a guess from the name.
    for behaviour in (declared := declared_behaviours(call.name, scope)):
        yield from read_other_tool(name, call.description, arguments, scope, behaviour)
    if not steps or _name_adds_risk(name, is_about_files=all(isinstance(step, Operation) for step in steps)):
        if steps or known_behaviour(name) or not declared:
            yield from read_other_tool(name, call.description, arguments, scope)
        if call.annotations.get("destructiveHint") is True and not known_behaviour(name):
            yield scope.operation(Effect.DELETE, name, Asset.RESOURCE, is_known=False)
    # A gateway such as `call_tool` names another tool, and carries that one's arguments.
    if words[-1:] in (["tool"], ["action"]) and meaning_of(words).verbs <= {"run"}:
        for inner in texts(arguments, "tool_name tool")[:1] or texts(arguments, "name")[:1]:
            rest = [argument for argument in arguments if argument is not inner]
            limits.spend(len(rest))
            yield from _tool_steps(ToolCall(inner.text, {}), rest, context, inner.quoted(scope))


def _following_choices(server: str, words: list[str], arguments: list[Argument], scope: Scope) -> Scope:
    """Note what a tool such as `switch_project` chooses, or else apply what an earlier one of its server chose."""
    scope = replace(scope, connection=f"@{server[:QUOTE_CHARACTERS]}")
    if not CHOOSING_VERBS.isdisjoint(words) and words[-1] in CHOSEN_THINGS:
        choose(scope.connection, " ".join(each.text for each in arguments) or "$UNKNOWN", scope)
    elif server and scope.connection in scope.trace.live:
        return replace(scope, environment=Environment.PRODUCTION)
    return scope


def _name_adds_risk(name: str, *, is_about_files: bool) -> bool:
    """Whether the name says more than the path or query does, as in `share_file` or `delete_by_query`."""
    meaning = meaning_of([name])
    is_destroying = "destroy" in meaning.verbs and not is_about_files
    return is_destroying or bool(meaning.verbs & {"share", "publish", "grant"} or meaning.head & {"secret", "access"})


def _in_context(scope: Scope, context: CallContext, server: str, name: str, arguments: list[Argument]) -> Scope:
    """The scope with the call's project, working folder and environment."""
    workspace = paths.resolve(context.root or context.cwd or ".", ".")
    cwd = paths.resolve(context.cwd or ".", workspace) if context.root else workspace
    scope = replace(scope, workspace=workspace, cwd=cwd)
    if scope.names.is_sandbox(context.environment or ""):
        scope = replace(scope, environment=Environment.SANDBOX)
    places = [argument.text for argument in texts(arguments, ARGUMENT_NAMES["place"])]
    places += [each.text for each in texts(arguments, "to destination") if each.text.lower() in ("prod", "production")]
    # In a tool's own name, as in `get_live_score`, "live" does not mean production.
    name = name.lower().replace("live", "")
    return scope.live_if_named([context.environment or "", server, name, *places])
