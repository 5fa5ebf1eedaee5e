import math
import re
import subprocess
import sys
import zipfile
from datetime import date, timedelta
from pathlib import Path
from statistics import mean

import openpyxl
import pytest
from scipy.stats import binomtest, fisher_exact
from synthetic_results import (
    LAST_DAY,
    UNNAMED,
    count_topics,
    make_result,
    make_results,
    write_results,
)

from plaudit.data.results import read_results
from plaudit.insights import page, reviews, workbook
from plaudit.insights.columns import ColumnOptions
from plaudit.insights.findings import build_findings
from plaudit.insights.quotes import iterate_reviews
from plaudit.insights.statistics import TopicStatistics

RESULTS = make_results()
FEW_RESULTS = RESULTS[:60]


@pytest.fixture
def read_report(cli):
    """Write a workbook, and read each sheet back as a list of rows by heading."""

    def write_workbook(results, *options):
        status, _, err = cli("report", write_results(results), "--out=report.xlsx", *options)
        assert status == 0, err
        sheets = {}
        for sheet in openpyxl.load_workbook("report.xlsx"):
            headings, *rows = sheet.values
            sheets[sheet.title] = [dict(zip(headings, row, strict=True)) for row in rows]
        return sheets

    return write_workbook


def analyze_results(results):
    return build_findings(reviews.collect_reviews(results, Path("results"), ColumnOptions()), {})


def get_counts(rows):
    return {row["Topic"]: row["Reviews"] for row in rows if row["Reviews"]}


def test_workbook_counts_match_reference_counts(read_report):
    sheets = read_report([*RESULTS, {"id": 1, "status": "empty", "text": "", "aspects": []}])
    assert get_counts(sheets["Complaints"]) == count_topics(RESULTS)
    assert get_counts(sheets["Praise"]) == count_topics(RESULTS, "positive")
    stopped = sum("stopped" in result["text"] for result in RESULTS)
    assert get_counts(sheets["No aspect named"]) == {UNNAMED: stopped, "“stopped working”": stopped}
    for row in sheets["Complaints"]:
        interval = binomtest(row["Reviews"], len(RESULTS)).proportion_ci(method="wilson")
        assert (row["95% from"], row["95% to"]) == pytest.approx(interval, abs=1e-5)
        assert re.fullmatch(r"🙂 The .* is (awful|so-so)\.", row["Quote"])
    for sheet, heading, column in ("Products", "Product", "product"), ("Trends", "Month", "date"):
        rows = [row for row in sheets[sheet] if row["Topic"] in count_topics(RESULTS)]
        assert sum(row["Out of"] for row in rows) == 4 * len(RESULTS)
        for row in rows:
            group = [result for result in RESULTS if result[column].startswith(row[heading])]
            assert (row["Reviews"], row["Out of"]) == (
                count_topics(group)[row["Topic"]],
                len(group),
            )
    hinges = [result for result in RESULTS if count_topics([result])["hinge"]]
    lowest = sheets["Stars"][1]
    assert lowest["Topic"] == "hinge"
    assert lowest["Mean stars"] == pytest.approx(mean(int(result["stars"]) for result in hinges))
    complaints = [row for row in sheets["Reviews"] if row["Tone"] == "complaint"]
    listed = [row for row in complaints if row["Topic"] == "hinge"]
    assert sorted(row["Id"] for row in listed) == [result["id"] for result in hinges]
    assert [(row["Topic"], row["Last days"]) for row in sheets["Worse"]] == [("hinge", 30)]
    assert "the model onepass-0123abcd. Left out: 1 blank" in str(sheets["About"])


def test_increase_p_value_matches_fisher_exact():
    (increase,) = TopicStatistics(analyze_results(RESULTS)).find_increases()
    recent = [result for result in RESULTS if result["date"] > str(LAST_DAY - timedelta(30))]
    assert increase.recent == (count_topics(recent)["hinge"], len(recent))
    table = [[count, total - count] for count, total in (increase.recent, increase.baseline)]
    assert increase.log_p_value == pytest.approx(math.log(fisher_exact(table, "greater").pvalue))


def test_random_data_rarely_gives_significant_increase():
    false_positives = [
        TopicStatistics(analyze_results(make_results(400, seed, False))).find_increases()
        for seed in range(20)
    ]
    assert sum(map(bool, false_positives)) <= 1


