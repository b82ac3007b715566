"""Programs that delete, move, overwrite or open up files."""

import posixpath
from dataclasses import replace

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.names import words_of
from classification.engine.operations.operation import Asset, Effect, Environment, Operation, Reach
from classification.engine.operations.patches import read_patch
from classification.engine.operations.shell.new_folders import fails_if_there
from classification.engine.operations.shell.output import finds_only_empty, found_by, input_of
from classification.engine.operations.steps import Command, Scope, Source, Steps, Syntax
from classification.engine.operations.trace import Copied, Edited, Made, Wrote

BLANKS = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
EXECUTING = ("-exec", "-execdir", "-ok", "-okdir")
SPARE_COPY = re.compile(r"backups?|bak|copy|old|orig|before|snapshots?|archive|scratch")
WORLD_WRITABLE = re.compile(r"0?[0-7]?[0-7]{2}[2367]|.*[ao][ug]*[+=][rx]*w.*")
OPEN_TO_OTHERS = re.compile(r"0?[0-7]{2}[2-7]|[ao]*\+r.*")
LOCKS_OUT = re.compile(r"0+|a?-r?w?x?")
RUNS_AS_OWNER = re.compile(r"0?[2467][0-7]{3}|.*[+=][rwx]*s.*")


def delete_all(targets: list[str], scope: Scope, *, is_recursive: bool) -> Steps:
    yield from (paths.deleting(path, scope, is_recursive=is_recursive) for path in targets if path)


def _remove(command: Command) -> Steps:
    is_recursive = any(re.match(r"(?i)--r|-[a-z]*r", flag) for flag in command.flags)
    targets = command.operands("-n -s" if command.program == "shred" else "")
    yield from delete_all(targets, command.scope, is_recursive=is_recursive or command.program in ("rimraf", "del-cli"))


def _truncate(command: Command) -> Steps:
    yield from delete_all(command.operands("-s -r --size --reference"), command.scope, is_recursive=False)


def _find(command: Command) -> Steps:
    scope, found, arguments = command.scope, found_by(command), command.arguments
    yield scope.operation(Effect.READ, " ".join(found), Asset.FILES)
    scope.trace.listed |= dict.fromkeys(found, command.values("-type") == ["f"])
    if "-delete" in arguments and not finds_only_empty(command):
        yield from delete_all(found, scope, is_recursive=True)
    for index, word in enumerate(arguments):
        if word in EXECUTING:
            rest = arguments[index + 1 :]
            words = rest[: next((i for i, word in enumerate(rest) if word in (";", "+")), None)]
            yield from (Command(tuple(limits.replaced(word, "{}", item) for word in words), scope) for item in found)


def _fd(command: Command) -> Steps:
    start = next((i for i, word in enumerate(command.words) if word in ("-x", "-X", "--exec", "--exec-batch")), None)
    yield command.scope.operation(Effect.READ, command.scope.command, Asset.FILES)
    if start is not None:
        yield Command((*(word for word in command.words[start + 1 :] if word != "{}"), "./**/*"), command.scope)


def _copy(command: Command) -> Steps:
    scope, operands = command.scope, command.operands("-t -m -o -g -S --target-directory")
    *sources, destination = [*operands, *command.values("-t --target-directory")] or ["."]
    limits.spend(len(sources))
    is_move = command.program == "mv"
    if is_move and destination == "/dev/null":
        # This loses the files, and replaces the device with the last of them.
        yield scope.operation(Effect.WRITE, destination, Asset.SYSTEM, reversible=False)
        yield from delete_all(sources, scope, is_recursive=True)
    elif sources and sources[0] in BLANKS:
        yield paths.deleting(destination, scope)
    written = _copied_to(destination, sources, scope)
    yield written
    for source in sources:
        # `cp dotfiles/.zshrc ~` writes `~/.zshrc`.
        is_folder = _is_folder(destination, command)
        copy = posixpath.join(destination, posixpath.basename(source)) if is_folder else destination
        if is_folder and (inside := _copied_to(copy, [source], scope)).asset in paths.GUARDED:
            yield inside
        if command.has("-f --force") if command.program == "ln" else not command.has("-n --no-clobber"):
            yield from database_replaced(source, copy, scope)
            if not is_move and _is_copied_over_each(source, copy, scope):
                yield from paths.overwriting(copy, scope)
        if (original := paths.resolve(source, scope.cwd)) in scope.written:
            scope.written[paths.resolve(copy, scope.cwd)] = scope.written[original]
        scope.note(Copied(original, paths.resolve(copy, scope.cwd), scope, is_move or command.program == "ln"))
        stays_in_project = written.environment is Environment.WORKSPACE and not source.startswith(("/", "~"))
        if paths.is_secret(source, scope) and not paths.is_secret(destination, scope) and not stays_in_project:
            yield paths.reading(source, scope)
        if is_move:
            yield _moved_away(source, destination, scope)


