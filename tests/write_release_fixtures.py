"""Write one of everything that users store, with the code of the release.

tests/test_formats.py runs this script in a project directory, with the release's `src` and `tests`
on PYTHONPATH. The imports below are therefore the release's modules, and never follow a rename.
"""

import json
import sys
from pathlib import Path

from tiny_models import SIZES, build

import plaudit
from plaudit.bundle.export import export_graph
from plaudit.bundle.manifest import Bundle, Manifest, seal
from plaudit.bundle.weights import save_model
from plaudit.cli import app
from plaudit.inference.results import read_results
from plaudit.steps.compose import compose


def write_bundle(model_name):
    """Write a bundle with random weights, which depends on each stored name as a trained one."""
    task, model = build(model_name, {})
    parser = {"name": "en_core_web_sm", "version": "3.8.0"} if model.reads_trees else None
    directory = Path(model_name)
    directory.mkdir()
    if model_name in ("onepass", "encoder"):
        export_graph(model, directory)
    save_model(model, directory)
    settings = model.settings.model_dump()
    manifest = Manifest(model=model_name, task=task.name, parser=parser, settings=settings)
    seal(directory, manifest, [], "")


commands, rows = json.loads(sys.argv[1])
for model_name in SIZES:
    write_bundle(model_name)
compose(Bundle.open(Path("cia-crf")), Bundle.open(Path("asgcn")), Path("analyzer"))
for command in commands:
    assert not app(command, standalone_mode=False), command
expected = {
    "package": plaudit.__file__,
    "models": sorted(SIZES),
    "predictions": {name: plaudit.load(name).analyze(rows[name]) for name in rows},
    "results": {path.name: list(read_results(path)) for path in Path().glob("results.*")},
}
Path("expected.json").write_text(json.dumps(expected))
