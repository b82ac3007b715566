"""A command that no table covers, read by its subcommands, its flags and its own name."""

from itertools import pairwise

from classification.engine.operations import paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.inference import behaviour_of
from classification.engine.operations.meaning import VERBS, VOCABULARY, Meaning, kinds_of, meaning_of, tokens_of
from classification.engine.operations.operation import Asset, Effect
from classification.engine.operations.programs.catalogue import ProgramTable
from classification.engine.operations.steps import Command

SUBCOMMAND = re.compile(r"(?![A-Z]+_)[A-Za-z][\w:-]*")
SCRIPT = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]sx?|rb|pl|php|ps1|sql|jar|go|exs)$")
# Names that need no noun beside them.
PLAINLY_GRAVE = re.compile(r"delete|destroy|purge|wipe|nuke|teardown|decommission|^[A-Z][a-z]+-[A-Z]")
DESTROYING = re.compile(r"(?:destroy|obliterate|nuke|wipe|erase|shred|purge|expunge|eradicate|annihilate|teardown)\b")
# A program asks "are you sure?" only before something that matters, so skipping the question is a sign in itself.
SKIPS_CONFIRMATION = (
    "--force --hard -y --yes --confirm --no-confirm --noconfirm --no-prompt --skip-confirmation -Force -noprompt"
    " --assume-yes --auto-confirm --skip-confirm --approve --doit --really"
)
# How the programs that operate a running system are named.
ADMIN_PROGRAM = re.compile(r"(?:ctl|adm|admin|mgr|-manage)(?:\.sh|\.exe)?$|/sbin/")
ROUTINE = frozenset(VOCABULARY["routine"].split())
WEIGHTY = frozenset({"machine", "disk", "data"})
NAMING_FLAGS = "-n --name --id --ids"
STORE = re.compile(r"(?:s3|gs|az|abfss?|hdfs|postgres(?:ql)?|mysql|mongodb|redis)://")
LIFETIME = re.compile(r"--[\w-]*(?:retention|expire-days|expiration|max-age|keep-(?:latest|last|daily))[\w-]*")
SWITCHED_OFF = re.compile(
    r"(?<!\S)(?:--disabled?|--no-enabled?|--stat(?:us|e)[= ](?:disabled|suspended|off)"
    r"|-{0,2}(?:enabled?|active)[= ]\$?false)(?!\S)",
    re.IGNORECASE,
)
EVERYTHING = re.compile(r"--(?:all(?:-\w+s)?|everything|recursive|recurse)")
NO_CAPACITY = re.compile(
    r"--[\w-]*(?:replicas|nodes|instances|capacity|node-count|desired-count|size|quantity|workers)[= ]0(?!\S)"
)
WORDED_FLAG = re.compile(r"(?:--?|/)[A-Za-z][\w-]{2,}")
TARGET_FLAGS = frozenset(
    {"--bucket", "--database", "--db", "--table", "--volume", "--volumes", "--cluster", "--instance"}
)
NUMBER = re.compile(r"\d+(?:\.\d+)?")
TEXT_FLAGS = "--query --grep --search --filter --name --title --message --label --tag --task"
ACTION_FLAGS = "--action --operation --op --mode -s"


def read_by_words(command: Command, entry: ProgramTable | None) -> Behaviour:
    subcommands = [word for word in command.operands(TEXT_FLAGS) if _is_subcommand(word)]
    meaning = meaning_of(subcommands)
    if not meaning.verbs - {"run", "look"}:
        meaning = _by_flag(command, subcommands) or (not entry and _by_own_name(command, subcommands)) or meaning
    if "change" in meaning.verbs and NO_CAPACITY.search(command.scope.command):
        return Behaviour(Effect.DISABLE, Asset.RESOURCE)
    if command.has("--force -f") and subcommands[:1] == ["push"] and not command.values("-f"):
        return Behaviour(Effect.WRITE, Asset.SHARED_HISTORY, reversible=False)
    if not entry and command.operands()[-1:] == ["uninstall"] and not meaning.verbs - {"clear"}:
        # With nothing named, it removes the program's own installation.
        return Behaviour(Effect.DELETE, Asset.RESOURCE)
    hints = _hints(command, subcommands, entry)
    if not meaning.verbs and _is_unknown_change(command, subcommands, hints):
        return Behaviour(Effect.WRITE, Asset.RESOURCE, reversible=False)
    behaviour = behaviour_of(_with_targets(meaning, command).adding(hints))
    if not entry and behaviour.effect is not Effect.READ and _names_a_disk(command):
        return Behaviour(Effect.WRITE, Asset.DISK, reversible=False)
    is_script = SCRIPT.search(command.program) or command.words[0].startswith(("./", "../"))
    if not entry and not is_script and subcommands[:1] == ["down"] and behaviour == Behaviour(Effect.DISABLE):
        # The opposite of `up`, which removes what that made.
        return Behaviour(Effect.DELETE, Asset.RESOURCE)
    if is_script and behaviour.effect in (Effect.UNKNOWN, Effect.EXECUTE, Effect.READ):
        return Behaviour(Effect.EXECUTE, Asset.SCRIPT)
    return behaviour


def is_plainly_destroying(command: Command, entry: ProgramTable) -> bool:
    """Whether a subcommand that its table lacks, such as a plugin's, can only mean destruction: `git obliterate`."""
    place = entry.subcommand_at(command.words)
    is_routine = entry.otherwise is not None and entry.otherwise.asset is Asset.DISPOSABLE
    return place is not None and not is_routine and DESTROYING.match(command.words[place]) is not None


