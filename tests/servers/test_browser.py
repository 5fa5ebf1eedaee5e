"""The MLflow UI, the Data Docs and the pages of `plaudit serve`, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from rest import TOKEN, run_server

from plaudit.server.models import ModelManager

pytestmark = pytest.mark.servers


@pytest.mark.usefixtures("lenient_project")
def test_mlflow_ui_shows_run_metrics_plots_and_versions(
    open_page, mlflow_server, registry, train, cli, tiny_data
):
    train(tiny_data, "shown")
    train(tiny_data, "shown", "window=2")
    assert cli("promote", "shown", "--version=1").status == 0
    run = registry.get_run(registry.get_model_version("shown", "2").run_id)
    page, _ = open_page(
        base_url=mlflow_server["MLFLOW_TRACKING_URI"],
        http_credentials={
            "username": mlflow_server["MLFLOW_TRACKING_USERNAME"],
            "password": mlflow_server["MLFLOW_TRACKING_PASSWORD"],
        },
    )

    page.goto("/#/experiments")
    page.get_by_role("button", name="Model training").click()
    page.goto("/#/experiments")
    page.get_by_role("link", name="plaudit", exact=True).click()
    link = page.locator(f"a[href$='/runs/{run.info.run_id}']").first
    expect(link).to_have_text(re.compile(r"shown: linear-\w{8} on tiny"))
    link.click()
    row = page.get_by_role("row", name=re.compile("^dev_accuracy ")).first
    displayed = float(row.get_by_role("cell").nth(1).inner_text())
    assert displayed == pytest.approx(run.data.metrics["dev_accuracy"], abs=1e-3)
    expect(page.get_by_role("row", name="window 2")).to_be_visible()

    page.get_by_role("tab", name="Model metrics").click()
    # Charts below the fold are not drawn, so bring this one to the top.
    page.get_by_placeholder("Search metric charts").fill("training.loss")
    expect(page.get_by_role("heading", name="training.loss")).to_be_visible()
    expect(page.locator(".scatterlayer .point").first).to_be_visible()

    page.get_by_role("tab", name="Artifacts").click()
    page.get_by_text("evaluation", exact=True).click()
    for plot in ("confusion.png", "curves.png"):
        page.get_by_text(plot, exact=True).click()
        image = page.get_by_role("img", name=f"evaluation/{plot}")
        expect(image).not_to_have_js_property("naturalWidth", 0)

    page.goto("/#/models/shown")
    expect(page.get_by_role("row", name="Version 1")).to_contain_text("champion")
    expect(page.get_by_role("row", name="Version 2")).not_to_contain_text("champion")


def test_data_docs_escape_markup_and_request_no_resources(open_page, cli, starter_rows):
    labels = ["<script>alert(1)</script>", "<img src=//127.0.0.1:9/x>"]
    rows = starter_rows[:100] + [
        {"text": f"Review number {index}.", "polarity": label} for index, label in enumerate(labels)
    ]
    Path("reviews.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    Path("params.yaml").write_text(
        "{code: ., datasets: {odd: {path: reviews.jsonl}}, corpora: {}, vectors: {},"
        " experiments: {}, analyzers: {}}"
    )
    assert cli("step", "ingest", "odd", "--out=ingested").status == 0
    assert cli("step", "validate", "odd", "--data=ingested", "--out=ok", "--docs=docs").status == 2

    page, requested_urls = open_page()
    uri = Path("docs/index.html").absolute().as_uri()
    page.goto(uri, wait_until="networkidle")
    expect(page.get_by_text("Failed:")).to_be_visible()
    for label in labels:
        expect(page.get_by_text(label).first).to_be_visible()
    assert page.locator("script, img").count() == 0
    assert requested_urls == [uri]


@pytest.fixture(scope="module")
def model_server(onepass):
    with run_server(ModelManager(str(onepass)), TOKEN) as client:
        yield client.url


def test_server_page_highlights_aspects_and_escapes_markup(open_page, model_server):
    page, requested_urls = open_page()
    text = "👍👍 <img src=x onerror=alert(1)> Great soup &amp; 𝒞old\n<b>service</b>."
    page.goto(model_server)
    page.get_by_label("A review").fill(text)
    page.get_by_label("Analyse only").fill("soup, service, <i>wine</i>")
    page.get_by_label("Token").fill("wrong é")
    page.get_by_role("button").click()
    expect(page.get_by_role("status")).to_contain_text("not this server's token")
    page.get_by_label("Token").fill(TOKEN)
    page.get_by_role("button").click()

    expect(page.locator("#marked mark")).to_have_text(["soup", "service"])
    assert page.locator("#marked").text_content() == text
    expect(page.locator("#note")).to_have_text("Not mentioned: <i>wine</i>")
    expect(page.locator("footer")).to_contain_text("onepass-")
    assert page.locator("img, b, i").count() == 0
    assert all(url.startswith(model_server) and TOKEN not in url for url in requested_urls)


def test_server_docs_work_offline(open_page, model_server):
    page, requested_urls = open_page()
    page.goto(f"{model_server}/docs#/default/analyze")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(TOKEN)
    page.locator(".modal-ux button.authorize").click()
    page.locator(".modal-ux button.btn-done").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')
    assert all(url.startswith((model_server, "data:")) for url in requested_urls)
