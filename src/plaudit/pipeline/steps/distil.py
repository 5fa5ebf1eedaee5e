"""Train a student on a data set and on a teacher's pseudo-labels for unlabelled sentences."""

import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, chain, islice
from pathlib import Path

from tqdm import tqdm

from plaudit.bundle.manifest import ANALYZER_TASK, Bundle
from plaudit.data import store
from plaudit.errors import PlauditError
from plaudit.inference.predictor import Predictor
from plaudit.io.files import check_replaceable, hash_file, require_outside, write_json
from plaudit.pipeline.graph import Job
from plaudit.pipeline.steps.train import resolve_settings, train_model
from plaudit.records import Review
from plaudit.text.languages import detect_language, is_foreign
from plaudit.text.words import split_sentences
from plaudit.training.workers import choose_device

_BATCH_SIZE = 5_000
_MIN_SENTENCE_WORDS = 3
# The labelled rows are repeated until there is about one for this many pseudo-labelled ones.
_PSEUDO_LABEL_RATIO = 8
_MAX_REPEATS = 4

log = logging.getLogger(__name__)


def run_distil(job: Job) -> None:
    """Pseudo-label the corpora of the student in `job`, and train the student."""
    teacher, data, output = job.get_input("teacher"), job.get_input("data"), job.outputs["out"]
    require_outside(output, teacher, data, *job.inputs["corpus"])
    check_replaceable(output)
    settings, start = resolve_settings(job)
    teacher_bundle = Bundle.open(teacher)
    if "passage_words" not in settings.model_fields_set:  # most pseudo-labelled rows are sentences
        passage_words = teacher_bundle.manifest.settings.get("passage_words")
        settings = settings.model_copy(update={"passage_words": passage_words})
    choose_device(settings.device)  # a missing GPU must fail before the teacher's long pass
    with tempfile.TemporaryDirectory(prefix="plaudit-") as directory:
        corpora, sentence_count = job.inputs["corpus"], job.entry.sentences
        pseudo_label_corpora(teacher_bundle, data, corpora, sentence_count, Path(directory))
        train_model(Path(directory), job.entry.model, settings, (), output, start)


def pseudo_label_corpora(
    teacher: Bundle,
    data_directory: Path,
    corpora: Sequence[Path],
    sentence_count: int,
    output_directory: Path,
) -> None:
    """Write a data set whose training split also has the teacher's labels for corpus sentences.

    The corpora contribute equally. A sentence that is in any split of the data set is skipped.
    """
    if teacher.manifest.task != ANALYZER_TASK:
        raise PlauditError(
            f"The teacher is a {teacher.manifest.task} model. Give one that extracts and "
            "classifies aspects, such as onepass."
        )
    summary = store.read_summary(data_directory, "validate", kind="dataset")
    paths = {split: store.get_split_path(data_directory, split) for split in summary["rows"]}
    splits = {split: list(store.read_reviews(path)) for split, path in paths.items()}
    language = detect_language(review.text for review in splits["train"])
    if language != teacher.manifest.language:
        raise PlauditError(
            f"The teacher knows {teacher.manifest.language}, and the data is in {language}. "
            "Give a teacher of that language."
        )
    seen_fingerprints = {
        row.compute_fingerprint()
        for review in chain(*splits.values())
        for row in (review, *_list_sentences(review))
    }
    hashes, sentences = summary["hashes"] | {"teacher": teacher.hash}, list[Review]()
    for index, corpus in enumerate(corpora):
        store.read_summary(corpus, "validate", kind="corpus")
        path = store.get_split_path(corpus, store.CORPUS)
        hashes[f"corpus.{index + 1}"] = hash_file(path)
        quota = (sentence_count - len(sentences)) // (len(corpora) - index)
        sentences += islice(_read_new_sentences(path, language, seen_fingerprints), quota)
    if not sentences:
        raise PlauditError(
            f"The corpora have no sentence in {language} that the data set lacks. Give others."
        )
    log.info("The teacher labels %s sentences.", f"{len(sentences):,}")
    repeats = min(1 + len(sentences) // (_PSEUDO_LABEL_RATIO * len(splits["train"])), _MAX_REPEATS)
    training_path = store.get_split_path(output_directory, "train")
    reviews = chain(splits["train"] * repeats, _predict_labels(Predictor(teacher), sentences))
    row_count = store.write_reviews(training_path, reviews)
    shutil.copyfile(paths["dev"], store.get_split_path(output_directory, "dev"))
    changes = {
        "step": "pseudo-label",
        "language": language,
        "rows": {"train": row_count, "dev": len(splits["dev"])},
        "hashes": hashes | {"train": hash_file(training_path)},
        store.INHERITED: sorted(teacher.read_training_fingerprints()),
    }
    write_json(output_directory / store.SUMMARY_FILE, summary | changes)


def _read_new_sentences(path: Path, language: str, seen_fingerprints: set[str]) -> Iterator[Review]:
    """Yield each sentence in `language` that is not in `seen_fingerprints`, and add it there."""
    for review in store.read_reviews(path):
        if review.compute_fingerprint() in seen_fingerprints:
            continue
        for sentence in _list_sentences(review):
            fingerprint = sentence.compute_fingerprint()
            if fingerprint not in seen_fingerprints and not is_foreign(sentence.text, language):
                seen_fingerprints.add(fingerprint)
                yield sentence


def _list_sentences(review: Review) -> list[Review]:
    return [
        Review(review.id, review.text[sentence.starts[0] : sentence.ends[-1]])
        for sentence in split_sentences(review.text)
        if len(sentence.words) >= _MIN_SENTENCE_WORDS
    ]


def _predict_labels(teacher: Predictor, reviews: Sequence[Review]) -> Iterator[Review]:
    progress = tqdm(reviews, "labelling", leave=False, disable=None)
    for batch in batched(progress, _BATCH_SIZE, strict=False):
        yield from (replace(review, sentences=()) for review in teacher.predict(batch))
