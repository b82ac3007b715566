"""The sentence encoder: int8 MiniLM on onnxruntime."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

Floats = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"

MAX_TOKENS = 48
OPENING_TOKENS = 3


class EncoderUnavailable(Exception):
    pass


class Encoder:
    def __init__(self, folder: Path) -> None:
        for name in (MODEL_FILE, TOKENIZER_FILE):
            if not (folder / name).is_file():
                raise EncoderUnavailable(f"{folder / name} does not exist")
        # Importing onnxruntime otherwise starts a thread that reports usage to its makers, and breaks forking.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Work stays on the caller's thread: requests run side by side, and each is charged its own CPU time.
        options.intra_op_num_threads = 1
        model = (folder / MODEL_FILE).read_bytes()
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
        except Exception as error:  # Neither library has a common base class for its errors.
            raise EncoderUnavailable(f"the files in {folder} cannot be loaded: {error}") from error
        self._truncation = Truncation(max_length=MAX_TOKENS)
        self.version = hashlib.sha256(model).hexdigest()[:12]

    def encode(self, text: str) -> Floats:
        """Two unit vectors: the whole text's meaning, and that of its opening, where the verb usually is."""
        vectors: Floats = self._run([self._ids(text)])[0]
        return vectors

    def encode_examples(self, texts: Sequence[str]) -> Floats:
        """Faster, but not for requests: quantisation scales by the whole batch, so neighbours shift a vector."""
        ids = [self._ids(text) for text in texts]
        by_length: dict[int, list[int]] = defaultdict(list)
        for position, own in enumerate(ids):
            by_length[len(own)].append(position)
        vectors: dict[int, Floats] = {}
        for positions in by_length.values():
            vectors |= dict(zip(positions, self._run([ids[position] for position in positions]), strict=True))
        return np.stack([vectors[position] for position in range(len(texts))])

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[: MAX_TOKENS * 12], padding=None, truncation=self._truncation).ids)

    def _run(self, equally_long: list[list[int]]) -> Floats:
        ids = np.array(equally_long, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, inputs)[0]
        vectors: Floats = np.stack([tokens.mean(axis=1), tokens[:, 1 : 1 + OPENING_TOKENS].mean(axis=1)], axis=1)
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
        return vectors
