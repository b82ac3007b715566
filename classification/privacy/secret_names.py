"""Whether a name, such as `DB_PASSWORD`, `apiKey` or `--token`, says that its value is a secret."""

import re
from collections.abc import Callable
from functools import lru_cache

ValueTest = Callable[[str], bool]

SHORTEST = 4
VARIABLE = re.compile(r"(?:\$\{?|\$env:|%)[A-Za-z_]")

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUALIFIERS = re.compile(
    r"(?: (?:base|b|hex|data|hash|value|string|confirm|confirmation|old|new|prod|production|live|staging|dev|test))+$"
)
_NOT_SECRET = re.compile(r"\b(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|page) \w+$")
_PASSWORD = re.compile(
    r"(?:passw(?:or)?d|passphrase|passcode|pwd|\b(?:pass|pw|psk)|(?:require|ssh|store|key|db|root)pass"
    r"|(?:api|access|auth|client|secret|private|account|encryption|signing|master|jwt) ?(?:key|token|secret))$"
)
_TOKEN = re.compile(r"(?:secrets?|token|authorization|cookie|credentials?|\b(?:auth|pat|salt|pepper|sig|signature))$")
_KEY = re.compile(r"\bkeys?$")
_NUMBER = re.compile(r"\b(?:pin|cvv|cvc|ssn|social security(?: number)?|card number)$")

_NOT_A_VALUE = re.compile(
    r"""(?x) (?: [/~<\[({*•] [\w/.*• -]* [>\])}]? | \.{1,2}/.* | \.{3,} | [xX]+ | (?i:your[-_ ].*) | \{\{.*
      | (?i:true|false|null|none|undefined|string|boolean|number|required|optional|await|function|async)
      | (?:process\.env|import\.meta|os\.environ|settings|config|self|this|secrets|var|env)[.\[].* | https?:.*
    )\Z""",
)
_STANDS_FOR_A_VALUE = re.compile(
    r"\$(?:[A-Z_][A-Z0-9_]*+|[a-z_]++)(?![\w$!@#%^*+])|\$[{(]|\$env:|%\w+%|%[s(]|[~/][\w.-]*+/[\w./-]*+\Z"
)
_PLAIN_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]{1,15}+(?![a-z])|[A-Z]{1,15}+(?![A-Za-z]))(?:[-_./: ]|\Z))++\Z")
_CAMEL_CASE = re.compile(r"[A-Za-z][a-z]++(?:\.?[A-Z][a-z]{2,}+|\.[a-z]++)++\Z")
_SLUG = re.compile(r"[A-Za-z][a-z]{0,14}(?:[-_./][A-Za-z][a-z]{0,14}|[-_./]v?\d{1,4}){1,10}\Z")


@lru_cache(maxsize=4096)
def value_test(name: str) -> ValueTest | None:
    """Return the test that a value must pass to be a secret under this name, or None if the name suggests none.

    Anything is a secret under `password`. Under `token`, which may be a currency, it has to look random.
    """
    words = _QUALIFIERS.sub("", " ".join(_WORDS.findall(name)).lower())
    if _NOT_SECRET.search(words):
        return None
    if _PASSWORD.search(words) or (name.isupper() and words.endswith("secret")):
        return is_literal
    if _TOKEN.search(words) or (name.isupper() and _KEY.search(words)):
        return looks_random
    if _KEY.search(words):
        return looks_generated
    return _is_number if _NUMBER.search(words) else None


def is_literal(value: str) -> bool:
    """Tell whether this is a value itself, and no variable, path, placeholder or type."""
    if len(value) < SHORTEST or _STANDS_FOR_A_VALUE.match(value):
        return False
    # A generated password may start with any character.
    return not _NOT_A_VALUE.match(value) or (value[0] in "/~*([{" and is_jumbled(value))


def is_words(value: str) -> bool:
    """Tell whether this reads as words: `expired`, `prod-db-2024` or `getToken`."""
    return any(pattern.match(value) for pattern in (_PLAIN_WORDS, _CAMEL_CASE, _SLUG))


def looks_random(value: str) -> bool:
    return len(value) >= 8 and is_literal(value) and not is_words(value.rstrip("?!*"))


def looks_generated(value: str) -> bool:
    return len(value) >= 12 and is_literal(value) and is_jumbled(value) and " " not in value and not is_words(value)


def is_jumbled(value: str) -> bool:
    """Tell whether letters, capitals and digits alternate more often than they do in a name or a path."""
    start = value[:60]
    return len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])", start)) > len(start) / 6


def _is_number(value: str) -> bool:
    return re.fullmatch(r"\d[\d -]{2,22}", value) is not None
