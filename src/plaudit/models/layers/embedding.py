"""The word embedding layer."""

import torch
from torch import Tensor, nn

UNKNOWN_ID = 0
"""The id of padding and of words without a vector."""


class WordEmbedding(nn.Module):
    """A frozen table, plus learned offsets for the first `tuned_count` ids.

    Only training words receive a gradient. They have the lowest ids, so the optimiser skips the
    many rows that are kept for inference.
    """

    fixed: Tensor

    def __init__(self, word_count: int, size: int, tuned_count: int, word_dropout: float) -> None:
        super().__init__()
        self.word_dropout = word_dropout
        self.register_buffer("fixed", torch.zeros(word_count, size, dtype=torch.float16))
        self.learned = nn.Parameter(torch.zeros(tuned_count, size)) if tuned_count else None

    def forward(self, ids: Tensor, dtype: torch.dtype) -> Tensor:
        """Map `ids` (...) to vectors (..., size), with word dropout in training."""
        if self.training and self.word_dropout:
            is_dropped = torch.rand(ids.shape, device=ids.device) < self.word_dropout
            ids = ids.masked_fill(is_dropped, UNKNOWN_ID)
        vectors = self.fixed[ids].to(dtype)
        if self.learned is None:
            return vectors
        tuned_ids = ids.masked_fill(ids >= len(self.learned), UNKNOWN_ID)
        return vectors + nn.functional.embedding(tuned_ids, self.learned, padding_idx=UNKNOWN_ID)
