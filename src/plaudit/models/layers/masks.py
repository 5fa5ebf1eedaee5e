"""Padding masks, and masked tensor operations."""

import torch
from torch import Tensor, nn


def mask_lengths(lengths: Tensor, width: int) -> Tensor:
    """Convert `lengths` (batch) to a mask (batch, width) that is false at padding."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def pad_rows(items: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Pad `items` (sum of lengths, ...) with zeros to (rows, longest, ...), and return the mask."""
    mask = mask_lengths(lengths, int(lengths.max()))
    return items.new_zeros(*mask.shape, *items.shape[1:]).index_put((mask,), items), mask


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Apply softmax to the last axis, with zero weight where `mask` is false."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(dim=-1)


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """Average `states` (batch, width, size) over unmasked positions to (batch, size)."""
    return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def gather_positions(states: Tensor, positions: Tensor) -> Tensor:
    """Select `positions` (batch, count) of (batch, width, size), giving (batch, count, size)."""
    batch, width, size = states.shape
    flat_positions = positions + width * torch.arange(batch, device=states.device)[:, None]
    return states.reshape(-1, size).index_select(0, flat_positions.flatten()).view(batch, -1, size)


def measure_distances(spans: Tensor, width: int) -> Tensor:
    """Return each position's token distance (batch, width) to `spans` (batch, 2), 0 inside."""
    positions = torch.arange(width, device=spans.device)
    return torch.maximum(spans[:, :1] - positions, positions - spans[:, 1:] + 1).clamp(min=0)


class MaskedBatchNorm(nn.BatchNorm1d):
    """Batch normalisation whose statistics exclude padding."""

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # type: ignore[override]
        """Normalise `states` (batch, width, size), and leave zeros at padding."""
        tokens = states[mask]
        is_training = self.training and len(tokens) > 1  # one token has no variance
        statistics = self.running_mean, self.running_var
        normalized = nn.functional.batch_norm(
            tokens, *statistics, self.weight, self.bias, is_training, eps=self.eps
        )
        return normalized.new_zeros(states.shape).index_put((mask,), normalized)
