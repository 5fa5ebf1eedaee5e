"""Bundles that Plaudit did not write, and damaged copies of what it keeps in caches."""

import hashlib
import io
import json
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import onnx
import pytest
import rattler
from safetensors.torch import load_file, save_file
from tiny_encoder import get_tiny_encoder

import plaudit
from plaudit import PlauditError
from plaudit.bundle.manifest import Bundle, finalize_bundle
from plaudit.bundle.weights import load_model
from plaudit.inference import starter
from plaudit.io.files import hash_file, read_json, write_json
from plaudit.models.layers.pretrained import fetch_pretrained
from plaudit.text.parser import Parser
from plaudit.text.spacy_pipelines import find_pipeline

PARSER = "en_core_web_sm"


@pytest.fixture
def tamper_bundle(onepass):
    """Return a function that copies a bundle, replaces `files` and updates the checksums."""

    def copy_with_files(files):
        directory = Path(shutil.copytree(onepass, "model"))
        manifest = Bundle.open(directory).manifest
        (directory / "bundle.json").unlink()
        for name, content in files.items():
            (directory / name).write_bytes(content)
        finalize_bundle(directory, manifest, [], "")
        return directory

    return copy_with_files


def change_encoder(onepass, changes):
    vocabulary = read_json(onepass / "vocabulary.json")
    vocabulary["encoder"] |= changes
    return {"vocabulary.json": json.dumps(vocabulary).encode()}


def truncate_file(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("gpu", [False, True])
@pytest.mark.parametrize("location", ["private", "../private", "link"])
def test_graph_cannot_read_external_data(tamper_bundle, onepass, monkeypatch, location, gpu):
    import onnxruntime

    graph = onnx.load(onepass / "model.onnx")
    weight = max(graph.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    content = weight.raw_data
    onnx.external_data_helper.set_external_data(weight, location)
    weight.ClearField("raw_data")
    directory = tamper_bundle({"model.onnx": graph.SerializeToString()})
    for path in Path("private"), directory / "private":
        path.write_bytes(content)
    (directory / "link").symlink_to("../private")
    if gpu:  # on a GPU, the graph is passed as bytes and has no directory
        session = onnxruntime.InferenceSession
        monkeypatch.setattr(
            onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"]
        )
        monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
        monkeypatch.setattr(
            onnxruntime,
            "InferenceSession",
            lambda model, options, _: session(model, options) and pytest.fail("it was read"),
        )
    with pytest.raises(PlauditError, match=r"(?i)cannot build.*external"):
        plaudit.load(directory)


def test_graph_cannot_use_custom_operator(tamper_bundle, onepass):
    graph = onnx.load(onepass / "model.onnx")
    graph.graph.node[0].domain, graph.graph.node[0].op_type = "ai.onnx.contrib", "PyOp"
    graph.opset_import.add(domain="ai.onnx.contrib", version=1)
    with pytest.raises(PlauditError, match=r"cannot build.*PyOp"):
        plaudit.load(tamper_bundle({"model.onnx": graph.SerializeToString()}))


@pytest.mark.parametrize(
    "changes",
    [
        {"auto_map": {"AutoModel": "own.Model", "AutoConfig": "own.Config"}},
        {"attn_implementation": "someone/kernel"},
        {"_attn_implementation": "someone/kernel"},
    ],
)
def test_encoder_config_cannot_load_code(tamper_bundle, onepass, changes):
    directory = tamper_bundle(change_encoder(onepass, changes) | {"own.py": b"open('ran', 'w')"})
    network = load_model(Bundle.open(directory)).encoder.network
    assert (type(network).__name__, network.config._attn_implementation) == ("BertModel", "sdpa")
    assert not Path("ran").exists()


@pytest.mark.parametrize("model_type", ["timm_wrapper", "detr"])
def test_encoder_with_nested_model_is_rejected(tamper_bundle, onepass, model_type):
    with pytest.raises(PlauditError, match=f"{model_type} is not a BERT-style encoder"):
        load_model(Bundle.open(tamper_bundle(change_encoder(onepass, {"model_type": model_type}))))


@pytest.mark.parametrize("change", [{"hidden": 30_000}, {"layers": 10**9}])
def test_settings_cannot_allocate_more_than_weights(expect_error, trained_project, change):
    path = Path(shutil.copytree(trained_project.model("asgcn"), "model"), "bundle.json")
    manifest = read_json(path)
    write_json(path, manifest | {"settings": manifest["settings"] | change})
    assert "far larger than its weights" in expect_error("analyze", "--text=Fine.", "--model=model")


@pytest.mark.parametrize("name", ["model.onnx", "vocabulary.json", "weights.safetensors"])
def test_wrong_file_content_raises_one_error(tamper_bundle, name):
    bundle = Bundle.open(tamper_bundle({name: b"[]"}))
    with pytest.raises(PlauditError, match="cannot build"):
        load_model(bundle) if "weights" in name else plaudit.load(bundle.directory)


@pytest.mark.parametrize(
    "parser", [{"name": "os"}, {"name": "../en_core_web_sm"}, {"version": "3/../../own"}]
)
def test_parser_name_cannot_be_module_or_path(tamper_bundle, parser):
    path = tamper_bundle({}) / "bundle.json"
    write_json(path, read_json(path) | {"parser": {"name": PARSER, "version": "3.8.0"} | parser})
    with pytest.raises(PlauditError, match=r"bundle\.json is damaged"):
        plaudit.load(path.parent)


def test_file_without_checksum_is_not_read(tamper_bundle):
    path = tamper_bundle({}) / "bundle.json"
    manifest = read_json(path)
    del manifest["files"]["vocabulary.json"]
    write_json(path, manifest)
    with pytest.raises(PlauditError, match=r"does not list vocabulary\.json"):
        plaudit.load(path.parent)


def test_deeply_nested_manifest_raises_one_error(tamper_bundle):
    (tamper_bundle({}) / "bundle.json").write_text("[" * 1_000_000)
    with pytest.raises(PlauditError, match=r"bundle\.json is damaged"):
        plaudit.load("model")


@pytest.mark.parametrize(("target", "followed"), [("credentials", False), ("0f" * 15, True)])
def test_card_symlink_is_followed_only_into_cache(tamper_bundle, target, followed):
    directory = tamper_bundle({})
    write_json(Path(target), {"key": "secret"})
    for name in "README.md", "lineage.json":
        (directory / name).unlink()
        (directory / name).symlink_to(f"../{target}")
    Bundle.open(directory).copy(Path("copy"))
    assert (Path("copy/README.md").exists(), bool(Bundle.open(directory).read_lineage())) == (
        followed,
    ) * 2


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAUDIT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.usefixtures("empty_cache")
@pytest.mark.parametrize("name", ["bundle.json", "model.onnx"])
def test_damaged_starter_error_names_directory(onepass, name):
    directory = shutil.copytree(onepass, starter.locate_starter("en"))
    truncate_file(directory / name)
    with pytest.raises(PlauditError, match=f"{name} is .*damaged.*delete {directory}"):
        starter.open_starter("en")


@pytest.mark.parametrize("name", ["config.cfg", "meta.json", "parser/model"])
def test_damaged_pipeline_error_names_directory(cache, empty_cache, name):
    shutil.copytree(cache / "spacy", empty_cache / "spacy")
    truncate_file(find_pipeline(PARSER) / name)
    with pytest.raises(PlauditError, match=f"{find_pipeline(PARSER)} is damaged"):
        Parser(PARSER)


@pytest.fixture
def channel(cache, monkeypatch):
    """Serve the tiny parser as a conda package, less the last `missing` bytes."""
    stream, state = io.BytesIO(), SimpleNamespace(missing=0)
    with tarfile.open(fileobj=stream, mode="w:bz2") as archive:
        name = f"{PARSER}-3.8.0"
        archive.add(cache / "spacy" / name, f"site-packages/{PARSER}/{name}")
    package = stream.getvalue()

    class PackageHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(package)))
            self.end_headers()
            self.wfile.write(package[: len(package) - state.missing])

    with HTTPServer(("127.0.0.1", 0), PackageHandler) as server:
        url = f"http://127.0.0.1:{server.server_port}/model-3.8.0-0.tar.bz2"

        async def query(*arguments, **options):
            return [[SimpleNamespace(url=url, size=0, sha256=hashlib.sha256(package).digest())]]

        monkeypatch.setattr(rattler, "Gateway", lambda **options: SimpleNamespace(query=query))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield state
        server.shutdown()


