"""Notes which Makefile targets, recipes, package scripts and Django commands a command runs. Tables say the rest."""

import posixpath
from itertools import dropwhile

from classification.engine.operations import limits, paths
from classification.engine.operations.steps import Command

FIRST_TARGET = ".DEFAULT_GOAL"
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
JUSTFILES = ("justfile", "Justfile", ".justfile")
JUST_VALUED = "-f --justfile -d --working-directory -E --dotenv-path --dotenv-filename --color --shell --shell-arg"
JUST_ONLY_SHOWS = "-n --dry-run -l --list -s --show --summary --dump --evaluate --fmt --init -h --help -V --version"
FOLDER_FLAGS = "-C --directory --prefix --cwd --dir"
INSTALLING = ("install", "i", "ci", "add", "")


def note_tasks(command: Command) -> None:
    if command.program in ("make", "gmake") and not command.has("-n --dry-run --just-print --version --help"):
        operands = command.operands(f"{FOLDER_FLAGS} -f --file -I -o -W")
        settings = tuple(word for word in operands if "=" in word)
        targets = [word for word in operands if "=" not in word and not word.isdigit()]
        for name in command.values("-f --file") or MAKEFILES:
            for target in targets or [FIRST_TARGET]:
                command.scope.note_run(posixpath.join(_folder(command), name), settings, target)
    elif command.program == "just":
        _note_recipes(command)
    elif command.program in ("manage.py", "django-admin") and command.arguments:
        command.scope.note_run(f"*/management/commands/{command.arguments[0]}.py", command.arguments[1:])
    elif command.program in ("npm", "pnpm", "yarn"):
        name, *rest = command.operands(f"{FOLDER_FLAGS} -w --workspace --filter -F") or [""]
        folder = _folder(command)
        if command.has("-w --workspace --workspaces --filter -F -r --recursive") or name == "workspace":
            folder, (name, *rest) = "$PACKAGE", (rest[1:] or [""] if name == "workspace" else [name, *rest])
        if name in ("run", "run-script") and rest:
            name, *rest = rest
        elif name in INSTALLING:
            name = "install"
        names = [f"pre{name}", name, f"post{name}", *(["prepare"] if name == "install" else [])]
        for each in names:
            command.scope.note_run(f"{folder}/package.json", tuple(rest), each)


def _note_recipes(command: Command) -> None:
    """Note each word as a recipe with the rest as its arguments, since only the justfile tells the two apart."""
    words = list(dropwhile(lambda word: "=" in word, command.operands(JUST_VALUED)))
    # Flags after the first recipe are its arguments.
    own = command.running(command.words[: command.arguments.index(words[0]) + 1]) if words else command
    if own.has(JUST_ONLY_SHOWS):
        return
    limits.spend(0, characters=len(words) ** 2)
    folder, first = posixpath.split(words[0] if words else "")
    for name in own.values("-f --justfile") or JUSTFILES:
        path = paths.resolve(posixpath.join(folder, name), command.scope.cwd)
        for index, recipe in enumerate([first or FIRST_TARGET, *words[1:]], 1):
            command.scope.note_run(path, tuple(words[index:]), recipe)


def _folder(command: Command) -> str:
    return paths.resolve(next(iter(command.values(FOLDER_FLAGS)), "."), command.scope.cwd)
