"""Collect the phrases, targets and candidate pairs of a batch, for one vectorised decoding step."""

from collections.abc import Collection, Sequence

from plaudit.records import Sentence, Span
from plaudit.tasks import links
from plaudit.tasks.base import Array
from plaudit.tasks.joint import TAG_COLUMNS
from plaudit.tasks.tags import decode_spans, find_best_tags


class Candidates:
    """The phrases, targets and pairs of several reviews, whose words are numbered together."""

    def __init__(self) -> None:
        self.phrases: list[Span] = []
        self.phrase_locations: list[tuple[int, Span]] = []
        """The review index and the character span of each phrase."""
        self.targets: list[Span] = []
        self.offsets: list[Span] = []
        """The character span of each target."""
        self.requested_targets: list[int] = []
        self.pairs: list[tuple[int, ...]] = []
        self.is_returned: list[bool] = []
        """For each pair, False if aspects were requested and its target is not one of them."""
        self._word_count = 0

    def add_passage(
        self,
        review_index: int,
        sentences: Sequence[tuple[Sentence, dict[int, Span], Array, Array]],
        is_requested: bool,
    ) -> None:
        """Add sentences, each with its aspects, its words' scores and its phrase tags.

        If the aspects were requested, the model's own aspects are added to compete with them.
        """
        phrase_start, target_start = len(self.phrases), len(self.targets)
        paired_targets = set() if is_requested else {links.IMPLICIT}
        for sentence, aspects, scores, tags in sentences:
            offset, starts, ends = self._word_count, sentence.starts, sentence.ends
            for first, last in decode_spans(tags):
                self.phrases.append((offset + first, offset + last))
                self.phrase_locations.append((review_index, (starts[first], ends[last - 1])))
            spans = set(aspects.values())
            other_spans = _list_other_aspects(scores, spans) if is_requested and spans else []
            for first, last in sorted([*spans, *other_spans]):
                if (first, last) in spans:
                    paired_targets.add(len(self.targets))
                self.targets.append((offset + first, offset + last))
                self.offsets.append((starts[first], ends[last - 1]))
            self._word_count += len(starts)
        if is_requested:
            self.requested_targets += paired_targets
        pairs = links.list_pairs(self.phrases[phrase_start:], self.targets[target_start:])
        for phrase, target, *columns in pairs:
            index = target if target == links.IMPLICIT else target_start + target
            self.pairs.append((phrase_start + phrase, index, *columns))
            self.is_returned.append(index in paired_targets)


def _list_other_aspects(scores: Array, spans: Collection[Span]) -> list[Span]:
    """Return the aspects that a sentence's `scores` tag, except those that overlap `spans`."""
    indexes = {index for span in spans for index in range(*span)}
    (tags,) = find_best_tags([scores[:, TAG_COLUMNS]])
    return [span for span in decode_spans(tags) if indexes.isdisjoint(range(*span))]
