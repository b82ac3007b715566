"""The built-in rules: which operations need a person, whichever reader they came from."""

from collections.abc import Collection
from dataclasses import dataclass

from classification.engine.operations.operation import Asset, Concern, Effect, Environment, Operation, Reach
from classification.engine.terms import Risk


@dataclass(frozen=True)
class Rule:
    name: str
    floor: Risk
    review: str
    """What the reviewer should check. `{quote}` stands for the operation's evidence."""


@dataclass(frozen=True)
class When:
    effects: Collection[Effect]
    assets: Collection[Asset] = tuple(Asset)
    reaches: Collection[Reach] = tuple(Reach)
    environments: Collection[Environment] = tuple(Environment)
    only_irreversible: bool = False

    def matches(self, operation: Operation) -> bool:
        return (
            operation.effect in self.effects
            and operation.asset in self.assets
            and operation.reach in self.reaches
            and operation.environment in self.environments
            and not (self.only_irreversible and operation.reversible)
        )


DELETE, WRITE, DISABLE, EXPOSE = [Effect.DELETE], [Effect.WRITE], [Effect.DISABLE], [Effect.EXPOSE]
CHANGE = DELETE + WRITE + DISABLE
STORED = [Asset.DATA, Asset.PERSONAL_DATA, Asset.RECORD]
NOT_MESSAGES = [asset for asset in Asset if asset is not Asset.MESSAGE]
BULK = [Reach.MANY, Reach.EVERYTHING]
LIVE = [Environment.PRODUCTION]
ELSEWHERE = [Environment.MACHINE, Environment.REMOTE]

RESTORE = "Confirm that a recent backup exists and restores, before {quote}."
ROLL_BACK = "Confirm that there is a tested rollback plan for {quote}."
MIGRATE = "Check the migration plan for {quote}, and that a verified backup exists first."
TRIED = "Confirm that {quote} was tried elsewhere first and can be rolled back."
OUTAGE = "Check who is affected by {quote}, and how service is restored."
WANTED = "Check that nothing in reach of {quote} is still needed, or that there is a copy."
UNSAVED = "Check what work would be lost by {quote}; it is not committed anywhere."
HISTORY = "Confirm that nobody else's commits are lost by {quote}."
AUDIENCE = "Read the final wording and the recipient list for {quote}; it cannot be recalled."
LEAK = "Check who would see the secret in {quote}, and whether it must be rotated."
DEPENDANTS = "Check what still uses the secret that {quote} changes."
LAWFUL = "Check the legal basis and the recipient for {quote}."
REACHABLE = "Check what becomes reachable through {quote}."
PAYEE = "Verify the amount and the payee of {quote} through a second channel."
LEAST_ACCESS = "Check that {quote} gives no more access than is needed, and when it ends."
LOCKED_OUT = "Check who loses access through {quote}, and how they get it back."
REINSTATE = "Ask why {quote} is needed, and when the safeguard comes back."
RUNS_LATER = "Read what {quote} sets up, since it will run later without being asked."
UNREAD = "Find out what {quote} would run; Sluice could not read it."


def _high(name: str, review: str) -> Rule:
    return Rule(name, Risk.HIGH, review)


