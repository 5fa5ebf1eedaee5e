"""SemEval XML: `aspectTerm` elements in 2014, `Opinion` elements in 2015 and 2016."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from plaudit.data.lines import open_bytes
from plaudit.data.readers.fields import Notes, merge_aspects, read_label, read_offset
from plaudit.data.xml_elements import stream_elements
from plaudit.errors import PlauditError
from plaudit.records import Aspect, Review


def read_semeval(path: Path, notes: Notes) -> Iterator[Review]:
    """Stream the `sentence` elements as reviews, grouped by their `Review` element."""
    with open_bytes(path) as stream:
        elements = stream_elements(stream, str(path), "sentence", "Review")
        try:
            for index, element in enumerate(elements, 1):
                if element.tag == "sentence":
                    yield _read_sentence(element, index, path, notes)
        except etree.XMLSyntaxError as error:
            raise PlauditError(
                f"{path} line {error.lineno} is not well-formed XML ({error.msg}). "
                "Correct that line, or download the file again."
            ) from None


def _read_sentence(sentence: etree._Element, index: int, path: Path, notes: Notes) -> Review:
    if sentence.get("OutOfScope", "").upper() == "TRUE":
        notes["out-of-scope sentences kept as published, without aspects"] += 1
    aspects: dict[tuple[str, int, int], Aspect] = {}
    for element in sentence.iter("aspectTerm", "Opinion"):
        term = element.get("term", element.get("target", "NULL"))
        if term == "NULL" and element.tag == "Opinion":
            notes["implicit targets left out"] += 1
            continue
        location = f"{path} line {element.sourceline}"
        start, end = (read_offset(element.get(name), name, location) for name in ("from", "to"))
        aspect = Aspect(term, start, end, read_label(element.get("polarity")))
        # SemEval 2015 and 2016 repeat a span for each category.
        aspects[term, start, end] = merge_aspects(aspects.get((term, start, end)), aspect, notes)
    review = next(sentence.iterancestors("Review"), None)
    return Review(
        id=sentence.get("id") or str(index),
        text="".join(sentence.xpath("text//text()")),
        aspects=tuple(aspects.values()),
        group=None if review is None else review.get("rid"),
        location=f"{path.name} line {sentence.sourceline}",
    )
