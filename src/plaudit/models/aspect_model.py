"""The base class of the polarity models that read dependency trees."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from plaudit.models.base import Classifier
from plaudit.models.batches import Features
from plaudit.models.layers.masks import mask_lengths
from plaudit.models.word_model import WordModel, WordSettings
from plaudit.records import Review, Sentence
from plaudit.tasks.base import Example

# Above this fraction of short multi-sentence training reviews, `context: auto` means `text`.
_SHORT_TEXT_THRESHOLD = 0.25


class AspectSettings(WordSettings):
    """The settings shared by the aspect polarity models."""

    context: Literal["auto", "sentence", "text"] = "auto"
    """With `text`, a short text such as a tweet is one example. `auto` decides from the data."""


class AspectModel(WordModel, Classifier):
    """A batch has one row of words for each sentence, and one span for each of its aspects."""

    tasks = ("polarity",)
    reads_trees = True

    @classmethod
    def adapt_settings(cls, settings: AspectSettings, reviews: Sequence[Review]) -> AspectSettings:
        if settings.context != "auto":
            return settings
        short_text_count = sum(map(_is_short_multi_sentence, reviews))
        is_frequent = short_text_count > _SHORT_TEXT_THRESHOLD * len(reviews)
        return settings.model_copy(update={"context": "text" if is_frequent else "sentence"})

    @classmethod
    def segment_reviews(
        cls, settings: AspectSettings, reviews: Sequence[Review]
    ) -> Sequence[Review]:
        return [
            replace(review, sentences=(reduce(Sentence.join, review.sentences),))
            if settings.context == "text" and _is_short_multi_sentence(review)
            else review
            for review in reviews
        ]

    def featurize(self, example: Example) -> Features:
        spans = {"spans": np.array(example.spans), "rows": np.array([len(example.spans)])}
        return super().featurize(example) | spans


def _is_short_multi_sentence(review: Review) -> bool:
    return len(review.sentences) > 1 and review.is_short


def list_positions(spans: Tensor) -> tuple[Tensor, Tensor]:
    """Expand spans (aspects, 2) to token positions (aspects, longest span) and their mask."""
    lengths = spans[:, 1] - spans[:, 0]
    mask = mask_lengths(lengths, int(lengths.max()))
    return (spans[:, :1] + torch.arange(mask.shape[1], device=spans.device)) * mask, mask
