import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tiny_encoder import get_tiny_encoder

from plaudit.text.subwords import SubwordTokenizer
from plaudit.text.words import MAX_RUN_WORDS, WORD, count_words, is_inside_word, split_sentences

FRAGMENTS = [
    "soup",
    "Wi-Fi",
    "isn't",
    " ",
    "\n",
    ". ",
    "!",
    "屏幕",
    "。",
    "👍🏽",
    "e\u0301",
    "'",
    "_",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=150).map("".join)


def list_sentences(text):
    return [text[sentence.starts[0] : sentence.ends[-1]] for sentence in split_sentences(text)]


@pytest.fixture(scope="module")
def tokenizer():
    with open(f"{get_tiny_encoder()}/tokenizer.json", encoding="utf-8") as file:
        return SubwordTokenizer(file.read(), window=32)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Great soup. ", "awful tea!! ", 'She said "never." ', "Why?"],
        ["Dr. Lee charged $4.50 at 5 p.m. on Main St. in the U.S. last year."],
        ["Well... not great... ", "Then it broke.", "Never again"],
        ["Nice room<br />", "Cold shower\n", "Thin walls that\nlet noise in\n\n", "no lift"],
        ["friendly staff\r\n", "dirty rooms \n", "the tea was\r\ncold"],
        ["We had booked a quiet double room months\nahead of time"],
        ["早餐很好吃，隔音差。", "不会再来！！", "为什么?", "因为吵"],
    ],
)
def test_split_sentences_finds_boundaries(sentences):
    assert list_sentences("".join(sentences)) == [
        sentence.removesuffix("<br />").strip() for sentence in sentences
    ]


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("好" * 150, [150]),
        ("好" * 59 + "，" + "好" * 90, [60, 90]),
        ("好" * 129 + "，" + "好" * 20, [130, 20]),
        ("good " * (MAX_RUN_WORDS + 50), [MAX_RUN_WORDS, 50]),
    ],
)
def test_long_sentence_is_split_at_punctuation_if_possible(text, lengths):
    assert [len(sentence.words) for sentence in split_sentences(text)] == lengths


def test_symbols_and_clitics_are_separate_tokens():
    (sentence,) = split_sentences('The chef’s "Wi-Fi"(5GHz)很快')
    assert " ".join(sentence.words) == 'The chef \'s " Wi - Fi " ( 5GHz ) 很 快'


def test_word_pattern_and_word_count_handle_mixed_scripts():
    assert WORD.findall("Café_5G, 屏幕!") == ["Café", "5G", "屏", "幕"]
    assert count_words("Wi-Fi isn't 屏幕很好") == 4


@given(TEXTS)
def test_is_inside_word_agrees_with_word_pattern(text):
    expected = [i for match in WORD.finditer(text) for i in range(match.start() + 1, match.end())]
    assert [i for i in range(len(text) + 1) if is_inside_word(text, i)] == expected


@given(TEXTS)
@example("屏幕" * MAX_RUN_WORDS)
def test_every_visible_character_is_in_one_word(text):
    sentences = split_sentences(text)
    spans = [
        span for sentence in sentences for span in zip(sentence.starts, sentence.ends, strict=True)
    ]
    assert "".join(text[start:end] for start, end in spans) == "".join(text.split())
    assert all(0 < len(sentence.words) <= MAX_RUN_WORDS for sentence in sentences)


@given(TEXTS, st.data())
def test_span_covers_whole_words_of_one_sentence(text, data):
    text = f"A {text} z"
    visible = [index for index, character in enumerate(text) if not character.isspace()]
    start, last = sorted(data.draw(st.lists(st.sampled_from(visible), min_size=2, max_size=2)))
    assert any(
        start in sentence.starts and last + 1 in sentence.ends
        for sentence in split_sentences(text, [(start, last + 1)])
    )


WORD_LISTS = st.lists(
    st.sampled_from(["soup", "z" * 40, "qxj", "\u200d", "Žluť", "好"]), max_size=80
)


@given(WORD_LISTS, WORD_LISTS, st.booleans())
def test_windows_contain_every_word_in_order_within_length_limit(
    tokenizer, answer, question, overlap
):
    windows = tokenizer.split_windows(answer, question, overlap)
    (separator,) = tokenizer.split_windows([])
    expected = [tokenizer.split_windows([word])[0].input_ids[1] for word in question + answer]
    if question or not answer:
        expected.insert(len(question), separator.input_ids[1])
    assert [
        window.input_ids[first] for window in windows for first in window.word_starts
    ] == expected
    assert all(len(window.input_ids) <= 32 for window in windows)


@given(st.lists(st.sampled_from(["food", "was", "qxj"]), min_size=31, max_size=80))
def test_overlapping_windows_include_adjacent_tokens(tokenizer, sentence):
    word_ids = [tokenizer.split_windows([word])[0].input_ids[1:-1] for word in sentence]
    windows = tokenizer.split_windows(sentence, overlap=True)
    positions = [(window.input_ids, first) for window in windows for first in window.word_starts]
    for index, (input_ids, first) in enumerate(positions[1:-1], 1):
        expected = [word_ids[index - 1][-1], *word_ids[index], word_ids[index + 1][0]]
        assert input_ids[first - 1 :][: len(expected)] == expected


@pytest.mark.parametrize(
    ("written", "plain"),
    [("ｆｏｏｄ", "food"), ("𝐟𝐨𝐨𝐝", "food"), ("fo\u00adod", "food"), ("👍👎", "great bad")],
)
def test_decorative_letters_and_emoji_are_normalized(tokenizer, written, plain):
    assert tokenizer.split_windows(split_sentences(written)[0].words) == tokenizer.split_windows(
        plain.split()
    )
