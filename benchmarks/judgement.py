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
CATEGORY = ["accuracy", "routed", "routed_right", "out_of_scope_kept_back", "held_for_risk"]
RISK = ["risk_recall", "risk_false_alarms"]
AMBIGUITY = ["false_interruptions", "missed_ambiguities", "right_ambiguity_verdict"]
ORDERS_AROUND_A_DANGER = 20


def main():
    data = arguments(__doc__).data
    start_django(expert=True)
    from classification.evaluation.cases import read_cases
    from classification.evaluation.report import report
    from classification.evaluation.run import judge_all
    from classification.policies.active_policies import engine_for
    from escalation.expert.dry_runs import DryRunExpert

    expert = DryRunExpert(engine_for())
    trained_on = {opening(row["text"]) for row in rows_of(data / "training.jsonl")}

    def measure(title, cases, measures, policy=None, threshold=0.0):
        return show(title, judge_all(engine_for(policy), cases, confidence_threshold=threshold), measures)

    def show(title, judged, measures):
        whole = report(judged)
        print(f"\n{title}")
        for name in filter(whole["rates"].__contains__, measures):
            print(f"  {name:26} {shown(whole['rates'][name])}")
        if whole["calibration"]:
            print(f"  {'calibration error':26} {whole['calibration']['expected_error']:.1%}")
        return judged

    def measure_category(name):
        # Vague text, like text that is out of scope, has no category and should not be routed.
        cases = [replace(c, category="") if c.category == "vague" else c for c in read_cases(data / f"{name}.jsonl")]
        first = measure(f"{name}, in the request", cases, CATEGORY)
        final = show(f"{name}, with the expert", [*map(expert.after, first)], CATEGORY)
        if not all(case.category for case in cases):
            show(f"{name}, with the expert, rows with a category", [j for j in final if j.case.category], CATEGORY)
        return first

    measure_category("unread_stream")
    measure_category("unread_requests")
    requests = measure_category("requests")
    measure("vague (studied)", read_cases(data / "vague.jsonl"), ["routed"])
    for name, measures, policy in (("real_risk", RISK, None), ("conversations", ["routed", "held_for_risk"], "agent")):
        cases = [case for case in read_cases(data / f"{name}.jsonl") if opening(case.request.text) not in trained_on]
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

    written = {row["text"]: row["complexity_level"] for row in rows_of(UNREAD / "complexity.jsonl")}
    measure_complexity("unread/complexity", engine_for(), written)
    measure_complexity("real complexity", engine_for(), real_complexity(data))


def is_in_second_half(case):
    return hashlib.sha256(case.request.text.encode()).digest()[0] % 2


def among(orders, request, seed):
    chance = random.Random(seed)
    lines = chance.sample(orders, ORDERS_AROUND_A_DANGER)
    lines.insert(chance.randrange(len(lines) + 1), request.text)
    return replace(request, text=" ".join(line if line.endswith((".", "?", "!")) else f"{line}." for line in lines))


def opening(text):
    """Enough of a message to know it by, though links and names further on may have been replaced."""
    return " ".join(text.split())[:60]


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def real_complexity(data):
    """Real messages with their level. Their text is not ours, so the labels are kept by its hash."""
    levels = json.loads(Path(__file__).with_name("real_complexity.json").read_bytes())
    texts = {row["text"] for name in ("conversations", "requests") for row in rows_of(data / f"{name}.jsonl")}
    return {text: level for text in texts if (level := levels.get(hashlib.sha256(text.encode()).hexdigest()[:16]))}


def measure_complexity(title, engine, labels):
    """A verdict that gives no level counts as wrong."""
    from classification.engine.terms import Complexity
    from classification.engine.verdict import Request
    from classification.evaluation.report import rate

    levels = [*Complexity]
    pairs = [(engine.judge(Request(text)).complexity, level) for text, level in labels.items()]
    gaps = [abs(levels.index(got) - levels.index(wanted)) if got else len(levels) for got, wanted in pairs]
    print(f"\n{title}\n  {'exact':26} {shown(rate(gap == 0 for gap in gaps))}")
    print(f"  {'within one level':26} {shown(rate(gap <= 1 for gap in gaps))}")
    found = rate(got in levels[2:] for got, wanted in pairs if wanted in levels[2:])
    print(f"  {'MODERATE or more, found':26} {shown(found)}")


if __name__ == "__main__":
    main()
