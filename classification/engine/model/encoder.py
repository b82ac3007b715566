"""Runs a sentence encoder on onnxruntime. The constants name the small one, MiniLM, which reads every request."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from classification.engine.arrays import Floats

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"

# People put what they want first or last.
FIRST_TOKENS, LAST_TOKENS = 64, 32
MOST_TOKENS = FIRST_TOKENS + LAST_TOKENS


class EncoderUnavailable(Exception):
    pass


class Encoding(NamedTuple):
    summary: Floats
    """What the trained heads read: the opening token's state, and the mean of all."""
    meaning: Floats
    """A unit vector for comparing texts. Training keeps it close to what the encoder gave before."""


class Tokens:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path)).compile()

    def __call__(self, text: str) -> list[int]:
        ids = list(self._tokenizer.encode(text, padding=None, truncation=None).ids)
        return ids if len(ids) <= MOST_TOKENS else ids[:FIRST_TOKENS] + ids[-LAST_TOKENS:]


class Encoder:
    def __init__(self, model: bytes | Path, tokens: Tokens, version: str) -> None:
        # Importing onnxruntime otherwise starts a thread that reports usage to its makers, and breaks forking.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Work stays on the caller's thread: requests run side by side, and each is charged its own CPU time.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._tokens = tokens
        self.version = version

    def encode(self, text: str) -> Encoding:
        """Encode one text. There are no batches: quantisation scales by the batch, so neighbours would shift it."""
        ids = np.array([self._tokens(text)], dtype=np.int64)
        states = self._session.run(None, {"input_ids": ids})[0][0]
        mean = states.mean(axis=0)
        return Encoding(np.concatenate([states[0], mean]), mean / np.linalg.norm(mean))
