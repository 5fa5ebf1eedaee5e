"""Split a validated corpus into lower-case sentences for word2vec, on several cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq
from joblib import cpu_count
from tqdm import tqdm

from plaudit.data import store
from plaudit.io.files import stage_directory, write_json
from plaudit.pipeline.graph import Job

if TYPE_CHECKING:
    from plaudit.text.segmenter import Segmenter

_SCHEMA = pa.schema({"sentence": pa.string()})
# With more workers, a large corpus would take over twice the memory of a small one.
_MAX_WORKERS = 3


def run_tokenize(job: Job) -> None:
    """Tokenise the corpus of `job`."""
    tokenize_corpus(job.get_input("data"), job.outputs["out"])


def tokenize_corpus(data_directory: Path, output_directory: Path) -> None:
    """Write one row for each sentence of a corpus, with spaces between its tokens."""
    summary = store.read_summary(data_directory, "validate", kind="corpus")
    groups = store.read_row_groups(store.get_split_path(data_directory, store.CORPUS), ["text"])
    batches = (group["text"].to_pylist() for group in groups)
    worker_count, sentence_count = min(cpu_count(), _MAX_WORKERS), 0
    # spaCy imports PyTorch. Workers that fork from one server share that half gigabyte.
    multiprocessing.set_forkserver_preload(["plaudit.text.segmenter"])
    with (
        ProcessPoolExecutor(worker_count, initializer=_initialize_worker) as pool,
        stage_directory(output_directory) as directory,
        tqdm(desc="tokenising", total=summary["rows"][store.CORPUS], disable=None) as progress,
    ):
        path = store.get_split_path(directory, store.SENTENCES)
        with pq.ParquetWriter(path, _SCHEMA, compression="zstd") as writer:
            for reviews in pool.map(_split_sentences, batches, buffersize=2 * worker_count):
                sentences = [sentence for review in reviews for sentence in review]
                writer.write_table(pa.table([sentences], schema=_SCHEMA))
                sentence_count += len(sentences)
                progress.update(len(reviews))
        changes = {"step": "tokenize", "sentences": sentence_count}
        write_json(directory / store.SUMMARY_FILE, summary | changes)


def _split_sentences(texts: Sequence[str]) -> list[list[str]]:
    split = _load_segmenter().split
    return [[" ".join(sentence.words).lower() for sentence in split(text)] for text in texts]


@cache
def _load_segmenter() -> Segmenter:
    from plaudit.text.segmenter import Segmenter

    return Segmenter()


def _initialize_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process handles Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent process does. Otherwise a worker would outlive a killed step."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
