"""The readers of tables, directories, QASC, ARTS and PyABSA files, on model-written texts."""

import csv
import gzip
import io
import json
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.config.settings import Source, SplitFractions
from plaudit.data import store
from plaudit.data.loader import DatasetLoader
from plaudit.data.readers import Notes, Selection, read_file
from plaudit.data.readers.fields import remove_chinese_spaces
from plaudit.errors import PlauditError
from plaudit.pipeline.steps.ingest import ingest_corpus, ingest_dataset
from plaudit.records import Aspect, Review

TABLE = 'label,review\n1,"Fine, really."\n0,NA\n'
FILMS = {
    "films/train/pos/1.txt": "Moving.",
    "films/train/neg/2.txt": "Dull.<br />Long.",
    "films/train/unsup/3.txt": "A film.",
    "films/test/pos/4.txt": "Grand.",
    "films/val/pos/5.txt": "Held out.",
    "films/README": "Not a review.",
}


def read_content(content, notes=None, name="data", **selection):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_file(Path(name), Notes() if notes is None else notes, Selection(**selection)))


def list_labels(reviews):
    return [(review.text, review.polarity) for review in reviews]


def build_archive(files, encoding="utf-8"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, text in files.items():
            member, content = tarfile.TarInfo(name), text.encode(encoding, "surrogateescape")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "Label;Review\n1;Fine, really.\n;\n\n0;NA",
        "Our reviews, May\n\nText\tSentiment\nFine, really.\tPositive\nNA\tNEGATIVE\n",
        '"stars", "text"\n"5", "Fine, really."\n"1", "NA"\n',
    ],
)
def test_table_dialects_give_same_reviews(content):
    assert list_labels(read_content(content, name="data.csv")) == [
        ("Fine, really.", "positive"),
        ("NA", "negative"),
    ]


@given(
    st.lists(st.text('ab ,;"\n好').map(str.strip).filter(bool), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_text_round_trips_through_table(texts, separator):
    stream = io.StringIO()
    rows = [("text", "polarity"), *((text, "neutral") for text in texts)]
    csv.writer(stream, delimiter=separator).writerows(rows)
    assert [review.text for review in read_content(stream.getvalue())] == texts


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("1 0 -1", "positive neutral negative"),
        ("1 -1", "positive negative"),
        ("1.0 0.0 n/a", "positive negative n/a"),
        ("0 1 2", "0 1 2"),
        ("1 5", "1 5"),
    ],
)
def test_only_unambiguous_numeric_labels_are_mapped(labels, expected):
    reviews = read_content("label,text\n" + "".join(f"{label},Word\n" for label in labels.split()))
    assert [review.polarity for review in reviews] == expected.split()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE + "1,Fine, really\n", "line 4 is not a row.*3 cells, and the header 2"),
        (TABLE + '1,"Fine, really\n0,Bad\n', "line 4 is not a row"),
        ("<question>Hot?<\\question><answer>No.\n", "line 1 is not a whole pair"),
        ("Hot O -100\nlid B-ASP\n", "line 2: expected a token"),
        ('{"1": {"sentence": "Hot lid", ', "is not valid JSON"),
        (build_archive({"a/notes.csv": TABLE}), "holds no train reviews"),
        (build_archive({"a/pos/1.txt": "café"}, "cp1252"), "1.txt is not UTF-8"),
        (build_archive({"a/pos/1.txt": "long " * 400})[:1000], "damaged archive"),
        (
            gzip.compress(build_archive({"a/pos/1.txt": str(list(range(99_999)))}))[:90_000],
            "damaged archive",
        ),
    ],
    ids=range(9),
)
def test_error_names_location_and_cause(content, message):
    with pytest.raises(PlauditError, match=message):
        read_content(content)


def test_where_filters_rows_and_counts_excluded():
    notes = Notes()
    reviews = read_content(
        "Cat,label,review\n鞋,1,合脚\n书,0,无聊\n鞋,0,\n", notes, where={"cat": "鞋"}
    )
    assert list_labels(reviews) == [("合脚", "positive")]
    assert notes == {"rows left out by `where`": 1, "rows without text left out": 1}
    with pytest.raises(PlauditError, match="No row of data has"):
        list(DatasetLoader().read(Source(path="data", where={"cat": "帽"})))
    with pytest.raises(PlauditError, match="is neither"):
        read_content("$T$ is hot\nlid\n-1\n", where={"cat": "鞋"})


def test_where_compares_normalized_values():
    rows = '{"text": "A", "stars": 5.0, "new": true}\n{"text": "B", "stars": 4.0, "new": true}'
    assert list_labels(read_content(rows, where={"stars": "5", "new": "true"})) == [
        ("A", "positive")
    ]


def test_qasc_line_yields_pair():
    (pair,) = read_content(
        "<question>会漏吗？<\\question><answer>不会 <3<\\answer><label>Positive<\\label>\r\n"
    )
    assert (pair.question, pair.text, pair.polarity) == ("会漏吗？", "不会 <3", "positive")


