"""Reading a file that a user names, up to a size limit, and decoding it."""

import re
from pathlib import Path

import chardet

MAX_BYTES = 50_000_000
# One code page for each script: a few accents in English text are too little to tell Latin code pages apart.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
]

# The Markdown fence that comes with a table copied from a chat.
_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")


class FileError(ValueError):
    """What is wrong with a file, worded to follow its name: "has no rows"."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise FileError(f"is over {MAX_BYTES // 1_000_000} MB")
    return content


def decode(content: bytes) -> str:
    """Decode text in whichever encoding it has, and drop a Markdown fence round it."""
    found = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
    try:
        return _FENCE.sub("", content.decode(found["encoding"] or "utf-8"))
    except UnicodeError:
        raise FileError("is not text in an encoding that Sluice reads; save it as CSV (UTF-8) or xlsx") from None
