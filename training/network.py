"""The forward pass of both encoders in torch, over the weights that users download, with a low-rank adapter (LoRA)."""

import torch
from torch import nn
from torch.nn import functional

from classification.engine.arrays import Arrays
from classification.engine.model import heads
from classification.engine.model.graph import ATTENTION_BIAS, ATTENTION_HEADS, POSITIONS, WORDS, count_layers

PADDING = -1


class Network:
    """`adapter` and `heads` hold all that training changes, under the names by which it is saved."""

    def __init__(self, weights: Arrays, rank: int, norm_epsilon: float, precision: torch.dtype) -> None:
        self._norm_epsilon, self._precision = norm_epsilon, precision
        self._frozen = {name: torch.tensor(array) for name, array in weights.items()}
        self._layers = count_layers(weights)
        self.adapter: dict[str, nn.Parameter] = {}
        for name, tensor in self._frozen.items():
            if tensor.ndim == 1:
                self.adapter[name] = nn.Parameter(tensor.clone())
            elif name.startswith("encoder."):
                inputs, outputs = tensor.shape
                self.adapter[f"{name}.down"] = nn.Parameter(torch.randn(inputs, rank) / inputs**0.5)
                self.adapter[f"{name}.up"] = nn.Parameter(torch.zeros(rank, outputs))
                self._frozen[name] = tensor.to(precision).contiguous()
        width = len(weights["embeddings.LayerNorm.bias"])
        self.heads = {
            "encoder_weights": nn.Parameter(torch.zeros(2 * width, heads.OUTPUTS)),
            "encoder_biases": nn.Parameter(torch.zeros(heads.OUTPUTS)),
        }

    def start_from(self, trained: Arrays) -> None:
        for name, weight in (self.adapter | self.heads).items():
            weight.data.copy_(torch.tensor(trained[name]))

    def outputs(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The heads' outputs, with dropout, and the mean of the tokens' states."""
        first, mean = self._encode(ids, self._frozen | self.adapter)
        summary = functional.dropout(torch.cat([first, mean], 1), 0.1)
        return summary @ self.heads["encoder_weights"] + self.heads["encoder_biases"], mean

    def original_means(self, ids: torch.Tensor) -> torch.Tensor:
        """The mean of the tokens' states without the adapter."""
        return self._encode(ids, self._frozen)[1]

    def _encode(self, ids: torch.Tensor, weights: dict[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
        is_token, length = ids != PADDING, ids.shape[1]
        states = weights[WORDS][ids] + weights[POSITIONS][:length]
        bias = torch.where(is_token, 0.0, -torch.inf)[:, None, None]
        if ATTENTION_BIAS in weights:
            bias = bias + weights[ATTENTION_BIAS][:, :length, :length]
        states = self._norm("embeddings", states, weights)
        for layer in range(self._layers):
            states = self._layer(f"encoder.layer.{layer}", states, bias, weights)
        return states[:, 0], (states * is_token[..., None]).sum(1) / is_token.sum(1, keepdim=True)

    def _layer(
        self, name: str, states: torch.Tensor, bias: torch.Tensor, weights: dict[str, torch.Tensor]
    ) -> torch.Tensor:
        def linear(part: str, inputs: torch.Tensor) -> torch.Tensor:
            return self._linear(f"{name}.{part}", inputs, weights)

        rounded = states.to(self._precision)
        query, key, value = (
            linear(f"attention.self.{part}", rounded).float().unflatten(-1, (ATTENTION_HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        states = self._norm(f"{name}.attention.output", states + linear("attention.output.dense", attended), weights)
        widened = functional.gelu(linear("intermediate.dense", states))
        return self._norm(f"{name}.output", states + linear("output.dense", widened), weights)

    def _linear(self, name: str, states: torch.Tensor, weights: dict[str, torch.Tensor]) -> torch.Tensor:
        flat = states.flatten(0, 1).to(self._precision)
        outputs = torch.addmm(weights[f"{name}.bias"].to(self._precision), flat, weights[name])
        if f"{name}.down" in weights:
            down, up = (weights[f"{name}.{part}"].to(self._precision) for part in ("down", "up"))
            outputs.addmm_(flat @ down, up)
        return outputs.unflatten(0, states.shape[:2])

    def _norm(self, name: str, states: torch.Tensor, weights: dict[str, torch.Tensor]) -> torch.Tensor:
        weight, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self._norm_epsilon)
