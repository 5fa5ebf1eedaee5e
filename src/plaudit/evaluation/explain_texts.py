"""`plaudit explain`: a page that shows a model's attention weights for the provided texts."""

from collections.abc import Sequence
from pathlib import Path

from plaudit.api import ModelName, load
from plaudit.data.ownership import append_checksum, require_replaceable, stage_output
from plaudit.errors import PlauditError
from plaudit.evaluation.page import Case, render_page


def explain_texts(
    texts: Sequence[str],
    model: ModelName,
    aspects: str | None,
    question: str | None,
    output_path: Path,
    force: bool = False,
) -> None:
    """Write the page for `texts` to `output_path`. `force` allows overwriting a user's file."""
    if output_path.suffix.lower() not in (".html", ".htm"):
        raise PlauditError(f"--out is {output_path}. Pass a file name that ends in .html.")
    require_replaceable(output_path, force=force)
    analyzer = load(model)
    reviews = analyzer.annotate([{"text": text, "question": question} for text in texts], aspects)
    predictors = {analyzer.choose_predictor((question or "") + text) for text in texts}
    if len(predictors) > 1:
        raise PlauditError("The --text values are in several languages. Pass one language.")
    (predictor,) = predictors
    title = f"{'Predictions' if predictor.graph else 'Attention'} of {predictor.manifest.model}"
    page = render_page(title, predictor, {"Reviews": list(map(Case, reviews))}, {})
    with stage_output(output_path, force=force) as temporary_path:
        temporary_path.write_bytes(append_checksum(page))
