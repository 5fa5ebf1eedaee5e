"""Recurrent layers over padded batches."""

import torch
from torch import Tensor, nn

from plaudit.models.layers.masks import gather_positions


class Recurrent(nn.Module):
    """An LSTM or GRU over padded batches, optionally bidirectional.

    The backward direction reverses each row within its own length, so padding comes last. The
    states equal those of packed sequences, which cannot use the fused CPU kernels.
    """

    def __init__(
        self, cell: type[nn.LSTM | nn.GRU], input_size: int, hidden: int, bidirectional: bool = True
    ) -> None:
        super().__init__()
        self.size = 2 * hidden if bidirectional else hidden
        self.forward_rnn = cell(input_size, hidden, batch_first=True)
        self.backward_rnn = cell(input_size, hidden, batch_first=True) if bidirectional else None

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Map (batch, width, input size) to states (batch, width, size), zero at padding."""
        forward, *backward = self._run_directions(inputs, mask)
        restored = (gather_positions(states, _reverse_positions(mask)) for states in backward)
        return torch.cat([forward, *restored], dim=-1) * mask[..., None]

    def summarize(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Map (batch, width, input size) to both directions' final states (batch, size)."""
        last = mask.sum(dim=1, keepdim=True) - 1
        directions = self._run_directions(inputs, mask)
        return torch.cat([gather_positions(states, last)[:, 0] for states in directions], dim=-1)

    def _run_directions(self, inputs: Tensor, mask: Tensor) -> list[Tensor]:
        """Return each direction's states in its own processing order."""
        if self.forward_rnn.mode == "LSTM" and inputs.is_cpu and torch.is_autocast_enabled("cpu"):
            # Given float32, PyTorch picks a fused kernel that AVX2 processors lack in bfloat16.
            inputs = inputs.to(torch.get_autocast_dtype("cpu"))
        states = [self.forward_rnn(inputs)[0]]
        if self.backward_rnn:
            states.append(self.backward_rnn(gather_positions(inputs, _reverse_positions(mask)))[0])
        return states


def _reverse_positions(mask: Tensor) -> Tensor:
    """Return indices (batch, width) that reverse each row's tokens and keep its padding."""
    positions = torch.arange(mask.shape[1], device=mask.device)
    return torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - positions, positions)
