import json
import re
from pathlib import Path

import pytest
from lxml import html


def read_page(path):
    return html.fromstring(Path(path).read_text(encoding="utf-8"))


def test_explain_shows_attention_and_tree_and_escapes_markup(cli, trained_project):
    text = "The soup <script>x</script> was cold & thin."
    options = "--text", text, "--aspects", "soup", "--out", "page.html"
    assert cli("explain", "--model", trained_project.model("reviews"), *options).status == 0

    page = read_page("page.html")
    words = page.xpath("//p[@class='words']/span")
    assert "".join(word.text for word in words) == text.replace(" ", "")
    assert sum(float(word.get("title")) for word in words) == pytest.approx(1, abs=0.01)
    assert page.xpath("//span[@class='aspect']/text()") == ["soup"]
    assert "soup" in page.xpath("//svg")[0].text_content()
    assert not page.xpath("//script | //*[@src]")


def test_explain_rejects_invalid_input(expect_error, trained_project):
    command = "explain", "--model", trained_project.model("reviews")
    assert "ends in .html" in expect_error(*command, "--text=Fine.", "--out=reviews.jsonl")
    assert "Review 2 is blank" in expect_error(*command, "--text=Fine.", "--text= ", "--out=a.html")
    assert "language" in expect_error(*command, "--text=屏幕很清晰", "--out=a.html")


@pytest.mark.parametrize("name", ["asgcn", "cia-crf", "documents", "reviews"])
def test_report_page_shows_slices_and_errors(trained_project, name):
    directory = trained_project.evaluation(name)
    page, report = (
        read_page(directory / "report.html"),
        json.loads((directory / "report.json").read_text()),
    )
    mistakes = [
        json.loads(line) for line in (directory / "mistakes.jsonl").read_text().splitlines()
    ]

    assert page.xpath("//table[2]//td[1]/text()") == [row["slice"] for row in report["slices"]]
    errors = page.xpath("//article[preceding-sibling::h2[1] = 'Most confident errors']")
    shown_ids = [article.xpath("p/small/text()")[0].removeprefix("id ") for article in errors]
    assert len(shown_ids) == min(len(mistakes), 20) > 0
    assert set(shown_ids) <= {row["id"] for row in mistakes}
    if name == "documents":
        confidences = [
            int(re.search(r"\((\d+)%\)", article.text_content())[1]) for article in errors
        ]
        assert confidences == sorted(confidences, reverse=True)