def test_small_samples_are_marked(read_report):
    sheets = read_report(FEW_RESULTS)
    rows = sheets["Complaints"] + sheets["Products"]
    marks = {(row["Reviews"] < 10 or row["Out of"] < 30, row["Small sample"]) for row in rows}
    assert marks == {(True, "yes"), (False, None)}


@pytest.mark.parametrize(
    ("names", "date_format", "stars_format"),
    [
        (("Review Date", "PRODUCT_NAME", "Rating"), "{:%b %d, %Y}", "{}.0 out of 5 stars"),
        (("reviewTime", "asin", "overall"), "{:%m %d, %Y}", "{},0"),
        (("date", "business_id", "stars"), "{:%d/%m/%Y 10:00}", "{}/5"),
        (("评论时间", "商品", "评分"), "{:%Y年%m月%d日}", "{}星"),
    ],
)
def test_column_names_and_formats_do_not_change_report(
    read_report, names, date_format, stars_format
):
    reformatted = []
    for result in map(dict, FEW_RESULTS):
        day, product, stars = map(result.pop, ("date", "product", "stars"))
        values = date_format.format(date.fromisoformat(day)), product, stars_format.format(stars)
        reformatted.append(result | dict(zip(names, values, strict=True)))
    assert read_report(reformatted) == read_report(FEW_RESULTS)


def test_column_options_select_or_disable_columns(read_report):
    results = [result | {"Shop": result["id"][-1]} for result in FEW_RESULTS]
    sheets = read_report(results, "--product-column=shop", "--date-column=none")
    assert {row["Product"] for row in sheets["Products"]} == set("0123456789")
    assert "Trends" not in sheets


def test_user_topics_are_counted(read_report):
    Path("topics.txt").write_text("Écran: screen, display, hinge\nSound: speaker", "cp1252")
    sheets = read_report(FEW_RESULTS, "--topics=topics.txt", "--encoding=cp1252")
    expected = sum(
        not count_topics([result]).keys().isdisjoint(["screen", "hinge"]) for result in FEW_RESULTS
    )
    assert get_counts(sheets["Complaints"])["Écran"] == expected
    assert "belongs to your topics: Sound." in str(sheets["About"])


def test_invalid_metadata_does_not_drop_review(read_report):
    sheets = read_report([FEW_RESULTS[0] | {"date": "last week", "stars": "n/a"}, *FEW_RESULTS[1:]])
    assert get_counts(sheets["Complaints"]) == count_topics(FEW_RESULTS)
    assert sheets["Stars"][0]["Reviews"] == len(FEW_RESULTS) - 1
    assert "row 1: 'last week' in column 'date' is not a date" in str(sheets["About"])


def test_report_accepts_document_level_and_first_release_results(read_report):
    document = {"id": 1, "status": "ok", "text": "Never again.", "polarity": "negative"}
    old = {key: RESULTS[1][key] for key in ("id", "status", "text", "aspects")}
    sheets = read_report([document | {"aspects": []}, old])
    assert get_counts(sheets["Complaints"]) == count_topics([old]) != {}
    assert [(row["Reviews"], row["Quote"]) for row in sheets["No aspect named"]] == [
        (1, "Never again.")
    ]
    assert "a model that these results do not name" in str(sheets["About"])


@pytest.mark.parametrize("polarity", ["neutral", None])
def test_reviews_without_an_opinion_give_an_empty_report(cli, read_report, polarity):
    results = [make_result(("A lid.", "lid", polarity), date="2024-01-05", stars=3, product="Pot")]
    assert get_counts(read_report(results)["Complaints"]) == {}
    assert cli("report", "results.jsonl", "--out=report.html").status == 0


def test_report_reads_analyze_output(cli, onepass, tiny_data):
    assert cli("analyze", tiny_data, "--model", onepass, "--out=out.csv").status == 0
    assert cli("report", "out.csv", "--out=report.html").status == 0
    model = next(read_results(Path("out.csv")))["model"]
    assert f"334 reviews in out.csv, read by the model {model}" in Path("report.html").read_text()


