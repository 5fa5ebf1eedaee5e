"""Real SeaweedFS, PostgreSQL and MLflow servers, started as the files in mlflow/ start them,
and Chromium and a Kubernetes API server.
"""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import boto3
import pytest
import requests
from playwright.sync_api import expect, sync_playwright
from ruamel.yaml import YAML
from servers.programs import (
    CHROMIUM_OFFLINE_FLAGS,
    DEPLOYMENT,
    Relay,
    find_free_port,
    find_program,
    is_responding,
    run_program,
)


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_program("chromium"), args=CHROMIUM_OFFLINE_FLAGS
        )


@pytest.fixture
def open_page(browser):
    """Open a page restricted to loopback, and return it with its requested URLs."""
    contexts = []

    def is_external(url):
        parts = urlsplit(url)
        return parts.scheme not in ("file", "data", "blob") and parts.hostname != "127.0.0.1"

    def open_new_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1500, "height": 1000}} | options)
        )
        contexts[-1].route(is_external, lambda route: route.abort())
        page, requested_urls = contexts[-1].new_page(), []
        page.on("request", lambda request: requested_urls.append(request.url))
        return page, requested_urls

    yield open_new_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def passwords():
    """The variables of mlflow/.env. Their last characters would break an unescaped URI."""
    names = ("ADMIN_PASSWORD", "DATABASE_PASSWORD", "S3_SECRET_KEY", "SESSION_KEY")
    return {name: f"{secrets.token_hex(12)}@/%" for name in names}


@pytest.fixture(scope="session")
def read_compose(shell):
    def read(variables, **options):
        return shell(
            *(find_program("docker-compose"), "--file", DEPLOYMENT / "compose.yaml"),
            *("--env-file", os.devnull, "config", "--format", "json"),
            env=variables,
            **options,
        )

    return read


@pytest.fixture(scope="session")
def services(read_compose, passwords):
    return json.loads(read_compose(passwords).out)["services"]


@pytest.fixture(scope="session")
def manifests(shell):
    return shell(find_program("kustomize"), "build", DEPLOYMENT / "kubernetes").out


@pytest.fixture(scope="session")
def resources(manifests):
    documents = YAML(typ="safe").load_all(manifests)
    return {(document["kind"], document["metadata"]["name"]): document for document in documents}


