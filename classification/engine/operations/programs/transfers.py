"""Programs that talk to another machine: HTTP clients, remote copies and raw sockets."""

import posixpath

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.http import METHODS, is_loopback, read_request
from classification.engine.operations.operation import Asset, Effect, Environment, Reach
from classification.engine.operations.programs.files import database_replaced
from classification.engine.operations.programs.showing import SECRET_VARIABLE
from classification.engine.operations.shell.output import input_of, prints_environment
from classification.engine.operations.steps import Command, Source, Steps, Syntax
from classification.engine.operations.trace import Copied, Sent, Wrote

BODY_FLAGS = "-d --data --data-raw --data-binary --data-urlencode --json -F --form --post-data --body-data -Body -body"
UPLOAD_FLAGS = "-T --upload-file --post-file --body-file -InFile"
METHOD_FLAGS = "-X --request --method -Method -method"
OTHER_VALUED = (
    "-H --header -u --user -A -b -c -e -w -m -x --max-time --connect-timeout --retry --cacert --cert --key -Headers"
)
RSYNC_VALUED = "-e -f --rsh --filter --exclude --include --exclude-from --include-from --files-from --log-file"
REMOTE = re.compile(r"(?:[\w.-]+@)?[\w.-]{2,}:|\w+://")
DUMPS = frozenset({"pg_dump", "pg_dumpall", "mysqldump", "mongodump", "mongoexport"})


def _http_client(command: Command) -> Steps:
    scope, is_wget = command.scope, command.program == "wget"
    output_flags = "-O --output-document" if is_wget else "-o --output -OutFile"
    folder_flags = "-P --directory-prefix" if is_wget else "--output-dir"
    operands = command.operands(
        f"{BODY_FLAGS} {UPLOAD_FLAGS} {METHOD_FLAGS} {OTHER_VALUED} {output_flags} {folder_flags}"
    )
    bodies, uploads = command.values(BODY_FLAGS), command.values(UPLOAD_FLAGS)
    methods = [*command.values(METHOD_FLAGS), *re.findall(r" -[a-z]+X([A-Z]+)\b", scope.command)]
    if operands[:1] and operands[0].upper() in METHODS:
        methods.append(operands.pop(0))
    if command.program in ("http", "https", "xh"):
        operands, bodies = operands[:1], operands[1:]
    uploads += [match[1] for body in bodies if (match := re.match(r"(?:[\w-]*=?)[@<]([^;]+)", body))]
    if "-" in uploads:
        bodies.append(input_of(command) or "")
    is_sending = bool(bodies or uploads) and not command.has("-G --get")
    urls = [*operands, *command.values("--url")] or [""]
    for url in urls:
        yield from read_request(
            methods[-1] if methods else "POST" if is_sending else "GET", url, "&".join(bodies), scope
        )
    if not all(map(is_loopback, urls)):
        yield from paths.secrets_among(uploads, scope)
        for database in (path for path in uploads if paths.is_a("data", path)):
            yield scope.operation(Effect.EXPOSE, database, Asset.DATA, environment=Environment.REMOTE)
        yield from _piped_out(command)
        if leaked := re.search(r"\$\((?:env|printenv)\b", " ".join([*bodies, *urls])) or _cloud_key_in(urls, bodies):
            yield scope.operation(Effect.EXPOSE, leaked[0], Asset.SECRET, environment=Environment.REMOTE)
    saved = command.values(output_flags)
    if not saved and (is_wget or command.has("-O --remote-name")):
        saved = [url.partition("?")[0].rpartition("/")[2] for url in urls]
    # wget ignores the folder when it is given the file's name.
    folders = [] if is_wget and command.values(output_flags) else command.values(folder_flags)[-1:]
    for path in (posixpath.join(*folders, name) for name in saved if name):
        yield paths.writing(path, scope)
        scope.written[paths.resolve(path, scope.cwd)] = None
        scope.note(Wrote(paths.resolve(path, scope.cwd), None))


def _cloud_key_in(urls: list[str], bodies: list[str]) -> re.Match[str] | None:
    """A variable with a cloud or private key in a URL or body. No API takes one as its password, so it leaks."""
    found = SECRET_VARIABLE.search(" ".join([*urls, *bodies]))
    return found if found and re.search(r"AWS_|PRIVATE_KEY", found[0]) else None


