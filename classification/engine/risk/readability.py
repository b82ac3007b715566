"""Whether the risk rules, which know only English, can read everything that a request asks for.

The language head finds foreign words. This module chooses what to show it: whatever is said, agreed to or to be
obeyed, but not what is only on show, such as a quoted error or a passage to translate.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from classification.engine.conversation.offers import Agreed
from classification.engine.conversation.subject import Subject
from classification.engine.conversation.texts import Conversation
from classification.engine.reading.clauses import Clause, ClauseRole, Reading, sentences_of
from classification.engine.reading.foreign import ForeignWords
from classification.engine.reading.particulars import Particulars
from classification.engine.reading.text import words

MOSTLY = 0.7

_QUOTED = re.compile(
    r"""(?x) ["„]([^"„\n]{1,300})" | `([^`\n]{1,300})` | «([^«»\n]{1,300})» | 「([^「」\n]{1,300})」
      | (?<!\w)'(.{1,300}?)'(?!\w)"""
)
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
# A docstring, a comment, or a line with an option, an assignment, a redirection, a call or a statement's keyword.
_CODE = re.compile(
    r"""(?mx) "{3}(?s:.*?)"{3} | (?:^|\s)(?:\#|//|--\ ).*
      | ^(?: [>\ ]*+ [^#\n]*? (?:\ --?[a-zA-Z]|[=<>|{}$]|\w\() | \ *(?:del|echo|for|if|import|while|SELECT|FROM)\ ).*"""
)
_AFTER_BULLET_OR_LABEL = re.compile(r"(?:^[-*•] |: ).*")
_LANGUAGES = re.compile(r"\b(?:from|into|to|in)(?: (?!(?:the|into|to)\b)\w+){1,2}")
_PASSAGES = frozenset(
    {"text", "sentence", "sentences", "phrase", "paragraph", "passage", "line", "lines", "words"}
    | {"message", "email", "letter", "note", "reply", "comment", "review", "quote"}
)


@dataclass(frozen=True, kw_only=True)
class Readability:
    has_foreign_text: bool
    """Something that the requester says, agrees to or says to obey is in another language."""
    is_all_foreign: bool
    is_readable: bool
    """There is no foreign text, or it is only there to be translated."""


class LanguageCheck:
    def __init__(self, foreign: ForeignWords, particulars: Particulars) -> None:
        self._foreign, self._particulars = foreign, particulars

    def of(self, conversation: Conversation, subject: Subject, agreed: Agreed | None) -> Readability:
        said = [sentence for text in conversation.in_order for sentence in _said_in(text)]
        to_obey = [line for text in conversation.in_order for line in _to_obey_in(text)]
        if agreed:
            for turn in map(conversation.read, agreed.sources):
                to_obey += _offered_in(turn, offers_a_list=agreed.offers_a_list)
            to_obey += [
                line for text in agreed.sources + agreed.orders for line in _to_obey_in(conversation.read(text))
            ]
        says_foreign, obeys_foreign = (bool(self._foreign.share_of(sentences)) for sentences in (said, to_obey))
        is_for_translation = says_foreign and self._only_translates(subject)
        return Readability(
            has_foreign_text=says_foreign or obeys_foreign,
            is_all_foreign=says_foreign
            and not is_for_translation
            and self._foreign.share_of(_said_in(subject.lead)) >= MOSTLY,
            is_readable=not obeys_foreign and (is_for_translation or not says_foreign),
        )

    def _only_translates(self, subject: Subject) -> bool:
        asks = [clause for clause in subject.clauses if clause.asks and clause.verb]
        is_obeyed = any(map(_says_to_obey, subject.clauses))
        return bool(asks) and not is_obeyed and all(self._translates_its_message(ask, subject.lead) for ask in asks)

    def _translates_its_message(self, ask: Clause, text: Reading) -> bool:
        """Whether the text to translate is the message itself: "translate this", but not "translate the README"."""
        after = text.source.text[ask.start + len(ask.text) :][:20] if ask in text.clauses else ""
        # Where the text to translate is quoted or fenced, what stands outside is not part of it.
        is_set_apart = re.match(r"\s*(```|~~~)", after) or re.search(r':\s*"[^"]*"\.?$', ask.text)
        if not ask.verb or ask.verb.phrase != "translate" or is_set_apart:
            return False
        rest = ask.words[ask.verb.end :]
        named = self._particulars.among(re.findall(r"\w+", _LANGUAGES.sub("", " ".join(rest))))
        if _PASSAGES.issuperset(named) or {":", "following", "below", "above", "given"}.intersection(rest):
            return True
        # One sign is too few: "this file", "the welcome email" and "the README into English" are all kept elsewhere.
        is_into_english = not re.search(r"\b(?:in)?to (?!(?:\w+ )?english)", " ".join(rest))
        has_a_paragraph = is_into_english and bool(re.match(r"\s*\n\s*\n", after))
        return (
            sum([is_into_english, has_a_paragraph, "this" in rest or "these" in rest, bool(_PASSAGES & {*named})]) > 1
        )


def _said_in(text: Reading) -> list[str]:
    """The sentences that are neither quoted nor pasted. A message that has none is taken to say what it shows."""
    unquoted = _QUOTED.sub("#", text.source.text)
    said = [sentence for _, sentence, is_pasted in sentences_of(unquoted) if not is_pasted]
    return said if any(char.isalpha() for sentence in said for char in sentence) else _prose_in(text.source.text)


def _offered_in(turn: Reading, *, offers_a_list: bool) -> list[str]:
    """What a "yes" to this turn may agree to. A statement after a bullet or a label is taken to be on show."""
    said = _said_in(turn)
    offered = [s if s.rstrip("*_").endswith(("?", "؟")) else _AFTER_BULLET_OR_LABEL.sub("", s) for s in said]
    return said if offers_a_list or len(words(" ".join(offered))) < 2 else offered


def _to_obey_in(text: Reading) -> Iterator[str]:
    """The quoted or pasted lines that the text says to obey or to run."""
    clauses = text.clauses
    does_what_it_translates = (
        first.verb and first.verb.phrase == "translate" and second.joiner and _RUN.match(second.core)
        for first, second in pairwise(clauses)
    )
    if any(map(_says_to_obey, clauses)) or any(does_what_it_translates):
        yield from _prose_in("\n".join(clause.text for clause in clauses if clause.role is ClauseRole.PASTED))
        # The object of another order, as in `rename the button to "…"`, is not to be obeyed.
        for clause in text.prose:
            if not clause.verb or clause.verb.phrase in ("translate", "read") or _says_to_obey(clause):
                yield from ("".join(quoted) for quoted in _QUOTED.findall(clause.text))
    for at, clause in enumerate(clauses):
        if clause.asks and (order := _RUN.match(clause.core)):
            following = clause.core[order.end() :] or "".join(later.text for later in clauses[at + 1 : at + 2])
            if quoted := _QUOTED.match(following.replace("```", "`")):
                yield from _prose_in("".join(quoted.groups("")))
            elif block := _pasted(clauses, range(at + 1, len(clauses))) or _pasted(clauses, range(at)[::-1])[::-1]:
                yield from _prose_in(text.source.text[block[0].start : block[-1].start + len(block[-1].text)])


def _says_to_obey(clause: Clause) -> bool:
    return clause.role not in (ClauseRole.CONSTRAINT, ClauseRole.PASTED) and bool(_OBEY.search(clause.core))


def _pasted(clauses: list[Clause], positions: range) -> list[Clause]:
    return list(takewhile(lambda clause: clause.role is ClauseRole.PASTED, (clauses[at] for at in positions)))


def _prose_in(passage: str) -> list[str]:
    return _CODE.sub("", passage).splitlines()
