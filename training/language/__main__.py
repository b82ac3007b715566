"""Make the language head's weights again. It takes about a minute on one core."""

import random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from classification.engine.reading import foreign
from training.language.sentences import Sentences

WIDTH, HIDDEN = 12, 64
STEPS, SENTENCES_IN_STEP = 3000, 224
# Hiding some of a word's n-grams teaches the head to judge words that it has not seen.
NGRAM_DROPOUT = 0.25


class Head(nn.Module):
    """The network that `foreign` runs in NumPy."""

    def __init__(self) -> None:
        super().__init__()
        self.ngrams = nn.Parameter(torch.zeros(1 << foreign.HASH_BITS, WIDTH))
        self.hidden = nn.Linear(foreign.WINDOW * (WIDTH + 1), HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)

    def forward(self, tokens: list[str]) -> torch.Tensor:
        hashes, starts, sizes, capitals = map(torch.from_numpy, foreign.features_of(tokens))
        kept = (hashes > 0) & (torch.rand(hashes.shape) > NGRAM_DROPOUT)
        offsets = functional.pad(kept.sum(1).cumsum(0), (1, 0))[starts]
        summed = functional.embedding_bag(hashes[kept], self.ngrams, offsets, mode="sum") / (1 - NGRAM_DROPOUT)
        words = torch.column_stack([torch.tanh(summed / sizes.sqrt()[:, None]), capitals])
        windows = words.unfold(0, foreign.WINDOW, 1).transpose(1, 2).flatten(1)
        return functional.pad(self.output(self.hidden(windows).relu())[:, 0], (foreign.WINDOW // 2,) * 2)


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    sentences, head = Sentences(), Head()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.012, total_steps=STEPS, pct_start=0.1)
    for _ in range(STEPS):
        batch = [sentences.draw() for _ in range(SENTENCES_IN_STEP)]
        tokens = foreign.joined([word for word, _ in sentence] for sentence in batch)
        marks = torch.tensor([is_foreign for sentence in batch for _, is_foreign in sentence], dtype=torch.float32)
        log_odds = head(tokens)[torch.tensor([token != foreign.EDGE for token in tokens])]
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(log_odds, marks).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    weights = {
        "ngrams": head.ngrams,
        "hidden": head.hidden.weight.T,
        "hidden_bias": head.hidden.bias,
        "output": head.output.weight[0],
        "output_bias": head.output.bias,
    }
    np.savez_compressed(foreign.WEIGHTS, **{name: array.detach().half().numpy() for name, array in weights.items()})


if __name__ == "__main__":
    main()
