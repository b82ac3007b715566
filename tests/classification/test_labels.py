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
