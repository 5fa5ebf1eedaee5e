"""The base class of the models that fine-tune a pretrained encoder."""

from abc import abstractmethod
from collections.abc import Sequence
from math import ceil
from typing import Annotated, Any, Literal, Self

import torch
from pydantic import Field
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction, TrainingSettings
from plaudit.models.base import Model
from plaudit.models.batches import Batch, Features, collate_batch
from plaudit.models.layers.pretrained import Encoder, fetch_pretrained
from plaudit.models.vocabulary import Vocabulary
from plaudit.models.windows import featurize_windows, gather_word_states, get_encoder_inputs
from plaudit.records import Review
from plaudit.tasks import get_task
from plaudit.tasks.base import UNLABELLED, Array, Example, Task
from plaudit.text.languages import detect_language, get_language_profile
from plaudit.text.subwords import SubwordTokenizer, Window
from plaudit.text.words import tokenize_review
from plaudit.vectors.table import VectorTable

HeadOutput = tuple[nn.Linear, Tensor, Tensor]
"""A classification head, its logits (rows, labels) and their targets (rows)."""

# On a small data set, `epochs` rises until training has `_MIN_STEPS` optimiser steps.
_MIN_STEPS = 300
_MAX_EPOCHS = 20
# Large data sets need fewer epochs. One of the size that distillation gives allows larger batches.
LARGE_ROW_COUNT, _LARGE_MAX_EPOCHS = 10_000, 4
_DISTILLATION_ROW_COUNT, _DISTILLATION_SCHEDULE = 50_000, {"epochs": 2, "batch_size": 64}


class EncoderSettings(TrainingSettings):
    """The settings shared by the models that fine-tune a pretrained encoder."""

    preset: Literal["default", "accurate", "fast"] = "default"
    encoder: Annotated[str, Field(min_length=1)] | None = None
    layers: Count | None = None
    window: int = Field(256, ge=32)
    dropout: Fraction = 0.1
    learning_rate: float = Field(5e-5, gt=0)
    head_learning_rate: float = Field(0.001, gt=0)
    layer_decay: float = Field(0.9, gt=0, le=1)
    """Layer-wise learning rate decay: a layer's rate as a fraction of the next layer's."""
    warmup: Fraction = 0.1
    epochs: Count = 6
    patience: Count = _MAX_EPOCHS
    clip_norm: float | None = Field(1.0, gt=0)
    checkpoint_seconds: float = Field(120, ge=0)


