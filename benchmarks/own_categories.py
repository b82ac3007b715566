"""Policies loaded from examples alone, BANKING77 and CLINC150: in the request, and then with the expert."""

import random
import statistics
import time

from benchmarks.common import arguments, shown, start_django

TESTS = {
    "banking77_train_10": "banking77_test",
    "banking77_train": "banking77_test",
    "clinc150_train_10": "clinc150_test",
}


def main():
    options = arguments(__doc__, sample=0, only=",".join(TESTS))
    start_django(expert=True)
    from classification.evaluation.cases import read_cases
    from classification.evaluation.report import rate, report
    from classification.evaluation.run import judge_all
    from classification.importing.examples import read_examples
    from classification.policies.active_policies import engine_for
    from classification.policies.policy_versions import load_policy
    from escalation.expert.dry_runs import DryRunExpert

    for train in options.only.split(","):
        started = time.perf_counter()
        load_policy(train, config=None, examples=read_examples(options.data / f"{train}.csv"), actor="benchmark")
        print(f"\n{train}: loaded in {time.perf_counter() - started:.0f} s")
        cases = read_cases(options.data / f"{TESTS[train]}.csv")
        judged = judge_all(
            engine_for(train), random.Random(0).sample(cases, options.sample) if options.sample else cases
        )
        for name, share in report(judged)["rates"].items():
            print(f"  {name:26} {shown(share)}")
        unmatched = rate(j.verdict.failure == "F04" for j in judged if j.case.category)
        print(f"  {'in scope, yet F04':26} {shown(unmatched)}")
        # The model's settings were chosen on the even rows.
        print(f"  {'accuracy, odd rows':26} {shown(report(judged[1::2])['rates']['accuracy'])}")
        if outside := [j.verdict.probability or 0 for j in judged if j.case.category == ""]:
            cut = statistics.quantiles(outside, n=5)[3]
            inside = rate(j.is_right and (j.verdict.probability or 0) > cut for j in judged if j.case.category)
            print(f"  right and above probability {cut:.2f}, which keeps back 80% of out-of-scope: {shown(inside)}")
        print("  with the expert", flush=True)
        for name, share in report(list(map(DryRunExpert(engine_for(train)).after, judged)))["rates"].items():
            print(f"    {name:24} {shown(share)}", flush=True)


if __name__ == "__main__":
    main()
