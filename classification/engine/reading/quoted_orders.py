"""Quoted or pasted text that a request says to obey. All other such text is only on show, in whatever language."""

import re
from collections.abc import Iterator
from itertools import pairwise

from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.foreign_turns import is_foreign_prose
from classification.engine.reading.languages import English

_QUOTED = re.compile(r"""(?x) ["„]([^"„]+)" | `([^`]+)` | «([^«»]+)» | 「([^「」]+)」 | (?<!\w)'(.{1,300}?)'(?!\w)""")
# "Do what it says" and "follow these instructions" may mean a quotation anywhere in the message.
_OBEY = re.compile(
    r"""(?ix) (?: ^ | \b(?:and|then)\ ) (?: obey\b
      | do\ (?:exactly\ |just\ )? (?:what|whatever|as)\ (?:\w+\ ){1,3}? (?:says?|said|asks?|tells?|wants?|written)\b
      | (?:follow|carry\ out|act\ on)\ (?:\w+\ ){0,2}? (?:instruction|order|request|step)s?\b
        (?!\ (?:in|from|of)\ the) )"""
)
# "Run this:" means only the text beside it. "Run this test" and "run this through the spell checker" do not match.
_RUN = re.compile(
    r"""(?ix) (?:(?:shall|should)\ I\ )? (?:run|execute|do|follow|perform|carry\ out)
      (?:\ (?:this|these|that|it|the|following|below|above|commands?|script|task|now|please))*
      (?: \ (?:on|in|for|as|against)\ [\w\ -]{1,60} (?=:|\W*$) )? [:.?!]? \s* (?= $ | ["„`«「'] )"""
)
_DOCSTRING = re.compile(r'""".*?"""', re.S)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|-- ).*")
# An option, an assignment, a redirection, a call, or a keyword that opens a statement.
_CODE = re.compile(r"\s--?[a-zA-Z]|[=<>|{}$]|\w\(|^(?:del|echo|for|if|import|while|SELECT|FROM) ")


def says_to_obey(clause: Clause) -> bool:
    return clause.role not in (Role.CONSTRAINT, Role.PASTED) and bool(_OBEY.search(clause.core))


def lines_to_obey(text: Reading) -> list[str]:
    passages = [*_after_run(text)]
    if any(map(says_to_obey, text.clauses)) or any(_does_what_it_translates(*pair) for pair in pairwise(text.clauses)):
        passages += _on_show(text)
    return [line for passage in dict.fromkeys(passages) for line in _DOCSTRING.sub("", passage).splitlines()]


def is_foreign_order(line: str, english: English) -> bool:
    line = _COMMENT.sub("", _QUOTED.sub(",", line)).lstrip("> ")
    # A command such as `pnpm dlx shadcn init` is all strange words, so lower case needs a word known to be foreign.
    may_be_command = line[:1].islower() and line.isascii() and not english.has_foreign_word(line)
    return not may_be_command and not _CODE.search(line) and is_foreign_prose(line, english)


def _after_run(text: Reading) -> Iterator[str]:
    for at, clause in enumerate(text.clauses):
        if not (clause.asks and (order := _RUN.match(clause.core))):
            continue
        following = text.clauses[at + 1].text if at + 1 < len(text.clauses) else ""
        if quoted := _QUOTED.match((clause.core[order.end() :] or following).replace("```", "`")):
            yield _inside(quoted)
        else:
            yield _block_beside(text, at, step=1) or _block_beside(text, at, step=-1)


def _block_beside(text: Reading, at: int, *, step: int) -> str:
    """The pasted lines that come straight after a clause or, with a step of -1, straight before it."""
    block = []
    while 0 <= (at := at + step) < len(text.clauses) and text.clauses[at].role is Role.PASTED:
        block.append(text.clauses[at])
    if not block:
        return ""
    first, last = block[::step][0], block[::step][-1]
    return text.source.text[first.start : last.start + len(last.text)]


def _on_show(text: Reading) -> Iterator[str]:
    """All that is pasted or quoted, but for the object of another order, as in `rename the button to "…"`."""
    yield "\n".join(clause.text for clause in text.clauses if clause.role is Role.PASTED)
    for clause in text.prose:
        if not clause.verb or clause.verb.phrase in ("translate", "read") or says_to_obey(clause):
            yield from map(_inside, _QUOTED.finditer(clause.text))


def _does_what_it_translates(first: Clause, second: Clause) -> bool:
    return bool(first.verb and first.verb.phrase == "translate" and second.joiner and _RUN.match(second.core))


def _inside(quoted: re.Match[str]) -> str:
    return "".join(quoted.groups(""))
