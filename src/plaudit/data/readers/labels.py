"""Resolve numeric labels, and detect conflicting labels, across all files of a data set."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from unicodedata import normalize

from plaudit.data.messages import format_row_errors
from plaudit.errors import PlauditError
from plaudit.records import Review

LabelScheme = Mapping[str, str]
"""The polarity of each numeric label, such as `{"1": "positive", "0": "negative"}`."""
SIGNED_SCHEME = {"1": "positive", "-1": "negative"}
"""The labels that have one meaning in every scheme. Only 0 varies."""

_AMBIGUOUS_ZERO_HINT = "Replace the numbers with positive, neutral and negative."

log = logging.getLogger(__name__)


def is_numeric_label(label: str) -> bool:
    """Return whether `label` is an integer, with or without a sign."""
    return label.lstrip("+-").isdecimal()


def infer_label_scheme(
    labels_by_file: Mapping[str, set[str]], model_scheme: LabelScheme | None = None
) -> dict[str, str]:
    """Return the one scheme for the numeric labels of all files.

    0 is neutral if any file has -1. Otherwise it is what `model_scheme` says or, without one,
    negative. The scheme is empty for other numbers, which validation then reports.
    """
    labels = set().union(*labels_by_file.values())
    scheme = dict(model_scheme or {})
    if not labels <= {"1", "0", "-1"}:
        return scheme
    scheme |= {label: polarity for label, polarity in SIGNED_SCHEME.items() if label in labels}
    if "0" not in labels:
        return scheme
    if "-1" in labels:
        _reject_mixed_schemes(labels_by_file)
        return scheme | {"1": "positive", "0": "neutral"}
    if scheme.get("0") is None and model_scheme:
        name = next(name for name, file_labels in labels_by_file.items() if "0" in file_labels)
        raise PlauditError(
            f"{name} has the label 0 and no -1, and the model does not record whether 0 is "
            f"neutral or negative. {_AMBIGUOUS_ZERO_HINT}"
        )
    return {"1": "positive", "0": "negative"} | scheme


def _reject_mixed_schemes(labels_by_file: Mapping[str, set[str]]) -> None:
    """Reject a 1/0 file beside a 1/-1 file: they may be binary data in two encodings."""
    if any({"0", "-1"} <= labels for labels in labels_by_file.values()):
        return
    names = {frozenset(labels): name for name, labels in labels_by_file.items()}
    unsigned, signed = names.get(frozenset({"1", "0"})), names.get(frozenset({"1", "-1"}))
    if unsigned and signed:
        raise PlauditError(
            f"{unsigned} has the labels 1 and 0, and {signed} has 1 and -1, so 0 may be neutral "
            f"or negative. {_AMBIGUOUS_ZERO_HINT}"
        )


class LabelResolver:
    """Maps numeric labels to polarities. The files are scanned when the first one is read."""

    def __init__(
        self,
        scan_labels: Callable[[], Mapping[str, set[str]]],
        model_scheme: LabelScheme | None = None,
    ) -> None:
        self._scan_labels = scan_labels
        self._is_scanned = False
        self.scheme = dict(model_scheme or {})

    def resolve_label(self, label: str) -> str:
        """Return the polarity of a numeric `label`, or else `label` unchanged."""
        if not is_numeric_label(label):
            return label
        if not self._is_scanned:
            self.scheme = infer_label_scheme(self._scan_labels(), self.scheme)
            self._is_scanned = True
            if self.scheme:
                pairs = sorted(self.scheme.items())
                log.info("Label scheme: %s.", ", ".join(" is ".join(pair) for pair in pairs))
        return self.scheme.get(label, label)


class ConflictDetector:
    """Collects copies of a text that have different labels.

    Copies match in any case and spacing. Unlike in a fingerprint, punctuation and emoji are
    significant, since they can change the polarity.
    """

    def __init__(self) -> None:
        self._first_labels: dict[bytes, tuple[str, str]] = {}
        self._conflicts: list[str] = []
        self._aspect_column: str | None = None

    def check_polarity(self, review: Review, aspect_column: str | None = None) -> None:
        """Record the polarity of `review`. `aspect_column` may explain a conflict in its file."""
        if review.polarity and self._record_label(review, "polarity", review.polarity):
            self._aspect_column = self._aspect_column or aspect_column

    def check_aspects(self, review: Review) -> None:
        """Record the aspects and the opinions of `review`, if it is labelled for them."""
        if review.aspects is not None:
            labels = sorted(
                f"{normalize_text(aspect.term)!r} {aspect.polarity or 'marked'}"
                for aspect in review.aspects
            )
            if review.opinions is not None:
                phrases = sorted(
                    f"{normalize_text(item.phrase)!r} {item.polarity}" for item in review.opinions
                )
                self._record_label(review, "opinions", ", ".join(phrases) or "no opinion")
            self._record_label(review, "aspects", ", ".join(labels) or "no aspect")

    def raise_for_conflicts(self) -> None:
        """Raise an error that lists the conflicting rows, if there are any."""
        if not self._conflicts:
            return
        summary = (
            "Copies of a text have conflicting labels. Correct or remove these rows, or keep them "
            "all with --keep-label-conflicts (`keep_label_conflicts: true` in params.yaml)."
        )
        if self._aspect_column:
            summary += (
                f" If each label belongs to the term in the column {self._aspect_column!r}, pass "
                f"--aspect-column {self._aspect_column!r} instead."
            )
        raise PlauditError(format_row_errors(summary, self._conflicts))

    def _record_label(self, review: Review, field_name: str, label: str) -> bool:
        """Return whether `label` conflicts with the first label recorded for the same text."""
        parts = field_name, normalize_text(review.question or ""), normalize_text(review.text)
        key = hashlib.blake2b("\n".join(parts).encode(), digest_size=16).digest()
        first_label, first_location = self._first_labels.setdefault(key, (label, review.location))
        if label == first_label or not review.text.strip():
            return False
        self._conflicts.append(
            f"{first_location} ({first_label:.80}) and {review.location} ({label:.80}): "
            f"{review.text!r:.60}"
        )
        return True


def normalize_text(text: str) -> str:
    """Return `text` in NFC, case-folded and with single spaces."""
    return " ".join(normalize("NFC", text).casefold().split())
