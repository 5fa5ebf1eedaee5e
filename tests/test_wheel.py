"""The built wheel, in environments and projects whose paths contain spaces and Chinese."""

import json
import os
import shutil
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from packaging.requirements import Requirement
from recorded_environment import create_isolated_environment
from rest import Client
from ruamel.yaml import YAML
from servers.programs import find_free_port, is_responding, run_program
from tiny_encoder import get_tiny_encoder

import plaudit
from plaudit.config.extras import MODULES_BY_EXTRA

ROOT = Path(__file__).parents[1]
REVIEW = "The pasta was delicious, but our waiter was rude."
MAX_BASE_BYTES = 800_000_000

pytestmark = pytest.mark.wheel


@pytest.fixture(scope="module")
def wheel(shell, tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    shell(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", directory, ROOT)
    (path,) = directory.iterdir()
    return path


@pytest.fixture(scope="module")
def create_environment(shell, wheel, tmp_path_factory):
    """Create a virtual environment, install the wheel with `pip_options`, and return its path."""

    def create(*pip_options):
        directory = tmp_path_factory.mktemp("venv") / "我的 environment"
        venv.create(directory, symlinks=True)
        shell(sys.executable, "-m", "pip", f"--python={directory}", "install", *pip_options, wheel)
        return directory

    return create


@pytest.fixture(scope="module")
def base_environment(create_environment):
    """The wheel without extras. pip may not build any dependency from source."""
    return create_environment("--only-binary=:all:", "--constraint", ROOT / "constraints.txt")


@pytest.fixture
def base_install(base_environment, monkeypatch, onepass):
    """Activate the base environment in a directory that holds `model` and `reviews.csv`."""
    activate_environment(base_environment, monkeypatch)
    shutil.copytree(onepass, "model")
    Path("reviews.csv").write_text(f'text\n"{REVIEW}"\nThe soup was great.\n')
    return base_environment


@pytest.fixture
def install_extra(create_environment, tmp_path, monkeypatch):
    """Activate an environment with the wheel and links to the packages that one extra requires."""

    def install(extra):
        directory = create_environment("--no-index", "--no-deps")
        site_packages = get_site_packages(directory)
        (distribution,) = metadata.distributions(name="plaudit", path=[str(site_packages)])
        requirements = [
            f"{requirement.name}[{','.join(requirement.extras)}]{requirement.specifier}"
            for requirement in map(Requirement, distribution.requires)
            if not requirement.marker or requirement.marker.evaluate({"extra": extra})
        ]
        create_isolated_environment("\n".join(requirements), tmp_path / "linked")
        (site_packages / "linked.pth").write_text(str(tmp_path / "linked"))
        activate_environment(directory, monkeypatch)
        return directory

    return install


def get_site_packages(environment_directory):
    return Path(sysconfig.get_path("purelib", vars={"base": environment_directory}))


def activate_environment(directory, monkeypatch):
    """Replace the development environment on PATH, so that none of its programs is found."""
    paths = [str(directory / "bin"), *os.environ["PATH"].split(os.pathsep)]
    development = str(Path(sys.executable).parent)
    monkeypatch.setenv("PATH", os.pathsep.join(path for path in paths if path != development))
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_base_install_is_small_and_has_no_module_of_an_extra(base_environment):
    paths = [path for path in base_environment.rglob("*") if not path.is_symlink()]
    assert sum(path.stat().st_size for path in paths) < MAX_BASE_BYTES
    installed = {path.name for path in get_site_packages(base_environment).iterdir()}
    assert {"plaudit", "onnxruntime"} <= installed
    assert not installed & {"torch", "spacy", "mlflow", "dvc", "kfp"}
    assert not installed & {module for modules in MODULES_BY_EXTRA.values() for module in modules}


@pytest.mark.usefixtures("base_install")
@pytest.mark.parametrize(
    ("input_name", "output_name"),
    [
        ("reviews.csv", "results.csv"),
        ("reviews.xlsx", "results.parquet"),
        ("reviews.json", "results.jsonl"),
        ("reviews.parquet", "results.jsonl.gz"),
    ],
)
def test_base_install_analyzes_file_and_writes_both_reports(shell, input_name, output_name):
    reviews = pd.read_csv("reviews.csv").assign(date="2025-01-31", stars=4, product="评论")
    reviews.to_excel("reviews.xlsx", index=False)
    reviews.to_json("reviews.json", orient="records")
    reviews.to_parquet("reviews.parquet")
    shell("plaudit", "analyze", input_name, "--model=model", "--out", output_name)
    for report_name in "report.html", "report.xlsx":
        shell("plaudit", "report", output_name, "--out", report_name)
    assert "</html>" in Path("report.html").read_text(encoding="utf-8")
    rows = openpyxl.load_workbook("report.xlsx")["Reviews"].values
    assert {REVIEW, "The soup was great."} <= {cell for row in rows for cell in row}


@pytest.mark.usefixtures("base_install")
def test_base_install_gives_same_result_as_full_install(shell):
    output = shell("plaudit", "analyze", "--text", REVIEW, "--model=model").out
    assert [json.loads(output)] == plaudit.load("model").analyze([REVIEW])


@pytest.mark.usefixtures("base_install")
@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("train reviews.csv --out=trained", "train"),
        ("analyze reviews.csv", "train"),  # it would train the starter model
        ("serve --model=model --port=0", "server"),
        ("analyze reviews.csv --model=models:/reviews@champion", "mlflow"),
        ("history reviews", "mlflow"),
        ("ui --port=0", "mlflow"),
        ("analyze s3://bucket/reviews.csv --model=model", "s3"),
        ("kubeflow compile", "pipeline"),
    ],
)
def test_command_names_its_missing_extra(shell, command, extra):
    status, _, error_output = shell("plaudit", *command.split(), check=False, timeout=120)
    assert (status, error_output.count("Error: ")) == (2, 1), error_output
    assert f"pip install '.[{extra}]'" in error_output


