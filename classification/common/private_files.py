"""Files that hold secrets: mode 0600, and never visible half written."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


def create_private(path: Path, content: str) -> None:
    """Write the file unless it exists. Of several processes starting at once, the first wins."""
    with _staged(path, content) as staged, contextlib.suppress(FileExistsError):
        path.hardlink_to(staged)


def replace_private(path: Path, content: str) -> None:
    with _staged(path, content) as staged:
        staged.replace(path)


@contextlib.contextmanager
def _staged(path: Path, content: str) -> Iterator[Path]:
    """Write the content to a private temporary file beside `path`, and remove that afterwards."""
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(content.strip() + "\n")
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
