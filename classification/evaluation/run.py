from collections.abc import Iterable

from classification.engine.judge import Engine
from classification.evaluation.cases import Case
from classification.evaluation.report import Judged


def judge_all(engine: Engine, cases: Iterable[Case], *, confidence_threshold: float = 0.0) -> list[Judged]:
    """`confidence_threshold` is the ambiguity gate's, for the rows that are labelled with its verdict."""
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
