"""Getting a model: from the cache when its content was seen before, by making it otherwise."""

import hashlib
import zipfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from filelock import FileLock

from classification.engine.model import arrays, heads
from classification.engine.model.arrays import Arrays
from classification.engine.model.encoder import MODEL_FILE, TOKENIZER_FILE, Encoder, EncoderUnavailable, Tokens
from classification.engine.model.fitted import TRAINED_LABELS, FittedModel, labels_of
from classification.engine.model.trained import TrainedModel
from classification.engine.policy.definition import TRAINED, samples
from classification.engine.policy.schema import Example, ModelSettings
from classification.engine.reading.text import plain, words

TEXTS_PER_FILE = 250
ENCODING_THREADS = 4

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Sequence[T], description: str, /) -> Iterable[T]: ...


def silently(steps: Sequence[T], description: str, /) -> Iterable[T]:
    return steps


def load_encoder(source: Path, folder: Path) -> Encoder:
    """The hub's encoder in `source` with the adapter added, which is done once and kept in `folder`."""
    for name in (MODEL_FILE, TOKENIZER_FILE):
        if not (source / name).is_file():
            raise EncoderUnavailable(f"{source / name} does not exist")
    base, adapter = (source / MODEL_FILE).read_bytes(), TRAINED / "adapter.npz"
    version = _digest(base, adapter.read_bytes(), _code())

    def merge() -> Arrays:
        # Imported late: only the first start needs the onnx package.
        from classification.engine.model.adapter import merged

        return {"model": np.frombuffer(merged(base, arrays.load(adapter)), np.uint8)}

    try:
        model = _cached(folder, f"encoder-{version}", merge)["model"].tobytes()
        return Encoder(model, Tokens(source / TOKENIZER_FILE), version[:12])
    except Exception as error:  # The three libraries have no common base class for their errors.
        raise EncoderUnavailable(f"the files in {source} cannot be loaded: {error}") from error


def load_trained(encoder: Encoder | None) -> TrainedModel:
    path = TRAINED / "heads.npz"
    return TrainedModel(arrays.load(path), encoder, _digest(path.read_bytes())[:12])


@dataclass(frozen=True)
class ModelCache:
    trained: TrainedModel
    folder: Path | None = None
    progress: Progress = silently

    def fitted(self, own: Sequence[Example], settings: ModelSettings, *, corrects: bool = False) -> FittedModel:
        """A correction is fitted beside the built-in samples, which ask for none, so that it stays near `own`."""
        examples = [*(samples() if corrects else ()), *own]
        fitted_with = settings.model_dump_json(include={"ngram_weight", "sharpness", "ridge"})
        lines = (f"{example.label}\0{example.is_private}\0{example.text}" for example in examples)
        version = self._version(fitted_with, *lines)
        found = _cached(self.folder, f"model-{version}", partial(self._fit, examples, len(own), settings, corrects))
        return FittedModel(found, examples, settings, version[:12], corrects=corrects)

    def _fit(self, examples: list[Example], own: int, settings: ModelSettings, corrects: bool) -> Arrays:
        texts = [heads.shown(plain(example.text).text) for example in examples]
        # Cached in small files, so that adding a few examples does not encode the rest again.
        batches = [texts[start : start + TEXTS_PER_FILE] for start in range(0, len(texts), TEXTS_PER_FILE)]
        with ThreadPoolExecutor(ENCODING_THREADS) as pool:
            pending = [pool.submit(self._scored, batch) for batch in batches]
            done = [batch.result() for batch in self.progress(pending, "Reading the examples")]
        scored = {name: np.concatenate([batch[name] for batch in done]) for name in done[0]}
        if not own:
            return scored

        # Imported late: a process that only loads cached models is spared SciPy's start-up time and memory.
        from classification.engine.model.fitting import fit

        labels = labels_of(examples, corrects=corrects)
        targets = np.eye(len(labels), dtype=np.float32)[[labels.index(example.label) for example in examples]]
        if corrects:
            targets[:, : len(TRAINED_LABELS)] -= scored["categories"]
            targets[:-own] = 0
        reviewed = [example.is_private for example in examples]
        return fit(list(map(words, texts)), scored.get("meanings"), targets, reviewed, settings)

    def _scored(self, texts: Sequence[str]) -> Arrays:
        def score() -> Arrays:
            scores = [self.trained.in_full(text, self.trained.by_words(text)) for text in texts]
            meanings = {"meanings": np.array([one.meaning for one in scores])} if self.trained.encoder else {}
            return {"categories": np.array([one.categories for one in scores]), **meanings}

        return _cached(self.folder, f"scores-{self._version(*texts)}", score)

    def _version(self, *parts: str) -> str:
        encoder = self.trained.encoder.version if self.trained.encoder else ""
        return _digest(_code(), *(part.encode() for part in (self.trained.version, encoder, *parts)))


def _cached(folder: Path | None, name: str, make: Callable[[], Arrays]) -> Arrays:
    if folder is None:
        return make()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{name}.npz"
    # Of several processes that need the same arrays, one makes them and the rest wait.
    with FileLock(path.with_suffix(".lock")):
        try:
            found = arrays.load(path)
            path.touch()
        except (OSError, EOFError, ValueError, zipfile.BadZipFile):
            found = make()
            np.savez(path, allow_pickle=False, **found)
        return found


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


@cache
def _code() -> bytes:
    """Code is content too: a release that reads text differently must not reuse an older one's models."""
    here = Path(__file__).parent
    return b"".join(path.read_bytes() for path in [*sorted(here.glob("*.py")), here.parent / "reading" / "text.py"])
