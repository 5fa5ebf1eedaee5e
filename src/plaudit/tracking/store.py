"""The MLflow store: the one that MLFLOW_TRACKING_URI names, or else the project's SQLite file."""

import logging
import os
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

import mlflow
from filelock import FileLock
from mlflow.entities.model_registry import RegisteredModel
from mlflow.exceptions import MlflowException

from plaudit.config.credentials import redact_credentials
from plaudit.config.project import Project
from plaudit.errors import PlauditError
from plaudit.tracking.environment import override_environment

NOT_FOUND = "RESOURCE_DOES_NOT_EXIST"
ALREADY_EXISTS = "RESOURCE_ALREADY_EXISTS"
_SQLITE_PREFIX = "sqlite:///"
# MLflow does not wrap the exceptions of these libraries.
_S3_LIBRARIES = ("boto3", "botocore")
_STORE_LIBRARIES = ("requests", "sqlalchemy", "urllib3")


@dataclass(frozen=True)
class Store:
    """An open MLflow store. `database` is its SQLite file, or None for a server."""

    client: mlflow.MlflowClient
    database: Path | None

    def get_or_create_experiment(self, name: str) -> str:
        """Return the id of the experiment `name`, which is created or restored if necessary."""
        if experiment := self.client.get_experiment_by_name(name):
            if experiment.lifecycle_stage == "deleted":
                self.client.restore_experiment(experiment.experiment_id)
            return str(experiment.experiment_id)
        # By default, a SQLite store's artifacts would be under the working directory.
        artifact_uri = self.database.with_name("mlruns").as_uri() if self.database else None
        with suppress_error_codes(ALREADY_EXISTS):
            return self.client.create_experiment(name, artifact_uri)
        return self.get_or_create_experiment(name)


@contextmanager
def suppress_error_codes(*error_codes: str) -> Iterator[None]:
    """Suppress an `MlflowException` that has one of `error_codes`."""
    try:
        yield
    except MlflowException as error:
        if error.error_code not in error_codes:
            raise


def find_registered_model(client: mlflow.MlflowClient, name: str) -> RegisteredModel | None:
    """Return the registered model `name`, or None if it does not exist."""
    with suppress_error_codes(NOT_FOUND):
        return client.get_registered_model(name)
    return None


def get_tracking_uri() -> str:
    """Return MLFLOW_TRACKING_URI or else the URI of the project's mlflow.db."""
    project = Project.find()
    uri = os.environ.get("MLFLOW_TRACKING_URI") or _format_sqlite_uri(project.root / "mlflow.db")
    if "://" not in uri and not uri.startswith(("/", ".", "file:", "databricks")):
        raise PlauditError(
            "MLFLOW_TRACKING_URI has no scheme. Add http:// or https:// before the host name."
        )
    database = _parse_database_path(uri)
    if database and (workspace_database := project.resolve_workspace_path(database)) != database:
        return _format_sqlite_uri(workspace_database)
    return uri


def store_exists() -> bool:
    """Return False if the store is a SQLite file that has not been created yet."""
    database = _parse_database_path(get_tracking_uri())
    return database is None or database.exists()


def _parse_database_path(uri: str) -> Path | None:
    return (
        Path(unquote(uri.removeprefix(_SQLITE_PREFIX))).absolute()
        if uri.startswith(_SQLITE_PREFIX)
        else None
    )


@contextmanager
def open_store(*, create: bool = False) -> Iterator[Store]:
    """Connect MLflow to the store for the block, and convert its errors to `PlauditError`.

    `create` allows creating a SQLite store that does not exist.
    """
    uri = get_tracking_uri()
    database = _parse_database_path(uri)
    if database and not create and not database.exists():
        raise PlauditError(
            f"There is no registry at {database}. Run this inside a project that has "
            "registered a model, or set MLFLOW_TRACKING_URI."
        )
    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("mlflow", "urllib3")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", category=UserWarning, module="mlflow")
        if not os.environ.get("MLFLOW_TRACKING_URI"):
            mlflow.set_tracking_uri(uri)
            stack.callback(mlflow.set_tracking_uri, None)  # type: ignore[arg-type]
        elif uri != os.environ["MLFLOW_TRACKING_URI"]:
            stack.enter_context(override_environment(MLFLOW_TRACKING_URI=uri))
        try:
            yield Store(_create_client(database), database)
        except Exception as error:
            if message := _describe_error(error, str(database or redact_credentials(uri))):
                raise PlauditError(message) from None
            raise


def _create_client(database: Path | None) -> mlflow.MlflowClient:
    """Return a client for MLflow's current URI, first creating its SQLite `database` if needed."""
    if database is None:
        return mlflow.MlflowClient()
    with FileLock(f"{database}.lock"):  # concurrent schema creation would fail
        if not database.exists():
            _create_database(database)
        client = mlflow.MlflowClient()
        client.search_registered_models(max_results=1)  # opens the registry under the lock
    return client


def _create_database(database: Path) -> None:
    """Create the database atomically, as MLflow cannot open a partially created one."""
    with tempfile.TemporaryDirectory(prefix=f"{database.name}.", dir=database.parent) as directory:
        temporary_path = Path(directory, database.name)
        uri = _format_sqlite_uri(temporary_path)
        mlflow.MlflowClient(uri, uri).search_registered_models(max_results=1)
        temporary_path.rename(database)


def _format_sqlite_uri(database: Path) -> str:
    return _SQLITE_PREFIX + quote(database.as_posix(), safe="/:")


def _describe_error(error: Exception, store_uri: str) -> str | None:
    """Return a message with a hint for an error of MLflow or S3, or None for any other error."""
    library, cause = type(error).__module__.partition(".")[0], _redact_message(str(error))
    if library in _S3_LIBRARIES:
        return f"MLflow's artifacts in S3 failed ({cause}). Check the S3 endpoint and credentials."
    if not isinstance(error, MlflowException) and library not in _STORE_LIBRARIES:
        return None
    subject = f"MLflow at {store_uri}"
    if getattr(error, "error_code", None) in (NOT_FOUND, "INVALID_PARAMETER_VALUE"):
        return f"{subject}: {cause.rstrip('.')}. Check the model's name, version and alias."
    if re.search(r"\b40[13]\b(?![\d/.])|PERMISSION_DENIED|UNAUTHENTICATED", cause):
        return (
            f"{subject} rejected the request. Check MLFLOW_TRACKING_USERNAME and "
            "MLFLOW_TRACKING_PASSWORD, and that the server allows this host name."
        )
    if "mlflow-artifacts" in cause:
        return f"{subject} could not transfer an artifact. Check its S3 store and credentials."
    if "Max retries exceeded" in cause and "SSLError" not in cause:
        return f"{subject} did not respond. Check the URI, the server and its database."
    return f"{subject} failed ({cause:.300}). Check the URI and that the server is running."


def _redact_message(message: str) -> str:
    """Remove the credentials of each URI in `message`, and each query string."""
    message = re.sub(r"://\S+", lambda match: redact_credentials(match[0]), message)
    return re.sub(r"\?\S+=\S+", "", message)
