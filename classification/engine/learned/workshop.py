"""Getting a model: from the cache when its content was seen before, by fitting it otherwise."""

import hashlib
import os
import zipfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from filelock import FileLock

from classification.engine.learned.encoder import Encoder, Floats
from classification.engine.learned.model import Model
from classification.engine.learned.ngrams import Sample
from classification.engine.learned.sketch import Arrays
from classification.engine.policy.schema import Example, ModelSettings

TEXTS_PER_FILE = 250

T = TypeVar("T")

# Every policy has the same risk model, and a process needs it once.
_in_memory: WeakValueDictionary[tuple[str, ModelSettings], Model] = WeakValueDictionary()


class Progress(Protocol):
    def __call__(self, steps: Sequence[T], description: str, /) -> Iterable[T]: ...


def silently(steps: Sequence[T], description: str, /) -> Iterable[T]:
    return steps


@dataclass(frozen=True)
class Workshop:
    encoder: Encoder | None
    folder: Path | None = None
    progress: Progress = silently

    def model(
        self,
        name: str,
        examples: Sequence[Example],
        sample_of: Callable[[str], Sample],
        settings: ModelSettings,
        *,
        vocabulary: str = "",
    ) -> Model:
        """`vocabulary` is whatever `sample_of` depends on besides the code."""

        def fit_now() -> Arrays:
            # Imported late: a process that only loads cached models is spared SciPy's start-up time and memory.
            from classification.engine.learned.fitting import fit

            samples = [sample_of(example.text) for example in examples]
            with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool, ThreadPoolExecutor(1) as fitter:
                batches = self._start_encoding([sample.text for sample in samples], pool)
                fitting = fitter.submit(fit, samples, examples, partial(_joined, batches), settings)
                steps: list[Future[Any]] = [*batches, fitting]
                for step in self.progress(steps, f"Learning the {name} examples"):
                    step.result()
                return fitting.result()

        fitted_with = settings.model_dump_json(exclude={"caution", "word_caution", "unfamiliar_below", "familiar_from"})
        lines = (f"{example.label}\0{example.is_private}\0{example.text}" for example in examples)
        version = self._digest(
            _source_of("reading", "learned", "ambiguity/statements.py"), vocabulary, fitted_with, *lines
        )
        key = (version, settings)
        if (model := _in_memory.get(key)) is None:
            model = _in_memory[key] = Model(self._cached(f"model-{version}", fit_now), settings, version[:12])
        elif self.folder and (path := self.folder / f"model-{version}.npz").exists():
            path.touch()
        return model

    def _start_encoding(self, texts: Sequence[str], pool: ThreadPoolExecutor) -> list[Future[Floats]]:
        if (encoder := self.encoder) is None:
            return []
        # Cached in small files, so that adding a few examples does not encode the rest again.
        batches = [texts[start : start + TEXTS_PER_FILE] for start in range(0, len(texts), TEXTS_PER_FILE)]

        def encoded(batch: Sequence[str]) -> Floats:
            name = f"vectors-{self._digest(_source_of('learned/encoder.py'), *batch)}"
            return self._cached(name, lambda: {"vectors": encoder.encode_examples(batch)})["vectors"]

        return [pool.submit(encoded, batch) for batch in batches]

    def _digest(self, *parts: str) -> str:
        content = "\0".join([self.encoder.version if self.encoder else "", *parts])
        return hashlib.sha256(content.encode()).hexdigest()[:32]

    def _cached(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        if self.folder is None:
            return make()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.folder / f"{name}.npz"
        # Of several processes that need the same arrays, one makes them and the rest wait.
        with FileLock(path.with_suffix(".lock")):
            try:
                with np.load(path, allow_pickle=False) as stored:
                    arrays = dict(stored)
                path.touch()
            except (OSError, EOFError, ValueError, zipfile.BadZipFile):
                arrays = dict(make())
                np.savez(path, allow_pickle=False, **arrays)
            return arrays


def _joined(batches: Sequence[Future[Floats]]) -> Floats | None:
    return np.concatenate([batch.result() for batch in batches]) if batches else None


@cache
def _source_of(*places: str) -> str:
    """Code is content too: a release that reads text differently must not reuse an older one's models."""
    engine = Path(__file__).parents[1]
    files = [file for place in places for file in sorted(engine.glob(place if "." in place else f"{place}/*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
