"""What Sluice's commands share."""

import getpass
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError
from rich.console import Console
from rich.progress import track

from classification.common.errors import Refusal
from classification.engine.admission import Rejection
from classification.engine.policy.definition import PolicyError
from classification.importing.files import FileError
from classification.policies import model_files
from classifier_site.setup import prepare

T = TypeVar("T")


class SluiceCommand(BaseCommand):
    """A command that first sets up or migrates the data folder, and reports mistakes without a traceback."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare(options)
            return super().execute(*args, **options)
        except ValidationError as error:
            fields = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
            raise CommandError(
                " ".join(f"{name}: {text}".removeprefix(": ") for name in fields for text in fields[name])
            ) from None
        except (Refusal, Rejection, PolicyError) as error:
            raise CommandError(str(error)) from None
        except OperationalError as error:
            raise CommandError(f"The database is unavailable: {error}") from None

    def prepare(self, options: dict[str, Any]) -> None:
        prepare()

    @property
    def actor(self) -> str:
        try:
            return f"command:{getpass.getuser()}"
        except (KeyError, OSError):  # A container's user often has no name.
            return f"command:{os.getuid()}"

    def fetch_encoder(self) -> None:
        model_files.download_encoder()
        if problem := model_files.load_encoder()[1]:
            self.stderr.write(f"Running on the rules tier alone, which is less accurate: {problem}.", style_func=str)


def with_progress(steps: Sequence[T], description: str, /) -> Iterable[T]:
    """Iterate over the steps with a progress bar. It goes to stderr, so that stdout can be piped."""
    console = Console(file=sys.stderr)
    if console.is_terminal:
        return track(steps, description, console=console, transient=True)
    console.print(f"{description}…", markup=False, highlight=False)
    return steps


def person_named(name: str) -> User:
    if not (person := User.objects.filter(username=name).first()):
        raise CommandError(f"Nobody is named {name!r}. `create_user` adds a person.")
    return person


def read(reader: Callable[[Path], T], path: Path) -> T:
    """Read a file with `reader`, turning a FileError into a CommandError that names the file."""
    try:
        return reader(path)
    except FileError as error:
        raise CommandError(f"{path}: {error}") from None
