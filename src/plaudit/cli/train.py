"""The command that trains a model without a project."""

from functools import partial
from typing import Annotated

import typer
from typer import Option

from plaudit.cli.options import (
    AspectColumn,
    Checksum,
    Data,
    Encoding,
    KeepLabelConflicts,
    LabelColumn,
    ModelDirectory,
    Sheet,
    TextColumn,
    create_source,
)
from plaudit.io.formatting import format_table
from plaudit.models import MODELS

app = typer.Typer()


@app.command("train")
def train_model(
    data: Data,
    out: ModelDirectory,
    model: Annotated[
        str | None,
        Option(help=f"One of: {', '.join(MODELS)}. Default: onepass, or without aspects encoder."),
    ] = None,
    start: Annotated[
        str | None,
        Option(
            "--from",
            metavar="MODEL",
            help="Continue from this model: starter, a directory or a registry URI.",
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")
    ] = None,
    dev: Annotated[str | None, Option(help="A development file. Default: 12% of DATA.")] = None,
    test: Annotated[str | None, Option(help="A test file to report scores on.")] = None,
    vectors: Annotated[
        list[str] | None,
        Option(
            help="A GloVe or word2vec file, a spaCy pipeline, or none. Repeatable. "
            "Default: en_core_web_lg for English, none for Chinese."
        ),
    ] = None,
    corpus: Annotated[
        list[str] | None,
        Option(help="Reviews for --teacher to label, or else to train word2vec on. Repeatable."),
    ] = None,
    teacher: Annotated[
        str | None, Option(help="A model to distil onepass from, on the reviews of --corpus.")
    ] = None,
    extra: Annotated[
        list[str] | None, Option(help="Another labelled file to learn from. Repeatable.")
    ] = None,
    auxiliary: Annotated[
        str | None, Option(help="Labelled reviews for the second task of qa-joint.")
    ] = None,
    register: Annotated[
        str | None, Option(metavar="NAME", help="Register the model in MLflow.")
    ] = None,
    sha256: Checksum = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    aspect_column: AspectColumn = None,
    keep_label_conflicts: KeepLabelConflicts = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Train a model on one labelled file."""
    from plaudit.config.settings import key_sources_by_role
    from plaudit.pipeline.model_settings import parse_assignments
    from plaudit.pipeline.train_files import TrainingInputs, train_from_files

    create_file_source = partial(
        create_source,
        text_column=text_column,
        label_column=label_column,
        aspect_column=aspect_column,
        keep_label_conflicts=keep_label_conflicts,
        sheet=sheet,
        encoding=encoding,
    )
    splits = {
        split: create_file_source(path) for split, path in (("dev", dev), ("test", test)) if path
    }
    if auxiliary:
        splits["auxiliary"] = create_file_source(auxiliary, aspect_column=None)
    splits |= key_sources_by_role("extra", [create_file_source(path) for path in extra or ()])
    splits["train"] = create_file_source(data, sha256)
    inputs = TrainingInputs(splits, vectors or (), corpus or (), teacher, start)
    report = train_from_files(inputs, model, parse_assignments(assignments or ()), out, register)
    if report:
        print(format_table([{"model": out, "split": report["split"], **report["scores"]}]))
