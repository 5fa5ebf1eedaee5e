"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from plaudit.config.settings import Source

MODEL_HELP = "A model directory, or a registry URI such as models:/reviews@champion."
Data = Annotated[str, Argument(help="A labelled file: a path, an s3:// URI or an HTTPS URL.")]
Checksum = Annotated[str | None, Option(help="The checksum of DATA, required for an HTTPS URL.")]
Model = Annotated[str | None, Option(help=f"{MODEL_HELP} Default: the starter model.")]
Aspects = Annotated[str | None, Option(help="Analyse only these terms: TERM,TERM.")]
Question = Annotated[str | None, Option(help="The question that --text answers.")]
TextColumn = Annotated[str | None, Option(help="The column that holds the reviews.")]
LabelColumn = Annotated[str | None, Option(help="The column that holds the labels.")]
AspectColumn = Annotated[str | None, Option(help="The column that holds the aspect terms.")]
KeepLabelConflicts = Annotated[
    bool, Option("--keep-label-conflicts", help="Keep copies of a text that differ in their label.")
]
Force = Annotated[bool, Option("--force", help="Replace a file that Plaudit did not write.")]
Sheet = Annotated[str | None, Option(help="The sheet to read, in a workbook with several.")]
Encoding = Annotated[str | None, Option(help="Such as cp1252, for a file not in UTF-8 or UTF-16.")]
ModelDirectory = Annotated[Path, Option(help="The model directory to write.")]


def create_source(path: str, sha256: str | None = None, **layout: str | bool | None) -> Source:
    """Build a validated data source from command-line arguments."""
    from plaudit.config.settings import Source, validate_settings

    return validate_settings(
        Source, {"path": path, "sha256": sha256} | layout, lambda keys: str(keys[0])
    )
