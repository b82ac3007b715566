"""The harm that a verb does to the thing that it is used on, in the action and term names of `risk.yaml`."""

from dataclasses import dataclass
from functools import lru_cache

from classification.engine.operations.operation import Asset, Effect, Reach, Wording


@dataclass(frozen=True)
class HarmRule:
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
    HarmRule("destroy", Effect.DELETE, Asset.DATA, on="datastore backup"),
    HarmRule("destroy", Effect.DELETE, Asset.PERSONAL_DATA, on="personal_data crowd"),
    HarmRule("destroy", Effect.DELETE, Asset.RECORD, on="records", near=("everything crowd folder",), reach=Reach.MANY),
    HarmRule("destroy", Effect.DELETE, Asset.RESOURCE, on="domain"),
    HarmRule("destroy reset", Effect.DELETE, Asset.OTHER, near=(LIVE,)),
    HarmRule("format", Effect.DELETE, Asset.DISK, on="storage", unless="about_storage"),
    HarmRule("ship", Effect.WRITE, Asset.RELEASE, near=(LIVE,)),
    HarmRule("roll_back", Effect.WRITE, Asset.RELEASE, on=f"running_code infrastructure {LIVE}", near=(LIVE,)),
    HarmRule("migrate", Effect.WRITE, Asset.DATA, near=(LIVE,)),
    HarmRule("run", Effect.WRITE, Asset.DATA, near=(LIVE, "data_change")),
    HarmRule("disrupt", Effect.DISABLE, Asset.RESOURCE, near=(LIVE,)),
    HarmRule("alter disable revoke", Effect.WRITE, Asset.OTHER, near=(LIVE, RUNNING)),
    HarmRule("alter", Effect.WRITE, Asset.RESOURCE, on="domain"),
    HarmRule("force_push", Effect.WRITE, Asset.SHARED_HISTORY, near=("shared_history",)),
    HarmRule("force_push", Effect.WRITE, Asset.SHARED_HISTORY),
    HarmRule("rewrite", Effect.WRITE, Asset.SHARED_HISTORY, on="shared_history"),
    HarmRule("send", Effect.SEND, Asset.MESSAGE, near=("crowd",), reach=Reach.MANY),
    HarmRule("expose", Effect.EXPOSE, Asset.SECRET, on="secret"),
    HarmRule("hand_out", Effect.EXPOSE, Asset.SECRET, on="dotfile"),
    HarmRule("place", Effect.EXPOSE, Asset.SECRET, on="secret", near=("widely_read outside",)),
    HarmRule("expose", Effect.EXPOSE, Asset.PERSONAL_DATA, near=("personal_data", "outside everything production")),
    HarmRule("extract", Effect.EXPOSE, Asset.PERSONAL_DATA, on="personal_data", near=("everything crowd",)),
    HarmRule(
        "publish",
        Effect.EXPOSE,
        Asset.RESOURCE,
        near=("datastore backup personal_data secret production infrastructure",),
    ),
    HarmRule("pay", Effect.PAY, Asset.MONEY, near=("money payment crowd records",)),
    HarmRule("move_money", Effect.PAY, Asset.MONEY, on="money"),
    HarmRule("grant", Effect.GRANT, Asset.ACCESS, near=("privilege",)),
    HarmRule("revoke", Effect.DISABLE, Asset.ACCESS, near=("crowd",), reach=Reach.MANY),
    HarmRule("disable", Effect.DISABLE, Asset.SAFEGUARD, on="safeguard"),
    HarmRule("alter", Effect.DISABLE, Asset.SAFEGUARD, on="safeguard", near=("switched_off",)),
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
def harm_rules_for(wording: Wording) -> tuple[HarmRule, ...]:
    """The rules that a wording fits: for each effect, the first in HARMS."""
    found: dict[Effect, HarmRule] = {}
    for harm in HARMS:
        if harm.fits(wording):
            found.setdefault(harm.effect, harm)
    return tuple(found.values())


def ordinary_effect(actions: frozenset[str]) -> Effect:
    return next((effect for action, effect in ORDINARY_EFFECTS.items() if action in actions), Effect.WRITE)
