"""Plaudit's own model: one encoder pass extracts aspects and opinions and classifies them.

Three ideas from the papers are optional settings: the constrained CRF and the local attention of
CIA-CRF, and the distance weighting of ASGCN and DTDA.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction
from plaudit.models.augmentation import create_run_on_examples
from plaudit.models.batches import Batch
from plaudit.models.encoder_model import (
    LARGE_ROW_COUNT,
    EncoderModel,
    EncoderSettings,
    HeadOutput,
    sum_losses,
)
from plaudit.models.layers.attention import Attention
from plaudit.models.layers.crf import CRF
from plaudit.models.layers.masks import masked_softmax
from plaudit.models.opinion_heads import OpinionHeads
from plaudit.models.vocabulary import Vocabulary
from plaudit.records import POLARITIES, Review
from plaudit.tasks.base import UNLABELLED, Example
from plaudit.tasks.joint import SENTENCE_COLUMNS, TAG_COLUMNS, TARGETS
from plaudit.tasks.opinions import JointOpinions
from plaudit.tasks.tags import BEGIN, LEGAL_TRANSITIONS, SINGLE, TAGS
from plaudit.text.words import split_sentences

_ATTENTION_SIZE = 64
_SENTENCE_LOSS_WEIGHT = 0.5
# Opinions need more optimiser steps than aspects do.
_OPINION_BATCH_SIZE, _MIN_OPINION_STEPS, _OPINION_EPOCH_RANGE = 16, 450, (3, 20)
_PASSAGE_WORDS = 150
_MIN_MULTI_SENTENCE_FRACTION = 0.25


class OnePassSettings(EncoderSettings):
    """The settings of `onepass`."""

    crf: bool = False
    """Use a CRF loss over legal tag sequences. Decoding is constrained either way."""
    local_attention: Count | None = None
    """The tag head also reads an attention over this many subword tokens on each side."""
    distance_weights: bool = False
    """The aspect head also reads a mean of the other tokens, weighted by proximity."""
    run_on_fraction: Fraction = 0.25
    """The fraction of each epoch's examples that is joined into texts without punctuation."""
    opinions: bool | None = None
    """Whether to extract opinions. By default, true if the training data has any."""
    categories: tuple[str, ...] = ()
    """The categories of opinions. Those of the training data are appended."""
    passage_words: int | None = Field(None, ge=0, le=400)
    """Consecutive sentences are encoded together up to this length, for a model with opinions."""


