"""Bi-SGRU-Attention: Chen, Gao, Chen and Yu, sentiment of documents with a sliced bidirectional
GRU and attention.

Departures: checkpoints are chosen on development data, weights are an EMA, and padding comes
last and is masked. A document longer than one window is read whole: its windows' logits are
averaged by their token counts. Slices that hold only padding are never computed.
"""

from typing import ClassVar, Self

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction
from plaudit.models.base import Classifier
from plaudit.models.batches import Batch, Features
from plaudit.models.layers.attention import AttentionPool
from plaudit.models.layers.masks import mask_lengths, pad_rows
from plaudit.models.layers.recurrent import Recurrent
from plaudit.models.vocabulary import Vocabulary
from plaudit.models.word_model import WordModel, WordSettings
from plaudit.tasks.base import Example


class SlicedGRUSettings(WordSettings):
    """The settings of `sliced-gru`. A window has `ways ** levels` slices."""

    hidden: Count = 50
    ways: int = Field(8, ge=2)
    levels: int = Field(2, ge=0, le=20)
    window: Count = 512
    truncate: bool = False
    bidirectional: bool = True
    attention: bool = True
    dropout: Fraction = 0.3
    word_dropout: Fraction = 0.1
    tune_vectors: bool = True
    learning_rate: float = Field(0.002, gt=0)
    epochs: Count = 20
    patience: Count = 2

    PAPER: ClassVar[dict[str, object]] = {
        "truncate": True,
        "dropout": 0.2,
        "epochs": 10,
        "patience": 10,
    }

    @model_validator(mode="after")
    def _require_divisible_window(self) -> Self:
        if self.window % (slices := self.ways**self.levels):
            raise ValueError(
                f"`window` is {self.window}, but must be a multiple of the {slices} slices that "
                "`ways` and `levels` give"
            )
        return self


class SlicedGRU(WordModel, Classifier):
    """A hierarchy of GRUs over slices. A batch holds all its words in one unpadded row."""

    Settings = SlicedGRUSettings
    settings: SlicedGRUSettings
    tasks = ("document",)
    tokens_per_batch = 4_096

    def __init__(self, settings: SlicedGRUSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)

        def create_gru(input_size: int) -> Recurrent:
            return Recurrent(
                nn.GRU, input_size, settings.hidden, bidirectional=settings.bidirectional
            )

        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = create_gru(vocabulary.vector_size)
        size = self.encoder.size
        self.pool = AttentionPool(size) if settings.attention else None
        self.levels = nn.ModuleList(create_gru(size) for _ in range(settings.levels))
        self.output = nn.Linear(size, len(vocabulary.labels))

    def featurize(self, example: Example) -> Features:
        max_length = self.settings.window if self.settings.truncate else None
        ids = self.look_up_words(example.words[:max_length])
        return {"words": ids, "lengths": np.array([len(ids)]), "rows": np.array([1])}

    def classify(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        settings = self.settings
        window_lengths, window_counts = _split_lengths(batch["lengths"], settings.window)
        slice_length = settings.window // settings.ways**settings.levels
        lengths, counts = _split_lengths(window_lengths, slice_length)
        words, mask = pad_rows(batch["words"], lengths)  # (slices, slice length)
        vectors = self.dropout(self.embedding(words, self.dtype))
        if self.pool:
            states, weights = self.pool(self.encoder(vectors, mask), mask)  # (slices, size)
            attention = weights[mask][None]
        else:
            states, attention = self.encoder.summarize(vectors, mask), None
        for level in self.levels:
            assert isinstance(level, Recurrent)
            lengths, counts = _split_lengths(counts, settings.ways)
            states = level.summarize(*pad_rows(states, lengths))  # last level: (windows, size)
        document_indices = torch.repeat_interleave(window_counts)
        fractions = window_lengths.to(self.dtype) / batch["lengths"][document_indices]
        logits = self.output(self.dropout(states)) * fractions[:, None]
        totals = logits.new_zeros(len(window_counts), logits.shape[1])  # (documents, labels)
        return totals.index_add(0, document_indices, logits), attention


def _split_lengths(lengths: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Split sequences into chunks of at most `size`. Return chunk lengths and counts."""
    counts = (lengths + size - 1) // size
    starts = size * torch.arange(int(counts.max()), device=lengths.device)
    return (lengths[:, None] - starts).clamp(max=size)[mask_lengths(counts, len(starts))], counts
