import json
import shutil

import pytest
import torch
from safetensors.torch import save_file
from tiny_models import build_model

import plaudit
from plaudit import PlauditError
from plaudit.bundle.manifest import BUNDLE_FORMAT, Bundle, Manifest, finalize_bundle
from plaudit.bundle.weights import read_weights


@pytest.fixture
def directory(trained_project, tmp_path):
    return shutil.copytree(trained_project.model("reviews"), tmp_path / "moved")


def list_files(directory):
    return {
        path.relative_to(directory).as_posix()
        for path in directory.rglob("[!.]*")
        if path.is_file()
    }


def test_bundle_contains_no_pickle_or_path(trained_project):
    directory = trained_project.model("asgcn")
    assert list_files(directory) == {
        "README.md",
        "bundle.json",
        "lineage.json",
        "training_texts.txt",
        "vocabulary.json",
        "weights.safetensors",
    }
    assert not any(
        trained_project.root.name.encode() in path.read_bytes() for path in directory.iterdir()
    )


def test_moved_bundle_with_edited_card_keeps_hash(trained_project, directory, analyzer):
    (directory / "README.md").write_text("Ours.")
    assert Bundle.open(directory).hash == Bundle.open(trained_project.model("reviews")).hash
    assert plaudit.load(directory).analyze("Cold soup.", "soup") == analyzer.analyze(
        "Cold soup.", "soup"
    )


@pytest.mark.parametrize("content", [None, "{", "[]"])
def test_damaged_lineage_keeps_hash(trained_project, directory, content):
    path, original = directory / "lineage.json", Bundle.open(trained_project.model("reviews"))
    path.write_text(content) if content else path.unlink()
    assert original.read_lineage()["code_hash"]
    assert (Bundle.open(directory).hash, Bundle.open(directory).read_lineage()) == (
        original.hash,
        {},
    )


def test_copy_includes_cards_and_excludes_user_files(directory, tmp_path):
    bundle_files = list_files(directory)
    (directory / "notes.txt").write_text("private")
    Bundle.open(directory).copy(tmp_path / "copy")
    assert (
        list_files(tmp_path / "copy")
        == bundle_files
        >= {"extractor/README.md", "extractor/lineage.json"}
    )


def test_copy_follows_symlinks_into_cache(directory, tmp_path):
    weights = directory / "polarity" / "weights.safetensors"
    weights.symlink_to(weights.rename(tmp_path / "cached"))
    Bundle.open(directory).copy(tmp_path / "copy")
    assert Bundle.open(tmp_path / "copy").hash == Bundle.open(directory).hash


def test_loading_preserves_rng_state(trained_project):
    state = torch.get_rng_state()
    plaudit.load(trained_project.model("cia-crf"))
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(
    "name", ["bundle.json", "polarity/weights.safetensors", "extractor/vocabulary.json"]
)
@pytest.mark.parametrize("damage", ["truncated", "deleted"])
def test_damaged_file_is_named_in_error(directory, name, damage):
    path = directory / name
    path.unlink() if damage == "deleted" else path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(PlauditError, match=name):
        plaudit.load(directory)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": BUNDLE_FORMAT + 1, "task": "unheard of"}, "Upgrade Plaudit"),
        ({"model": "newer", "plaudit": "9.0"}, "9.0 wrote it. Upgrade Plaudit"),
        ({"settings": {"newer": 1}}, "cannot build"),
        ({"settings": {"hidden": 3}}, "cannot build"),
        ({"parser": None}, "cannot build"),
        ({"task": "extraction"}, "cannot build"),
        ({"task": "unknown"}, "bundle.json is damaged"),
        ({"language": "xx"}, "bundle.json is damaged"),
        ({"format": "1"}, "bundle.json is damaged"),
        ({"files": {}}, "missing or damaged"),
        ({"files": {"../bundle.json": "0"}}, "bundle.json is damaged"),
    ],
)
def test_newer_or_edited_manifest_is_rejected(directory, expect_error, changes, message):
    path = directory / "polarity" / "bundle.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    assert message in expect_error("analyze", "--model", path.parent, "--text", "Cold soup.")


def test_format_1_weight_keys_are_migrated(tmp_path):
    expected = build_model("cia-crf", {})[1].state_dict()
    stored = {
        key.replace("forward_rnn", "ahead")
        .replace("backward_rnn", "behind")
        .replace("character_encoder", "speller"): tensor
        for key, tensor in expected.items()
    }
    assert {"speller.ahead.weight_ih_l0", "encoder.behind.weight_ih_l0"} <= stored.keys()
    save_file(stored, tmp_path / "weights.safetensors")
    finalize_bundle(tmp_path, Manifest(format=1, model="cia-crf", task="extraction"), [], "")
    torch.testing.assert_close(read_weights(Bundle.open(tmp_path)), dict(expected), rtol=0, atol=0)
