"""Training the adapter, and the heads that read the encoder."""

import random
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from classification.engine.model.adapter import weights_of
from classification.engine.model.arrays import Arrays
from classification.engine.model.encoder import Encoder, Tokens
from training.labels import Targets
from training.network import Network

BATCH = 32
LEARNING_RATE, HEADS_LEARNING_RATE = 8e-4, 3e-3
# How hard the mean of the tokens is held to what the hub's encoder gives. Users' own categories are fitted on it.
KEEP_MEANING = 3.0
# Most examples are learned at once. After the first epochs only the hardest are gone over, and a few of the rest.
WHOLE_EPOCHS, HARDEST_SHARE, OTHER_SHARE = 2, 0.25, 0.15
MISTYPED_SHARE, DROPPED_TOKENS = 0.15, 0.04


def train(texts: list[str], targets: Targets, base: bytes, tokens: Tokens, epochs: int) -> tuple[Arrays, Arrays]:
    """The adapter, and the heads."""
    original = Encoder(base, tokens, "base")
    meanings = torch.from_numpy(np.stack([original.encode(text).meaning for text in texts]))
    network = Network(weights_of(base))
    groups = [{"params": list(network.adapter.values())}, {"params": list(network.heads.parameters())}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    hardest, others = int(HARDEST_SHARE * len(texts)), int(OTHER_SHARE * len(texts))
    sizes = [len(texts) if epoch < WHOLE_EPOCHS else hardest + others for epoch in range(epochs)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [LEARNING_RATE, HEADS_LEARNING_RATE],
        total_steps=sum(-(-size // BATCH) for size in sizes),
        pct_start=0.06,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    errors = torch.zeros(len(texts))
    for epoch, size in enumerate(sizes):
        started, total = time.monotonic(), 0.0
        ranked = errors.argsort(descending=True, stable=True).tolist()
        chosen = ranked[:hardest] + random.sample(ranked[hardest:], size - hardest)
        for rows, ids in _batches({row: _roughened(texts[row], tokens) for row in chosen}):
            outputs, means = network(ids)
            outputs.retain_grad()
            drift = (1 - functional.cosine_similarity(means, meanings[rows])).sum()
            loss = targets[rows].loss(outputs) + KEEP_MEANING * drift
            optimiser.zero_grad()
            (loss / BATCH).backward()
            errors[rows] = outputs.grad.square().sum(1)
            torch.nn.utils.clip_grad_norm_([weight for group in groups for weight in group["params"]], 2.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / size:.3f} in {time.monotonic() - started:.0f} s", flush=True)
    adapter = {name: weight.detach().half().numpy() for name, weight in network.adapter.items()}
    weights, biases = network.heads.weight.detach().T.numpy(), network.heads.bias.detach().numpy()
    return adapter, {"encoder_weights": weights, "encoder_biases": biases}


def _roughened(text: str, tokens: Tokens) -> list[int]:
    """Real messages have slips and gaps, and no example should be learned by heart."""
    if len(text) > 30 and random.random() < MISTYPED_SHARE:
        at = random.randrange(len(text) - 1)
        text = text[:at] + random.choice([text[at + 1] + text[at], text[at + 1]]) + text[at + 2 :]
    first, *middle, last = tokens(text)
    return [first, *(id for id in middle if len(middle) < 12 or random.random() > DROPPED_TOKENS), last]


def _batches(ids: dict[int, list[int]]) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Texts of about one length go together, so that little time is spent on padding."""
    order = sorted(ids, key=lambda row: len(ids[row]) + 2 * random.random())
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    random.shuffle(batches)
    for rows in batches:
        yield rows, torch.nn.utils.rnn.pad_sequence([torch.tensor(ids[row]) for row in rows], batch_first=True)
