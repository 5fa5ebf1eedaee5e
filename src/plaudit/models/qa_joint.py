"""An, Shen, Li and Lee (2019), question-answer sentiment by joint learning with ordinary reviews.

The main network matches question and answer by gated attention in both directions. A shared network
reads the pair as one text, and also classifies reviews as positive or negative.

Departures: checkpoints are chosen on development data by the mean of accuracy and macro-F1, weights
are an EMA, unknown words are zero, and the attention score has no recurrent term.
"""

from typing import ClassVar, Literal, Self

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction
from plaudit.models.base import Classifier, MultiTaskModel
from plaudit.models.batches import Batch, Features
from plaudit.models.layers.attention import Attention, AttentionPool
from plaudit.models.layers.recurrent import Recurrent
from plaudit.models.vocabulary import Vocabulary
from plaudit.models.word_model import WordModel, WordSettings
from plaudit.tasks.base import Example

_OTHER_SIDE = {"question": "answer", "answer": "question"}


class JointSettings(WordSettings):
    """The settings of `qa-joint`."""

    hidden: Count = 64
    gated: Literal["both", "question", "answer", "none"] = "both"
    shared: Literal["attention", "bilstm", "lstm", "none"] = "attention"
    auxiliary_weight: float = Field(1.0, ge=0)
    dropout: Fraction = 0.3
    word_dropout: Fraction = 0.1
    tune_vectors: bool = True
    batch_size: Count = 64
    learning_rate: float = Field(0.003, gt=0)
    patience: Count = 3

    PAPER: ClassVar[dict[str, object]] = {"hidden": 128, "dropout": 0.2, "patience": 5}

    @model_validator(mode="after")
    def _require_one_network(self) -> Self:
        if self.gated == self.shared == "none":
            raise ValueError("`gated` and `shared` cannot both be none")
        return self


class _GatedMatch(nn.Module):
    """Encodes the question conditioned on the answer, or the reverse, by gated attention."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.attention = Attention(2 * hidden, hidden)
        self.gate = nn.Linear(4 * hidden, 4 * hidden, bias=False)
        self.reader = Recurrent(nn.LSTM, 4 * hidden, hidden, bidirectional=False)

    def forward(
        self, states: Tensor, mask: Tensor, other_states: Tensor, other_mask: Tensor
    ) -> Tensor:
        """Map `states` (batch, n, 2h) and `other_states` (batch, m, 2h) to (batch, h)."""
        context = self.attention(states, other_states, other_mask) @ other_states
        joined = torch.cat([states, context], dim=-1)  # (batch, n, 4h)
        return self.reader.summarize(self.gate(joined).sigmoid() * joined, mask)


class JointQA(WordModel, Classifier, MultiTaskModel):
    """Gated question-answer matching, plus an LSTM that is shared with an auxiliary task."""

    Settings = JointSettings
    settings: JointSettings
    tasks = ("qa",)
    max_area = 1_000_000

    def __init__(self, settings: JointSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        input_size, hidden = vocabulary.vector_size, settings.hidden
        sides = [side for side in _OTHER_SIDE if settings.gated in (side, "both")]
        self.dropout = nn.Dropout(settings.dropout)
        self.encoders = nn.ModuleDict(
            {side: Recurrent(nn.LSTM, input_size, hidden) for side in _OTHER_SIDE if sides}
        )
        self.matches = nn.ModuleDict({side: _GatedMatch(hidden) for side in sides})
        size = hidden * len(sides)
        if settings.shared != "none":
            bidirectional = settings.shared != "lstm"
            self.shared = Recurrent(nn.LSTM, input_size, hidden, bidirectional)
            self.pool = AttentionPool(self.shared.size) if settings.shared == "attention" else None
            size += self.shared.size
        if self.uses_auxiliary(settings):
            self.review_output = nn.Linear(self.shared.size, 1)
        self.output = nn.Linear(size, len(vocabulary.labels))

    @staticmethod
    def uses_auxiliary(settings: JointSettings) -> bool:
        return settings.auxiliary_weight > 0 and settings.shared != "none"

    def featurize(self, example: Example) -> Features:
        question, answer = self.look_up_words(example.question), self.look_up_words(example.words)
        pair = np.concatenate([question, answer])
        features = self.featurize_sequences(question=question, answer=answer, pair=pair)
        return features | {"rows": np.array([1])}

    def featurize_auxiliary(self, example: Example) -> Features:
        features = self.featurize_sequences(review=self.look_up_words(example.words))
        return features | {"is_positive": np.array([example.labels == ("positive",)])}

    def classify(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        states = {}
        for side, encoder in self.encoders.items():
            vectors, mask = self.embed(batch, side)
            states[side] = encoder(self.dropout(vectors), mask), mask
        pooled_states = [
            match(*states[side], *states[_OTHER_SIDE[side]]) for side, match in self.matches.items()
        ]
        attention = None
        if self.settings.shared != "none":
            pair, attention = self._encode_shared(batch, "pair")
            pooled_states.append(pair)
        return self.output(self.dropout(torch.cat(pooled_states, dim=-1))), attention

    def compute_loss(self, batch: Batch) -> Tensor:
        loss = super().compute_loss(batch)
        if not self.uses_auxiliary(self.settings):
            return loss
        logits = self.review_output(self.dropout(self._encode_shared(batch, "review")[0]))[:, 0]
        is_positive = batch["is_positive"].to(loss.dtype)
        review_loss = nn.functional.binary_cross_entropy_with_logits(logits, is_positive)
        return loss + self.settings.auxiliary_weight * review_loss

    def _encode_shared(self, batch: Batch, name: str) -> tuple[Tensor, Tensor | None]:
        """Return the shared network's encoding (batch, size) of a field, and its attention."""
        vectors, mask = self.embed(batch, name)
        if self.pool is None:
            return self.shared.summarize(self.dropout(vectors), mask), None
        return self.pool.forward(self.shared(self.dropout(vectors), mask), mask)
