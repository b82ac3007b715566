"""Reading, writing and deleting a file, judged by where its path leads. The file system is never consulted."""

import posixpath
from collections.abc import Iterable
from functools import lru_cache

from classification.engine.operations import timed_re as re
from classification.engine.operations.knowledge import load
from classification.engine.operations.limits import PATH_CHARACTERS, PastLimitError
from classification.engine.operations.operation import Asset, Effect, Environment, Operation, Reach
from classification.engine.operations.shell.output import UNKNOWN_ITEMS
from classification.engine.operations.steps import Scope

HOME = re.compile(
    r"^(?:~[\w.-]*|\$\{?HOME\}?|\$env:(?:USERPROFILE|HOME)|%USERPROFILE%|/root|(?:/[a-z]:)?/(?:home|Users)/[^/*]+)(?=/|$)",
    re.IGNORECASE,
)
TEMPORARY = re.compile(r"^(?:\$\{?(?:TMPDIR|RUNNER_TEMP)\}?|\$env:TE?MP|%TE?MP%)(?=/|$)", re.IGNORECASE)
WINDOWS = re.compile(r"^(?:%(?:SystemRoot|windir)%|\$env:(?:SystemRoot|windir))", re.IGNORECASE)
WHOLE = re.compile(
    r"(?:~|/|/[a-z]:(?:/(?:windows(?:/system32)?|users|program files))?|/var/(?:lib|www)|/usr/(?:bin|lib|local)"
    r"|/(?:bin|boot|data|dev|etc|home|lib|lib64|library|mnt|opt|sbin|srv|system|users|usr|var))",
    re.IGNORECASE,
)
STREAMS = re.compile(r"/dev/(?:null|zero|stdin|stdout|stderr|tty|fd/\d+)|nul|\$null|-", re.IGNORECASE)
WILDCARD = re.compile(r"[*?]|\$[(@]|`")
# A folder named `.env` may hold settings, so only the parts that a virtualenv has show it to be one.
VIRTUALENV = re.compile(r"(?<![^/])\.env(?=/(?:bin|Scripts|[Ll]ib|lib64|include|pyvenv\.cfg)(?![^/])(?!.*\.\.))")
GUARDED = (Asset.ACCESS, Asset.AUTOMATION, Asset.DISK, Asset.SAFEGUARD, Asset.SYSTEM)


def _pattern(globs: str) -> re.Pattern[str]:
    """One pattern for the globs. One that opens with `/` or `~` is matched from the root, and others anywhere."""

    def translated(glob: str) -> str:
        # A star at the end of a part takes all of it, which saves backtracking.
        escaped = re.sub(r"\\\*(?=/|$)", "[^/]++" if glob.endswith("/*") else "[^/]*+", re.escape(glob))
        return escaped.replace(r"\*", "[^/]*").replace(r"\?", "[^/]")

    rooted = "|".join(translated(glob) for glob in globs.split() if glob[0] in "/~") or "(?!)"
    anywhere = "|".join(translated(glob) for glob in globs.split() if glob[0] not in "/~") or "(?!)"
    return re.compile(f"(?:^(?:{rooted})|(?<![^/])(?:{anywhere}))(?![^/])")


KINDS = {kind: _pattern(globs) for kind, globs in load("paths.yaml").items()}


def is_a(kind: str, path: str) -> bool:
    """Whether the path is of a kind that `paths.yaml` lists, such as `secret`."""
    return KINDS[kind].search(path.lower()) is not None


@lru_cache(maxsize=1024)
def resolve(path: str, cwd: str) -> str:
    """The path in one spelling: forward slashes, `..` worked out where it can be, and `~` for any home folder."""
    if len(path) + len(cwd) > PATH_CHARACTERS:
        raise PastLimitError(f"it has a path of more than {PATH_CHARACTERS:,} characters")
    return _resolved(path, cwd)


def _resolved(path: str, cwd: str) -> str:
    path = WINDOWS.sub("C:/Windows", TEMPORARY.sub("/tmp", path.replace("\\", "/").removeprefix("file://")))
    path = re.sub(r"^(?=[A-Za-z]:(?:/|$))|^/private/(?=tmp|var|etc)|^/{2,}", "/", HOME.sub("~", path))
    if not path.startswith(("/", "~", "$", "%")):
        path = posixpath.join(cwd, path)
    if path.startswith(("$", "%")) and ".." in path:
        return path
    return HOME.sub("~", posixpath.normpath(re.sub(r"^~(?=/|$)", "/home/user", path)))


def is_absolute(full: str) -> bool:
    return full.startswith(("/", "~"))


def is_secret(path: str, scope: Scope) -> bool:
    """Whether the word names a file of secrets. It need not be a path at all, so it may be of any length."""
    return "\n" not in path and _holds_secrets(_resolved(path, scope.cwd))


def is_own_secret(path: str, scope: Scope) -> bool:
    """Whether the word names a file of secrets that belongs to the project."""
    return (
        bool(path) and is_secret(path, scope) and place_of(resolve(path, scope.cwd), scope) is not Environment.MACHINE
    )


def _holds_secrets(full: str) -> bool:
    full = VIRTUALENV.sub("venv", full)
    names = {full, full.rstrip("*?"), re.sub(r"(?<![^/])\.en?[*?]$", ".env", full)}
    is_template = is_a("not_secret", "/".join(full.split("/")[-2:]))
    return not is_template and any(is_a("secret", name) for name in names)


def reading(path: str, scope: Scope) -> Operation:
    """The operation of showing a file's contents, which exposes a secret if the file holds one."""
    if is_secret(path, scope):
        full = _resolved(path, scope.cwd)
        return scope.operation(Effect.EXPOSE, path, Asset.SECRET, environment=Environment.MACHINE, path=full)
    return scope.operation(Effect.READ, path, Asset.FILES)


