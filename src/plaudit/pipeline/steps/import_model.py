"""Copy the model that an experiment or student continues from."""

from contextlib import AbstractContextManager, nullcontext

from plaudit.api import open_bundle
from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import STARTER
from plaudit.data import store
from plaudit.inference.starter import open_starter
from plaudit.io.files import stage_directory
from plaudit.pipeline.graph import Job
from plaudit.text.languages import detect_language


def run_import_model(job: Job) -> None:
    """Copy the bundle that the entry's `from` names, so that training depends on its content."""
    with _open_initial_model(job) as bundle, stage_directory(job.outputs["out"]) as directory:
        bundle.copy(directory)


def _open_initial_model(job: Job) -> AbstractContextManager[Bundle]:
    if job.entry.start == STARTER:
        reviews = store.read_reviews(store.get_split_path(job.get_input("data"), "train"))
        return nullcontext(open_starter(detect_language(review.text for review in reviews)))
    sources = job.entry.list_start_sources()
    return open_bundle(job.resolve_source(sources[0]).path if sources else job.entry.start)
