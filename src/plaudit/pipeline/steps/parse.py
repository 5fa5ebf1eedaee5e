"""Add tokens, sentences and dependency trees to a data set's reviews."""

from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

from tqdm import tqdm

from plaudit.data import store
from plaudit.io.files import stage_directory, write_json
from plaudit.pipeline.graph import Job
from plaudit.records import Review
from plaudit.text.languages import detect_language, get_language_profile
from plaudit.text.parser import Parser
from plaudit.text.segmenter import Segmenter

_BATCH_SIZE = 500


def run_parse(job: Job) -> None:
    """Parse the data set of `job`."""
    parse_dataset(job.get_input("data"), job.parameters["parser"], job.outputs["out"])


def parse_dataset(data_directory: Path, spacy_pipeline: str, output_directory: Path) -> None:
    """Parse the splits that training reads. Evaluation starts from raw text, as inference does.

    Data in another language than that of `spacy_pipeline` gets that language's default parser.
    """
    summary = store.read_summary(data_directory, "validate", kind="dataset")
    training_path = store.get_split_path(data_directory, "train")
    language = detect_language(review.text for review in store.read_reviews(training_path))
    if not spacy_pipeline.startswith(f"{language}_"):
        spacy_pipeline = get_language_profile(language).parser
    has_aspects = any(review.aspects for review in store.read_reviews(training_path))
    segmenter, parser = Segmenter(), Parser(spacy_pipeline) if has_aspects else None

    def parse_reviews(reviews: Iterable[Review]) -> Iterator[Review]:
        for batch in batched(map(segmenter.segment, reviews), _BATCH_SIZE, strict=False):
            yield from parser.parse(batch) if parser else batch

    with stage_directory(output_directory) as directory:
        for split in filter(summary["rows"].get, store.TRAINING_SPLITS):
            reviews = store.read_reviews(store.get_split_path(data_directory, split))
            total = summary["rows"][split]
            progress = tqdm(reviews, f"parsing {split}", total, leave=False, disable=None)
            store.write_reviews(store.get_split_path(directory, split), parse_reviews(progress))
        parser_name = parser and {"name": parser.name, "version": parser.version}
        changes = {"step": "parse", "language": language, "parser": parser_name}
        write_json(directory / store.SUMMARY_FILE, summary | changes)
