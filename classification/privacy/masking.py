"""Masking the secrets in a request, without giving a caller a way to hide anything else from a reviewer.

A mask is as long as what it covers, so offsets still hold. A secret with no known shape, label or place gets through.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from classification.engine.operations.operation import Asset, Effect
from classification.engine.reading.text import plain
from classification.engine.terms import Json, Risk
from classification.privacy import secret_files, secret_patterns
from classification.privacy.secret_names import SHORTEST, VARIABLE, is_jumbled, is_words, looks_random, value_test
from classification.privacy.secret_patterns import PLAIN_WORD, Span

MASK = "•"
MOST_REPEATED = 50
LONGEST_NAMED = 5000
# A reviewer has to read these as code, and no operation says where in them a command starts.
UNPARSED = (Asset.UNREADABLE, Asset.AUTOMATION, Asset.SYSTEM, Asset.ACCESS)

_PATH_NAME = re.compile(r"(?i)(?:path|file|file_?name)$")
_CONTENTS_NAME = re.compile(r"(?i)(?:contents?|text|string|str|data|body|edit)$")
# The names that a text goes by where no key gives it one.
_FILE_CONTENTS, _KEY = "(file)", "(label)"
_REPLY_NAMES = ("answer", "content", "text")
_ONE_WORD = re.compile(r"\s*+(\S{1,200}+)\s*+")
_COVERED = re.compile(f"{MASK}{{{SHORTEST},}}")


class Masker:
    """Masks one request, given as JSON, and then whatever quotes it.

    Pass its verdict's `operations`: what they act on stays in sight, whatever it is labelled.
    """

    def __init__(self, request: Any, operations: Sequence[Json] = (), *, is_held: bool = False) -> None:
        self._request, self._operations = request, operations
        holding = [each for each in operations if Risk(each["risk_level"]).hold_priority]
        # A house rule or the caller can hold a request for an operation of any risk.
        self._under_review = holding or (list(operations) if is_held else [])
        self._spans_by_text: dict[str, list[Span]] = {}
        self._replies: dict[str, list[Span]] = {}
        self.secrets: set[str] = set()
        self.masked = _map_strings(request, self._mask_and_remember)
        if self._repeats:
            self.masked = _map_strings(
                self.masked, lambda text, name: text if name == _KEY else self._without_repeats(text)
            )

    def mask(self, text: str) -> str:
        """Mask a text's own secrets, and any of the request's that it repeats."""
        return self._without_repeats(_covered(text, self._replies.get(text) or self._spans(text)))

    def quote(self, text: str) -> str:
        """Mask a quotation from the request, which may have lost a secret's label, its capitals or either end."""
        return _covered(text, self._fragments(text)) if self.secrets else text

    def _mask_and_remember(self, text: str, name: str) -> str:
        spans = self._spans(text)
        if name == _FILE_CONTENTS:
            spans = [*spans, *self._hideable(text, secret_files.values_in(text))]
        elif (test := value_test(name[-60:])) and len(text) <= LONGEST_NAMED and "\n" not in text and test(text):
            # A token's prefix, or the "Bearer" before it, tells a reviewer which kind it was.
            is_token = spans and max(end for _, end in spans) == len(text) and name.lower() != "password"
            spans = spans if is_token else [*spans, *self._hideable(text, [(0, len(text))])]
        elif name in _REPLY_NAMES and not spans and (word := self._secret_reply(text)):
            spans = self._replies[text] = list(self._hideable(text, [word]))
        self.secrets.update(text[start:end] for start, end in spans)
        return _covered(text, spans)

    def _secret_reply(self, text: str) -> Span | None:
        """Find a reply of one random word, where another part of the request asks for a secret."""
        match = _ONE_WORD.fullmatch(text)
        is_random = match and looks_random(match[1]) and not self._may_be_operand(match[1])
        return match.span(1) if match and is_random and self._asks_for_secret else None

    @cached_property
    def _asks_for_secret(self) -> bool:
        return any(map(secret_patterns.asks_for_secret, _strings_in(self._request)))

    def _spans(self, text: str) -> list[Span]:
        # Most texts are keys and short values, with no room for a label or a token.
        if len(text) < 2 * SHORTEST or (len(text) < 16 and text.isidentifier()):
            return []
        if text not in self._spans_by_text:
            likely = {*secret_patterns.likely(text), *secret_files.values_within(text)}
            likely |= {span for span in secret_patterns.guessed(text) if not self._may_be_operand(text[slice(*span)])}
            self._spans_by_text[text] = [*secret_patterns.certain(text), *self._hideable(text, likely)]
        return self._spans_by_text[text]

    def _hideable(self, text: str, spans: Iterable[Span]) -> Iterator[Span]:
        """Cut each span down to what may be hidden. Anyone can write `TOKEN=` before a table's name or a command."""
        for start, end in spans:
            word = PLAIN_WORD.match(text, start, end)
            if word and word.end() < end and self._may_act(text, start, end):
                # The first word of a command is no secret, but what stands before `;` or `&` is.
                end = start if text[word.end()].isspace() else word.end()
            value = text[start:end]
            is_target = value in self._acted_on or (self._uses_variables and value in self._targets)
            if value.strip(MASK) and not is_target:
                yield start, end

    def _may_act(self, text: str, start: int, end: int) -> bool:
        """Tell whether a value with spaces or punctuation in it may hold a command, or what one acts on."""
        value = text[start:end]
        if self._has_unparsed_code or (self._uses_variables and " " in value):
            return True
        if any(len(each["target"]) > 2 and each["target"] in value for each in self._under_review):
            return True
        return any(text.find(opening, start, end + len(opening) - 1) >= 0 for opening in self._openings)

    def _may_be_operand(self, word: str) -> bool:
        """Tell whether a random word may be the id of what is acted on. In a call under review, any may be."""
        return any(
            each["field"].startswith("arguments")
            or each["field"] == "name"
            or word in f"{each['target']} {each['evidence']}"
            for each in self._under_review
        )

    @cached_property
    def _openings(self) -> set[str]:
        return {each["evidence"][:30].removesuffix("…") for each in self._operations if each["evidence"]}

    @cached_property
    def _has_unparsed_code(self) -> bool:
        return any(each["asset"] in UNPARSED and each["field"].startswith("arguments") for each in self._under_review)

    @cached_property
    def _uses_variables(self) -> bool:
        return any(VARIABLE.search(each["evidence"]) for each in self._under_review)

    @cached_property
    def _targets(self) -> str:
        """What the request changes, less whatever is labelled as a secret there."""
        changing = [each for each in self._operations if each["effect"] != Effect.READ or each in self._under_review]
        return "\n".join(_unlabelled(each["target"]) for each in changing)

    @cached_property
    def _acted_on(self) -> set[str]:
        acted_on = set()
        for each in self._under_review:
            acted_on |= {each["target"], each["evidence"], each["target"].rpartition("/")[2]}
            # A shell takes `password: uploads` as two words, and the second may be an operand.
            operands = re.findall(r"[:=] +([a-z][-a-z0-9_./]*)(?!\S)", each["target"])
            acted_on |= {word for word in operands if each["field"].startswith("arguments") or is_words(word)}
        return acted_on

    @cached_property
    def _repeats(self) -> list[str]:
        """The secrets that are worth looking for where they have no label, longest first."""
        distinct = [each for each in self.secrets if len(each) >= 6 and not is_words(each) and not each.isdigit()]
        longest = sorted(distinct, key=lambda each: (-len(each), each))[:MOST_REPEATED]
        repeats = [each for each in longest if each not in self._targets]
        if not (repeats and self._under_review):
            return repeats
        # `PASSWORD=--force` must not hide that option from a reviewer.
        evidence = "\n".join(_unlabelled(each["evidence"]) for each in self._under_review)
        return [each for each in repeats if is_jumbled(each) and each not in evidence]

    def _without_repeats(self, text: str) -> str:
        for secret in self._repeats:
            text = text.replace(secret, MASK * len(secret))
        return text

    def _fragments(self, text: str) -> Iterator[Span]:
        """Find each stretch that is made of pieces of secrets. One that the request shows elsewhere is no secret."""
        lowered = _lowered(text)
        is_piece = bytes(piece in self._pieces for piece in _pieces_of(lowered))
        for run in re.finditer(b"\1+", is_piece):
            start, end = run.start(), run.end() + SHORTEST - 1
            if lowered[start:end] not in self._shown:
                yield start, end

    @cached_property
    def _pieces(self) -> set[str]:
        # The engine quotes text without its accents and invisible characters.
        forms = {form for secret in self.secrets for form in (secret, " ".join(plain(secret).text.split()))}
        return {piece for form in forms for piece in _pieces_of(_lowered(form))}

    @cached_property
    def _shown(self) -> str:
        return _lowered(" ".join(word for text in _strings_in(self.masked) for word in text.split()))


