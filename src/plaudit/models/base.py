"""The model interface that the trainer and the predictor use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self, cast

import numpy as np
import torch
from torch import Tensor, nn

from plaudit.config.settings import TrainingSettings
from plaudit.models.batches import (
    Batch,
    Features,
    collate_batch,
    group_by_budget,
    limit_attention_area,
)
from plaudit.models.vocabulary import Vocabulary
from plaudit.records import Review
from plaudit.tasks.base import Array, Example, Task
from plaudit.vectors.table import VectorTable


class Model(nn.Module, ABC):
    """A network with its settings, vocabulary, featurisation and loss.

    Where a hook takes `settings: Any`, it receives an instance of the class's own `Settings`.
    """

    Settings: ClassVar[type[TrainingSettings]]
    tasks: ClassVar[tuple[str, ...]]
    """The supported tasks. Training uses the first one for which the data has labels."""
    reads_trees: ClassVar[bool] = False
    """Whether the model needs dependency trees."""
    uses_spacy_tokens: ClassVar[bool] = True
    """False if `segment_reviews` tokenises the raw text itself."""
    is_matrix_bound: bool = False
    """Whether large matrix products dominate its run time, so that bfloat16 helps on a CPU."""
    tokens_per_batch: ClassVar[int] = 1_024
    """The token budget of a batch at inference."""
    max_area: ClassVar[int | None] = None
    """The limit on a batch's rows times squared length, for attention over unbounded texts."""

    def __init__(self, settings: TrainingSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary = vocabulary
        self.word_ids = {word: index for index, word in enumerate(vocabulary.words)}
        self.origins: dict[str, str] = {}
        """Checksums of the pretrained weights that initialised the model."""

    @staticmethod
    def reads_vectors(settings: Any) -> bool:
        """Return whether `build` uses word vector tables under these settings."""
        return False

    @classmethod
    @abstractmethod
    def build(
        cls, settings: Any, examples: list[Example], labels: list[str], tables: list[VectorTable]
    ) -> Self:
        """Create an untrained model whose vocabulary covers the training `examples`."""

    @classmethod
    def adapt_settings(cls, settings: Any, reviews: Sequence[Review]) -> TrainingSettings:
        """Return `settings` with the values that depend on the training `reviews` resolved."""
        return cast(TrainingSettings, settings)

    @classmethod
    def segment_reviews(cls, settings: Any, reviews: Sequence[Review]) -> Sequence[Review]:
        """Return `reviews` split into the sentences from which a task creates examples."""
        return reviews

    def get_learning_rate(self, name: str) -> float:
        """Return the base learning rate of the parameter `name`."""
        return self.settings.learning_rate

    @abstractmethod
    def featurize(self, example: Example) -> Features:
        """Convert an example to named arrays, which `collate_batch` joins into a batch."""

    def featurize_labelled(self, task: Task, example: Example) -> Features:
        """Return the example's features together with its `targets` for `task`."""
        targets = task.encode_targets(example, self.vocabulary.labels)
        return self.featurize(example) | {"targets": targets} | task.encode_extra_targets(example)

    def augment_examples(self, examples: list[Example], epoch: int) -> list[Example]:
        """Return the training examples of `epoch`: `examples` itself, without augmentation."""
        return examples

    def split_batch(self, examples: Sequence[Features]) -> list[Sequence[Features]]:
        """Split a training batch into micro-batches for gradient accumulation."""
        return [examples]

    @abstractmethod
    def compute_loss(self, batch: Batch) -> Tensor:
        """Return the mean loss over the rows of `batch["targets"]`."""

    @abstractmethod
    def predict(self, batch: Batch) -> list[Array]:
        """Return one output for each example."""

    def compute_attention(self, batch: Batch) -> Tensor | None:
        """Return the attention weights for a batch of one example, or None if there are none.

        The shape is (aspects, tokens) for polarity, (1, tokens, tokens) for extraction, and
        otherwise (1, tokens), with a question's tokens before its answer's.
        """
        return None

    @property
    def device(self) -> torch.device:
        """The device of the parameters."""
        return next(self.parameters()).device

    @property
    def dtype(self) -> torch.dtype:
        """The dtype of the parameters."""
        return next(self.parameters()).dtype

    def freeze(self) -> Self:
        """Switch to eval mode and float64, so that batch shape cannot change rounded outputs."""
        for tensor in (*self.parameters(), *self.buffers()):
            if tensor.dtype == torch.float32:
                tensor.data = tensor.data.double()
        return self.eval().requires_grad_(False)

    def count_tokens(self, example: Example) -> int:
        """Return the length by which examples are sorted into batches."""
        return example.length

    def sort_into_batches(self, examples: Sequence[Example]) -> list[Array]:
        """Return the indices of `examples`, grouped into batches of similar length."""
        lengths = np.array(list(map(self.count_tokens, examples)), dtype=np.int64)
        batches = group_by_budget(lengths.argsort(kind="stable"), lengths, self.tokens_per_batch)
        return limit_attention_area(batches, lengths, self.max_area)

    @torch.no_grad()
    def annotate(self, task: Task, reviews: Sequence[Review]) -> list[Review]:
        """Return `reviews` with the model's predictions for `task`."""
        self.eval()
        reviews = self.segment_reviews(self.settings, reviews)
        examples = task.create_examples(reviews)
        outputs: dict[int, Array] = {}
        for indices in self.sort_into_batches(examples):
            features = [self.featurize(examples[index]) for index in indices]
            batch = collate_batch(features, self.device)
            outputs.update(zip(indices.tolist(), self.predict(batch), strict=True))
        ordered = [outputs[index] for index in range(len(examples))]
        return task.decode(reviews, ordered, self.vocabulary.labels)


class Classifier(Model):
    """A model that outputs `batch["rows"]` rows of class logits for each example."""

    @abstractmethod
    def classify(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """Return the logits (rows, labels), and the attention weights or None."""

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits (rows, labels)."""
        return self.classify(batch)[0]

    def compute_attention(self, batch: Batch) -> Tensor | None:
        return self.classify(batch)[1]

    def compute_loss(self, batch: Batch) -> Tensor:
        return nn.functional.cross_entropy(self(batch), batch["targets"])

    def predict(self, batch: Batch) -> list[Array]:
        probabilities = self(batch).softmax(dim=-1).cpu()
        return [part.numpy() for part in probabilities.split(batch["rows"].tolist())]


class MultiTaskModel(Model):
    """A model whose loss also covers auxiliary reviews, weighted by its `auxiliary_weight`.

    In training, each example's features are merged with those of one auxiliary review.
    """

    @staticmethod
    @abstractmethod
    def uses_auxiliary(settings: Any) -> bool:
        """Return whether the auxiliary task is enabled under these settings."""

    @abstractmethod
    def featurize_auxiliary(self, example: Example) -> Features:
        """Convert an auxiliary review to features whose names differ from the main task's."""
