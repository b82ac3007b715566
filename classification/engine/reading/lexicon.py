"""Finding a policy's phrases among a clause's words, in one pass."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from classification.engine.reading.text import plain, words

GAP = "..."
LONGEST_GAP = 9


class Form(Enum):
    BASE = auto()
    PRESENT = auto()
    PAST = auto()
    GERUND = auto()


class Hit(NamedTuple):
    start: int
    end: int
    phrase: str
    tags: frozenset[str]
    form: Form


Inflector = Callable[[tuple[str, ...]], Iterator[tuple[tuple[str, ...], Form]]]


def exact(phrase: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Form]]:
    yield phrase, Form.BASE


def as_noun(phrase: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Form]]:
    *modifiers, noun = phrase
    yield phrase, Form.BASE
    for inflected in (_with_s(noun), f"{noun}'s"):
        yield (*modifiers, inflected), Form.PRESENT


def as_verb(phrase: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Form]]:
    verb, *particles = phrase
    yield phrase, Form.BASE
    yield (_with_s(verb), *particles), Form.PRESENT
    # Spelling rules are applied generously: a form that does not exist simply never matches.
    for stem in (verb.removesuffix("e"), verb + verb[-1]):
        yield (stem + "ing", *particles), Form.GERUND
        yield (stem + "ed", *particles), Form.PAST
    if verb.endswith("y"):
        yield (verb[:-1] + "ied", *particles), Form.PAST


def as_either(phrase: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Form]]:
    yield from as_noun(phrase)
    yield from as_verb(phrase)


def _with_s(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


class _Entry(NamedTuple):
    words: list[str]
    particle: str
    phrase: str
    tags: frozenset[str]
    form: Form


class Lexicon:
    """Phrases by tag. "turn ... off" matches with a few words in between.

    Phrases are inflected when the lexicon is built. A stemmer would read "product" as "production".
    """

    def __init__(self, phrases_by_tag: Mapping[str, Sequence[str]], inflect: Inflector = exact) -> None:
        found: dict[tuple[tuple[str, ...], str], tuple[str, set[str], Form]] = {}
        for tag, phrases in phrases_by_tag.items():
            for phrase in phrases:
                front, _, particle = phrase.partition(GAP)
                if not (base := tuple(words(plain(front).text))):
                    continue
                for variant, form in inflect(base):
                    key = (variant, particle.strip().lower())
                    if key not in found or (form is Form.BASE and found[key][2] is not Form.BASE):
                        found[key] = (phrase, found[key][1] if key in found else set(), form)
                    found[key][1].add(tag)
        index: dict[str, list[_Entry]] = defaultdict(list)
        for (variant, particle), (phrase, tags, form) in found.items():
            index[variant[0]].append(_Entry(list(variant), particle, phrase, frozenset(tags), form))
        for entries in index.values():
            entries.sort(key=lambda entry: (-len(entry.words), not entry.particle))
        self._by_first_word = dict(index)

    def at(self, sentence: list[str], start: int) -> Hit | None:
        """The longest phrase that begins at this word."""
        for entry in self._by_first_word.get(sentence[start], ()) if start < len(sentence) else ():
            end = start + len(entry.words)
            if sentence[start:end] == entry.words and (
                not entry.particle or entry.particle in sentence[end : end + LONGEST_GAP]
            ):
                return Hit(start, end, entry.phrase, entry.tags, entry.form)
        return None

    def find(self, sentence: list[str], *, overlapping: bool = False) -> list[Hit]:
        hits: list[Hit] = []
        free = 0
        for start in [index for index, word in enumerate(sentence) if word in self._by_first_word]:
            if start >= free and (hit := self.at(sentence, start)):
                hits.append(hit)
                free = 0 if overlapping else hit.end
        return hits

    def tags(self, sentence: list[str]) -> set[str]:
        return {tag for hit in self.find(sentence) for tag in hit.tags}
