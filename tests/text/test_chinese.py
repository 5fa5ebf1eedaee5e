import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.text.languages import detect_language, is_foreign
from plaudit.text.segmenter import Segmenter

SEGMENTER = Segmenter()
FRAGMENTS = st.sampled_from(["屏幕", "很", "清晰", "，", "。", " ", "USB", "12", "<br>", "😀"])


def test_mixed_script_text_is_segmented():
    sentences = SEGMENTER.split("这个USB接口很松。物流太慢了！")
    assert [sentence.words[:3] for sentence in sentences] == [
        ("这个", "USB", "接口"),
        ("物流", "太慢", "了"),
    ]


@given(st.lists(FRAGMENTS, max_size=30).map("".join))
def test_token_offsets_cover_text(text):
    tokens = [
        token
        for sentence in SEGMENTER.split(text)
        for token in zip(sentence.words, sentence.starts, sentence.ends, strict=True)
    ]
    assert all(text[start:end] == word for word, start, end in tokens)
    assert "".join(word for word, _, _ in tokens) == text.replace("<br>", "").replace(" ", "")


def test_aspect_boundary_splits_word():
    (sentence,) = SEGMENTER.split("屏幕很清晰", [(0, 1)])
    assert sentence.words[:2] == ("屏", "幕")


def test_detect_language_returns_majority_language():
    assert detect_language(["iPhone 的屏幕很好", "ok"]) == "zh"
    assert detect_language(["The 麻婆豆腐 was far too salty for me."]) == "en"


@pytest.mark.parametrize(
    ("text", "foreign_to"),
    [
        ("屏幕很好", "en"),
        ("The soup was cold.", "zh"),
        ("OK", ""),
        ("Loved the 麻婆豆腐", ""),
        ("!!!", ""),
        ("Номер был чистый, OK", "enzh"),
        ("部屋はとても綺麗でした", "enzh"),
        ("Nice ¯\\_(ツ)_/¯ café", ""),
    ],
)
def test_is_foreign_requires_clear_evidence(text, foreign_to):
    assert "".join(code for code in ("en", "zh") if is_foreign(text, code)) == foreign_to
