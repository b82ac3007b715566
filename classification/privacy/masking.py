"""Masking the secrets in a tool call, without giving a caller a way to hide anything else from a reviewer.

A mask is as long as what it covers, so offsets still hold. In running text it covers one word, never a space or a
character that a shell would act on. A secret with neither a known shape nor a label gets through.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from classification.engine.terms import Json

MASK = "•"
SHORTEST = 4

# After the first kind of label any word is a secret; after the second, only one that looks random.
_PASSWORD = (
    r"passw(?:or)?d(?:_confirm(?:ation)?)?|passphrase|pwd|_pass"
    r"|(?:api|access|auth|client|secret|private|account)[-_]?(?:key|token|secret)"
)
_TOKEN = r"secret|token|authorization|cookie|credentials?"
_WORD = r"[^\s\"'`;&|<>(){}\[\]\\,$]++(?:\$(?![({])[^\s\"'`;&|<>(){}\[\]\\,$]*+)*+"
_ASSIGNED = r"""\\?["']?[ \t]{0,3}(?::=|=>|=|:(?=[\s"'\\]))[ \t]{0,3}\\?["']?"""

# In each, the last group that matched is the secret. What comes before it tells a reviewer which kind it was.
_BY_SHAPE = re.compile(
    r"""(?x) (?<![A-Za-z0-9]) (?:
        (?:[sr]k[-_](?:live_|test_|proj-|ant-)?|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|whsec_|sluice_|hf_|npm_
          |pypi-|dop_v1_|shpat_|hvs\.|ya29\.) ([\w-]{16,}+)
      | (?:AKIA|ASIA) ([A-Z0-9]{16})
      | AIza ([\w-]{30,}+)
      | SG\. ([\w-]{16,100}+\.[\w-]{16,}+)
      | eyJ ([\w-]{8,500}+\.[\w-]{8,}+\.[\w-]*+)
      | hooks\.slack\.com/services/ (T\w++/B\w++/\w++)
    )""",
    re.ASCII,
)
_PASSWORDS = re.compile(
    rf"""(?xi)
      (?:{_PASSWORD}){_ASSIGNED} ({_WORD})
    | (?:--password\ |sshpass\ -p\ ?)["']? ({_WORD})
    | (?:identified\ by|password)\ ' ({_WORD})
    | ://[^\s/:@]{{0,200}}+: ([^\s/?\#\\"'`;&|<>(){{}}]{{1,200}})@
    | (?-i:curl\ [^\n;|&]{{0,200}}?(?:-u|--user)\ ["']?[\w.@-]{{0,100}}+:
        | (?:mysql|mariadb)[^\n;|&]{{0,200}}?\ -p["']?
        | (?:docker\ login[^\n;|&]{{0,200}}?\ -p|redis-cli[^\n;|&]{{0,200}}?\ -a)\ ["']?
      ) ({_WORD})
    """
)
_TOKENS = re.compile(
    rf"""(?xi)
      (?:bearer|basic|(?<=:\ )token|--token|--api-key|password\ is)\ ["']? ({_WORD})
    | (?:{_TOKEN}){_ASSIGNED} (?!bearer\ |basic\ |token\ ) ({_WORD})
    """
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?:[A-Za-z0-9+/=\s]|\\[rn])*+)")
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/=]++")
_NAMES_PASSWORD = re.compile(rf"(?i)(?:{_PASSWORD}|^pass)$")
_NAMES_TOKEN = re.compile(rf"(?i)(?:{_TOKEN})$")
_VARIABLE = re.compile(r"(?:\$\{?|\$env:|%)[A-Za-z_]")
_SLUG = re.compile(r"[a-z]{1,15}(?:[-_./][a-z]{1,15}|[-_./]\d{1,4}){1,10}")
_NOT_LITERAL = ("/", "~", "./", "../", "*", "http:", "https:", "process.env", "os.environ", "settings.", "self.")
_CUT_OFF = re.compile(r"[…”]|\Z")


class Masker:
    """For one call, and for whatever quotes it."""

    def __init__(self, call: Json, operations: Sequence[Json] = ()) -> None:
        """`operations` are those that need a reviewer. What they act on is shown, whatever it is labelled."""
        self._operations = operations
        self._uses_variables = any(_VARIABLE.search(each["evidence"]) for each in operations)
        self._secrets: set[str] = set()
        self._spans_by_text: dict[str, list[tuple[int, int]]] = {}
        self.call: Json = _map_strings(call, self._mask_in_call)

    def quote(self, text: str) -> str:
        """A quotation may have lost the label that gave a secret away, or be cut off in the middle of one."""
        return _covered(text, [*self._spans(text), *self._repeats(text)])

    def quotes_in(self, value: Any, *fields: str) -> Any:
        """Only under these keys, or a password of `HIGH` would blank a risk level."""
        return _map_strings(value, lambda text, name: self.quote(text) if name in fields else text)

    def _mask_in_call(self, text: str, name: str) -> str:
        if len(text) < SHORTEST:
            return text
        spans = self._spans(text)
        is_token = (
            _NAMES_TOKEN.search(name[-20:]) and _looks_random(text) and not (name == "secret" and _SLUG.fullmatch(text))
        )
        is_labelled = is_token or _NAMES_PASSWORD.search(name[-20:])
        if is_labelled and not spans and len(text) <= 1000 and self._may_hide(text):
            spans = [(0, len(text))]
        self._secrets.update(text[start:end] for start, end in spans)
        return _covered(text, spans)

    def _spans(self, text: str) -> list[tuple[int, int]]:
        """Remembered, since a verdict quotes the same words many times."""
        if text not in self._spans_by_text:
            self._spans_by_text[text] = [
                *_shaped(text),
                *((start, end) for start, end in _labelled(text) if self._may_hide(text[start:end])),
            ]
        return self._spans_by_text[text]

    def _may_hide(self, value: str) -> bool:
        """Anyone can write `TOKEN=` before the name of a table."""
        if len(value) < SHORTEST or value.startswith(_NOT_LITERAL) or _VARIABLE.match(value):
            return False
        if self._uses_variables and (value != "".join(value.split()) or value in self._targets):
            return False
        return value not in self._acted_on

    @cached_property
    def _targets(self) -> str:
        return "\n".join(_covered(each["target"], list(_labelled(each["target"]))) for each in self._operations)

    @cached_property
    def _acted_on(self) -> set[str]:
        named = [text for each in self._operations for text in (each["target"], each["evidence"])]
        targets = [each["target"] for each in self._operations]
        # A shell takes `password: uploads` as two words, and the second may be an operand.
        operands = [word for target in targets for word in re.findall(r"[:=] +([a-z][-a-z0-9_./]*)(?!\S)", target)]
        return {*named, *operands, *(target.rpartition("/")[2] for target in targets)}

    def _repeats(self, text: str) -> Iterator[tuple[int, int]]:
        for start in range(len(text) if self._secrets else 0):
            if text[start : start + SHORTEST] not in self._openings:
                continue
            cut = _CUT_OFF.search(text, start, start + 1000)
            rest = text[start : cut.start() if cut else None]
            place = bisect_left(self._sorted, rest)
            for secret in self._sorted[max(place - 1, 0) : place + 1]:
                length = min(len(secret), len(rest))
                # Masking a word that the call shows elsewhere would protect nothing.
                if length >= SHORTEST and secret[:length] == rest[:length] and rest[:length] not in self._shown:
                    yield start, start + length

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._secrets)

    @cached_property
    def _openings(self) -> set[str]:
        return {secret[:SHORTEST] for secret in self._secrets}

    @cached_property
    def _shown(self) -> set[str]:
        return set(re.findall(r"[\w.-]+", str(self.call)))


def without_certain_secrets(text: str) -> str:
    """For prose, where a `Masker` would take the "JavaScript" of "a basic JavaScript linter" for a token."""
    return _covered(text, [*_shaped(text), *_found(_PASSWORDS, text, lambda word: True)])


def _shaped(text: str) -> Iterator[tuple[int, int]]:
    return _found(_BY_SHAPE, text, lambda word: not _SLUG.fullmatch(word))


def _labelled(text: str) -> Iterator[tuple[int, int]]:
    yield from _found(_PASSWORDS, text, lambda word: True)
    yield from _found(_TOKENS, text, _looks_random)
    for key in _PRIVATE_KEY.finditer(text):
        lines = _KEY_LINE.finditer(text, *key.span(1))
        yield from (line.span() for line in lines if not line[0].islower() or "=" in line[0] or len(line[0]) > 40)


def _found(pattern: re.Pattern[str], text: str, is_secret: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    for match in pattern.finditer(text):
        if match.lastindex and is_secret(match[match.lastindex]) and not _opens_a_phrase(match):
            yield match.span(match.lastindex)


def _opens_a_phrase(match: re.Match[str]) -> bool:
    """As `drop` does in `SECRET="drop table users"`, or `read_token` in `password = read_token()`."""
    start, end = match.span(match.lastindex or 0)
    before, after = match.string[start - 1 : start], match.string[end : end + 1]
    return after == "(" or (before in ("'", '"') and after == " ")


def _looks_random(value: str) -> bool:
    """A token may also be a currency, and a secret may be the name of one."""
    is_mixed = any(map(str.isdigit, value)) or not (value.islower() or value.isupper())
    return len(value) >= (8 if is_mixed else 16)


def _covered(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], MASK * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]]) if spans else text


def _map_strings(value: Any, change: Callable[[str, str], str], name: str = "") -> Any:
    """`change` is given each string with its nearest key."""
    if isinstance(value, str):
        return change(value, name)
    if isinstance(value, list | tuple):
        return [_map_strings(item, change, name) for item in value]
    if not isinstance(value, dict):
        return value
    changed: Json = {}
    for key, item in value.items():
        shown = change(key, "")
        # Two keys that are masked alike must not become one.
        while shown != key and (shown in changed or shown in value):
            shown += f" ({len(changed)})"
        changed[shown] = _map_strings(item, change, key)
    return changed
