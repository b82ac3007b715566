"""Loads what Sluice knows of programs, paths and words. It is data, kept beside the policies."""

import fnmatch
import re
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parents[2] / "policies" / "programs"


def load(name: str) -> Any:
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    return yaml.load((FOLDER / name).read_text(encoding="utf-8"), loader)


def any_glob(globs: list[str]) -> re.Pattern[str]:
    """One pattern for all the globs. It needs no timeout, since `fnmatch` writes patterns that do not backtrack."""
    return re.compile("|".join(map(fnmatch.translate, globs)))
