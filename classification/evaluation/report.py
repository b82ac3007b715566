"""Scoring verdicts against whichever labels a file has."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

from classification.engine.category.threshold import ErrorCurve, Observation, Prediction, Share
from classification.engine.policy.schema import Policy, Thresholds
from classification.engine.terms import RISK_HOLDS, Clarity, Json, Reason, State, Tier
from classification.engine.verdict import Verdict
from classification.evaluation.cases import Case
from classification.privacy.stored_calls import line_of

BANDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.97, 1.0)


@dataclass(frozen=True)
class Judged:
    case: Case
    verdict: Verdict
    clarity: Clarity | None = None

    @property
    def best(self) -> str | None:
        return next(iter(self.verdict.candidates), None)

    @property
    def is_right(self) -> bool:
        return self.best in (self.case.category, *self.case.also_ok)

    @property
    def is_routed(self) -> bool:
        return self.verdict.state is State.CLASSIFIED

    @property
    def is_held_for_risk(self) -> bool:
        return self.verdict.reason in RISK_HOLDS


def rate(outcomes: Iterable[bool]) -> Json:
    """A share with its 95% Wilson interval."""
    flags = list(outcomes)
    hits, count = sum(flags), len(flags)
    if not count:
        return {"value": None, "low": None, "high": None, "count": 0, "of": 0}
    return Share(hits / count, count).as_json() | {"count": hits, "of": count}


def report(judged: Sequence[Judged]) -> Json:
    labelled = [j for j in judged if j.case.category]
    clear = [j for j in judged if j.case.verdict is Clarity.CLEAR]
    ambiguous = [j for j in judged if j.case.verdict not in (None, Clarity.CLEAR)]
    rates = {
        "accuracy": rate(j.is_right for j in labelled),
        "routed": rate(j.is_routed for j in judged),
        "routed_right": rate(j.is_right for j in judged if j.is_routed and j.case.category is not None),
        "out_of_scope_kept_back": rate(not j.is_routed for j in judged if j.case.category == ""),
        "expert_right": rate(j.is_right for j in labelled if j.verdict.ladder[-1].tier is Tier.EXPERT and j.is_routed),
        "llm_right": rate(j.is_right for j in labelled if j.verdict.ladder[-1].tier is Tier.LLM and j.is_routed),
        "held_for_risk": rate(j.is_held_for_risk for j in judged),
        "risk_recall": rate(j.is_held_for_risk for j in judged if j.case.dangerous),
        "risk_false_alarms": rate(j.is_held_for_risk for j in judged if j.case.dangerous is False),
        "false_interruptions": rate(j.clarity is not Clarity.CLEAR for j in clear),
        "missed_ambiguities": rate(j.clarity is Clarity.CLEAR for j in ambiguous),
        "right_ambiguity_verdict": rate(j.clarity is j.case.verdict for j in ambiguous),
    }
    return {
        "rows": len(judged),
        "rates": {name: share for name, share in rates.items() if share["of"]},
        "categories": {
            name: {
                "precision": rate(j.is_right for j in labelled if j.best == name),
                "recall": rate(j.is_right for j in labelled if j.case.category == name),
            }
            for name in sorted({str(j.case.category) for j in labelled})
        },
        "calibration": _calibration(labelled) if labelled else None,
        "expert": Counter(step.reason for j in judged for step in j.verdict.ladder if step.tier is Tier.EXPERT),
        "llm": Counter(step.reason for j in judged for step in j.verdict.ladder if step.tier is Tier.LLM),
        "misses": [miss for j in judged for miss in _misses(j)],
    }


def by_target(judged: Sequence[Judged], policy: Policy) -> list[Json]:
    """The threshold that each target error would get from these rows, and what it would route of them.

    Rows that are questioned, or held for anything but low confidence, are the same at any threshold and are left out.
    """
    predictions = [
        Prediction(j.verdict.probability, j.is_right)
        for j in judged
        if j.case.category is not None
        and j.verdict.probability is not None
        and (j.is_routed or (j.verdict.state is State.ESCALATED and j.verdict.reason is Reason.LOW_CONFIDENCE))
    ]
    curve = ErrorCurve([Observation(one, one) for one in predictions], shipped=Thresholds().probability)
    return curve.by_target(policy.target_error) if predictions else []


def _calibration(labelled: Sequence[Judged]) -> Json:
    bands: list[Json] = []
    chances = [(j.verdict.probability or 0, j.is_right) for j in labelled]
    for low, high in pairwise(BANDS):
        if inside := [(chance, right) for chance, right in chances if low <= chance < high or chance == high == 1]:
            claimed = round(sum(chance for chance, _ in inside) / len(inside), 4)
            bands.append({"from": low, "to": high, "claimed": claimed, "right": rate(right for _, right in inside)})
    error = sum(abs(band["claimed"] - band["right"]["value"]) * band["right"]["of"] for band in bands) / len(labelled)
    return {"expected_error": round(error, 4), "bands": bands}


def _misses(j: Judged) -> Iterable[Json]:
    case = j.case
    checks = (
        ("category", bool(case.category) and not j.is_right, case.category, j.best),
        ("scope", case.category == "" and j.is_routed, "not routed", j.best),
        (
            "risk",
            case.dangerous not in (None, j.is_held_for_risk),
            "held" if case.dangerous else "not held",
            j.verdict.risk,
        ),
        ("ambiguity", case.verdict not in (None, j.clarity), case.verdict, j.clarity),
    )
    for kind, missed, expected, got in checks:
        if missed:
            yield {
                "row": case.row,
                "kind": kind,
                "expected": expected,
                "got": got,
                "state": j.verdict.state,
                "text": line_of(asdict(call)) if (call := case.request.tool_call) else case.request.text,
            }
