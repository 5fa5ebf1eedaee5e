"""A fine-tuned pretrained encoder that classifies documents and question-answer pairs.

It follows Devlin et al., "BERT", NAACL 2019. Departure: the logits are the mean over all words, not
those of [CLS], so a text can span several windows.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from torch import Tensor, nn

from plaudit.config.settings import Count
from plaudit.models.batches import Batch, Features, group_by_budget
from plaudit.models.encoder_model import EncoderModel, EncoderSettings, HeadOutput, sum_losses
from plaudit.models.layers.masks import masked_mean
from plaudit.models.vocabulary import Vocabulary
from plaudit.tasks.base import Example

# Training memory grows with text length, so PyTorch reads this many words from each end of a text.
# The exported ONNX graph reads all words.
_WORDS_PER_END = 400
_TOKENS_PER_MICRO_BATCH = 2_048


class DocumentSettings(EncoderSettings):
    """The settings of `encoder`."""

    task: Literal["document", "qa"] | None = None
    epochs: Count = 2


class DocumentEncoder(EncoderModel):
    """An encoder with one linear head, whose per-word logits are mean-pooled."""

    Settings = DocumentSettings
    tasks = ("qa", "document")

    def __init__(self, settings: DocumentSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.output = nn.Linear(self.encoder.size, len(vocabulary.labels))

    def featurize(self, example: Example) -> Features:
        words, question = (
            part[:_WORDS_PER_END] + part[_WORDS_PER_END:][-_WORDS_PER_END:]
            for part in (example.words, example.question)
        )
        return super().featurize(replace(example, words=words, question=question))

    def split_batch(self, examples: Sequence[Features]) -> list[Sequence[Features]]:
        windows, widths = np.array([example["input_ids"].shape for example in examples]).T
        groups = group_by_budget(
            widths.argsort(kind="stable"), windows * widths, _TOKENS_PER_MICRO_BATCH
        )
        return [[examples[index] for index in indices] for indices in groups]

    def forward(self, input_ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        return (self.output(self.dropout(self.encoder(input_ids, mask))),)

    def compute_head_outputs(self, scores: Tensor, mask: Tensor, batch: Batch) -> list[HeadOutput]:
        return [(self.output, masked_mean(scores, mask), batch["targets"])]

    def compute_loss(self, batch: Batch) -> Tensor:
        logits, targets = masked_mean(*self.score_words(batch)), batch["targets"]
        return sum_losses(logits, targets) / len(targets)
