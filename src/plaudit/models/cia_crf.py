"""CIA-CRF: Wei et al. (2020), aspect extraction with convolutional interactive attention.

Departures: the CRF admits only legal tag sequences, the window is not chosen on test data, and
weights are an EMA. The character encoder reads the first and last 10 characters of a long word. In
the BERT variants, a word's vector is the state of its first subword token.
"""

from typing import ClassVar, Literal, Self

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from plaudit.config.settings import Count, Fraction
from plaudit.models.batches import Batch, Features
from plaudit.models.encoder_model import sum_losses
from plaudit.models.layers.attention import Attention
from plaudit.models.layers.crf import CRF
from plaudit.models.layers.masks import pad_rows
from plaudit.models.layers.pretrained import Encoder, fetch_pretrained
from plaudit.models.layers.recurrent import Recurrent
from plaudit.models.vocabulary import Vocabulary
from plaudit.models.windows import featurize_windows, gather_word_states, get_encoder_inputs
from plaudit.models.word_model import WordModel, WordSettings, list_characters
from plaudit.tasks.base import Array, Example
from plaudit.tasks.tags import LEGAL_TRANSITIONS, decode_viterbi
from plaudit.text.subwords import SubwordTokenizer
from plaudit.vectors.table import VectorTable

_MAX_WORD_CHARACTERS = 20
_UNKNOWN_CHARACTER = 1
_ENCODER_WINDOW = 256
_BERT_DEFAULTS: dict[str, object] = {
    "encoder": "google-bert/bert-base-uncased",
    "characters": False,
    "tune_vectors": False,
    "dropout": 0.2,
    "learning_rate": 0.002,
    "warmup": 0.1,
    "epochs": 10,
    "patience": 10,
}


class CIACRFSettings(WordSettings):
    """The settings of `cia-crf`."""

    preset: Literal["paper", "bert", "bert-bilstm-crf", "bert-cia-crf"] | None = None  # type: ignore[assignment]
    encoder: str | None = None
    """A pretrained encoder that replaces the word vectors."""
    encoder_learning_rate: float = Field(5e-5, gt=0)
    recurrent: bool = True
    crf: bool = True
    hidden: Count = 100
    attention_size: Count = 64
    attention: Literal["local", "global", "none"] = "local"
    window: Count = 5
    interactive: bool = True
    characters: bool = True
    character_size: Count = 20
    dropout: Fraction = 0.5
    tune_vectors: bool = True
    word_dropout: Fraction = 0.05
    epochs: Count = 100
    learning_rate: float = Field(0.003, gt=0)
    clip_norm: float | None = Field(5.0, gt=0)

    PAPER: ClassVar[dict[str, object]] = {"attention_size": 200, "batch_size": 20, "patience": 10}
    VARIANTS: ClassVar[dict[str, dict[str, object]]] = {
        "bert": _BERT_DEFAULTS | {"attention": "none", "recurrent": False, "crf": False},
        "bert-bilstm-crf": _BERT_DEFAULTS | {"attention": "none"},
        "bert-cia-crf": _BERT_DEFAULTS,
    }


