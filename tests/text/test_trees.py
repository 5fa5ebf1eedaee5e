from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.errors import PlauditError
from plaudit.text.trees import Tree


@st.composite
def draw_forest(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = {token: draw(st.sampled_from([-1, *order[:i]])) for i, token in enumerate(order)}
    return [heads[token] for token in sorted(heads)]


def compute_bfs_distances(edges, start):
    distances, queue = {start: 0}, deque([start])
    while queue:
        node = queue.popleft()
        for source, target in edges:
            if source == node and target not in distances:
                distances[target] = distances[node] + 1
                queue.append(target)
    return distances


@given(draw_forest())
def test_distances_equal_a_breadth_first_search(heads):
    edges = [edge for pair in enumerate(heads) for edge in (pair, pair[::-1])]
    for token in range(len(heads)):
        expected = compute_bfs_distances(edges, token)
        assert Tree(heads).compute_distances_to(token).tolist() == [
            expected[i] for i in range(len(heads))
        ]


@given(draw_forest(), st.data())
def test_subtree_span_contains_every_descendant(heads, data):
    first = data.draw(st.integers(0, len(heads) - 1))
    last = data.draw(st.integers(first + 1, len(heads)))
    edges = [(head, token) for token, head in enumerate(heads)]
    descendants = [
        node for token in range(first, last) for node in compute_bfs_distances(edges, token)
    ]
    assert Tree(heads).find_subtree_span((first, last)) == (min(descendants), max(descendants) + 1)


def test_cycle_is_rejected():
    with pytest.raises(PlauditError, match="cycle"):
        Tree([1, 2, 1])
