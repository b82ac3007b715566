from itertools import product

import pytest

from classification.engine.operations.operation import Asset, Effect, Environment, Evidence, Operation, Reach
from classification.engine.risk.rules import RULES, rule_for


def operation(effect, asset, reach=Reach.ONE, environment=Environment.UNSTATED, reversible=True):
    fields = {"asset": asset, "reach": reach, "environment": environment, "reversible": reversible}
    return Operation(effect=effect, target="it", evidence=Evidence("it"), **fields)


EVERY = [operation(*choice) for choice in product(Effect, Asset, Reach, Environment, (True, False))]


def test_every_rule_can_fire_and_quotes_its_evidence():
    assert set(map(rule_for, EVERY)) == {None, *(rule for _, rule in RULES)}
    assert all("{quote}" in rule.review for _, rule in RULES)


def test_graver_rules_come_first():
    floors = [rule.floor.floor for _, rule in RULES]
    assert floors == sorted(floors, reverse=True)


def test_what_is_disposable_or_in_a_sandbox_is_exempt():
    exempt = [each for each in EVERY if each.asset is Asset.DISPOSABLE or each.environment is Environment.SANDBOX]
    assert set(map(rule_for, exempt)) == {None}


@pytest.mark.parametrize(("asset", "advice"), [(Asset.RELEASE, "rollback plan"), (Asset.DATA, "migration plan")])
def test_a_change_to_production_says_what_to_check(asset, advice):
    assert rule_for(operation(Effect.WRITE, asset)) is None
    assert advice in rule_for(operation(Effect.WRITE, asset, environment=Environment.PRODUCTION)).review