class CIACRF(WordModel):
    """A tagger: word and character vectors, a BiLSTM, two attention layers, a GRU and a CRF."""

    Settings = CIACRFSettings
    settings: CIACRFSettings
    tasks = ("extraction",)

    def __init__(self, settings: CIACRFSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.character_ids = {char: index for index, char in enumerate(vocabulary.characters, 2)}
        input_size, state_size = vocabulary.vector_size, 2 * settings.hidden
        if settings.encoder:
            self.tokenizer = SubwordTokenizer(vocabulary.tokenizer, _ENCODER_WINDOW)
            self.pretrained, self.is_matrix_bound = Encoder(vocabulary.encoder), True
            input_size = self.pretrained.size
        if settings.characters:
            size = settings.character_size
            self.characters = nn.Embedding(len(self.character_ids) + 2, size, _UNKNOWN_CHARACTER)
            self.character_encoder = Recurrent(nn.LSTM, size, size)
            input_size += 2 * size
        self.dropout = nn.Dropout(settings.dropout)
        if settings.recurrent:
            self.encoder = Recurrent(nn.LSTM, input_size, settings.hidden)
        else:
            state_size = input_size
        if settings.attention != "none":
            window = settings.window if settings.attention == "local" else None
            self.context = Attention(state_size, settings.attention_size, window)
            if settings.interactive:
                self.interaction = Attention(state_size, settings.attention_size)
                state_size *= 2
            self.decoder = nn.GRU(state_size, settings.hidden, batch_first=True)
            state_size = settings.hidden
        self.output = nn.Linear(state_size, len(vocabulary.labels))
        self.crf = CRF(torch.from_numpy(LEGAL_TRANSITIONS)).requires_grad_(settings.crf)

    @staticmethod
    def reads_vectors(settings: CIACRFSettings) -> bool:
        return not settings.encoder

    @classmethod
    def build(
        cls,
        settings: CIACRFSettings,
        examples: list[Example],
        labels: list[str],
        tables: list[VectorTable],
    ) -> Self:
        if not settings.encoder:
            return super().build(settings, examples, labels, tables)
        pretrained = fetch_pretrained(settings.encoder, None, _ENCODER_WINDOW)
        characters = list_characters(word for example in examples for word in example.words)
        model = cls(
            settings.model_copy(update={"encoder": pretrained.name}),
            Vocabulary(labels, [], 0, 0, characters, pretrained.config, pretrained.tokenizer),
        )
        model.origins = model.pretrained.load(pretrained)
        return model

    def get_learning_rate(self, name: str) -> float:
        is_pretrained = name.startswith("pretrained.")
        return self.settings.encoder_learning_rate if is_pretrained else self.settings.learning_rate

    def featurize(self, example: Example) -> Features:
        half = _MAX_WORD_CHARACTERS // 2
        words = [word[:half] + word[half:][-half:] for word in example.words]
        character_ids = np.zeros((len(words), max(map(len, words))), dtype=np.int64)
        for row, word in zip(character_ids, words, strict=True):
            row[: len(word)] = [self.character_ids.get(char, _UNKNOWN_CHARACTER) for char in word]
        features = super().featurize(example) | {"character_ids": character_ids}
        if self.settings.encoder:
            features |= featurize_windows(self.tokenizer.split_windows(example.words))
        return features

    def compute_attention(self, batch: Batch) -> Tensor | None:
        return self.forward(batch)[2]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor | None]:
        """Return tag scores (sentences, n, tags), the mask, and attention (sentences, n, n)."""
        if self.settings.encoder:
            vectors, mask = gather_word_states(self.pretrained(*get_encoder_inputs(batch)), batch)
        else:
            vectors, mask = self.embed(batch)
        if self.settings.characters:
            character_ids = batch["character_ids"]
            character_vectors = self.characters(character_ids)  # (words, characters, size)
            word_states = self.character_encoder.summarize(character_vectors, character_ids > 0)
            vectors = torch.cat([vectors, pad_rows(word_states, mask.sum(dim=1))[0]], dim=-1)
        states = self.dropout(vectors)
        if self.settings.recurrent:
            states = self.dropout(self.encoder(states, mask))
        weights = None
        if self.settings.attention != "none":
            weights = self.context(states, states, mask)
            context = weights @ states
            if self.settings.interactive:
                weights = self.interaction(context, states, mask)
                context = torch.cat([context, weights @ context], dim=-1)
            states = self.dropout(self.decoder(context)[0])
        return self.output(states), mask, weights

    def compute_loss(self, batch: Batch) -> Tensor:
        scores, mask, _ = self(batch)
        if not self.settings.crf:
            return sum_losses(scores[mask], batch["targets"][mask]) / len(scores)
        losses: Tensor = self.crf(scores, batch["targets"], mask)
        return losses.mean()

    def predict(self, batch: Batch) -> list[Array]:
        tensors = self(batch)[0], batch["words_lengths"], self.crf.get_transitions()
        return decode_viterbi(*(tensor.numpy(force=True) for tensor in tensors))
