"""The expert: a larger encoder with a category head, too slow for the request but right more often."""

import hashlib
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from classification.engine import arrays
from classification.engine.arrays import Arrays, softmax
from classification.engine.model import heads
from classification.engine.model.encoder import TOKENIZER_FILE, Encoder, EncoderUnavailable, Tokens
from classification.engine.model.trained import Scores, TrainedModel, pooled

REPOSITORY = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
MODEL_FILE = "model.safetensors"
TRAINED_FILE = "expert.npz"
# The small model keeps a say in the category, since the two make different mistakes. The sum of the two weights sets
# how sure the expert sounds. docs/model.md says how it was chosen.
EXPERT_WEIGHT, SMALL_WEIGHT = 0.7, 0.6

_BUILDER_CODE = [Path(__file__).with_name(name) for name in ("graph.py", "expert_graph.py")]
_IMPORT_ROOT = Path(__file__).parents[3]


class Expert(TrainedModel):
    """Scores a text as the small model does, but with better categories and the larger encoder's sentence vector."""

    def __init__(self, small: TrainedModel, encoder: Encoder, trained: Arrays) -> None:
        super().__init__(small.arrays, encoder, f"{small.version}+{encoder.version}")
        self._small, self._encode = small, encoder.encode
        self._weights = trained["encoder_weights"][:, heads.CATEGORY]
        self._biases = trained["encoder_biases"][heads.CATEGORY]

    def in_full(self, text: str, by_words: Scores) -> Scores:
        summary, meaning = self._encode(text)
        values = self._small.in_full(text, by_words).values.copy()
        categories = softmax(summary @ self._weights + self._biases)
        values[heads.CATEGORY] = pooled((EXPERT_WEIGHT, categories), (SMALL_WEIGHT, values[heads.CATEGORY]))
        return Scores(by_words.words, values, meaning)


def load(small: TrainedModel, source: Path, trained: Path, cache: Path) -> Expert:
    """Load the expert from the hub's files in `source` and the project's in `trained`.

    The first call builds the graph, which takes some seconds, and keeps it in `cache`.
    """
    weights, tokenizer, adapter = source / MODEL_FILE, source / TOKENIZER_FILE, trained / TRAINED_FILE
    for path in (weights, tokenizer, adapter):
        if not path.is_file():
            raise EncoderUnavailable(f"{path} does not exist")
    content = [REVISION.encode(), *(path.read_bytes() for path in (adapter, *_BUILDER_CODE))]
    version = hashlib.sha256(b"".join(content)).hexdigest()[:12]
    graph = cache / f"expert-{version}.onnx"
    try:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(graph.with_suffix(".lock")):
            if not graph.exists():
                _build(weights, adapter, graph)
        return Expert(small, Encoder(graph, Tokens(tokenizer), version), arrays.load(adapter))
    except Exception as error:  # onnxruntime's and the tokenizer's errors have no common base class.
        raise EncoderUnavailable(f"the files in {source} cannot be loaded: {error}") from error


def _build(weights: Path, adapter: Path, graph: Path) -> None:
    unfinished = graph.with_suffix(".part")
    paths = [path.absolute() for path in (weights, adapter, unfinished)]
    command = [sys.executable, "-m", f"{__package__}.expert_graph", *map(str, paths)]
    built = subprocess.run(command, cwd=_IMPORT_ROOT, capture_output=True, text=True, check=False)
    if built.returncode:
        raise EncoderUnavailable(built.stderr.strip().rpartition("\n")[2] or f"exit status {built.returncode}")
    unfinished.replace(graph)
