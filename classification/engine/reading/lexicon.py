"""Finding a policy's phrases among a clause's words, in one pass."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from classification.engine.reading.text import plain, words

GAP = "..."
LONGEST_GAP = 9
ANY = ""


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

    def stands_at(self, sentence: list[str], start: int) -> bool:
        end = start + len(self.words)
        return sentence[start:end] == self.words and (
            not self.particle or self.particle in sentence[end : end + LONGEST_GAP]
        )


class Lexicon:
    """Phrases by tag. "turn ... off" matches with a few words in between.

    Phrases are inflected when the lexicon is built. A stemmer would read "product" as "production".
    """

    def __init__(self, phrases_by_tag: Mapping[str, Sequence[str]], inflect: Inflector = exact) -> None:
        found: dict[tuple[tuple[str, ...], str], tuple[str, frozenset[str], Form]] = {}
        for tag, phrases in phrases_by_tag.items():
            for phrase in phrases:
                front, _, particle = phrase.partition(GAP)
                base = tuple(words(plain(front).text))
                for variant, form in inflect(base) if base else ():
                    key = (variant, particle.strip().lower())
                    known, tags, known_form = found.get(key, (phrase, frozenset(), form))
                    # A word that is itself in the vocabulary is that, and not an inflection of another.
                    is_own = form is Form.BASE and known_form is not Form.BASE
                    found[key] = (phrase if is_own else known, tags | {tag}, form if is_own else known_form)
        # By first word, then by second. A phrase of one word can be followed by anything, so it is in every list.
        self._index: dict[str, dict[str, list[_Entry]]] = {}
        entries = [_Entry(list(variant), particle, *rest) for (variant, particle), rest in found.items()]
        for entry in sorted(entries, key=lambda entry: (-len(entry.words), not entry.particle)):
            by_second = self._index.setdefault(entry.words[0], {ANY: []})
            for second in entry.words[1:2] or list(by_second):
                by_second.setdefault(second, []).append(entry)

    def at(self, sentence: list[str], start: int) -> Hit | None:
        """The longest phrase that begins at this word."""
        if start >= len(sentence) or (by_second := self._index.get(sentence[start])) is None:
            return None
        second = sentence[start + 1] if start + 1 < len(sentence) else ANY
        for entry in by_second.get(second) or by_second[ANY]:
            if entry.stands_at(sentence, start):
                return Hit(start, start + len(entry.words), entry.phrase, entry.tags, entry.form)
        return None

    def find(self, sentence: list[str], *, overlapping: bool = False) -> list[Hit]:
        hits: list[Hit] = []
        free, index = 0, self._index
        for start, word in enumerate(sentence):
            if word in index and start >= free and (hit := self.at(sentence, start)):
                hits.append(hit)
                free = 0 if overlapping else hit.end
        return hits

    def tags(self, sentence: list[str]) -> set[str]:
        return {tag for hit in self.find(sentence) for tag in hit.tags}
