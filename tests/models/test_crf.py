"""Compare the CRF's loss and decoder with an enumeration of all tag sequences."""

import re
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from plaudit.models.layers.crf import CRF
from plaudit.models.layers.masks import mask_lengths
from plaudit.tasks.tags import LEGAL_TRANSITIONS, TAGS, decode_viterbi

LENGTHS = [5, 1, 3, 2]
BOUNDARY_TAG = len(TAGS)


def score_every_legal_path(emissions, transitions):
    return {
        path: sum(emissions[step, tag] for step, tag in enumerate(path))
        + sum(transitions[pair] for pair in pairwise((BOUNDARY_TAG, *path, BOUNDARY_TAG)))
        for path in product(range(len(TAGS)), repeat=len(emissions))
        if re.fullmatch("(O|S|BM*E)*", "".join(TAGS[tag] for tag in path))
    }


@pytest.fixture(params=range(5))
def case(request):
    """Scores with noise in the padding, transitions, and each row's legal paths."""
    rng = np.random.default_rng(request.param)
    scores = 3 * rng.normal(size=(len(LENGTHS), max(LENGTHS), len(TAGS)))
    transitions = rng.normal(size=LEGAL_TRANSITIONS.shape)
    paths = [
        score_every_legal_path(row[:length], transitions)
        for row, length in zip(scores, LENGTHS, strict=True)
    ]
    return scores, transitions, paths


def test_loss_is_negative_log_likelihood_over_legal_paths(case):
    scores, transitions, paths = case
    crf = CRF(torch.from_numpy(LEGAL_TRANSITIONS))
    crf.weights.data = torch.from_numpy(transitions)
    gold = [list(row)[len(row) // 2] for row in paths]
    tags = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, gold)), batch_first=True)

    losses = crf(torch.from_numpy(scores), tags, mask_lengths(torch.tensor(LENGTHS), max(LENGTHS)))

    assert losses.tolist() == pytest.approx(
        [
            np.logaddexp.reduce(list(row.values())) - row[path]
            for row, path in zip(paths, gold, strict=True)
        ]
    )


def test_viterbi_finds_best_legal_path(case):
    scores, transitions, paths = case
    decoded = decode_viterbi(scores, np.array(LENGTHS), transitions)
    assert list(map(tuple, decoded)) == [max(row, key=row.get) for row in paths]


def test_viterbi_rejects_illegal_path_with_huge_score():
    scores = np.zeros((1, 4, len(TAGS)))
    scores[..., TAGS.index("M")] = 1e9
    (decoded,) = decode_viterbi(scores, np.array([4]), np.zeros(LEGAL_TRANSITIONS.shape))
    assert "".join(TAGS[tag] for tag in decoded) == "BMME"