@pytest.mark.parametrize("indent", [None, 4])
def test_arts_groups_copies_and_corrects_offsets(indent):
    def build_entry(sentence, start):
        return {
            "sentence": sentence,
            "term": "lid",
            "polarity": "negative",
            "from": start,
            "to": start + 3,
        }

    entries = {
        "7_0": build_entry("Hot lid", 4),
        "7_0_adv1": build_entry("lid, a cool lid", 11),
        "8_0": build_entry("Hot", 0),
    }
    notes = Notes()
    reviews = read_content(json.dumps(entries, indent=indent), notes)
    assert [(review.group, review.aspects[0].span) for review in reviews] == [
        ("7_0", (4, 7)),
        ("7_0", (12, 15)),
    ]
    assert list(notes.values()) == [1, 1]


def test_atepc_copies_of_a_sentence_become_one_review():
    copy = "Hot O -100\nlid B-ASP {0}\nhinge I-ASP {0}\n, O -100\nnice O -100\nspout B-ASP {1}\n\n"
    (review,) = read_content(copy.format("Negative", -100) + copy.format(-100, "Positive"))
    assert review.text == "Hot lid hinge , nice spout"
    assert review.aspects == (
        Aspect("lid hinge", 4, 13, "negative"),
        Aspect("spout", 21, 26, "positive"),
    )


@pytest.mark.parametrize(
    "content",
    [
        "这 个 $T$ 很 烫\n壶 盖\nNegative\n",
        "这 O -100\n个 O -100\n壶 B-ASP Negative\n盖 I-ASP Negative\n很 O -100\n烫 O -100\n",
    ],
)
def test_spaces_between_chinese_tokens_are_removed(content):
    (review,) = read_content(content)
    assert (review.text, review.aspects) == ("这个壶盖很烫", (Aspect("壶盖", 2, 4, "negative"),))


@given(st.lists(st.sampled_from(["壶", "盖", "a", "bc", "，", " "]), min_size=1), st.data())
def test_removing_spaces_preserves_aspect_offsets(tokens, data):
    text = " ".join(tokens)
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    joined = remove_chinese_spaces(Review("", text, (Aspect(text[start:end], start, end),)))
    (aspect,) = joined.aspects
    assert joined.text[aspect.start : aspect.end] == aspect.term
    assert joined.text[: aspect.start].replace(" ", "") == text[:start].replace(" ", "")
    assert aspect.term.replace(" ", "") == text[start:end].replace(" ", "")


def test_archive_and_directory_yield_only_requested_split():
    Path("films.tar").write_bytes(build_archive(FILMS))
    for name, text in FILMS.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    for path in "films.tar", "films":
        train, test = (
            sorted(list_labels(DatasetLoader().read(Source(path=path), part)))
            for part in ("train", "test")
        )
        assert train == [("Dull.<br />Long.", "negative"), ("Moving.", "positive")]
        assert test == [("Grand.", "positive")]


def test_chnsenticorp_is_decoded_as_gb18030():
    notes = Notes()
    files = {
        "ChnSentiCorp_htl/pos/pos.0.txt": "房间干净\r\n",
        "ChnSentiCorp_htl/neg/neg.0.txt": "太吵\udcff",
    }
    assert list_labels(read_content(build_archive(files, "gb18030"), notes)) == [
        ("房间干净", "positive"),
        ("太吵\ufffd", "negative"),
    ]
    assert sum(notes.values()) == 1
    assert read_content(build_archive({"ChnSentiCorp/pos/0.txt": "房间干净"}))[0].text == "房间干净"


@pytest.mark.parametrize("columns", ["text,label,other", "answer,label,question"])
def test_auxiliary_split_excludes_held_out_texts(columns):
    Path("reviews.csv").write_text(
        "text,label\n" + "".join(f"Kettle {n},{n % 2}\n" for n in range(60))
    )
    Path("main.csv").write_text(
        f"{columns}\n" + "".join(f"Kettle {n},{n % 2},Hot?\n" for n in range(60))
    )
    sources = {"train": Source(path="main.csv"), "auxiliary": Source(path="reviews.csv")}
    ingest_dataset(sources, SplitFractions(), Path("out"))
    train, auxiliary = (
        list(store.read_reviews(Path(f"out/{name}.parquet"))) for name in ("train", "auxiliary")
    )
    assert list_labels(train) == list_labels(auxiliary)
    assert len(train) < 60


def test_corpus_of_pairs_keeps_questions():
    Path("pairs.jsonl").write_text('{"question": "Hot?", "answer": "No.", "polarity": "positive"}')
    ingest_corpus(Source(path="pairs.jsonl"), Path("out"))
    assert [review.text for review in store.read_reviews(Path("out/reviews.parquet"))] == [
        "Hot?\nNo."
    ]
