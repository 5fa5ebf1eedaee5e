"""Each step is killed in the middle of a write, then finds its disk full, and then runs again."""

import json
import shutil
import signal
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import onnx
import pytest
from tiny_encoder import get_tiny_encoder

from plaudit.batch import analyze
from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import Source
from plaudit.io.files import stage_directory
from plaudit.pipeline.steps.ingest import ingest_corpus
from plaudit.pipeline.steps.merge import merge_shards
from plaudit.pipeline.steps.score import score_shard
from plaudit.pipeline.steps.shard import write_shards
from plaudit.pipeline.steps.tokenize import tokenize_corpus
from plaudit.pipeline.steps.validate import validate_data

FREE_BYTES = 2_000
PARAMS = """
code: ""
datasets: {tiny: {path: tiny.jsonl}}
corpora: {tiny: {path: tiny.jsonl, word2vec: {size: 8, min_count: 2, epochs: 1}}}
vectors: {files: {glove: {path: glove.txt}}}
experiments:
  one: {model: linear, dataset: tiny, general: none, domain: none, settings: {epochs: 1}}
analyzers: {}
"""
STEPS = [
    "ingest tiny",
    "ingest-corpus tiny",
    "validate tiny --data datasets/tiny/ingested --docs docs",
    "parse --data datasets/tiny/validated",
    "tokenize --data corpus/validated",
    "embed tiny --data corpus/tokenized --report report",
    "vectors glove",
    "train one --data datasets/tiny/parsed",
    "compose --extractor models/cia-crf --polarity models/asgcn",
    "evaluate --model models/documents --data datasets/tiny/validated",
]
REGISTER = (
    "step register one --model models/documents --evaluation evaluations/documents "
    "--data datasets/tiny/validated --out out"
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, easy_data):
    directory = tmp_path_factory.mktemp("corpus")
    ingest_corpus(Source(path=str(easy_data)), directory / "ingested")
    validate_data(directory / "ingested", directory / "validated", None, "tiny")
    tokenize_corpus(directory / "validated", directory / "tokenized")
    return directory


@pytest.fixture(autouse=True)
def link_inputs(trained_project, corpus, tiny_data, tiny_vectors):
    Path("params.yaml").write_text(PARAMS)
    for path in *(trained_project.root / "outputs").iterdir(), tiny_data, tiny_vectors:
        Path(path.name).symlink_to(path)
    Path("corpus").symlink_to(corpus)


def read_tree(directory):
    return {path.name: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


@pytest.fixture
def run_with_write_failures(capped, expect_error):
    def run(command, read, free_bytes=FREE_BYTES):
        before = read()
        assert capped(*command, free_bytes=free_bytes, fatal=True)[0] == -signal.SIGXFSZ
        assert read() == before
        message = expect_error(*command, free_bytes=free_bytes)
        assert read() == before
        return message

    return run


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.split()[0])
def test_step_preserves_previous_output_until_complete(cli, run_with_write_failures, step):
    with stage_directory(Path("out")) as directory:
        (directory / "earlier").write_text("kept")
    command = "step", *step.split(), "--out=out"
    assert "Free disk space" in run_with_write_failures(command, lambda: read_tree("out"))
    assert cli(*command).status == 0
    assert "earlier" not in read_tree("out")
    assert not list(Path().glob(".*"))


def test_results_resume_to_identical_bytes(cli, run_with_write_failures):
    output_name = "out.csv.gz"
    command = "analyze", "tiny.jsonl", "--model=models/documents", f"--out={output_name}", "--force"
    assert cli(*command).status == 0
    content = Path(output_name).read_bytes()
    Path(output_name).write_text("earlier")
    assert run_with_write_failures(command, Path(output_name).read_bytes).startswith(
        f"{output_name}: "
    )
    assert "Resuming after row" in cli(*command).err
    assert Path(output_name).read_bytes() == content
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("output_name", ["out.csv.gz", "out.parquet"])
def test_full_disk_during_conversion_loses_no_results(cli, expect_error, monkeypatch, output_name):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command = "analyze", "tiny.jsonl", "--model=models/documents", f"--out={output_name}"
    with monkeypatch.context() as patch:
        patch.setattr(analyze, "convert_results", interrupt)
        assert cli(*command).status
    assert expect_error(*command, free_bytes=FREE_BYTES).startswith(f"{output_name}: ")
    assert not Path(output_name).exists()
    assert "Resuming after row 334" in cli(*command).err


