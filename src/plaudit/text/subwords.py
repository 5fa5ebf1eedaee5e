"""Convert words to the subword tokens of a pretrained encoder."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby
from math import ceil
from typing import NamedTuple

from tokenizers import Tokenizer

MAX_SUBWORDS_PER_WORD = 14
_WORD_CACHE_SIZE = 50_000
_OVERLAP_DIVISOR = 8
# Most encoders map every emoji to the unknown token. These have an unambiguous polarity.
# Ironic faces are omitted, since they would override the words beside them.
_EMOJI = dict.fromkeys("👍👌👏🙌💯❤💕💖😍🥰🤩😊😀😃😄😁😋🤤", "great") | dict.fromkeys(
    "👎💩💔😡😠🤬🤮🤢😞🙁☹", "bad"
)


class Window(NamedTuple):
    """The input ids of one encoder pass, and the index of each word's first subword token."""

    input_ids: list[int]
    word_starts: list[int]


class SubwordTokenizer:
    """Tokenises word by word, with a cache, into windows of at most `window` subword tokens."""

    def __init__(self, tokenizer: str, window: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._start_id, self._end_id = self._tokenizer.encode("").ids
        added_tokens = self._tokenizer.get_added_tokens_decoder()
        self._special_ids = {token_id for token_id, token in added_tokens.items() if token.special}
        self._capacity = window - 2
        self._encode_word = lru_cache(_WORD_CACHE_SIZE)(self._encode_uncached)

    def split_windows(
        self, words: Sequence[str], question: Sequence[str] = (), overlap: bool = False
    ) -> list[Window]:
        """Split `question`, a separator and `words` into windows of similar length.

        The separator counts as a word. It is omitted if there are `words` and no `question`.
        With `overlap`, a window also includes context tokens on both sides of its words.
        """
        word_ids = list(map(self._encode_word, words))
        if question or not words:
            word_ids[:0] = [*map(self._encode_word, question), [self._end_id]]
        input_ids = list(chain.from_iterable(word_ids))
        starts, length = list(accumulate(map(len, word_ids[:-1]), initial=0)), len(input_ids)
        if length <= self._capacity:
            return [self._build_window(input_ids, starts, 0, length)]
        margin = self._capacity // _OVERLAP_DIVISOR if overlap else 0
        # A window ends at a word boundary, so it may exceed its target length by nearly a word.
        count = ceil(length / max(self._capacity - 2 * margin - MAX_SUBWORDS_PER_WORD, 1))
        groups = [list(group) for _, group in groupby(starts, lambda i: i * count // length)]
        ends = [*(group[0] for group in groups[1:]), length]
        return [
            self._build_window(input_ids, group, max(group[0] - margin, 0), end + margin)
            for group, end in zip(groups, ends, strict=True)
        ]

    def _build_window(self, ids: list[int], word_starts: list[int], start: int, end: int) -> Window:
        input_ids = [self._start_id, *ids[start:end], self._end_id]
        return Window(input_ids, [index - start + 1 for index in word_starts])

    def _encode_uncached(self, word: str) -> list[int]:
        word = word.replace("\N{SOFT HYPHEN}", "")
        if word.isalpha():  # it may be in full-width or decorative letters
            word = unicodedata.normalize("NFKC", word)
        # Chinese BERT does not lower-case its input, but has only lower-case letters.
        for form in word, _EMOJI.get(word, word.lower()):
            ids: list[int] = self._tokenizer.encode(f" {form}", add_special_tokens=False).ids
            if self._special_ids.isdisjoint(ids):
                break
        # An invisible character has no subword token, but still needs a position.
        return ids[:MAX_SUBWORDS_PER_WORD] or [self._end_id]
