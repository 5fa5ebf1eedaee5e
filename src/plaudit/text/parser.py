"""Dependency parses of pre-tokenised sentences."""

from collections.abc import Sequence
from dataclasses import replace

import spacy
from spacy.tokens import Doc

from plaudit.records import Review, Sentence
from plaudit.text.spacy_pipelines import open_pipeline

_UNUSED_COMPONENTS = ["tokenizer", "tagger", "senter", "attribute_ruler", "lemmatizer", "ner"]


class Parser:
    """The dependency parser of the spaCy pipeline `name`."""

    def __init__(self, name: str, version: str | None = None) -> None:
        # The input is tokenised, and a Chinese pipeline's tokeniser needs another package.
        config = {"nlp.tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}
        with open_pipeline(name, version) as directory:
            self._nlp = spacy.load(directory, exclude=_UNUSED_COMPONENTS, config=config)
        self.name = name
        self.version: str = self._nlp.meta["version"]

    def parse(self, reviews: Sequence[Review]) -> list[Review]:
        """Add heads to each sentence with an aspect, or to all sentences of such a short review."""
        word_lists = dict.fromkeys(
            sentence.words
            for review in reviews
            for sentence, spans in review.locate_aspects()
            if spans or (review.aspects and review.is_short)
        )
        heads: dict[tuple[str, ...], tuple[int, ...]] = {}
        with self._nlp.memory_zone():
            docs = self._nlp.pipe(
                (Doc(self._nlp.vocab, list(words)) for words in word_lists), batch_size=128
            )
            for words, doc in zip(word_lists, docs, strict=True):
                heads[words] = tuple(
                    -1 if token.head.i == token.i else token.head.i for token in doc
                )

        def add_heads(sentence: Sentence) -> Sentence:
            return replace(sentence, heads=heads.get(sentence.words, ()))

        return [
            replace(review, sentences=tuple(map(add_heads, review.sentences))) for review in reviews
        ]