class EncoderModel(Model):
    """A model that outputs logits per subword token. A task reads each word's first token.

    The exported ONNX graph holds only `forward`, so PyTorch and ONNX Runtime share one decoder.
    """

    settings: EncoderSettings
    is_matrix_bound = True
    uses_spacy_tokens = False

    def __init__(self, settings: EncoderSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.tokenizer = SubwordTokenizer(vocabulary.tokenizer, settings.window)
        self.encoder = Encoder(vocabulary.encoder)
        self.dropout = nn.Dropout(settings.dropout)
        self.task = get_task(self.tasks[0]).configure(dict(settings))

    @classmethod
    def adapt_settings(
        cls, settings: EncoderSettings, reviews: Sequence[Review]
    ) -> EncoderSettings:
        language = detect_language(review.text for review in reviews)
        min_epochs = ceil(_MIN_STEPS * settings.batch_size / len(reviews))
        defaults: dict[str, Any] = {"epochs": max(settings.epochs, min(min_epochs, _MAX_EPOCHS))}
        if len(reviews) >= LARGE_ROW_COUNT:
            defaults["epochs"] = min(settings.epochs, _LARGE_MAX_EPOCHS)
        if len(reviews) >= _DISTILLATION_ROW_COUNT:
            defaults |= _DISTILLATION_SCHEDULE
        if not settings.encoder:
            defaults |= get_language_profile(language).encoder_presets[settings.preset]
        explicit_values = settings.model_dump(exclude_unset=True, exclude_none=True)
        return settings.model_copy(update=defaults | explicit_values)

    @classmethod
    def segment_reviews(
        cls, settings: EncoderSettings, reviews: Sequence[Review]
    ) -> Sequence[Review]:
        return list(map(tokenize_review, reviews))

    @classmethod
    def build(
        cls,
        settings: EncoderSettings,
        examples: list[Example],
        labels: list[str],
        tables: list[VectorTable],
    ) -> Self:
        pretrained = fetch_pretrained(str(settings.encoder), settings.layers, settings.window)
        model = cls(
            settings.model_copy(update={"encoder": pretrained.name}),
            Vocabulary(labels, [], encoder=pretrained.config, tokenizer=pretrained.tokenizer),
        )
        model.origins = model.encoder.load(pretrained)
        return model

    def get_learning_rate(self, name: str) -> float:
        if not name.startswith("encoder."):
            return self.settings.head_learning_rate
        layers_above = self.encoder.count_layers_above(name)
        return self.settings.learning_rate * self.settings.layer_decay**layers_above

    def count_tokens(self, example: Example) -> int:
        return sum(len(input_ids) for input_ids, _ in self._split_windows(example))

    def featurize(self, example: Example) -> Features:
        return featurize_windows(self._split_windows(example))

    def _split_windows(self, example: Example) -> list[Window]:
        return self.tokenizer.split_windows(example.words, example.question, example.overlap)

    @abstractmethod
    def forward(self, input_ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Map `input_ids` (windows, n) to one logits tensor (windows, n, labels) per head.

        The heads are in the order of `Task.get_output_columns`. Without `mask`, the windows have no
        padding.
        """

    @abstractmethod
    def compute_head_outputs(self, scores: Tensor, mask: Tensor, batch: Batch) -> list[HeadOutput]:
        """Pool the result of `score_words` into logits and targets for each calibrated head."""

    def score_words(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return all heads' logits, concatenated to (examples, words, columns), and the mask."""
        scores = torch.cat(self(*get_encoder_inputs(batch)), dim=-1)  # (windows, n, columns)
        return gather_word_states(scores.to(self.dtype), batch)

    def predict(self, batch: Batch) -> list[Array]:
        scores, task = self.score_words(batch)[0].numpy(force=True), self.task
        counts = batch["word_counts"].tolist()
        return [task.pool_scores(row[:count]) for row, count in zip(scores, counts, strict=True)]

    @torch.no_grad()
    def calibrate(self, task: Task, reviews: Sequence[Review]) -> None:
        """Apply temperature scaling, fitted on `reviews`, to the weights of each head."""
        self.eval()
        examples = task.create_examples(self.segment_reviews(self.settings, task.select(reviews)))
        batch_outputs = []
        for indices in self.sort_into_batches(examples):
            features = [self.featurize_labelled(task, examples[index]) for index in indices]
            batch = collate_batch(features, self.device)
            scores, mask = self.score_words(batch)
            batch_outputs.append(self.compute_head_outputs(scores, mask, batch))
        for head_outputs in zip(*batch_outputs, strict=True):
            heads, logits, targets = zip(*head_outputs, strict=True)
            temperature = _fit_temperature(torch.cat(logits), torch.cat(targets))
            for weight in heads[0].parameters():
                weight /= temperature


def sum_losses(logits: Tensor, targets: Tensor) -> Tensor:
    """Return the summed cross-entropy over the rows whose target is not `UNLABELLED`."""
    return nn.functional.cross_entropy(logits, targets, ignore_index=UNLABELLED, reduction="sum")


def _fit_temperature(logits: Tensor, targets: Tensor) -> float:
    """Grid-search the temperature. A weak prior at 1 decides where there are few labels."""
    candidates = torch.logspace(-0.5, 1, 151)
    losses = torch.stack([sum_losses(logits / value, targets).cpu() for value in candidates])
    return float(candidates[(losses + candidates.log().square()).argmin()])
