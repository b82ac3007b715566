"""Sentences to train the language head on, in which each word is marked as foreign or not.

Besides the project's own examples, the text comes from Django's translations and comments (BSD-3-Clause) and from
the words in the encoder's vocabulary (Apache-2.0).
"""

import gettext
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import django
import yaml
from huggingface_hub import hf_hub_download

from classification.engine.model.encoder import REPOSITORY, REVISION, TOKENIZER_FILE
from classification.engine.reading.clauses import sentences_of
from classification.engine.reading.foreign import SYMBOL, tokens_of
from classification.engine.reading.text import plain

HERE, DJANGO = Path(__file__).parent, Path(django.__file__).parent
LONGEST = 16
JOINERS = ("and", "and", "and then", "then", ",", ", then", ", and", "also", ":", ";", "but", "please", "")
PARTICLES = ("", "", "", "de", "de la", "del", "da", "dos", "di", "van", "van der", "von", "le", "al", "bin")
OPENERS = ("please", "can you", "shall I", "now", "ok", "then", "I will", "yes ,")
_PLACEHOLDER = re.compile(r"%\(\w+\)\w|%\w|\{\w*\}|<[^>]*>|&\w+;")
_QUOTED = re.compile(r"""["“`][^"”`]*["”`]|(?<!\w)'[^']*'(?!\w)""")

Tokens = list[str]
Marked = list[tuple[str, bool]]


