"""A small, untrained BERT whose vocabulary holds the starter data's frequent words."""

import json
import re
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from string import ascii_lowercase, digits, punctuation

_STARTER_DIRECTORY = Path(__file__).parent.parent / "data" / "starter"


@cache
def _write_encoder(layers):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    lines = (
        line
        for path in _STARTER_DIRECTORY.glob("*.jsonl")
        for line in path.read_bytes().splitlines()
    )
    text = " ".join(sorted(json.loads(line).get("text", "") for line in lines)).lower()
    words = [word for word, _ in Counter(re.findall(r"[a-z]{2,}|[一-鿿]", text)).most_common(3000)]
    characters = ascii_lowercase + digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *punctuation, *words]
    tokens += [f"##{character}" for character in characters]
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=layers,
        num_attention_heads=2,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
        initializer_range=0.1,
    )
    temporary_directory = tempfile.TemporaryDirectory(prefix="tiny-encoder-")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        BertModel(config).save_pretrained(temporary_directory.name)
    vocabulary = {token: index for index, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary).save_pretrained(temporary_directory.name)
    return temporary_directory


def get_tiny_encoder(layers=2):
    """Return the encoder's directory, which exists until this process exits."""
    return _write_encoder(layers).name