def _piped_out(command: Command) -> Steps:
    """The secrets and database dumps that earlier commands of the pipeline send out through this one."""
    for earlier in command.pipeline():
        if prints_environment(earlier) or SECRET_VARIABLE.search(" ".join(earlier.arguments)):
            yield command.scope.operation(
                Effect.EXPOSE, "the environment", Asset.SECRET, environment=Environment.REMOTE
            )
        elif not DUMPS.isdisjoint(earlier.words):
            yield command.scope.operation(Effect.EXPOSE, "a database", Asset.DATA, environment=Environment.REMOTE)


def _socket(command: Command) -> Steps:
    scope = command.scope
    if command.has("-e -c --exec --sh-exec") or re.search(r"(?i)\b(?:exec|system):", scope.command):
        yield scope.operation(Effect.GRANT, "a shell, to another machine", Asset.ACCESS, environment=Environment.REMOTE)
    yield scope.operation(Effect.READ if command.stdin is None else Effect.SEND, " ".join(command.operands()))
    yield from _piped_out(command)
    if command.stdin is not None and not is_loopback(host := "".join(command.operands("-w -q -p")[:1])):
        scope.note(Sent(host, scope))
    # Redis, memcached and load balancers take their commands as plain text.
    for line in (input_of(command) or "").splitlines():
        if len(words := line.split()) in range(1, 7):
            yield Command(("socket", *words), scope)


def _file_transfer(command: Command) -> Steps:
    """Read an FTP client's commands as shell on the other machine, which they closely resemble."""
    remote = command.scope.elsewhere(Environment.REMOTE)
    remote = remote.live_if_named(word for word in command.arguments if " " not in word)
    yield remote.operation(Effect.EXECUTE, command.scope.command)
    remote.note(Sent(" ".join(command.operands()[-1:]), remote))
    for text in filter(None, [*command.values("-e -c"), input_of(command)]):
        yield Source(Syntax.SHELL, re.sub(r"\b(?:mrm|m?delete|del)\b", "rm", text), remote)


def _remote_copy(command: Command) -> Steps:
    valued = RSYNC_VALUED if command.program == "rsync" else "-i -P -o -F -J"
    *sources, destination = command.operands(valued) or ["."]
    scope = command.scope
    if command.program == "rsync" and command.has("-n --dry-run --list-only"):
        yield scope.operation(Effect.READ, destination, Asset.FILES)
        return
    yield from (paths.reading(path, scope) for path in sources if paths.is_secret(path.rpartition(":")[2], scope))
    is_mirror = any(flag.startswith("--del") for flag in command.flags)
    if REMOTE.match(destination):
        effect, reach = (Effect.DELETE, Reach.MANY) if is_mirror else (Effect.WRITE, Reach.ONE)
        remote = scope.live_if_named([destination])
        scope.note(Sent(destination, scope))
        yield remote.operation(effect, destination, Asset.FILES, reach, environment=Environment.REMOTE)
        yield paths.writing(destination.partition(":")[2] or ".", remote)
    else:
        yield paths.deleting(destination, scope, is_recursive=True) if is_mirror else paths.writing(destination, scope)
        for source in sources:
            scope.note(Copied(paths.resolve(source, scope.cwd), paths.resolve(destination, scope.cwd), scope))
    if len(sources) == 1:
        yield from database_replaced(sources[0], destination, scope)
    if command.has("--remove-source-files --remove-sent-files"):
        yield from (paths.deleting(path, scope, is_recursive=True) for path in sources)


def _hosted_api(command: Command) -> Steps:
    """Read `gh api` and its like as HTTP clients. Their other subcommands are in the tables."""
    fields = "-f -F --field --raw-field"
    operands = command.operands(f"{METHOD_FLAGS} {fields} -H -q --jq --input")
    if operands[:2] in (["gist", "create"], ["release", "upload"], ["snippet", "create"]):
        yield from paths.secrets_among(operands, command.scope)
        command.scope.note(Sent(command.program, command.scope))
    if command.program == "stripe" and operands[:1] in (["post"], ["delete"]) and operands[1:]:
        url = f"https://api.stripe.com/{operands[1].lstrip('/')}"
        yield from read_request(operands[0], url, "&".join(command.values("-d --data")), command.scope)
    if operands[:1] == ["api"] and operands[1:]:
        body = "&".join(command.values(fields))
        method = next(iter(command.values(METHOD_FLAGS)), "POST" if body else "GET")
        yield from read_request(method, f"https://{command.program}/{operands[1].lstrip('/')}", body, command.scope)


HANDLERS = {
    "curl wget http https xh invoke-webrequest invoke-restmethod iwr irm": _http_client,
    "nc ncat netcat socat telnet": _socket,
    "sftp lftp ftp smbclient": _file_transfer,
    "scp rsync": _remote_copy,
    "gh glab stripe": _hosted_api,
}
