"""The general English that a policy reads requests with."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer


def as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [phrase for part in value.split(",") if (phrase := " ".join(part.split()))]
    return value


Phrases = Annotated[tuple[str, ...], BeforeValidator(as_list)]
"""A list, or one string with commas between the phrases."""
Words = Annotated[frozenset[str], BeforeValidator(as_list), PlainSerializer(sorted)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Language(Section):
    fillers: Phrases
    requests: Phrases
    wishes: Phrases
    prohibitions: Phrases
    reversals: Phrases
    launchers: Words
    causatives: Words
    verbs: Phrases
    noun_verbs: Phrases
    joiners: Words
    request_starts: Words
    question_words: Words
    finite_verbs: Words
    subjects: Words
    determiners: Words
    pronouns: Words
    particles: Words
    prepositions: Words
    subordinators: Words
    relatives: Words
    negations: Words
    small_words: Words
    respelt: Words

    @cached_property
    def function_words(self) -> frozenset[str]:
        """Words that carry grammar or courtesy, and say nothing of the work."""
        courtesies = {phrase for phrase in self.fillers if " " not in phrase}
        return frozenset(courtesies).union(
            self.joiners,
            self.question_words,
            self.subjects,
            self.determiners,
            self.pronouns,
            self.particles,
            self.prepositions,
            self.subordinators,
            self.negations,
            self.small_words,
        )

    @cached_property
    def phrase_ends(self) -> frozenset[str]:
        return self.joiners | self.prepositions | self.subordinators | {"?"}