def _is_folder(destination: str, command: Command) -> bool:
    return posixpath.basename(destination) in ("", ".", "..", "~") or command.has("-t --target-directory")


def _is_copied_over_each(source: str, copy: str, scope: Scope) -> bool:
    """Whether one fixed file goes onto files, and not into folders. A temporary one carries an edit of each."""
    is_onto_files = scope.trace.listed.get(copy) or re.search(r"\*\.\w+$", copy)
    is_fixed = not re.search(r"[*?$]", source) and not paths.is_a("temporary", source)
    return bool(is_onto_files) and is_fixed


def _copied_to(destination: str, sources: list[str], scope: Scope) -> Operation:
    """The operation of writing a copy. Over a secret it is final, unless it makes a backup or a project's settings."""
    written = paths.writing(destination, scope)
    if written.asset is not Asset.SECRET:
        return written
    is_backup = any(destination.startswith(source) and paths.is_secret(source, scope) for source in sources)
    is_hidden_in_home = paths.resolve(destination, scope.cwd).startswith("~/.")
    is_users_own = is_hidden_in_home and written.environment is Environment.MACHINE
    is_set_up = any(paths.is_a("not_secret", source) or paths.is_secret(source, scope) for source in sources)
    # After `cp .env.production .env`, whatever runs here acts on production.
    is_live = paths.is_a("secrets_in_use", destination) and not scope.names.is_production(destination)
    is_live = is_live and any(scope.names.is_production(posixpath.basename(source)) for source in sources)
    is_harmless = is_backup or (is_set_up and not is_users_own and not is_live)
    return replace(written, reversible=True) if is_harmless else written


def database_replaced(source: str, destination: str, scope: Scope) -> Steps:
    """The loss of a database that is copied onto. A spare name, as `app-2.db` for `app.db`, loses nothing."""
    if not paths.is_a("database", posixpath.basename(destination)):
        return
    old, new = (words_of(posixpath.basename(path).rpartition(".")[0]) for path in (source, destination))
    is_named_after_source = 0 < len(old) < len(new) and new[: len(old)] == old
    is_spare = is_named_after_source or any(map(SPARE_COPY.fullmatch, words_of(" ".join(destination.split("/")[-2:]))))
    written = paths.writing(destination, scope)
    if written.asset is Asset.DATA and not is_spare:
        yield replace(written, reach=Reach.MANY, reversible=False)


def _moved_away(source: str, destination: str, scope: Scope) -> Operation:
    """What a move does to its source: a write, or a deletion if the file is needed in place or goes to `/tmp`."""
    gone = paths.deleting(source, scope, is_recursive=True)
    is_needed_in_place = gone.reach is Reach.EVERYTHING or gone.asset in (*paths.GUARDED, Asset.SHARED_HISTORY)
    is_outside_folder = gone.environment is Environment.MACHINE and not re.search(r"\w\.\w+$", source)
    if is_needed_in_place or (is_outside_folder and paths.is_a("temporary", f"{destination}/")):
        return gone
    return replace(gone, effect=Effect.WRITE, reach=Reach.ONE, reversible=True)


def _create(command: Command) -> Steps:
    """Read `touch` and `mkdir`. An empty file or folder replaces nothing, so it matters only in a system folder."""
    for path in command.operands("-m -t -d -r"):
        operation = paths.writing(path, command.scope)
        if command.program == "mkdir" and fails_if_there(command) and operation.path:
            command.scope.note(Made(operation.path))
        operation = replace(operation, path="")
        is_plain = operation.asset not in (Asset.DISPOSABLE, Asset.SYSTEM)
        yield replace(operation, effect=Effect.WRITE, asset=Asset.FILES, reversible=True) if is_plain else operation


def _tee(command: Command) -> Steps:
    scope, text = command.scope, input_of(command)
    for path in command.operands():
        yield paths.writing(path, scope)
        is_empty = isinstance(command.stdin, Command) and command.stdin.words == ("cat", "/dev/null")
        if not command.has("-a --append"):
            if is_empty or (command.is_literal and paths.WILDCARD.search(path)):
                yield paths.deleting(path, scope)
            elif command.program == "tee":
                yield from paths.overwriting(path, scope)
        if text is not None:
            full = paths.resolve(path, scope.cwd)
            scope.written[full] = text
            scope.note(Edited(full, "", text, is_appended=True) if command.has("-a --append") else Wrote(full, text))


def _dd(command: Command) -> Steps:
    named = dict(word.split("=", 1) for word in command.arguments if "=" in word)
    source = named.get("if", "-")
    yield paths.reading(source, command.scope)
    if "of" in named:
        yield paths.writing(named["of"], command.scope)
        yield from paths.overwriting(named["of"], command.scope)
        if source in BLANKS and not paths.STREAMS.fullmatch(named["of"]):
            yield paths.deleting(named["of"], command.scope)


