"""The baseline: logistic regression over sublinear TF-IDF of unigrams and bigrams.

Three fields are L2-normalised separately: the text, any question, and any aspect with the words
within `window` of it. Chinese text also contributes character n-grams of length 1 to 3.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, Self

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from plaudit.config.settings import Count, TrainingSettings
from plaudit.models.base import Classifier
from plaudit.models.batches import Batch, Features
from plaudit.models.vocabulary import Vocabulary, hash_term
from plaudit.records import HAN_RUN
from plaudit.tasks.base import Example
from plaudit.vectors.table import VectorTable

_FIELD_COUNT = 3


class LinearSettings(TrainingSettings):
    """The settings of `linear`."""

    task: Literal["polarity", "document", "qa"] | None = None
    window: Count = 4
    max_features: Count = 200_000
    batch_size: Count = 128
    learning_rate: float = Field(0.05, gt=0)
    weight_decay: float = Field(1e-5, ge=0)
    averaging: float = Field(0.9, ge=0, lt=1)


class Linear(Classifier):
    """Multinomial logistic regression over sparse TF-IDF features."""

    Settings = LinearSettings
    settings: LinearSettings
    tasks = ("polarity", "qa", "document")
    idf: Tensor

    def __init__(self, settings: LinearSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.register_buffer("idf", torch.zeros(len(vocabulary.words)))
        self.weight = nn.Parameter(torch.zeros(len(vocabulary.words), len(vocabulary.labels)))
        self.bias = nn.Parameter(torch.zeros(len(vocabulary.labels)))

    @classmethod
    def build(
        cls,
        settings: LinearSettings,
        examples: list[Example],
        labels: list[str],
        tables: list[VectorTable],
    ) -> Self:
        frequencies: Counter[str] = Counter()
        for example in examples:
            for terms in _count_terms(example, settings.window):
                frequencies.update(terms.keys())
        most_common = frequencies.most_common(settings.max_features)
        # Sorted by digest: the order of first occurrence would reveal each review's word order.
        digest_counts = dict(sorted((hash_term(term), count) for term, count in most_common))
        model = cls(settings, Vocabulary(labels, list(digest_counts), hashed=True))
        row_count = sum(len(example.labels) for example in examples)
        document_frequencies = torch.tensor(list(digest_counts.values()))
        model.idf.copy_(1 + ((1 + row_count) / (1 + document_frequencies)).log())
        return model

    def featurize(self, example: Example) -> Features:
        term_ids: list[int] = []
        counts, field_sizes = [], []
        encode_term = self.vocabulary.encode_term
        for field in _count_terms(example, self.settings.window):
            field_start = len(term_ids)
            for term, count in field.items():
                if (term_id := self.word_ids.get(encode_term(term))) is not None:
                    term_ids.append(term_id)
                    counts.append(count)
            field_sizes.append(len(term_ids) - field_start)
        row_count = len(field_sizes) // _FIELD_COUNT
        features = {"terms": term_ids, "counts": counts, "sizes": field_sizes, "rows": [row_count]}
        return {name: np.array(values, dtype=np.int64) for name, values in features.items()}

    def classify(self, batch: Batch) -> tuple[Tensor, None]:
        field_indices, field_count = torch.repeat_interleave(batch["sizes"]), len(batch["sizes"])
        values = (1 + batch["counts"].to(self.dtype).log()) * self.idf[batch["terms"]]
        norms = values.new_zeros(field_count).index_add(0, field_indices, values.square()).sqrt()
        values = values / norms[field_indices]
        term_logits = values[:, None] * self.weight.index_select(0, batch["terms"])
        biases = self.bias.expand(field_count // _FIELD_COUNT, -1)  # (rows, labels)
        return biases.index_add(0, field_indices // _FIELD_COUNT, term_logits), None


def _count_terms(example: Example, window: int) -> list[Counter[str]]:
    """Count the terms in each field of each aspect or, where there are none, of the whole text."""
    words = example.words
    shared_fields = _list_terms("", words), _list_terms("question:", example.question)
    aspect_fields = [
        _list_terms("aspect:", words[start:end])
        + _list_terms("near:", words[max(start - window, 0) : start])
        + _list_terms("near:", words[end : end + window])
        for start, end in example.spans
    ]
    return [Counter(field) for terms in aspect_fields or [[]] for field in (*shared_fields, terms)]


def _list_terms(prefix: str, words: Sequence[str]) -> list[str]:
    """Return the unigrams, bigrams and Han character n-grams of `words`, each with `prefix`."""
    terms = [*words, *map(" ".join, pairwise(words))]
    for run in HAN_RUN.findall("".join(words)):
        terms += [f"#{run[i : i + size]}" for size in (1, 2, 3) for i in range(len(run) - size + 1)]
    return [prefix + term.lower() for term in terms]
