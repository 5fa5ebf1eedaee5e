"""A self-contained HTML page of scores, and of examples with attention and dependency trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from markupsafe import Markup

from plaudit.evaluation.explanation import AttentionView, explain_review
from plaudit.inference.predictor import Predictor
from plaudit.io.formatting import format_cell
from plaudit.io.templating import create_template_environment
from plaudit.records import Review
from plaudit.text.drawing import draw_tree

# These limits for each review bound the size of the page.
_MAX_VIEWS = 12
_MAX_TOKENS = 2_000


@dataclass(frozen=True)
class Case:
    """A predicted review to show, with its gold labels if they are known."""

    predicted: Review
    gold: Review | None = None


def render_page(
    title: str,
    predictor: Predictor,
    sections: Mapping[str, Sequence[Case]],
    tables: Mapping[str, Sequence[Mapping[str, object]]],
) -> str:
    """Return the HTML for `tables` and `sections`, both keyed by their headings."""
    tree_ids = count()

    def draw_view_tree(view: AttentionView) -> Markup:
        return Markup(draw_tree(view.words, view.heads, f"tree-{next(tree_ids)}"))

    environment = create_template_environment("plaudit.evaluation")
    environment.filters["cell"] = format_cell
    return environment.get_template("page.j2").render(
        title=title,
        sections=sections,
        tables=tables,
        has_attention=not predictor.graph,
        explain_review=lambda review: list(explain_review(predictor, review)),
        draw_tree=draw_view_tree,
        max_views=_MAX_VIEWS,
        max_tokens=_MAX_TOKENS,
    )
