"""The three models that an engine needs, and what each learns from."""

from dataclasses import replace
from functools import cache

from classification.engine.ambiguity.statements import StatementReader
from classification.engine.learned.model import Model
from classification.engine.learned.samples import CategoryCues, RiskCues
from classification.engine.learned.workshop import Workshop
from classification.engine.policy.definition import Definition, built_in_policy, contradiction_examples, risk_examples
from classification.engine.policy.schema import ModelSettings, Policy
from classification.engine.reading.clauses import Reader
from classification.engine.risk import suspicion


def reader_for(policy: Policy) -> Reader:
    verbs = [verb for category in policy.categories.values() for verb in category.action_verbs]
    return Reader(
        policy.language, [*verbs, *(verb for action in policy.risk.actions.values() for verb in action.verbs)]
    )


def for_categories(definition: Definition, reader: Reader, cues: CategoryCues, workshop: Workshop) -> Model:
    return workshop.model(
        "category",
        definition.examples,
        lambda text: cues.sample(reader.read(text).clauses),
        definition.policy.model,
        vocabulary=_vocabulary(definition.policy),
    )


def for_risk(definition: Definition, workshop: Workshop) -> list[Model]:
    """The built-in model, which all policies share, and one that has also learned from reviewers.

    Any new example shifts a model both ways. Keeping the first beside the second means that learning lowers no risk.
    """
    return [
        workshop.model(
            "risk",
            (*risk_examples(), *raised),
            lambda text: _built_in_cues().sample(_built_in_reader().read(text).clauses),
            suspicion.SETTINGS,
            vocabulary=_vocabulary(built_in_policy(), "terms", "describing_verbs", "discussing_verbs"),
        )
        for raised in dict.fromkeys([(), definition.raised_risks])
    ]


def for_contradictions(workshop: Workshop) -> Model:
    """Words alone: the encoder hears the topic, which both halves of a contradiction share."""
    policy = built_in_policy()
    statements = StatementReader(policy)
    return replace(workshop, encoder=None).model(
        "contradiction",
        contradiction_examples(),
        lambda text: statements.sample(_built_in_reader().read(text).clauses),
        ModelSettings(),
        vocabulary=_vocabulary(policy) + policy.ambiguity.model_dump_json(),
    )


def _vocabulary(policy: Policy, *risk_sections: str) -> str:
    """The parts of a policy that change what a model is shown."""
    return policy.model_dump_json(
        include={
            "language": True,
            "categories": {"__all__": {"keywords", "action_verbs", "asides"}},
            "risk": {"actions": {"__all__": {"verbs"}}, **dict.fromkeys(risk_sections, True)},
        }
    )


@cache
def _built_in_reader() -> Reader:
    return reader_for(built_in_policy())


@cache
def _built_in_cues() -> RiskCues:
    return RiskCues(built_in_policy().risk)
