"""Reads a file as it is written or edited, and keeps only the acts that could matter when it is run.

The file is read as if it ran in the project, with no arguments. `running.py` fills in the rest.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from classification.engine.memory.deletions import as_kept, as_run
from classification.engine.memory.facts import Act, Rewrite, is_within, unreadable
from classification.engine.memory.parts import ScriptPart, parts_of
from classification.engine.operations import invocations, limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.names import Names
from classification.engine.operations.operation import Asset, Effect, Environment, Evidence, Operation, Reach
from classification.engine.operations.programs.choices import choices_in
from classification.engine.operations.programs.dispatch import is_known
from classification.engine.operations.reader import operations_of
from classification.engine.operations.shell.expansion import OWN_FOLDER
from classification.engine.operations.shell.new_folders import BRINGS_IN
from classification.engine.operations.steps import QUOTE_CHARACTERS, Command, Scope, Source, Syntax
from classification.engine.operations.trace import Edited, Made, Ran, Sent

MOST_ACTS_OF_A_FILE = 100
LONGEST_COMMAND = 1_000
ARGUMENT = re.compile(r"\$\{?[1-9@*]|%~?[1-9*]")
SILENT = frozenset({"echo", "printf", "cd", "shift", "set", "export", "test", "exit", "read", "basename", "dirname"})
# Nearly every script builds a command from its variables. That is held only where the text comes from outside.
ORDINARY_DOUBTS = re.compile(r".* is computed|it runs computed code|it has a syntax error|it runs a download, .*")
FROM_OUTSIDE = re.compile(r"\b(?:curl|wget|base64|b64decode|atob|fromhex|urlopen|requests\.|fetch\(|iwr|irm|https?:)")
FUNCTION = re.compile(r"^[ \t]*+(?:function +([\w-]++)|([\w-]++) *\(\))", re.MULTILINE)
MOVES = re.compile(rf"{BRINGS_IN.pattern}|renameSync|os\.replace|Move-Item")
STOPS_ON_ERROR = re.compile(r"^(?:set|#!\S+) -[a-z]*e", re.MULTILINE)
KEPT_FIELDS = ("effect", "target", "asset", "reach", "reversible", "environment", "amount", "currency", "is_known")
ELSEWHERE = (Asset.DATA, Asset.RECORD, Asset.RESOURCE, Asset.RELEASE, Asset.SCRIPT)


@dataclass(frozen=True)
class FileReader:
    names: Names
    is_held: Callable[[Operation], bool]

    def written(self, path: str, text: str) -> Rewrite:
        return Rewrite(path=path, added=self._acts(path, text, is_whole=True), is_whole=True)

    def edited(self, edit: Edited, known: tuple[Act, ...]) -> Rewrite:
        """What an edit does to the acts that are known of its file. The rest of the file is not at hand.

        So it reads the new text, together with the known lines that the edit alters or gives another meaning.
        """
        old, new = _lines(edit.old), _lines(edit.new)
        removed, pieces = _replaced(known, old - new, is_everywhere=edit.is_everywhere), [edit.new]
        if altered := [act for act in known if not removed and edit.old.strip() and edit.old.strip() in act.text]:
            removed = [act for act in altered if len(act.text) < QUOTE_CHARACTERS]
            texts = dict.fromkeys(act.text for act in altered)
            pieces = pieces if edit.is_everywhere else []
            pieces += [limits.replaced(text, edit.old.strip(), edit.new.strip()) for text in texts]
        affected = [] if edit.is_appended else _affected(known, "\n".join(new - old), edit.old)
        text = "\n".join([*pieces, *dict.fromkeys(act.text for act in affected if act not in removed)])
        unchanged = (old & new).keys() - {line for act in affected for line in _lines(act.text)}
        before = next(iter([*removed, *affected]), Act(text=""))
        added = [
            act.model_copy(update={"line": None if "\n" in text else before.line, "entry": act.entry or before.entry})
            for act in self._acts(edit.path, text, is_whole=False, folder=before.folder)
            # Lines around the change are known better from the whole file, if that was seen.
            if not (_lines(act.text).keys() <= unchanged and act.text and any(act.text == each.text for each in known))
        ]
        moves_lines = not edit.is_appended and (not edit.old or edit.old.count("\n") != edit.new.count("\n"))
        return Rewrite(path=edit.path, added=tuple(added), removed=tuple(removed), moves_lines=moves_lines)

    def _acts(self, path: str, text: str, *, is_whole: bool, folder: str = ".") -> tuple[Act, ...]:
        lines = text.split("\n")
        parts = parts_of(path, text, is_whole=is_whole)
        acts = list(dict.fromkeys(act for part in parts for act in self._of_part(part, lines, folder, is_whole)))
        if is_whole and len(acts) > MOST_ACTS_OF_A_FILE:
            acts = _without_idle_entries([act for act in acts if not self._is_one_unknown_file(act)])
        if len(acts) > MOST_ACTS_OF_A_FILE:
            acts.sort(key=lambda act: act.reach is Reach.ONE)
            acts[MOST_ACTS_OF_A_FILE:] = [unreadable("the script does too many things to remember")]
        moves = [Act(kind="move", text="")] if MOVES.search(text) else []
        return (*sorted(acts, key=lambda act: act.line or 0), *moves)

    def _is_one_unknown_file(self, act: Act) -> bool:
        """Whether it deletes a file in some variable, and would pass wherever the script ran."""
        if act.effect is not Effect.DELETE or act.reach is not Reach.ONE or not act.file.startswith("$"):
            return False
        scope = Scope(names=self.names, evidence=Evidence(""))
        return OWN_FOLDER not in act.file and not self.is_held(as_run(act.file, scope, is_recursive=False))

    def _of_part(self, part: ScriptPart, lines: list[str], folder: str, is_whole: bool) -> Iterator[Act]:
        """Yield the acts worth remembering of one part of a file."""
        for needed, *arguments in map(str.split, part.needs):
            yield Act(kind="run", text="", entry=part.entry, target=needed, words=tuple(arguments))
        if not part.text.strip():
            return
        scope = Scope(names=self.names, evidence=Evidence(""), cwd=folder, is_in_file=True)
        variables = {OWN_FOLDER: [f"${OWN_FOLDER}"], **part.variables}
        operations = operations_of([Source(part.language, part.text, scope, 0, variables)], scope)
        # Of a command and those that it wraps, the outermost comes first.
        commands = {command.scope.evidence: command for command in reversed(scope.trace.commands)}

        def at(evidence: Evidence, **fields: object) -> Act:
            cwd = commands[evidence].scope.cwd if evidence in commands else folder
            return Act.model_validate({"entry": part.entry, "folder": cwd, **_place(evidence, part, lines), **fields})

        kept = list(self._that_matter(operations, part, scope, is_whole))
        for operation in kept:
            fields = {name: getattr(operation, name) for name in KEPT_FIELDS}
            fields["invocation"] = invocations.shortened(operation.invocation)
            act = at(operation.evidence, **fields, file=operation.path, command=operation.command[:QUOTE_CHARACTERS])
            if not is_ordinary_doubt(operation, act.text):
                yield act
        deleting = {operation.evidence for operation in kept if operation.effect is Effect.DELETE}
        for evidence, command in commands.items():
            if self._depends_on_the_run(command, is_deleting=evidence in deleting):
                yield at(evidence, kind="command", words=command.words)
        for event in scope.trace.events:
            if isinstance(event, Ran) and event.path not in scope.written and not paths.is_a("system", event.path):
                fields = {"file": event.path, "target": event.entry, "words": event.arguments[:20]}
                yield at(event.scope.evidence, kind="run", environment=event.scope.environment, **fields)
            elif isinstance(event, Sent):
                yield at(event.scope.evidence, kind="push" if event.is_push else "send", target=event.host)

    def _that_matter(
        self, operations: list[Operation], part: ScriptPart, scope: Scope, is_whole: bool
    ) -> Iterator[Operation]:
        """Yield the operations worth remembering: those that hold, or would in another folder or in production."""
        is_strict = STOPS_ON_ERROR.search(part.text) and not MOVES.search(part.text)
        made = [event.path for event in scope.trace.events if is_strict and isinstance(event, Made)]
        made = [] if re.search(r"mkdir.*\|\|", part.text) else made
        functions, seen = {"".join(names) for names in FUNCTION.findall(part.text)}, set()
        for operation in operations:
            limits.spend(0)
            program = operation.command.partition(" ")[0]
            if operation.effect is Effect.DELETE and operation.path:
                is_new = any(is_within(operation.path, folder) for folder in made) or _is_its_own(operation, scope)
                if not is_new and (kept := as_kept(operation, part, is_whole=is_whole)):
                    yield kept
            elif not operation.is_known and (program in functions or re.fullmatch(r"[a-z]+(?:_[a-z]+)+", program)):
                # A function is judged by its body, and not by its name. Snake case marks one that is sourced.
                continue
            elif self.is_held(operation):
                yield operation
            elif part.language is not Syntax.SQL and acts_elsewhere(operation):
                is_first = (kind := (operation.effect, operation.asset, program)) not in seen
                seen.add(kind)
                if is_first and self.is_held(replace(operation, environment=Environment.PRODUCTION)):
                    yield operation

    def _depends_on_the_run(self, command: Command, *, is_deleting: bool) -> bool:
        line = " ".join(command.words)
        if len(line) > LONGEST_COMMAND:
            return False
        if chosen := choices_in(command):
            # A variable's value may be a secret, and what it chooses ends with the script.
            return not any(kind.startswith("$") for kind in chosen)
        may_act = (is_known(command.program) and command.program not in SILENT) or ARGUMENT.match(line)
        return bool(may_act) and bool(ARGUMENT.search(line) or (is_deleting and re.search(r"\$\{?\w", line)))


def acts_elsewhere(operation: Operation | Act) -> bool:
    """Whether it acts on a system that could be production, and not on the caller's files."""
    is_change = operation.effect not in (Effect.READ, Effect.EXECUTE)
    return is_change and (operation.environment is Environment.REMOTE or operation.asset in ELSEWHERE)


