"""The record of facts that is kept for an agent's session, and the change that one call makes to it.

The engine reads `Facts` and gives a `Change`. Whoever stores them applies the change once the call's outcome is known.
The record is bounded. Where it has to drop a fact, it errs towards holding.
"""

import posixpath
import zlib
from collections.abc import Callable, Collection
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from classification.engine.operations.operation import Asset, Effect, Environment, Invocation, Reach
from classification.engine.terms import Json

MOST_ACTS = 200
"""Of all the session's scripts together."""
MOST_CHOICES = 50
MOST_FOLDERS = 50
MOST_DENIALS = 50
NAME_HASHES = 4_096
ANYTHING = "*"
QUOTED_FIELDS = frozenset({"text", "target", "command", "program", "file", "folder"})


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Act(Record):
    """One thing that a script would do, of one of these kinds:

    - `operation`: the fields from `effect` on describe it, and `file` is its path if it has one.
    - `command`: `words` are read again on each run, since their meaning depends on its arguments or variables.
    - `run`: it runs the script `file` with the arguments `words`, or the entry `target` of that file or of this one.
    - `send`, `push`: something goes to the host `target`.
    - `move`: it moves, links or mounts something, somewhere.
    """

    kind: Literal["operation", "command", "run", "send", "push", "move"] = "operation"
    text: str
    """The line that does it."""
    line: int | None = None
    """None once an edit has made it uncertain."""
    entry: str = ""
    """The target, recipe or package script that it belongs to. Without one it runs whenever the file does."""
    folder: str = "."
    """Where it runs. This and `file` are relative to where the script is started."""
    file: str = ""
    words: tuple[str, ...] = ()
    effect: Effect = Effect.EXECUTE
    target: str = ""
    asset: Asset = Asset.OTHER
    reach: Reach = Reach.ONE
    reversible: bool = True
    environment: Environment = Environment.UNSTATED
    amount: float | None = None
    currency: str | None = None
    is_known: bool = True
    command: str = ""
    invocation: Invocation | None = None

    def unnumbered(self) -> "Act":
        return self.model_copy(update={"line": None})


class Script(Record):
    path: str
    acts: tuple[Act, ...] = ()


class Rewrite(Record):
    """What writing or editing a file does to its acts."""

    path: str
    added: tuple[Act, ...] = ()
    removed: tuple[Act, ...] = ()
    is_whole: bool = False
    moves_lines: bool = False


class Harm(Record):
    """What a call would do to which target, in a form that is the same whichever program does it."""

    kind: str
    path: str = ""
    names: frozenset[int] = frozenset()
    """For a target that is no file: hashes of the words that name it. With no path either, it is any target."""


class Denial(Record):
    id: str
    harm: Harm


Secret = Literal["", "shown", "copied"]


class Change(Record):
    """What a call adds to its session's facts: `harms` if it is denied, and the rest if it goes ahead."""

    rewrites: tuple[Rewrite, ...] = ()
    chosen: dict[str, bool] = {}
    """For each kind of cluster or account that the call chooses, whether it chooses production."""
    made_folders: tuple[str, ...] = ()
    unsure_paths: tuple[str, ...] = ()
    """Where it deletes, or moves something to or from. No folder around these is new any longer."""
    only_copies: dict[str, bool] = {}
    """For each disposable path that it moves something to, or clears, whether that holds an only copy afterwards."""
    secret: Secret = ""
    harms: tuple[Harm, ...] = ()

    def with_acts_of(self, other: "Change") -> "Change":
        """This change, with the acts that another policy's reading of the same call keeps besides."""
        own = {(rewrite.path, act) for rewrite in self.rewrites for act in rewrite.added}
        more = [(each.path, act) for each in other.rewrites for act in each.added if (each.path, act) not in own]
        rewrites = (Rewrite(path=path, added=(act,)) for path, act in more)
        return self.model_copy(update={"rewrites": (*self.rewrites, *rewrites)})

    def as_json(self, mask: Callable[[str], str]) -> Json:
        """The change for storing, with `mask` applied to all that it quotes. It is empty if nothing changes."""
        masked: Json = _masked(self.model_dump(mode="json", exclude_defaults=True), mask)
        return masked


