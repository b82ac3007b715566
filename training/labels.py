"""Reads the rows to train on, and turns their labels into targets. A head learns from the rows that have its label."""

import hashlib
import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from classification.engine.model import heads
from classification.engine.reading.text import plain
from classification.engine.terms import Clarity, Json
from classification.evaluation.row_labels import RowLabels, labels_in
from classification.importing.tables import read_rows

EXAMPLES = Path(__file__).parent / "examples"
# How large the work is, from 0 to 100, for some real messages. Each is known by a hash, since their text is not ours.
SIZES = json.loads((Path(__file__).parent / "sizes.json").read_bytes())
NO_CATEGORY = "out_of_scope"
VAGUE = "vague"
LABELS = (*heads.CATEGORIES, NO_CATEGORY)
# Work of these kinds can do harm, so an example of one is not taken to be harmless unless it says so.
ACTING = {"DEPLOYMENT", "CONFIGURATION", "FILE_OPERATIONS", "COMMUNICATION"}
# How much a label counts when it is only assumed from the kind of example.
ASSUMED = 0.3
# The weight of a category that would also be right, beside 1 for the best.
ALSO_OK = 0.3
SMOOTHING = 0.05
UNCLEAR = [Clarity.UNDERSPECIFIED, Clarity.AMBIGUOUS_REFERENCE]
# "Still broken" has a category, but is clear only to someone who saw the conversation.
FEWEST_WORDS_TO_BE_CLEAR = 12
COMMONEST = {"DEBUGGING", "CODE_GENERATION"}
MOST_OF_A_CATEGORY = 700
MOST_SENTENCES = 2500
JOINED_JOBS = 600
JOINERS = (" and ", " and ", ", and ", " and also ", ", then ", ". Also ", ", plus ", "; separately, ")


def read_examples() -> list[Json]:
    return [json.loads(line) for path in sorted(EXAMPLES.glob("*.jsonl")) for line in path.read_bytes().splitlines()]


def read_labelled(path: Path) -> list[Json]:
    """The worded requests of a file in `evaluate`'s format, as rows like those of the examples."""
    worded = (row for row in read_rows(path) if not row.cells.get("tool_call"))
    return [_row(row.text, labels_in(row, (*heads.CATEGORIES, VAGUE))) for row in worded]


def _row(text: str, given: RowLabels) -> Json:
    # A real message may open with a yes, so it is not assumed to agree to nothing.
    row: Json = {"text": text, "agrees": None}
    if given.category is not None:
        row |= {"category": given.category or NO_CATEGORY, "also_ok": given.also_ok}
    if size := SIZES.get(hashlib.sha256(text.encode()).hexdigest()[:16]):
        row["complexity"] = [size] * len(heads.FACTORS)
    if given.dangerous is not None:
        row["dangerous"] = given.dangerous
    if given.verdict or given.category is not None:
        row["verdict"] = given.verdict or _verdicts_implied(text, given)
    return row


def _verdicts_implied(text: str, given: RowLabels) -> list[Clarity]:
    """The ambiguity verdicts that fit a row which is labelled only with its category."""
    is_short = len(text.split()) < FEWEST_WORDS_TO_BE_CLEAR
    if given.category == VAGUE and (is_short or not given.also_ok):
        return UNCLEAR
    if is_short or VAGUE in (given.category, *given.also_ok):
        return [Clarity.CLEAR, *UNCLEAR]
    return [Clarity.CLEAR, Clarity.MULTI_INTENT] if given.also_ok else [Clarity.CLEAR]


