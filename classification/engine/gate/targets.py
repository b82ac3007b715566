"""The targets that a router brings to the ambiguity gate, and the model that is fitted to them."""

import threading
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from cachetools import LRUCache, cached

from classification.engine.analysis.analyser import Analyser
from classification.engine.model.cache import ModelCache
from classification.engine.model.ngrams import HASH_BITS
from classification.engine.model.trained import TrainedModel
from classification.engine.policy.definition import PolicyError
from classification.engine.policy.schema import Category, Example, ModelSettings
from classification.engine.reading.text import plain
from classification.engine.terms import spoken

MOST_TARGET_EXAMPLES = 300
EXAMPLES_BORROWED = 10
# A fit's time and memory grow with its text.
MOST_TEXT_BYTES = 24_000
CACHE_BYTES = 128 * 2**20
# A target may have only a description, which messages resemble less than they do examples, so ask for less likeness.
AD_HOC = ModelSettings(unfamiliar_below=0.08, familiar_from=0.2)

_fitting = threading.Lock()


@dataclass(frozen=True)
class Target:
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


def analyser_for(
    analyser: Analyser, trained: TrainedModel, targets: Sequence[str | Target]
) -> tuple[Analyser, list[str]]:
    """An analyser that can choose among the targets, and their names. With none, they are the policy's categories."""
    names = [target if isinstance(target, str) else target.name for target in targets]
    if len(set(names)) < len(names):
        raise PolicyError("two targets have the same name")
    if unknown := [t for t in targets if isinstance(t, str) and t not in analyser.policy.categories]:
        raise PolicyError(f"the policy has no category {unknown[0]!r}; give an object with a description instead")
    is_ad_hoc = any(isinstance(target, Target) for target in targets)
    for_targets = _fitted_to(analyser, trained, tuple(targets)) if is_ad_hoc else analyser
    return for_targets, names or list(analyser.policy.categories)


def _size(analyser: Analyser) -> int:
    """The bytes that a fitted analyser takes: its arrays, and the table that finds a term's place in them."""
    return sum(array.nbytes for array in analyser.categoriser.model.arrays.values()) + (4 << HASH_BITS)


@cached(LRUCache(CACHE_BYTES, _size), condition=threading.Condition())
def _fitted_to(analyser: Analyser, trained: TrainedModel, targets: tuple[str | Target, ...]) -> Analyser:
    """Fit a small model to the targets. A router sends the same ones every time, so this happens once."""
    if sum(len(target.examples) for target in targets if isinstance(target, Target)) > MOST_TARGET_EXAMPLES:
        raise PolicyError(f"targets may have {MOST_TARGET_EXAMPLES} examples in all; load a policy for more")
    categories, fitted_on = {}, analyser.categoriser.model.examples
    for target in targets:
        if isinstance(target, Target):
            categories[target.name] = Category(description=target.description, examples=target.examples)
        else:
            known = [example.text for example in fitted_on if example.label == target and not example.is_private]
            sample = known[:: max(len(known) // EXAMPLES_BORROWED, 1)]
            categories[target] = analyser.policy.categories[target].model_copy(
                update={"examples": sample, "priority": 0}
            )
    examples = [
        Example(text, name)
        for name, category in categories.items()
        for text in (f"{spoken(name)}: {category.description}".strip(": ") or name, *category.examples)
    ]
    policy = analyser.policy.model_copy(update={"categories": categories, "model": AD_HOC, "requires_action": False})
    with _fitting:
        return analyser.with_categories(policy, ModelCache(trained).fitted(_shortened(examples), AD_HOC))


def _shortened(examples: Sequence[Example]) -> list[Example]:
    """Cut the longest texts to one length, so that together they fit MOST_TEXT_BYTES."""
    texts = [plain(example.text).text.encode() for example in examples]
    lengths = range(1, max(map(len, texts)) + 1)
    longest = bisect_right(lengths, MOST_TEXT_BYTES, key=lambda length: sum(min(len(text), length) for text in texts))
    return [
        example if len(text) <= longest else Example(text[:longest].decode(errors="ignore"), example.label)
        for example, text in zip(examples, texts, strict=True)
    ]
