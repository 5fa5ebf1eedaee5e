"""Additive attention, between two sequences or over one."""

import torch
from torch import Tensor, nn

from plaudit.models.layers.masks import masked_softmax


class Attention(nn.Module):
    """Additive attention: position t weights j by softmax(v . tanh(W query_t + W' key_j)).

    With a `window`, queries and keys are one sequence, and t attends to that many tokens on each
    side.
    """

    def __init__(self, input_size: int, size: int, window: int | None = None) -> None:
        super().__init__()
        self.window = window
        self.query = nn.Linear(input_size, size, bias=False)
        self.key = nn.Linear(input_size, size, bias=False)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        """Map queries (batch, n, size) and keys (batch, m, size) to weights (batch, n, m)."""
        queries, keys = self.query(queries)[:, :, None], self.key(keys)
        batch_size, width = mask.shape
        if self.window is None:
            scores = self.score((queries + keys[:, None]).tanh_())[..., 0]
            return masked_softmax(scores, mask[:, None])
        offsets = torch.arange(-self.window, self.window + 1, device=mask.device)
        positions = torch.arange(width, device=mask.device)[:, None] + offsets  # (n, 2w + 1)
        clamped = positions.clamp(0, width - 1)
        neighbours = keys.index_select(1, clamped.flatten()).unflatten(1, clamped.shape)
        scores = self.score((queries + neighbours).tanh_())[..., 0]
        weights = masked_softmax(scores, mask[:, clamped] & (clamped == positions))
        dense_weights = weights.new_zeros(batch_size, width, width)
        return dense_weights.scatter_add(2, clamped.expand(batch_size, -1, -1), weights)


class AttentionPool(nn.Module):
    """Averages states with the weights softmax(w . tanh(W state + b))."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, size)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, n, size) -> the average (batch, size) and the weights (batch, n)."""
        weights = masked_softmax(self.score(self.project(states).tanh())[..., 0], mask)
        return (weights[..., None] * states).sum(dim=1), weights
