"""The base class of the models that read word vectors."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor

from plaudit.config.settings import Count, Fraction, TrainingSettings
from plaudit.models.base import Model
from plaudit.models.batches import Batch, Features
from plaudit.models.layers.embedding import UNKNOWN_ID, WordEmbedding
from plaudit.models.layers.masks import mask_lengths
from plaudit.models.vocabulary import Vocabulary, hash_term
from plaudit.tasks.base import Array, Example
from plaudit.vectors.table import VectorTable

# Each table is scaled to about GloVe's root mean square, so that no table dominates another.
_VECTOR_RMS = 0.38
_PAPER_DEFAULTS = {"averaging": 0, "word_dropout": 0, "learning_rate": 0.001, "batch_size": 32}


class WordSettings(TrainingSettings):
    """The settings shared by the models that read word vectors."""

    preset: Literal["paper"] | None = None
    tune_vectors: bool = False
    tuned_words: Count = 20_000
    """The number of most frequent training words whose vectors `tune_vectors` fine-tunes."""
    word_dropout: Fraction = 0.0
    extra_words: int = Field(50_000, ge=0)
    """The number of each table's most frequent words to keep besides the training words."""
    vector_size: Count = 100
    """The size of the randomly initialised vectors that are used when there is no table."""

    PAPER: ClassVar[dict[str, object]] = {}
    """The paper's values, where they differ from this model's defaults and `_PAPER_DEFAULTS`."""
    VARIANTS: ClassVar[dict[str, dict[str, object]]] = {}
    """Values of the presets other than `paper`, by name."""

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        presets = cls.VARIANTS | {"paper": _PAPER_DEFAULTS | cls.PAPER}
        return presets.get(str(values.get("preset")), {}) | dict(values)


class WordModel(Model):
    """A model whose input layer is a word embedding, optionally from pretrained tables."""

    @staticmethod
    def reads_vectors(settings: Any) -> bool:
        return True

    def __init__(self, settings: WordSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        # The first `vocabulary.seen` words occur in the training data, most frequent first.
        trainable_row_count = (
            min(vocabulary.seen, settings.tuned_words) if settings.tune_vectors else 0
        )
        self.embedding = WordEmbedding(
            len(vocabulary.words),
            vocabulary.vector_size,
            trainable_row_count,
            settings.word_dropout,
        )

    @classmethod
    def build(
        cls, settings: Any, examples: list[Example], labels: list[str], tables: list[VectorTable]
    ) -> Self:
        texts = (example.question + example.words for example in examples)
        token_counts = Counter(word for text in texts for word in text)
        words_by_frequency = (word.lower() for word, _ in token_counts.most_common())
        training_words = dict.fromkeys(["", *words_by_frequency])
        extra_words = (word for table in tables for word in table.words[: settings.extra_words])
        words = list(training_words | dict.fromkeys(extra_words))
        if tables:
            matrices = [_normalize_scale(table.look_up_words(words)) for table in tables]
            vectors = torch.from_numpy(np.hstack(matrices))  # (words, sum of table sizes)
        else:
            vectors = torch.randn(len(words), settings.vector_size) * _VECTOR_RMS
            settings = settings.model_copy(update={"tune_vectors": True})
        vectors[UNKNOWN_ID] = 0
        digests = list(map(hash_term, words))
        # Sort by digest within each range of ids (unknown, tuned, other training words, the rest):
        # the order of first occurrence would reveal each review's word order.
        boundaries = sorted([UNKNOWN_ID + 1, settings.tuned_words, len(training_words)])
        order = sorted(range(len(words)), key=lambda i: (bisect(boundaries, i), digests[i]))
        digests, characters = [digests[index] for index in order], list_characters(token_counts)
        vocabulary = Vocabulary(
            labels, digests, len(training_words), vectors.shape[1], characters, hashed=True
        )
        model = cls(settings, vocabulary)
        model.embedding.fixed.copy_(vectors[order])
        return model

    def featurize(self, example: Example) -> Features:
        return self.featurize_sequences(words=self.look_up_words(example.words))

    def look_up_words(self, words: Sequence[str]) -> Array:
        """Return the ids of `words`. An empty text becomes one unknown word."""
        terms = (self.vocabulary.encode_term(word.lower()) for word in words)
        return np.array([self.word_ids.get(term, UNKNOWN_ID) for term in terms] or [UNKNOWN_ID])

    @staticmethod
    def featurize_sequences(**sequences: Array) -> Features:
        """Convert named sequences of word ids to the fields that `embed` reads."""
        lengths = {f"{name}_lengths": np.array([len(ids)]) for name, ids in sequences.items()}
        return {name: ids[None] for name, ids in sequences.items()} | lengths

    def embed(self, batch: Batch, name: str = "words") -> tuple[Tensor, Tensor]:
        """Return the field `name` as vectors (sentences, width, size), with its mask."""
        ids, lengths = batch[name], batch[f"{name}_lengths"]
        return self.embedding(ids, self.dtype), mask_lengths(lengths, ids.shape[1])


def list_characters(words: Iterable[str]) -> str:
    """Return the distinct characters of `words`, sorted."""
    return "".join(sorted({character for word in words for character in word}))


def _normalize_scale(rows: Array) -> Array:
    """Scale `rows` so that the non-zero ones have the root mean square `_VECTOR_RMS`."""
    squares = np.square(rows[rows.any(axis=1)])
    return rows * (_VECTOR_RMS / np.sqrt(squares.mean())) if squares.size else rows