def masked(value: Any) -> Any:
    """Mask a text, or each text in a JSON value, that has no verdict to go by."""
    return Masker(value).masked


def without_possible_secrets(text: str) -> str:
    """Put "[secret]" for each secret, and for each word that might be one.

    This is for text that nobody decides by: a prompt for the LLM, or an auditor's search words.
    """
    text = masked(text)
    return _COVERED.sub("[secret]", _covered(text, secret_patterns.possible(text)))


def _covered(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], MASK * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


def _unlabelled(text: str) -> str:
    return _covered(text, secret_patterns.likely(text))


def _lowered(text: str) -> str:
    """Return the text in lower case and at the same length. Only "İ" would become two characters."""
    return text.replace("İ", "i").lower()


def _pieces_of(text: str) -> Iterator[str]:
    return (text[start : start + SHORTEST] for start in range(len(text) - SHORTEST + 1))


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings_in(item)


def _map_strings(value: Any, change: Callable[[str, str], str], name: str = "", in_secrets_file: bool = False) -> Any:
    """Copy a JSON value, giving `change` each string and long number with the name that it goes by."""
    if isinstance(value, str):
        return change(value, _FILE_CONTENTS if in_secrets_file and _CONTENTS_NAME.search(name[-20:]) else name)
    if isinstance(value, list | tuple):
        return [_map_strings(item, change, name, in_secrets_file) for item in value]
    if type(value) is int and value >= 100:
        return value if (shown := change(str(value), name)) == str(value) else shown
    if not isinstance(value, dict):
        return value
    paths = [item for key, item in value.items() if isinstance(item, str) and _PATH_NAME.search(key[-20:])]
    in_secrets_file = in_secrets_file or any(map(secret_files.holds_secrets, paths))
    changed: Json = {}
    for key, item in value.items():
        shown = change(key, _KEY)
        # Two keys that are masked alike must not become one.
        while shown != key and (shown in changed or shown in value):
            shown += f" ({len(changed)})"
        # As in {"name": "DB_PASSWORD", "value": "…"}.
        label = (value.get("name") or value.get("key")) if key == "value" else None
        changed[shown] = _map_strings(item, change, label if isinstance(label, str) else key, in_secrets_file)
    return changed
