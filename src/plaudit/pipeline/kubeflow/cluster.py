"""Submit a compiled pipeline to a Kubeflow cluster."""

import io
import logging
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from datetime import UTC, datetime
from multiprocessing import TimeoutError as PoolTimeoutError
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import kfp
from kfp.components import load_component_from_file
from kfp_server_api import ApiException
from urllib3.exceptions import HTTPError

from plaudit.config.credentials import redact_credentials
from plaudit.config.installation import list_packaged_files
from plaudit.config.settings import Params
from plaudit.errors import PlauditError
from plaudit.io.files import hash_file
from plaudit.pipeline.dependencies import list_sources
from plaudit.pipeline.kubeflow.plan import RunForm, select_jobs

TIMEOUT_SECONDS = 60


def check_training_sources(params: Params, form: RunForm, root: Path) -> None:
    """Raise if the run reads a local file that a pod would lack, or have another version of."""
    if form.repository:
        return
    if form.params:  # the run's first step checks the sources that those settings name
        paths = [path for path in (form.data, form.params) if path]
    else:
        params, jobs = select_jobs(params, form)
        paths = [source.path for job in jobs for source in list_sources(params, job)]
    for path in paths:
        if not _is_readable_in_pod(path, root) or (path == form.params and "://" not in path):
            raise PlauditError(
                f"The cluster cannot read {path}. Put it in S3 and give its s3:// location, "
                "or push the project and add --set repository=ADDRESS."
            )


def check_scoring_locations(reviews: str | None, output: str | None, root: Path) -> None:
    """Raise if a pod could not read `reviews` or write `output`."""
    if reviews and not _is_readable_in_pod(reviews, root):
        raise PlauditError(
            f"The cluster cannot read {reviews}. Put it in S3 and give its s3:// location."
        )
    if output and not output.startswith("s3://"):
        raise PlauditError(
            f"The cluster cannot write to {redact_credentials(output)}. Give an s3:// location."
        )


def _is_readable_in_pod(path: str, root: Path) -> bool:
    """Return whether `path` is a URI, or an unchanged copy of a file in the package."""
    if packaged_path := list_packaged_files().get(path):
        return not (root / path).exists() or hash_file(root / path) == hash_file(packaged_path)
    return "://" in path


def submit_run(path: Path, arguments: Mapping[str, Any], host: str, namespace: str | None) -> str:
    """Upload the compiled pipeline at `path`, start a run, and return the URL of the run's page."""
    try:
        # KFP's client has no timeout. The pool's daemon thread can be abandoned.
        with _suppress_output(), ThreadPool(1) as pool:
            result = pool.apply_async(_start_run, (path, arguments, host, namespace))
            run_id = result.get(TIMEOUT_SECONDS)
    except (ApiException, HTTPError, PoolTimeoutError, TimeoutError, ValueError) as error:
        cause = f"status {error.status}" if isinstance(error, ApiException) else "no healthy answer"
        raise PlauditError(
            f"Kubeflow at {redact_credentials(host)} did not take the run ({cause}). "
            "Check --host, --namespace and KUBEFLOW_TOKEN."
        ) from None
    return f"{host.rstrip('/')}/#/runs/details/{run_id}"


def _start_run(path: Path, arguments: Mapping[str, Any], host: str, namespace: str | None) -> str:
    name = load_component_from_file(str(path)).name
    # Some backends store a version as a Kubernetes object, whose name has no space or colon.
    title = f"{name}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    token = os.environ.get("KUBEFLOW_TOKEN")
    client = kfp.Client(host=host, namespace=namespace or "kubeflow", existing_token=token)
    # Without a namespace, the pipeline and its settings are shared with all users.
    namespace = namespace or client.get_user_namespace() or None
    pipeline_id = client.get_pipeline_id(name, namespace)
    if not pipeline_id:
        pipeline_id = client.upload_pipeline(str(path), name, namespace=namespace).pipeline_id
    version = client.upload_pipeline_version(str(path), title, pipeline_id=pipeline_id)
    run = client.run_pipeline(
        client.create_experiment("plaudit", namespace=namespace).experiment_id,
        title,
        params=dict(arguments),
        pipeline_id=pipeline_id,
        version_id=version.pipeline_version_id,
    )
    # The client parses any response of status 200, such as a sign-in page, as an empty object.
    if not run.run_id:
        raise ValueError("the response has no run id")
    return str(run.run_id)


@contextmanager
def _suppress_output() -> Iterator[None]:
    """Silence KFP's client, which prints links, warnings and a traceback for each retry."""
    logging.disable()
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
