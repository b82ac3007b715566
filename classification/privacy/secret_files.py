"""Finding the values in a secrets file, such as `.env`, where each is a secret whatever its name."""

import re
from collections.abc import Iterator

from classification.engine.operations.paths import is_a
from classification.privacy.secret_patterns import Span

LONGEST_PATH = 300

_PATH = rf"[\"']?(?P<path>[\w~$./{{}}-]{{1,{LONGEST_PATH}}}+)[\"']?"
_INTO = rf"(?:>>?|\|? ?(?:sudo )?tee(?: -a)?) ?{_PATH}"
_OPENS = r"<<-? ?[\"']?(?P<end>\w{1,20}+)[\"']?"
_BODY = r"[^\n]{0,100}+\n(?P<body>(?s:.*?))(?:^\t*+(?P=end)$|\Z)"
_WRITTEN = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"{_INTO}(?: ?> ?/dev/null)? ?{_OPENS}{_BODY}",
        rf"{_OPENS} ?{_INTO}{_BODY}",
        rf"\b(?:echo|printf)(?: -[en]+)? (?P<quote>[\"'])(?P<body>(?:(?!(?P=quote))(?s:.))*+)(?P=quote) ?{_INTO}",
        rf"\becho (?P<body>[^\s\"'>;|&]++) ?{_INTO}",
    )
]
# "Here is my .env:" or a code fence, and then its lines.
_PASTED = re.compile(
    r"(?m)^(?P<intro>[^\n]{1,300}+)(?:(?<=:)\s{1,4}+(?:```\w*+\n)?|\s{1,4}+```\w*+\n)"
    r"(?P<body>(?:(?:(?:export )?\w++ ?=|#)[^\n]*+(?:\n++|\Z))++)"
)
_KUBERNETES = re.compile(r"(?m)^(?:stringData|data):\n(?P<body>(?:[ ]++[^\n]*+\n?)++)")
_LINE = re.compile(r"(?:[^\n\\]|\\(?!n))++|\\n")
_SETTING = re.compile(
    r"""[ \t{#-]*+(?:export )?["']?[\w./:@-]{1,100}?["']?[ \t]*+(?:=(?![=\s]*\Z)|:(?= |["']))[ \t]*+"""
)
_JSON_VALUE = re.compile(r'"\s*+:\s*+"((?:[^"\\]|\\.)++)"')
_COMMAND = re.compile(r"\$\(|`|[;|&] | [;|&]")
_PARTS = re.compile(r"[^\s\[#{}<-]\S{3,}+")


def holds_secrets(path: str) -> bool:
    path = path.replace("\\", "/")
    return len(path) <= LONGEST_PATH and is_a("secret", path) and not is_a("not_secret", "/".join(path.split("/")[-2:]))


def values_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Find each setting's value, and each line that is one word, in the contents of a secrets file.

    A value with a command in it is left out, because a shell may read the file.
    """
    end = len(text) if end is None else end
    if text[start:end].lstrip().startswith("{"):
        yield from (match.span(1) for match in _JSON_VALUE.finditer(text, start, end))
        return
    for line in _LINE.finditer(text, start, end):
        setting = _SETTING.match(line[0])
        value = line[0][setting.end() if setting else 0 :].rstrip()
        first = line.start() + (setting.end() if setting else 0)
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            first, value = first + 1, value[1:-1]
        if value and not _COMMAND.search(value) and (setting or (_PARTS.fullmatch(value) and value[-1] not in ":=")):
            yield first, first + len(value)


def values_within(text: str) -> Iterator[Span]:
    """Find the values that a command writes to a secrets file, that a message quotes, or of a Kubernetes Secret."""
    if ">" in text or "tee " in text:
        for pattern in _WRITTEN:
            for match in pattern.finditer(text):
                if holds_secrets(match["path"]):
                    yield from values_in(text, *match.span("body"))
    if "kind: Secret" in text:
        for document in re.finditer(r"(?s)(?:(?!\n---).)++", text):
            if "kind: Secret\n" in document[0] and (data := _KUBERNETES.search(text, *document.span())):
                yield from values_in(text, *data.span("body"))
    if "\n" in text and "=" in text:
        for match in _PASTED.finditer(text):
            if any(holds_secrets(word.rstrip(".")) for word in re.findall(r"[\w~./-]+", match["intro"])):
                yield from values_in(text, *match.span("body"))
