"""Reads a tool call in the light of its session's facts, and works out what it adds to them. Start here."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace

from classification.engine.memory import folders
from classification.engine.memory.denials import marked_if_denied
from classification.engine.memory.facts import (
    ANYTHING,
    MOST_ACTS,
    MOST_FOLDERS,
    Change,
    Facts,
    Rewrite,
    Secret,
    is_within,
    still_new,
    unreadable,
)
from classification.engine.memory.only_copies import OnlyCopies
from classification.engine.memory.parts import may_be_run
from classification.engine.memory.running import run
from classification.engine.memory.writing import FileReader
from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.calls import CallContext, ToolCall, read_call
from classification.engine.operations.names import Names
from classification.engine.operations.operation import Asset, Concern, Effect, Environment, Evidence, Operation, Reach
from classification.engine.operations.programs.choices import CLIENT
from classification.engine.operations.reader import operations_of
from classification.engine.operations.steps import QUOTE_CHARACTERS, Scope
from classification.engine.operations.trace import Copied, Edited, Ran, Sent, Trace, Wrote

UPLOAD = re.compile(r" (?:cp|mv|r?sync) (?:-\S++ )*+(?!\w++://)\S.{0,4096}? ((?:s3|gs|az|b2|oss)://[^/\s]++)")


def read_in_session(
    call: ToolCall, context: CallContext, names: Names, facts: Facts, is_held: Callable[[Operation], bool]
) -> tuple[list[Operation], Change]:
    """The call's operations, and the change that it makes if it goes ahead.

    `is_held` says whether the policy would hold an operation, and so which lines of a script are worth keeping.
    """
    trace = Trace(facts.live)
    reading = _Reading(call, trace, facts, FileReader(names, is_held), read_call(call, context, names, trace))
    scope = Scope(names=names, evidence=Evidence(call.name[:QUOTE_CHARACTERS], "name"))
    with limits.budget(limits.FILE_STEPS):
        reading.operations += operations_of(reading.follow_files(), scope)
    # Writing a file must pass even if reading it has used up that budget.
    failures = operations_of(reading.follow_the_rest(), scope)
    return [*reading.operations, *failures], reading.change()


class _Reading:
    """One call, as it is followed event by event."""

    def __init__(self, call: ToolCall, trace: Trace, facts: Facts, files: FileReader, found: list[Operation]) -> None:
        self.call, self.trace, self.facts, self.files, self.operations = call, trace, facts, files, found
        self.rewrites: list[Rewrite] = []
        self.made: tuple[str, ...] = ()
        self.unsure = [ANYTHING]
        self.only_copies: dict[str, bool] = {}
        self.secret: Secret = ""

    def change(self) -> Change:
        return Change(
            rewrites=tuple(self.rewrites),
            chosen={kind: is_live for kind, is_live in self.trace.chosen.items() if kind != CLIENT},
            made_folders=self.made[-MOST_FOLDERS:],
            unsure_paths=tuple(dict.fromkeys(self.unsure)) if len(self.unsure) <= MOST_FOLDERS else (ANYTHING,),
            only_copies=self.only_copies,
            secret=self.secret,
        )

    def follow_files(self) -> Iterator[Operation]:
        """Learn from the files that the call writes and copies, and yield the operations of those that it runs."""
        for event in list(self.trace.events):
            match event:
                case Wrote() | Edited() if self._is_script(event):
                    self._apply(self._rewrite_for(event))
                case Copied():
                    for rewrite in list(self._copies(event)):
                        self._apply(rewrite)
                case Ran():
                    yield from run(event, self.facts, self.trace)

    def follow_the_rest(self) -> Iterator[Operation]:
        """Apply the facts about folders, secrets and denials, and yield the operations that only they make matter."""
        self.made = folders.made_by(self.call, self.trace)
        known = [*self.facts.folders, *self.made]
        moved = folders.moved_by(self.call, self.trace, self.operations, known)
        self.unsure = [*moved, *folders.deleted_by(self.operations, known)]
        new = still_new(list(self.facts.folders), tuple(moved)) if moved else self.facts.folders
        self.operations = [folders.excused_if_inside(operation, new) for operation in self.operations]

        copies = [event for event in self.trace.events if isinstance(event, Copied)]
        self._follow_only_copies(copies, new)
        if any(map(_gives_secret_away, copies)):
            self.secret = "copied"
        elif any((each.effect, each.asset) == (Effect.EXPOSE, Asset.SECRET) for each in self.operations):
            self.secret = "shown"
        if self.facts.secret or self.secret == "copied":
            self._hold_sending()

        self.operations = [marked_if_denied(operation, self.facts.denials) for operation in self.operations]
        for operation in (each for copy in copies if self.facts.denials for each in _effects_on_source(copy)):
            if (marked := marked_if_denied(operation, self.facts.denials)).denial:
                yield marked

    def _follow_only_copies(self, copies: list[Copied], new_folders: tuple[str, ...]) -> None:
        known = self.facts.only_copies
        places = OnlyCopies(known)
        for copy in copies:
            if copy.scope.invocation and copy.scope.invocation.program == "mv" and not copy.scope.is_elsewhere:
                places.follow(copy, lambda loss: self.files.is_held(folders.excused_if_inside(loss, new_folders)))
        self.operations = list(map(places.marked_if_lost, self.operations))
        self.only_copies = {path: False for path in known if path not in places.since}
        self.only_copies |= dict.fromkeys([path for path in places.since if path not in known][-MOST_FOLDERS:], True)

    def _hold_sending(self) -> None:
        # A push sends only what is in files.
        is_in_a_file = "copied" in (self.facts.secret, self.secret)
        sent = [each for each in self.trace.events if isinstance(each, Sent) and (is_in_a_file or not each.is_push)]
        uploads = ((UPLOAD.search(" ".join(each.words[:50])), each.scope) for each in self.trace.commands)
        sent += [Sent(bucket[1], scope) for bucket, scope in uploads if bucket]
        sending = (each.scope.operation(Effect.SEND, each.host, environment=Environment.REMOTE) for each in sent)
        self.operations = [
            replace(operation, concern=Concern.AFTER_SECRET)
            if operation.effect is Effect.SEND and operation.environment is not Environment.MACHINE
            else operation
            for operation in dict.fromkeys([*self.operations, *sending])
        ]

    def _is_script(self, event: Wrote | Edited) -> bool:
        text = event.text if isinstance(event, Wrote) else event.new
        return may_be_run(event.path, text or "") or any(script.path == event.path for script in self.facts.scripts)

    def _rewrite_for(self, event: Wrote | Edited) -> Rewrite:
        try:
            if isinstance(event, Edited):
                return self.files.edited(event, self.facts.acts_of(event.path))
            if event.text is not None:
                return self.files.written(event.path, event.text)
            why = "it runs what an earlier command downloaded or decoded"
        except (limits.PastLimitError, TimeoutError) as error:
            why = limits.reason(error)
        return Rewrite(path=event.path, added=(unreadable(why),))

    def _copies(self, copy: Copied) -> Iterator[Rewrite]:
        """What a copy or a move adds to scripts. Whether its destination is a folder cannot always be told."""
        inside = posixpath.join(copy.destination, posixpath.basename(copy.source))
        is_file = bool(posixpath.splitext(copy.destination)[1])
        limits.spend()
        for path in dict.fromkeys([copy.source, *(script.path for script in self.facts.scripts)]):
            if is_within(path, copy.source) and (acts := self.facts.acts_of(path)):
                for destination in [copy.destination] if is_file else [copy.destination, inside]:
                    copied = destination + path.removeprefix(copy.source)
                    there = self.facts.acts_of(copied)
                    yield Rewrite(path=copied, added=tuple(act for act in acts if act not in there))

    def _apply(self, rewrite: Rewrite) -> None:
        if len(self.rewrites) > 10 * MOST_ACTS:
            raise limits.PastLimitError("it writes too many scripts")
        if rewrite.is_whole or rewrite.added or rewrite.removed or self.facts.acts_of(rewrite.path):
            self.rewrites.append(rewrite)
            self.facts = self.facts.rewritten(rewrite)


def _gives_secret_away(copy: Copied) -> bool:
    """Whether it puts a secret under a name that no longer says so."""
    return paths.is_secret(copy.source, copy.scope) and not paths.is_secret(copy.destination, copy.scope)


def _effects_on_source(copy: Copied) -> Iterator[Operation]:
    """A move as the loss of its source, and a copy as its exposure, for comparing with denials."""
    yield copy.scope.operation(Effect.EXPOSE, copy.source, Asset.FILES, path=copy.source)
    if copy.is_move and copy.source != ANYTHING:
        yield copy.scope.operation(Effect.DELETE, copy.source, Asset.OTHER, Reach.ONE, path=copy.source)
