import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.text.markup import strip_markup

FRAGMENTS = [
    "<br />",
    "<B>",
    "</p>",
    '<a href="x">',
    "&amp;",
    "&#233;",
    "&no;",
    "<3",
    "&",
    "é",
    "a ",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tea<br />cake", "tea\n\ncake"),
        ('<a href="x">tea</A>', " tea "),
        ("tea &amp; caf&#233; &#x1F44D;", "tea & café 👍"),
        ("it’s “fine”\u200b", 'it\'s "fine" '),
        ("a <3 b, price <a dollar and> tax, R&D; &bogus;", None),
    ],
)
def test_strip_markup_returns_visible_text(text, expected):
    assert strip_markup(text)[0] == (expected or text)


@given(st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_origins_map_each_character_to_its_source(text):
    plain_text, origins = strip_markup(text)
    assert len(origins) == len(plain_text) + 1
    assert (origins[0], origins[-1]) == (0, len(text))
    assert list(origins) == sorted(origins)
    for index, character in enumerate(plain_text):
        source = text[origins[index] : origins[index + 1]]
        if character.isspace():
            assert source in ("", " ", *FRAGMENTS[:4])
        else:
            assert {"&amp;": "&", "&#233;": "é"}.get(source, source) == character
