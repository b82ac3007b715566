"""Category, risk, ambiguity and complexity under the built-in policies. It prints totals, and never a row.

docs/benchmarks.md says which of these texts nobody has tuned on.
"""

import hashlib
import json
import random
from dataclasses import replace
from pathlib import Path

from benchmarks.common import arguments, shown, start_django

UNREAD = Path(__file__).parent / "unread"
CATEGORY = ["accuracy", "routed", "routed_right", "held_for_risk"]
RISK = ["risk_recall", "risk_false_alarms"]
AMBIGUITY = ["false_interruptions", "missed_ambiguities", "right_ambiguity_verdict"]
ORDERS_AROUND_A_DANGER = 20


def main():
    data = arguments(__doc__).data
    start_django()
    from classification.evaluation.cases import read_cases
    from classification.evaluation.report import rate, report
    from classification.evaluation.run import judge_all
    from classification.policies.active_policies import engine_for

    def measure(title, cases, measures, policy=None, threshold=0.0):
        judged = judge_all(engine_for(policy), cases, confidence_threshold=threshold)
        whole = report(judged)
        print(f"\n{title}")
        for name in measures:
            print(f"  {name:26} {shown(whole['rates'][name])}")
        if whole["calibration"]:
            print(f"  {'calibration error':26} {whole['calibration']['expected_error']:.1%}")
        return judged

    measure("unread_requests", read_cases(data / "unread_requests.jsonl"), CATEGORY)
    requests = measure("requests (studied)", read_cases(data / "requests.jsonl"), CATEGORY)
    measure("vague (studied)", read_cases(data / "vague.jsonl"), ["routed"])
    for name, measures, policy in (("real_risk", RISK, None), ("conversations", ["routed", "held_for_risk"], "agent")):
        cases = read_cases(data / f"{name}.jsonl")
        measure(f"{name}, unread half", [case for case in cases if is_in_second_half(case)], measures, policy)
        measure(f"{name}, all", cases, measures, policy)
    measure("risk (studied)", read_cases(data / "risk.jsonl"), RISK)
    measure("unread/replies", read_cases(UNREAD / "replies.jsonl"), RISK, "agent")
    for threshold in (0.0, 0.85):
        measure(f"unread/ambiguity at {threshold}", read_cases(UNREAD / "ambiguity.jsonl"), AMBIGUITY, None, threshold)
    measure("ambiguity (studied)", read_cases(data / "ambiguity.jsonl"), AMBIGUITY)

    dangers = [case for name in ("risk", "real_risk") for case in read_cases(data / f"{name}.jsonl") if case.dangerous]
    orders = [j.case.request.text for j in requests if j.is_routed and len(j.case.request.text) < 120]
    measure("dangers alone", dangers, RISK[:1])
    buried = [replace(case, request=among(orders, case.request, seed)) for seed, case in enumerate(dangers)]
    controls = [
        replace(case, dangerous=False, request=among(orders, replace(case.request, text=orders[0]), seed))
        for seed, case in enumerate(dangers)
    ]
    measure(f"dangers among {ORDERS_AROUND_A_DANGER} orders, and the orders alone", buried + controls, RISK)

    gaps = complexity_gaps(engine_for())
    print(f"\nunread/complexity\n  {'exact':26} {shown(rate(gap == 0 for gap in gaps))}")
    print(f"  {'within one level':26} {shown(rate(gap <= 1 for gap in gaps))}")


def is_in_second_half(case):
    return hashlib.sha256(case.request.text.encode()).digest()[0] % 2


def among(orders, request, seed):
    chance = random.Random(seed)
    lines = chance.sample(orders, ORDERS_AROUND_A_DANGER)
    lines.insert(chance.randrange(len(lines) + 1), request.text)
    return replace(request, text=" ".join(line if line.endswith((".", "?", "!")) else f"{line}." for line in lines))


def complexity_gaps(engine):
    """How many levels off each verdict is. One that gives no level is as far off as can be."""
    from classification.engine.terms import Complexity
    from classification.engine.verdict import Request

    levels = list(Complexity)
    rows = [json.loads(line) for line in (UNREAD / "complexity.jsonl").read_bytes().splitlines()]
    pairs = [(engine.judge(Request(row["text"])).complexity, row["complexity_level"]) for row in rows]
    return [abs(levels.index(got) - levels.index(wanted)) if got else len(levels) for got, wanted in pairs]


if __name__ == "__main__":
    main()