@pytest.fixture(scope="module")
def kubectl(shell, tmp_path_factory):
    """The command prefix for a real API server, which has no node to run pods on."""
    directory, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex(16)
    (directory / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    shell(find_program("openssl"), "genrsa", "-out", directory / "accounts.key", "2048")
    client_url, peer_url, port = (
        *(f"http://127.0.0.1:{find_free_port()}" for _ in range(2)),
        find_free_port(),
    )
    url, certificate = f"https://127.0.0.1:{port}", str(directory / "apiserver.crt")
    etcd = [
        find_program("etcd"),
        f"--listen-client-urls={client_url}",
        f"--advertise-client-urls={client_url}",
        f"--listen-peer-urls={peer_url}",
        f"--initial-advertise-peer-urls={peer_url}",
        f"--initial-cluster=default={peer_url}",
    ]
    api = [
        find_program("kube-apiserver"),
        f"--etcd-servers={client_url}",
        f"--secure-port={port}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--cert-dir=.",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        f"--service-account-issuer={url}",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
        "--service-cluster-ip-range=10.0.0.0/24",
    ]
    with (
        run_program(etcd, directory, lambda: is_responding(f"{client_url}/health")),
        run_program(api, directory, lambda: is_responding(f"{url}/readyz", verify=certificate)),
    ):
        yield [
            *(find_program("kubectl"), f"--kubeconfig={os.devnull}", f"--cache-dir={directory}"),
            *(f"--server={url}", f"--token={token}", f"--certificate-authority={certificate}"),
        ]


@pytest.fixture(scope="session")
def s3_server(services, shell, tmp_path_factory):
    """The environment variables for SeaweedFS, which has the bucket `plaudit`."""
    directory, port = tmp_path_factory.mktemp("s3"), find_free_port()
    url = f"http://127.0.0.1:{port}"
    port_flags = ("master.port", "volume.port", "filer.port")
    command = [
        find_program("weed"),
        *(argument.replace("0.0.0.0", "127.0.0.1") for argument in services["s3"]["command"]),
        f"-dir={directory}",
        f"-s3.port={port}",
        *(f"-{name}={find_free_port()}" for name in port_flags),
        *(f"-{name}.grpc={find_free_port()}" for name in (*port_flags, "s3.port")),
        "-master.volumeSizeLimitMB=16",  # so that a nearly full disk still has room for volumes
        "-volume.minFreeSpace=0",
    ]
    variables = services["bucket"]["environment"] | {"AWS_ENDPOINT_URL": url}
    with run_program(
        command,
        directory,
        lambda: is_responding(f"{url}/healthz"),
        env=services["s3"]["environment"],
    ):
        shell(*services["bucket"]["entrypoint"], env=os.environ | variables)
        yield variables


@pytest.fixture
def bucket(s3_server, monkeypatch):
    for name, value in s3_server.items():
        monkeypatch.setenv(name, value)
    return boto3.Session().resource("s3").Bucket("plaudit")


@pytest.fixture(scope="session")
def postgres(passwords, shell):
    """The environment variables for PostgreSQL."""
    # PostgreSQL cannot run as root, and pytest's directories are private to their owner.
    owner = {"user": "nobody"} if os.geteuid() == 0 else {}
    port, password = str(find_free_port()), passwords["DATABASE_PASSWORD"]
    variables = {"PGHOST": "127.0.0.1", "PGPORT": port, "PGPASSWORD": password}
    with tempfile.TemporaryDirectory(prefix="plaudit-postgres-") as temporary_directory:
        directory = Path(temporary_directory)
        (directory / "password").write_text(password)
        if owner:
            for path in (directory, directory / "password"):
                shutil.chown(path, **owner)
        shell(
            *(find_program("initdb"), "data", "--username=mlflow", "--pwfile=password"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"),
            cwd=directory,
            **owner,
        )
        command = [
            find_program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            port,
            "-k",
            "",
            "-F",
        ]
        create = [find_program("createdb"), "--username=mlflow", "mlflow"]

        def create_database():
            return not subprocess.run(create, env=variables, capture_output=True).returncode

        with run_program(command, directory, create_database, **owner):
            yield variables


@pytest.fixture(scope="session")
def artifact_link(s3_server):
    """The proxy between the MLflow server and S3."""
    with closing(Relay(urlsplit(s3_server["AWS_ENDPOINT_URL"]).port)) as relay:
        yield relay


@pytest.fixture(scope="session")
def mlflow_server(services, resources, postgres, artifact_link, passwords, tmp_path_factory):
    """The environment variables for MLflow, with a non-administrator account.

    The server has Compose's environment and the Deployment's arguments, with loopback addresses.
    """
    port = find_free_port()
    url = f"http://127.0.0.1:{port}"
    deployment = resources["Deployment", "mlflow"]
    arguments = [
        argument.replace("0.0.0.0", "127.0.0.1").replace(
            "$(NAMESPACE)", deployment["metadata"]["namespace"]
        )
        for argument in deployment["spec"]["template"]["spec"]["containers"][0]["args"]
    ]
    environment = {
        "PATH": os.environ["PATH"],
        "AWS_EC2_METADATA_DISABLED": "true",
        **services["mlflow"]["environment"],
        **postgres,
        "AWS_ENDPOINT_URL": artifact_link.url,
    }
    with run_program(
        [DEPLOYMENT / "serve.sh", *arguments, f"--port={port}"],
        tmp_path_factory.mktemp("mlflow"),
        lambda: is_responding(f"{url}/health"),
        env=environment,
    ):
        account = {"username": "engineer", "password": secrets.token_hex(12)}
        requests.post(
            f"{url}/api/2.0/mlflow/users/create",
            json=account,
            auth=("admin", passwords["ADMIN_PASSWORD"]),
            timeout=60,
        ).raise_for_status()
        yield {
            "MLFLOW_TRACKING_URI": url,
            "MLFLOW_TRACKING_USERNAME": account["username"],
            "MLFLOW_TRACKING_PASSWORD": account["password"],
        }


@pytest.fixture
def registry(mlflow_server, monkeypatch):
    """A client of the server, which `plaudit` then uses too. It has no S3 credentials."""
    import mlflow

    for name, value in mlflow_server.items():
        monkeypatch.setenv(name, value)
    return mlflow.MlflowClient(mlflow_server["MLFLOW_TRACKING_URI"])


@pytest.fixture
def train(cli, registry):
    """Register a linear model on the server."""

    def run(data, name, *settings):
        options = [f"--set={setting}" for setting in settings]
        outcome = cli("train", data, "--model=linear", "--out=model", "--register", name, *options)
        assert outcome.status == 0, outcome.err

    return run


@pytest.fixture
def champion(registry):
    return lambda name: int(registry.get_model_version_by_alias(name, "champion").version)


@pytest.fixture
def history(cli, registry):
    """What `plaudit history` prints, as (action, version, previous champion or None)."""

    def read(name):
        outcome = cli("history", name)
        assert outcome.status == 0, outcome.err
        table = [line.split("|") for line in outcome.out.splitlines()[2:]]
        rows = [[cell.strip() for cell in row[2:5]] for row in table]
        return [(action, int(new), int(old) if old else None) for action, new, old in rows]

    return read


@pytest.fixture
def lenient_project(make_project, tmp_path):
    """A project in the working directory whose gate only rejects an overall regression."""
    with (make_project(tmp_path) / "params.yaml").open("a") as file:
        file.write("promotion: {floors: {accuracy: 0, macro_f1: 0}, tolerance: 1}\n")
