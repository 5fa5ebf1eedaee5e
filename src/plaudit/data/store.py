"""Reviews as Parquet, the form in which data passes between steps."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from plaudit.errors import PlauditError
from plaudit.io.files import read_json
from plaudit.records import Aspect, Opinion, Review, Sentence

SPLITS = ("train", "dev", "gate", "test")
AUXILIARY = "auxiliary"
ROBUSTNESS = "robustness"
TRAINING_SPLITS = ("train", "dev", AUXILIARY)
"""The files that training reads."""
CORPUS = "reviews"
SENTENCES = "sentences"
SUMMARY_FILE = "summary.json"
INHERITED = "inherited"
"""In a summary: the fingerprints of the texts that a teacher of these labels learned from."""
ROW_GROUP_SIZE = 2_000

_ATTRIBUTES = {"place": "location"}
"""The `Review` attribute of each stored column that has another name."""
_INTEGERS = pa.list_(pa.int32())
_STRINGS = pa.list_(pa.string())
_ASPECT = pa.struct(
    {"term": pa.string(), "start": pa.int32(), "end": pa.int32(), "polarity": pa.string()}
)
_OPINION = pa.struct(
    dict.fromkeys(["phrase", "target", "polarity", "category"], pa.string())
    | dict.fromkeys(["start", "end", "target_start", "target_end"], pa.int32())
)
_SENTENCE = pa.struct(
    {"words": _STRINGS, "starts": _INTEGERS, "ends": _INTEGERS, "heads": _INTEGERS}
)
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["id", "text", "polarity", "question", "group", "place"], pa.string()),
        "aspects": pa.list_(_ASPECT),
        "sentences": pa.list_(_SENTENCE),
        "question_words": _STRINGS,
        "opinions": pa.list_(_OPINION),
    }
)
COLUMN_LISTS = (SCHEMA.names, SCHEMA.names[:-1])
"""The columns of a file of reviews. Release 0.1.0 stored no `opinions`."""


class ReviewWriter:
    """Writes reviews one row group at a time, in constant memory."""

    def __init__(self, path: Path) -> None:
        self._writer = pq.ParquetWriter(path, SCHEMA, compression="zstd")
        self._rows: list[dict[str, Any]] = []
        self.count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._writer:
            if error_type is None:
                self._flush()

    def write(self, review: Review) -> None:
        """Buffer `review`, and write the row group when it is full."""
        row = _extract_fields(review, SCHEMA)
        if review.aspects:
            row["aspects"] = [_extract_fields(aspect, _ASPECT) for aspect in review.aspects]
        if review.opinions:
            row["opinions"] = [_extract_fields(opinion, _OPINION) for opinion in review.opinions]
        row["sentences"] = [_extract_fields(sentence, _SENTENCE) for sentence in review.sentences]
        self._rows.append(row)
        self.count += 1
        if len(self._rows) == ROW_GROUP_SIZE:
            self._flush()

    def _flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, SCHEMA))
            self._rows.clear()


def _extract_fields(record: object, schema: Any) -> dict[str, Any]:
    return {name: getattr(record, _ATTRIBUTES.get(name, name)) for name in schema.names}


def write_reviews(path: Path, reviews: Iterable[Review]) -> int:
    """Write `reviews` to `path`, and return their number."""
    with ReviewWriter(path) as writer:
        for review in reviews:
            writer.write(review)
    return writer.count


def read_row_groups(path: Path, columns: list[str] | None = None) -> Iterator[pa.Table]:
    """Stream a Parquet file one row group at a time."""
    try:
        with pq.ParquetFile(path) as file:
            for index in range(file.num_row_groups):
                yield file.read_row_group(index, columns, use_threads=False)
    except FileNotFoundError:
        raise PlauditError(f"{path} is missing. Regenerate it.") from None
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError, UnicodeError) as error:
        raise PlauditError(f"{path} is damaged ({error}). Regenerate it.") from None


def is_review_file(path: Path) -> bool:
    """Return whether `path` is a Parquet file with the columns of `SCHEMA`."""
    try:
        return pq.read_schema(path).names in COLUMN_LISTS
    except pa.ArrowException, OSError, UnicodeError:
        return False


def read_reviews(path: Path) -> Iterator[Review]:
    """Stream the reviews of a file that `ReviewWriter` wrote."""
    for group in read_row_groups(path):
        if group.schema.names not in COLUMN_LISTS:
            raise PlauditError(
                f"{path} is Parquet that Plaudit did not write. Save it as JSON Lines."
            )
        try:
            yield from map(_build_review, group.to_pylist())
        except TypeError, ValueError, AttributeError:
            raise PlauditError(f"{path} has a damaged row. Regenerate it.") from None


def _build_review(row: dict[str, Any]) -> Review:
    if row["aspects"] is not None:
        row["aspects"] = tuple(Aspect(**fields) for fields in row["aspects"])
    if row.get("opinions") is not None:
        row["opinions"] = tuple(Opinion(**fields) for fields in row["opinions"])
    row["sentences"] = tuple(map(_build_sentence, row["sentences"]))
    row["question_words"] = tuple(row["question_words"])
    return Review(**{_ATTRIBUTES.get(name, name): value for name, value in row.items()})


def _build_sentence(fields: dict[str, Any]) -> Sentence:
    words, starts, ends, heads = map(tuple, fields.values())
    return Sentence(words, starts, ends, heads)


def get_split_path(directory: Path, split: str) -> Path:
    """Return the path of the Parquet file of `split`."""
    return directory / f"{split}.parquet"


def read_summary(directory: Path, *steps: str, kind: str | None = None) -> dict[str, Any]:
    """Return the summary in `directory`, which one of `steps` must have written last."""
    path = directory / SUMMARY_FILE
    summary: dict[str, Any] = read_json(path) if path.exists() else {}
    if summary.get("step") not in steps:
        raise PlauditError(
            f"{directory} is not the output of `plaudit step {steps[0]}`. Run that first."
        )
    if kind not in (None, summary.get("kind")):
        step = "ingest-corpus" if kind == "corpus" else "ingest"
        raise PlauditError(f"{directory} holds no {kind}. Start from `plaudit step {step}`.")
    return summary
