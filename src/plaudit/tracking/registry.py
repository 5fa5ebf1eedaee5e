"""Upload bundles to the model registry, and download them."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mlflow import MlflowClient
from mlflow.store.artifact.artifact_repo import ArtifactRepository
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from plaudit.bundle.manifest import Bundle
from plaudit.config.settings import validate_model_name
from plaudit.data.store import SUMMARY_FILE
from plaudit.errors import PlauditError
from plaudit.io.files import read_json
from plaudit.tracking import runs
from plaudit.tracking.environment import extend_transfer_timeout
from plaudit.tracking.locks import lock_model
from plaudit.tracking.packaging import BUNDLE_ARTIFACT, log_bundle
from plaudit.tracking.store import find_registered_model, open_store

log = logging.getLogger(__name__)

GATE_FILE = "gate.parquet"
TEST_TEXTS_FILE = "test_texts.txt"
_DATA_DIRECTORY = "data"
# The UI lists every tag of every version, so the other tags are only on the run.
_VERSION_TAGS = ("model", "git_commit", "bundle_hash")


@dataclass(frozen=True)
class DownloadedVersion:
    """A downloaded model version. `data_directory` holds the data files of its run."""

    number: str
    bundle: Bundle
    data_directory: Path

    def read_excluded_fingerprints(self) -> set[str]:
        """Return the fingerprints of the training and test texts, which the gate excludes."""
        path = self.data_directory / TEST_TEXTS_FILE
        test_texts = path.read_text().split() if path.exists() else []
        return self.bundle.read_training_fingerprints().union(test_texts)


@dataclass(frozen=True)
class PinnedVersion:
    """The URI of a version, and its artifact `source`, which detects a reused version number."""

    uri: str
    source: str


def register_bundle(
    bundle: Bundle,
    name: str,
    evaluation_directory: Path,
    data_directory: Path,
    extra_tags: Mapping[str, str],
) -> str:
    """Return the version of `name` that holds `bundle`. If none does, add a run and a version.

    `data_directory` is uploaded whole. It holds the data set's summary.json and the gate's files.
    """
    with open_store(create=True) as store:
        client = store.client
        if existing_version := _find_version_by_hash(client, name, bundle.hash):
            return existing_version
        dataset = runs.describe_dataset(read_json(data_directory / SUMMARY_FILE))
        tags = {**runs.get_lineage_tags(bundle), "dataset": dataset.name, **extra_tags}
        if "git_commit" not in tags:
            log.info("%s has no git commit to record. For one, commit before you train.", name)
        experiment_id = store.get_or_create_experiment(
            os.environ.get("MLFLOW_EXPERIMENT_NAME") or "plaudit"
        )
        description = runs.describe_results(bundle, evaluation_directory)
        run_name = f"{name}: {bundle.name} on {dataset.name}"[:250]
        seconds = runs.read_training_seconds(bundle)
        _log_text_uploads(bundle, data_directory)
        with runs.start_run(experiment_id, run_name, description, tags, seconds) as run_id:
            source, model_id = log_bundle(bundle, name)
            runs.log_training(client, run_id, bundle, dataset)
            runs.log_evaluation(evaluation_directory, model_id)
            client.log_artifacts(run_id, str(data_directory), _DATA_DIRECTORY)
        # The version is created last, so that it never refers to an incomplete run.
        with lock_model(client, name):
            if existing_version := _find_version_by_hash(client, name, bundle.hash):
                client.delete_run(run_id)
                return existing_version
            if not find_registered_model(client, name):
                client.create_registered_model(name)
            version_tags = {key: tags[key] for key in _VERSION_TAGS if key in tags}
            version = client.create_model_version(
                name, source, run_id, version_tags, description=description, model_id=model_id
            )
        return str(version.version)


def _log_text_uploads(bundle: Bundle, data_directory: Path) -> None:
    """Tell the user which of the files that are about to be uploaded contain review text."""
    if (data_directory / GATE_FILE).exists():
        log.info(
            "Uploading the gate split, which promotion needs, as %s/%s. "
            "Anyone who can read the registry can read the text of those reviews.",
            _DATA_DIRECTORY,
            GATE_FILE,
        )
    vocabularies = (part.read_vocabulary() for part in bundle.parts().values())
    if any(vocabulary.words and not vocabulary.hashed for vocabulary in vocabularies):
        log.warning(
            "Uploading %s, whose vocabulary from an earlier Plaudit contains training terms as "
            "plain text. A model that is trained again, without --from, stores their hashes.",
            bundle.name,
        )


def find_bundle_version(name: str, bundle: Bundle) -> str:
    """Return the number of the version of `name` that holds `bundle`, or raise if none does."""
    with open_store() as store:
        if version := _find_version_by_hash(store.client, name, bundle.hash):
            return version
    raise PlauditError(f"No version of {name} holds this model. Register it first.")


def _find_version_by_hash(client: MlflowClient, name: str, bundle_hash: str) -> str | None:
    versions = client.search_model_versions(
        f"name = '{name}' and tag.bundle_hash = '{bundle_hash}'"
    )
    return str(versions[0].version) if versions else None


def find_version(client: MlflowClient, name: str, version: int | str | None) -> str:
    """Return the number of `version` after checking that it exists, or else the newest number."""
    newest = client.search_model_versions(
        f"name = '{name}'", max_results=1, order_by=["version_number DESC"]
    )
    if not newest:
        raise PlauditError(f"{name} has no versions. Register one first.")
    return str(client.get_model_version(name, str(version or newest[0].version)).version)


def resolve_model_uri(uri: str) -> str:
    """Return the registry `uri` with its alias or `latest` replaced by a version number."""
    return resolve_model_version(uri).uri


def resolve_model_version(uri: str) -> PinnedVersion:
    """Return the version to which `models:/NAME@ALIAS` or `models:/NAME/VERSION` now refers."""
    if not (parts := re.fullmatch(r"models:/([^@/]+)([@/])(.+)", uri)):
        raise PlauditError(
            f"{uri} names no registered model. Use models:/NAME@ALIAS or models:/NAME/VERSION."
        )
    name, separator, reference = parts.groups()
    validate_model_name(name)
    with open_store() as store:
        if separator == "@":
            version = store.client.get_model_version_by_alias(name, reference)
        else:
            number = find_version(store.client, name, None if reference == "latest" else reference)
            version = store.client.get_model_version(name, number)
    return PinnedVersion(f"models:/{name}/{version.version}", str(version.source))


def download_bundle(uri: str, directory: Path) -> Path:
    """Download the bundle of the logged model `uri`, without its code, and return its path."""
    with open_store():
        repository, path = get_artifact_repository(uri), f"artifacts/{BUNDLE_ARTIFACT}"
        if not (sizes := _list_sizes(repository, path)):
            raise PlauditError(
                f"{uri} is not a Plaudit model, or its artifacts were deleted. "
                "Pass one that Plaudit registered."
            )
        with extend_transfer_timeout(sum(sizes)):
            return Path(repository.download_artifacts(path, str(directory)))


def _list_sizes(repository: ArtifactRepository, path: str) -> list[int]:
    """Return the size in bytes of each file under `path`, recursively."""
    sizes = []
    for entry in repository.list_artifacts(path):
        sizes += _list_sizes(repository, entry.path) if entry.is_dir else [entry.file_size or 0]
    return sizes


def download_version(
    client: MlflowClient, name: str, number: str, parent: Path
) -> DownloadedVersion:
    """Download the bundle and the data files of a version to the directory `parent/number`."""
    directory = parent / number
    (directory / "model").mkdir(parents=True, exist_ok=True)
    bundle = Bundle.open(download_bundle(f"models:/{name}/{number}", directory / "model"))
    run_id = client.get_model_version(name, number).run_id
    if run_id and client.list_artifacts(run_id, _DATA_DIRECTORY):
        client.download_artifacts(run_id, _DATA_DIRECTORY, str(directory))
    return DownloadedVersion(number, bundle, directory / _DATA_DIRECTORY)