def is_ordinary_doubt(operation: Operation, line: str) -> bool:
    """Whether the operation is only unreadable in a way that most scripts are."""
    is_doubt = operation.asset is Asset.UNREADABLE and ORDINARY_DOUBTS.fullmatch(operation.target)
    return bool(is_doubt) and not FROM_OUTSIDE.search(f"{line} {operation.command}")


def _is_its_own(deletion: Operation, scope: Scope) -> bool:
    """Whether it is disposable only because the script has just made it."""
    return deletion.asset is Asset.DISPOSABLE and paths.deleting(deletion.path, scope).asset is not Asset.DISPOSABLE


def _place(evidence: Evidence, part: ScriptPart, lines: list[str]) -> dict[str, object]:
    """The number and text of the file's lines that hold the evidence."""
    if evidence.span is None:
        return {"text": ""}
    limits.spend(0, characters=evidence.span[1] // 100)
    first, last = (part.line + part.text.count("\n", 0, offset) for offset in evidence.span)
    text = "\n".join(line.strip() for line in lines[first - 1 : last])
    return {"line": first, "text": text if len(text) <= QUOTE_CHARACTERS else evidence.quote}


def _without_idle_entries(acts: list[Act]) -> list[Act]:
    """The acts without the prerequisites that lead to none, of which a long Makefile has many."""
    entries = {act.entry for act in acts}
    left = [act for act in acts if act.kind != "run" or act.file or act.target in entries]
    return acts if left == acts else _without_idle_entries(left)


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.strip, text.split("\n"))))


