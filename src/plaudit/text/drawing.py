"""Render a dependency tree as SVG."""

from collections.abc import Sequence

_STYLE = {"arrow_stroke": 1, "distance": 76, "word_spacing": 22, "offset_x": 40, "arrow_width": 6}


def draw_tree(words: Sequence[str], heads: Sequence[int], name: str) -> str:
    """Return SVG with the words escaped. The element id `name` must be unique in the page."""
    from spacy.displacy.render import DependencyRenderer

    arcs = [
        {
            "start": min(token, head),
            "end": max(token, head),
            "label": "",
            "dir": "left" if token < head else "right",
        }
        for token, head in enumerate(heads)
        if head >= 0
    ]
    tokens = [{"text": word, "tag": ""} for word in words]
    return DependencyRenderer(_STYLE).render_svg(name, tokens, arcs)
