"""MiniLM's forward pass in torch, over the very weights that users download, with a low-rank adapter on each layer."""

import torch
from torch import nn
from torch.nn import functional

from classification.engine.model import heads
from classification.engine.model.arrays import Arrays

RANK = 32
BLOCKS, ATTENTION_HEADS, WIDTH = 6, 12, 384


class Network(nn.Module):
    def __init__(self, weights: Arrays) -> None:
        super().__init__()
        self.frozen = {name: torch.tensor(array) for name, array in weights.items()}
        self.adapter: dict[str, nn.Parameter] = {}
        for name, tensor in self.frozen.items():
            if tensor.ndim == 1:
                self.adapter[name] = nn.Parameter(tensor.clone())
            elif name.startswith("encoder."):
                inputs, outputs = tensor.shape
                self.adapter[f"{name}.down"] = nn.Parameter(torch.randn(inputs, RANK) / inputs**0.5)
                self.adapter[f"{name}.up"] = nn.Parameter(torch.zeros(RANK, outputs))
        self.heads = nn.Linear(2 * WIDTH, heads.OUTPUTS)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The heads' outputs, and the mean of the tokens' states. Id 0 is padding."""
        is_token = ids > 0
        states = self._norm(
            "embeddings",
            self.frozen["embeddings.word_embeddings.weight"][ids]
            + self.frozen["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + self.frozen["embeddings.token_type_embeddings.weight"][0],
        )
        for block in range(BLOCKS):
            states = self._block(f"encoder.layer.{block}", states, is_token)
        mean = (states * is_token[..., None]).sum(1) / is_token.sum(1, keepdim=True)
        summary = functional.dropout(torch.cat([states[:, 0], mean], 1), 0.1, self.training)
        return self.heads(summary), mean

    def _block(self, name: str, states: torch.Tensor, is_token: torch.Tensor) -> torch.Tensor:
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", states).unflatten(-1, (ATTENTION_HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, is_token[:, None, None])
        mixed = self._linear(f"{name}.attention.output.dense", attended.transpose(1, 2).flatten(2))
        states = self._norm(f"{name}.attention.output", states + mixed)
        widened = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states + self._linear(f"{name}.output.dense", widened))

    def _linear(self, name: str, states: torch.Tensor) -> torch.Tensor:
        flat = states.flatten(0, 1)
        base = torch.addmm(self.adapter[f"{name}.bias"], flat, self.frozen[name])
        adapted = base.addmm_(flat @ self.adapter[f"{name}.down"], self.adapter[f"{name}.up"])
        return adapted.unflatten(0, states.shape[:2])

    def _norm(self, name: str, states: torch.Tensor) -> torch.Tensor:
        weight, bias = (self.adapter[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), weight, bias, 1e-12)
