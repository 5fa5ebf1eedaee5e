"""Replacing a bundle keeps the user's notes, files and permissions."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from plaudit.bundle.manifest import Bundle
from plaudit.errors import PlauditError
from plaudit.models import get_model_class
from plaudit.pipeline.steps.compose import compose_analyzer
from plaudit.pipeline.steps.evaluate import evaluate_model
from plaudit.pipeline.steps.train import train_model

OUTPUT = Path("model")
CARD = OUTPUT / "README.md"
NOTES = "## Intended use\n\nShop reviews only.\n\n```sh\nmake deploy\n\n\nmake check\n```"


@pytest.fixture
def retrain(trained_project):
    shutil.copytree(trained_project.model("documents"), OUTPUT)
    settings = get_model_class("linear").Settings(task="document", epochs=1)
    data = trained_project.dataset("tiny").with_name("parsed")
    return lambda: train_model(data, "linear", settings, [], OUTPUT)


@pytest.fixture
def recompose(trained_project):
    shutil.copytree(trained_project.model("reviews"), OUTPUT)
    shutil.copytree(trained_project.model("asgcn"), "polarity")
    extractor = Bundle.open(trained_project.model("cia-crf"))
    return lambda: compose_analyzer(extractor, Bundle.open(Path("polarity")), OUTPUT)


def append_text(path, text):
    path.write_text(f"{path.read_text()}\n{text}\n")


def write_released_contents(directory):
    names = sorted(set(os.listdir(directory)) - {".plaudit"})
    (directory / ".plaudit").write_text(json.dumps(names))


def test_unedited_card_gets_no_notes(retrain):
    retrain()
    assert "Notes" not in CARD.read_text()


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_retraining_keeps_notes_and_replaces_scores(retrain, encoding, newline):
    write_released_contents(OUTPUT)
    front_matter = "---\nlicense: mit\n---\n"
    CARD.write_text(f"{front_matter}{CARD.read_text()}\n{NOTES}\n", encoding, newline=newline)
    retrain()
    card = CARD.read_text()
    assert card.startswith(f"{front_matter}# linear\n")
    assert card.endswith(f"replaced.\n\n{NOTES}\n")
    assert (card.count("- Epoch"), card.count("- Epoch 1 of 1 ")) == (1, 1)
    retrain()
    assert CARD.read_text() == card


def test_edited_generated_line_moves_to_the_notes(retrain):
    lines = CARD.read_text().splitlines()
    edited_lines = [f"{line} Approved by QA." for line in lines if line.startswith("- ")]
    CARD.write_text("\n".join([*lines[:6], *edited_lines, *lines[8:]]))
    retrain()
    generated_text, _, notes = CARD.read_text().partition("## Notes kept")
    assert "Approved" not in generated_text
    assert notes.splitlines()[-2:] == edited_lines


def test_card_of_a_damaged_bundle_is_kept(retrain):
    append_text(CARD, NOTES)
    (OUTPUT / "bundle.json").write_text("{")
    retrain()
    assert NOTES in CARD.read_text()


def test_recomposing_keeps_the_notes_of_each_card_once(recompose):
    write_released_contents(OUTPUT)
    part_card = OUTPUT / "polarity" / "README.md"
    append_text(CARD, NOTES)
    append_text(part_card, "Written in the analyzer.")
    append_text(Path("polarity/README.md"), "Written in the source.")
    recompose()
    cards = CARD.read_text(), part_card.read_text()
    assert cards[0].endswith(f"replaced.\n\n{NOTES}\n")
    assert cards[1].endswith("Written in the source.\n\nWritten in the analyzer.\n")
    recompose()
    assert (CARD.read_text(), part_card.read_text()) == cards
    assert Bundle.open(OUTPUT).parts()


@pytest.mark.parametrize("is_released", [False, True])
def test_nested_user_file_is_not_deleted(recompose, is_released):
    if is_released:
        write_released_contents(OUTPUT)
    (OUTPUT / "polarity" / "notes.txt").touch()
    with pytest.raises(PlauditError, match=r"holds polarity/notes\.txt"):
        recompose()
    assert (OUTPUT / "polarity" / "notes.txt").exists()


def test_permissions_are_kept_for_each_path(recompose):
    modes = {"": 0o750, "polarity": 0o700, "README.md": 0o664, "polarity/bundle.json": 0o600}
    for name, mode in modes.items():
        (OUTPUT / name).chmod(mode)
    recompose()
    assert {name: stat.S_IMODE((OUTPUT / name).stat().st_mode) for name in modes} == modes


def test_evaluation_does_not_replace_a_model(trained_project):
    shutil.copytree(trained_project.model("documents"), OUTPUT)
    for model, message in (
        (OUTPUT, "delete the input"),
        (trained_project.model("asgcn"), "holds a model"),
    ):
        with pytest.raises(PlauditError, match=message):
            evaluate_model(model, trained_project.dataset("tiny"), OUTPUT)
    assert Bundle.open(OUTPUT).hash == Bundle.open(trained_project.model("documents")).hash
