"""The files in mlflow/ and serving/, validated by the programs that read them."""

import pytest
import requests
from ruamel.yaml import YAML
from servers.programs import DEPLOYMENT, find_program

pytestmark = pytest.mark.servers

SERVING = DEPLOYMENT.with_name("serving")


@pytest.fixture(scope="module")
def dry_run(shell, kubectl):
    """Apply manifests to a real API server, without storing them."""
    apply = [*kubectl, "apply", "--warnings-as-errors"]
    for manifests in DEPLOYMENT / "kubernetes", SERVING:
        shell(*apply, "-f", manifests / "namespace.yaml")
    return lambda text: shell(*apply, "--dry-run=server", "-f", "-", input=text, check=False)


def test_api_server_accepts_manifests(dry_run, manifests, resources):
    outcome = dry_run(manifests)
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out.count("(server dry run)") == len(resources)


@pytest.mark.parametrize(
    ("original", "replacement", "expected_error"),
    [
        ("readinessProbe", "readynessProbe", "unknown field"),
        ("runAsNonRoot: true", "runAsNonRoot: false", "violate PodSecurity"),
    ],
)
def test_api_server_rejects_invalid_manifest(
    dry_run, manifests, original, replacement, expected_error
):
    outcome = dry_run(manifests.replace(original, replacement))
    assert outcome.status == 1
    assert expected_error in outcome.err


@pytest.fixture(scope="module")
def serving(shell):
    return shell(find_program("kustomize"), "build", SERVING).out


def test_api_server_accepts_model_server_only_as_non_root(dry_run, serving):
    outcome = dry_run(serving)
    assert (outcome.status, outcome.err, outcome.out.count("(server dry run)")) == (0, "", 4)
    as_root = dry_run(serving.replace("runAsNonRoot: true", "runAsNonRoot: false"))
    assert "violate PodSecurity" in as_root.err


def test_model_server_command_is_valid_and_requires_token(serving, expect_error):
    resources = {document["kind"]: document for document in YAML(typ="safe").load_all(serving)}
    (container,) = resources["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert "needs a token" in expect_error(*container["command"][1:], *container["args"])
    assert resources.keys() == {"Namespace", "Service", "PodDisruptionBudget", "Deployment"}


def test_manifests_contain_no_secret_and_expose_no_external_port(resources):
    kinds = {kind for kind, _ in resources}
    assert kinds == {"Namespace", "ServiceAccount", "Service", "Deployment", "StatefulSet"}
    for name in ("mlflow", "postgres"):
        assert resources["Service", name]["spec"].get("type", "ClusterIP") == "ClusterIP"


def test_compose_publishes_on_loopback_only(services):
    published = {
        name: [port["host_ip"] for port in service["ports"]]
        for name, service in services.items()
        if "ports" in service
    }
    assert published == {"mlflow": ["127.0.0.1"], "s3": ["127.0.0.1"]}
    assert not any("network_mode" in service for service in services.values())


def test_compose_requires_every_password(read_compose, passwords):
    for name in passwords:
        remaining = {key: value for key, value in passwords.items() if key != name}
        for variables in (remaining, remaining | {name: ""}):
            outcome = read_compose(variables, check=False)
            assert outcome.status == 1
            assert name in outcome.err


@pytest.mark.parametrize(
    "name",
    [
        "PGPASSWORD",
        "MLFLOW_AUTH_ADMIN_PASSWORD",
        "MLFLOW_FLASK_SERVER_SECRET_KEY",
        "MLFLOW_ARTIFACTS_DESTINATION",
    ],
)
def test_server_rejects_empty_required_variable(shell, services, name):
    environment = services["mlflow"]["environment"] | {"PGHOST": "127.0.0.1", name: ""}
    outcome = shell(DEPLOYMENT / "serve.sh", env=environment, check=False, timeout=60)
    assert outcome.status != 0
    assert f"{name}: is missing" in outcome.err


def test_bucket_service_is_idempotent(shell, services, bucket):
    bucket.put_object(Key="kept", Body=b"still here")
    shell(*services["bucket"]["entrypoint"])
    assert bucket.Object("kept").get()["Body"].read() == b"still here"


def test_servers_require_credentials(mlflow_server, s3_server):
    tracking = mlflow_server["MLFLOW_TRACKING_URI"]
    for path in (
        "/",
        "/api/2.0/mlflow/registered-models/search",
        "/api/2.0/mlflow-artifacts/artifacts",
    ):
        assert requests.get(tracking + path, timeout=30).status_code == 401
    assert requests.get(f"{s3_server['AWS_ENDPOINT_URL']}/plaudit", timeout=30).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("mlflow:5000", 200),
        ("mlflow.mlflow:5000", 200),
        ("mlflow.mlflow.svc.cluster.local:5000", 200),
        ("localhost:8080", 200),
        ("elsewhere.example:5000", 403),
    ],
)
def test_server_accepts_only_allowed_hosts(mlflow_server, host, status):
    response = requests.get(
        f"{mlflow_server['MLFLOW_TRACKING_URI']}/api/2.0/mlflow/registered-models/search",
        auth=(mlflow_server["MLFLOW_TRACKING_USERNAME"], mlflow_server["MLFLOW_TRACKING_PASSWORD"]),
        headers={"Host": host},
        timeout=30,
    )
    assert response.status_code == status