@pytest.mark.parametrize("output_name", ["report.xlsx", "report.html"])
def test_failed_report_preserves_previous_file(
    cli, run_with_write_failures, write_rows, starter_rows, output_name
):
    results = write_rows(row | {"status": "ok"} for row in starter_rows[:30])
    Path(output_name).write_text("earlier")
    command = "report", results, "--out", output_name, "--force"
    assert run_with_write_failures(command, Path(output_name).read_bytes).startswith(
        f"{output_name}: "
    )
    assert cli(*command).status == 0
    assert Path(output_name).stat().st_size > FREE_BYTES


@pytest.mark.parametrize("free_bytes", [100_000, 250_000])
def test_registry_recovers_from_interrupted_creation(cli, run_with_write_failures, free_bytes):
    import_module("plaudit.pipeline.steps.register")  # once, for both children
    assert "mlflow.db" in run_with_write_failures(
        REGISTER.split(), Path("out").exists, free_bytes=free_bytes
    )
    assert cli(*REGISTER.split()).err.endswith("Registered as models:/one/1\n")


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ("parse --data copy", "validated/summary.json"),
        ("parse --data copy", "validated/train.parquet"),
        ("train one --data copy", "parsed/dev.parquet"),
    ],
)
@pytest.mark.parametrize("corruption", ["truncated", "overwritten"])
def test_next_step_reports_damaged_input(expect_error, step, name, corruption):
    source = Path("datasets/tiny", name)
    path = Path(shutil.copytree(source.parent, "copy"), source.name)
    content = path.read_bytes()
    path.write_bytes(
        content[:50] if corruption == "truncated" else content[:4] + bytes(200) + content[204:]
    )
    assert expect_error("step", *step.split(), "--out=out").startswith(f"{path} is damaged")


def test_sharded_scoring_recovers_to_identical_output(cli, run_with_write_failures):
    model, output_path = "models/documents", Path("out.csv")
    shard_call = write_shards, Source(path="tiny.jsonl"), 200, str(output_path), Path("shards")
    cli("analyze", "--text=Earlier.", "--model", model, "--out", output_path)
    assert "Free disk space" in run_with_write_failures(
        shard_call, lambda: list(Path().glob("out*"))
    )
    parts = [(shard, Path(shard.name)) for shard in write_shards(*shard_call[1:])]
    for shard, results_directory in parts:
        score_call = score_shard, shard, Path("shards"), model, results_directory
        assert "Free disk space" in run_with_write_failures(score_call, results_directory.exists)
        score_shard(*score_call[1:])
    assert "Free disk space" in run_with_write_failures(
        (merge_shards, parts, str(output_path), Path("merged")), output_path.read_bytes
    )
    merge_shards(parts, str(output_path), Path("merged"))
    cli("analyze", "tiny.jsonl", "--model", model, "--out=whole.csv")
    assert output_path.read_bytes() == Path("whole.csv").read_bytes()
    assert list(Path().glob("out*")) == [output_path]


@pytest.fixture
def graph_size(monkeypatch, onepass):
    """Tracing takes long, so the fixture's graph stands in for its result. Returns its size."""
    graph = onnx.load(onepass / "model.onnx")
    monkeypatch.setattr("torch.onnx.export", lambda *_, **__: SimpleNamespace(model_proto=graph))
    monkeypatch.setattr("plaudit.bundle.graph.quantize_graph", lambda graph: graph)
    settings = {"encoder": get_tiny_encoder(), "window": 32, "epochs": 1, "precision": "fp32"}
    changed = PARAMS.replace("linear", "onepass").replace("{epochs: 1}", json.dumps(settings))
    student = {"teacher": "one", "dataset": "tiny", "corpora": ["tiny"] * 2, "settings": settings}
    Path("params.yaml").write_text(f"{changed}students: {json.dumps({'small': student})}\n")
    return graph.ByteSize()


def test_full_disk_during_export_leaves_no_model(expect_error, graph_size):
    command = "step", "train", "one", "--data=datasets/tiny/parsed", "--out=out"
    assert expect_error(*command, free_bytes=graph_size // 2).startswith("out: ")
    assert not list(Path().glob("*out*"))


def test_failed_distillation_preserves_previous_student(
    cli, run_with_write_failures, onepass, graph_size
):
    shutil.copytree(onepass, "out")
    command = "step", "distil", "small", f"--teacher={onepass}", "--out=out"
    command += "--data=datasets/tiny/validated", "--corpus=corpus/validated"
    for free_bytes in (
        FREE_BYTES,
        graph_size // 2,
    ):  # in the teacher's labels, and in the student's graph
        assert "Free disk space" in run_with_write_failures(
            command, lambda: read_tree("out"), free_bytes
        )
    assert cli(*command).status == 0
    assert Bundle.open(Path("out")).manifest.data["teacher"] == Bundle.open(onepass).hash
    assert not list(Path().glob(".*"))
