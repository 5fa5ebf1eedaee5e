"""Train skip-gram word2vec on a streamed corpus, and evaluate the vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors, Word2Vec
from gensim.test.utils import datapath
from joblib import cpu_count
from tqdm import tqdm

from plaudit.config.settings import Word2VecSettings
from plaudit.data.store import read_row_groups
from plaudit.errors import PlauditError

# A single worker is deterministic. Below this many words, more workers would save little time.
_MIN_PARALLEL_WORDS = 1_000_000
_MIN_PAIRS = 10
# gensim ships these three benchmarks.
_SIMILARITY_PATHS = {
    "wordsim353": datapath("wordsim353.tsv"),
    "simlex999": datapath("simlex999.txt"),
}
_ANALOGY_PATH = datapath("questions-words.txt")


@dataclass(frozen=True)
class _SentenceStream:
    """A restartable iterable of token lists, which rereads the file in each epoch."""

    path: Path
    progress: tqdm[Any]

    def __iter__(self) -> Iterator[list[str]]:
        for group in read_row_groups(self.path):
            yield from map(str.split, group["sentence"].to_pylist())
            self.progress.update(group.num_rows)


def train_word2vec(path: Path, sentence_count: int, settings: Word2VecSettings) -> KeyedVectors:
    """Train on `path`, a Parquet file whose `sentence` column has space-separated tokens."""
    model = Word2Vec(
        sg=1,
        vector_size=settings.size,
        window=settings.window,
        min_count=settings.min_count,
        negative=settings.negative,
        sample=settings.sample,
        seed=settings.seed,
    )
    total = sentence_count * (settings.epochs + 1)
    with tqdm(
        total=total, desc="word2vec", unit=" sentences", unit_scale=True, disable=None
    ) as progress:
        corpus = _SentenceStream(path, progress)
        model.build_vocab(corpus)
        if len(model.wv) < 2:
            raise PlauditError(
                f"Fewer than 2 words of the corpus occur {settings.min_count} times. "
                "Add reviews, or lower word2vec's `min_count`."
            )
        is_small = model.corpus_total_words < _MIN_PARALLEL_WORDS
        model.workers = settings.workers or (1 if is_small else cpu_count())
        model.train(corpus, total_examples=model.corpus_count, epochs=settings.epochs)
    return model.wv


def find_neighbours(vectors: KeyedVectors, probes: tuple[str, ...]) -> dict[str, list[str]]:
    """Return the 8 nearest neighbours of each probe word that is in the vocabulary."""
    known = [probe for probe in map(str.lower, probes) if probe in vectors]
    return {probe: [word for word, _ in vectors.most_similar(probe, topn=8)] for probe in known}


def score_vectors(vectors: KeyedVectors) -> dict[str, float]:
    """Score the similarity and analogy benchmarks on known words, and report the coverage."""
    scores = {"words": float(len(vectors))}
    for name, path in _SIMILARITY_PATHS.items():
        lines = Path(path).read_text(encoding="utf-8").lower().splitlines()
        pairs = [line.split("\t")[:2] for line in lines if not line.startswith("#")]
        covered_count = sum(first in vectors and second in vectors for first, second in pairs)
        scores[f"{name}_coverage"] = covered_count / len(pairs)
        if covered_count >= _MIN_PAIRS:
            _, spearman, _ = vectors.evaluate_word_pairs(path, restrict_vocab=len(vectors))
            scores[f"{name}_spearman"] = float(spearman.statistic)
    accuracy, sections = vectors.evaluate_word_analogies(_ANALOGY_PATH, restrict_vocab=30_000)
    if question_count := len(sections[-1]["correct"]) + len(sections[-1]["incorrect"]):
        scores |= {"analogy_accuracy": float(accuracy), "analogies_asked": float(question_count)}
    return {name: round(score, 4) for name, score in scores.items()}
