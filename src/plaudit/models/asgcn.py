"""ASGCN: Zhang, Li and Song, "Aspect-based Sentiment Classification with Aspect-specific Graph
Convolutional Networks", EMNLP 2019.

Departures: checkpoints are chosen on development data, and padding is masked. By default the
network is smaller and more regularised, and weights are an EMA. The equations are the paper's,
reordered so that a sentence's aspects share the BiLSTM and the first layer's product, and the last
layer computes only the aspect's rows.
"""

from typing import ClassVar, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction
from plaudit.models.aspect_model import AspectModel, AspectSettings, list_positions
from plaudit.models.batches import Batch, Features
from plaudit.models.layers.masks import gather_positions, masked_softmax, measure_distances
from plaudit.models.layers.recurrent import Recurrent
from plaudit.models.vocabulary import Vocabulary
from plaudit.tasks.base import Example


class ASGCNSettings(AspectSettings):
    """The settings of `asgcn`. `graph` is undirected (`dg`) or directed (`dt`)."""

    hidden: Count = 150
    layers: int = Field(2, ge=0)
    graph: Literal["dg", "dt"] = "dg"
    position_weights: bool = True
    aspect_mask: bool = True
    dropout: Fraction = 0.5
    word_dropout: Fraction = 0.1
    epochs: Count = 100
    patience: Count = 6
    learning_rate: float = Field(0.002, gt=0)
    weight_decay: float = Field(3e-4, ge=0)
    averaging: Fraction = 0.995

    PAPER: ClassVar[dict[str, object]] = {
        "hidden": 300,
        "dropout": 0.3,
        "patience": 5,
        "weight_decay": 1e-5,
    }


class ASGCN(AspectModel):
    """A BiLSTM, graph convolutions over the dependency tree, and retrieval-based attention."""

    Settings = ASGCNSettings
    settings: ASGCNSettings

    def __init__(self, settings: ASGCNSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        size = 2 * settings.hidden
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = Recurrent(nn.LSTM, vocabulary.vector_size, settings.hidden)
        self.layers = nn.ModuleList(
            nn.Linear(size, size, bias=False) for _ in range(settings.layers)
        )
        self.biases = nn.ParameterList(torch.zeros(size) for _ in range(settings.layers))
        self.output = nn.Linear(size, len(vocabulary.labels))
        for name, weight in self.named_parameters():
            if weight.ndim > 1 and not name.startswith("embedding."):
                nn.init.xavier_uniform_(weight)

    def featurize(self, example: Example) -> Features:
        return super().featurize(example) | {"heads": np.array([example.heads])}

    def classify(self, batch: Batch) -> tuple[Tensor, Tensor]:
        vectors, sentence_mask = self.embed(batch)
        sentence_states = self.encoder(self.dropout(vectors), sentence_mask)
        sentence_indices = torch.repeat_interleave(batch["rows"])
        states = sentence_states.index_select(0, sentence_indices)  # (aspects, n, 2h)
        mask = sentence_mask[sentence_indices]
        lengths = mask.sum(dim=1)
        # (aspects, n, n)
        adjacency = self._build_adjacency(batch["heads"], sentence_mask)[sentence_indices]
        if self.settings.position_weights:
            distances = measure_distances(batch["spans"], mask.shape[1]).to(adjacency.dtype)
            weights = (1 - distances / lengths[:, None]) * (distances > 0)
            adjacency = adjacency * weights[:, None]

        full_spans = torch.stack([torch.zeros_like(sentence_indices), lengths], dim=1)
        output_spans = batch["spans"] if self.settings.aspect_mask else full_spans
        positions, output_mask = list_positions(output_spans)
        hidden = states if self.layers else gather_positions(states, positions)
        for depth, (layer, bias) in enumerate(zip(self.layers, self.biases, strict=True)):
            if depth == len(self.layers) - 1:
                adjacency = gather_positions(adjacency, positions)
            if depth:
                messages = layer(adjacency @ hidden)
            else:  # project once per sentence, not once per aspect
                messages = adjacency @ layer(sentence_states).index_select(0, sentence_indices)
            hidden = (messages + bias).relu()

        query = (hidden * output_mask[..., None]).sum(dim=1, keepdim=True)  # (aspects, 1, 2h)
        attention = masked_softmax(query @ states.mT, mask[:, None])
        return self.output((attention @ states)[:, 0]), attention[:, 0]

    def _build_adjacency(self, heads: Tensor, mask: Tensor) -> Tensor:
        """Return A_ij / (deg_i + 1), of shape (sentences, n, n)."""
        positions = torch.arange(heads.shape[1], device=heads.device)
        edges = (heads[:, None] == positions[:, None]) | (positions == positions[:, None])
        if self.settings.graph == "dg":
            edges = edges | edges.mT
        adjacency = (edges & mask[:, None] & mask[..., None]).to(self.dtype)
        return adjacency / (adjacency.sum(dim=-1, keepdim=True) + 1)
