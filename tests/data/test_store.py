from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.records import Aspect, Review, Sentence

PATH = Path("reviews.parquet")


def test_reviews_round_trip_across_row_groups(monkeypatch):
    monkeypatch.setattr(store, "ROW_GROUP_SIZE", 2)
    sentence = Sentence(("Hot", "lid"), (0, 4), (3, 7), (1, -1))
    reviews = [
        Review("1", "Hot lid", (Aspect("lid", 4, 7, "negative"),), sentences=(sentence,)),
        Review("2", "Nobody looked for aspects.", None, "neutral", group="g", location="a line 2"),
        Review("3", "No.", (), question="Loud?", question_words=("Loud", "?")),
    ]
    assert store.write_reviews(PATH, reviews) == 3
    assert [group.num_rows for group in store.read_row_groups(PATH)] == [2, 1]
    assert list(store.read_reviews(PATH)) == reviews


def test_parquet_with_other_schema_is_rejected():
    pq.write_table(pa.table({"text": ["Tea."]}), PATH)
    with pytest.raises(PlauditError, match="Save it as JSON Lines"):
        list(store.read_reviews(PATH))
