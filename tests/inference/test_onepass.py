"""A trained onepass bundle, run through ONNX Runtime."""

import json
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from tiny_encoder import get_tiny_encoder

import plaudit
from plaudit.bundle.graph import load_float_graph
from plaudit.bundle.manifest import Bundle
from plaudit.bundle.weights import load_model
from plaudit.inference import runtime, starter
from plaudit.io.files import read_json, write_json
from plaudit.records import Review
from plaudit.tasks import get_task

STARTER = Path(__file__).parents[2] / "data" / "starter"
CONTRAST = "The food was great, but the service was terrible. Far too expensive."


@pytest.fixture(scope="module")
def model(onepass):
    return plaudit.load(onepass)


@pytest.fixture(scope="module")
def texts(starter_rows):
    return [row["text"] for row in starter_rows]


def remove_ids(results):
    return [result | {"id": None} for result in results]


def test_model_extracts_and_classifies_training_patterns(cli, model, onepass, easy_data):
    (result,) = model.analyze("The food was great. Our room is really bad.")
    actual = [(aspect["term"], aspect["polarity"]) for aspect in result["aspects"]]
    assert actual == [("food", "positive"), ("room", "negative")]
    scores = json.loads(cli("evaluate", onepass, easy_data, "--json").out)
    assert scores["pair_f1"] < min(scores["accuracy"], scores["span_f1"])
    assert 0 < scores["calibration_error"] < 0.5


def test_sentences_and_review_get_polarity(model):
    (result,) = model.analyze(CONTRAST)
    assert [CONTRAST[sentence["start"] : sentence["end"]] for sentence in result["sentences"]] == [
        "The food was great, but the service was terrible.",
        "Far too expensive.",
    ]
    assert all(
        sentence["polarity"] and 0.25 <= sentence["confidence"] <= 1
        for sentence in result["sentences"]
    )
    assert result["polarity"]


def test_only_requested_terms_are_classified(model):
    (result,) = model.analyze(CONTRAST, ["was", "wine"])
    assert [(aspect["term"], bool(aspect["polarity"])) for aspect in result["aspects"]] == [
        ("was", True)
    ] * 2
    assert result["not_mentioned"] == ["wine"]


def test_results_do_not_depend_on_batch_order_or_cores(model, onepass, texts, monkeypatch):
    expected = {text: remove_ids(model.analyze(text))[0] for text in texts[:200]}
    shuffled_texts = random.Random(0).choices(texts[:200], k=4_000)
    monkeypatch.setattr(runtime, "count_cores", lambda: 3)
    assert remove_ids(plaudit.load(onepass).analyze(shuffled_texts)) == [
        expected[text] for text in shuffled_texts
    ]


def test_int8_and_float_graphs_match_pytorch(model, onepass, texts):
    import torch

    torch_model = load_model(Bundle.open(onepass))
    graph = model.choose_predictor("").graph
    float_session = onnxruntime.InferenceSession(load_float_graph(onepass / "model.onnx"))
    for text in texts[:20]:
        (window, *_) = graph.tokenizer.split_windows(text.split())
        input_ids = torch.tensor(window[:1])
        (expected,) = torch.cat(torch_model(input_ids), dim=-1).numpy()
        outputs = float_session.run(None, {"pieces": input_ids.numpy()})
        for scores in *np.concatenate(outputs, axis=-1), *graph.compute_logits([window]):
            assert np.abs(scores - expected).mean() < 0.03 * np.abs(expected).mean()


def test_graph_has_one_named_output_per_head(onepass):
    session = onnxruntime.InferenceSession(onepass / "model.onnx")
    columns = get_task("analyzer").get_output_columns()
    assert [output.name for output in session.get_outputs()] == list(columns)
    outputs = session.run(list(columns), {"pieces": np.arange(5, 12)[None]})
    logits = np.concatenate(outputs, axis=-1)
    for output, column_slice in zip(outputs, columns.values(), strict=True):
        np.testing.assert_array_equal(output, logits[..., column_slice])


def test_int8_products_cannot_saturate_without_vnni(onepass):
    tensors = map(onnx.numpy_helper.to_array, onnx.load(onepass / "model.onnx").graph.initializer)
    weights = [tensor for tensor in tensors if tensor.dtype == np.int8]
    assert len(weights) == 12
    assert 2 * 255 * max(int(np.abs(tensor.astype(int)).max()) for tensor in weights) < 2**15


@pytest.mark.parametrize("length", [40, 98, 200])
def test_sentence_longer_than_window_is_read_completely(model, length):
    filler = "zq " * length
    texts = [f"{filler}the food was {word}" for word in ("great", "terrible")]
    good, bad = model.analyze(texts, "food")
    assert [sentence["end"] for sentence in good["sentences"]] == [len(texts[0])]
    assert good["aspects"][0]["confidence"] != bad["aspects"][0]["confidence"]


def test_unusual_texts_get_status_and_exact_offsets(model):
    unusual_texts = [
        "<br>",
        "\u200d",
        "👍🏽" * 400,
        "a" * 5_000,
        "Soup \ud83d food",
        "Номер был чистый",
        "NA",
    ]
    results = model.analyze([*unusual_texts, "The &quot;food&quot;<br />was  great"])
    statuses = ["empty", "ok", "ok", "ok", "ok", "unsupported_language", "ok", "ok"]
    assert [result["status"] for result in results] == statuses
    for result in results:
        assert all(result["text"][a["start"] : a["end"]] == a["term"] for a in result["aspects"])


def test_analyze_imports_no_heavy_library(shell, onepass):
    command = "-X", "importtime", "-m", "plaudit", "analyze", "--text", CONTRAST, "--model", onepass
    imported = {
        line.split("|")[-1].strip() for line in shell(sys.executable, *command).err.splitlines()
    }
    assert "onnxruntime" in imported
    assert not imported & {"torch", "spacy", "transformers", "mlflow", "pandas", "pyarrow"}


