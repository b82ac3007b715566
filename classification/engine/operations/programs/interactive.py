"""Whether a command starts a shell or a console, and waits for what is typed. `clients.py` tells that of databases."""

from classification.engine.operations import timed_re as re
from classification.engine.operations.programs.wrappers import WRAPPERS
from classification.engine.operations.steps import Command

PROMPTS = re.compile(
    r"(?:ba|z|da|k|a|fi|t?c)?sh|pwsh|powershell|cmd|i?python[\d.]*|node|deno|irb|pry|lua|julia|ghci|nix-shell|tmux|screen"
    r"|script|wsl"
)
PROMPT_FLAGS = re.compile(r"-[ilqsu]+|--(?:login|interactive|norc|noprofile)|-No\w+")
CONSOLES = re.compile(
    r"(?:rails (?:c|console|db|dbconsole)|(?:manage\.py|django-admin|flask) (?:shell|shell_plus|dbshell)|artisan tinker"
    r"|heroku (?:pg:psql|redis:cli)|aws .*ssm start-session|gcloud sql connect|(?:kubectl|docker) attach"
    r"|(?:poetry|pipenv|hatch) shell|tmux (?:attach\S*|new\S*))(?: .*)?"
)
# With one of these it is given its orders, or only tests or forwards a connection.
NOT_WAITING = "-c --command --help --version -d --detach"
SSH_NOT_WAITING = "-N -T -G -V -O -Q -W -f"


def is_interactive(command: Command) -> bool:
    """Whether the command opens a prompt, as a bare `python` or `ssh web1` does. It must wrap no other command."""
    if not waits_for_input(command):
        return False
    if PROMPTS.fullmatch(command.program):
        is_kept_open = command.program.startswith("python") and command.arguments[:1] == ("-i",)
        return is_kept_open or all(map(PROMPT_FLAGS.fullmatch, command.arguments))
    if CONSOLES.fullmatch(" ".join([command.program, *command.arguments])):
        return not command.has(f"{NOT_WAITING} --execute -f --file")
    if command.program in ("sudo", "doas"):
        return command.has("-i -s --login --shell")
    if command.program in ("su", "chroot"):
        return not command.has(NOT_WAITING)
    for wrapper in WRAPPERS.get(command.program, ()):
        if wrapper.where and wrapper.split(command.arguments) and command.operands():
            is_login = "ssh" in (command.program, *command.arguments) or command.program == "mosh"
            return not command.has(f"{NOT_WAITING} {SSH_NOT_WAITING}") if is_login else _is_attached(command)
    return False


def waits_for_input(command: Command) -> bool:
    return command.stdin is None and not command.scope.has_input


def _is_attached(command: Command) -> bool:
    return command.has("-i --interactive --stdin") and not command.has("-d --detach")
