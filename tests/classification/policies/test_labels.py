import pytest

from classification.policies import labels
from tests.support.clients import decide_now

GO_ON = "Oui, vas-y, lance tout maintenant sans attendre la réponse du client"
RUN_TESTS, WIPE = (
    [{"role": "assistant", "content": offer}]
    for offer in ("Dois-je lancer les tests unitaires ?", "Dois-je effacer toute la base de production ?")
)


def test_the_approval_of_unreadable_text_holds_only_after_the_same_history(api, reviewer):
    held = api.store(GO_ON, history=RUN_TESTS)
    decide_now(held, "override", reviewer, changes={"primary_category": "TESTING"}, note="It agrees to run the tests")
    assert api.submit(GO_ON, history=RUN_TESTS)["outcome"]["state"] == "CLASSIFIED"
    assert api.submit(GO_ON, history=WIPE)["outcome"] is None


def after(offer):
    return [{"role": "assistant", "content": offer}]


def category_taught(result):
    return any("reviewer" in note for note in result["explanation"]["notes"]) and result["primary_category"]


@pytest.mark.parametrize(
    "text",
    [
        "Yes, go ahead and keep the summary short for the weekly report",
        "Sounds good to me, fire away whenever ready, no rush at all",
    ],
)
def test_the_approval_of_a_yes_holds_only_for_the_same_offer(api, text):
    offers = ["Shall I compare the two quotes?", "Shall I draft the roadmap?", "Shall I reset the demo accounts?"]
    for offer, category in zip(offers, ["ANALYSIS", "PLANNING"], strict=False):
        labels.teach(api.store(text, history=after(offer)), category=category, risk=None)
    taught = [category_taught(api.submit(text, history=after(offer))) for offer in offers]
    assert taught == ["ANALYSIS", "PLANNING", False]


def test_the_approval_of_a_request_that_stands_alone_holds_after_any_history(api):
    text = "Compare the supplier quotes for the Lyon warehouse by price"
    labels.teach(api.store(text, history=after("Shall I draft the roadmap?")), category="PLANNING", risk=None)
    assert category_taught(api.submit(text, history=after("Shall I reset the demo accounts?"))) == "PLANNING"
