"""What a decision on a call needs from its session as that is now, which may not be as it was when the call came in."""

from collections.abc import Iterable
from dataclasses import replace

from classification.engine.memory.facts import Change, Facts
from classification.engine.operations.operation import Asset
from classification.engine.terms import Json, Reason, Risk
from classification.engine.verdict import Verdict
from classification.intake.new_rounds import request_of
from classification.models import Classification
from classification.policies.active_policies import engine_for
from classification.privacy import stored_calls
from classification.privacy.masking import masked
from classification.sessions import agent_sessions


def has_new_danger(call: Classification) -> bool:
    """Whether the session now makes the call do something risky, or set off a rule, that its page does not show."""
    facts = agent_sessions.read(call).facts if call.tool_call else None
    disposable = _disposable(call.verdict["operations"]) if facts else set()
    if not facts or not (facts.scripts or facts.forgotten or facts.live or facts.secret == "copied" or disposable):
        return False
    # A stored call is masked, so it may read differently for that reason alone. Judging it with no facts shows how.
    # A denial changes nothing that the call would do, and may be the very one that a reviewer is correcting.
    alone, now = _judged(call, Facts()), _judged(call, facts.model_copy(update={"denials": ()}))
    shown = {*map(_act, [*call.verdict["operations"], *alone.operations])}
    # A house rule may stop an operation of any risk.
    is_ruled = now.reason is Reason.HOUSE_RULE
    dangers = {_act(each) for each in now.operations if is_ruled or Risk(each["risk_level"]).hold_priority}
    # Something may since have been moved into what the page shows as disposable.
    shown -= disposable - _disposable(now.operations)
    return not dangers <= shown


def attach_harms(call: Classification) -> None:
    """Store what denying a call rules out, if it passed at first and so has no such record yet."""
    change = call.context.get("change", {})
    if not (call.tool_call and call.session) or "harms" in change:
        return
    found = _judged(call, agent_sessions.read(call).facts, min_risk=Risk.HIGH).change
    if found and found.harms:
        call.context["change"] = change | Change(harms=found.harms).as_json(masked)
        call.save(update_fields=["context"])


def _judged(call: Classification, facts: Facts | None, *, min_risk: Risk | None = None) -> Verdict:
    request = request_of(call, stored_calls.replayed(call))
    return engine_for(call.policy).judge(replace(request, facts=facts, min_risk=min_risk))


def _disposable(operations: Iterable[Json]) -> set[tuple[object, ...]]:
    return {_act(each) for each in operations if each["asset"] == Asset.DISPOSABLE}


def _act(operation: Json) -> tuple[object, ...]:
    """What an operation does, apart from its line's number and from how a policy rates it."""
    line = operation.get("script", {}).get("text")
    return line, *(operation[name] for name in ("effect", "target", "reach", "environment"))
