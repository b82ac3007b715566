"""Make the trained files again from the examples."""

import argparse
import json
import random
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download

from classification.engine.model import heads
from classification.engine.model.encoder import MODEL_FILE, REPOSITORY, REVISION, TOKENIZER_FILE, Tokens
from classification.engine.reading.text import words
from classification.engine.terms import Json
from training import encoder, labels, ngrams

TRAINED = Path(__file__).parents[1] / "classification" / "policies" / "default" / "trained"
SAMPLES_OF_EACH = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=TRAINED)
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)
    random.seed(0)

    model, tokenizer = (
        Path(hf_hub_download(REPOSITORY, name, revision=REVISION)) for name in (MODEL_FILE, TOKENIZER_FILE)
    )
    rows = labels.read_examples()
    rows += labels.harmless_sentences(rows) + labels.joined_jobs(rows)
    texts, targets = [labels.text_of(row) for row in rows], labels.Targets.of(rows)
    adapter, encoder_heads = encoder.train(texts, targets, model.read_bytes(), Tokens(tokenizer), options.epochs)
    options.out.mkdir(exist_ok=True)
    np.savez_compressed(options.out / "adapter.npz", **adapter)
    np.savez_compressed(
        options.out / "heads.npz", **encoder_heads, **ngrams.train(texts, targets), english=_english(rows)
    )
    lines = (json.dumps(sample, ensure_ascii=False) + "\n" for sample in _samples(rows))
    (options.out / "samples.jsonl").write_text("".join(lines), encoding="utf-8")


def _english(rows: list[Json]) -> np.ndarray:
    """The words by which English is known. Translations and off-topic text have other languages' among them."""
    texts = (row["text"] for row in rows if row.get("category") not in ("CONVERSION", labels.NO_CATEGORY))
    known = {word for text in texts for word in words(text) if word.isalpha() and word.isascii()}
    return np.frombuffer(" ".join(sorted(known)).encode(), np.uint8)


def _samples(rows: list[Json]) -> list[Json]:
    """The few examples that ship with Sluice, for explanations to quote and for users' examples to be fitted beside."""
    short = [row for row in rows if len(row["text"]) <= 160 and not row.get("dangerous") and "history" not in row]
    return [
        {"text": row["text"], "category": name}
        for name in heads.CATEGORIES
        for row in random.Random(0).sample([row for row in short if row.get("category") == name], SAMPLES_OF_EACH)
    ]


if __name__ == "__main__":
    main()