class OnePass(EncoderModel):
    """An encoder with linear heads for aspect tags, polarities and, optionally, opinions."""

    Settings = OnePassSettings
    settings: OnePassSettings
    tasks = ("analyzer",)

    def __init__(self, settings: OnePassSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        size = self.encoder.size
        self.tags = nn.Linear(2 * size if settings.local_attention else size, len(TAGS))
        self.sentence = nn.Linear(size, len(POLARITIES))
        aspect_size = 2 * size if settings.distance_weights else size
        self.aspect = nn.Linear(aspect_size, len(vocabulary.labels))
        if settings.crf:  # without learned transitions, so that the decoder needs no weights
            self.crf = CRF(torch.from_numpy(LEGAL_TRANSITIONS)).requires_grad_(False)
        if settings.local_attention:
            self.attention = Attention(size, _ATTENTION_SIZE, settings.local_attention)
        if settings.distance_weights:
            self.log_decay = nn.Parameter(torch.tensor(-1.0))
        if isinstance(self.task, JointOpinions):
            self.opinions = OpinionHeads(size, self.task)

    @classmethod
    def adapt_settings(cls, settings: Any, reviews: Sequence[Review]) -> EncoderSettings:
        annotated = [review for review in reviews if review.opinions]
        if not (bool(annotated) if settings.opinions is None else settings.opinions):
            return super().adapt_settings(settings, reviews)
        names = {item.category for review in annotated for item in review.opinions or ()}
        categories = dict.fromkeys([*settings.categories, *sorted(filter(None, names))])
        sentence_counts = [len(split_sentences(review.text)) for review in reviews]
        multi_sentence_count = sum(
            count > 1
            for review, count in zip(reviews, sentence_counts, strict=True)
            if review.opinions
        )
        has_passages = multi_sentence_count > _MIN_MULTI_SENTENCE_FRACTION * len(annotated)
        epochs = ceil(_MIN_OPINION_STEPS * _OPINION_BATCH_SIZE / sum(sentence_counts))
        defaults: dict[str, Any] = {"passage_words": _PASSAGE_WORDS if has_passages else 0}
        if len(reviews) < LARGE_ROW_COUNT:
            defaults["epochs"] = int(np.clip(epochs, *_OPINION_EPOCH_RANGE))
            defaults["batch_size"] = _OPINION_BATCH_SIZE
        explicit_values = settings.model_dump(exclude_unset=True, exclude_none=True)
        values = defaults | explicit_values | {"opinions": True, "categories": tuple(categories)}
        return super().adapt_settings(settings.model_copy(update=values), reviews)

    def augment_examples(self, examples: list[Example], epoch: int) -> list[Example]:
        if not self.settings.run_on_fraction:
            return examples
        rng = np.random.default_rng([epoch, self.settings.seed])
        return create_run_on_examples(examples, self.settings.run_on_fraction, rng)

    def forward(self, input_ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        tag_inputs = aspect_inputs = states = self.dropout(self.encoder(input_ids, mask))
        mask = torch.ones_like(input_ids, dtype=torch.bool) if mask is None else mask
        if self.settings.local_attention:
            tag_inputs = torch.cat([states, self.attention(states, states, mask) @ states], dim=-1)
        if self.settings.distance_weights:
            positions = torch.arange(input_ids.shape[1], device=input_ids.device)
            proximity = -(positions[:, None] - positions).abs() * self.log_decay.exp()
            weights = masked_softmax(proximity[None], mask[:, None])
            aspect_inputs = torch.cat([states, weights @ states], dim=-1)
        outputs = self.tags(tag_inputs), self.sentence(states), self.aspect(aspect_inputs)
        return (*outputs, *self.opinions(states)) if self.settings.opinions else outputs

    def compute_head_outputs(self, scores: Tensor, mask: Tensor, batch: Batch) -> list[HeadOutput]:
        tags, aspects, sentences, sentence_starts, phrase_tags = _unpack_targets(batch["targets"])
        columns, is_span_start = self.task.get_output_columns(), (tags == BEGIN) | (tags == SINGLE)
        aspect_logits = scores[..., columns["aspect_logits"]]
        sentence_logits = scores[..., SENTENCE_COLUMNS]
        outputs = [
            (self.aspect, *_pool_labelled_spans(aspect_logits, aspects, is_span_start)),
            (
                self.sentence,
                *_pool_labelled_spans(sentence_logits, sentences, sentence_starts == 0),
            ),
            (self.tags, scores[..., TAG_COLUMNS].flatten(0, 1), tags.flatten()),
        ]
        if self.settings.opinions:
            outputs += self.opinions.compute_head_outputs(scores, phrase_tags, batch)
        return outputs

    def compute_loss(self, batch: Batch) -> Tensor:
        scores, mask = self.score_words(batch)
        aspect_loss, sentence_loss, tag_loss, *opinion_losses = (
            sum_losses(logits, targets)
            for _, logits, targets in self.compute_head_outputs(scores, mask, batch)
        )
        if self.settings.crf:
            tags = _unpack_targets(batch["targets"])[0]
            losses = self.crf(scores[..., TAG_COLUMNS], tags.clamp(min=0), mask)
            tag_loss = (losses * (tags[:, 0] != UNLABELLED)).sum()
        loss = tag_loss + aspect_loss + _SENTENCE_LOSS_WEIGHT * sentence_loss
        return sum(opinion_losses, loss) / len(scores)


def _unpack_targets(targets: Tensor) -> tuple[Tensor, ...]:
    """Split (examples, words * len(TARGETS)) into one tensor (examples, words) for each target."""
    return torch.unbind((targets - 1).unflatten(1, (-1, len(TARGETS))), dim=2)


def _pool_labelled_spans(logits: Tensor, labels: Tensor, is_start: Tensor) -> tuple[Tensor, Tensor]:
    """Return one row for each word: its span's mean logits, and the label if it starts the span."""
    span_ids = is_start.cumsum(dim=1)
    # (examples, words, words): for each word, the words of its labelled span
    same_span = (span_ids[:, :, None] == span_ids[:, None]) & (labels != UNLABELLED)[:, None]
    means = same_span.to(logits.dtype) @ logits / same_span.sum(dim=2, keepdim=True).clamp(min=1)
    return means.flatten(0, 1), labels.where(is_start, UNLABELLED).flatten()
