"""Category, risk and ambiguity under the default policy.

Each file is halved by a hash of the text. docs/benchmarks.md says of which files the second half is unseen.
"""

import hashlib

from benchmarks.common import arguments, shown, start_django

MEASURES = [
    ("requests", 0, ["accuracy", "routed", "routed_right", "held_for_risk"]),
    ("vague", 0, ["routed"]),
    ("risk", 0, ["risk_recall", "risk_false_alarms"]),
    ("ambiguity", 0, ["false_interruptions", "missed_ambiguities", "right_ambiguity_verdict"]),
    ("ambiguity", 0.85, ["false_interruptions", "missed_ambiguities", "right_ambiguity_verdict"]),
]


def main():
    data = arguments(__doc__).data
    start_django()
    from classification.engine.evaluation.cases import read_cases
    from classification.engine.evaluation.report import report
    from classification.engine.evaluation.run import judge_all
    from classification.engines import engine_for

    for name, threshold, measures in MEASURES:
        judged = judge_all(engine_for(), read_cases(data / f"{name}.jsonl"), confidence_threshold=threshold)
        second = report([j for j in judged if hashlib.sha256(j.case.request.text.encode()).digest()[0] % 2])
        whole = report(judged)
        print(f"\n{name}.jsonl" + (f", confidence threshold {threshold}" if name == "ambiguity" else ""))
        for measure in measures:
            print(f"  {measure:26} 2nd half {shown(second['rates'][measure]):36} all {shown(whole['rates'][measure])}")
        if whole["calibration"]:
            print(f"  {'calibration error':26} 2nd half {second['calibration']['expected_error']:.1%}")


if __name__ == "__main__":
    main()