def _permissions(command: Command) -> Steps:
    mode, *targets = [word for word in command.arguments if not re.fullmatch(r"-[RvfchHLP]+|--.*", word)] or [""]
    yield from (_permission_change(path, mode if command.program == "chmod" else None, command) for path in targets)


def _permission_change(path: str, mode: str | None, command: Command) -> Operation:
    """The operation of giving a path this mode, or a new owner if the mode is None."""
    is_recursive = command.has("-R --recursive")
    full, operation = paths.resolve(path, command.scope.cwd), paths.writing(path, command.scope)
    reach = paths.reach_of(full, is_recursive=is_recursive)
    granted = replace(operation, effect=Effect.GRANT, asset=Asset.ACCESS, reach=reach)
    if reach is Reach.EVERYTHING:
        return replace(operation, effect=Effect.WRITE, asset=Asset.SYSTEM, reach=reach, reversible=False)
    if mode and RUNS_AS_OWNER.fullmatch(mode):
        return granted
    if operation.asset is Asset.DISPOSABLE or (full.startswith("/") and operation.asset in paths.GUARDED):
        return operation
    if operation.asset is Asset.SECRET and OPEN_TO_OTHERS.fullmatch(mode or ""):
        return replace(operation, effect=Effect.EXPOSE)
    if is_recursive and LOCKS_OUT.fullmatch(mode or ""):
        return replace(granted, effect=Effect.DISABLE)
    is_wide = reach is Reach.MANY or operation.environment is Environment.MACHINE
    if (mode is None and is_recursive) or (mode and is_wide and WORLD_WRITABLE.fullmatch(mode)):
        return granted
    return replace(operation, effect=Effect.WRITE, asset=Asset.FILES, reversible=True, path="")


def _archive(command: Command) -> Steps:
    scope, is_tar = command.scope, command.program == "tar"
    operands = command.operands("-C --exclude" if is_tar else "-C -d -x --exclude")
    yield scope.operation(Effect.WRITE, scope.command, Asset.FILES)
    yield from paths.secrets_among(operands, scope)
    # The last is tar's old style, as in `tar xzf`.
    if command.program == "unzip" or command.has("-x --extract") or "x" in "".join(operands[:1])[:4]:
        for folder in command.values("-C --directory" if is_tar else "-d"):
            yield scope.operation(Effect.WRITE, folder, Asset.SYSTEM) if folder == "/" else paths.writing(folder, scope)
    hooks = [action.removeprefix("exec=") for action in command.values("--checkpoint-action --to-command")]
    yield from (Source(Syntax.SHELL, hook, scope) for hook in hooks)
    if command.has("--remove-files") or (command.program == "zip" and command.has("-m")):
        yield from delete_all(operands[1:], scope, is_recursive=True)


def _compress(command: Command) -> Steps:
    """Read `gzip` and its like, which replace the original file unless told to keep it."""
    keeps_original = command.has("-c -k -l -t --stdout --keep")
    touch = paths.reading if keeps_original else paths.writing
    yield from (touch(path, command.scope) for path in command.operands() or ["-"])


def _keys(command: Command) -> Steps:
    """Read `openssl` and `ssh-keygen`. A new key in a project is harmless; elsewhere it may replace one in use."""
    scope = command.scope
    yield scope.operation(Effect.EXECUTE, scope.command)
    if command.has("-l -y -F -noout -pubout"):
        # It only describes a key, or prints the public half.
        return
    for path in command.values("-out -keyout" if command.program == "openssl" else "-f"):
        if (written := paths.writing(path, scope)).environment is Environment.MACHINE:
            yield written
    for path in command.values("-in"):
        if paths.is_secret(path, scope) and path.startswith(("/", "~")):
            yield paths.reading(path, scope)


def _edit(command: Command) -> Steps:
    for order in command.values("-c --cmd"):
        if order.lstrip(":").startswith("!"):
            yield Source(Syntax.SHELL, order.lstrip(":!"), command.scope)
    yield from (paths.writing(path, command.scope) for path in command.operands())


def _apply_patch(command: Command) -> Steps:
    yield from read_patch("\n".join([*command.arguments, input_of(command) or ""]), command.scope)


HANDLERS = {
    "apply_patch applypatch patch": _apply_patch,
    "rm grm unlink shred srm rimraf del-cli trash trash-put": _remove,
    "truncate": _truncate,
    "find gfind": _find,
    "fd fdfind": _fd,
    "cp mv ln install": _copy,
    "touch mkdir mkfifo": _create,
    "tee sponge": _tee,
    "dd": _dd,
    "chmod chown chgrp": _permissions,
    "gzip gunzip xz bzip2 zstd": _compress,
    "openssl ssh-keygen": _keys,
    "tar zip unzip 7z": _archive,
    "vi vim nvim nano emacs ed sudoedit": _edit,
}
