from pathlib import Path

import pytest
from packaging.requirements import Requirement

from plaudit.config import installation
from plaudit.config.params_file import ParamsFile
from plaudit.pipeline import project_files

ROOT = Path(__file__).parents[2]


def test_new_project_has_packaged_files_and_depends_on_constraints(cli, shell):
    assert cli("init", "new project").status == 0
    for name in (
        "dvc.yaml",
        ".dvc/config",
        "components/train.py",
        "pipelines/scoring.yaml",
        "data/starter/english.jsonl",
    ):
        assert Path("new project", name).read_bytes() == (ROOT / name).read_bytes()
    assert ParamsFile(Path("new project/params.yaml")).params.code == "constraints.txt"
    assert Path("new project/requirements.txt").read_text().startswith("plaudit[all] @ file://")
    assert "dvc repro" in Path("new project/README.md").read_text()
    assert "train@cia-crf" in shell("dvc", "stage", "list", "--name-only", cwd="new project").out


@pytest.mark.parametrize("directory", ["my 项", "my%20%E9%A1%B9"])
def test_requirement_is_valid_for_any_install_location(cli, monkeypatch, directory):
    origin = {"url": f"file:///{directory}", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    monkeypatch.setattr(project_files, "read_install_origin", lambda: origin)
    assert cli("init", ".").status == 0
    line = Path("requirements.txt").read_text().splitlines()[0]
    assert Requirement(line).url == "git+file:///my%20%E9%A1%B9@abc"


def test_papers_preset_yields_complete_graph(cli, shell):
    assert cli("init", "papers", "--preset", "papers").status == 0
    assert [path.name for path in Path("papers/data").iterdir()] == ["starter"]
    stages = shell("dvc", "stage", "list", "--name-only", cwd="papers").out.split()
    assert {"train@lap14-dtda-s1", "distil@semeval14-fast"} <= set(stages)


def test_init_overwrites_no_file(expect_error):
    Path("params.yaml").write_text("mine")
    assert "already holds params.yaml" in expect_error("init", ".")
    assert [path.name for path in Path().iterdir()] == ["params.yaml"]
    assert "Did you mean 'papers'" in expect_error("init", "new", "--preset", "paper")


def test_code_dependency_changes_with_the_code_but_not_with_its_location(cli, monkeypatch):
    def read_code_dependency(name):
        assert cli("init", name).status == 0
        return Path(name, ParamsFile(Path(name, "params.yaml")).params.code).read_text()

    original = read_code_dependency("original")
    monkeypatch.setattr(project_files, "read_install_origin", lambda: {"url": "file:///elsewhere"})
    assert read_code_dependency("moved") == original
    monkeypatch.setattr(installation, "hash_code", lambda: "0" * 64)
    assert read_code_dependency("upgraded") != original


def test_check_rejects_pin_of_other_code(cli, monkeypatch):
    assert cli("init", ".").status == 0
    assert cli("check").status == 0
    monkeypatch.setattr(installation, "hash_code", lambda: "0" * 64)
    outcome = cli("check")
    assert outcome.status == 2
    assert "run `plaudit upgrade`, after which every stage reruns" in outcome.err
    assert cli("upgrade").status == 0
    assert f"# code {'0' * 16}" in Path("constraints.txt").read_text()
    assert cli("check").status == 0


def test_git_tracks_dvc_files_at_any_depth_but_no_reviews(cli, shell):
    assert cli("init", ".").status == 0
    pointers = {"data/a.csv.dvc", "data/2026/b.csv.dvc", "data/2026/may/c.dvc"}
    for name in *pointers, "data/a.csv", "data/2026/b.csv", "data/2026/may/c/d.csv":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    visible = set(shell("git", "ls-files", "--others", "--exclude-standard", "data").out.split())
    assert {name for name in visible if not name.startswith("data/starter/")} == pointers
    assert "data/starter/english.jsonl" in visible
