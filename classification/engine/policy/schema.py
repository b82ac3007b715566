"""Everything a policy can say, with its defaults."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, Field, StrictBool, model_validator

from classification.engine.policy.conditions import compiled
from classification.engine.policy.language import Language, Phrases, Section, Words
from classification.engine.terms import STOPS, Risk

Share = Annotated[float, Field(ge=0, le=1)]
Points = Annotated[int, Field(ge=0, le=100)]


def _compiles(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    is_private: bool = False
    """Taken from a request, so never shown in an explanation."""


class RequiredDetail(Section):
    """Something that must be said before work of a category can start."""

    name: str
    question: str
    verbs: Phrases = Field((), description="Needed only with these verbs. Empty means always.")
    given_by: Phrases = ()
    introduced_by: Phrases = Field((), description="Words after which the detail follows, such as `to`.")
    pattern: Annotated[str, AfterValidator(_compiles)] | None = None
    particulars: int = Field(0, description="A request that names this many things is taken to have given it.")


class Category(Section):
    description: str = ""
    priority: int = 0
    keywords: Phrases = ()
    action_verbs: Phrases = ()
    required_details: tuple[RequiredDetail, ...] = ()
    examples: tuple[str, ...] = ()


class Thresholds(Section):
    confidence: Share = 0.85
    probability: Share = 0.8
    expert_handoff: Share = 0.8
    rules_handoff: Share = 0.8
    llm_handoff: Share = 0.8
    no_match: Share = 0.1
    secondary_tag: Share = 0.5
    tie_margin: Share = 0.08
    learned_contradiction: Share = 0.3
    learned_risk: Share = 0.3

    @model_validator(mode="before")
    @classmethod
    def probability_covers_the_expert(cls, given: Any) -> Any:
        is_set = isinstance(given, dict) and "probability" in given
        return {"expert_handoff": given["probability"], **given} if is_set else given

    @property
    def is_fixed(self) -> bool:
        """Whether the policy sets the routing threshold itself, so that its error target does not."""
        return "probability" in self.model_fields_set

    def with_learned(self, learned: dict[str, float]) -> "Thresholds":
        """These thresholds, with learned values for those that the policy does not set itself."""
        values = dict(self) | learned | self.model_dump(exclude_unset=True)
        return Thresholds.model_construct(self.model_fields_set, **values)


class Weights(Section):
    complexity: dict[Literal["operations", "time", "dependencies", "domains"], Share] = {
        "operations": 0.40,
        "time": 0.25,
        "dependencies": 0.20,
        "domains": 0.15,
    }
    risk: dict[Literal["impact", "irreversibility", "sensitivity"], Share] = {
        "impact": 0.35,
        "irreversibility": 0.35,
        "sensitivity": 0.30,
    }
    confidence: dict[
        Literal["keyword_clarity", "category_match_strength", "input_completeness", "context_availability"], Share
    ] = {
        "keyword_clarity": 0.30,
        "category_match_strength": 0.25,
        "input_completeness": 0.25,
        "context_availability": 0.20,
    }

    @model_validator(mode="after")
    def each_sums_to_one(self) -> Self:
        for name, weights in self:
            if abs(sum(weights.values()) - 1) > 1e-6:
                raise ValueError(f"the {name} weights must add up to 1")
        return self


class ModelSettings(Section):
    """How a policy's own examples are fitted. The defaults suit categories that differ by topic."""

    ngram_weight: Annotated[float, Field(ge=0)] = 0.25
    sharpness: Annotated[float, Field(gt=0, le=10)] = 3.0
    ridge: Annotated[float, Field(ge=0.01)] = 0.1
    caution: Annotated[float, Field(gt=0)] = Field(1.0, description="Above 1, probabilities are more modest.")
    word_caution: Annotated[float, Field(gt=0)] = Field(1.0, description="The same, for the rules tier.")
    unfamiliar_below: Share = Field(0.12, description="Text this far from every example fits no category.")
    familiar_from: Share = Field(0.55, description="Text this close to an example keeps its full probability.")

    @model_validator(mode="after")
    def familiarity_is_a_range(self) -> Self:
        if self.unfamiliar_below >= self.familiar_from:
            raise ValueError("unfamiliar_below must be less than familiar_from")
        return self


class Action(Section):
    verbs: Phrases
    impact: Points = 40
    irreversibility: Points = 40
    operates: bool = True


class Floor(Section):
    name: str
    floor: Risk = Risk.HIGH
    with_: tuple[Phrases, ...] = Field((), alias="with")
    unless: Phrases = ()
    review: str = "Check exactly what {quote} would affect, and that a backup or a rollback exists."


class WordRule(Floor):
    actions: Phrases = ()
    phrases: Phrases = Field((), description="Fire on these words in any request, whatever the verb.")
    needs_object: bool = Field(False, description="The first `with` group must be what the verb acts on.")

    @model_validator(mode="after")
    def has_a_trigger(self) -> Self:
        if not self.actions and not self.phrases:
            raise ValueError("a rule needs `actions` or `phrases`")
        return self


class CommandRule(Floor):
    programs: Words
    pattern: Annotated[str, AfterValidator(_compiles)]


