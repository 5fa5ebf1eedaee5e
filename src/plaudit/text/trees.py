"""Distances and subtrees in a dependency tree, given as each token's head (-1 for a root)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.records import Span


class Tree:
    """A dependency forest under one virtual root, whose edges count in distances."""

    def __init__(self, heads: Sequence[int]) -> None:
        # Row i marks token i and its ancestors, so its sum is the depth below the virtual root.
        self._ancestors = np.zeros((len(heads), len(heads)), dtype=np.int64)
        for token, ancestors in enumerate(self._ancestors):
            node = token
            while node >= 0:
                if ancestors[node]:
                    raise PlauditError(
                        f"The heads {list(heads)} form a cycle. Parse the text again."
                    )
                ancestors[node] = 1
                node = heads[node]

    def compute_distances_to(self, token: int) -> NDArray[np.int64]:
        """Return the number of edges between each token and `token`."""
        depths: NDArray[np.int64] = self._ancestors.sum(axis=1)
        common_depths = self._ancestors @ self._ancestors[token]
        return np.asarray(depths + depths[token] - 2 * common_depths)

    def find_subtree_span(self, span: Span) -> Span:
        """Return the shortest token span that contains the subtree of each token in `span`."""
        members = np.flatnonzero(self._ancestors[:, span[0] : span[1]].any(axis=1))
        return int(members[0]), int(members[-1]) + 1
