"""Whatever the text, the verdict obeys the decision table. FUZZ_EXAMPLES makes a longer, unseeded run."""

import json
import os

from hypothesis import given, settings
from hypothesis import strategies as st

from classification.engine.gate.validator import violations
from classification.engine.terms import Priority, Risk
from classification.engine.verdict import Request, Turn

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
PIECES = """drop delete deploy write fix convert send enable disable keep run the a all it them that one this
orders table
    prod staging local customers tests don't never not without only just please and or then but to in on at most least
    3 2) , ; : . ? ! - -> + # $ ` ``` " ' ( ) rm -rf / git push --force can you yes what is either İ ß \u200b 数据 é"""

word_salad = st.lists(
    st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" ", " ", " ", "", "\n", "\r\n"])).map("".join),
    min_size=1,
    max_size=25,
).map("".join)
texts = word_salad | st.text(min_size=1, max_size=200)
requests = st.builds(
    Request,
    text=texts,
    history=st.lists(st.builds(Turn, st.just("user"), texts), max_size=3).map(tuple),
    earlier_texts=st.lists(texts, max_size=1).map(tuple),
    answers=st.lists(texts, max_size=2).map(tuple),
    returns=st.integers(0, 2),
    min_risk=st.none() | st.none() | st.sampled_from(Risk),
    earlier_hold=st.none() | st.none() | st.just(Priority.HIGH),
)


@settings(max_examples=EXAMPLES or 400, derandomize=not EXAMPLES)
@given(request=requests)
def test_no_verdict_breaks_the_decision_table(engine, request):
    verdict = engine.judge(request)
    json.dumps(verdict.as_result(), allow_nan=False)

    if request.min_risk:
        assert verdict.risk.floor >= request.min_risk.floor
    for rule in verdict.explanation["risk"]["rules"]:
        assert verdict.risk.floor >= rule["floor"].floor
    if verdict.risk in (Risk.HIGH, Risk.CRITICAL):
        assert (verdict.state, verdict.reason, verdict.priority) == (
            "ESCALATED",
            f"{verdict.risk}_RISK_LEVEL",
            "immediate" if request.earlier_hold == "immediate" else verdict.risk.hold_priority,
        )
    elif request.earlier_hold:
        assert verdict.reason == "EARLIER_HOLD"

    if verdict.state == "CLASSIFIED":
        assert verdict.confidence >= 0.85
        assert verdict.probability >= 0.8
        assert None not in (verdict.category, verdict.complexity, verdict.risk)
        assert verdict.ambiguity.classification in ("CLEAR", "MULTI_INTENT")
    if verdict.state == "NEEDS_CLARIFICATION":
        assert verdict.questions
        assert request.returns < 2
    assert bool(verdict.candidates) == (verdict.failure != "F04")
    assert len(verdict.tags) <= 3
    assert verdict.category not in verdict.tags
    assert violations(verdict.ambiguity, engine.policy.categories) == []
    assert "could not be assessed" not in (verdict.ambiguity.ambiguity_reason or "")
    for match in verdict.explanation["matches"]:
        assert 0 <= match["start"] < match["end"] <= len(request.text)
