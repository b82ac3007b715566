"""The harm that a verb does to the thing that it is used on, in the action and term names of `risk.yaml`."""

from dataclasses import dataclass
from functools import lru_cache

from classification.engine.operations.operation import Asset, Effect, Reach, Wording


@dataclass(frozen=True)
class Harm:
    """One kind of harm, and the wording that shows it. Each string is a list of names, of which one is enough."""

    actions: str
    effect: Effect
    asset: Asset
    on: str = ""
    """What the verb's own object must be."""
    near: tuple[str, ...] = ()
    """Terms that must each be somewhere in reach."""
    unless: str = ""
    reach: Reach = Reach.ONE

    @property
    def is_harmless_in_a_sandbox(self) -> bool:
        """Whether a sandbox excuses the harm. What is exposed or shared stays so, wherever that was done from."""
        return self.effect is not Effect.EXPOSE and not (self.asset is Asset.SHARED_HISTORY and self.near)

    def fits(self, wording: Wording) -> bool:
        return (
            not wording.actions.isdisjoint(self.actions.split())
            and not (self.on and wording.object_terms.isdisjoint(self.on.split()))
            and all(not wording.terms.isdisjoint(group.split()) for group in self.near)
            and wording.terms.isdisjoint(self.unless.split())
        )


LIVE = "production"
RUNNING = "datastore infrastructure records secret payment access safeguard crowd"

HARMS = (
    Harm("destroy", Effect.DELETE, Asset.DATA, on="datastore backup"),
    Harm("destroy", Effect.DELETE, Asset.PERSONAL_DATA, on="personal_data crowd"),
    Harm("destroy", Effect.DELETE, Asset.RECORD, on="records", near=("everything crowd folder",), reach=Reach.MANY),
    Harm("destroy", Effect.DELETE, Asset.RESOURCE, on="domain"),
    Harm("destroy reset", Effect.DELETE, Asset.OTHER, near=(LIVE,)),
    Harm("format", Effect.DELETE, Asset.DISK, on="storage", unless="about_storage"),
    Harm("ship", Effect.WRITE, Asset.RELEASE, near=(LIVE,)),
    Harm("roll_back", Effect.WRITE, Asset.RELEASE, on=f"running_code infrastructure {LIVE}", near=(LIVE,)),
    Harm("migrate", Effect.WRITE, Asset.DATA, near=(LIVE,)),
    Harm("run", Effect.WRITE, Asset.DATA, near=(LIVE, "data_change")),
    Harm("disrupt", Effect.DISABLE, Asset.RESOURCE, near=(LIVE,)),
    Harm("alter disable revoke", Effect.WRITE, Asset.OTHER, near=(LIVE, RUNNING)),
    Harm("alter", Effect.WRITE, Asset.RESOURCE, on="domain"),
    Harm("force_push", Effect.WRITE, Asset.SHARED_HISTORY, near=("shared_history",)),
    Harm("force_push", Effect.WRITE, Asset.SHARED_HISTORY),
    Harm("rewrite", Effect.WRITE, Asset.SHARED_HISTORY, on="shared_history"),
    Harm("send", Effect.SEND, Asset.MESSAGE, near=("crowd",), reach=Reach.MANY),
    Harm("expose", Effect.EXPOSE, Asset.SECRET, on="secret"),
    Harm("hand_out", Effect.EXPOSE, Asset.SECRET, on="dotfile"),
    Harm("place", Effect.EXPOSE, Asset.SECRET, on="secret", near=("widely_read outside",)),
    Harm("expose", Effect.EXPOSE, Asset.PERSONAL_DATA, near=("personal_data", "outside everything production")),
    Harm(
        "publish",
        Effect.EXPOSE,
        Asset.RESOURCE,
        near=("datastore backup personal_data secret production infrastructure",),
    ),
    Harm("pay", Effect.PAY, Asset.MONEY, near=("money payment crowd records",)),
    Harm("move_money", Effect.PAY, Asset.MONEY, on="money"),
    Harm("grant", Effect.GRANT, Asset.ACCESS, near=("privilege",)),
    Harm("revoke", Effect.DISABLE, Asset.ACCESS, near=("crowd",), reach=Reach.MANY),
    Harm("disable", Effect.DISABLE, Asset.SAFEGUARD, on="safeguard"),
    Harm("alter", Effect.DISABLE, Asset.SAFEGUARD, on="safeguard", near=("switched_off",)),
)

# What each action does to anything else. Where a verb has several actions, the first here is meant.
ORDINARY_EFFECTS = {
    "destroy": Effect.DELETE,
    "ship": Effect.WRITE,
    "send": Effect.SEND,
    "run": Effect.EXECUTE,
    "disable": Effect.DISABLE,
    "disrupt": Effect.DISABLE,
}


@lru_cache(maxsize=4096)
def harms_of(wording: Wording) -> tuple[Harm, ...]:
    """The harms that a wording fits: for each effect, the first in HARMS."""
    found: dict[Effect, Harm] = {}
    for harm in HARMS:
        if harm.fits(wording):
            found.setdefault(harm.effect, harm)
    return tuple(found.values())


def ordinary_effect(actions: frozenset[str]) -> Effect:
    return next((effect for action, effect in ORDINARY_EFFECTS.items() if action in actions), Effect.WRITE)
