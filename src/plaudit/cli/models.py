"""Commands that explain, score and compose models."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plaudit.cli.options import (
    MODEL_HELP,
    AspectColumn,
    Aspects,
    Checksum,
    Data,
    Encoding,
    Force,
    KeepLabelConflicts,
    LabelColumn,
    Model,
    ModelDirectory,
    Question,
    Sheet,
    TextColumn,
    create_source,
)
from plaudit.io.formatting import format_table

app = typer.Typer()


@app.command()
def explain(
    texts: Annotated[list[str], Option("--text", help="A review. Repeatable.")],
    output_path: Annotated[Path, Option("--out", help="The HTML page to write.")],
    model: Model = None,
    aspects: Aspects = None,
    question: Question = None,
    force: Force = False,
) -> None:
    """Show a model's attention over reviews, and their dependency trees."""
    from plaudit.evaluation.explain_texts import explain_texts

    explain_texts(texts, model, aspects, question, output_path, force=force)


@app.command()
def evaluate(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    data: Data,
    as_json: Annotated[
        bool, Option("--json", help="Print one JSON object, with scores from 0 to 1.")
    ] = False,
    sha256: Checksum = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    aspect_column: AspectColumn = None,
    keep_label_conflicts: KeepLabelConflicts = False,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Score a model on a labelled file."""
    from plaudit.evaluation.labelled_files import evaluate_file

    source = create_source(
        data,
        sha256,
        text_column=text_column,
        label_column=label_column,
        aspect_column=aspect_column,
        keep_label_conflicts=keep_label_conflicts,
        sheet=sheet,
        encoding=encoding,
    )
    evaluation = evaluate_file(model, source)
    if as_json:
        print(
            json.dumps(
                {name: round(score, 4) for name, score in evaluation.reported_metrics.items()}
            )
        )
        return
    classes = evaluation.main.class_scores
    print(format_table([evaluation.reported_metrics]), end="\n\n")
    print(format_table([{"class": label, **asdict(scores)} for label, scores in classes.items()]))
    print(f"\n{format_table(evaluation.main.score_slices())}")


@app.command()
def compose(
    extractor: Annotated[str, Argument(help="A model that extracts aspects, such as cia-crf.")],
    polarity: Annotated[str, Argument(help="A model that classifies aspects, such as asgcn.")],
    out: ModelDirectory,
) -> None:
    """Join an extractor and a polarity model into one analyzer."""
    from plaudit.api import open_bundle
    from plaudit.pipeline.steps.compose import compose_analyzer

    with open_bundle(extractor) as extractor_bundle, open_bundle(polarity) as polarity_bundle:
        compose_analyzer(extractor_bundle, polarity_bundle, out)