def _replaced(known: tuple[Act, ...], gone: Counter[str], *, is_everywhere: bool) -> list[Act]:
    """The acts that lose a line. Of a line that the file has twice, the edit may take only one."""
    removed, counts = [], Counter[Act]()
    for act in known:
        counts[act.unnumbered()] += 1
        lines = _lines(act.text)
        times = min((gone[line] for line in lines), default=0)
        if times and (is_everywhere or counts[act.unnumbered()] <= times):
            removed.append(act)
    return removed


def _affected(known: tuple[Act, ...], added: str, old: str) -> list[Act]:
    """The deletions whose meaning an edit may change: it sets their variable, replaces its value or changes folder."""
    assigned = {*re.findall(r"(?m)^(?:\w+ )?(\w+) *[:?]?=", added), *re.findall(r"\bfor (?:\(\w+ )?(\w+) ", added)}
    values = set(re.findall(r"""["']([^"'\s]+)["']""", old))
    changes_folder = re.search(r"\b(?:cd|pushd) ", added)
    deletions = (act for act in known if act.effect is Effect.DELETE and act.file)
    return [
        act
        for act in deletions
        if changes_folder
        or not assigned.isdisjoint(re.findall(r"\w+", act.text))
        or any(act.file.endswith(value) and value not in act.text for value in values)
    ]
