"""Chinese word segmentation."""

from collections.abc import Sequence
from itertools import pairwise

from plaudit.records import HAN_RUN


def insert_word_spaces(text: str, origins: Sequence[int]) -> tuple[str, Sequence[int]]:
    """Insert spaces around Jieba's words, and return the text with its updated `origins`.

    `origins` maps each position in `text`, including the end, to an offset in the original text.
    """
    if not HAN_RUN.search(text):
        return text, origins
    import rjieba

    boundaries = {0, len(text)}
    for run in HAN_RUN.finditer(text):
        boundaries.add(run.start())
        boundaries.update(run.start() + end for _, _, end in rjieba.tokenize(run[0]))
    segments = list(pairwise(sorted(boundaries)))
    # An inserted space maps to the start of the next segment.
    new_origins = [origin for start, end in segments for origin in origins[start : end + 1]]
    return " ".join(text[start:end] for start, end in segments), new_origins
