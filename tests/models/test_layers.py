import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torch.testing import assert_close

from plaudit.models.layers.embedding import UNKNOWN_ID, WordEmbedding
from plaudit.models.layers.masks import (
    MaskedBatchNorm,
    mask_lengths,
    masked_mean,
    masked_softmax,
    measure_distances,
)
from plaudit.models.layers.recurrent import Recurrent

LENGTHS = torch.tensor([2, 5, 1])
MASK = mask_lengths(LENGTHS, 5)


@pytest.fixture
def inputs():
    """A batch whose padding holds noise."""
    torch.manual_seed(0)
    return torch.randn(3, 5, 4)


@pytest.mark.parametrize("cell", [nn.LSTM, nn.GRU])
def test_bidirectional_layer_equals_packed_sequences(cell, inputs):
    layer, reference = Recurrent(cell, 4, 3), cell(4, 3, batch_first=True, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in layer.backward_rnn.state_dict().items()}
    reference.load_state_dict(layer.forward_rnn.state_dict() | backward)

    states, final = reference(pack_padded_sequence(inputs, LENGTHS, True, enforce_sorted=False))

    assert_close(layer(inputs, MASK), pad_packed_sequence(states, batch_first=True)[0])
    forward, backward = final[0] if cell is nn.LSTM else final
    assert_close(layer.summarize(inputs, MASK), torch.cat([forward, backward], dim=1))


def test_softmax_and_mean_exclude_padding(inputs):
    weights, means = masked_softmax(inputs[..., 0], MASK), masked_mean(inputs, MASK)
    assert not weights[~MASK].any()
    for row, length in enumerate(LENGTHS):
        assert_close(weights[row, :length], inputs[row, :length, 0].softmax(dim=0))
        assert_close(means[row], inputs[row, :length].mean(dim=0))


def test_batch_norm_statistics_exclude_padding(inputs):
    layer, reference = MaskedBatchNorm(4), nn.BatchNorm1d(4)
    normalized = layer(inputs, MASK)
    assert_close(normalized[MASK], reference(inputs[MASK]))
    assert not normalized[~MASK].any()
    assert_close(layer.running_mean, reference.running_mean)
    assert_close(layer.running_var, reference.running_var)


def test_distances_are_unsigned_and_zero_inside_span():
    distances = measure_distances(torch.tensor([[2, 4], [0, 1]]), 6)
    assert distances.tolist() == [[2, 1, 0, 0, 1, 2], [0, 1, 2, 3, 4, 5]]


def test_only_training_words_receive_gradients():
    layer = WordEmbedding(word_count=5, size=2, tuned_count=3, word_dropout=0)
    layer(torch.tensor([[UNKNOWN_ID, 2, 3, 4]]), torch.float32).sum().backward()
    assert layer.learned.grad[:, 0].tolist() == [0, 0, 1]


def test_word_dropout_applies_in_training_only():
    torch.manual_seed(0)
    layer, ids = (
        WordEmbedding(word_count=2, size=1, tuned_count=0, word_dropout=0.25),
        torch.ones(1, 2000),
    )
    layer.fixed[1] = 1
    assert layer(ids.long(), torch.float32).mean() == pytest.approx(0.75, abs=0.05)
    assert layer.eval()(ids.long(), torch.float32).mean() == 1
