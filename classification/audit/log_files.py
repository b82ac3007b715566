"""JSON Lines log files: one for each level and day, so that no process ever has to rotate one."""

import gzip
import json
import logging
import os
import shutil
import sys
from datetime import UTC, date, datetime
from pathlib import Path

from django.core.serializers.json import DjangoJSONEncoder

KEEP_DAYS = {"debug": 7, "info": 30, "warning": 90, "error": 365}
COMPRESS_AFTER_DAYS = 7


class JsonLinesHandler(logging.Handler):
    """Writes each entry with one system call, which keeps lines from different processes whole."""

    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        self.folder = folder

    def emit(self, record: logging.LogRecord) -> None:
        try:
            line = json.dumps(record.args, cls=DjangoJSONEncoder).encode() + b"\n"
            if self.folder is None:
                os.write(sys.stdout.fileno(), line)
                return
            self.folder.mkdir(mode=0o700, exist_ok=True)
            path = self.folder / f"{record.levelname.lower()}-{datetime.now(UTC).date()}.jsonl"
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb", buffering=0) as file:
                file.write(line)
        except OSError:
            self.handleError(record)


def tidy(folder: Path, *, today: date) -> None:
    for level, keep_days in KEEP_DAYS.items():
        for path in sorted(folder.glob(f"{level}-????-??-??.jsonl*")):
            age = (today - date.fromisoformat(path.name.removeprefix(f"{level}-")[:10])).days
            if age > keep_days:
                path.unlink(missing_ok=True)
            elif age > COMPRESS_AFTER_DAYS and path.suffix == ".jsonl":
                _compress(path)


def _compress(path: Path) -> None:
    # The original goes last, so an interrupted run is simply repeated.
    packed = path.with_suffix(".jsonl.gz")
    packed.touch(mode=0o600)
    with path.open("rb") as source, gzip.open(packed, "wb") as target:
        shutil.copyfileobj(source, target)
    path.unlink()