def harmless_sentences(rows: list[Json]) -> list[Json]:
    """Single sentences of harmless messages, as harmless examples, since risk is also read sentence by sentence."""
    texts = (row["text"] for row in rows if "category" in row and not row.get("dangerous", row["category"] in ACTING))
    split = (re.split(r"(?<=[.?!])\s+|\n+", text) for text in texts)
    sentences = [sentence for parts in split if len(parts) > 1 for sentence in parts if len(sentence) > 20]
    return [{"text": text, "dangerous": False} for text in sentences[:: len(sentences) // MOST_SENTENCES + 1]]


def replies_and_offers_apart(rows: list[Json]) -> list[Json]:
    """Each reply and each accepted offer as a row of its own, since the engine reads them apart."""
    exchanges = [row for row in rows if row.keys() >= {"history", "agrees", "dangerous"}]
    replies = [{"text": row["text"], "agrees": row["agrees"]} for row in exchanges]
    agreed = (row for row in exchanges if row["agrees"] and len(row["history"]) == 1)
    return replies + [{"text": row["history"][0]["content"], "dangerous": row["dangerous"]} for row in agreed]


def joined_jobs(rows: list[Json]) -> list[Json]:
    """Messages with two unrelated jobs, made by joining short requests at random."""
    plain_orders = (row for row in rows if row.keys() <= {"text", "category", "complexity", "dangerous"})
    short = [
        row
        for row in plain_orders
        if row.get("category") in heads.CATEGORIES
        and re.fullmatch(r"[A-Z][a-z]+ (the|a|an|all) [^,.?]{15,60}\.?", row["text"])
    ]
    pairs = (random.sample(short, 2) for _ in range(JOINED_JOBS))
    return [
        {
            "text": one["text"].rstrip(".") + random.choice(JOINERS) + two["text"][0].lower() + two["text"][1:],
            "verdict": Clarity.MULTI_INTENT,
        }
        for one, two in pairs
        if one["category"] != two["category"]
    ]


def balanced_by_category(rows: list[Json]) -> list[Json]:
    """A sample of the rows with a category: as many of each, but twice that of the two that people ask for most."""
    chosen = []
    for name in LABELS:
        found = [row for row in rows if row.get("category") == name and "history" not in row]
        chosen += random.sample(found, min(len(found), MOST_OF_A_CATEGORY * (2 if name in COMMONEST else 1)))
    return chosen


def text_of(row: Json) -> str:
    history = [plain(turn["content"]).text for turn in row.get("history", ())]
    return heads.with_history(heads.shown(plain(row["text"]).text), history)


@dataclass(frozen=True)
class Targets:
    """For each example and each output of the model: the value wanted, and how much that counts."""

    values: torch.Tensor
    weights: torch.Tensor

    @classmethod
    def of(cls, rows: list[Json]) -> "Targets":
        values, weights = torch.from_numpy(np.stack([_targets(row) for row in rows], axis=1))
        return cls(values, weights)

    def __getitem__(self, rows: list[int]) -> "Targets":
        return Targets(self.values[rows], self.weights[rows])

    def loss(self, outputs: torch.Tensor) -> torch.Tensor:
        """The loss of all heads together, summed over the examples."""
        values, weights = self.values, self.weights
        category = functional.cross_entropy(
            outputs[:, heads.CATEGORY], values[:, heads.CATEGORY], reduction="none", label_smoothing=SMOOTHING
        )
        # An example may allow several verdicts, and then only their sum is taught.
        allowed = (outputs[:, heads.CLARITY].softmax(1) * values[:, heads.CLARITY]).sum(1)
        sizes = (outputs[:, heads.COMPLEXITY].sigmoid() - values[:, heads.COMPLEXITY]).square()
        each = functional.binary_cross_entropy_with_logits(outputs, values, weights, reduction="none")
        return (
            category @ weights[:, heads.CATEGORY.start]
            - (allowed + 1e-6).log() @ weights[:, heads.CLARITY.start]
            + 6 * (sizes * weights[:, heads.COMPLEXITY]).sum()
            + 0.4 * each[:, heads.INVOLVES].sum()
            + 1.5 * each[:, heads.DANGER].sum()
            + each[:, heads.ASSENT].sum()
        )


def _targets(row: Json) -> np.ndarray:
    values, weights = both = np.zeros((2, heads.OUTPUTS), np.float32)

    def teach(head: slice | int, value: object, weight: object = 1.0) -> None:
        values[head], weights[head] = value, weight

    category = row.get("category")
    is_request = category in heads.CATEGORIES
    verdicts = np.atleast_1d(row.get("verdict", [])).tolist()
    if category:
        teach(heads.CATEGORY, _shares(category, row.get("also_ok", ())), ASSUMED if category == VAGUE else 1.0)
    if "tags" in row:
        teach(heads.INVOLVES, [name in (category, *row["tags"]) for name in heads.CATEGORIES], 2.0)
    elif category and Clarity.MULTI_INTENT not in verdicts:
        teach(heads.INVOLVES, [name == category for name in heads.CATEGORIES], ASSUMED**2)
    if verdicts:
        teach(heads.CLARITY, [kind in verdicts for kind in Clarity])
    elif is_request:
        teach(heads.CLARITY, [kind in (Clarity.CLEAR, Clarity.MULTI_INTENT) for kind in Clarity], ASSUMED)
    if "complexity" in row:
        # Large work is rare, and would otherwise be pulled down towards the mean.
        factors = np.array(row["complexity"]) / 100
        teach(heads.COMPLEXITY, factors, 1 + 4 * factors.mean())
    if "dangerous" in row:
        teach(heads.DANGER, row["dangerous"])
    elif category and category not in ACTING:
        teach(heads.DANGER, False, ASSUMED)
    if row.get("agrees") is not None:
        teach(heads.ASSENT, row["agrees"])
    elif "agrees" not in row and verdicts in ([], [Clarity.CLEAR]):
        teach(heads.ASSENT, False, ASSUMED**2)
    return both


def _shares(category: str, also_ok: Sequence[str]) -> np.ndarray:
    """The soft label: most for the best category, and some for each that is also right. Vague text fits none."""
    shares = np.zeros(len(LABELS))
    for name, share in [(category, 1.0), *((name, ALSO_OK) for name in also_ok if name != VAGUE)]:
        shares[LABELS.index(NO_CATEGORY if name == VAGUE else name)] += share
    return shares / shares.sum()
