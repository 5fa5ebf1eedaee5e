"""Parse star ratings as review sites and spreadsheets write them."""

import re
from unicodedata import normalize

_RATING = re.compile(
    r"(?:rated\s*)?(?P<rating>\d+(?:[.,]\d+)?|one|two|three|four|five|[一二三四五])\s*"
    r"(?:(?:/|out of|of)\s*(?P<scale>\d+))?\s*(?:stars?|颗?星|分|[★⭐*])?"
)
_NUMERALS = {
    numeral: rating
    for numerals in (["one", "two", "three", "four", "five"], "一二三四五")
    for rating, numeral in enumerate(numerals, 1)
}


def parse_stars(value: object, scale: int | None = None) -> float | None:
    """Return the rating in a value such as `4`, `4,0 out of 5`, `four stars` or `★★★★☆`.

    Return None if `value` is not a rating, or states another maximum than the required `scale`.
    """
    text = normalize("NFKC", str(value)).strip().lower()
    if match := _RATING.fullmatch(text):
        if scale and match["scale"] not in (None, str(scale)):
            return None
        return float(_NUMERALS.get(match["rating"]) or match["rating"].replace(",", "."))
    if text and not text.strip("★⭐*☆\ufe0f "):
        return sum(map(text.count, "★⭐*"))
    return None
