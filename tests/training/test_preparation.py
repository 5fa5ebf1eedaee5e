"""`prepare_training` tokenises raw reviews for the models that need it."""

import sys
from dataclasses import replace

from numpy.testing import assert_equal
from tiny_encoder import get_tiny_encoder
from tiny_models import REVIEWS, SIZES

from plaudit.models import get_model_class
from plaudit.tasks import get_task
from plaudit.text.segmenter import Segmenter
from plaudit.training.preparation import prepare_training

RAW_REVIEWS = [replace(review, sentences=(), question_words=()) for review in REVIEWS]


def prepare_data(name, reviews, **settings):
    model_class = get_model_class(name)
    splits = dict.fromkeys(("train", "dev", "auxiliary"), reviews)
    task = get_task(model_class.tasks[0])
    settings = model_class.Settings(**SIZES[name] | settings)
    return prepare_training(model_class, settings, task, splits, [])[1]


def test_raw_reviews_give_same_data_as_tokenised_reviews():
    expected = prepare_data("qa-joint", list(map(Segmenter().segment, RAW_REVIEWS)))
    actual = prepare_data("qa-joint", RAW_REVIEWS)
    assert len(actual.auxiliary) == 4
    assert_equal((actual.features, actual.auxiliary), (expected.features, expected.auxiliary))
    assert actual.score() == expected.score()


def test_parsed_reviews_keep_their_trees():
    features = prepare_data("asgcn", REVIEWS, context="sentence").features
    assert tuple(features[0]["heads"][0]) == REVIEWS[0].sentences[0].heads


def test_encoder_model_does_not_import_segmenter(monkeypatch):
    monkeypatch.setitem(sys.modules, "plaudit.text.segmenter", None)
    data = prepare_data("onepass", RAW_REVIEWS, encoder=get_tiny_encoder())
    assert len(data.features) == len(REVIEWS)
