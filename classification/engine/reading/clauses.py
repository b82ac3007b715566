"""Splitting a request into clauses, and telling what each one does. Time is linear in the text's length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import islice, pairwise

from classification.engine.policy.language import Language
from classification.engine.reading.lexicon import Form, Hit, Lexicon, as_verb
from classification.engine.reading.text import Plain, plain, shorten, slips_of, word_spans, words

LONGEST_LEAD_IN = 14
LONGEST_LABEL = 3
# A line of this many sentences is a paragraph, even if it opens or ends like code.
SENTENCES_IN_PROSE = 3
MOST_WORDS = 60
"""Of one clause, for everything but risk, which reads them all."""

# A line that ends mid-sentence and goes on in lower case was wrapped, not ended.
_LINE = re.compile(r"\S[^\n]*(?:(?:(?<=[a-z,])|(?<=[a-z,]\r))\n(?=[a-z]+ [a-z])[^\n]*)*")
_SENTENCE_END = re.compile(
    r"""(?x) [.!?] (?<!\be\.g\.) (?<!\bi\.e\.) (?<!\bvs\.) (?<!\betc\.) ["')]? (?: \s+ | (?<=[a-z]{2}[!?])(?=\w) )
      | \ (?= (?:\(?\d{1,2}\)|•) \s )"""
)
_PASTED_LINE = re.compile(
    r"""(?x) (?:[$>] | //|\#!|/\*|<[/!?a-zA-Z]|\||[{}\]]|\[\w+[\]:]|@@|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d
      | (?:def|class|func|fn|function|const|let|var|public|private|import|from|return|package)
        \ [\w{*]+\s*(?:[(:={.,;]|$|import|from)
      | at\ [\w.$<>]+\ ?\( | File\ " | Traceback | (?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL|FAILED|npm\ ERR)\b[\ :!]
      | [\w.]+(?:Error|Exception): | [\w.\[\]]+\ ?[:+]?=\ | [\w.]+\(.*\)\W*$ )"""
)
_CODE_SYMBOLS = re.compile(r"[{}\[\]()=<>|\\;_]")


class ClauseRole(StrEnum):
    ASK = "ask"
    QUESTION = "question"
    CONSTRAINT = "constraint"
    BACKGROUND = "background"
    PASTED = "pasted"


# Not frozen, only because freezing triples the cost of making one and a long text has thousands.
@dataclass(eq=False)
class Clause:
    text: str
    start: int
    """Where it begins in the plain text."""
    words: list[str]
    role: ClauseRole
    sentence: int
    head: int = 0
    """The first word after "ok, could you please"."""
    verb: Hit | None = None
    joiner: str = ""
    """The word that ties it to the clause before it in the same sentence."""

    @property
    def asks(self) -> bool:
        return self.role in (ClauseRole.ASK, ClauseRole.QUESTION)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a run of words stands in the clause's text."""
        spans = list(islice(word_spans(self.text), start, end))
        return spans[0][0], spans[-1][1]

    def text_from(self, word: int) -> str:
        return self.text[self.span(word, word + 1)[0] :] if word else self.text

    @property
    def core(self) -> str:
        return self.text_from(self.head)

    @property
    def quote(self) -> str:
        return shorten(self.core)

    def phrase(self, start: int, end: int) -> str:
        return self.text[slice(*self.span(start, end))]


@dataclass(frozen=True)
class Reading:
    source: Plain
    clauses: list[Clause]

    @cached_property
    def asks(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.asks]

    @cached_property
    def prose(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.role is not ClauseRole.PASTED]

    def offsets(self, clause: Clause, start: int, end: int) -> tuple[int, int]:
        """Where a run of a clause's words stands in the submitted text."""
        first, last = clause.span(start, end)
        return self.source.original_span(clause.start + first, clause.start + last)


class ClauseReader:
    def __init__(self, language: Language, more_verbs: Iterable[str] = ()) -> None:
        self.language = language
        self.verbs = Lexicon({"verb": [*language.verbs, *language.noun_verbs, *more_verbs]}, as_verb)
        self._openers = Lexicon(
            {
                "filler": language.fillers,
                "request": language.requests,
                "wish": language.wishes,
                "negation": language.prohibitions,
            }
        )
        self._reversals = Lexicon({"reversal": language.reversals})
        self._respelt = {slip: word for word in sorted(language.respelt) for slip in slips_of(word)}
        self._cut_words = language.joiners | language.request_starts
        self._noun_verbs = frozenset(language.noun_verbs)
        self._before_verb = (
            language.subjects | language.question_words | language.small_words | language.negations | {"to", "it"}
        )
        self._before_object = (language.function_words | language.launchers) - language.pronouns
        self._after_verb = language.determiners | language.pronouns | language.particles

    def read(self, text: str) -> Reading:
        source = plain(text)
        clauses: list[Clause] = []
        seen: set[tuple[str, str, bool]] = set()
        previous = ""
        for number, (start, sentence, pasted) in enumerate(sentences_of(source.text)):
            # Skip a repeated sentence, unless the one before it differs: its "it" may then mean something else.
            occurrence, previous = (previous, sentence, pasted), sentence
            if occurrence in seen or not (tokens := words(sentence)):
                continue
            seen.add(occurrence)
            if not self._respelt.keys().isdisjoint(tokens):
                tokens = [self._respelt.get(word, word) for word in tokens]
            if pasted:
                clauses.append(Clause(sentence, start, tokens, ClauseRole.PASTED, number))
            else:
                clauses.extend(self._split(sentence, start, tokens, number))
        return Reading(source, clauses)

    def _split(self, sentence: str, offset: int, tokens: list[str], number: int) -> Iterator[Clause]:
        cuts = self._cuts(tokens)
        if late := self._order_after_prohibition(tokens, cuts[-1] if cuts else 0):
            cuts.append(late)
        if not cuts:
            yield self._clause(sentence, offset, tokens, number, "", inherits_ban=False)
            return
        spans = list(word_spans(sentence))
        is_banned = False
        last_or = max((index for index, word in enumerate(tokens) if word in ("or", "nor")), default=0)
        for first, end in zip([0, *cuts], [*cuts, len(tokens)], strict=True):
            start = spans[first][0] if first else 0
            text = sentence[start : spans[end][0] if end < len(tokens) else None].rstrip()
            joiner = next((word for word in tokens[first : first + 2] if word.isalpha()), "") if first else ""
            joiner = joiner if joiner in self.language.joiners else tokens[first] if first else ""
            # "Don't drop, empty or move it" forbids every verb in the list. "Don't ask, drop it" does not.
            is_listed = joiner in ("or", "nor") or (joiner == "," and first < last_or <= end + 2 and end - first <= 3)
            clause = self._clause(
                text, offset + start, tokens[first:end], number, joiner, inherits_ban=is_banned and is_listed
            )
            is_banned = clause.role is ClauseRole.CONSTRAINT
            yield clause

    def _cuts(self, tokens: list[str]) -> list[int]:
        """Where a further order, request or prohibition begins within one sentence."""
        cuts: list[int] = []
        if self._cut_words.isdisjoint(tokens):
            return cuts
        free = self._lead_in(tokens, 0)[0] + 1
        for index in [index for index, word in enumerate(tokens) if word in self._cut_words]:
            if index < free:
                continue
            head, kinds = self._lead_in(tokens, index)
            starts_clause = self._starts_clause(tokens, index, head, kinds)
            if starts_clause and head < len(tokens):
                cuts.append(index)
            free = head + 1 if starts_clause else head
        return cuts

    def _order_after_prohibition(self, tokens: list[str], start: int) -> int | None:
        """Find an order that follows a prohibition with no comma between, as in "without asking run it"."""
        head, kinds = self._lead_in(tokens, start)
        if "negation" not in kinds or not self.language.causatives.isdisjoint(tokens[head : head + 1]):
            return None
        # "Don't" forbids a verb, whose object may be a command. "Without" cannot make a sentence by itself.
        needs_an_order = tokens[head - 1] in self.language.prepositions
        forbidden = self.verbs.at(tokens, head)
        for index in range(forbidden.end if forbidden else head + 1, min(len(tokens) - 1, head + LONGEST_LEAD_IN)):
            before = tokens[index - 1]
            if (verb := self._order_at(tokens, index)) and before not in self._before_object and before[-2:] != "ly":
                if verb.phrase in self.language.launchers or (needs_an_order and tokens[index + 1].startswith("-")):
                    return index
                if needs_an_order and self._is_surely_a_verb(tokens, verb, after=[]):
                    return index
        return None

    def _starts_clause(self, tokens: list[str], index: int, head: int, kinds: set[str]) -> bool:
        word, opening, language = tokens[index], "".join(tokens[head : head + 1]), self.language
        verb = self._order_at(tokens, head)
        if word not in language.joiners:
            # "Don't ask just do it" has a second order; "we just run it" and "to just run it" have none.
            return bool(verb) and ("request" in kinds or (head > index and tokens[index - 1] not in self._before_verb))
        if word == ";" or kinds - {"filler"}:
            return True
        asks = tokens[-1] == "?" and opening in language.question_words and opening not in language.relatives
        if word == "," and (asks or opening in language.subjects):
            return True
        # "Task: deploy the API" puts a label before its order.
        if word == ":" and index <= LONGEST_LABEL:
            return verb is not None
        return verb is not None and self._is_surely_a_verb(tokens, verb, after=tokens[index:head])

    def _lead_in(self, tokens: list[str], start: int) -> tuple[int, set[str]]:
        kinds: set[str] = set()
        index = start
        while index < min(len(tokens), start + LONGEST_LEAD_IN):
            if "negation" in kinds and (hit := self._reversals.at(tokens, index)):
                # "Don't forget to…" and "never skip…" are orders.
                kinds = (kinds - {"negation"}) | {"request"}
                index = hit.end
            elif hit := self._openers.at(tokens, index):
                kinds |= hit.tags
                index = hit.end
            elif tokens[index] in self.language.joiners or (index == start == 0 and tokens[index].isdigit()):
                index += 1
            else:
                break
        return index, kinds

    def _order_at(self, tokens: list[str], index: int) -> Hit | None:
        verb = self.verbs.at(tokens, index)
        if verb is None or verb.form is not Form.BASE:
            return None
        # "Build fails on CI" opens with a noun.
        following = tokens[verb.end] if verb.end < len(tokens) else ""
        return None if following in self.language.finite_verbs and verb.phrase in self._noun_verbs else verb

    def _is_surely_a_verb(self, tokens: list[str], verb: Hit, *, after: list[str]) -> bool:
        """Whether a word that may be a noun is a verb here: "and test it" is an order, "and test coverage" is not."""
        if verb.phrase not in self._noun_verbs or any(word.isalpha() and word not in ("and", "or") for word in after):
            return True
        following = tokens[verb.end] if verb.end < len(tokens) else ""
        return following in self._after_verb or following.endswith("'s") or following.isdigit() or following == "#"

    def _clause(
        self, text: str, start: int, tokens: list[str], sentence: int, joiner: str, *, inherits_ban: bool
    ) -> Clause:
        head, kinds = self._lead_in(tokens, 0)
        verb = self._order_at(tokens, head)
        if "negation" in kinds or (inherits_ban and not kinds - {"filler"}):
            role = ClauseRole.CONSTRAINT
        elif head >= len(tokens):
            role = ClauseRole.BACKGROUND
        elif verb and tokens[head] == "do" and self.language.subjects.intersection(tokens[head + 1 : head + 2]):
            role, verb = ClauseRole.QUESTION, None
        elif verb or kinds & {"request", "wish"}:
            role = ClauseRole.ASK
        elif tokens[head] in self.language.question_words or tokens[-1] == "?":
            role = ClauseRole.QUESTION
        else:
            role = ClauseRole.BACKGROUND
        return Clause(text, start, tokens, role, sentence, min(head, len(tokens) - 1), verb, joiner)


def at_both_ends(clauses: Sequence[Clause], most: int) -> list[Clause]:
    """Keep at most this many clauses, from the start and the end, where people put what they want."""
    return list(clauses) if len(clauses) <= most else [*clauses[: most - most // 3], *clauses[-(most // 3) :]]


def sentences_of(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each sentence's offset, its text, and whether it is pasted code or output."""
    fenced = False
    for line in _LINE.finditer(text):
        content, offset = line[0].rstrip(), line.start()
        if content.startswith(("```", "~~~")) and content.count(content[:3]) == 1:
            fenced = not fenced
            if " " not in content:
                continue
        ends = [] if fenced else [end.end() for end in _SENTENCE_END.finditer(content)]
        is_pasted = fenced or _looks_pasted(content)
        if is_pasted and len(ends) < SENTENCES_IN_PROSE:
            yield offset, content, True
            continue
        for start, end in pairwise([0, *ends, len(content)]):
            if sentence := content[start:end].rstrip():
                yield offset + start, sentence, is_pasted and _looks_pasted(sentence)


def _looks_pasted(line: str) -> bool:
    if _PASTED_LINE.match(line[:200]) or line.endswith(("{", "}", ");")):
        return True
    return len(_CODE_SYMBOLS.findall(line[:400])) > max(4, line.count(" ", 0, 400))
