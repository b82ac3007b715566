"""Getting a model: from the cache when its content was seen before, by making it otherwise."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from classification.engine import arrays
from classification.engine.arrays import Arrays
from classification.engine.model import correction, heads
from classification.engine.model.encoder import MODEL_FILE, TOKENIZER_FILE, Encoder, EncoderUnavailable, Tokens
from classification.engine.model.fitted import TRAINED_LABELS, FittedModel, labels_of
from classification.engine.model.trained import Scores, TrainedModel
from classification.engine.policy.definition import TRAINED, samples
from classification.engine.policy.schema import Example, ModelSettings
from classification.engine.reading.text import plain, words

MEAN_TEXTS_PER_FILE = 50
ENCODING_THREADS = 4

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Sequence[T], description: str, /) -> Iterable[T]: ...


def silently(steps: Sequence[T], description: str, /) -> Iterable[T]:
    return steps


def load_encoder(source: Path, folder: Path, trained: Path = TRAINED) -> Encoder:
    """The hub's encoder in `source` with the adapter added, which is done once and kept in `folder`."""
    for name in (MODEL_FILE, TOKENIZER_FILE):
        if not (source / name).is_file():
            raise EncoderUnavailable(f"{source / name} does not exist")
    base, adapter = (source / MODEL_FILE).read_bytes(), trained / "adapter.npz"
    version = _digest(base, adapter.read_bytes(), _code())

    def merge() -> Arrays:
        # Imported late: only the first start needs the onnx package.
        from classification.engine.model import small_graph

        return {"model": np.frombuffer(small_graph.build(base, arrays.load(adapter)), np.uint8)}

    try:
        model = _cached(folder, f"encoder-{version}", merge)["model"].tobytes()
        return Encoder(model, Tokens(source / TOKENIZER_FILE), version[:12])
    except Exception as error:  # The three libraries have no common base class for their errors.
        raise EncoderUnavailable(f"the files in {source} cannot be loaded: {error}") from error


def load_trained(encoder: Encoder | None, trained: Path = TRAINED) -> TrainedModel:
    path = trained / "heads.npz"
    return TrainedModel(arrays.load(path), encoder, _digest(path.read_bytes())[:12])


@dataclass(frozen=True)
class ModelCache:
    """Fits models on top of a trained one. With a `folder`, nothing is encoded or fitted twice."""

    trained: TrainedModel
    folder: Path | None = None
    progress: Progress = silently

    def fitted(
        self, own: Sequence[Example], settings: ModelSettings, *, corrects: bool = False, quotes_samples: bool = True
    ) -> FittedModel:
        """A model of these examples: by itself, or with `corrects` added to the trained model's categories.

        The second kind is fitted beside the built-in samples, which need no change, so that it acts only near `own`.
        With no examples the samples serve only to be quoted, and `quotes_samples=False` spares encoding them.
        """
        examples = [*(samples() if corrects and (own or quotes_samples) else ()), *own]
        fitted_with = settings.model_dump_json(include={"ngram_weight", "sharpness", "ridge"})
        lines = (f"{example.label}\0{example.is_private}\0{example.text}" for example in examples)
        version = self._version(fitted_with, *lines)
        found = _cached(self.folder, f"model-{version}", partial(self._fit, examples, len(own), settings, corrects))
        return FittedModel(found, examples, settings, version[:12], corrects=corrects)

    def correction(self, **labelled: NDArray[Any]) -> tuple[Arrays, str]:
        """The result of `correction.fit` for these arguments, and its version."""
        version = _digest(_code(), *(array.tobytes() for array in labelled.values()))
        return _cached(self.folder, f"correction-{version}", partial(correction.fit, **labelled)), version[:12]

    def scores(self, texts: Sequence[str]) -> list[Scores]:
        """What the trained model makes of each text."""
        batches = list(_in_batches([heads.shown(plain(text).text) for text in texts]))
        with ThreadPoolExecutor(ENCODING_THREADS) as pool:
            pending = [pool.submit(self._scores_of_batch, batch) for batch in batches]
            return [scores for batch in self.progress(pending, "Reading the examples") for scores in batch.result()]

    def _fit(self, examples: list[Example], own: int, settings: ModelSettings, corrects: bool) -> Arrays:
        if not examples:
            return {}
        scored = self.scores([example.text for example in examples])
        meanings = np.array([scores.meaning for scores in scored]) if self.trained.encoder else None
        if not own:
            return {} if meanings is None else {"meanings": meanings}

        # Imported late: a process that only loads cached models is spared SciPy's start-up time and memory.
        from classification.engine.model.fitting import fit

        labels = labels_of(examples, corrects=corrects)
        targets = np.eye(len(labels), dtype=np.float32)[[labels.index(example.label) for example in examples]]
        if corrects:
            targets[:, : len(TRAINED_LABELS)] -= np.array([scores.categories for scores in scored])
            targets[:-own] = 0
        reviewed = [example.is_private for example in examples]
        return fit([scores.words for scores in scored], meanings, targets, reviewed, settings)

    def _scores_of_batch(self, texts: Sequence[str]) -> list[Scores]:
        def score() -> Arrays:
            scores = [self.trained.in_full(text, self.trained.by_words(text)) for text in texts]
            meanings = {"meanings": np.array([one.meaning for one in scores])} if self.trained.encoder else {}
            return {"values": np.array([one.values for one in scores]), **meanings}

        found = _cached(self.folder, f"scores-{self._version(*texts)}", score)
        return list(map(Scores, map(words, texts), found["values"], found.get("meanings", repeat(None))))

    def _version(self, *parts: str) -> str:
        encoder = self.trained.encoder.version if self.trained.encoder else ""
        return _digest(_code(), *(part.encode() for part in (self.trained.version, encoder, *parts)))


def _in_batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Split texts into batches for the cache. Checksums pick the cuts, so a new text changes only its own batch."""
    ends = [at for at, text in enumerate(texts, 1) if zlib.crc32(text.encode()) % MEAN_TEXTS_PER_FILE == 0]
    return (texts[start:end] for start, end in pairwise([0, *ends, len(texts)]) if start < end)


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
    """The source that shapes a model. It is part of each cache key, so that an upgrade reuses no stale model."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "arrays.py", here.parent / "reading" / "text.py"]
    return b"".join(path.read_bytes() for path in sources)