def test_truncated_or_damaged_pipeline_is_refetched(channel, empty_cache):
    channel.missing = 5_000
    with pytest.raises(PlauditError, match="Cannot fetch the spaCy pipeline"):
        find_pipeline(PARSER)
    assert not any(path.is_dir() for path in (empty_cache / "spacy").iterdir())
    channel.missing = 0
    weights = find_pipeline(PARSER) / "parser" / "model"
    original_bytes = weights.read_bytes()
    weights.write_bytes(original_bytes[:-100] + bytes(100))
    assert Parser(PARSER).version == "3.8.0"
    assert weights.read_bytes() == original_bytes


def drop_weight(path):
    weights = load_file(path)
    del weights["encoder.layer.1.output.dense.weight"]
    save_file(weights, path)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *((name, truncate_file) for name in ("config.json", "model.safetensors", "tokenizer.json")),
        *((name, Path.unlink) for name in ("config.json", "model.safetensors", "tokenizer.json")),
        ("model.safetensors", drop_weight),
    ],
)
def test_damaged_encoder_raises_one_error(name, damage):
    damage(Path(shutil.copytree(get_tiny_encoder(), "encoder"), name))
    with pytest.raises(PlauditError, match=r"^The encoder \./encoder cannot be loaded"):
        fetch_pretrained("./encoder", None, 32)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_modified_hub_cache_file_fails_checksum(shell, monkeypatch, tmp_path, name):
    model, commit = tmp_path / "models--me--tiny", "0" * 40
    snapshot = model / "snapshots" / commit
    for directory in snapshot, model / "blobs", model / "refs":
        directory.mkdir(parents=True)
    (model / "refs" / "main").write_text(commit)
    for path in Path(get_tiny_encoder()).iterdir():
        is_large = path.suffix == ".safetensors"
        checksum = hash_file(path) if is_large else shell("git", "hash-object", path).out.strip()
        blob = Path(shutil.copy(path, model / "blobs" / checksum))
        if is_large:  # the hub keeps these in a store that all models share
            blob.symlink_to(blob.rename(tmp_path / "shared"))
        (snapshot / path.name).symlink_to(blob)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert fetch_pretrained("me/tiny", None, 32).name == "me/tiny"
    original_bytes = (snapshot / name).read_bytes()
    (snapshot / name).write_bytes(
        original_bytes[:-1] + b"1" if "model" in name else original_bytes + b" "
    )
    with pytest.raises(PlauditError, match=f"{name} fails its checksum"):
        fetch_pretrained("me/tiny", None, 32)
