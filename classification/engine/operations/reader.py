"""Runs the readers: hands each command or piece of source text to its reader, until only operations are left."""

import logging
from collections.abc import Callable, Iterable, Iterator

from classification.engine.operations import limits
from classification.engine.operations.code import read_code
from classification.engine.operations.operation import Effect, Operation
from classification.engine.operations.programs.dispatch import read_command
from classification.engine.operations.queries import read_query
from classification.engine.operations.shell.bash import read_bash
from classification.engine.operations.shell.plain import read_plainly
from classification.engine.operations.steps import Command, Scope, Source, Step, Steps, Syntax, SyntaxFault

logger = logging.getLogger(__name__)

READERS: dict[Syntax, Callable[[Source], Steps]] = {
    Syntax.SHELL: read_bash,
    Syntax.POWERSHELL: read_plainly,
    Syntax.CMD: read_plainly,
    Syntax.SQL: read_query,
    Syntax.CODE: read_code,
}


def operations_of(steps: Iterable[Step], scope: Scope) -> list[Operation]:
    """The distinct operations that the steps come to. Whatever stops the reading adds an unreadable one."""
    found: dict[Operation, None] = {}
    try:
        with limits.budget():
            for operation in _follow(steps, depth=0):
                found[operation] = None
    except (limits.PastLimitError, TimeoutError) as error:
        found[scope.unreadable(limits.reason(error))] = None
    except RecursionError:
        found[scope.unreadable("it is nested too deep")] = None
    except Exception as error:
        # The message could quote the call, which must stay out of the logs.
        logger.error("A reader of operations failed with %s.", type(error).__name__)
        found[scope.unreadable("its reader failed")] = None
    return list(found)


def _follow(steps: Iterable[Step], depth: int) -> Iterator[Operation]:
    """Read each step, depth first. A syntax error makes its source unreadable, unless the source only reads."""
    # Each level of wrapping takes two steps at most: the text, and the command in it.
    if depth > 2 * limits.DEPTH + 2:
        raise limits.PastLimitError(f"it wraps programs more than {limits.DEPTH} deep")
    fault, only_reads = None, True
    for step in steps:
        operations: Iterable[Operation] = ()
        match step:
            case Operation():
                limits.spend()
                operations = [step]
            case SyntaxFault():
                fault = step
            case Command() if step.words:
                limits.spend(1 + len(step.words) // 4, characters=sum(map(len, step.words)))
                operations = _follow(read_command(step), depth + 1)
            case Source():
                limits.spend(characters=len(step.text))
                operations = _follow(READERS[step.language](step), depth + 1)
        for operation in operations:
            only_reads = only_reads and operation.effect is Effect.READ
            yield operation
    if fault and not only_reads and not fault.scope.is_in_prose:
        yield fault.scope.unreadable("it has a syntax error")
