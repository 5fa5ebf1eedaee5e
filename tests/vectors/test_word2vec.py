import random
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from plaudit.config.settings import Word2VecSettings
from plaudit.errors import PlauditError
from plaudit.vectors.word2vec import find_neighbours, score_vectors, train_word2vec

TOPICS = ["soup", "bread", "cake", "tea"], ["screen", "fan", "cable", "lid"]


def train_vectors(sentences, **settings):
    path = Path("sentences.parquet")
    pq.write_table(pa.table({"sentence": sentences}), path, row_group_size=100)
    return train_word2vec(path, len(sentences), Word2VecSettings(size=8, sample=0, **settings))


def test_cooccurring_words_become_neighbours_deterministically():
    rng = random.Random(0)
    sentences = [" ".join(rng.choices(topic, k=6)) for topic in TOPICS * 200]
    vectors = train_vectors(sentences)
    neighbours = find_neighbours(vectors, ("Soup", "screen", "absent"))
    assert {probe: {probe, *words[:3]} for probe, words in neighbours.items()} == {
        topic[0]: set(topic) for topic in TOPICS
    }
    assert np.array_equal(train_vectors(sentences).vectors, vectors.vectors)
    assert not np.array_equal(train_vectors(sentences, seed=2).vectors, vectors.vectors)


@pytest.mark.parametrize("sentences", [[], ["each word once"]])
def test_too_small_corpus_is_rejected(sentences):
    with pytest.raises(PlauditError, match="lower word2vec's `min_count`"):
        train_vectors(sentences)


def test_vectors_matching_benchmark_score_one():
    lines = Path(datapath("wordsim353.tsv")).read_text(encoding="utf-8").lower().splitlines()
    pairs = [line.split("\t") for line in lines if not line.startswith("#")]
    words = [word for pair in pairs for word in pair[:2]]
    unique_pairs = [pair for pair in pairs if words.count(pair[0]) == words.count(pair[1]) == 1]
    vectors = KeyedVectors(2)
    angles = [angle for *_, score in unique_pairs for angle in (0, (10 - float(score)) / 10)]
    vectors.add_vectors(
        [word for pair in unique_pairs for word in pair[:2]],
        np.column_stack([np.cos(angles), np.sin(angles)]),
    )
    scores = score_vectors(vectors)
    assert scores["wordsim353_spearman"] == 1
    assert scores["wordsim353_coverage"] == round(len(unique_pairs) / 353, 4)


def test_benchmark_without_known_words_has_no_score():
    scores = score_vectors(train_vectors(["zzz qqq"] * 9))
    assert scores == {"words": 2, "wordsim353_coverage": 0, "simlex999_coverage": 0}
