"""The model card, which is the README.md inside a bundle."""

import re

from plaudit.bundle.manifest import PART_ROLES, Manifest
from plaudit.text.languages import get_language_profile

_PURPOSES = {
    "polarity": "gives a polarity to aspects that you name",
    "extraction": "finds the aspects in a review",
    "document": "gives a whole review one polarity",
    "qa": "gives a question with its answer one polarity",
    "analyzer": "finds the aspects in a review and gives each a polarity",
}
_SCORES_PATTERN = r"\w+ (?:[\d.]+|nan)(?:, \w+ (?:[\d.]+|nan))*"


def list_generated_patterns(manifest: Manifest) -> list[str]:
    """Return a regular expression for each line that Plaudit may have written in a card.

    A line that matches none is the user's. When wording changes, keep the released pattern.
    """
    sources = re.escape(", ".join(list_sources(manifest)))
    encoder = re.escape(str(manifest.settings.get("encoder")))
    return [
        *(re.escape(line) for line in render_card(manifest, []).splitlines() if line),
        r"holds words of its training texts\. `bundle\.json` has its settings and data hashes\.",
        rf"- Trained on [\d,]+ rows\. Data files: {sources}\.",
        rf"- Epoch \d+ of \d+ was chosen on [\d,]+ other rows, where it scored {_SCORES_PATTERN}\.",
        r"- It continues from the model \S+\.",
        r"- It also extracts opinion phrases and their targets\.",
        rf"- It starts from {encoder}, whose licence applies\.",
        *(rf"- \[{role}/\]\({role}/README\.md\) holds \S+\." for role in PART_ROLES),
    ]


def list_sources(manifest: Manifest) -> list[str]:
    """Return the names of the data files that the model was trained on."""
    return [key.removeprefix("source.") for key in manifest.data if key.startswith("source.")]


def render_card(manifest: Manifest, details: list[str]) -> str:
    """Return the card's Markdown, with one list item for each of `details`."""
    language = get_language_profile(manifest.language)
    text, aspect, question = language.example
    options = {"polarity": f" --aspects {aspect}", "qa": f' --question "{question}"'}
    lines = [
        f"# {manifest.model}",
        "",
        f"A Plaudit model that {_PURPOSES[manifest.task]}.",
        "",
        f'    plaudit analyze --model . --text "{text}"{options.get(manifest.task, "")}',
        "",
        *(f"- {detail}" for detail in details),
        "",
        f"It knows {language.name}, and the kinds of review that it was trained on. Its vocabulary",
        "may hold hashes of training words. `bundle.json` has its settings and data hashes.",
    ]
    return "\n".join(lines) + "\n"
