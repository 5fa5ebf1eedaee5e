import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from matplotlib.image import imread

from plaudit import PlauditError
from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import Source, SplitFractions
from plaudit.pipeline.steps.evaluate import evaluate_model
from plaudit.pipeline.steps.ingest import ingest_dataset
from plaudit.pipeline.steps.validate import validate_data

every_model = pytest.mark.parametrize("name", ["asgcn", "cia-crf", "documents", "reviews"])


def read_csv(path):
    return list(csv.reader(path.read_text().splitlines()))[1:]


@every_model
def test_evaluation_files_are_consistent(trained_project, name):
    directory = trained_project.evaluation(name)
    report, metrics = (
        json.loads((directory / f"{stem}.json").read_text()) for stem in ("report", "metrics")
    )
    counts = Counter(map(tuple, read_csv(directory / "confusion.csv")))
    labels = report["confusion"]["labels"]

    assert report["split"] == "test"
    assert report["scores"] == pytest.approx(
        {key: metrics[key] for key in report["scores"]}, abs=1e-4
    )
    assert report["confusion"]["rows"] == [
        [counts[gold, predicted] for predicted in labels] for gold in labels
    ]
    for label, scores in report["classes"].items():
        assert scores["support"] == sum(counts[label, predicted] for predicted in labels)
    mistakes = list(map(json.loads, (directory / "mistakes.jsonl").read_bytes().splitlines()))
    assert (
        0
        < len(mistakes)
        <= sum(count for (gold, predicted), count in counts.items() if gold != predicted)
    )
    assert all(mistake["actual"] != mistake["predicted"] for mistake in mistakes)


@every_model
def test_curves_cover_every_epoch_and_plots_are_not_blank(trained_project, name):
    directory = trained_project.evaluation(name)
    *_, last = Bundle.open(trained_project.model(name)).parts().values()
    history = last.manifest.history

    assert [float(loss) for _, loss in read_csv(directory / "loss.csv")] == [
        epoch["loss"] for epoch in history
    ]
    assert len(read_csv(directory / "development.csv")) == len(history)
    assert all(imread(directory / f"{stem}.png").std() > 0.05 for stem in ("curves", "confusion"))


def test_evaluate_rejects_test_split_that_overlaps_training(trained_project, tmp_path):
    data = shutil.copytree(trained_project.dataset("tiny"), tmp_path / "data")
    shutil.copyfile(data / "dev.parquet", data / "test.parquet")
    with pytest.raises(PlauditError, match=r"was trained on \d+ texts of the test split"):
        evaluate_model(trained_project.model("documents"), data, tmp_path / "evaluation")
    assert not (tmp_path / "evaluation").exists()


@pytest.mark.parametrize("name", ["asgcn", "reviews"])
def test_robustness_split_accepts_only_arts_data(trained_project, tiny_data, name):
    entry = {"sentence": "Hot lid", "term": "lid", "polarity": "negative", "from": 4, "to": 7}
    Path("arts.json").write_text(json.dumps({"1": entry, "1_adv3": entry}))

    def score_robustness(robustness):
        sources = {"train": Source(path=str(tiny_data)), "robustness": Source(path=robustness)}
        ingest_dataset(sources, SplitFractions(), Path("ingested"))
        validate_data(Path("ingested"), Path("data"), None, "tiny")
        evaluate_model(trained_project.model(name), Path("data"), Path("out"))
        return json.loads(Path("out/report.json").read_text())["robustness"]

    assert [row["n"] for row in score_robustness("arts.json")] == [1, 1, 1]
    with pytest.raises(PlauditError, match="Give an ARTS file"):
        score_robustness(str(tiny_data))
