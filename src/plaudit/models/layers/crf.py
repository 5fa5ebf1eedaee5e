"""A linear-chain conditional random field that admits only legal tag sequences."""

import torch
from torch import Tensor, nn

_ILLEGAL_SCORE = -1e4


class CRF(nn.Module):
    """A constrained CRF. `legal` has a row and a column per tag, and one more for start and end."""

    legal: Tensor

    def __init__(self, legal: Tensor) -> None:
        super().__init__()
        self.register_buffer("legal", legal, persistent=False)
        self.weights = nn.Parameter(torch.zeros(legal.shape))

    def get_transitions(self) -> Tensor:
        """Return the transition scores, with illegal transitions masked."""
        return self.weights.masked_fill(~self.legal, _ILLEGAL_SCORE)

    def forward(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Return the negative log-likelihood (batch) of `tags` under (batch, width, tags)."""
        transitions = self.get_transitions()
        scores = scores.to(transitions.dtype)
        start, steps, end = transitions[-1, :-1], transitions[:-1, :-1], transitions[:-1, -1]
        last_tags = tags.gather(1, mask.sum(dim=1, keepdim=True) - 1)[:, 0]
        gold_scores = (
            start[tags[:, 0]]
            + (scores.gather(2, tags[..., None])[..., 0] * mask).sum(dim=1)
            + (steps[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(dim=1)
            + end[last_tags]
        )
        alphas = start + scores[:, 0]
        for emissions, is_token in zip(scores.unbind(1)[1:], mask.unbind(1)[1:], strict=True):
            next_alphas = (alphas[:, :, None] + steps).logsumexp(dim=1) + emissions
            alphas = torch.where(is_token[:, None], next_alphas, alphas)
        return (alphas + end).logsumexp(dim=1) - gold_scores
