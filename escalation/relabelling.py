"""What the house rules say of a request under labels that the LLM or a reviewer gives it."""

from classification.active_policies import engine_for
from classification.engine.policy.schema import Policy
from classification.engine.risk import house_rules
from classification.engine.terms import Json
from classification.engine.verdict import Request


def rules_set_off(policy: Policy, request: Request, result: Json, labels: Json) -> list[house_rules.Fired]:
    if not house_rules.changed_labels(result, labels):
        return []
    return house_rules.stopping_once_relabelled(policy, request, result, labels, _agreed_to(policy, request, result))


def _agreed_to(policy: Policy, request: Request, result: Json) -> tuple[str, ...]:
    """A verdict does not keep what a "yes" agreed to. Finding it takes the models, so it is done only if it matters."""
    could_agree = not request.tool_call and (request.history or request.questions)
    if not could_agree or not house_rules.read_text_and_labels(policy):
        return ()
    engine = engine_for(result["explanation"]["versions"]["policy"])
    return engine.examiner.examine(request, engine.scorer_for(request)).agreed_to
