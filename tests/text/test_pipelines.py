import numpy as np
import pytest
import rattler
import spacy

from plaudit.errors import PlauditError
from plaudit.text.spacy_pipelines import find_pipeline
from plaudit.vectors.pretrained import read_pipeline

NAME = "en_core_test_sm"


@pytest.fixture(autouse=True)
def pipeline_cache(tmp_path, monkeypatch):
    def raise_connection_error(**options):
        raise ConnectionError("no route")

    monkeypatch.setattr(rattler, "Gateway", raise_connection_error)
    monkeypatch.setenv("PLAUDIT_CACHE", str(tmp_path))
    (tmp_path / "spacy").mkdir()
    return tmp_path / "spacy"


def test_failed_fetch_has_hint_and_leaves_no_directory(pipeline_cache):
    with pytest.raises(PlauditError, match=f"no route.*spacy download {NAME}"):
        find_pipeline(NAME)
    assert not [path for path in pipeline_cache.iterdir() if path.is_dir()]


def test_vectors_come_from_the_cached_pipeline(pipeline_cache):
    nlp = spacy.blank("en")
    nlp.to_disk(pipeline_cache / f"{NAME}-3.8.0")
    with pytest.raises(PlauditError, match="has no word vectors"):
        read_pipeline(NAME)
    for word, row in ("Tea", [1, 1]), ("lid", [2, 2]), ("tea", [3, 3]):
        nlp.vocab.set_vector(word, np.array(row, dtype=np.float32))
    nlp.to_disk(pipeline_cache / f"{NAME}-3.8.0")
    assert read_pipeline(NAME).look_up_words(["tea", "lid"]).tolist() == [[3, 3], [2, 2]]
