"""Assign reviews to splits."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from plaudit.config.settings import SplitFractions
from plaudit.records import Review

_PRECEDENCE = ("train", "dev", "gate", "test")


class Splitter:
    """Assigns splits by hashes of the texts, so that row order and ids do not affect them.

    A review's split follows from the smallest fingerprint of its sentences. A text that occurs in
    several reviews takes the last of their splits in `_PRECEDENCE`, so a new review cannot move
    it towards training. The exception is a one-sentence review whose text is part of a longer
    one: it is an excerpt, and takes that review's split.

    Call `assign_split` for the published test and development files, then `register_review` for
    each training row, then `assign_groups`, and last `assign_split` for those rows.
    """

    def __init__(self, fractions: SplitFractions) -> None:
        self._fractions = fractions
        self._splits: dict[str, str] = {}
        self._held_out_answers: set[str] = set()
        self._groups: dict[tuple[int, str], set[str]] = defaultdict(set)
        self._ungrouped: set[str] = set()

    def register_review(self, review: Review, file_index: int = 0) -> None:
        """Record the group of a training row. Ids are local to the file `file_index`."""
        fingerprint = review.compute_fingerprint()
        if self._fractions.group_key == "first_id":
            self._splits.setdefault(fingerprint, self._choose_split(review.group or fingerprint))
        elif review.group:
            self._groups[file_index, review.group].add(fingerprint)
        else:
            self._ungrouped.add(fingerprint)

    def assign_groups(self) -> None:
        """Assign a split to each registered text that has a group."""
        splits: dict[str, str] = {}

        def assign_group(fingerprints: Iterable[str], key: str) -> None:
            split = self._choose_split(key)
            for fingerprint in fingerprints:
                earlier_split = splits.get(fingerprint, split)
                splits[fingerprint] = max(split, earlier_split, key=_PRECEDENCE.index)

        for (_, group), fingerprints in self._groups.items():
            if self._fractions.group_key == "id":
                assign_group(fingerprints, group)
            elif len(fingerprints) > 1:
                assign_group(fingerprints, min(fingerprints))
        for fingerprint in self._ungrouped & splits.keys():
            assign_group([fingerprint], fingerprint)
        self._splits = splits | self._splits
        self._groups.clear()
        self._ungrouped.clear()

    def assign_split(self, review: Review, role: str) -> str:
        """Return the split of a review from a file whose `role` is `train`, `dev` or `test`."""
        fingerprint = review.compute_fingerprint()
        split = self._choose_split(fingerprint) if role == "train" else role
        split = self._splits.setdefault(fingerprint, split)
        if split != "train" and review.question:
            self._held_out_answers.add(replace(review, question=None).compute_fingerprint())
        return split

    def is_held_out(self, review: Review) -> bool:
        """Return whether a text is held out, as a review or as the answer of a pair."""
        fingerprint = review.compute_fingerprint()
        split = self._splits.get(fingerprint, "train")
        return split != "train" or fingerprint in self._held_out_answers

    def _choose_split(self, key: str) -> str:
        position = int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest()) / 2**64
        # Test and development grow from opposite ends and the gate from the middle, so that one
        # run's gate is not another's test split. Only large fractions shift the gate.
        dev, gate, test = self._fractions.dev, self._fractions.gate, self._fractions.test
        if position < dev:
            return "dev"
        if position >= 1 - test:
            return "test"
        start = min(max((1 - gate) / 2, dev), 1 - test - gate)
        return "gate" if start <= position < start + gate else "train"
