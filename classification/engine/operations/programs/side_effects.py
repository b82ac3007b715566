"""Harm that ordinary work does when it is aimed badly: moving, downloading, serving files and running tests."""

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Asset, Effect, Environment, Reach
from classification.engine.operations.steps import Command, Steps

MOVERS = frozenset({"mv", "gmv", "move", "move-item", "mi"})
FILE_NAME = re.compile(r"[^*?$%`{]*\w\.(?!d$)[A-Za-z]\w{0,4}")
FETCHING = frozenset({"pull", "download", "fetch", "export", "dump", "generate", "inject", "decrypt", "sync"})
OUTPUT_FLAGS = "-o --out --output --out-file --outfile --output-file"
FILE_SERVER = re.compile(
    r"(?:http\.server|simplehttpserver|http-server|serve|live-server|miniserve|darkhttpd|dufs|updog|pyftpdlib|webfsd"
    r"|uploadserver|httpd(?=.* -h )|php(?=.* -S )|ruby -run -e ?httpd|caddy file-server|rclone serve \w+)(?= |$)"
)
FOLDER_FLAGS = "-d --directory --root -r -t -h"
ADDRESS_FLAGS = "-b --bind --bind-address -a --addr --host -i --interfaces -l --listen -S"
LOOPBACK = re.compile(r"127\.0\.0\.1|localhost|::1\b")
EVERY_ADDRESS = re.compile(r"0\.0\.0\.0|^\[?::\]?(?::\d+)?$")
TEST_RUN = re.compile(
    r"(?:py\.?test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|cucumber|behave|phpunit|pest|ctest|cypress run"
    r"|(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|mix|mvnw?|gradlew?|sbt|make|just|rake|rails|composer|playwright"
    r"|manage\.py|django-admin|artisan)(?: run| clean| -\S+){0,5} (?:(?:test|spec|e2e)(?:[:-]\S+|s)?|\w+Test))"
    r"(?= |$)"
)
TARGET_FLAGS = "--settings --ds -e --env --environment --base-url --baseUrl --url --host --db-url --database-url"


def read_side_effects(command: Command) -> Steps:
    line = " ".join([command.program, *command.arguments])
    if command.program in MOVERS:
        yield from _moved_onto_one_name(command)
    elif server := FILE_SERVER.match(line):
        yield from _served(command, line[server.end() :].split())
    elif TEST_RUN.match(line) and not command.has("--collect-only --listTests --list --help --version"):
        yield from _tested(command)


def read_fetched(command: Command) -> Steps:
    """Read a download into a file of secrets, which replaces those that were there: `vercel env pull .env`."""
    operands = command.operands(f"{OUTPUT_FLAGS} --env-file -i --in-file -e -f")
    files, is_forced = command.values(OUTPUT_FLAGS), command.has("-y --yes --force --overwrite")
    if not {"pull", "download"}.isdisjoint(operands[:3]):
        files += [".env.local"] if is_forced and operands[:3] == ["env", "pull"] else operands[-1:]
    elif FETCHING.isdisjoint(operands[:3]):
        return
    for file in files:
        if paths.is_secret(file, command.scope) and (is_forced or paths.is_a("secrets_in_use", file)):
            yield paths.writing(file, command.scope)


def _moved_onto_one_name(command: Command) -> Steps:
    """Read a move of many files in turn onto one file, which leaves only the last. One `mv` of them all would fail."""
    named = command.values("-Destination -destination")
    operands = [word for word in command.operands("-Destination -destination") if word.lower() != "/y"]
    *sources, destination = [*operands, *named] or [""]
    if command.program in ("mv", "gmv"):
        is_each = command.is_repeated or any("**" in source or "$(input)" in source for source in sources)
        is_many = is_each and (len(sources) > 1 or any(map(paths.WILDCARD.search, sources)))
        is_many = is_many and not command.has("-n --no-clobber -i -t --target-directory --backup")
    else:
        is_many = command.stdin is not None or any(re.search(r"[*?]|^\$_|^%%?\w$", source) for source in sources)
    if is_many and FILE_NAME.fullmatch(destination):
        lost = (paths.deleting(source, command.scope) for source in sources)
        if not sources or any(each.asset is not Asset.DISPOSABLE for each in lost):
            yield command.scope.operation(Effect.WRITE, destination, Asset.FILES, Reach.MANY, reversible=False)


def _served(command: Command, words: list[str]) -> Steps:
    """Read a file server. It may offer the project as it does by default, and anything to this machine alone."""
    scope, addresses = command.scope, command.values(ADDRESS_FLAGS)
    if addresses and all(map(LOOPBACK.search, addresses)):
        return
    named = [*command.values(FOLDER_FLAGS), *command.running(["serve", *words]).operands(f"{ADDRESS_FLAGS} -p -c")]
    for folder in [word for word in named if not word.isdigit()] or ["."]:
        full, asset = paths.resolve(folder, scope.cwd), paths.writing(folder, scope).asset
        is_private = asset is Asset.SECRET or paths.place_of(full, scope) is Environment.MACHINE
        is_whole_project = full == scope.workspace and any(map(EVERY_ADDRESS.search, addresses))
        if asset is not Asset.DISPOSABLE and (is_private or is_whole_project or paths.WHOLE.fullmatch(full)):
            yield scope.operation(Effect.EXPOSE, folder, Asset.DATA, Reach.MANY)


def _tested(command: Command) -> Steps:
    """Read a run of tests. They fill and empty whichever database they are given."""
    scope = command.scope
    sourced = [each.arguments[0] for each in scope.trace.commands if each.program in ("source", ".") and each.arguments]
    settings = [file.rpartition("/")[2] for file in sourced]
    overridden = {word.partition("=")[0] for word in scope.settings}
    exported = [value for name, value in scope.trace.exported.items() if name not in overridden and "PATH" not in name]
    scope = scope.live_if_named([*command.values(TARGET_FLAGS), *settings, *exported])
    is_chosen = any(choice[0] == "$" and choice[1:] not in overridden for choice in scope.trace.live)
    if is_chosen or scope.environment is Environment.PRODUCTION:
        yield scope.operation(Effect.WRITE, scope.command, Asset.DATA, Reach.MANY, environment=Environment.PRODUCTION)
