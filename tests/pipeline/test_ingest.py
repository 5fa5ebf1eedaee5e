import json
import os
from pathlib import Path

import pytest

from plaudit.config.settings import Dataset, Source
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.io.files import hash_file, read_json
from plaudit.pipeline.steps.ingest import ingest_corpus, ingest_dataset

OUT = Path("out")


def write_reviews(name, indices, template="review {}"):
    rows = ({"text": template.format(index), "polarity": "positive"} for index in indices)
    Path("data").mkdir(exist_ok=True)
    Path("data", name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def ingest_data(**settings):
    dataset = Dataset(path="data", **settings)
    ingest_dataset(dataset.get_sources(), dataset.split, OUT)
    summary = read_json(OUT / store.SUMMARY_FILE)
    texts = {
        split: [review.text for review in store.read_reviews(store.get_split_path(OUT, split))]
        for split in summary["rows"]
    }
    assert summary["rows"] == {split: len(items) for split, items in texts.items()}
    return texts, summary


def test_each_row_is_in_one_split_and_rerun_is_identical():
    write_reviews("a", range(60))
    write_reviews("b", range(60, 100))
    texts, summary = ingest_data()
    assert list(texts) == ["train", "dev", "gate", "test"]
    found = [text for items in texts.values() for text in items]
    assert sorted(found) == sorted(f"review {index}" for index in range(100))
    assert summary["hashes"]["source.b"] == hash_file(Path("data/b"))
    assert ingest_data() == (texts, summary)


def test_published_splits_are_kept_and_their_overlap_is_counted():
    write_reviews("test", [0, 0, 1], "Review {}!")
    write_reviews("dev", [1, 2, 3])
    write_reviews("train", range(6))
    texts, summary = ingest_data(train="train", dev="dev", test="test", split={"gate": 0})
    assert texts == {
        "train": ["review 4", "review 5"],
        "dev": ["review 2", "review 3"],
        "test": ["Review 0!", "Review 0!", "Review 1!"],
    }
    assert summary["notes"] == {
        "dev rows left out, as their text is in the test file": 1,
        "train rows left out, as their text is in the test file": 2,
        "train rows left out, as their text is in the dev file": 2,
    }


@pytest.mark.parametrize("content", ["<rows><row>Tea.</row></rows>", '{"stars": 5, "text": ""}'])
def test_file_without_reviews_fails_beside_valid_file(content):
    write_reviews("a", range(9))
    Path("data/b").write_text(content)
    with pytest.raises(PlauditError, match=r"^data/b holds no reviews\. Give a file with a `text`"):
        ingest_data()
    assert os.listdir() == ["data"]


def test_training_split_can_be_a_corpus():
    write_reviews("a", range(20))
    texts, _ = ingest_data()
    ingest_corpus(Source(path="out/train.parquet"), Path("corpus"))
    reviews = list(store.read_reviews(Path("corpus/reviews.parquet")))
    assert [(row.text, row.polarity) for row in reviews] == [(t, None) for t in texts["train"]]


def test_command_reports_skipped_rows_and_errors(cli):
    Path("params.yaml").write_text(
        "{code: ., datasets: {}, corpora: {shop: {path: dump.json}}, "
        "vectors: {}, experiments: {}, analyzers: {}}"
    )
    command = "step", "ingest-corpus", "shop", "--out", OUT
    assert cli(*command) == (2, "", "Error: dump.json does not exist. Check the path.\n")
    Path("dump.json").write_text('{"overall": 5}\n{"overall": 1, "reviewText": "Hot lid."}\n')
    columns = "Reading dump.json: text from 'reviewText'.\n"
    assert cli(*command) == (0, "", f"{columns}1 rows without text left out\nRows: 1 reviews\n")


def test_several_files_are_pooled_and_extra_rows_only_train(write_rows, starter_rows):
    parts = {"a": (0, 100), "b": (100, 200), "c": (200, 220), "d": (220, 240), "e": (0, 300)}
    for name, (start, end) in parts.items():
        write_rows(starter_rows[start:end], name)
    files = {"train": ["a", "b"], "test": ["c", "d"], "extra": "e"}
    dataset = Dataset(path=".", split={"gate": 0}, **files)

    ingest_dataset(dataset.get_sources(), dataset.split, Path("out"))

    train, dev, test = (
        {review.id for review in store.read_reviews(Path("out", f"{split}.parquet"))}
        for split in ("train", "dev", "test")
    )
    ids = [row["id"] for row in starter_rows]
    assert test == set(ids[200:240])
    assert dev & set(ids[:100])
    assert dev & set(ids[100:200])
    assert train == set(ids[:300]) - dev - test
    assert set(ids[240:300]) <= train


def write_groups(name, indices, first_id):
    rows = "".join(
        f"{first_id + position},review {index} has a lid,lid,pos\n"
        f"{first_id + position},review {index} has a fan,fan,neg\n"
        for position, index in enumerate(indices)
    )
    Path("data").mkdir(exist_ok=True)
    Path("data", name).write_text(f"review_id,text,aspect,label\n{rows}")


def ingest_splits():
    return {text: split for split, texts in ingest_data()[0].items() for text in texts}


def test_splits_survive_reordering_renumbering_and_a_file_that_reuses_ids():
    write_groups("b.csv", range(40), 0)
    expected = ingest_splits()
    write_groups("b.csv", reversed(range(40)), 1)
    write_groups("a.csv", range(40, 80), 1)
    splits = ingest_splits()
    assert expected.items() <= splits.items()
    assert all(split == splits[text.replace("lid", "fan")] for text, split in splits.items())


def test_labelling_more_sentences_of_a_review_moves_nothing():
    write_groups("a.csv", range(40), 0)
    expected = ingest_splits()
    path = Path("data/a.csv")
    path.write_text(path.read_text().replace(",fan,neg", ",,"))
    splits = ingest_splits()
    assert len(splits) == 40
    assert splits.items() <= expected.items()
