"""`check --deploy` names a half-finished set-up."""

import pytest
from django.core import checks

from classification.models import Team
from review.models import Channel, SlackAccount
from tests.support.teams import client_of, configure, person, rule

pytestmark = pytest.mark.django_db
PROVIDER = {"OIDC_ISSUER": "https://id.example.com", "OIDC_CLIENT_ID": "sluice", "OIDC_CLIENT_SECRET": "secret"}


def warnings():
    return [w.msg for w in checks.run_checks(include_deployment_checks=True) if w.id.startswith("sluice.")]


def test_an_installation_that_uses_none_of_it_is_told_nothing():
    assert warnings() == []


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"SLACK_SIGNING_SECRET": "secret"}, "SLUICE_SLACK_BOT_TOKEN must be set too"),
        ({"SLACK_SIGNING_SECRET": "secret", "SLACK_BOT_TOKEN": "token"}, "public https address"),
        ({"OIDC_CLIENT_ID": "sluice"}, "SLUICE_OIDC_ISSUER and SLUICE_OIDC_CLIENT_SECRET must be set too"),
        (PROVIDER, "gives nobody a role"),
        (PROVIDER | {"OIDC_ISSUER": "http://id.example.com", "OIDC_ROLE_GROUPS": {"admin": {"ops"}}}, "not https"),
    ],
)
def test_a_missing_setting_is_named(settings, values, words):
    for name, value in values.items():
        setattr(settings, name, value)
    (warning,) = warnings()
    assert words in warning


def test_each_step_of_setting_up_a_team_leaves_the_next_to_do(settings):
    def next_to_do():
        return " ".join(warnings())

    configure(house_rules=[rule(team="finance", approvals=2)], approvals={"CRITICAL": 2})
    assert "names the team finance, which does not exist" in next_to_do()
    client_of("finance")
    assert "finance has no reviewer" in next_to_do()
    kim = person("kim", "finance")
    assert next_to_do().count("asks for two approvals") == 2
    person("lee", "finance")
    assert warnings() == []

    Channel.objects.create(team=Team.objects.get(), kind="slack", address="C0FINANCE")
    assert "gets no posts" in next_to_do()
    settings.SLACK_BOT_TOKEN = settings.SLACK_SIGNING_SECRET = settings.BEHIND_TLS_PROXY = "set"
    assert "Nobody can decide in Slack C0FINANCE" in next_to_do()
    SlackAccount.objects.create(user=kim, member_id="U0KIM")
    assert warnings() == []
    Channel.objects.update(problem="not_in_channel")
    Team.objects.update(provider_group="finance")
    assert all(words in next_to_do() for words in ("failing: not_in_channel", "there is no provider"))
