import json
from pathlib import Path

import pytest

PARAMS = """\
code: .
datasets: {shop: {path: params.yaml}}
experiments:
  baseline: {model: linear, dataset: shop}
  gcn-s1: {model: asgcn, dataset: shop}
  gcn-s2: {model: asgcn, dataset: shop, settings: {seed: 2}}
  gcn-s3: {model: asgcn, dataset: shop, settings: {seed: 3}}
  gcn-small: {model: asgcn, dataset: shop}
  tags: {model: cia-crf, dataset: shop}
  unrun: {model: dtda, dataset: shop}
tables:
  Main: {tags: about 90, gcn: 80.77, unrun: 81}
  Ablations: {gcn-s1: null, gcn-small: null}
  Later: {unrun: null}
"""
SCORES = {
    "baseline": 0.71,
    "gcn-s1": 0.7,
    "gcn-s2": 0.8,
    "gcn-s3": 0.9,
    "gcn-small": 0.72,
    "tags": 0.5,
}


@pytest.fixture(autouse=True)
def project(chdir_to_tmp_path):
    Path("params.yaml").write_text(PARAMS)
    for name, score in SCORES.items():
        directory = Path("outputs/evaluations", name)
        directory.mkdir(parents=True)
        (directory / "metrics.json").touch()
        scores = {"span_f1" if name == "tags" else "accuracy": score}
        (directory / "report.json").write_text(json.dumps({"split": "test", "scores": scores}))


def test_tables_average_seeds_beside_baseline_and_published_score(cli):
    lines = [line for line in cli("results").out.splitlines() if line and "---" not in line]
    assert [[cell.strip() for cell in line.strip("|").split("|")] for line in lines] == [
        ["Main"],
        ["row", "seeds", "span_f1", "accuracy", "linear", "published"],
        ["tags", "1", "50.0", "", "", "about 90"],
        ["gcn", "3", "", "80.0 ± 10.0", "71.0", "80.77"],
        ["Ablations"],
        ["row", "seeds", "accuracy", "linear"],
        ["gcn-s1", "1", "70.0", "71.0 wins"],
        ["gcn-small", "1", "72.0", "71.0"],
    ]


def test_targets_of_one_row_include_its_baseline(cli, expect_error):
    targets = cli("check", "--targets", "gcn").out.split()
    assert targets == [f"evaluate@{name}" for name in ("gcn-s1", "gcn-s2", "gcn-s3", "baseline")]
    assert "Did you mean 'tags'" in expect_error("check", "--targets", "tag")
