"""A tiny project on which `dvc repro` has run, once for each test process."""

import pytest

ZERO_THRESHOLDS = "promotion: {floors: {accuracy: 0, macro_f1: 0, span_f1: 0, pair_f1: 0}}\n"


@pytest.fixture(scope="session")
def reproduced_project(tmp_path_factory, cache, make_project, shell):
    project = make_project(tmp_path_factory.mktemp("dvc") / "my 项目")
    with (project / "params.yaml").open("a") as params:
        params.write(ZERO_THRESHOLDS)
    shell("git", "add", "--all", cwd=project)
    shell("git", "commit", "--message", "Start", cwd=project)
    shell("dvc", "repro", cwd=project)
    return project
