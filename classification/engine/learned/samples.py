"""What the category and risk models are shown of a request."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from classification.engine.learned.ngrams import Sample, with_pairs
from classification.engine.policy.schema import Category, RiskVocabulary
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Lexicon, as_either, as_noun, as_verb

DESCRIBES, DISCUSSES = "describes", "discusses"

MOST_CLAUSES = 14
MOST_WORDS = 60
MOST_CHARACTERS = 450
PASTED_CHARACTERS = 80
RISK_CLAUSES, RISK_CHARACTERS = 4, 200

_LINK = re.compile(r"https?://\S+")
_LONG_CODE = re.compile(r"`[^`]{25,}`")
_FOLDERS = re.compile(r"(?<!\S)[\"'`@]?(?:[\w~.-]{0,60}/){1,12}(?=[\w*-]{1,60}\.[a-zA-Z])")


class CategoryCues:
    """The categories' keywords and verbs, and samples that put what is asked ahead of what it is about."""

    def __init__(self, categories: Mapping[str, Category]) -> None:
        self.keywords = Lexicon({name: category.keywords for name, category in categories.items()}, as_either)
        self.verbs = Lexicon({name: category.action_verbs for name, category in categories.items()}, as_verb)
        self._asides = Lexicon({name: category.asides for name, category in categories.items()}, as_noun)

    def verb_categories(self, clause: Clause) -> frozenset[str]:
        hit = self.verbs.at(clause.words, clause.head) if clause.role is Role.ASK else None
        return hit.tags if hit else frozenset()

    def sample(self, clauses: Sequence[Clause]) -> Sample:
        asking = [clause for clause in clauses if clause.asks]
        prose = [clause for clause in clauses if not clause.asks and clause.role is not Role.PASTED]
        pasted = [clause for clause in clauses if clause.role is Role.PASTED]
        features = [] if asking else ["no ask:"]
        if not asking:
            asking, prose, pasted = (prose[:1], prose[1:], pasted) if prose else (pasted[:1], [], pasted[1:])

        asking = [self._without_aside(clause) for clause in at_both_ends(asking, MOST_CLAUSES // 2)]
        prose = at_both_ends(prose, MOST_CLAUSES // 2)
        for position, clause in enumerate(asking):
            tokens = clause.words[clause.head : clause.head + MOST_WORDS]
            features += [*with_pairs(tokens), f"role:{clause.role}", *(f"ask:{word}" for word in tokens[:8])]
            features += [f"opens:{' '.join(tokens[:length])}" for length in (1, 2)]
            features += [f"ask keyword:{name}" for hit in self.keywords.find(tokens) for name in sorted(hit.tags)]
            features += [f"verb {min(position, 1)}:{name}" for name in sorted(self.verb_categories(clause))]
        for clause in prose:
            tokens = clause.words[:MOST_WORDS]
            features += [*with_pairs(tokens), *(f"keyword:{name}" for name in sorted(self.keywords.tags(tokens)))]
        for clause in pasted[:MOST_CLAUSES]:
            features += ["pasted:", *(f"pasted:{n}" for n in sorted(self.keywords.tags(clause.words[:MOST_WORDS])))]

        pasted_start = " ".join(clause.text for clause in pasted[:3])[:PASTED_CHARACTERS]
        text = " ".join([*(clause.core for clause in asking), *(clause.text for clause in prose), pasted_start])
        return Sample(_masked(text), tuple(features))

    def _without_aside(self, clause: Clause) -> Clause:
        for aside in self._asides.find(clause.words[: clause.head + MOST_WORDS]):
            if aside.start > clause.head + 2 and aside.tags.isdisjoint(self.verb_categories(clause)):
                end = clause.span(aside.start, aside.end)[0]
                return replace(clause, text=clause.text[:end], words=clause.words[: aside.start])
        return clause


class RiskCues:
    """The risk vocabulary, and samples that cross the verb with what it acts on."""

    def __init__(self, vocabulary: RiskVocabulary) -> None:
        self.actions = Lexicon({name: action.verbs for name, action in vocabulary.actions.items()}, as_verb)
        self.terms = Lexicon(vocabulary.terms, as_noun)
        self.frames = Lexicon({DESCRIBES: vocabulary.describing_verbs, DISCUSSES: vocabulary.discussing_verbs})
        self.obligations = Lexicon({"obliges": vocabulary.obligations}, as_verb)

    def sample(self, clauses: Sequence[Clause]) -> Sample:
        features: list[str] = []
        for clause in clauses[:RISK_CLAUSES]:
            tokens = clause.words[clause.head : clause.head + MOST_WORDS]
            terms = sorted(self.terms.tags(tokens))
            verb = self.frames.at(tokens, 0) or self.actions.at(tokens, 0)
            kinds = sorted(verb.tags) if verb and clause.role is Role.ASK else [clause.role]
            features += [*with_pairs(tokens), f"opens:{tokens[0]}", *(f"kind:{kind}" for kind in kinds)]
            features += [f"{kind}:{term}" for kind in ("term", *kinds) for term in terms]
        text = " ".join(
            clause.text if clause.role is Role.CONSTRAINT else clause.core for clause in clauses[:RISK_CLAUSES]
        )
        return Sample(_masked(text)[:RISK_CHARACTERS], tuple(features))


def at_both_ends(clauses: Sequence[Clause], most: int) -> list[Clause]:
    """People put what they want first or last."""
    return list(clauses) if len(clauses) <= most else [*clauses[: most - most // 3], *clauses[-(most // 3) :]]


def _masked(text: str) -> str:
    return _FOLDERS.sub("", _LONG_CODE.sub("code", _LINK.sub("link", text[: 2 * MOST_CHARACTERS])))[
        :MOST_CHARACTERS
    ].strip()