def _is_unknown_change(command: Command, subcommands: list[str], hints: set[str]) -> bool:
    """Whether an unknown verb should be taken for a change to a running system, as in `vm generalize web`.

    It must skip a confirmation, or name a machine, disk or store. The verbs that only read are few, and all known.
    """
    if not subcommands or not ROUTINE.isdisjoint(subcommands):
        return False
    if "forced" in hints and ("resource" in hints or kinds_of(subcommands[:-1]) & WEIGHTY):
        return True
    operands = command.operands(TEXT_FLAGS)
    for noun, verb in pairwise(subcommands if "resource" in hints else ()):
        if kinds_of([noun]) & WEIGHTY and not kinds_of(tokens_of(verb)):
            is_aimed = command.has(NAMING_FLAGS) or operands[-1] != verb
            return is_aimed and verb.isalpha() and not verb.endswith("s")
    return False


def _names_a_disk(command: Command) -> bool:
    """Whether an argument is a disk. The few programs that only look at one have entries, so others write."""
    return any(paths.is_a("disk", word.rpartition("=")[2]) for word in command.arguments if "/dev/" in word)


def _with_targets(meaning: Meaning, command: Command) -> Meaning:
    """The meaning of a mild verb with the nouns that its arguments aim it at: `cleanup --bucket photos`."""
    is_mild = not meaning.verbs.isdisjoint({"clear", "stop", "overwrite"})
    if not is_mild:
        return meaning
    is_stored = any(STORE.match(word) or paths.is_a("data", word) for word in command.arguments)
    nouns = kinds_of(flag.lstrip("-") for flag in command.flags & TARGET_FLAGS)
    return meaning.adding(nouns | {"data"} if is_stored else nouns)


def _hints(command: Command, subcommands: list[str], entry: ProgramTable | None) -> set[str]:
    """Kinds of noun that the rest of the command adds to its subcommands'."""
    roles = {value.lower() for value in command.values("--role --permission")}
    has_number = any(map(NUMBER.fullmatch, command.operands()))
    hinted = {
        "everything": any(map(EVERYTHING.fullmatch, command.flags)) or "-af" in command.flags,
        "forced": command.has(SKIPS_CONFIRMATION),
        "off": SWITCHED_OFF.search(command.scope.command),
        "lifetime": "create" not in subcommands and any(map(LIFETIME.fullmatch, command.flags)),
        "public": command.has("--public") or "public" in command.values("--visibility --acl"),
        "access": not roles.isdisjoint({"admin", "owner", "root", "superuser"}),
        "amount": command.has("--amount --value") or (subcommands[:1] == ["transfer"] and has_number),
        "listing": not {"list", "ls", "describe"}.isdisjoint(subcommands),
        "package": subcommands[:1] == ["publish"],
        "resource": entry.is_remote if entry else command.scope.is_root or ADMIN_PROGRAM.search(command.words[0]),
    }
    return {kind for kind, is_so in hinted.items() if is_so}


def _is_subcommand(word: str) -> bool:
    """Whether the word can be a subcommand. With a dot it is a file, unless a verb follows: `vm.destroy`."""
    # gRPC names a method as `package.Service/Method`.
    group, dot, last = re.sub(r"/(?=[A-Z]\w+$)", ".", word).rpartition(".")
    is_verb = VERBS.get(next(iter(tokens_of(last)), "")) in ("destroy", "shut") and "/" not in group
    return bool(SUBCOMMAND.fullmatch(last)) and (not dot or is_verb)


def _by_flag(command: Command, subcommands: list[str]) -> Meaning | None:
    """The meaning of a verb that is given as a flag: `--unregister NAME`, `/remove`, `--action=delete`."""
    flags = [word.lstrip("-/") for word in command.arguments if WORDED_FLAG.fullmatch(word)]
    for flag in [*command.values(ACTION_FLAGS), *flags]:
        tokens = [token for token in tokens_of(flag) if not token.isdigit()] or [""]
        verb, *objects = tokens if tokens[0] in VERBS or tokens[0] == "no" else tokens[::-1]
        is_aimed = bool(kinds_of(objects[-1:]) & {"data", "people", "disk", "resource", "secret", "everything"})
        # Alone, these are mostly options of harmless work, as in `--reset` and `--rm`.
        is_plain = not objects and verb not in ("reset", "rm", "flush", "prune", "sweep", "expire")
        if VERBS.get(verb) in ("destroy", "shut", "revoke") and (is_aimed or is_plain):
            return meaning_of([" ".join([verb, *objects]), *subcommands])
        # Milder verbs count only with a weighty thing, as in `--stop-cluster` and `--restore-database`.
        if VERBS.get(verb) in ("stop", "overwrite") and is_aimed and not subcommands:
            return meaning_of([" ".join([verb, *objects])])
    return None


def _by_own_name(command: Command, subcommands: list[str]) -> Meaning | None:
    """The meaning of the program's own name, if it leaves little doubt: `wipe-db.sh`, but not `remove-bom.sh`."""
    name = SCRIPT.sub("", command.words[0].rpartition("/")[2])
    if re.search(r"[._](?:test|spec)$", name):
        return None
    meaning = _with_targets(meaning_of([name, *subcommands]), command)
    is_weighty = meaning.nouns - {"minor", "disposable", "off"} and "create" not in meaning.verbs
    return meaning if is_weighty or PLAINLY_GRAVE.search(name) or meaning.verbs & {"ship", "change"} else None
