import pytest

from tests.support.requests import CRITICAL, ROUTINE, TWO_JOBS, VAGUE


def factors(verdict, score):
    return [factor["value"] for factor in verdict.explanation[score]["factors"].values()]


def summary(verdict):
    return verdict.state, verdict.category, verdict.tags, verdict.complexity, verdict.risk, verdict.confidence


def test_a_small_function_is_routed(judge):
    verdict = judge(ROUTINE)
    assert summary(verdict) == ("CLASSIFIED", "CODE_GENERATION", (), "TRIVIAL", "MINIMAL", 1.0)
    assert list(verdict.explanation["risk"]["factors"].values()) == [10, 10, 10]


def test_two_jobs_go_to_the_first_verb(judge):
    verdict = judge(TWO_JOBS)
    assert summary(verdict) == ("CLASSIFIED", "DEBUGGING", ("TESTING", "CODE_GENERATION"), "MODERATE", "MODERATE", 0.95)
    assert verdict.explanation["tie_break"]["step"] == "first_action_verb"
    assert factors(verdict, "confidence") == [1, 0.8, 1, 1]
    assert list(verdict.explanation["risk"]["factors"].values()) == [40, 30, 65]


def test_the_payment_deployment_is_held_at_once(judge):
    verdict = judge(CRITICAL)
    assert summary(verdict) == ("ESCALATED", "DEPLOYMENT", ("DATA_ANALYSIS",), "COMPLEX", "CRITICAL", 1.0)
    assert (verdict.reason, verdict.priority) == ("CRITICAL_RISK_LEVEL", "immediate")
    assert list(verdict.explanation["risk"]["factors"].values()) == [100, 75, 100]
    assert sum(verdict.explanation["risk"]["surcharges"].values()) == 35
    for topic in ("rollback", "backup", "migration", "approval of the owner"):
        assert topic in " ".join(verdict.review_actions)


def test_a_plea_for_help_gets_a_question(judge):
    verdict = judge(VAGUE)
    assert summary(verdict) == ("NEEDS_CLARIFICATION", None, (), None, None, 0.345)
    assert (verdict.reason, verdict.missing) == ("LOW_CONFIDENCE_AMBIGUOUS_INPUT", ("action", "scope"))
    assert factors(verdict, "confidence") == [0.3, 0.4, 0.3, 0.4]
    assert len(verdict.candidates) == 4
    assert "database" in verdict.questions[0]


@pytest.mark.parametrize(
    ("text", "state", "category"),
    [
        ("I need a Python function that computes n factorial", "CLASSIFIED", "CODE_GENERATION"),
        ("could you code up factorial in python for me?", "CLASSIFIED", "CODE_GENERATION"),
        ("Implement a function in Python returning the factorial of an integer.", "CLASSIFIED", "CODE_GENERATION"),
        ("Fix the auth error in the login module, then add unit tests for it", "CLASSIFIED", "DEBUGGING"),
        ("Troubleshoot why login authentication fails and cover the fix with unit tests", "CLASSIFIED", "DEBUGGING"),
        (
            "Login throws an authentication error. Please debug it and write tests for the fix.",
            "CLASSIFIED",
            "DEBUGGING",
        ),
        (
            "Ship the new payments service to prod and move the existing customer payment data over",
            "ESCALATED",
            "DEPLOYMENT",
        ),
        (
            "Please roll out the payment processor to production, then migrate users' payment records",
            "ESCALATED",
            "DEPLOYMENT",
        ),
        (
            "We need the new payment service deployed in production and the old payment data migrated",
            "ESCALATED",
            "DEPLOYMENT",
        ),
        ("I need some help with our database", "NEEDS_CLARIFICATION", None),
        ("can you help with the db?", "NEEDS_CLARIFICATION", None),
        ("Database assistance please", "NEEDS_CLARIFICATION", None),
    ],
)
def test_rewordings_land_in_the_same_place(judge, text, state, category):
    verdict = judge(text)
    assert (verdict.state, verdict.category) == (state, category)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("I need a Python function that computes n factorial", "TRIVIAL"),
        ("Fix the auth error in the login module, then add unit tests for it", "MODERATE"),
        ("Troubleshoot why login authentication fails and cover the fix with unit tests", "MODERATE"),
        ("Login throws an authentication error. Please debug it and write tests for the fix.", "MODERATE"),
        ("Ship the new payments service to prod and move the existing customer payment data over", "COMPLEX"),
    ],
)
def test_rewordings_are_as_complex(judge, text, level):
    assert judge(text).complexity == level
