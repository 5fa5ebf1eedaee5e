from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.config.settings import SplitFractions
from plaudit.data.splits import Splitter
from plaudit.records import Review

QUARTERS = SplitFractions(dev=0.25, gate=0.25, test=0.25)
TEXTS = st.text("abAB .!", min_size=1, max_size=4)
UNGROUPED = st.lists(st.builds(Review, st.just(""), TEXTS), max_size=25)
GROUPED = st.lists(
    st.builds(Review, st.just(""), TEXTS, group=st.none() | st.sampled_from("123456")), max_size=25
)
REVIEWS = [Review("", f"review {index}") for index in range(3000)]


def assign_splits(reviews, fractions=QUARTERS):
    reviews, splitter = list(reviews), Splitter(fractions)
    for review in reviews:
        splitter.register_review(review)
    splitter.assign_groups()
    return [splitter.assign_split(review, "train") for review in reviews]


@given(GROUPED)
def test_no_text_is_in_two_splits(reviews):
    normalized_texts = [review.text.lower().translate(dict.fromkeys(b" .!")) for review in reviews]
    pairs = {pair for pair in zip(normalized_texts, assign_splits(reviews), strict=True) if pair[0]}
    assert len(pairs) == len(dict(pairs))


@given(UNGROUPED, UNGROUPED, st.randoms(use_true_random=False))
def test_added_and_shuffled_rows_keep_existing_splits(old, new, random):
    mixed = random.sample(old + new, len(old + new))
    splits = dict(zip(mixed, assign_splits(mixed), strict=True))
    assert [splits[review] for review in old] == assign_splits(old)


def build_reviews(text_lists, prefix):
    return [
        Review("", text, group=f"{prefix}{index}")
        for index, texts in enumerate(text_lists)
        for text in texts
    ]


def list_held_out(reviews, fractions=QUARTERS):
    pairs = zip(reviews, assign_splits(reviews, fractions), strict=True)
    return {review.text for review, split in pairs if split != "train"}


def draw_text_lists(min_size):
    texts = st.sampled_from([f"sentence {index}" for index in range(20)])
    return st.lists(st.lists(texts, min_size=min_size, max_size=4, unique=True), max_size=10)


@given(GROUPED, st.permutations("123456"), st.randoms(use_true_random=False))
def test_order_and_ids_do_not_affect_splits(reviews, ids, random):
    renumbered = [
        replace(review, group=review.group and ids[int(review.group) - 1])
        for review in random.sample(reviews, len(reviews))
    ]
    splits = dict(
        zip((review.text for review in renumbered), assign_splits(renumbered), strict=True)
    )
    assert [splits[review.text] for review in reviews] == assign_splits(reviews)


@given(draw_text_lists(2), draw_text_lists(1), draw_text_lists(1))
def test_added_reviews_never_move_held_out_text_to_training(old, added, ungrouped):
    reviews = build_reviews(old, "old") + [Review("", texts[0]) for texts in ungrouped]
    assert list_held_out(reviews) <= list_held_out(build_reviews(added, "new") + reviews)


@given(GROUPED, GROUPED)
def test_id_key_never_moves_held_out_text_to_training(old, added):
    fractions = QUARTERS.model_copy(update={"group_key": "id"})
    assert list_held_out(old, fractions) <= list_held_out(added + old, fractions)


@given(draw_text_lists(1))
def test_excerpts_with_new_ids_keep_existing_splits(text_lists):
    old = build_reviews(text_lists, "old")
    excerpts = build_reviews([[review.text] for review in old], "new")
    assert assign_splits(excerpts + old)[len(excerpts) :] == assign_splits(old)


def test_single_row_reviews_split_like_ungrouped_rows():
    assert assign_splits(
        build_reviews([[review.text] for review in REVIEWS[:50]], "")
    ) == assign_splits(REVIEWS[:50])


def test_first_id_key_hashes_the_first_review_id():
    reviews = [Review("", "Great.", group=f"review{index}") for index in range(8)]
    fractions = QUARTERS.model_copy(update={"group_key": "first_id"})
    assert len({*assign_splits(reviews, fractions)}) == 1
    assert len({assign_splits(reviews[index:], fractions)[0] for index in range(8)}) > 1


def test_sentences_of_one_review_have_one_split():
    splits = assign_splits(Review("", f"sentence {n}", group=str(n // 5)) for n in range(200))
    assert len(set(splits)) == 4
    assert all(len(set(splits[first : first + 5])) == 1 for first in range(0, 200, 5))


def test_split_sizes_match_fractions():
    counts = Counter(assign_splits(REVIEWS, SplitFractions(dev=0.1, gate=0.2, test=0.3)))
    expected = {"train": 1200, "dev": 300, "gate": 600, "test": 900}
    assert counts == pytest.approx(expected, abs=80)


def test_larger_test_fraction_keeps_dev_split():
    before, after = (
        assign_splits(REVIEWS, SplitFractions(dev=0.2, test=fraction)) for fraction in (0.1, 0.4)
    )
    assert {new for old, new in zip(before, after, strict=True) if old == "dev"} == {"dev"}


def test_gate_split_is_independent_of_test_fraction():
    without_test, with_test = (
        assign_splits(REVIEWS, SplitFractions(test=fraction)) for fraction in (0, 0.1)
    )
    assert [split == "gate" for split in without_test] == [split == "gate" for split in with_test]


def test_copy_of_published_test_row_is_excluded_from_training():
    splitter = Splitter(SplitFractions(test=0))
    assert splitter.assign_split(Review("", "Hot lid."), "test") == "test"
    assert splitter.assign_split(Review("", "hot  lid!"), "train") == "test"


def test_splits_are_stable_across_releases():
    assert " ".join(assign_splits(REVIEWS[:8])) == "test dev gate dev dev test test test"
