"""What reviewing does to the load. It prints totals, and never a row.

A new installation gets two thirds of a stream. A reviewer who knows the labels decides every hold and spot check, and
refits run when they are due. The last third is measured before and after.

"Routed" is at the threshold that Sluice has set, whose error moves towards the target. To compare like with like, the
"routable" shares move the threshold on the measured rows until the error is the one at the start, or the target.
"""

import random
import statistics
from functools import cache

from benchmarks.common import arguments, start_django

REVIEWED_EVERY = 10


def judge(cases):
    from classification.evaluation.run import judge_all
    from classification.policies.active_policies import engine_for
    from escalation.expert.dry_runs import DryRunExpert

    return list(map(DryRunExpert(engine_for()).after, judge_all(engine_for(), cases)))


def error_of(routed):
    return sum(not j.is_right for j in routed) / max(len(routed), 1)


def routable(judged, error):
    """The largest share of the rows that one threshold routes with at most this error."""
    from escalation.ladder import is_for_expert

    open_to_it = [j for j in judged if j.is_routed or is_for_expert(j.verdict)]
    thresholds = {j.verdict.probability for j in open_to_it}
    choices = ([j for j in open_to_it if j.verdict.probability >= threshold] for threshold in thresholds)
    return max((len(routed) for routed in choices if error_of(routed) <= error), default=0) / len(judged)


def figures(judged, *, first_error, target):
    from classification.policies.active_policies import categories_of

    categories = categories_of("default")
    return {
        "right": statistics.fmean(j.is_right for j in judged if j.case.category in categories),
        "routable at the same error": routable(judged, first_error),
        "routable at the target": routable(judged, target),
        "routed": statistics.fmean(j.is_routed for j in judged),
        "right among the routed": 1 - error_of([j for j in judged if j.is_routed]),
        "sent to a person": statistics.fmean(j.verdict.state == "ESCALATED" for j in judged),
    }


def decision_on(stored, case):
    from classification.policies.active_policies import categories_of
    from classification.rounds.outcomes import current_labels
    from review.deciding.decisions import Action, ProposedDecision

    was_questioned = stored.outcome_state == "NEEDS_CLARIFICATION"
    if case.category not in categories_of("default"):
        return ProposedDecision(Action.APPROVE) if was_questioned else ProposedDecision(Action.ASK, question="What?")
    if current_labels(stored)["primary_category"] in (case.category, *case.also_ok) and not was_questioned:
        return ProposedDecision(Action.APPROVE, note="replay", confirmed=True)
    return ProposedDecision(Action.OVERRIDE, {"primary_category": case.category}, note="replay", confirmed=True)


def operate(cases, client, reviewer):
    """Do in turn what the server's processes and a reviewer would. Returns the number of decisions."""
    from classification.policies import active_policies
    from classifier_site.submitting import submit
    from escalation.expert import readiness, tier
    from escalation.models import Escalation
    from review.deciding.decisions import decide
    from review.learning import refits, spot_checks
    from review.models import Decision, SpotCheck

    case_of, models = {}, active_policies.expert_models(download=True)
    for start in range(0, len(cases), REVIEWED_EVERY):
        expert = models and active_policies.engine_for().with_expert(models)
        for case in cases[start : start + REVIEWED_EVERY]:
            readiness.mark_ready(["default"] if expert else [])
            case_of[submit({"text": case.request.text}, client=client).classification.id] = case
        for escalation in tier.waiting():
            tier.run(escalation, expert)
        spot_checks.sample()
        for item in [*Escalation.objects.queue(), *SpotCheck.objects.waiting()]:
            stored = item.classification
            decide(stored, decision_on(stored, case_of[stored.id]), revision=stored.revision, reviewer=reviewer)
        if refits.due_policies():
            refits.refit_due()
            forget_engines()
    return Decision.objects.count()


def forget_engines():
    """The next request then loads the active version itself, and does not leave that to a thread."""
    from classification.policies import active_policies

    active_policies._engines.clear()


def main():
    options = arguments(__doc__, splits=5, file="unread_stream.jsonl", target=0.1)
    start_django(expert=True)
    from django.conf import settings
    from django.db import transaction

    from classification.clients import api_keys
    from classification.engine.model.encoder import Encoder
    from classification.evaluation.cases import read_cases
    from classification.policies.active_policies import policy_of
    from classification.policies.policy_versions import load_policy
    from review.accounts.people import create_user

    settings.CPU_SECONDS = 10
    # Every split reads the same texts, and encoding them is most of the work.
    Encoder.encode = cache(Encoder.encode)
    cases = read_cases(options.data / options.file)
    client = api_keys.find_key(api_keys.create_key("replay", actor="benchmark")).client
    reviewer = create_user("reviewer", password="not used to sign in", roles=["reviewer"], actor="benchmark")
    load_policy("default", config={"target_error": options.target}, examples=None, actor="benchmark")
    runs = []
    for split in range(options.splits):
        shuffled = random.Random(split).sample(cases, len(cases))
        tested, sent = shuffled[: len(cases) // 3], shuffled[len(cases) // 3 :]
        with transaction.atomic():
            first, decisions, last = judge(tested), operate(sent, client, reviewer), judge(tested)
            error = error_of([j for j in first if j.is_routed])
            before, after = (figures(judged, first_error=error, target=options.target) for judged in (first, last))
            runs.append((before, after))
            thresholds = policy_of("default").thresholds
            print(
                f"split {split}: {decisions} decisions; thresholds", thresholds.probability, thresholds.expert_handoff
            )
            print(*(f"  {name} {before[name]:.1%} to {after[name]:.1%}" for name in before), sep=";", flush=True)
            transaction.set_rollback(True)
        forget_engines()
    for name in runs[0][0]:
        before, after = (statistics.fmean(run[side][name] for run in runs) for side in (0, 1))
        print(f"{name:28} {before:.1%} before, {after:.1%} after")


if __name__ == "__main__":
    main()
