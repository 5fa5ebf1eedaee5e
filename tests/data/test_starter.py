from pathlib import Path

import pytest

from plaudit.data.readers import Notes, read_file
from plaudit.records import POLARITIES
from plaudit.text.languages import LANGUAGES, detect_language

PROJECT_ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("language", "min_count"), [("en", 3_000), ("zh", 1_800)])
def test_starter_reviews_are_valid_and_distinct(language, min_count):
    reviews = list(read_file(PROJECT_ROOT / LANGUAGES[language].starter_file, Notes()))
    assert len({review.compute_fingerprint() for review in reviews}) == len(reviews) >= min_count
    assert len({review.id for review in reviews}) == len(reviews)
    assert detect_language(review.text for review in reviews) == language
    assert {review.polarity for review in reviews} == set(POLARITIES)
    assert all(
        review.text[aspect.start : aspect.end] == aspect.term
        for review in reviews
        for aspect in review.aspects
    )
