"""Smooth an encoder's activation outliers before int8 quantisation.

A few channels can be many times larger than the rest. They would set each token's quantisation
scale, and leave one or two bits for the other channels. As in SmoothQuant (Xiao et al., 2023), part
of their magnitude moves into the weights. As in QuaRot (Ashkboos et al., 2024), a block Hadamard
rotation of activations and weights spreads the remainder. Neither changes the result in exact
arithmetic.
"""

from functools import cache, partial
from math import gcd

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from plaudit.models.layers.pretrained import Encoder

# Outlier channels do not depend on the input, so tokens spread over the vocabulary reveal them.
_CALIBRATION_TOKENS = 32
_OUTLIER_RATIO = 20
# A base-size encoder gains the most, and beside its products the rotation costs little.
_BASE_HIDDEN_SIZE = 768
_ROTATION_BLOCK_SIZE = 64


def needs_outlier_smoothing(encoder: Encoder) -> bool:
    """Return whether the encoder is at least base-size, or most of its layers read an outlier."""
    if encoder.size >= _BASE_HIDDEN_SIZE:
        return True
    layer_ratios = _measure_channels(encoder).values()
    peaks = [ratios.max() for ratios in layer_ratios if len(ratios) == encoder.size]
    return 2 * sum(bool(peak > _OUTLIER_RATIO) for peak in peaks) > len(peaks)


@torch.no_grad()
def smooth_outliers(encoder: Encoder) -> None:
    """Apply SmoothQuant and the rotation in place. Pass a copy: the new weights need hooks."""
    for layer, ratios in _measure_channels(encoder).items():
        rotation = _create_rotation(gcd(layer.in_features, _ROTATION_BLOCK_SIZE))
        layer.weight.copy_(_rotate(layer.weight * ratios.sqrt(), rotation))
        layer.register_forward_pre_hook(partial(_transform_input, ratios.rsqrt(), rotation))


@torch.no_grad()
def _measure_channels(encoder: Encoder) -> dict[nn.Linear, Tensor]:
    """Return, for each linear layer, each input channel's norm divided by the median norm."""
    layer_ratios: dict[nn.Linear, Tensor] = {}

    def record_ratios(layer: nn.Linear, inputs: tuple[Tensor, ...]) -> None:
        norms = inputs[0].flatten(0, -2).norm(dim=0)
        # A layer may run several times, as in ALBERT and DeBERTa.
        ratios = norms / norms.median().clamp(min=1e-6)
        layer_ratios[layer] = ratios.clamp(min=layer_ratios.get(layer, 1))

    layers = (module for module in encoder.modules() if isinstance(module, nn.Linear))
    hooks = [layer.register_forward_pre_hook(record_ratios) for layer in layers]
    max_token_id = encoder.network.config.vocab_size - 1
    encoder.eval()(torch.linspace(0, max_token_id, _CALIBRATION_TOKENS).long()[None], None)
    for hook in hooks:
        hook.remove()
    return layer_ratios


@cache
def _create_rotation(size: int) -> Tensor:
    """Return an orthogonal Hadamard matrix. Layers share it, which exempts it from quantisation."""
    return torch.tensor(hadamard(size) / size**0.5, dtype=torch.float32)


def _rotate(values: Tensor, rotation: Tensor) -> Tensor:
    return (values.reshape(-1, len(rotation)) @ rotation).view_as(values)


def _transform_input(
    factors: Tensor, rotation: Tensor, _: nn.Linear, inputs: tuple[Tensor, ...]
) -> Tensor:
    return _rotate(inputs[0] * factors, rotation)
