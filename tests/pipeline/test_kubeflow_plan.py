import json
from pathlib import Path

import pytest

from plaudit.config.project import Project
from plaudit.config.settings import Source
from plaudit.errors import PlauditError
from plaudit.pipeline.kubeflow.compilation import read_target
from plaudit.pipeline.kubeflow.jobs import PodJob
from plaudit.pipeline.kubeflow.plan import RunForm, plan_run


@pytest.fixture
def plan(make_project, tmp_path):
    compiled = read_target(Project(make_project(tmp_path)), None, None, 0).params
    return lambda **form: plan_run(RunForm(**form), compiled)


def list_names(jobs):
    return [PodJob.model_validate_json(job).name for job in jobs]


def test_experiment_selects_only_its_dependencies(plan):
    jobs = plan(experiments=" cia-crf, ")
    sections = "datasets", "corpora", "vectors", "experiments", "analyzers"
    names = [list_names(jobs[section]) for section in sections]
    assert names == [["tiny"], [""], ["glove"], ["cia-crf"], []]
    assert list(PodJob.model_validate_json(jobs["datasets"][0]).inputs) == ["ingest", "validate"]


def test_analyzer_selects_its_parts(plan):
    jobs = plan(experiments="reviews")
    assert list_names(jobs["experiments"]) == ["asgcn", "cia-crf"]
    assert list_names(jobs["corpora"]) == ["own"]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"experiments": "asgnc"}, "Did you mean 'asgcn'"),
        ({"experiments": "asgcn", "promote": "reviews"}, "trains no 'reviews'"),
        ({"revision": "v1"}, "needs a `repository`"),
        ({"data": "absent.jsonl"}, "absent.jsonl does not exist where this step runs"),
        ({"repository": "https://me:secret@127.0.0.1:9/a.git"}, "holds a credential"),
        ({"repository": "https://127.0.0.1:9/a.git?token=secret"}, "holds a credential"),
    ],
)
def test_invalid_form_fails_in_first_step(plan, form, message):
    with pytest.raises(PlauditError, match=message):
        plan(**form)


def test_changed_source_changes_cache_key_and_fails_pinned_run(plan):
    before = plan()
    assert plan() == before
    Path("data/tiny.jsonl").write_text(json.dumps({"text": "Changed.", "aspects": []}))
    after = plan()
    assert after["datasets"] != before["datasets"]
    assert after["vectors"] == before["vectors"]
    with (
        pytest.raises(PlauditError, match="changed during the run"),
        PodJob.model_validate_json(before["datasets"][0]).fetch_source(
            Source(path="data/tiny.jsonl")
        ),
    ):
        pass


def test_revision_provides_its_own_settings_and_data(plan, shell, tmp_path):
    original = Path("data/tiny.jsonl").read_bytes()
    shell("dvc", "remote", "add", "--default", "disk", tmp_path / "outputs" / "remote")
    shell("dvc", "add", "data/tiny.jsonl")
    shell("dvc", "push", "data/tiny.jsonl.dvc")
    shell("git", "add", "--all")
    shell("git", "commit", "--message", "Track the data")
    commit = shell("git", "rev-parse", "HEAD").out.strip()
    Path("params.yaml").write_text("later: nonsense")
    Path("data/tiny.jsonl").write_text("later")
    shell("git", "commit", "--all", "--message", "Spoil it")

    job = PodJob.model_validate_json(
        plan(repository=tmp_path.as_uri(), revision=commit[:10])["datasets"][0]
    )
    assert job.commit == commit
    with job.fetch_source(Source(path="data/tiny.jsonl")) as source:
        assert Path(source.path).read_bytes() == original
    with (
        pytest.raises(PlauditError, match="has no data/glove"),
        job.fetch_source(Source(path="data/glove.txt")),
    ):
        pass
    with pytest.raises(PlauditError, match="Cannot read"):
        plan(repository=tmp_path.as_uri(), revision="no-such-tag")
