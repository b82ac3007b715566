"""What a name says about the thing that bears it: that it is live, a sandbox, or can be made again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
PRODUCTION = frozenset({"prod", "production", "prd", "live", "mainnet", "proddb"})
NOT_PRODUCTION = re.compile(r"\b(?:non|pre|not) prod\w*|\blive (?:reload|server|preview|test|demo|share)")
# Staging, test and development systems are left out: they are often shared, and hold work that people would miss.
SANDBOX = frozenset({"sandbox", "scratch", "throwaway", "ephemeral", "playground", "minikube"})
SCRATCH_WORDS = frozenset(
    {"tmp", "temp", "tmpdir", "tempdir", "tmpfile", "scratch", "build", "builddir", "dist", "cache"}
)
"""In the name of a script's variable, these say that it holds the path of the script's own working files."""


def words_of(name: str) -> list[str]:
    """Split a name into words: `dropTable`, `drop_table` and `--drop-table` all give `drop`, `table`."""
    return [word.lower() for word in WORD.findall(name)]


@dataclass(frozen=True)
class Names:
    """Tells what a name says, by the built-in words and the phrases that a policy adds to them."""

    production: tuple[str, ...] = ()
    sandbox: tuple[str, ...] = ()
    disposable: tuple[str, ...] = ()
    programs: Mapping[str, tuple[tuple[str, str | bool], ...]] = field(default_factory=dict, hash=False)
    """The rows of the policy's own table for each program."""
    tools: tuple[tuple[str, str], ...] = ()
    """The policy's own rows for tools: a behaviour, and the globs of the names that have it."""

    def is_production(self, name: str) -> bool:
        words = NOT_PRODUCTION.sub("", " ".join(words_of(name))).split()
        return not PRODUCTION.isdisjoint(words) or _mentions(name, self.production)

    def is_sandbox(self, name: str) -> bool:
        is_named = not SANDBOX.isdisjoint(words_of(name)) or _mentions(name, self.sandbox)
        return is_named and not self.is_production(name)

    def is_disposable(self, name: str) -> bool:
        """Whether the policy calls it regenerable. Paths and tables each have built-in words of their own."""
        return _mentions(name, self.disposable)


def _mentions(name: str, phrases: tuple[str, ...]) -> bool:
    if not phrases:
        return False
    spaced = f" {' '.join(words_of(name))} "
    return any(f" {' '.join(words)} " in spaced for words in map(words_of, phrases) if words)
