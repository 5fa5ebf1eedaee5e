"""Convert reviews to the tables that the rules check."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import batched
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from plaudit.data import store
from plaudit.data.messages import format_row_errors
from plaudit.data.validation import rules
from plaudit.data.validation.validator import Validator
from plaudit.errors import PlauditError
from plaudit.records import CONFLICT, Aspect, Review

_BATCH_SIZE = 5_000


def validate_corpus(directory: Path) -> Validator:
    """Validate the unlabelled corpus in `directory`, and return the results."""
    validator = Validator()
    path = store.get_split_path(directory, store.CORPUS)
    if _check_schemas(validator, [path]):
        row_count = sum(1 for _ in check_rows(validator, store.read_reviews(path), labelled=False))
        row = {"location": "the corpus", "rows": row_count, "required": 1}
        validator.check_batch(rules.ROW_COUNTS, [row])
    return validator


def validate_dataset(directory: Path, splits: Iterable[str]) -> Validator:
    """Validate the rows, sizes, classes and disjointness of `splits`, and return the results."""
    validator = Validator()
    paths = {split: store.get_split_path(directory, split) for split in splits}
    if not _check_schemas(validator, paths.values()):
        return validator
    row_counts = dict.fromkeys(paths, 0)
    labelled_count = 0
    locations: dict[tuple[str, str], str] = {}
    aspect_classes: Counter[str] = Counter()
    row_classes: Counter[str] = Counter()
    for split, path in paths.items():
        for review in check_rows(validator, store.read_reviews(path), labelled=True):
            row_counts[split] += 1
            if split in store.SPLITS:  # robustness rows copy the test split on purpose
                locations.setdefault((review.compute_fingerprint(), split), review.location)
            if split == "train":
                labelled_count += bool(review.polarity or review.aspects or review.opinions)
                row_classes.update(filter(None, [review.polarity]))
                polarities = (aspect.polarity for aspect in _list_spans(review))
                aspect_classes.update(filter(None, polarities))
    minimums = {"train": rules.MIN_TRAINING_ROWS}
    split_rows = [
        {"location": f"the {split} split", "rows": count, "required": minimums.get(split, 1)}
        for split, count in row_counts.items()
    ]
    validator.check_batch(rules.ROW_COUNTS, split_rows)
    row = {"location": "the train split", "rows": row_counts.get("train", 0)}
    if row["rows"]:
        validator.check_batch(rules.LABEL_COUNTS, [row | {"labelled rows": labelled_count}])
    if counts := dict(aspect_classes or row_classes):
        # Polarity models skip aspects labelled `conflict`.
        class_count = len(counts) - (CONFLICT in aspect_classes)
        row |= {"classes": class_count, "counts": counts}
        validator.check_batch(rules.CLASS_COUNTS, [row])
    _check_duplicates(validator, locations)
    return validator


def check_rows(
    validator: Validator, reviews: Iterable[Review], *, labelled: bool
) -> Iterator[Review]:
    """Yield `reviews` unchanged, after checking each batch of them."""
    for batch in batched(reviews, _BATCH_SIZE, strict=False):
        review_rules = (*rules.TEXTS, *rules.LABELS) if labelled else rules.TEXTS
        validator.check_batch(review_rules, list(map(_tabulate_review, batch)))
        if labelled:
            aspect_rows = [row for review in batch for row in _tabulate_aspects(review)]
            validator.check_batch(rules.ASPECTS, aspect_rows)
        yield from batch


def require_success(validator: Validator, name: str, footer: str = "") -> None:
    """Raise an error that lists the failed rules of the data set `name`, if there are any."""
    errors = [
        format_row_errors(f"{item.rule.title}. {item.rule.hint}", item.rows, item.failed_count)
        for item in validator.findings
        if not item.success
    ]
    if errors:
        raise PlauditError("\n".join([f"{name} failed validation.", *errors, footer]).strip())


def _check_schemas(validator: Validator, paths: Iterable[Path]) -> bool:
    rows = [
        {"location": path.name, "schema": ", ".join(pq.read_schema(path).names)} for path in paths
    ]
    validator.check_batch(rules.FILES, rows)
    return all(finding.success for finding in validator.findings)


def _check_duplicates(validator: Validator, locations: Mapping[tuple[str, str], str]) -> None:
    """Check that no text is in two splits. `locations` is keyed by fingerprint and split."""
    # Sorting makes copies adjacent, and a batch ends only between different fingerprints.
    batch: list[dict[str, Any]] = []
    for (fingerprint, split), location in sorted(locations.items()):
        if len(batch) >= _BATCH_SIZE and fingerprint != batch[-1]["fingerprint"]:
            validator.check_batch(rules.DUPLICATES, batch)
            batch = []
        batch.append({"location": location, "fingerprint": fingerprint, "split": split})
    validator.check_batch(rules.DUPLICATES, batch)


def _tabulate_review(review: Review) -> dict[str, Any]:
    return {
        "location": review.location,
        "id": review.id,
        "text": review.text,
        "polarity": review.polarity,
        "pair size": len(review.question or "") * len(review.text),
        "labelled": review.polarity is not None or review.aspects is not None,
    }


def _list_spans(review: Review) -> list[Aspect]:
    """Return the aspects, and each opinion's phrase and target, which follow the same rules."""
    spans = list(review.aspects or ())
    for opinion in review.opinions or ():
        spans.append(Aspect(opinion.phrase, *opinion.span, opinion.polarity))
        if opinion.target_span:
            spans.append(Aspect(opinion.target or "", *opinion.target_span, opinion.polarity))
    return spans


def _tabulate_aspects(review: Review) -> Iterator[dict[str, Any]]:
    for aspect in _list_spans(review):
        is_in_range = 0 <= aspect.start <= aspect.end <= len(review.text)
        yield {
            "location": review.location,
            "term": aspect.term,
            "start": aspect.start,
            "end": aspect.end,
            "substring": review.text[aspect.start : aspect.end] if is_in_range else None,
            "aspect polarity": aspect.polarity,
        }