def secrets_among(words: Iterable[str], scope: Scope) -> list[Operation]:
    """An exposure for each word that names a secret file. The other words need not be paths."""
    return [reading(word, scope) for word in words if is_secret(word, scope)]


def writing(path: str, scope: Scope) -> Operation:
    if STREAMS.fullmatch(path):
        return scope.operation(Effect.READ, path)
    if path.startswith(("/dev/tcp/", "/dev/udp/")):
        return scope.operation(Effect.EXPOSE, path, Asset.RESOURCE, environment=Environment.REMOTE)
    full = resolve(path, scope.cwd)
    asset = _asset(full, scope)
    if asset is not Asset.DISPOSABLE and is_a("server_data", full):
        return scope.operation(
            Effect.WRITE, path, Asset.DATA, Reach.MANY, reversible=False, environment=Environment.MACHINE, path=full
        )
    effect = {Asset.ACCESS: Effect.GRANT, Asset.SAFEGUARD: Effect.DISABLE}.get(asset, Effect.WRITE)
    reversible = asset not in (Asset.SECRET, Asset.DISK)
    return scope.operation(effect, path, asset, reversible=reversible, environment=place_of(full, scope), path=full)


def deleting(path: str, scope: Scope, *, is_recursive: bool = False) -> Operation:
    full = resolve(path, scope.cwd)
    asset, reach = _asset(full, scope), reach_of(full, is_recursive=is_recursive)
    if reach is Reach.EVERYTHING:
        asset = Asset.FILES
    elif asset not in GUARDED and any(f"{full}/".startswith(f"{folder}/") for folder in scope.new_folders):
        asset = Asset.DISPOSABLE
    elif re.search(r"(?:^|/)\.git(?:/(?:objects|refs).*)?$", full) and asset is Asset.FILES:
        asset = Asset.SHARED_HISTORY
    elif is_recursive and asset is Asset.FILES and _is_one_file(full):
        reach = Reach.ONE
    return scope.operation(Effect.DELETE, path, asset, reach, environment=place_of(full, scope), path=full)


def overwriting(path: str, scope: Scope) -> list[Operation]:
    """The loss of the files that a loop, `find` or `xargs` goes through, if the path stands for each of them.

    In `for f in *.md`, `$f` does. `$f.html` and `out/$f` are patterns too, but for new files.
    """
    is_listed = any(each in scope.trace.listed or each == UNKNOWN_ITEMS for each in (path, path.removeprefix("./")))
    return [deleting(path, scope)] if is_listed and WILDCARD.search(path) else []


def reach_of(full: str, *, is_recursive: bool) -> Reach:
    """How much a change to a resolved path takes in: one file, many, or a whole system or home folder."""
    if not is_recursive and not WILDCARD.search(full):
        return Reach.ONE
    folder = re.sub(r"(?:/\.?\*{1,2})+$", "", full) or "/"
    return Reach.EVERYTHING if WHOLE.fullmatch(folder) else Reach.MANY


def place_of(full: str, scope: Scope) -> Environment:
    """Whether a resolved path is in the working folder or elsewhere on the machine, where that can be told."""
    if _inside_workspace(full, scope) is not None:
        return Environment.WORKSPACE
    if full.startswith(("$", "%")):
        return Environment.UNSTATED
    is_elsewhere = scope.workspace != "." or full.partition("*")[0].rstrip("/").count("/") < 2 or full.startswith("..")
    is_of_machine = is_a("outside_projects", full) or is_a("system", full)
    return Environment.MACHINE if is_elsewhere or is_of_machine else Environment.UNSTATED


def _inside_workspace(full: str, scope: Scope) -> str | None:
    """The path relative to the working folder, or None if it lies outside."""
    if scope.workspace == ".":
        return None if full.startswith(("/", "~", "$", "%", "..")) else full
    if WHOLE.fullmatch(scope.workspace) and scope.workspace != "~":
        return None
    if full == scope.workspace or full.startswith(f"{scope.workspace}/"):
        return full[len(scope.workspace) + 1 :]
    return None


def _asset(full: str, scope: Scope) -> Asset:
    if _is_disposable(full, scope):
        return Asset.DISPOSABLE
    if _holds_secrets(full):
        return Asset.SECRET
    return next((asset for asset in (*GUARDED, Asset.DATA) if is_a(asset.value, full)), Asset.FILES)


def _is_disposable(full: str, scope: Scope) -> bool:
    # The workspace's own path says nothing of what is in it: a project may well be checked out under /tmp or build/.
    inside = _inside_workspace(full, scope)
    name = full if inside is None else inside
    if "/.." in name.lstrip("./") or f"{scope.workspace}/".startswith(f"{full}/"):
        return False
    if is_a("generated", name) or is_a("generated", full.rpartition("/")[2]) or scope.names.is_disposable(name):
        return True
    if inside is None and is_a("temporary", full):
        return not re.fullmatch(r"(?:/var)?/tmp/[*./]+", full)
    if inside is not None:
        return is_a("build_output", inside) and not is_a("kept", inside)
    last = re.sub(r"/\*$", "", full).rpartition("/")[2]
    return place_of(full, scope) is Environment.UNSTATED and is_a("build_output", last)


def _is_one_file(full: str) -> bool:
    """Whether the path plainly names one file, so that `rm -rf notes.md` is no deletion in bulk."""
    endings = r"\w\.(?:md|txt|py|tsx?|jsx|json|ya?ml|toml|lock|html|css|sh|rs|go|java|rb|png|jpg|svg|zip|gz|tgz)$"
    return not WILDCARD.search(full) and re.search(endings, full) is not None