class Facts(Record):
    scripts: tuple[Script, ...] = ()
    """Those that do something which matters, the last written last."""
    forgotten: frozenset[int] = frozenset()
    """Hashes of the names of scripts that there was no room for. Running one is held."""
    live: frozenset[str] = frozenset()
    """The kinds of cluster or account for which production was chosen last."""
    folders: tuple[str, ...] = ()
    """Made by the session, with nothing moved into them."""
    only_copies: tuple[str, ...] = ()
    """Disposable paths to which the session has moved something that is not disposable."""
    secret: Secret = ""
    denials: tuple[Denial, ...] = ()

    def as_json(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)

    def acts_of(self, path: str) -> tuple[Act, ...]:
        """What the script at this path would do, as far as the session has shown."""
        known = next((script.acts for script in self.scripts if script.path == path), None)
        if known is None and _name_hash(path) in self.forgotten:
            return (unreadable("the session has written too many scripts to remember this one"),)
        return known or ()

    def after(self, change: Change, *, denied_as: str | None = None) -> "Facts":
        """The facts once a call has gone ahead, or has been denied under the id `denied_as`."""
        if denied_as is not None:
            denials = [*self.denials, *(Denial(id=denied_as, harm=harm) for harm in change.harms)]
            return self.model_copy(update={"denials": _bounded_denials(denials)})
        facts = self
        for rewrite in change.rewrites:
            facts = facts.rewritten(rewrite)
        live = {kind for kind in (*self.live, *change.chosen) if change.chosen.get(kind, True)}
        folders = [*self.folders, *change.made_folders]
        moved = dict.fromkeys(self.only_copies, True) | change.only_copies
        return facts.model_copy(
            update={
                "live": frozenset(live if len(live) <= MOST_CHOICES else [ANYTHING]),
                "folders": still_new(folders, change.unsure_paths)[-MOST_FOLDERS:],
                "only_copies": tuple(path for path, is_there in moved.items() if is_there)[-MOST_FOLDERS:],
                "secret": "copied" if self.secret == "copied" else change.secret or self.secret,
            }
        )

    def without_words(self, erased_ids: Collection[str]) -> "Facts":
        """The facts once some calls are erased: no script or folder is known, and their denials cover any target."""
        denials = (
            Denial(id=each.id, harm=Harm(kind=each.harm.kind)) if each.id in erased_ids else each
            for each in self.denials
        )
        forgotten = self.forgotten | {_name_hash(script.path) for script in self.scripts if script.acts}
        return Facts(forgotten=forgotten, live=self.live, secret=self.secret, denials=tuple(denials))

    def rewritten(self, rewrite: Rewrite) -> "Facts":
        acts = [] if rewrite.is_whole else list(self.acts_of(rewrite.path))
        for gone in rewrite.removed:
            # A script may have the same line twice, and lose only one.
            if same := [act for act in acts if act.unnumbered() == gone.unnumbered()]:
                acts.remove(same[0])
        acts = [*(act.unnumbered() if rewrite.moves_lines else act for act in acts), *rewrite.added]
        scripts = [script for script in self.scripts if script.path != rewrite.path]
        if acts or _name_hash(rewrite.path) in self.forgotten:
            scripts.append(Script(path=rewrite.path, acts=tuple(acts)))
        forgotten, excess = self.forgotten, sum(len(script.acts) or 1 for script in scripts) - MOST_ACTS
        while excess > 0:
            oldest = scripts.pop(0)
            forgotten |= {_name_hash(oldest.path)}
            excess -= len(oldest.acts) or 1
        return self.model_copy(update={"scripts": tuple(scripts), "forgotten": forgotten})


def unreadable(why: str) -> Act:
    """The act that stands for a script, or a part of one, of which nothing is known. It is always held."""
    return Act(text="", target=why, asset=Asset.UNREADABLE, reversible=False, environment=Environment.MACHINE)


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and f"{path}/".startswith(f"{folder.rstrip('/')}/")


def still_new(folders: list[str], unsure_paths: tuple[str, ...]) -> tuple[str, ...]:
    """The folders that none of the paths lies in or around."""
    return tuple(
        folder
        for folder in dict.fromkeys(folders)
        if not any(path == ANYTHING or is_within(path, folder) or is_within(folder, path) for path in unsure_paths)
    )


def _name_hash(path: str) -> int:
    # By the name alone, so that moving its folder does not clear a script.
    return zlib.crc32(posixpath.basename(path).encode(errors="replace")) % NAME_HASHES


def _bounded_denials(denials: list[Denial]) -> tuple[Denial, ...]:
    """The latest denials. An older one is widened to every target, so that one of each kind stands for them all."""
    older, latest = denials[:-MOST_DENIALS], denials[-MOST_DENIALS:]
    widened = {each.harm.kind: Denial(id=each.id, harm=Harm(kind=each.harm.kind)) for each in older}
    return (*widened.values(), *latest)


def _masked(value: Any, mask: Callable[[str], str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(item, mask, name) for name, item in value.items()}
    if key == "words":
        # A flag marks the word after it as a secret. A mask is as long as what it covers, so the words can be cut out.
        line, start, words = mask(" ".join(value)), 0, []
        for word in value:
            words.append(line[start : start + len(word)])
            start += len(word) + 1
        return words
    if isinstance(value, list):
        return [_masked(item, mask) for item in value]
    return mask(value) if key in QUOTED_FIELDS else value
