"""Judging each row of a labelled file, for `evaluate` to score."""

from collections.abc import Iterable

from classification.engine.judge import Engine
from classification.evaluation.cases import Case
from classification.evaluation.report import Judged


def judge_all(engine: Engine, cases: Iterable[Case], *, confidence_threshold: float = 0.0) -> list[Judged]:
    """Judge each case. One that is labelled for the ambiguity gate goes through that too, at the given threshold."""
    return [
        Judged(
            case,
            engine.judge(case.request),
            engine.check_ambiguity(case.request, threshold=confidence_threshold)[0].classification
            if case.verdict
            else None,
        )
        for case in cases
    ]
