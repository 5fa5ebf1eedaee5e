"""Convert an encoder's windows to batch fields, and its subword states back to words."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from plaudit.models.batches import Batch, Features
from plaudit.models.layers.masks import mask_lengths, pad_rows
from plaudit.text.subwords import Window


def featurize_windows(windows: Sequence[Window]) -> Features:
    """Pad one example's windows to (windows, longest), and mark each word's first subword token."""
    lengths = np.array([len(token_ids) for token_ids, _ in windows])
    input_ids = np.zeros((len(windows), lengths.max()), dtype=np.int64)
    is_word_start = np.zeros(input_ids.shape, dtype=bool)
    for row, (token_ids, word_starts) in enumerate(windows):
        input_ids[row, : len(token_ids)], is_word_start[row, word_starts] = token_ids, True
    return {
        "input_ids": input_ids,
        "window_lengths": lengths,
        "is_word_start": is_word_start,
        "word_counts": np.array([is_word_start.sum()]),
    }


def get_encoder_inputs(batch: Batch) -> tuple[Tensor, Tensor]:
    """Return the batch's `input_ids` (windows, n) and their attention mask."""
    return batch["input_ids"], mask_lengths(batch["window_lengths"], batch["input_ids"].shape[1])


def gather_word_states(states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """Select first subword tokens: (windows, n, size) -> (examples, words, size) and a mask."""
    return pad_rows(states[batch["is_word_start"]], batch["word_counts"])
