"""Load a pretrained transformer, and wrap it as a layer."""

import hashlib
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from inspect import signature
from os.path import expanduser
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from plaudit.config.telemetry import disable_telemetry
from plaudit.errors import PlauditError
from plaudit.io.files import hash_file

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pretrained:
    """A pretrained encoder's config.json, tokenizer.json and weights."""

    name: str
    """The hub name, or a directory's base name, because a bundle holds no path."""
    config: dict[str, Any]
    tokenizer: str
    weights: dict[str, Tensor]


class Encoder(nn.Module):
    """A transformer encoder. Token embeddings are frozen, since most never occur in training."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        auto_model = _import_transformers().AutoModel
        self.network = auto_model.from_config(_read_architecture(config), trust_remote_code=False)
        self.network.pooler = nn.Identity()
        self.network.get_input_embeddings().requires_grad_(False)
        self.size: int = self.network.config.hidden_size

    def load(self, pretrained: Pretrained) -> dict[str, str]:
        """Load the pretrained weights, and return their checksum for the bundle's manifest."""
        weights = {name: pretrained.weights[name] for name in self.network.state_dict()}
        self.network.load_state_dict(weights)
        digest = hashlib.sha256()
        for weight in weights.values():
            digest.update(weight.contiguous().numpy().data)
        return {"encoder": digest.hexdigest()}

    def forward(self, input_ids: Tensor, mask: Tensor | None) -> Tensor:
        """Map `input_ids` (windows, n) to hidden states (windows, n, size)."""
        states: Tensor = self.network(input_ids=input_ids, attention_mask=mask).last_hidden_state
        return states

    def count_layers_above(self, name: str) -> int:
        """Count the layers between the parameter `name` and the encoder's output."""
        match = re.search(r"\.layers?\.(\d+)\.", name)
        layer_count: int = self.network.config.num_hidden_layers
        if match:
            return layer_count - 1 - int(match[1])
        return layer_count if "embeddings" in name else 0


def _read_architecture(config: Mapping[str, Any]) -> Any:
    """Build a transformers config from a bundle's untrusted `config`.

    Custom kernels and nested models are excluded, because they could load code from the hub.
    """
    transformers = _import_transformers()
    config_class = transformers.CONFIG_MAPPING[config["model_type"]]
    if config_class.sub_configs or "vocab_size" not in signature(config_class).parameters:
        raise PlauditError(f"{config['model_type']} is not a BERT-style encoder. Change `encoder`.")
    safe_config = {key: value for key, value in config.items() if "implementation" not in key}
    return transformers.AutoConfig.for_model(**safe_config)


def fetch_pretrained(name: str, layers: int | None, window: int) -> Pretrained:
    """Load the encoder `name` from a directory, the Hugging Face cache or else the hub.

    `layers` keeps only that many of the lowest layers. `window` must fit its position embeddings.
    """
    try:
        try:
            network, tokenizer = _load_model_and_tokenizer(expanduser(name), local_files_only=True)
        except OSError:
            if Path(expanduser(name)).is_dir():
                raise
            log.info("Downloading the encoder %s.", name)
            network, tokenizer = _load_model_and_tokenizer(name, local_files_only=False)
        _verify_hub_cache(expanduser(name))
    except MemoryError:
        raise
    except Exception as error:  # those of the hub, safetensors and tokenizers share no base class
        cause = str(error).partition("\n")[0].rstrip(".")
        raise PlauditError(
            f"The encoder {name} cannot be loaded: {cause}. Set `encoder` to a model of the "
            "Hugging Face hub that this machine can reach, or to a directory with one. If its "
            "copy in the hub's cache (HF_HOME) is damaged, delete that."
        ) from None
    config = network.config
    if config.is_encoder_decoder or len(tokenizer("").input_ids) != 2:
        raise PlauditError(f"{name} is not a BERT-style encoder. Set `encoder` to one that is.")
    if window > (max_window := config.max_position_embeddings - 2):
        raise PlauditError(f"{name} needs a `window` of at most {max_window} tokens, not {window}.")
    if layers and layers > config.num_hidden_layers:
        raise PlauditError(f"{name} has {config.num_hidden_layers} layers. Set `layers` to fewer.")
    architecture = config.to_dict() | {"num_hidden_layers": layers or config.num_hidden_layers}
    if architecture.get("layer_types"):
        architecture["layer_types"] = architecture["layer_types"][:layers]
    del architecture["_name_or_path"]
    name = Path(name).name if Path(expanduser(name)).is_dir() else name
    tokenizer_json = tokenizer.backend_tokenizer.to_str()
    return Pretrained(name, architecture, tokenizer_json, network.state_dict())


def _load_model_and_tokenizer(name: str, *, local_files_only: bool) -> tuple[Any, Any]:
    transformers = _import_transformers()
    options = {"local_files_only": local_files_only, "trust_remote_code": False}
    network, loading_info = transformers.AutoModel.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True, **options
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    # transformers silently initialises missing weights at random, and invents an empty tokenizer.
    if missing := sorted(key for key in loading_info["missing_keys"] if "pooler" not in key):
        raise OSError(f"it lacks the weight {missing[0]}")
    if len(tokenizer) < 2 * len(tokenizer.all_special_tokens):
        raise OSError("it lacks its tokenizer's files")
    return network, tokenizer


def _verify_hub_cache(name: str) -> None:
    """Check each cached file against its blob name (SHA-256 or git id), which the hub does not."""
    config = _import_transformers().utils.cached_file(name, "config.json", local_files_only=True)
    for path in Path(config).parent.iterdir():
        # A blob may itself be a link, into a store that names its files in another way.
        blob = path.parent / path.readlink() if path.is_symlink() else path
        algorithm = {40: "sha1", 64: "sha256"}.get(len(blob.name))
        if algorithm and blob.parent.name == "blobs" and hash_file(blob) != blob.name:
            git_object = b"blob %d\0" % blob.stat().st_size + blob.read_bytes()
            if hashlib.new(algorithm, git_object).hexdigest() != blob.name:
                raise OSError(f"{path} fails its checksum")


def _import_transformers() -> Any:
    """Import transformers lazily, because that takes seconds, and silence its logging."""
    disable_telemetry()
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
