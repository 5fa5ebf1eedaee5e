"""The page of `plaudit report`, in Chromium."""

import re
from pathlib import Path
from statistics import mean

import pytest
from playwright.sync_api import expect
from synthetic_results import count_topics, make_result, make_results, write_results

from plaudit.insights import page as page_module
from plaudit.insights.columns import ColumnOptions
from plaudit.insights.findings import build_findings
from plaudit.insights.reviews import collect_reviews
from plaudit.insights.statistics import TopicStatistics, compute_intervals

pytestmark = pytest.mark.servers

RESULTS = make_results()


@pytest.fixture
def open_report(cli, open_page):
    """Open a report offline. The test fails on a script error or a request for anything else."""
    errors, requests = [], []

    def open_results(results, **options):
        assert cli("report", write_results(results), "--out=report.html").status == 0
        page, urls = open_page(offline=True, **options)
        requests.append(urls)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(Path("report.html").absolute().as_uri())
        if options.get("java_script_enabled", True):
            expect(page.locator("#waiting")).to_have_count(0)
        return page

    yield open_results
    assert not errors
    assert all(url.startswith("blob:") for urls in requests for url in urls[1:])


def read_ranking(page, section):
    lines = page.locator(f"#{section} .line")
    names, numbers = (lines.locator(part).all_inner_texts() for part in ("h3", "b, .number"))
    return {name: int(number.split()[0]) for name, number in zip(names, numbers, strict=True)}


def read_ids(page):
    while (more := page.locator("#reader .more:visible")).count():
        more.click()
    return sorted(re.findall(r"id (\d+)", page.locator("#reader").inner_text()))


def test_filters_update_counts_and_review_dialog(open_report):
    page = open_report(RESULTS)
    expect(page.locator("header")).to_contain_text("onepass-0123abcd")
    assert read_ranking(page, "complaints") == count_topics(RESULTS)
    assert read_ranking(page, "praise") == count_topics(RESULTS, "positive")
    assert page.locator("#complaints .badge").count() == 0
    # The emoji before each term would shift a highlight that counted UTF-16 units.
    assert all(
        count_topics([make_result((term, term, "negative"))])
        for term in page.locator("#complaints mark").all_inner_texts()
    )

    page.select_option(
        "[name=product]",
        label=next(text for text in page.locator("option").all_inner_texts() if "Nib" in text),
    )
    page.select_option("[name=stars]", "1")
    page.fill("[name=from]", "2024-03-01")
    page.fill("[name=to]", "2024-06-20")
    selected = [
        result
        for result in RESULTS
        if (result["product"], result["stars"]) == ("Nib", "1")
        and "2024-03-01" <= result["date"] <= "2024-06-20"
    ]
    assert read_ranking(page, "complaints") == count_topics(selected)
    assert (
        page.locator("#complaints .badge").count()
        == sum(count < 10 for count in count_topics(selected).values())
        > 0
    )
    page.locator("#complaints li", has_text="hinge").locator(".number").click()
    assert read_ids(page) == [
        result["id"] for result in selected if count_topics([result])["hinge"]
    ]
    assert set(page.locator("#reader mark").all_inner_texts()) == {"hinge"}
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator("#totals .number").first).to_have_text("1,500")


def test_page_statistics_match_python_for_injected_complaints(open_report):
    page = open_report(RESULTS)
    findings = build_findings(collect_reviews(RESULTS, Path("results"), ColumnOptions()), {})
    (increase,) = TopicStatistics(findings).find_increases()
    cells = [
        f"{period.fraction:.1%} {period.matches:,} of {period.total:,}"
        for period in (increase.baseline, increase.recent)
    ]
    expect(page.locator("#worse tbody tr > *")).to_have_text(
        ["hinge", *cells, "30 days to 2024-06-30"]
    )
    ((low, high),) = compute_intervals([TopicStatistics(findings).get_proportion(increase.topic)])
    expect(page.locator("#complaints li", has_text="hinge")).to_contain_text(
        f"{100 * low:.1f}–{high:.1%}"
    )

    page.locator("#products .heat", has_text="▲").last.locator(".number").click()
    slates = [result for result in RESULTS if result["product"] == "Slate"]
    expect(page.locator("#reader .count")).to_have_text(
        re.compile(f"{count_topics(slates)['keyboard']} reviews of {len(slates)}.*Slate")
    )
    page.keyboard.press("Escape")

    hinges = [result for result in RESULTS if count_topics([result])["hinge"]]
    stars = mean(int(result["stars"]) for result in hinges)
    expect(page.locator("#stars tbody tr").nth(1)).to_have_text(re.compile(f"hinge{stars:.2f}"))

    page.locator("#trends select").last.select_option(label="month")
    points = page.locator("#trends .scatterlayer .points:has(.point)").first.locator(".point")
    expect(points).to_have_count(6)
    points.last.click(force=True)
    expect(page.locator("#reader")).to_be_visible()
    assert read_ids(page) == [result["id"] for result in hinges if result["date"] >= "2024-06"]


def test_page_with_sampled_texts_counts_all_reviews(open_report, monkeypatch):
    monkeypatch.setattr(page_module, "MAX_BYTES", 0)
    monkeypatch.setattr(page_module, "MIN_TEXT_BYTES", 1000)
    results = [
        result | {"date": "", "text": result["text"] + str(7 ** (index + 200))[:150]}
        for index, result in enumerate(RESULTS)
    ]
    page = open_report(results)
    expect(page.locator("#sample")).to_contain_text("holds the texts of a sample")
    assert read_ranking(page, "complaints") == count_topics(results)
    page.locator("#complaints li", has_text="hinge").locator(".number").click()
    rows = page.locator(".missing .note").text_content().split(", ")
    ids = sorted(read_ids(page) + [f"{int(row) - 1:04}" for row in rows])
    assert ids == [result["id"] for result in results if count_topics([result])["hinge"]]


def test_mobile_page_shows_chinese_and_escapes_markup(open_report):
    markup = "</script><script>alert(1)</script><svg onload=alert(1)>"
    results = [
        make_result(
            ("𠮷野家的电池续航太差了。", "电池续航", "negative"),
            商品="手机",
            评分=1,
            日期="2024年1月5日",
        ),
        make_result((f"电池{markup}", markup, "positive"), id=markup, 商品=markup, model=markup),
    ]
    page = open_report(results, viewport={"width": 360, "height": 740}, has_touch=True)
    expect(page.locator("#complaints mark")).to_have_text("电池续航")
    expect(page.locator("#praise mark")).to_have_text(markup)
    expect(page.locator("#products")).to_contain_text(markup)
    expect(page.locator("#trends .point").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#praise .number").tap()
    expect(page.locator("#reader article")).to_contain_text(f"id {markup}")
    assert page.locator("[onload]").count() == 0


def test_rankings_render_without_javascript(open_report):
    page = open_report(RESULTS[:200], java_script_enabled=False)
    assert read_ranking(page, "complaints") == count_topics(RESULTS[:200])
