"""DTDA: Su, Ouyang and Yu (2019), aspect-level sentiment with dependency tree and distance
attention.

Departures: checkpoints are chosen on development data, padding is masked, long sentences are
read whole, and dropout acts on the BiGRUs' inputs and on r_a and r_s. By default the network is
smaller and more regularised, weights are an EMA, and batch normalisation is off, as development
data prefers. The linear distance enters before the sentence's BiGRU, so aspects can share that
encoding only when `linear_distance` is off.
"""

from typing import ClassVar, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction
from plaudit.models.aspect_model import AspectModel, AspectSettings, list_positions
from plaudit.models.batches import Batch, Features
from plaudit.models.layers.masks import (
    MaskedBatchNorm,
    gather_positions,
    masked_mean,
    masked_softmax,
    measure_distances,
)
from plaudit.models.layers.recurrent import Recurrent
from plaudit.models.vocabulary import Vocabulary
from plaudit.tasks.base import Example
from plaudit.text.trees import Tree

_MAX_DISTANCE = 100


class DTDASettings(AspectSettings):
    """The settings of `dtda`."""

    hidden: Count = 100
    position_size: Count = 50
    attention_size: Count = 200
    merge: Literal["sum", "mean"] = "sum"
    query: Literal["clause", "aspect", "average"] = "clause"
    linear_distance: bool = True
    tree_distance: bool = True
    batch_norm: bool = False
    dropout: Fraction = 0.5
    word_dropout: Fraction = 0.1
    averaging: Fraction = 0.995
    batch_size: Count = 48
    patience: Count = 6
    learning_rate: float = Field(0.002, gt=0)
    learning_rate_decay: float = Field(0.0004, ge=0)
    weight_decay: float = Field(1e-4, ge=0)

    PAPER: ClassVar[dict[str, object]] = {
        "hidden": 150,
        "attention_size": 300,
        "batch_norm": True,
        "patience": 10,
        "weight_decay": 1e-5,
    }


class _BiGRU(nn.Module):
    """Dropout, a bidirectional GRU and optional batch normalisation."""

    def __init__(self, input_size: int, settings: DTDASettings) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.recurrent = Recurrent(nn.GRU, input_size, settings.hidden)
        self.norm = MaskedBatchNorm(2 * settings.hidden) if settings.batch_norm else None

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.recurrent(self.dropout(inputs), mask)
        return self.norm.forward(states, mask) if self.norm else states


class DTDA(AspectModel):
    """BiGRUs whose attention is queried by the aspect's clause and weighted by tree distance."""

    Settings = DTDASettings
    settings: DTDASettings

    def __init__(self, settings: DTDASettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        input_size = word_size = vocabulary.vector_size
        state_size, size = 2 * settings.hidden, settings.attention_size
        if settings.linear_distance:
            self.positions = nn.Embedding(_MAX_DISTANCE + 1, settings.position_size)
            input_size += settings.position_size
        self.sentence_encoder = _BiGRU(input_size, settings)
        self.clause_encoder = None if settings.query == "average" else _BiGRU(word_size, settings)
        self.query = nn.Linear(state_size if self.clause_encoder else word_size, size)  # W1
        self.key = nn.Linear(state_size, size)  # W2
        self.residual = nn.Linear(input_size, state_size, bias=False)  # W3
        self.combine = nn.Linear(2 * state_size, size)  # W4 and W5
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(size, len(vocabulary.labels))  # W6

    def featurize(self, example: Example) -> Features:
        tree = Tree(example.heads)
        return super().featurize(example) | {
            "clauses": np.array([tree.find_subtree_span(span) for span in example.spans]),
            "tree_distances": np.array(
                [tree.compute_distances_to(last - 1) for _, last in example.spans]
            ),
        }

    def classify(self, batch: Batch) -> tuple[Tensor, Tensor]:
        vectors, sentence_mask = self.embed(batch)
        sentence_indices = torch.repeat_interleave(batch["rows"])
        inputs = words = vectors.index_select(0, sentence_indices)  # (aspects, n, size)
        mask = sentence_mask[sentence_indices]
        if self.settings.linear_distance:
            distances = measure_distances(batch["spans"], mask.shape[1]).clamp(max=_MAX_DISTANCE)
            inputs = torch.cat([words, self.positions(distances)], dim=-1)
            states = self.sentence_encoder(inputs, mask)
        else:
            states = self.sentence_encoder(vectors, sentence_mask).index_select(0, sentence_indices)

        weighted = states
        if self.settings.tree_distance:
            tree_distances = batch["tree_distances"].to(states.dtype)
            max_distances = tree_distances.amax(dim=1, keepdim=True).clamp(min=1)
            weighted = states * (1 - tree_distances / (2 * max_distances))[..., None]
        # Merging M's rows is linear, so the queries are merged before the product.
        scores = self._merge_queries(words, batch)[:, None] @ self.key(weighted).relu().mT
        attention = masked_softmax(scores / self.settings.attention_size**0.5, mask[:, None])
        # q (H + X W3) = q H + (q X) W3
        aspect = (attention @ states + self.residual(attention @ inputs))[:, 0]
        joined = torch.cat([aspect, masked_mean(states, mask)], dim=-1)
        return self.output(self.combine(self.dropout(joined)).relu()), attention[:, 0]

    def _merge_queries(self, words: Tensor, batch: Batch) -> Tensor:
        """Return the sum or mean of Q's rows, of shape (aspects, attention size)."""
        spans = batch["clauses" if self.settings.query == "clause" else "spans"]
        positions, mask = list_positions(spans)
        clause = gather_positions(words, positions)
        if self.clause_encoder is None:
            averaged: Tensor = self.query(masked_mean(clause, mask))
            return averaged.relu()
        mean = masked_mean(self.query(self.clause_encoder(clause, mask)).relu(), mask)
        return mean * mask.sum(dim=1, keepdim=True) if self.settings.merge == "sum" else mean