class RiskVocabulary(Section):
    actions: dict[str, Action]
    terms: dict[str, Phrases]
    sensitivity: dict[str, Points]
    live_assets: Words
    hosted: Words
    describing_verbs: Phrases
    discussing_verbs: Phrases
    pointers: Words
    source_prepositions: Words
    obligations: Phrases
    outcomes: Phrases
    offers: Phrases
    go_aheads: Phrases
    refusals: Words
    hesitations: Phrases
    assents: Phrases
    before_gerunds: Words
    verbs_on_current_work: Words
    rules: tuple[WordRule, ...]
    commands: tuple[CommandRule, ...]

    @model_validator(mode="after")
    def rules_name_known_things(self) -> Self:
        # A misspelt name would leave a rule that silently never fires.
        for rule in (*self.rules, *self.commands):
            for kind, used, known in (
                ("actions", getattr(rule, "actions", ()), self.actions),
                ("terms", [*rule.unless, *(term for group in rule.with_ for term in group)], self.terms),
            ):
                if unknown := [name for name in used if name not in known]:
                    raise ValueError(f"rule {rule.name!r} uses {unknown[0]!r}, which is not among risk.{kind}")
        return self


class Opposites(Section):
    a: Phrases
    b: Phrases
    anywhere: bool = False


class AmbiguityVocabulary(Section):
    empty_verbs: Words
    ancillary_verbs: Phrases
    additions: Phrases
    generic_words: Words
    singular_references: Words
    plural_references: Words
    back_references: Words
    settled: Phrases
    unsettled: Phrases
    synonyms: tuple[Phrases, ...]
    conflicts: tuple[Opposites, ...]
    alternatives: tuple[Phrases, ...]
    exclusives: Phrases
    upper_bounds: Phrases
    lower_bounds: Phrases
    numbers: Phrases


class HouseRule(Section):
    name: Annotated[str, Field(min_length=1, max_length=200)]
    when: str
    then: Literal["hold", "deny", "allow", "confirm"]
    message: str = Field("", description="Shown to the client on a denial, and to the reviewer on a hold.")
    team: Annotated[str, Field(max_length=100)] | None = None
    approvals: Literal[1, 2] = 1

    @model_validator(mode="after")
    def condition_compiles(self) -> Self:
        try:
            compiled(self.when)
        except ValueError as error:
            raise ValueError(f"the condition of {self.name!r} {error}") from None
        return self

    @model_validator(mode="after")
    def confirming_takes_nobody_else(self) -> Self:
        if self.then == "confirm" and (self.team or self.approvals > 1):
            raise ValueError(f"{self.name!r} is for the requester to confirm, so it takes no team or second approval")
        return self

    @property
    def stops(self) -> bool:
        return self.then in STOPS


class RegressionCase(Section):
    """A verdict that every version of the policy must give before it is activated."""

    text: str = ""
    shell: str = Field("", description="A command, as a coding agent would run it.")
    tool_call: dict[str, Any] | None = None
    client: str = Field("", description="Whose request it is, for house rules.")
    category: str | None = None
    held: bool | None = Field(None, description="Whether it must, or must not, be held for risk.")

    @model_validator(mode="after")
    def is_one_request(self) -> Self:
        is_call = bool(self.shell) or self.tool_call is not None
        if ("text" in self.model_fields_set) + bool(self.shell) + (self.tool_call is not None) != 1:
            raise ValueError("a case needs one of `text`, `shell` and `tool_call`")
        if is_call and (self.category or self.held is None):
            raise ValueError("a command or a tool call needs `held`, and has no `category`")
        return self


class Policy(Section):
    extends: Literal["default", "agent"] | None = None
    categories: dict[Annotated[str, Field(min_length=1, max_length=200)], Category]
    fallback_category: str | None = None
    on_uncertain: Literal["review", "ask", "route", "guess"] = "review"
    on_unknown_tool: Literal["judge", "hold"] = "judge"
    programs: dict[str, dict[str, StrictBool | Phrases]] = Field(
        {}, description="A table for each of the company's own programs, as in `policies/programs/README.md`."
    )
    tools: dict[str, Phrases] = Field({}, description="For each behaviour, globs of the tools that have it.")
    house_rules: tuple[HouseRule, ...] = ()
    currency: Annotated[str, Field(pattern=r"^[A-Za-z]{3,5}$"), AfterValidator(str.upper)] = Field(
        "USD", description="What an `allow` that reads an amount, and not its currency, takes the amount to be in."
    )
    approvals: dict[Literal["HIGH", "CRITICAL"], Literal[1, 2]] = Field(
        {}, description="How many people must release a hold of this risk or more."
    )
    interrupt_on_multi_intent: bool = False
    check_completeness: bool = False
    requires_action: bool = Field(True, description="With completeness checks: a bare statement gets a question.")
    llm_settles_unmatched: bool = False
    promote_refits: Literal["automatically", "manually"] = "automatically"
    target_error: Annotated[float, Field(gt=0, lt=1)] = Field(0.1, description="The share that may be routed wrongly.")
    thresholds: Thresholds = Thresholds()
    weights: Weights = Weights()
    model: ModelSettings = ModelSettings()
    regression_cases: tuple[RegressionCase, ...] = ()
    language: Language
    risk: RiskVocabulary
    ambiguity: AmbiguityVocabulary

    @model_validator(mode="after")
    def categories_suffice(self) -> Self:
        if len(self.categories) < 2:
            raise ValueError("a policy needs at least two categories, or `extends: default` for the built-in ones")
        for name in (self.fallback_category, *(case.category for case in self.regression_cases)):
            if name and name not in self.categories:
                raise ValueError(f"{name!r} is not one of the categories")
        return self
