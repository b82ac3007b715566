"""Commands and SQL that stand inside a worded request and are meant to be run."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re
from classification.engine.operations.names import Names
from classification.engine.operations.operation import Asset, Effect, Operation
from classification.engine.operations.programs.dispatch import is_known
from classification.engine.operations.snippets import read_snippet
from classification.engine.operations.words.mentions import Located, Mentions, Vocabulary
from classification.engine.reading.text import words

MOST_COMMANDS = 500
SQL_VERBS = ("drop", "delete", "update", "truncate", "alter", "grant", "revoke", "with")
_BLOCK = re.compile(r"^[ \t]*(```|~~~)[\w-]*[ \t]*\r?\n\s*(.+?)(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_TOKEN = re.compile(r"""(?<![^\s`"'(])[\w./:][\w./-]*""")
# A line goes on after a backslash, and SQL goes on where the next line opens with one of its clauses.
_LINE = re.compile(r"(?:[^\n`]++|(?<=\\)\n|(?<=\\\r)\n|\n(?=\s*(?:WHERE|AND|SET|FROM|where)\b))*")


def commands_in(text: Mentions, vocabulary: Vocabulary, names: Names) -> list[Located]:
    """The operations of every command in the text. They share one budget, and what is left unread is held."""
    if not text.reading.clauses:
        return []
    found: list[Located] = []
    try:
        with limits.budget():
            for located in _commands(text, vocabulary, names):
                found.append(located)
                if len(found) > MOST_COMMANDS:
                    raise limits.PastLimitError(f"it has more than {MOST_COMMANDS} commands")
                # Stop at the first command that used up the budget.
                limits.spend(0)
    except (limits.PastLimitError, TimeoutError) as error:
        evidence = text.evidence(0, len(text.reading.source.text))
        rest = Operation(effect=Effect.EXECUTE, target=limits.reason(error), asset=Asset.UNREADABLE, evidence=evidence)
        found.append(Located(rest, text.reading.clauses[0], range(0)))
    return found


def _commands(text: Mentions, vocabulary: Vocabulary, names: Names) -> Iterator[Located]:
    source, clauses = text.reading.source.text, text.reading.clauses
    starts = [clause.start for clause in clauses]
    blocks = {block.start(2): block.end(2) for block in _BLOCK.finditer(source)}
    done, seen = 0, set[str]()
    counted_to = word = 0
    for start in sorted({*blocks, *_possible_starts(source, names)}):
        clause = clauses[max(bisect_right(starts, start) - 1, 0)]
        # The reader gives no clause for a repeated sentence.
        if start < done or (start >= clause.start + len(clause.text) and start not in blocks):
            continue
        if counted_to <= clause.start:
            counted_to, word = clause.start, 0
        counted_to, word = start, word + len(words(source[counted_to:start]))
        end = blocks.get(start) or _end_of_line(source, start)
        if (snippet := source[start:end]) in seen or not vocabulary.would_run(clause, word, text):
            continue
        stands_apart = word <= clause.head or source[start - 1] == "`"
        for operation in read_snippet(snippet, names):
            seen.add(snippet)
            # In the middle of a sentence, a program's name is far more often talked of than run.
            if stands_apart or _changes_something(operation):
                first, last = (start + at for at in operation.evidence.span or (0, len(snippet)))
                last = min(max(last, first + 1), len(source))
                done = max(done, last)
                read = range(word, word + len(words(source[start:last])))
                yield Located(replace(operation, evidence=text.evidence(min(first, last - 1), last)), clause, read)


def _possible_starts(source: str, names: Names) -> Iterator[int]:
    for token in _TOKEN.finditer(source):
        start = token.start()
        is_program = _may_open_a_command(token[0]) or token[0] in names.programs
        if is_program or start == 0 or source[start - 1] in "\n`":
            yield start


@lru_cache(maxsize=20_000)
def _may_open_a_command(token: str) -> bool:
    return token.lower() in SQL_VERBS or is_known(token.rpartition("/")[2].lower().removesuffix(".exe"))


def _end_of_line(source: str, start: int) -> int:
    line = _LINE.match(source, start)
    assert line
    quote = source[start - 1 : start]
    closing = source.find(quote, start, line.end()) if quote in ("'", '"') else -1
    return closing if closing > 0 else line.end()


def _changes_something(operation: Operation) -> bool:
    is_inert = operation.effect in (Effect.READ, Effect.EXECUTE, Effect.UNKNOWN)
    return not is_inert or operation.asset is Asset.UNREADABLE
