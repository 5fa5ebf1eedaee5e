"""Convert pretrained word vectors to the table format that word2vec's output has."""

from pathlib import Path

from plaudit.config.settings import NO_VECTORS, Source
from plaudit.errors import PlauditError
from plaudit.io.files import stage_directory
from plaudit.io.sources import open_source
from plaudit.pipeline.graph import Job
from plaudit.vectors import pretrained
from plaudit.vectors.table import VectorTable


def run_vectors(job: Job) -> None:
    """Import the vector file of `job` or, if it has none, the spaCy pipeline of its name."""
    import_vectors(job.resolve_source(job.entry) if job.entry else job.name, job.outputs["out"])


def import_vectors(source: Source | str, output_directory: Path) -> None:
    """Write the table of a file, another table, a spaCy pipeline's name, or `none`."""
    with stage_directory(output_directory) as directory:
        _read_table(source).save(directory)


def _read_table(source: Source | str) -> VectorTable:
    if isinstance(source, str):
        return VectorTable.collect([]) if source == NO_VECTORS else pretrained.read_pipeline(source)
    if Path(source.path, "rows.npy").exists():
        return VectorTable.load(Path(source.path))
    with open_source(source) as files:
        if len(files) > 1:
            raise PlauditError(f"{source.path} holds several files. Name one file of word vectors.")
        return pretrained.read_vector_file(files[0])
