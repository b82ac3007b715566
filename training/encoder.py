"""Trains an encoder's adapter, and the heads that read it."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.nn import functional

from classification.engine.arrays import Arrays
from classification.engine.model.encoder import Tokens
from classification.engine.terms import Json
from training.labels import Targets, text_of
from training.network import PADDING, Network

# The heads start from nothing, so they learn this many times as fast as the adapter.
HEADS_SPEED = 3.75
# How hard the mean of the tokens is held to what the hub's encoder gives, since users' own categories are fitted on
# it. The comparison costs a second pass, so it is made for a few texts of each batch.
KEEP_MEANING, TEXTS_COMPARED = 3.0, 6
# Most examples are learned at once, so this much of an epoch goes to the unseen and the hardest.
HARDEST_SHARE = 0.6
MISTYPED_SHARE, DROPPED_TOKENS = 0.15, 0.04


@dataclass(frozen=True)
class Schedule:
    epochs: Sequence[int]
    """How many of the project's examples each epoch takes. Every epoch takes all the real rows."""
    batch: int
    learning_rate: float
    finds_hardest_first: bool = False
    """Score every example before the first epoch. That is only of use for a network that is already trained."""


def train(
    network: Network, tokens: Tokens, examples: list[Json], real: list[Json], schedule: Schedule
) -> tuple[Arrays, Arrays]:
    """Train the network, and return its adapter and its heads."""
    texts, targets = [text_of(row) for row in examples + real], Targets.of(examples + real)
    groups = [{"params": list(network.adapter.values())}, {"params": list(network.heads.values())}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    sizes = [min(size, len(examples)) for size in schedule.epochs]
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [schedule.learning_rate, HEADS_SPEED * schedule.learning_rate],
        total_steps=sum(-(-(size + len(real)) // schedule.batch) for size in sizes),
        pct_start=0.06,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    # An example that was not seen yet counts as harder than any that was.
    errors = 1e6 * (1 + torch.rand(len(texts)))
    if schedule.finds_hardest_first:
        for rows, ids in _batches(dict(enumerate(map(tokens, texts))), schedule.batch):
            with torch.no_grad():
                outputs = network.outputs(ids)[0]
            errors[rows] = _errors(outputs, targets[rows])
    for epoch, size in enumerate(sizes):
        started, total = time.monotonic(), 0.0
        ranked = errors[: len(examples)].argsort(descending=True, stable=True).tolist()
        hardest = int(HARDEST_SHARE * size)
        chosen = [
            *ranked[:hardest],
            *random.sample(ranked[hardest:], size - hardest),
            *range(len(examples), len(texts)),
        ]
        for rows, ids in _batches({row: _with_typos(texts[row], tokens) for row in chosen}, schedule.batch):
            outputs, means = network.outputs(ids)
            kept = functional.cosine_similarity(means[:TEXTS_COMPARED], network.original_means(ids[:TEXTS_COMPARED]))
            loss = targets[rows].loss(outputs) + KEEP_MEANING * len(rows) * (1 - kept.mean())
            optimiser.zero_grad()
            (loss / schedule.batch).backward()
            errors[rows] = _errors(outputs, targets[rows])
            torch.nn.utils.clip_grad_norm_([weight for group in groups for weight in group["params"]], 2.0)
            optimiser.step()
            rates.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / len(chosen):.3f} in {time.monotonic() - started:.0f} s", flush=True)
    adapter = {name: weight.detach().half().numpy() for name, weight in network.adapter.items()}
    return adapter, {name: weight.detach().numpy() for name, weight in network.heads.items()}


def _errors(outputs: torch.Tensor, targets: Targets) -> torch.Tensor:
    """How wrong each row's outputs are, by the size of the loss's gradient."""
    outputs = outputs.detach().requires_grad_()
    return torch.autograd.grad(targets.loss(outputs), outputs)[0].square().sum(1)


def _with_typos(text: str, tokens: Tokens) -> list[int]:
    """The text's tokens, with some letters swapped and tokens dropped, so that no example is learned by heart."""
    if len(text) > 30 and random.random() < MISTYPED_SHARE:
        at = random.randrange(len(text) - 1)
        text = text[:at] + random.choice([text[at + 1] + text[at], text[at + 1]]) + text[at + 2 :]
    first, *middle, last = tokens(text)
    return [first, *(id for id in middle if len(middle) < 12 or random.random() > DROPPED_TOKENS), last]


def _batches(ids: dict[int, list[int]], size: int) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Batches in random order, each of texts of about one length, so that little time is spent on padding."""
    order = sorted(ids, key=lambda row: len(ids[row]) + 2 * random.random())
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    random.shuffle(batches)
    for rows in batches:
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids[row]) for row in rows], True, PADDING)
        yield rows, padded
