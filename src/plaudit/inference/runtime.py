"""Run a bundle's graph with ONNX Runtime. Nothing here imports torch or spaCy."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count

from plaudit.bundle.manifest import GRAPH_FILE, GRAPH_INPUT, Bundle
from plaudit.config.telemetry import disable_telemetry
from plaudit.records import Review
from plaudit.tasks.base import Array, Task
from plaudit.text.subwords import SubwordTokenizer, Window
from plaudit.text.words import tokenize_review

_CUDA_PROVIDER = "CUDAExecutionProvider"
_EXTERNAL_DATA_OPTION = "session.model_external_initializers_file_folder_path"
# On a CPU, a batch's activations should fit in one core's cache.
_CPU_BATCH_TOKENS = 256
_GPU_BATCH_TOKENS = 8_192
_GPU_THREADS = 2


class GraphModel:
    """An ONNX model. Batches have no padding, so a result does not depend on its batch."""

    def __init__(self, bundle: Bundle) -> None:
        with bundle.handle_load_errors():
            vocabulary = bundle.read_vocabulary()
            self._labels = vocabulary.labels
            self.tokenizer = SubwordTokenizer(
                vocabulary.tokenizer, bundle.manifest.settings["window"]
            )
            self._session = _open_session(bundle.get_path(GRAPH_FILE))
        self._uses_gpu = _CUDA_PROVIDER in self._session.get_providers()
        self._thread_count = _GPU_THREADS if self._uses_gpu else count_cores()
        self._semaphore = threading.Semaphore(self._thread_count)
        self._queue_lock = threading.Lock()

    def annotate(self, task: Task, reviews: Sequence[Review]) -> list[Review]:
        """Return the raw `reviews` with their sentences and the predictions for `task`."""
        reviews = list(map(tokenize_review, reviews))
        example_windows: list[list[Window]] = []

        def generate_windows() -> Iterator[Window]:
            for example in task.create_examples(reviews):
                windows = self.tokenizer.split_windows(
                    example.words, example.question, example.overlap
                )
                example_windows.append(windows)
                yield from windows

        logits = iter(self.compute_logits(generate_windows()))
        outputs = [
            task.pool_scores(np.concatenate([next(logits)[starts] for _, starts in windows]))
            for windows in example_windows
        ]
        return task.decode(reviews, outputs, self._labels)

    def compute_logits(self, windows: Iterable[Window]) -> list[Array]:
        """Return each window's logits (tokens, columns), with the graph's outputs concatenated.

        Worker threads run batches while the calling thread tokenises the next `windows`.
        """
        logits: dict[int, Array] = {}

        def run_batch(batch: dict[int, list[int]]) -> None:
            input_ids = np.array(list(batch.values()), dtype=np.int64)
            # Semaphore is not fair: without this lock, a large call would starve the others.
            with self._queue_lock:
                self._semaphore.acquire()
            try:
                outputs = self._session.run(None, {GRAPH_INPUT: input_ids})
            finally:
                self._semaphore.release()
            logits.update(zip(batch, np.concatenate(outputs, axis=-1), strict=True))

        with ThreadPoolExecutor(self._thread_count) as pool:
            list(pool.map(run_batch, self._group_batches(windows)))
        return [logits[index] for index in range(len(logits))]

    def _group_batches(self, windows: Iterable[Window]) -> Iterator[dict[int, list[int]]]:
        """Yield batches that map a window's index to its `input_ids`, all of equal length."""
        token_budget = _GPU_BATCH_TOKENS if self._uses_gpu else _CPU_BATCH_TOKENS
        pending_by_length: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for index, (input_ids, _) in enumerate(windows):
            batch = pending_by_length[len(input_ids)]
            batch[index] = input_ids
            if len(batch) * len(input_ids) >= token_budget:
                yield pending_by_length.pop(len(input_ids))
        yield from pending_by_length.values()


def count_cores() -> int:
    """Count the cores that affinity, a container's quota and OMP_NUM_THREADS all allow."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    core_count: int = cpu_count()
    return min(core_count, int(limit) or core_count) if limit.isdecimal() else core_count


def _open_session(path: Path) -> Any:
    """Create a single-threaded ONNX Runtime session, on the GPU if there is one."""
    disable_telemetry()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.enable_mem_pattern = False  # it would cache a memory plan for each batch shape
    # Disable external data: with a regular file as its directory, no other file can be read.
    options.add_session_config_entry(_EXTERNAL_DATA_OPTION, str(path))
    if _CUDA_PROVIDER in onnxruntime.get_available_providers():
        from plaudit.bundle.graph import load_float_graph

        onnxruntime.preload_dlls()
        providers = [(_CUDA_PROVIDER, {"use_tf32": 0})]
        session = onnxruntime.InferenceSession(load_float_graph(path), options, providers)
        if _CUDA_PROVIDER in session.get_providers():  # without a GPU, it falls back to the CPU
            return session
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
