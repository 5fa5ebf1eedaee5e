"""Collate examples into batches of named, padded tensors."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from plaudit.tasks.base import Array

Features = dict[str, Array]
"""An example's arrays. The first axis has one row, or one for each aspect."""
Batch = dict[str, Tensor]


def collate_batch(features: Sequence[Features], device: torch.device) -> Batch:
    """Concatenate each field along its first axis, and pad a second axis with zeros."""
    arrays = {name: _concatenate([example[name] for example in features]) for name in features[0]}
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def _concatenate(arrays: list[Array]) -> Array:
    if arrays[0].ndim == 1:
        return np.concatenate(arrays)
    shape = sum(map(len, arrays)), max(array.shape[1] for array in arrays)
    padded, row = np.zeros(shape, arrays[0].dtype), 0
    for array in arrays:
        padded[row : row + len(array), : array.shape[1]] = array
        row += len(array)
    return padded


def group_by_budget(order: Array, costs: Array, budget: int) -> list[Array]:
    """Split the indices `order` into consecutive groups whose `costs` sum to about `budget`."""
    offsets = np.cumsum(costs[order]) - costs[order]
    return np.split(order, np.flatnonzero(np.diff(offsets // budget)) + 1) if len(order) else []


def limit_attention_area(
    batches: Iterable[Array], lengths: Array, max_area: int | None
) -> list[Array]:
    """Halve each batch until its rows times its longest length squared is at most `max_area`."""
    limited = []
    for batch in batches:
        if max_area and len(batch) > 1 and len(batch) * int(lengths[batch].max()) ** 2 > max_area:
            limited += limit_attention_area(np.array_split(batch, 2), lengths, max_area)
        else:
            limited.append(batch)
    return limited
