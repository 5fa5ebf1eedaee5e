from plaudit.pipeline.train_files import choose_model
from plaudit.records import Aspect, Review


def test_default_model_does_not_depend_on_row_order():
    reviews = [Review("", "Fine.", polarity="positive")] * 1_500
    reviews.append(Review("", "Good soup.", (Aspect("soup", 5, 9, "positive"),)))
    assert choose_model(reviews) == choose_model(reviews[::-1]) == "onepass"