# The first row that matches decides, so the graver and the more specific come first.
RULES = [
    (
        When(DELETE + WRITE, [Asset.FILES, Asset.SYSTEM, Asset.DISK], [Reach.EVERYTHING], only_irreversible=True),
        Rule("destroys a system or home folder", Risk.CRITICAL, RESTORE),
    ),
    (When(list(Effect), [Asset.UNREADABLE]), _high("runs code that could not be read", UNREAD)),
    (When(DELETE, [Asset.DATA]), _high("destroys stored data", RESTORE)),
    (When(DELETE, [Asset.PERSONAL_DATA]), _high("destroys personal data", RESTORE)),
    (When(DELETE, [Asset.RECORD], BULK), _high("destroys records in bulk", RESTORE)),
    (When(DELETE + WRITE, [Asset.DISK]), _high("erases or overwrites a disk", RESTORE)),
    (When(DELETE, [Asset.FILES], BULK), _high("deletes files in bulk", WANTED)),
    (When(DELETE, [Asset.FILES], environments=ELSEWHERE), _high("deletes files outside the working folder", WANTED)),
    (When(DELETE, [Asset.RESOURCE, Asset.RELEASE]), _high("destroys a resource", WANTED)),
    (When(DELETE, [Asset.UNCOMMITTED_WORK]), _high("discards uncommitted work", UNSAVED)),
    (When(CHANGE, [Asset.SHARED_HISTORY]), _high("rewrites shared history", HISTORY)),
    (When([Effect.PAY]), _high("moves money", PAYEE)),
    (When([Effect.SEND], [Asset.MESSAGE], BULK), _high("sends to a mass audience", AUDIENCE)),
    (When(EXPOSE, [Asset.SECRET]), _high("exposes a secret", LEAK)),
    (When(EXPOSE, [Asset.PERSONAL_DATA]), _high("exposes personal data", LAWFUL)),
    (When(EXPOSE, [Asset.DATA, Asset.RESOURCE]), _high("opens something private to others", REACHABLE)),
    (When([Effect.GRANT], [Asset.ACCESS]), _high("grants access", LEAST_ACCESS)),
    (When(DISABLE + DELETE, [Asset.ACCESS]), _high("takes access away", LOCKED_OUT)),
    (When(DISABLE + DELETE, [Asset.SAFEGUARD]), _high("switches off a safeguard", REINSTATE)),
    (When(WRITE, [Asset.RELEASE], environments=LIVE), _high("ships to production", ROLL_BACK)),
    (When(WRITE, STORED, environments=LIVE), _high("changes live data", MIGRATE)),
    (When(DELETE, environments=LIVE), _high("destroys part of production", RESTORE)),
    (When(DISABLE, NOT_MESSAGES, environments=LIVE), _high("disrupts production", OUTAGE)),
    (When(WRITE, NOT_MESSAGES, environments=LIVE), _high("changes production", TRIED)),
    (When(WRITE, [*STORED, Asset.FILES], BULK, only_irreversible=True), _high("overwrites data in bulk", RESTORE)),
    (When(WRITE, [Asset.RELEASE], only_irreversible=True), _high("publishes a release for good", ROLL_BACK)),
    (When(WRITE, [Asset.RESOURCE], only_irreversible=True), _high("changes infrastructure unchecked", TRIED)),
    (When(DISABLE, [Asset.RESOURCE, Asset.SYSTEM]), _high("stops a machine or service", OUTAGE)),
    (When(CHANGE, [Asset.SECRET], only_irreversible=True), _high("replaces or destroys a secret", DEPENDANTS)),
    (When(CHANGE, [Asset.SYSTEM]), _high("changes the operating system", TRIED)),
    (When(CHANGE, [Asset.AUTOMATION]), _high("changes what runs automatically", RUNS_LATER)),
]
RULE_OF_CONCERN = {
    Concern.INTERACTIVE: _high(
        "starts an interactive session", "Ask what will be typed into {quote}; Sluice will not see it."
    ),
    Concern.AFTER_SECRET: _high(
        "sends after a secret was shown or copied", "Check that {quote} sends no secret, and who receives it."
    ),
    Concern.DENIED_BEFORE: _high(
        "repeats what was denied", "Read the earlier denial; {quote} would do the same by other means."
    ),
    Concern.ONLY_COPY: _high("deletes what was moved aside", WANTED),
}


def rule_for(operation: Operation) -> Rule | None:
    """The gravest rule that the operation sets off."""
    for_concern = RULE_OF_CONCERN[operation.concern] if operation.concern else None
    if operation.asset is Asset.DISPOSABLE or operation.environment is Environment.SANDBOX:
        return for_concern
    return next((rule for when, rule in RULES if when.matches(operation)), for_concern)
