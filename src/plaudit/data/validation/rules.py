"""The expectations for data, with the title and hint that report each failure."""

from dataclasses import dataclass

import great_expectations.expectations as gxe

from plaudit.data.store import COLUMN_LISTS
from plaudit.records import MAX_PAIR_SIZE, MAX_TERM_LENGTH, MAX_TEXT_LENGTH, POLARITIES

MIN_TRAINING_ROWS = 10


@dataclass(frozen=True)
class Rule:
    """An expectation. `row_template` formats one failing row from its columns.

    An `optional` rule also succeeds if every row fails.
    """

    expectation: gxe.Expectation
    title: str
    row_template: str
    hint: str
    optional: bool = False


_LABEL_HINT = f"Use one of: {', '.join(POLARITIES)}."

FILES = (
    Rule(
        gxe.ExpectColumnValuesToBeInSet(
            column="schema",
            value_set=[", ".join(names) for names in COLUMN_LISTS],
            description="Files have the columns of a review",
        ),
        "Unexpected columns",
        "{schema}",
        "Ingest the data again.",
    ),
)
TEXTS = (
    Rule(
        gxe.ExpectColumnValuesToMatchRegex(
            column="text", regex=r"\S", description="Each row has text"
        ),
        "Empty text",
        "id {id!r}",
        "Add the text, or remove the row.",
    ),
    Rule(
        gxe.ExpectColumnValueLengthsToBeBetween(
            column="text",
            max_value=MAX_TEXT_LENGTH,
            description=f"Texts have at most {MAX_TEXT_LENGTH:,} characters",
        ),
        "Text too long",
        "id {id!r}",
        f"Split texts of more than {MAX_TEXT_LENGTH:,} characters.",
    ),
)
LABELS = (
    Rule(
        gxe.ExpectColumnValuesToBeBetween(
            column="pair size",
            max_value=MAX_PAIR_SIZE,
            description="No question with its answer is too long",
        ),
        "Question and answer too long",
        "id {id!r}",
        f"Shorten them, so that their lengths multiply to at most {MAX_PAIR_SIZE:,}.",
    ),
    Rule(
        gxe.ExpectColumnValuesToBeInSet(
            column="labelled",
            value_set=[True],
            description="Each row has a polarity or a list of aspects",
        ),
        "No labels",
        "id {id!r}",
        'Add `polarity` or `aspects`; a text that has no aspect takes "aspects": [].',
    ),
    Rule(
        gxe.ExpectColumnValuesToBeInSet(
            column="polarity", value_set=POLARITIES, description="Each row's polarity is known"
        ),
        "Unknown label",
        "{polarity!r}",
        _LABEL_HINT,
    ),
)
ASPECTS = (
    Rule(
        gxe.ExpectColumnValuesToMatchRegex(
            column="term",
            regex=rf"(?s)^(?=.*\S).{{1,{MAX_TERM_LENGTH}}}$",
            description=f"Terms are not blank and have at most {MAX_TERM_LENGTH} characters",
        ),
        "Empty or overlong term",
        "{term!r:.40}",
        f"Give each aspect a `term` of 1 to {MAX_TERM_LENGTH} characters.",
    ),
    Rule(
        gxe.ExpectColumnPairValuesToBeEqual(
            column_A="term",
            column_B="substring",
            ignore_row_if="neither",
            description="Offsets point at their term",
        ),
        "Offsets miss their term",
        "{term!r:.40}, but {start}:{end} is {substring!r:.40}",
        "Count characters from 0, end exclusive, so that text[start:end] is the term.",
    ),
    Rule(
        gxe.ExpectColumnValuesToBeInSet(
            column="aspect polarity",
            value_set=POLARITIES,
            description="Each aspect's polarity is known",
        ),
        "Unknown label on an aspect or opinion",
        "{aspect polarity!r} for {term!r:.40}",
        _LABEL_HINT,
    ),
    Rule(
        gxe.ExpectColumnValuesToNotBeNull(
            column="aspect polarity", description="Every aspect has a polarity, or none has"
        ),
        "Missing label",
        "{term!r:.40}",
        "Give every aspect a `polarity`, or none at all.",
        optional=True,
    ),
)
ROW_COUNTS = (
    Rule(
        gxe.ExpectColumnPairValuesAToBeGreaterThanB(
            column_A="rows",
            column_B="required",
            or_equal=True,
            description="Each split has enough rows",
        ),
        "Too few rows",
        "{rows} of the {required} needed",
        "Add reviews, or change the fractions under `split`.",
    ),
)
LABEL_COUNTS = (
    Rule(
        gxe.ExpectColumnValuesToBeBetween(
            column="labelled rows",
            min_value=1,
            description="The training split has a polarity or an aspect",
        ),
        "Nothing to learn",
        "no aspect and no polarity in {rows} rows",
        "Give labelled data. SemEval opinions without a `target` do not count.",
    ),
)
CLASS_COUNTS = (
    Rule(
        gxe.ExpectColumnValuesToBeBetween(
            column="classes", min_value=2, description="The training split has at least two classes"
        ),
        "Too few classes",
        "{counts}",
        "A model needs examples of at least two polarities. Add some.",
    ),
)
DUPLICATES = (
    Rule(
        gxe.ExpectColumnValuesToBeUnique(
            column="fingerprint", description="No text is in two splits"
        ),
        "Text in two splits",
        "in {split}",
        "Ingest the data again.",
    ),
)
