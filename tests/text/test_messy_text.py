"""Sentences in text without spaces after full stops, with lists, or with BBCode."""

import pytest

from plaudit.text.words import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It went everywhere with me.Then it broke.",
            ["It went everywhere with me .", "Then it broke ."],
        ),
        ("Love it!!I want two.", ["Love it ! !", "I want two ."]),
        ("Got it in 2024.Still works", ["Got it in 2024 .", "Still works"]),
        ("Ask Dr.Lee about ASP.Net", ["Ask Dr . Lee about ASP . Net"]),
        ("Pros: • fast • light", ["Pros :", "• fast", "• light"]),
        (
            "[h1]Verdict[/h1][list][*]good [b]combat[/b][*]bad camera[/list]",
            ["Verdict", "good combat", "bad camera"],
        ),
        ("See [url=http://a.b]this[/url] [sic]", ["See this [ sic ]"]),
    ],
)
def test_sentence_boundaries(text, expected):
    sentences = split_sentences(text)
    assert [" ".join(sentence.words) for sentence in sentences] == expected
    for sentence in sentences:
        spans = zip(sentence.starts, sentence.ends, strict=True)
        assert tuple(text[start:end] for start, end in spans) == sentence.words
