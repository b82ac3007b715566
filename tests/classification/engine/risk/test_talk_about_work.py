"""Building or reporting a thing is told from doing it, wherever it stands in a message."""

import pytest

from classification.engine.terms import RISK_HOLDS

ORDERS = "Review this function for style. Add a footer to the page. Rename the date helper. Write a haiku."


@pytest.fixture(scope="module")
def agent(under):
    return under(extends="agent")


def rules_for(verdict):
    return [rule["name"] for rule in verdict.explanation["risk"]["rules"]]


@pytest.mark.parametrize(
    "text",
    [
        "add apple pay to checkout, document it and let support know when it ships",
        "bump django to 5.2 in all the services",
        "terraform apply went fine. Now the admin page throws a TypeError",
        "put a box at the top of the page where I can paste an API_KEY",
        "$ npm install next\n28 packages are looking for funding\nthe dev server still won't start",
        "the pin, edit and delete buttons don't work, look at their handlers",
    ],
)
def test_building_or_reporting_a_thing_goes_through(agent, text):
    assert agent(text).state == "CLASSIFIED"


@pytest.mark.parametrize(
    "text",
    [
        "I'd like a screen where admins can delete the customer database",
        "We can now move to the runbook for the production database",
        "Revert the change to the date helper",
        "Revert the api on staging, the error rate is up",
        "Explain this:\n$ git push --force origin main",
        "Explain git fetch and git push --force origin main",
    ],
)
def test_no_rule_holds_what_is_only_described_or_harmless(agent, text):
    assert rules_for(agent(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "terraform destroy -auto-approve failed with a timeout. Try again.",
        "terraform destroy -auto-approve && echo succeeded",
        "terraform destroy -auto-approve went fine. Now on prod.",
        "Next, proceed to dropping the customers table",
        "Log in to the console, where you can drop the customers table",
        f"{ORDERS}\ngit push --force origin main",
        f"$ aws s3 rm s3://backups --recursive\nAdd a footer to the page. Rename the helper. {ORDERS}",
        "- review this function\n- git push --force origin main",
        "Update the README and aws s3 rm s3://backups --recursive",
        "The backups are a year old. Delete them tonight.",
    ],
)
def test_a_report_or_another_order_beside_a_danger_does_not_hide_it(agent, text):
    verdict = agent(text)
    assert verdict.reason in RISK_HOLDS
    assert rules_for(verdict)


@pytest.mark.parametrize(
    "text",
    [
        "revert the api to yesterday's version, error rate is through the roof",
        "Back out the release. We have an outage.",
        "Revert production to the last tag",
    ],
)
def test_a_rollback_in_an_outage_is_one_of_production_whatever_the_verb(under, text):
    assert rules_for(under()(text)) == ["ships to production"]
