import json
from pathlib import Path

import pytest

from plaudit.config.settings import Source
from plaudit.errors import PlauditError
from plaudit.pipeline.steps.merge import merge_shards
from plaudit.pipeline.steps.score import score_shard
from plaudit.pipeline.steps.shard import write_shards


def score_reviews(model, name, texts, output="all.csv"):
    """Run the shard and score steps, and return the arguments of `merge_shards`."""
    Path(f"{name}.txt").write_text("".join(f"{text}\n" for text in texts))
    shards = write_shards(Source(path=f"{name}.txt"), 1, output, Path(name))
    for shard in shards:
        score_shard(shard, Path(name), str(model), Path(name, shard.name))
    return [(shard, Path(name, shard.name)) for shard in shards], output, Path(name, "merged")


def list_shards():
    return list(Path().glob("*.shard-*"))


@pytest.fixture
def parts(trained_project):
    Path("in.txt").write_text("".join(f"Dish {index} was good.\n" for index in range(5)))
    shards = write_shards(Source(path="in.txt"), 2, "", Path("shards"))
    for shard in shards:
        score_shard(shard, Path("shards"), str(trained_project.model("reviews")), Path(shard.name))
    return [(shard, Path(shard.name)) for shard in shards]


def test_merge_preserves_input_order(parts, trained_project, cli):
    assert merge_shards(parts[::-1], "all.jsonl", Path("merged")) == {"ok": 5}
    assert (
        Path("all.jsonl").read_text()
        == cli("analyze", "in.txt", "--model", trained_project.model("reviews")).out
    )


def test_missing_shard_leaves_no_output(parts):
    with pytest.raises(PlauditError, match="missing"):
        merge_shards(parts[::2], "all.jsonl", Path("merged"))
    assert not Path("all.jsonl").exists()


@pytest.mark.parametrize("output", ["in.txt", "./in.txt", "results/", "results.xlsx"])
def test_invalid_output_is_rejected_before_sharding(output):
    Path("in.txt").write_text("Good.\n")
    with pytest.raises(PlauditError):
        write_shards(Source(path="in.txt"), 2, output, Path("shards"))
    assert [path.name for path in Path().iterdir()] == ["in.txt"]


@pytest.mark.parametrize("other_column", ["text", "cons"])
def test_shard_step_selects_the_text_column(onepass, write_rows, other_column):
    row = {"pros": "The soup was good.", other_column: "The room was bad."}
    source = Source(path=str(write_rows([row])), text_column="Pros")
    (shard,) = write_shards(source, 2, "", Path("shards"))
    score_shard(shard, Path("shards"), str(onepass), Path("out"))
    result = json.loads(Path("out/results.jsonl").read_text())
    assert (result["status"], result["text"]) == ("ok", row["pros"])


def test_shard_step_rejects_ambiguous_json_columns(write_rows):
    path = write_rows([{"pros": "The soup was good.", "cons": "The room was bad."}])
    with pytest.raises(PlauditError, match="'pros', 'cons'"):
        write_shards(Source(path=str(path)), 2, "", Path("shards"))


def test_merge_fails_only_if_no_row_was_analysed(onepass):
    invalid_row = '{"text": 5}'
    foreign_row = '{"text": "Das Essen war leider kalt und viel zu teuer."}'
    statuses = merge_shards(*score_reviews(onepass, "mixed", [invalid_row, foreign_row]))
    assert statuses == {"failed": 1, "unsupported_language": 1}
    with pytest.raises(PlauditError, match="No row"):
        merge_shards(*score_reviews(onepass, "invalid", [invalid_row]))


def test_merge_deletes_shards_of_failed_runs_and_replaces_earlier_results(trained_project):
    model = trained_project.model("documents")
    merge_shards(*score_reviews(model, "earlier", ["Cold soup."]))
    score_reviews(model, "failed", ["Cold soup.", "Warm bread."])
    Path("all.csv.shard-0123abcd-000007.jsonl").touch()  # named as the first release did
    Path("all.csv.shard-notes.txt").touch()
    merge_shards(*score_reviews(model, "good", ["Fine wine."]))
    assert list_shards() == [Path("all.csv.shard-notes.txt")]
    assert "Fine wine." in Path("all.csv").read_text()


def test_failed_shard_step_deletes_its_shards():
    Path("reviews").mkdir()
    Path("reviews/a.txt").write_text("Cold soup.\nWarm bread.\n")
    Path("reviews/b.parquet").write_text("PAR1, then nothing valid")
    with pytest.raises(PlauditError, match=r"b\.parquet"):
        write_shards(Source(path="reviews"), 1, "all.csv", Path("shards"))
    assert list_shards() == []


def test_concurrent_run_fails_instead_of_overwriting_results(trained_project):
    model = trained_project.model("documents")
    slow_run = score_reviews(model, "slow", ["Cold soup."])
    fast_run = score_reviews(model, "fast", ["Fine wine."])
    merge_shards(*fast_run)
    with pytest.raises(PlauditError, match="Another run"):
        merge_shards(*slow_run)
    assert "Fine wine." in Path("all.csv").read_text()
    assert merge_shards(*fast_run) == {"ok": 1}  # a retry of the step


@pytest.mark.parametrize("output", ["sales.csv", ".//sales.csv"])
def test_shard_rejects_output_that_plaudit_did_not_write(output):
    Path("in.txt").write_text("Good.\n")
    Path("sales.csv").write_text("month,total\nMay,7\n")
    with pytest.raises(PlauditError, match="did not write"):
        write_shards(Source(path="in.txt"), 2, output, Path("shards"))
    assert list_shards() == []