def test_bundle_contains_no_path(onepass):
    # Another xdist worker may have trained the model, from its own copy of the encoder.
    encoder_prefix = str(Path(get_tiny_encoder()).with_name("tiny-encoder-"))
    paths = encoder_prefix, sys.prefix, str(Path(plaudit.__file__).parent)
    for file in onepass.iterdir():
        assert not [path for path in paths if path.encode() in file.read_bytes()], file


def test_mlflow_model_gives_same_results(cli, model, onepass, texts):
    import mlflow
    import pandas

    from plaudit.tracking.packaging import log_bundle
    from plaudit.tracking.store import open_store

    with open_store(create=True), mlflow.start_run():
        model_uri, _ = log_bundle(Bundle.open(onepass), "reviews")
        served = mlflow.pyfunc.load_model(model_uri).predict(pandas.DataFrame({"text": texts[:9]}))
        requirements = Path(mlflow.pyfunc.get_model_dependencies(model_uri)).read_text()
    assert served == model.analyze(texts[:9])
    assert ("onnxruntime==" in requirements, "torch" in requirements) == (True, False)


def test_omp_num_threads_only_lowers_core_count(monkeypatch):
    monkeypatch.setattr(runtime, "cpu_count", lambda: 4)
    counts = []
    for limit in "2", "64", "", "0":
        monkeypatch.setenv("OMP_NUM_THREADS", limit)
        counts.append(runtime.count_cores())
    assert counts == [2, 4, 4, 4]


def test_starter_is_trained_once_per_detected_language(
    cli, onepass, tiny_data, tmp_path, monkeypatch
):
    monkeypatch.setenv("PLAUDIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(starter, "find_starter_data", lambda language: tiny_data)
    assert "encoder intfloat/e5-small-v2 cannot be loaded" in analyze_without_encoder(
        cli, monkeypatch
    )
    shutil.copytree(get_tiny_encoder(), "intfloat/e5-small-v2")  # a directory takes precedence

    first, second = (cli("analyze", "--text", CONTRAST) for _ in range(2))

    assert ("English starter model is trained once" in first.err, second.err) == (True, "")
    assert json.loads(first.out) == json.loads(second.out)
    assert [path.name[:2] for path in Path("cache/starter").glob("*/")] == ["en"]


def analyze_without_encoder(cli, monkeypatch):
    monkeypatch.setenv("HF_HOME", "no-models")
    outcome = cli("analyze", "--text", CONTRAST)
    assert (outcome.status, outcome.out) == (2, "")
    return outcome.err


def test_starter_routes_rows_by_language(onepass, monkeypatch):
    chinese = shutil.copytree(onepass, Path("chinese"))
    write_json(chinese / "bundle.json", read_json(chinese / "bundle.json") | {"language": "zh"})
    opened = []

    def open_starter(language):
        opened.append(language)
        return Bundle.open(chinese if language == "zh" else onepass)

    monkeypatch.setattr(starter, "open_starter", open_starter)
    analyzer = plaudit.load()
    statuses = [
        result["status"] for result in analyzer.analyze(["屏幕很好", " ", "とても良いです"])
    ]
    assert (statuses, opened) == (["ok", "empty", "unsupported_language"], ["zh"])
    results = analyzer.analyze([CONTRAST, "屏幕很好", CONTRAST])
    assert [result["sentences"][-1]["end"] for result in results] == [
        len(CONTRAST),
        4,
        len(CONTRAST),
    ]
    assert opened == ["zh", "en"]


def test_qa_prediction_uses_question_and_end_of_answer(train_encoder):
    model = plaudit.load(train_encoder("encoder", STARTER / "questions.jsonl", epochs=3))
    rows = [
        {"question": question, "text": "No. " * 400 + ending}
        for question in ("Does it leak? " * 50, "Is it good? " * 50)
        for ending in ("Great! " * 99, "Awful! " * 99)
    ]
    assert model.manifest.task == "qa"
    assert len({result["confidence"] for result in model.analyze(rows)}) == 4


def test_student_excludes_held_out_texts(cli, onepass, tiny_data, write_rows, starter_rows):
    corpus = write_rows([{"text": row["text"]} for row in starter_rows[:300]], "corpus.jsonl")
    longer = [row | {"text": f"{row['text']}\n\nThat is all."} for row in starter_rows[1:300:3]]
    test = write_rows(longer, "test.jsonl")
    settings = f"encoder={get_tiny_encoder()}", "layers=1", "epochs=1", "teacher.sentences=500"
    options = "--teacher", onepass, "--corpus", corpus, "--test", test, "--out", "student"
    set_options = (f"--set={setting}" for setting in settings)
    outcome = cli("train", tiny_data, "--model=onepass", *options, *set_options)

    assert outcome.status == 0, outcome.err
    known = Bundle.open(Path("student")).read_training_fingerprints()
    assert known > Bundle.open(onepass).read_training_fingerprints()
    is_known = [
        Review("", row["text"]).compute_fingerprint() in known for row in starter_rows[:300]
    ]
    assert (all(is_known[::3]), any(is_known[1::3]), sum(is_known[2::3]) > 90) == (
        True,
        False,
        True,
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model=asgcn", "--teacher=x", "--corpus=y"], "--teacher needs --model onepass"),
        (["--model=onepass", "--corpus=y"], "uses no word vectors"),
        (["--model=onepass", "--set=preset=quick"], "'fast'"),
    ],
)
def test_invalid_training_options_raise_error_with_hint(expect_error, tiny_data, options, message):
    assert message in expect_error("train", tiny_data, "--out=model", *options)
