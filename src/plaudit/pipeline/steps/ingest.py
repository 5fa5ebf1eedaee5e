"""Read sources into Parquet, and assign a data set's rows to its splits."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from plaudit.config.settings import Source, SplitFractions
from plaudit.data import store
from plaudit.data.loader import DatasetLoader, scan_labels
from plaudit.data.readers import Selection
from plaudit.data.readers.labels import ConflictDetector, LabelResolver
from plaudit.data.splits import Splitter
from plaudit.io.files import hash_file, stage_directory, write_json
from plaudit.io.sources import open_source
from plaudit.pipeline.graph import Job
from plaudit.records import Review

log = logging.getLogger(__name__)


def run_ingest(job: Job) -> None:
    """Ingest the data set of `job`."""
    dataset = job.entry
    sources = {key: job.resolve_source(source) for key, source in dataset.get_sources().items()}
    ingest_dataset(sources, dataset.split, job.outputs["out"], dataset.label_scheme, job.name)


def run_ingest_corpus(job: Job) -> None:
    """Ingest the corpus of `job`, which may be a split of one of the project's data sets."""
    if job.inputs["data"]:
        path = job.get_input("data") / Path(job.entry.path).name
        ingest_corpus(job.entry.model_copy(update={"path": str(path)}), job.outputs["out"])
    else:
        ingest_corpus(job.resolve_source(job.entry), job.outputs["out"])


def ingest_dataset(
    sources: Mapping[str, Source],
    fractions: SplitFractions,
    output_directory: Path,
    label_scheme: Mapping[str, str] | None = None,
    name: str | None = None,
) -> None:
    """Read labelled `sources`, keyed by their role, into one Parquet file for each split.

    A published test or development file is kept whole, and its texts are removed from the other
    splits. Without a `label_scheme`, the meaning of numeric labels is inferred from all files.
    """
    published_splits = [split for split in ("test", "dev") if split in sources]
    fractions = fractions.model_copy(update=dict.fromkeys(published_splits, 0))
    loader, splitter = DatasetLoader(), Splitter(fractions)
    files_by_role: dict[str, list[tuple[Source, Sequence[Path]]]] = defaultdict(list)
    main_files: list[tuple[Source, Sequence[Path]]] = []
    resolver = LabelResolver(partial(scan_labels, main_files), label_scheme)
    # Auxiliary reviews are another corpus, for a binary task, so they have their own scheme.
    auxiliary_resolver = LabelResolver(partial(scan_labels, files_by_role[store.AUXILIARY]))
    training_conflicts = ConflictDetector()

    def read_role(role: str, part: str) -> Iterator[Review]:
        is_training = role in ("train", "extra")
        selection = Selection(
            part=part,
            label_resolver=auxiliary_resolver if role == store.AUXILIARY else resolver,
            conflict_detector=training_conflicts if is_training else ConflictDetector(),
        )
        role_splitter = splitter if role == "train" else None
        for source, files in files_by_role[role]:
            yield from loader.read_files(source, files, selection, role_splitter)

    def read_training_file(spool_path: Path) -> Iterator[Review]:
        """Spool the rows to disk first, since a review's split depends on all of its sentences."""
        store.write_reviews(spool_path, read_role("train", "train"))
        splitter.assign_groups()
        yield from store.read_reviews(spool_path)
        spool_path.unlink()

    def read_unless_held_out(role: str) -> Iterator[Review]:
        for review in read_role(role, "train"):
            if splitter.is_held_out(review):
                loader.notes[f"{role} rows left out, as their text is held out"] += 1
            else:
                yield review

    with stage_directory(output_directory) as directory, ExitStack() as source_stack:
        get_path = partial(store.get_split_path, directory)
        for key, source in sources.items():
            role, files = key.partition("-")[0], source_stack.enter_context(open_source(source))
            files_by_role[role].append((source, files))
            if role != store.AUXILIARY:
                main_files.append((source, files))
        with ExitStack() as writer_stack:
            writers = {
                split: writer_stack.enter_context(store.ReviewWriter(get_path(split)))
                for split in store.SPLITS
                if split in sources or getattr(fractions, split)
            }
            streams = {role: read_role(role, role) for role in published_splits}
            streams["train"] = read_training_file(get_path("spool"))
            for role, stream in streams.items():
                for review in stream:
                    split = splitter.assign_split(review, role)
                    if split != role and split in published_splits:
                        note = f"{role} rows left out, as their text is in the {split} file"
                        loader.notes[note] += 1
                    else:
                        writers[split].write(review)
            for review in read_unless_held_out("extra"):
                writers["train"].write(review)
        row_counts = {split: writer.count for split, writer in writers.items()}
        for role, reviews in (
            (store.AUXILIARY, read_unless_held_out(store.AUXILIARY)),
            (store.ROBUSTNESS, read_role(store.ROBUSTNESS, "test")),
        ):
            if role in sources:
                row_counts[role] = store.write_reviews(get_path(role), reviews)
        fields = {"kind": "dataset", "name": name, "label_scheme": resolver.scheme}
        _write_summary(directory, loader, row_counts, fields)


def ingest_corpus(source: Source, output_directory: Path) -> None:
    """Read the texts of `source` into one Parquet file, without their labels."""
    loader = DatasetLoader()
    with stage_directory(output_directory) as directory, open_source(source) as files:
        reviews = (
            Review(row.id, "\n".join(filter(None, [row.question, row.text])), location=row.location)
            for row in loader.read_files(source, files, Selection(labelled=False))
        )
        row_count = store.write_reviews(store.get_split_path(directory, store.CORPUS), reviews)
        _write_summary(directory, loader, {store.CORPUS: row_count}, {"kind": "corpus"})


def _write_summary(
    directory: Path, loader: DatasetLoader, row_counts: dict[str, int], fields: Mapping[str, object]
) -> None:
    """Log the row counts, and record them with the hash of each source and split."""
    loader.report()
    log.info("Rows: %s", ", ".join(f"{count:,} {split}" for split, count in row_counts.items()))
    hashes = {f"source.{name}": checksum for name, checksum in loader.hashes.items()}
    hashes |= {split: hash_file(store.get_split_path(directory, split)) for split in row_counts}
    summary = {"step": "ingest", **fields, "rows": row_counts, "notes": loader.notes}
    write_json(directory / store.SUMMARY_FILE, summary | {"hashes": hashes})