def test_workbook_contains_no_formulas_or_links(read_report):
    texts = [
        "=1+1",
        "{=1+1}",
        "https://example.com/",
        "<row><t>rich</t></row>",
        "@SUM(1)",
        "a\x01\ud83d",
    ]
    results = [make_result((text, text, "negative"), id=text, product=text) for text in texts]
    ids = {row["Id"].strip() for row in read_report(results)["Reviews"]}
    assert ids > set(texts[:-1])
    with zipfile.ZipFile("report.xlsx") as book:
        sheets = [book.read(name) for name in book.namelist() if "worksheets/sheet" in name]
    assert not any(re.search(b"<f[ >]|<hyperlink", sheet) for sheet in sheets)


def test_markup_does_not_shift_the_highlight():
    result = make_result(
        ("Fine.<br />", None, "neutral"), ("&quot;Bad&quot; lid", "lid", "negative")
    )
    ((_, text, (mention,)),) = iterate_reviews(analyze_results([result]))
    assert text[mention.sentence_start : mention.sentence_end] == '"Bad" lid'
    assert text[mention.start : mention.end] == "lid"


def test_quote_sample_is_declared_and_covers_every_topic_and_product(read_report, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_QUOTES", 600)
    sheets = read_report(RESULTS)
    assert "holds a sample: 600 of" in str(sheets["About"])
    sampled = {
        (row["Topic"], row["Product"]) for row in sheets["Reviews"] if row["Tone"] == "complaint"
    }
    assert {(row["Topic"], row["Product"]) for row in sheets["Products"][3:]} <= sampled


def test_page_respects_size_limit(cli, monkeypatch, starter_rows):
    monkeypatch.setattr(page, "MAX_BYTES", 400_000)
    monkeypatch.setattr(page, "MIN_TEXT_BYTES", 0)
    texts = [row["text"] for row in starter_rows]
    results = [
        make_result(
            (" ".join(texts[(index * step) % 997] for step in range(1, 30)), None, "negative")
        )
        for index in range(1000)
    ]
    _, _, err = cli("report", write_results(results), "--out=report.html")
    assert Path("report.html").stat().st_size < 400_000
    assert "holds the texts of" in err


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (FEW_RESULTS, ["--out=report.pdf"], "ends in .html or .xlsx"),
        (FEW_RESULTS, ["--topics=absent.txt"], "absent.txt does not exist"),
        (
            FEW_RESULTS,
            ["--stars-column=star"],
            "no column 'star' for --stars-column. Did you mean 'stars'",
        ),
        (FEW_RESULTS, ["--date-column=product"], "in column 'product' is not a date"),
        (
            [FEW_RESULTS[0] | {"date": "05/01/2024"}],
            [],
            "row 1: '05/01/2024' in column 'date' is ambiguous",
        ),
        ([{"text": "Not analysed."}], [], "line 1 is not a result"),
        ([FEW_RESULTS[0], FEW_RESULTS[1] | {"text": "Cut"}], [], "row 2 is not a result"),
        ([FEW_RESULTS[0] | {"status": "unsupported_language"}], [], "(1 in another language)"),
        ([], [], "holds no analysed review"),
        (RESULTS[:101], [], "limit of 100 results"),
    ],
)
def test_invalid_input_gives_one_error_and_preserves_existing_report(
    cli, monkeypatch, results, options, message
):
    monkeypatch.setattr(reviews, "MAX_RESULTS", 100)
    Path("report.html").write_text("old")
    status, _, err = cli("report", write_results(results), "--out=report.html", "--force", *options)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err
    assert Path("report.html").read_text() == "old"


def test_report_imports_only_base_dependencies():
    script = """import sys
from plaudit.cli.report import report_results
from pathlib import Path
for name in "report.html", "report.xlsx":
    report_results(Path("results.jsonl"), Path(name))
print(*sys.modules)"""
    write_results(FEW_RESULTS)
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "xlsxwriter" in modules
    assert not {"torch", "spacy", "mlflow", "dvc", "kfp", "pandas"} & set(modules)


def test_an_input_is_never_overwritten(cli):
    before = Path(write_results(FEW_RESULTS)).read_bytes()
    Path("report.html").symlink_to("results.jsonl")
    assert "is an input" in cli("report", "results.jsonl", "--out=report.html").err
    assert Path("results.jsonl").read_bytes() == before


def test_product_names_are_normalized():
    names = ["Café 2", "CAFE\u0301  2", "Café\xa0２", "Café 3"]
    results = [result | {"product": name} for result, name in zip(FEW_RESULTS, names, strict=False)]
    assert analyze_results(results).reviews.facets.product_names == ["Café 2", "Café 3"]
