"""semantic-router with Sluice's encoder and examples. `speed.py` runs this in an environment of its own.

The first line of input sets it up. Each further line is a list of texts, answered with the seconds and the routes.
"""

import json
import os
import sys
import time

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}

import numpy as np
import onnxruntime
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import DenseEncoder
from tokenizers import Tokenizer

setup = json.loads(input())
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(setup["model"], options)
tokenizer = Tokenizer.from_file(setup["tokenizer"])
tokenizer.no_padding()


class MiniLM(DenseEncoder):
    name: str = "MiniLM"

    def __call__(self, docs):
        vectors = []
        for doc in docs:
            ids = np.array([tokenizer.encode(doc).ids])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.append(session.run(None, inputs)[0][0].mean(axis=0).tolist())
        return vectors


routes = [Route(name=name, utterances=texts) for name, texts in setup["examples"].items()]
router = IndexedRouter(encoder=MiniLM(), routes=routes, aggregation="sum")
for line in sys.stdin:
    texts = json.loads(line)
    started = time.perf_counter()
    chosen = [router(text).name for text in texts]
    print(json.dumps([time.perf_counter() - started, chosen]), flush=True)
