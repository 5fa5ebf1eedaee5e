from pathlib import Path

import openpyxl
import pytest
from synthetic_results import UNNAMED, make_result

from plaudit.errors import PlauditError
from plaudit.insights.columns import ColumnOptions
from plaudit.insights.findings import build_findings
from plaudit.insights.reviews import COMPLAINT, collect_reviews
from plaudit.insights.statistics import TopicStatistics
from plaudit.insights.topics_file import read_topics

TOPICS = {"Power": ["power cord", "charger"], "Screen": ["screen", "glare"]}
FILES = {
    "lines.txt": "# Ours\n\nPower: power cord, charger\r\nScreen = screen; glare\n",
    "wide.txt": "\ufeffPower：power cord、charger\nScreen：screen，glare",
    "indented.txt": "Power\n  power cord\n  charger\nScreen:\n  - screen\n  - glare\n",
    "list.md": "# Topics\n## Power\n- power cord\n- charger\n\n## Screen\n* screen, glare\n",
    "pasted.txt": "Topic\tTerms\n-----\nPower\tpower cord, charger\nScreen\tscreen, glare\n",
    "bullets.md": "- **Power**: power cord, charger\n- **Screen**: screen, glare\n",
    "plain.yaml": "Power: power cord, charger\nScreen:\n  - screen\n  - glare\n",
    "nested.yml": "topics:\n- name: Power\n  terms: [power cord, charger]\n- Screen: screen, glare",
    "a.json": '{"Power": ["power cord", "charger"], "Screen": {"keywords": ["screen", "glare"]}}',
    "long.csv": "Term,Topic\npower cord,Power\ncharger,power\n,\nscreen,Screen\nglare,Screen\n",
    "a.csv": 'Ours\nTOPIC,Terms,Owner\nPower,"power cord, charger",Al\nScreen,screen|glare,Bo\n',
    "merged.csv": "topic;keyword\nPower;power cord\n;charger\nScreen;screen\n;glare\n",
    "rows.csv": "Power;power cord;charger\nScreen;screen;glare\n",
    "rows.tsv": "Power\tpower cord\tcharger\nScreen\tscreen\tglare\n",
    "columns.csv": "Power,Screen\npower cord,screen\ncharger,glare\n",
}


def count_complaints(terms, user_topics=None, template="The {} is bad."):
    results = [
        make_result((template.format(term), term, "negative"))
        for term, count in terms.items()
        for _ in range(count)
    ]
    findings = build_findings(
        collect_reviews(results, Path("results"), ColumnOptions()), user_topics or {}
    )
    statistics = TopicStatistics(findings)
    ranked = statistics.rank_topics(COMPLAINT, "aspect", "unnamed")
    return {
        findings.topics[topic].name: statistics.get_proportion(topic).matches for topic in ranked
    }


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ({"battery life": 9, "Battery": 2, "the batteries": 1}, {"battery": 12}),
        ({"screen": 5, "display": 2, "screen protector": 1}, {"screen": 7, "screen protector": 1}),
        ({"camera": 5, "rear camera": 2, "camera's lens": 1}, {"camera": 8}),
        ({"ice cream": 5, "cream": 1, "ice": 2}, {"ice cream": 5, "ice": 2, "cream": 1}),
        (
            {"quality": 2, "product quality": 1, "sound quality": 1},
            {"quality": 3, "sound quality": 1},
        ),
        (
            {"support": 3, "Acme tech support": 1, "PDF support": 1},
            {"support": 4, "pdf support": 1},
        ),
        ({"it": 4, "product": 3, "!": 1, "lid": 1}, {UNNAMED: 8, "lid": 1}),
        ({"server": 3, "staff": 2}, {"server": 3, "staff": 2}),
        ({"server": 3, "staff": 2, "food": 1}, {"staff": 5, "food": 1}),
        (
            {"电池": 4, "电池续航": 1, "快递": 3, "物流速度": 1, "东西": 2},
            {"电池": 5, "快递": 4, UNNAMED: 2},
        ),
    ],
)
def test_terms_group_into_topics(terms, expected):
    assert count_complaints(terms) == expected


def test_product_name_is_not_a_topic():
    assert count_complaints({"kettle": 6}) == {"kettle": 6}
    assert count_complaints({"kettle": 6}, template="This {} is bad.") == {UNNAMED: 6}
    assert count_complaints({"Nook": 6}, template="I regret buying a {}.") == {UNNAMED: 6}
    assert count_complaints({"update": 6}, template="This {} is bad.") == {"update": 6}


def test_user_topics_take_precedence_and_keep_other_terms():
    terms = {
        "Chargers": 2,
        "power": 1,
        "long power cord": 1,
        "screen glare": 1,
        "lid": 1,
        "thing": 1,
    }
    user_topics = TOPICS | {"Cords": ["cord"], "Other": ["thing"]}
    assert count_complaints(terms, user_topics) == {"Power": 4, "Screen": 1, "lid": 1, "Other": 1}


@pytest.mark.parametrize("name", FILES)
def test_read_topics_accepts_text_formats(name):
    Path(name).write_bytes(FILES[name].encode())
    assert read_topics(Path(name)) == TOPICS


def test_read_topics_accepts_workbook():
    book = openpyxl.Workbook()
    for row in ["Topic", "Term 1", "Term 2"], *([name, *terms] for name, terms in TOPICS.items()):
        book.active.append(row)
    book.save("topics.xlsx")
    assert read_topics(Path("topics.xlsx")) == TOPICS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.txt", "A: battery\nB: batteries", "'batteries' under both 'A' and 'B'"),
        ("t.txt", "# nothing yet\n", "holds no topic"),
        ("t.yaml", "A: [battery\nB: x", "not valid YAML"),
        ("t.yaml", "A:\n  B: [battery]", "where terms belong"),
        pytest.param("t.json", "[" * 1000, "not valid YAML", id="deep"),
        ("t.csv", "Power,Looks\ncharger,colour\n", "each row or in each column"),
        ("t.xlsx", "A: battery", "damaged workbook"),
        ("t.csv", "topic,term\n,charger\n", "without a name"),
    ],
)
def test_invalid_topics_file_error_names_file_and_cause(name, content, message):
    Path(name).write_text(content)
    with pytest.raises(PlauditError, match=f"{name}.*{message}"):
        read_topics(Path(name))


@pytest.mark.parametrize(
    ("aspect_polarity", "sentence_polarity", "count"),
    [
        ("positive", "conflict", 1),
        ("neutral", "negative", 1),
        ("negative", "conflict", 0),
        ("negative", "negative", 0),
        ("positive", "negative", 0),
    ],
)
def test_sentence_complaint_is_unnamed_unless_aspect_shares_or_contradicts_it(
    aspect_polarity, sentence_polarity, count
):
    result = make_result(("We had the pasta, but paid far too much.", "pasta", aspect_polarity))
    result["sentences"][0]["polarity"] = sentence_polarity
    findings = build_findings(collect_reviews([result], Path("results"), ColumnOptions()), {})
    unnamed = [topic.name for topic in findings.topics].index(UNNAMED)
    assert TopicStatistics(findings).get_proportion(unnamed).matches == count
