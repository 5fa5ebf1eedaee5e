from plaudit.records import Aspect, Review
from plaudit.text.parser import Parser
from plaudit.text.segmenter import Segmenter
from plaudit.text.trees import Tree


def test_parser_skips_unused_sentences_and_is_batch_invariant():
    segmenter, parser = Segmenter(), Parser("en_core_web_sm")
    first = segmenter.segment(
        Review("1", "The lid is hot. " + "It came. " * 20, (Aspect("lid", 4, 7),))
    )
    second = segmenter.segment(Review("2", "Fine tea. More!", (Aspect("tea", 5, 8),)))
    batched = parser.parse([first, second, Review("3", "")])
    parsed, unparsed, *_ = batched[0].sentences
    assert unparsed.heads == ()
    assert parsed.words == first.sentences[0].words
    assert all(sentence.heads for sentence in batched[1].sentences)
    assert Tree(parsed.heads).find_subtree_span((0, 5)) == (0, 5)
    assert batched[:2] == parser.parse([first]) + parser.parse([second])
