"""Train the small model and the expert on the project's examples and on any labelled files of real requests."""

import argparse
import json
import random
import shutil
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download

from classification.engine import arrays
from classification.engine.model import encoder as small
from classification.engine.model import expert, expert_graph, heads, small_graph
from classification.engine.model.encoder import TOKENIZER_FILE, Tokens
from classification.engine.policy.definition import TRAINED
from classification.engine.terms import Json
from classification.importing.files import FileError
from training import encoder, labels, ngrams
from training.encoder import Schedule
from training.network import Network

SMALL_RANK, EXPERT_RANK = 32, 16
SMALL_AFRESH = Schedule(epochs=(50_000, 50_000, 16_000, 16_000, 16_000), batch=32, learning_rate=8e-4)
SMALL_FURTHER = Schedule(
    epochs=(11_000, 11_000, 11_000, 11_000), batch=32, learning_rate=5e-4, finds_hardest_first=True
)
EXPERT_AFRESH = Schedule(epochs=(2000, 2000, 2000), batch=16, learning_rate=6e-4)
EXPERT_FURTHER = Schedule(epochs=(2500, 2500, 2500, 2500), batch=16, learning_rate=5e-4)
SAMPLES_OF_EACH = 100
FILES = {"small": ("adapter.npz", "heads.npz"), "expert": (expert.TRAINED_FILE,)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", nargs="*", type=Path, help="Labelled files, as `evaluate` takes them.")
    parser.add_argument("--out", type=Path, default=TRAINED, help="Default: over the shipped weights.")
    parser.add_argument("--start-from", type=Path, help="Train the weights in this folder further.")
    parser.add_argument("--only", choices=("small", "expert"))
    parser.add_argument("--bfloat16", action="store_true", help="Much faster, if the processor has it.")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    precision = torch.bfloat16 if options.bfloat16 else torch.float32

    real = []
    for path in options.data:
        try:
            real += labels.read_labelled(path)
        except FileError as error:
            parser.error(f"{path}: {error}")
    options.out.mkdir(parents=True, exist_ok=True)
    for name, train in (("small", train_small), ("expert", train_expert)):
        if options.only not in (None, name):
            # The folder needs both models, even if only one is trained.
            for file in FILES[name]:
                if not (options.out / file).exists():
                    shutil.copy((options.start_from or TRAINED) / file, options.out)
        else:
            print(f"Training the {name} model, with {len(real)} real rows", flush=True)
            torch.manual_seed(0)
            random.seed(0)
            train(real, options.out, options.start_from, precision)


def train_small(real: list[Json], out: Path, start: Path | None, precision: torch.dtype) -> None:
    model, tokenizer = _from_hub(small.REPOSITORY, small.REVISION, small.MODEL_FILE)
    network = Network(small_graph.weights_of(model.read_bytes()), SMALL_RANK, small_graph.NORM_EPSILON, precision)
    if start:
        network.start_from({**arrays.load(start / "adapter.npz"), **arrays.load(start / "heads.npz")})
    written = labels.read_examples()
    examples = written + labels.harmless_sentences(written) + labels.harmless_sentences(real)
    examples += labels.joined_jobs(written) + labels.replies_and_offers_apart(written)
    adapted, encoder_heads = encoder.train(
        network, Tokens(tokenizer), examples, real, SMALL_FURTHER if start else SMALL_AFRESH
    )
    # Nothing is written until all is trained, since one run's adapter gives nonsense under another's heads.
    word_heads = ngrams.train(examples, real)
    np.savez_compressed(out / "adapter.npz", **adapted)
    np.savez_compressed(out / "heads.npz", **encoder_heads, **word_heads)
    if out.resolve() == TRAINED.resolve():
        lines = (json.dumps(sample, ensure_ascii=False) + "\n" for sample in _samples(written))
        (out / "samples.jsonl").write_text("".join(lines), encoding="utf-8")


def train_expert(real: list[Json], out: Path, start: Path | None, precision: torch.dtype) -> None:
    model, tokenizer = _from_hub(expert.REPOSITORY, expert.REVISION, expert.MODEL_FILE)
    network = Network(expert_graph.weights_of(model), EXPERT_RANK, expert_graph.NORM_EPSILON, precision)
    if start:
        network.start_from(arrays.load(start / expert.TRAINED_FILE))
    examples = labels.balanced_by_category(labels.read_examples())
    adapted, encoder_heads = encoder.train(
        network, Tokens(tokenizer), examples, real, EXPERT_FURTHER if start else EXPERT_AFRESH
    )
    np.savez_compressed(out / expert.TRAINED_FILE, **adapted, **encoder_heads)


def _from_hub(repository: str, revision: str, model_file: str) -> list[Path]:
    return [Path(hf_hub_download(repository, name, revision=revision)) for name in (model_file, TOKENIZER_FILE)]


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