class Sentences:
    def __init__(self) -> None:
        self.orders = [list(map(_tokens, texts)) for texts in _written("foreign.yaml").values()]
        written = _written("english.yaml")
        self.names = list(map(_tokens, written.pop("Names")))
        self.jargon = [_tokens(text) for texts in written.values() for text in texts]
        self.english = [tokens for text in _english_texts() for tokens in _sentences(text)]
        counts = Counter(word.lower() for tokens in self.english for word in tokens)
        self.loans = [word for word, count in counts.items() if count >= 40 and len(word) > 4]
        self.translations = _translations({word for word, count in counts.items() if count >= 3})
        foreign = {word.lower() for language in self.translations + self.orders for text in language for word in text}
        self.rare = sorted({*counts, *_vocabulary()} - foreign)

    def draw(self) -> Marked:
        kinds = {self._english: 9, self._terse: 3, self._foreign: 5, self._mixed: 3}
        sentence = random.choices(list(kinds), list(kinds.values()))[0]()
        case = random.choices([str, str.lower, str.title], [30, 8, 2])[0]
        (first, is_foreign), *rest = [(case(word), is_foreign) for word, is_foreign in sentence]
        return [(random.choice([first, first.capitalize()]), is_foreign), *rest]

    def _english(self) -> Marked:
        """An English sentence, often with names, jargon or a lone foreign word put in."""
        tokens = _stretch(random.choice(self.english), LONGEST)
        for _ in range(random.choice([0, 1, 1, 2])):
            at = random.randint(0, len(tokens))
            tokens[at:at] = self._oddity()
        if len(tokens) > 3 and random.random() < 0.25:
            word = random.choice(random.choice(random.choice(self.translations)))
            if word.isascii():
                tokens[random.randrange(1, len(tokens))] = word
        return _marked(tokens, is_foreign=False)

    def _terse(self) -> Marked:
        """A few English words with no grammar, such as a command or a list."""
        between = random.choice([[], [], [], [","]])
        parts = [random.choice([self._oddity(), [random.choice(self.loans)]]) for _ in range(random.randint(1, 4))]
        return _marked(parts[0] + [word for part in parts[1:] for word in between + part], is_foreign=False)

    def _oddity(self) -> Tokens:
        rare = random.choice(self.rare)
        # Half of one word and half of another make a word that the head has never seen, as a typing slip does.
        coined = rare[: len(rare) // 2 + 1] + random.choice(self.rare)[-3:]
        phrase = [random.choice(["a", "an", "an", "no", "non", "data", "in", "is", "was"]), rare]
        options = [[rare], [coined], phrase, random.choice(self.jargon), [SYMBOL], []]
        return random.choices(options, [6, 0.6, 1.5, 5, 1, 3.5])[0] or self._names()

    def _names(self) -> Tokens:
        """A name, or two in a list. Some are made up, and some have a particle, as "van der" is."""
        first, last = random.choice(self.names), random.choice(self.names)
        strange = random.choice([*random.choice(random.choice(self.translations)), random.choice(self.rare)]).title()
        options = [first, [*first, "and", *last], [first[0], *random.choice(PARTICLES).split(), last[-1]]]
        if strange.isalpha() and strange.isascii():
            options.append([random.choice(self.rare).title(), *random.choice(PARTICLES).split(), strange])
        return random.choice(options)

    def _foreign(self) -> Marked:
        if random.random() < 0.3:
            language = random.choice(self.orders)
            tokens = list(random.choice(language))
            if random.random() < 0.3:
                tokens[-1] = random.choice(language)[-1]
        else:
            tokens = _stretch(random.choice(random.choice(self.translations)), random.choice([2, 2, 3, 4, 6, LONGEST]))
        if random.random() < 0.2:
            tokens.insert(random.randint(0, len(tokens)), random.choice([*random.choices(self.loans, k=4), SYMBOL]))
        return _marked(tokens, is_foreign=True)

    def _mixed(self) -> Marked:
        """A foreign clause before, after or between English ones."""
        before, after = (random.choice(self.english)[: random.randint(3, 8)] for _ in range(2))
        before = random.choice([before + random.choice(JOINERS).split()] * 4 + [random.choice(OPENERS).split(), []])
        after = random.choice(JOINERS).split() + after if not before or random.random() < 0.3 else []
        return _marked(before, is_foreign=False) + self._foreign() + _marked(after, is_foreign=False)


def _marked(tokens: Tokens, *, is_foreign: bool) -> Marked:
    return [(word, is_foreign) for word in tokens]


def _stretch(tokens: Tokens, most: int) -> Tokens:
    start = random.randint(0, max(len(tokens) - most, 0))
    return tokens[start : start + most]


def _tokens(text: str) -> Tokens:
    return tokens_of(plain(text).text)


def _sentences(text: str) -> list[Tokens]:
    return [tokens for _, sentence, _ in sentences_of(_QUOTED.sub(SYMBOL, text)) if (tokens := _tokens(sentence))]


def _written(name: str) -> dict[str, list[str]]:
    return {kind: texts.split(" | ") for kind, texts in yaml.safe_load((HERE / name).read_bytes()).items()}


def _english_texts() -> Iterator[str]:
    """Django's comments, and the main model's examples except for the kinds that have other languages in them."""
    for path in sorted(DJANGO.rglob("*.py")):
        if "locale" not in path.parts:
            yield from re.findall(r"(?m)^ *# ([A-Za-z].{20,})", path.read_text(encoding="utf-8"))
    for path in sorted((HERE.parent / "examples").glob("*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            if row.get("category") not in ("CONVERSION", "out_of_scope"):
                yield row["text"]
                yield from (turn["content"] for turn in row.get("history", ()))


def _translations(english: set[str]) -> list[list[Tokens]]:
    """Django's messages in each language, without those that were left mostly in English."""
    languages: dict[str, set[str]] = {}
    for path in sorted(DJANGO.rglob("*.mo")):
        with path.open("rb") as file:
            messages = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
        texts = languages.setdefault(path.parents[1].name.partition("_")[0], set())
        texts.update(_PLACEHOLDER.sub(SYMBOL, text) for source, text in messages.items() if source)
    del languages["en"]

    def is_translated(tokens: Tokens) -> bool:
        words = [word for word in tokens if word.isalpha()]
        return sum(word.lower() not in english for word in words) >= max(2, len(words) / 2)

    found = [
        [s for text in sorted(texts) for s in _sentences(text) if is_translated(s)] for texts in languages.values()
    ]
    # Languages in the Latin alphabet are the hard ones, so they are drawn more often.
    is_latin = [sum("".join(s).isascii() for s in sentences) > len(sentences) / 4 for sentences in found]
    return [s for s, latin in zip(found, is_latin, strict=True) if len(s) > 200 for _ in range(4 if latin else 1)]


def _vocabulary() -> list[str]:
    tokenizer = json.loads(Path(hf_hub_download(REPOSITORY, TOKENIZER_FILE, revision=REVISION)).read_bytes())
    return [word for word in tokenizer["model"]["vocab"] if word.isascii() and word.isalpha()]
