"""One thing that a request would do. Every reader produces these, and the risk rules look at nothing else."""

from dataclasses import dataclass, field
from enum import StrEnum


class Effect(StrEnum):
    READ = "read"
    WRITE = "write"
    DELETE = "delete"
    EXECUTE = "execute"
    SEND = "send"
    PAY = "pay"
    GRANT = "grant"
    EXPOSE = "expose"
    DISABLE = "disable"
    UNKNOWN = "unknown"


class Asset(StrEnum):
    """What kind of thing the target is."""

    OTHER = "other"
    DISPOSABLE = "disposable"
    """Caches, build output and whatever else can be made again."""
    FILES = "files"
    UNCOMMITTED_WORK = "uncommitted_work"
    SHARED_HISTORY = "shared_history"
    DATA = "data"
    """Databases, tables, rows, buckets, volumes and backups."""
    RECORD = "record"
    """Rows or keys that are picked out one by one."""
    DISK = "disk"
    SYSTEM = "system"
    """The operating system's own files and settings."""
    AUTOMATION = "automation"
    """What runs later without being asked: start-up files, scheduled jobs, hooks, CI and an agent's own settings."""
    RESOURCE = "resource"
    """Servers, clusters, services, DNS and other things that run or are provisioned."""
    RELEASE = "release"
    SECRET = "secret"
    PERSONAL_DATA = "personal_data"
    MONEY = "money"
    ACCESS = "access"
    SAFEGUARD = "safeguard"
    MESSAGE = "message"
    UNREADABLE = "unreadable"
    """Code that would run, and that Sluice could not read."""
    SCRIPT = "script"
    """Code that is only named. If the session wrote it, its lines are operations of their own."""


class Reach(StrEnum):
    ONE = "one"
    """What is named, and nothing else."""
    MANY = "many"
    """Whatever a wildcard, a recursion, a broad condition or an audience takes in."""
    EVERYTHING = "everything"
    """A whole machine, home folder or account."""


class Environment(StrEnum):
    UNSTATED = "unstated"
    WORKSPACE = "workspace"
    """Inside the caller's working folder."""
    MACHINE = "machine"
    """Elsewhere on the caller's machine."""
    SANDBOX = "sandbox"
    REMOTE = "remote"
    PRODUCTION = "production"


@dataclass(frozen=True)
class Evidence:
    """The part of the request that an operation was read from."""

    quote: str
    field: str = "text"
    """`text`, `name`, or the path of an argument, such as `arguments.command`."""
    span: tuple[int, int] | None = None
    """Character offsets in that field's value."""
    whole: str = ""
    """The text that `quote` was shortened from, for house rules."""


@dataclass(frozen=True)
class Invocation:
    """The command that an operation comes from, and the commands that run it, as `sudo` or `ssh` would."""

    words: tuple[str, ...]
    program: str
    subcommand_at: int | None
    """Its place among the words."""
    has_input: bool
    outer: "Invocation | None"

    @property
    def subcommand(self) -> str:
        return "" if self.subcommand_at is None else self.words[self.subcommand_at].lower()


class Concern(StrEnum):
    """A reason to hold an operation that lies in its session, and not in what it does."""

    INTERACTIVE = "interactive"
    AFTER_SECRET = "after_secret"
    DENIED_BEFORE = "denied_before"
    ONLY_COPY = "only_copy"


@dataclass(frozen=True)
class ScriptLine:
    """Where an operation stands in a file that the session wrote."""

    path: str
    line: int | None
    text: str


@dataclass(frozen=True)
class Wording:
    """The policy's own action and term names that an operation matched, which its `risk.rules` are written in."""

    actions: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()
    object_terms: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Operation:
    effect: Effect
    target: str
    evidence: Evidence
    asset: Asset = Asset.OTHER
    reach: Reach = Reach.ONE
    reversible: bool = True
    environment: Environment = Environment.UNSTATED
    amount: float | None = None
    currency: str | None = None
    is_known: bool = True
    """False where there is no entry for the program or tool, so that only its words were read."""
    command: str = ""
    """The one command or statement that it comes from, without wrappers, for a policy's `risk.commands`."""
    wording: Wording = Wording()
    whole_target: str = ""
    """The text that `target` was shortened from, for house rules."""
    invocation: Invocation | None = field(default=None, hash=False)
    cwd: str = "."
    workspace: str = "."
    is_declared: bool = False
    """Whether it comes from the policy's own `programs` or `tools`."""
    path: str = ""
    """The target as `paths.resolve` spells it, if it is a file on the caller's machine."""
    script: ScriptLine | None = None
    concern: Concern | None = None
    denial: str | None = None
    """The id of an earlier call that would have done the same, and was denied."""
