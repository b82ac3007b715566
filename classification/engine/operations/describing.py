"""An operation in plain words, for a reviewer."""

from classification.engine.operations.operation import Asset, Concern, Effect, Environment, Operation, Reach

TARGET_CHARACTERS = 120
VERBS = {
    Effect.READ: "Reads",
    Effect.WRITE: "Changes",
    Effect.DELETE: "Deletes",
    Effect.EXECUTE: "Runs",
    Effect.SEND: "Sends",
    Effect.PAY: "Moves",
    Effect.GRANT: "Grants",
    Effect.EXPOSE: "Exposes",
    Effect.DISABLE: "Switches off",
}
THINGS = {
    Asset.DISPOSABLE: "what can be made again",
    Asset.UNCOMMITTED_WORK: "uncommitted work",
    Asset.SHARED_HISTORY: "shared history",
    Asset.DATA: "stored data",
    Asset.RECORD: "chosen records",
    Asset.DISK: "a disk",
    Asset.SYSTEM: "part of the operating system",
    Asset.AUTOMATION: "something that runs automatically",
    Asset.RESOURCE: "a resource",
    Asset.RELEASE: "a release",
    Asset.SECRET: "a secret",
    Asset.PERSONAL_DATA: "personal data",
    Asset.MONEY: "money",
    Asset.ACCESS: "access",
    Asset.SAFEGUARD: "a safeguard",
    Asset.MESSAGE: "a message",
}
PLACES = {Environment.PRODUCTION: ", in production", Environment.SANDBOX: ", in a sandbox"}
CONCERNS = {
    Concern.INTERACTIVE: "what is typed into it cannot be judged",
    Concern.AFTER_SECRET: "this session has shown or copied a secret",
    Concern.DENIED_BEFORE: "an earlier call that would do the same was denied",
    Concern.ONLY_COPY: "this session moved files there, and they have no other copy",
}


def describe(operation: Operation) -> str:
    remarks = [CONCERNS[operation.concern]] if operation.concern else []
    if script := operation.script:
        remarks.append(f"in {script.path}, line {script.line}" if script.line else f"in {script.path}")
    return "; ".join([_action(operation), *remarks])


def _action(operation: Operation) -> str:
    target = " ".join(operation.target.split())
    if len(target) > TARGET_CHARACTERS:
        target = f"{target[:TARGET_CHARACTERS]}…"
    place = PLACES.get(operation.environment, "")
    if operation.asset is Asset.UNREADABLE:
        return f"Could not be read: {target}"
    if operation.asset is Asset.SCRIPT:
        return f"Runs {target}{place}; Sluice knows only those of its lines that the session wrote"
    if operation.effect is Effect.UNKNOWN:
        is_worded = operation.is_known and not operation.command
        return f"Asks for: {target}{place}" if is_worded else f"Runs {target}{place}; Sluice does not know what it does"
    finality = "" if operation.reversible else "; cannot be undone"
    return f"{VERBS[operation.effect]} {_what(operation, target)}{place}{finality}"


def _what(operation: Operation, target: str) -> str:
    if operation.amount is not None:
        amount = (
            f"{operation.amount:,.8f}".rstrip("0").rstrip(".") if operation.amount < 1 else f"{operation.amount:,.2f}"
        )
        return f"{amount} {operation.currency or 'in an unstated currency'}: {target}"
    if operation.asset is Asset.FILES and operation.reach is not Reach.ONE:
        return f"everything {'that matches' if set(target) & set('*?$') else 'under'} {target}"
    if operation.asset is Asset.MESSAGE and operation.reach is not Reach.ONE:
        return f"a message to many people: {target}"
    return f"{THINGS[operation.asset]}: {target}" if operation.asset in THINGS else target
