"""The reviews in languages.tsv are model-written and model-labelled."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.errors import PlauditError
from plaudit.text.languages import detect_review_language, get_language_profile, is_foreign

LINES = Path(__file__).with_name("languages.tsv").read_text(encoding="utf-8").splitlines()
REVIEWS = [line.split("\t") for line in LINES]


def test_unknown_language_error_lists_supported_codes():
    assert get_language_profile("zh").name == "Chinese"
    with pytest.raises(PlauditError, match=r"'fr'.*en, zh"):
        get_language_profile("fr")


@pytest.mark.parametrize(
    "text", ["I am a huge fan!", "Great tiny tacos, excellent staff.", "To die for!", "Nom nom nom"]
)
def test_one_foreign_looking_word_does_not_make_english_foreign(text):
    assert not is_foreign(text, "en")


def test_english_is_never_foreign(starter_rows):
    short = [text for language, text in REVIEWS if language == "en"]
    texts = [*short, *map(str.upper, short), *(row["text"] for row in starter_rows)]
    assert [text for text in texts if is_foreign(text, "en")] == []


def test_most_non_english_sentences_are_foreign():
    foreign_texts = [
        text for language, text in REVIEWS if language != "en" and len(text.split()) > 2
    ]
    missed = [text for text in foreign_texts if not is_foreign(f"<p>{text}</p>", "en")]
    assert len(missed) <= len(foreign_texts) // 6


@given(st.text(st.characters(exclude_categories=[])))
def test_appended_characters_do_not_affect_detection(noise):
    spanish = "La habitación estaba limpia, pero el desayuno llegó frío y nadie nos atendió. " * 4
    assert is_foreign(spanish + noise[:20], "en")


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["Best 北京烤鸭 ever", "Great 小笼包!", "小笼包 was great", "Try 担担面", "Café"]),
        (
            "zh",
            [
                "iPhone很好",
                "屏幕很清晰 very good",
                "WiFi信号弱",
                "USB 接口松",
                "物流快包装严实 good",
            ],
        ),
    ],
)
def test_loanword_does_not_change_review_language(language, texts):
    assert [text for text in texts if detect_review_language(text) != language] == []
