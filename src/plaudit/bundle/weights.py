"""Save and load a PyTorch model's weights and vocabulary."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch.overrides import TorchFunctionMode

from plaudit.bundle.manifest import VOCABULARY_FILE, Bundle
from plaudit.io.files import write_json
from plaudit.models import get_model_class
from plaudit.models.base import Model

_WEIGHTS_FILE = "weights.safetensors"
_ALLOCATORS = torch.empty, torch.zeros, torch.ones, torch.arange
_UNSAVED_ELEMENTS = 2**25  # allowance for tensors that are not in the weights file
_MIN_TENSOR_ELEMENTS = 1_000  # so that a huge number of tiny layers exceeds the limit too
# Module attributes that bundle format 2 renamed.
_FORMAT_1_NAMES = {"ahead": "forward_rnn", "behind": "backward_rnn", "speller": "character_encoder"}


def save_model(model: Model, directory: Path) -> None:
    """Write the model's weights and vocabulary to `directory`."""
    # `save_file` would leave the weights readable by their owner alone.
    (directory / _WEIGHTS_FILE).write_bytes(save(model.state_dict()))
    write_json(directory / VOCABULARY_FILE, asdict(model.vocabulary))


def read_weights(bundle: Bundle) -> dict[str, torch.Tensor]:
    """Return the bundle's state dict, with the keys of the current bundle format."""
    renames = _FORMAT_1_NAMES if bundle.manifest.format == 1 else {}
    return {
        ".".join(renames.get(name, name) for name in key.split(".")): tensor
        for key, tensor in load_file(bundle.get_path(_WEIGHTS_FILE)).items()
    }


class AllocationLimit(TorchFunctionMode):
    """A context that limits tensor allocations to about twice the size of `weights`.

    Without it, the settings in an untrusted manifest could request all of a machine's memory.
    """

    def __init__(self, weights: dict[str, torch.Tensor]) -> None:
        super().__init__()
        self._remaining_elements = _UNSAVED_ELEMENTS + 2 * sum(map(torch.numel, weights.values()))

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in _ALLOCATORS:
            element_count = func(*args, **kwargs | {"device": "meta"}).numel()
            self._remaining_elements -= max(element_count, _MIN_TENSOR_ELEMENTS)
            if self._remaining_elements < 0:
                raise ValueError("it is far larger than its weights")
        return func(*args, **kwargs)


def load_model(bundle: Bundle) -> Model:
    """Build the bundle's model, load its weights, and freeze it for inference."""
    manifest = bundle.manifest
    with bundle.handle_load_errors():
        model_class = get_model_class(manifest.model)
        settings = model_class.Settings.model_validate(manifest.settings)
        weights = read_weights(bundle)
        # Loading must not disturb the caller's seed.
        with torch.random.fork_rng(devices=[]), AllocationLimit(weights):
            model = model_class(settings, bundle.read_vocabulary())
        model.load_state_dict(weights)
        if manifest.task not in model.tasks or (model.reads_trees and not manifest.parser):
            raise ValueError("its task or parser does not match the model")
    return model.freeze()
