"""Label schemes and conflicting labels, across the files of a data set."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plaudit.config.settings import Source, SplitFractions
from plaudit.data import store
from plaudit.data.loader import DatasetLoader
from plaudit.errors import PlauditError
from plaudit.io.files import read_json
from plaudit.pipeline.steps.ingest import ingest_corpus, ingest_dataset

SIGNED = {"1": "positive", "0": "neutral", "-1": "negative"}
BINARY = {"1": "positive", "0": "negative"}
WORDS = {"1": "lovely", "0": "plain", "-1": "awful"}


def write_table(name, labels):
    rows = (f"{WORDS[label]} kettle {name} {index},{label}\n" for index, label in enumerate(labels))
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("text,label\n" + "".join(rows))
    return Source(path=name)


def ingest_labels(sources, **options):
    """Return the pairs of label and polarity in each output file, and the stored scheme."""
    ingest_dataset(sources, SplitFractions(gate=0, test=0), Path("out"), **options)
    labels = {word: label for label, word in WORDS.items()}
    pairs = {
        path.stem: {(labels[row.text.split()[0]], row.polarity) for row in store.read_reviews(path)}
        for path in Path("out").glob("*.parquet")
    }
    return pairs, read_json(Path("out/summary.json")).get("label_scheme")


@settings(max_examples=15)
@given(st.sampled_from([SIGNED, BINARY]), st.data())
def test_label_has_one_polarity_in_every_file(scheme, data):
    shutil.rmtree("train", ignore_errors=True)
    names = data.draw(st.permutations(["train/a", "train/b", "dev", "test", "extra"]))
    write_table(names[0], scheme)
    for name in names[1:]:
        write_table(name, data.draw(st.lists(st.sampled_from(list(scheme)), min_size=1)))
    sources = {role: Source(path=role) for role in ("train", "dev", "test", "extra")}
    pairs, stored_scheme = ingest_labels(sources)
    assert set().union(*pairs.values()) == scheme.items()
    assert stored_scheme == scheme


def test_one_file_per_class_shares_a_scheme():
    for label, name in SIGNED.items():
        write_table(f"data/{name}.csv", [label])
    reviews = DatasetLoader().read(Source(path="data"))
    assert [review.polarity for review in reviews] == ["negative", "neutral", "positive"]


def test_auxiliary_file_has_its_own_scheme():
    sources = {"train": write_table("a", SIGNED), "auxiliary": write_table("b", BINARY)}
    pairs, scheme = ingest_labels(sources)
    assert (pairs["auxiliary"], scheme) == (BINARY.items(), SIGNED)


def test_two_binary_encodings_are_rejected():
    sources = {"train": write_table("a", BINARY), "extra": write_table("b", ["1", "-1"])}
    with pytest.raises(PlauditError, match="a has the labels 1 and 0, and b has 1 and -1"):
        ingest_labels(sources)


def test_continued_training_keeps_the_model_scheme():
    pairs, scheme = ingest_labels({"train": write_table("a", BINARY)}, label_scheme=SIGNED)
    assert ("0", "neutral") in pairs["train"] | pairs["dev"]
    assert scheme == SIGNED


@pytest.mark.parametrize("scheme", [SIGNED, BINARY], ids=["three classes", "two classes"])
def test_evaluate_uses_the_model_scheme(cli, scheme):
    write_table("train.csv", list(scheme) * 20)
    write_table("test.csv", list(BINARY) * 3)
    assert cli("train", "train.csv", "--model", "linear", "--out", "model").status == 0
    class_row = rf"\| {scheme['0']} .*\| 3 +\|\n"  # the support of the class that 0 maps to
    assert re.search(class_row, cli("evaluate", "model", "test.csv")[1])

    manifest_path = Path("model/bundle.json")
    manifest = read_json(manifest_path)
    del manifest["label_scheme"]
    manifest_path.write_text(json.dumps(manifest))
    status, output, error = cli("evaluate", "model", "test.csv")
    if scheme is BINARY:
        assert re.search(class_row, output)
    else:
        assert status == 2
        assert "does not record whether 0 is neutral or negative" in error


def read_table(content, name="data", **options):
    Path(name).write_text(content, encoding="utf-8")
    return list(DatasetLoader().read(Source(path=name, **options)))


def test_conflict_names_the_rows_and_the_aspect_column():
    table = "text,Part,label\nQuiet fan hot lid,fan,pos\nquiet  fan hot lid,lid,neg\n"
    with pytest.raises(
        PlauditError, match=r"--aspect-column 'Part'.*\n.*line 2 .* and data line 3"
    ):
        read_table(table)
    assert len(read_table(table, keep_label_conflicts=True)) == 2
    ingest_corpus(Source(path="data"), Path("corpus"))
    assert read_json(Path("corpus/summary.json"))["rows"] == {"reviews": 2}


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("text,label", ["Hot lid,1", "Hot lid,negative"]),
        ("text,aspect,label", ["Hot lid,lid,pos", "Hot lid,lid,neg"]),
        ("text,aspect,label", ["Hot lid,lid,neg", "Hot lid,NULL,"]),
    ],
)
def test_conflict_between_training_and_extra_files_is_rejected(header, rows):
    sources = {role: Source(path=role) for role in ("train", "extra")}
    for role, row in zip(sources, rows, strict=True):
        Path(role).write_text(f"{header}\n{row}\n")
    with pytest.raises(PlauditError, match=r"train line 2 .* and extra line 2"):
        ingest_dataset(sources, SplitFractions(), Path("out"))


@pytest.mark.parametrize(
    "content",
    [
        "text,stars\nGood,5\nGood,3\n",
        "text,label\nWell 😍,positive\nWell 😡,negative\n",
        "text,label\nGood,1\nGood,positive\n",
        "question,answer,label\nLoud?,No,positive\nQuiet?,No,negative\n",
        "Hot $T$\nlid\n1\nHot $T$\nlid\n-1\n",
    ],
    ids=["ratings", "emoji", "same label", "questions", "corpus format"],
)
def test_repeated_text_without_conflict_is_kept(content):
    assert len(read_table(content, "data.csv")) == 2


def test_typographic_signs_and_digits_are_numeric_labels():
    reviews = read_table("text,label\nA,\N{MINUS SIGN}1\nB,\N{FULLWIDTH DIGIT ZERO}\nC,+1\n")
    assert [review.polarity for review in reviews] == ["negative", "neutral", "positive"]