def test_train_extra_is_sufficient_to_train(install_extra, shell, tiny_data):
    install_extra("train")
    train = "plaudit", "train", tiny_data, "--model=linear", "--out=model"
    rejected = shell(*train, "--register=shop", "--set=split.gate=0", check=False)
    assert "pip install '.[mlflow]'" in rejected.err
    assert not Path("model").exists()
    shell(*train)
    assert Path("model/bundle.json").exists()


def test_all_extra_runs_from_init_to_report_and_server(install_extra, shell, monkeypatch):
    environment_directory = install_extra("all")
    source = shell("python", "-c", "import plaudit; print(plaudit.__file__)").out
    assert Path(source.strip()).is_relative_to(environment_directory)

    project = Path("评论 project").absolute()
    shell("plaudit", "init", project)
    monkeypatch.chdir(project)
    params = YAML().load(Path("params.yaml"))
    params["experiments"]["reviews"]["settings"] = {"encoder": get_tiny_encoder(), "epochs": 1}
    YAML().dump(params, Path("params.yaml"))
    shell("plaudit", "check")
    shell("python", "-m", "dvc", "repro", "register@reviews")

    Path("评论 1.txt").write_text(REVIEW)
    shell("plaudit", "analyze", "评论 1.txt", "--model=models:/reviews/1", "--out=结果 1.jsonl")
    result = json.loads(Path("结果 1.jsonl").read_bytes())
    assert (result["status"], result["text"]) == ("ok", REVIEW)
    shell("plaudit", "report", "结果 1.jsonl", "--out=报告 1.html")
    assert "</html>" in Path("报告 1.html").read_text(encoding="utf-8")

    client = Client(find_free_port())
    command = ["plaudit", "serve", f"--port={client.port}"]
    with run_program(command, project, lambda: is_responding(f"{client.url}/health")):
        assert client.analyze(REVIEW)["results"] == [result]
        assert "</html>" in client.get("/").text

    shell("plaudit", "kubeflow", "compile")
    assert get_tiny_encoder() in Path("pipelines/training-cpu.yaml").read_text(encoding="utf-8")
