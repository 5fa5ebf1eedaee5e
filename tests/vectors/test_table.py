import numpy as np
import pytest

from plaudit.errors import PlauditError
from plaudit.vectors import table
from plaudit.vectors.table import VectorTable


def create_table(*words):
    return VectorTable.collect((word, np.full(2, value)) for value, word in enumerate(words, 1))


def test_collect_prefers_lower_case_vector_then_first():
    vectors = create_table("Tea", "lid", "Fan", "tea", "LID", "FAN")
    assert (vectors.words, vectors.rows[:, 0].tolist()) == (["tea", "lid", "fan"], [4, 2, 3])


def test_collect_keeps_first_max_words(monkeypatch):
    monkeypatch.setattr(table, "MAX_WORDS", 2)
    assert create_table("a", "b", "c").words == ["a", "b"]


def test_loaded_table_gives_zeros_for_unknown_words(tmp_path):
    create_table("café", "lid").save(tmp_path)
    loaded = VectorTable.load(tmp_path)
    assert loaded.look_up_words(["lid", "fan", "café"]).tolist() == [[2, 2], [0, 0], [1, 1]]
    assert loaded.look_up_words([]).shape == (0, 2)


def test_empty_table_has_no_columns(tmp_path):
    create_table().save(tmp_path)
    assert VectorTable.load(tmp_path).look_up_words(["lid"]).shape == (1, 0)


def test_directory_without_vectors_is_rejected(tmp_path):
    with pytest.raises(PlauditError, match="holds no word vectors"):
        VectorTable.load(tmp_path)
