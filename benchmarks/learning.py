"""Half of the real requests are decided by a reviewer; the other half is measured before and after the refit."""

import random
import statistics

from benchmarks.common import arguments, start_django


def measure(cases):
    from classification.evaluation.report import report
    from classification.evaluation.run import judge_all
    from classification.policies.active_policies import active_version, build, definition_of

    judged = judge_all(build(definition_of(active_version("default"))), cases)
    rates = report(judged)["rates"]
    return [rates[name]["value"] for name in ("accuracy", "routed", "routed_right")]


def review(cases, client, reviewer):
    """Holds are decided, and the rest as if each had come back as a spot check."""
    from classification.rounds.outcomes import current_labels
    from classifier_site.submitting import submit
    from review.deciding.decisions import Action, ProposedDecision, decide
    from review.models import SpotCheck

    for case in cases:
        stored = submit({"text": case.request.text}, client=client).classification
        if not stored.is_held:
            SpotCheck.objects.create(classification=stored)
        is_right = current_labels(stored)["primary_category"] in (case.category, *case.also_ok)
        if is_right and stored.outcome_state != "NEEDS_CLARIFICATION":
            proposed = ProposedDecision(Action.APPROVE, note="replay", confirmed=True)
        else:
            proposed = ProposedDecision(
                Action.OVERRIDE, {"primary_category": case.category}, note="replay", confirmed=True
            )
        decide(stored, proposed, revision=stored.revision, reviewer=reviewer)


def main():
    options = arguments(__doc__, splits=5)
    start_django()
    from django.db import transaction

    from classification.clients import api_keys
    from classification.evaluation.cases import read_cases
    from classification.policies import active_policies
    from review.accounts.people import create_user
    from review.learning import refits

    cases = read_cases(options.data / "requests.jsonl")
    client = api_keys.find_key(api_keys.create_key("replay", actor="benchmark")).client
    reviewer = create_user("reviewer", password="not used to sign in", roles=["reviewer"], actor="benchmark")
    runs = []
    for split in range(options.splits):
        shuffled = random.Random(split).sample(cases, len(cases))
        taught, tested = shuffled[::2], shuffled[1::2]
        with transaction.atomic():
            before = measure(tested)
            review(taught, client, reviewer)
            trial = refits.refit("default").trial
            runs.append(before + measure(tested))
            transaction.set_rollback(True)
        active_policies.forget()
        print(f"split {split}: accuracy {runs[-1][0]:.1%} to {runs[-1][3]:.1%}; {trial}", flush=True)
    means = [statistics.mean(column) for column in zip(*runs, strict=True)]
    for name, before, after in zip(("accuracy", "routed", "right among routed"), means[:3], means[3:], strict=True):
        print(f"{name:20} {before:.1%} before, {after:.1%} after")


if __name__ == "__main__":
    main()
