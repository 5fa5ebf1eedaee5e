"""Three sweeps with `dvc exp`: DTDA's word vectors, ASGCN's layers and the sliced GRU's slicings.

    cd papers && python ../benchmarks/sweeps.py [SWEEP ...]

Each point changes one experiment of the papers preset, and stays in `dvc exp show`. The project is
committed first, as `dvc exp` needs, and is restored at the end.
"""

import argparse
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from ruamel.yaml import YAML

from plaudit.bundle.manifest import Bundle
from plaudit.config.project import Project
from plaudit.io.files import read_json
from plaudit.io.formatting import format_table

Point = tuple[str, str, Mapping[str, object]]
"""A name, the experiment that it changes, and the changes."""

VECTORS = {"general": {"domain": []}, "domain": {"general": []}, "both": {}}
# The paper's slicings also change how much is read. Here each reads the whole review.
SLICINGS = (5, 2, 125), (16, 1, 256), (4, 3, 256), (8, 2, 512), (2, 0, 512)
SWEEPS: dict[str, list[Point]] = {
    "vectors": [
        (f"{data}-dtda-{name}", f"{data}-dtda-s1", changes)
        for data in ("rest14", "lap14")
        for name, changes in VECTORS.items()
    ],
    "layers": [
        (f"lap14-asgcn-layers-{count}", "lap14-asgcn-s1", {"settings.layers": count})
        for count in (1, 2, 3, 4, 6, 8)
    ],
    "slicings": [
        (
            f"hotel-sliced-gru-{ways}-{levels}-{window}",
            "hotel-sliced-gru-s1",
            {"settings.ways": ways, "settings.levels": levels, "settings.window": window},
        )
        for ways, levels, window in SLICINGS
    ],
}


def run_command(*command: str) -> None:
    """Run `command` with its output on stderr, and raise if it fails."""
    subprocess.run(command, check=True, stdout=sys.stderr)


def edit_experiment(params_path: Path, experiment: str, changes: Mapping[str, object]) -> None:
    """Set the dotted keys of `changes` in params.yaml. `--set-param` cannot change the graph."""
    yaml = YAML()
    params = yaml.load(params_path)
    for dotted_key, value in changes.items():
        *sections, key = dotted_key.split(".")
        node = params["experiments"][experiment]
        for section in sections:
            node = node.setdefault(section, {})
        node[key] = value
    yaml.dump(params, params_path)


def run_point(name: str, experiment: str, changes: Mapping[str, object]) -> dict[str, object]:
    """Run one DVC experiment, restore the project, and return the experiment's scores."""
    project = Project(Path())
    try:
        if name in list_points():
            run_command("dvc", "exp", "remove", "--quiet", name)
        edit_experiment(project.params, experiment, changes)
        run_command(sys.executable, "-m", "plaudit", "check")  # regenerates dvc.yaml
        run_command("dvc", "exp", "run", f"--name={name}", f"evaluate@{experiment}")
        manifest = Bundle.open(project.model(experiment)).manifest
        scores = read_json(project.evaluation(experiment) / "report.json")["scores"]
    finally:
        run_command(
            "git", "checkout", "--quiet", "HEAD", "--", "params.yaml", "dvc.yaml", "dvc.lock"
        )
    dev = manifest.history[manifest.best_epoch - 1]["dev_accuracy"]
    return {"point": name, "dev accuracy": dev} | {f"test {key}": scores[key] for key in scores}


def list_points() -> list[str]:
    """Return the names of the project's DVC experiments."""
    return subprocess.check_output(["dvc", "exp", "list", "--name-only"], text=True).split()


def main() -> None:
    """Parse the command line, run the benchmark and print its results."""
    parser = argparse.ArgumentParser(description="Run the papers' sweeps with dvc exp.")
    parser.add_argument("sweeps", nargs="*", help=f"{', '.join(SWEEPS)} (default: all)")
    names = parser.parse_args().sweeps or list(SWEEPS)
    if unknown := set(names) - set(SWEEPS):
        parser.error(f"there is no sweep {min(unknown)!r}")
    targets = sorted({f"evaluate@{point[1]}" for name in names for point in SWEEPS[name]})
    run_command("dvc", "repro", *targets)
    if subprocess.check_output(["git", "status", "--porcelain"]):
        run_command("git", "add", "--all")
        author = "-c", "user.name=Plaudit", "-c", "user.email=plaudit@localhost"
        run_command(
            "git", *author, "commit", "--quiet", "--message=Record the state before the sweeps"
        )
    try:
        for name in names:
            print(f"{name}\n\n{format_table([run_point(*point) for point in SWEEPS[name]])}\n")
    finally:
        run_command("dvc", "repro", *targets)  # restores the outputs from DVC's cache


if __name__ == "__main__":
    main()
