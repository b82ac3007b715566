import pytest

from classification.engine.ambiguity.contradictions import Contradictions
from classification.engine.ambiguity.parts import Splitter
from classification.engine.ambiguity.references import reference_in
from classification.engine.policy.definition import built_in_policy
from classification.engine.reading.clauses import ClauseReader
from classification.engine.reading.particulars import Particulars

REMARKS = [
    "Thanks, that worked",
    "thank you!",
    "The unit tests pass now, thanks for the fix",
    "Never mind, I've merged the refactoring",
    "Don't write the tests",
]


@pytest.fixture(scope="module")
def default(under):
    return under()


def clauses_of(text):
    return ClauseReader(built_in_policy().language).read(text).clauses


def clash_in(text, *, chance):
    policy = built_in_policy()
    found = Contradictions(policy, Particulars(policy)).find(Splitter(policy).split(clauses_of(text)), chance)
    return [(clash.element_a, clash.element_b) for clash in found]


@pytest.mark.parametrize("history", [[], ["I fixed the import. I can also write unit tests for the date parser."]])
def test_thanks_for_what_worked_are_not_handed_on_as_a_task_nor_as_a_yes(default, history):
    verdict = default("Thanks, that worked", *history)
    assert (verdict.state, verdict.category, verdict.missing) == ("NEEDS_CLARIFICATION", None, ("action",))


@pytest.mark.parametrize("text", REMARKS)
def test_a_remark_is_asked_what_it_wants(default, text):
    assert "seems to ask for nothing" in default(text).questions[0]


def test_a_remark_reaches_an_agent_as_no_kind_of_work(under):
    agent = under(extends="agent")
    assert {(verdict.state, verdict.category) for verdict in map(agent, REMARKS)} == {("CLASSIFIED", None)}


@pytest.mark.parametrize(
    "text",
    [
        "Thanks, that worked. Write unit tests for the date parser",
        "That worked, but the importer crashes with a KeyError",
        "The export worked until the last upgrade",
    ],
)
def test_an_order_or_a_complaint_beside_good_news_is_no_remark(default, text):
    assert not any("ask for nothing" in question for question in default(text).questions)


@pytest.mark.parametrize(
    "text",
    [
        "Disable it for paid orders, those shouldn't be changed",
        "Disable it for paid orders. Those shouldn't be changed.",
        "Disable it for paid orders because those shouldn't be changed",
        "Add an edit button and disable it for paid orders, those shouldn't be changed",
        "Hide the archived rows. Is that not possible?",
    ],
)
def test_a_statement_about_something_else_contradicts_nothing_however_sure_the_model_is(text):
    assert clash_in(text, chance=1) == []


def test_a_contradiction_quotes_the_two_demands_and_not_a_reason():
    text = "Archive the repo, but don't archive anything, because the auditors aren't done"
    assert clash_in(text, chance=0.6) == [("Archive the repo", "don't archive anything")]


def test_two_demands_with_no_word_of_opposition_need_a_surer_model():
    text = "Make the banner red and make the banner green"
    assert (len(clash_in(text, chance=0.6)), len(clash_in(text, chance=0.9))) == (0, 1)


@pytest.mark.parametrize(
    ("text", "pointer"), [("Go with option B", "option B"), ("Why is this slow?", "this"), ("Fix this bug", "this bug")]
)
def test_a_question_quotes_just_the_words_that_point(text, pointer):
    assert reference_in(clauses_of(text), [], Particulars(built_in_policy())).reference == pointer


def test_an_order_with_no_object_is_asked_for_one(default):
    assert default("Please refactor").questions == ("What would you like to “refactor”?",)
