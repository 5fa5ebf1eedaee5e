"""A vocabulary reveals neither the training terms nor their order."""

import pytest
from tiny_models import REVIEWS, build_model

from plaudit.models.vocabulary import Vocabulary, hash_term

MODELS = ["linear", "asgcn", "dtda", "cia-crf", "sliced-gru", "qa-joint"]


@pytest.mark.parametrize("name", MODELS)
def test_vocabulary_stores_sorted_digests_only(name):
    _, model = build_model(name, {})
    words = {word.lower() for review in REVIEWS for word in review.sentences[0].words}
    stored_words = model.vocabulary.words
    assert not words & set(stored_words)
    assert stored_words[1:] == sorted(stored_words[1:])
    assert hash_term("soup") in stored_words


def test_digest_covers_only_last_four_digits_of_long_number():
    assert (
        hash_term("call 5550104242") == hash_term("call 7779994242") != hash_term("call 5550104243")
    )
    assert hash_term("123456") != hash_term("993456")


def test_plain_text_vocabulary_looks_up_terms_unchanged():
    assert Vocabulary(["positive"], ["5550104242"]).encode_term("5550104242") == "5550104242"
