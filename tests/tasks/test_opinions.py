"""Targets, decoding and scoring of opinions, without a model."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from plaudit.data.readers.opinions import add_opinions
from plaudit.models.augmentation import create_run_on_examples
from plaudit.records import Aspect, Opinion, Review
from plaudit.tasks.joint import TARGETS
from plaudit.tasks.links import list_pairs
from plaudit.tasks.opinions import MIN_CONFIDENCE, JointOpinions
from plaudit.tasks.triplets import Quads, Triplets
from plaudit.text.words import tokenize_review

LABELS = ["positive", "negative"]
TEXT = "I got the kettle. It leaks, sadly."
OPINION = Opinion("leaks", 21, 26, "kettle", 10, 16, "negative", "reliability")
REVIEW = tokenize_review(add_opinions(Review("1", TEXT), [OPINION]))
TASK = JointOpinions(["price", "reliability"], passage_words=50)


def test_target_in_earlier_sentence_is_a_linked_pair():
    (example,) = TASK.create_examples([REVIEW])
    implicit, explicit = TASK.encode_extra_targets(example)["pairs"].tolist()
    assert (implicit[:4], implicit[7:]) == ([6, 7, 0, 0], [0, -1, -1])
    assert (explicit[:4], explicit[7:]) == ([6, 7, 3, 4], [1, 2, 1])


def test_target_outside_passage_gives_no_pair():
    task = JointOpinions([], passage_words=0)
    _, example = task.create_examples([REVIEW])
    assert example.phrases == ((1, 2),)
    assert not len(task.encode_extra_targets(example)["pairs"])


def test_missing_kind_of_label_has_no_target():
    def list_labelled_targets(review):
        (example,) = TASK.create_examples([tokenize_review(review)])
        targets = TASK.encode_targets(example, LABELS).reshape(-1, len(TARGETS))
        assert not len(TASK.encode_extra_targets(example)["pairs"])
        return {name for name, column in zip(TARGETS, targets.T, strict=True) if column.any()}

    sentence_targets = {"sentence", "sentence_start"}
    aspects = (Aspect("lid", 4, 7, "negative"),)
    assert list_labelled_targets(Review("1", "Hot lid", polarity="negative")) == sentence_targets
    assert list_labelled_targets(Review("1", "Hot lid", aspects)) - sentence_targets == {
        "tag",
        "aspect",
    }
    assert "phrase_tag" in list_labelled_targets(Review("1", "Hot lid", (), opinions=()))


def test_pair_count_is_linear_in_span_count():
    phrases, targets = (
        [(index, index + 1) for index in range(start, 2_000, 2)] for start in (0, 1)
    )
    assert len(list(list_pairs(phrases, targets))) <= 17 * len(phrases)


@given(st.lists(st.text("ab .!", max_size=30), max_size=4), st.integers(0, 99))
def test_decoding_random_outputs_gives_valid_independent_opinions(texts, seed):
    reviews = [tokenize_review(Review("1", text)) for text in texts]
    width, rng = 9 + len(LABELS) + sum(TASK.head_sizes.values()), np.random.default_rng(seed)
    outputs = [
        [
            rng.normal(0, 4, (len(example.words), width))
            for example in TASK.create_examples([review])
        ]
        for review in reviews
    ]
    decoded = TASK.decode(reviews, [array for arrays in outputs for array in arrays], LABELS)
    for review, arrays, result in zip(reviews, outputs, decoded, strict=True):
        assert TASK.decode([review], arrays, LABELS) == [result]
        for opinion in result.opinions:
            assert review.text[opinion.start : opinion.end] == opinion.phrase
            assert opinion.target_span in {None, *(aspect.span for aspect in result.aspects)}
            assert MIN_CONFIDENCE <= opinion.confidence <= 1


def test_category_counts_only_in_quads():
    predicted = replace(REVIEW, opinions=(replace(OPINION, category="price"),))
    assert Triplets().score_reviews([REVIEW], [predicted]) == {"triplet_f1": 1}
    assert Quads().score_reviews([REVIEW], [predicted]) == {"quad_f1": 0}
    implicit = replace(REVIEW, opinions=(Opinion("leaks", 21, 26, polarity="negative"),))
    assert Triplets().score_reviews([REVIEW], [implicit]) == {"triplet_f1": 0}


def test_run_on_examples_keep_labels_on_their_words():
    examples = create_run_on_examples(
        TASK.create_examples([REVIEW] * 60), 1, np.random.default_rng(0)
    )
    assert sum(len(example.opinions) for example in examples) == 60
    assert not {".", ",", "It"} & set(examples[0].words)
    for example in examples:
        for phrase, target, *_ in example.opinions:
            assert example.words[slice(*phrase)] + example.words[slice(*target)] == (
                "leaks",
                "kettle",
            )
        assert [example.words[slice(*span)] for span in example.spans] == [("kettle",)] * len(
            example.opinions
        )
