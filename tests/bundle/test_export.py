"""Export encoders with activation outliers, such as those of RoBERTa."""

from copy import deepcopy

import numpy as np
import onnxruntime
import pytest
import torch

from plaudit.bundle.export import export_graph
from plaudit.bundle.manifest import GRAPH_FILE, Bundle
from plaudit.bundle.weights import load_model
from plaudit.models.layers.outliers import needs_outlier_smoothing, smooth_outliers
from plaudit.models.layers.pretrained import Encoder

INPUT_IDS = torch.randint(5, 200, (4, 20), generator=torch.Generator().manual_seed(0))


@pytest.fixture
def model(onepass):
    return load_model(Bundle.open(onepass)).float().requires_grad_(False)


def compute_logits(model):
    return torch.cat(model(INPUT_IDS), dim=-1)


def make_encoder(model_type, size=48, **config):
    sizes = {"vocab_size": 200, "hidden_size": size, "intermediate_size": 64}
    encoder = Encoder({"model_type": model_type, "num_hidden_layers": 2} | sizes | config)
    return encoder.requires_grad_(False)


def add_outlier(encoder):
    """Channel 0 becomes large. No layer reads it, and the others keep their size."""
    first, *later = (
        module for module in encoder.modules() if isinstance(module, torch.nn.LayerNorm)
    )
    first.bias[0] = 200
    for norm in later:
        norm.weight *= 200 / encoder.size**0.5
        norm.bias += norm.weight / encoder.size**0.5
        norm.weight[0], norm.bias[0] = 0, 200
    later[-1].bias[0] = 0
    for layer in encoder.modules():
        if isinstance(layer, torch.nn.Linear) and layer.in_features == encoder.size:
            layer.weight[:, 0] = 0


def test_quantised_graph_keeps_precision_despite_outlier(model, tmp_path):
    add_outlier(model.encoder)
    expected, weights = compute_logits(model), deepcopy(model.state_dict())
    export_graph(model, tmp_path)
    session = onnxruntime.InferenceSession(tmp_path / GRAPH_FILE)
    scores, single_row_scores = (
        np.concatenate(session.run(None, {"pieces": input_ids.numpy()}), axis=-1)
        for input_ids in (INPUT_IDS, INPUT_IDS[:1])
    )
    assert (single_row_scores == scores[:1]).all()
    assert (torch.from_numpy(scores) - expected).abs().mean() < 0.03 * expected.std()
    torch.testing.assert_close(model.state_dict(), weights, rtol=0, atol=0)


def test_smoothing_preserves_float_logits(model):
    add_outlier(model.encoder)
    expected = compute_logits(model)
    smooth_outliers(model.encoder)
    torch.testing.assert_close(compute_logits(model), expected, rtol=0, atol=1e-3 * expected.std())


def test_rotation_spreads_weight_outlier(model):
    layer = model.encoder.network.encoder.layer[0].output.dense
    layer.weight[:, 0] = 100 * layer.weight.abs().max()
    smooth_outliers(model.encoder)
    magnitudes = layer.weight.abs()
    assert (magnitudes > magnitudes.amax(dim=1, keepdim=True) / 2).sum(dim=1).min() >= 16


@pytest.mark.parametrize(("size", "expected"), [(384, False), (768, True)])
def test_without_outliers_only_base_size_encoder_is_smoothed(size, expected):
    assert needs_outlier_smoothing(make_encoder("bert", size)) is expected


def test_outlier_in_few_layers_is_not_smoothed():
    encoder = make_encoder("bert")
    encoder.network.encoder.layer[-1].attention.output.LayerNorm.bias[0] = 200
    assert not needs_outlier_smoothing(encoder)


def test_outlier_is_detected_with_relative_attention():
    shared = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["c2p", "p2c"]}
    encoder = make_encoder("deberta-v2", **shared)
    assert not needs_outlier_smoothing(encoder)
    add_outlier(encoder)
    assert needs_outlier_smoothing(encoder)


def test_encoder_that_always_calls_pooler_runs():
    assert make_encoder("layoutlm")(INPUT_IDS, None).shape == (*INPUT_IDS.shape, 48)
