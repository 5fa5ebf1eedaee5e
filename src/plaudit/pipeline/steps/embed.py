"""Train word2vec on a tokenised corpus."""

import logging
from pathlib import Path

from plaudit.config.settings import Word2VecSettings
from plaudit.data import store
from plaudit.io.files import require_outside, stage_directory, write_json
from plaudit.pipeline.graph import Job
from plaudit.vectors.gensim_build import ensure_gensim
from plaudit.vectors.table import VectorTable

log = logging.getLogger(__name__)


def run_embed(job: Job) -> None:
    """Train word2vec on the corpus of `job`."""
    outputs = job.outputs
    embed_corpus(job.get_input("data"), job.entry.word2vec, outputs["out"], outputs["report"])


def embed_corpus(
    data_directory: Path, settings: Word2VecSettings, output_directory: Path, report_directory: Path
) -> None:
    """Write a vector table, and a report with its scores and some nearest neighbours."""
    require_outside(output_directory, data_directory)
    require_outside(report_directory, data_directory)
    sentence_count = store.read_summary(data_directory, "tokenize")["sentences"]
    ensure_gensim()
    from plaudit.vectors import word2vec

    with stage_directory(output_directory) as table, stage_directory(report_directory) as report:
        path = store.get_split_path(data_directory, store.SENTENCES)
        vectors = word2vec.train_word2vec(path, sentence_count, settings)
        neighbours = word2vec.find_neighbours(vectors, settings.probes)
        scores = word2vec.score_vectors(vectors)
        VectorTable.collect(zip(vectors.index_to_key, vectors.vectors, strict=True)).save(table)
        write_json(report / "neighbours.json", neighbours)
        write_json(report / "metrics.json", scores)
    for probe, words in neighbours.items():
        log.info("Nearest to %s: %s", probe, ", ".join(words))
    log.info("%s", ", ".join(f"{name} {score:g}" for name, score in scores.items()))
