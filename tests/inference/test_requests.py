import pytest

from plaudit.inference.requests import read_terms
from plaudit.text.mentions import find_mentions


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("Soup, then more SOUP.", "soup", ["Soup", "SOUP"]),
        ("A pricey teapot.", "rice", []),
        ("The battery \n life.", "battery life", ["battery \n life"]),
        ("The chef’s menu.", "chef's menu", ["chef’s menu"]),
        ("The chef's menu.", "chef’s menu", ["chef's menu"]),
        ("Runs C++ (badly).", "c++", ["C++"]),
        ("Fish &amp; chips.", "fish & chips", ["Fish &amp; chips"]),
        ("Cable &amp; amp.", "amp", ["amp"]),
        ("<font size=3>Tiny <b>font</b></font>", "font", ["font"]),
        ("A dull cafe\u0301.", "café", ["cafe\u0301"]),
        ("A fine rose\u0301.", "rose", []),
        ("早餐很好", "早餐", ["早餐"]),
        ("Good soup.", "\u200b", []),
    ],
)
def test_find_mentions_matches_whole_visible_words(text, term, expected):
    mentions = find_mentions(text, term)
    assert [mention.term for mention in mentions] == expected
    assert [text[mention.start : mention.end] for mention in mentions] == expected


@pytest.mark.parametrize(
    "entries", [" soup,wine list,,soup", ["soup", "wine list"], [{"Term": "soup"}, "wine list"]]
)
def test_read_terms_accepts_string_list_or_labelled_aspects(entries):
    assert read_terms(entries, "row 1") == ("soup", "wine list")


def test_read_terms_splits_at_chinese_commas():
    assert read_terms("屏幕，电池、快递", "the request") == ("屏幕", "电池", "快递")
