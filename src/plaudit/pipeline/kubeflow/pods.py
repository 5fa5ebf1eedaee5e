"""What the components run in their pods: a step, with its artifacts and what the UI shows."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from kfp import dsl

from plaudit.config.settings import PromotionSettings
from plaudit.errors import PlauditError
from plaudit.io.console import report_errors
from plaudit.io.files import read_json
from plaudit.pipeline.graph import Job, Output
from plaudit.pipeline.kubeflow.jobs import PodJob
from plaudit.pipeline.stages import STAGES


def run_stage(stage_name: str, job: str, gpus: int | None = None, **artifacts: dsl.Artifact) -> str:
    """Run a stage for one job of the run's plan, and return the name of the job's entry.

    `artifacts` holds each input and the output `out`, under the names in the stage's definition.
    Any other HTML, Metrics or ClassificationMetrics artifact is filled for the Kubeflow UI.
    """
    stage, pod_job = STAGES[stage_name], PodJob.model_validate_json(job)
    if stage_name not in pod_job.inputs:  # the entry does not need this stage
        return pod_job.name
    tags = {"kubeflow_artifact": artifacts["model"].uri} if "model" in artifacts else {}
    if pod_job.repository:
        tags |= {"git_repository": pod_job.repository, "git_commit": pod_job.commit}
    with report_errors(), ExitStack() as stack:
        inputs = {
            name: [find_directory([artifacts[name]], path) for path in paths]
            for name, paths in pod_job.inputs[stage_name].items()
        }
        # An artifact is a part of the project's tree, so that gathering several only merges them.
        root = Path(artifacts["out"].path)
        outputs = stage.get_output_paths(pod_job.name, root)
        temporary_directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for output in stage.outputs:
            if output.name != "out":
                outputs[output.name] = temporary_directory / output.name
            # Also after a failure, when the Data Docs are needed most.
            stack.callback(_fill_ui_artifacts, output, outputs[output.name], artifacts)
        for name in artifacts.keys() - inputs.keys():
            artifacts[name].metadata["display_name"] = pod_job.name
        stage.run_job(
            Job(
                *(pod_job.name, pod_job.load_entry(), inputs, outputs, pod_job.parameters),
                gpu_count=gpus,
                tags=tags,
                resolve_source=lambda source: stack.enter_context(pod_job.fetch_source(source)),
            )
        )
    return pod_job.name


def run_promotion(name: str, model: dsl.Artifact, rules: str, comparison: dsl.Artifact) -> bool:
    """Offer the registered version that holds `model` to the gate, and return whether it passed."""
    from plaudit.bundle.manifest import Bundle
    from plaudit.pipeline.promotion import NoDecisionError, run_gate
    from plaudit.tracking.registry import find_bundle_version

    with report_errors():
        bundle = Bundle.open(find_directory([model], STAGES["train"].get_output_path(name)))
        version = find_bundle_version(name, bundle)
        try:
            result = run_gate(name, PromotionSettings.model_validate_json(rules), version)
        except NoDecisionError as error:
            _write_artifact(comparison, str(error))
            raise
    print(result.report)
    _write_artifact(comparison, result.report)
    return result.accepted


def find_directory(artifacts: Sequence[dsl.Artifact], path: Path | str) -> Path:
    """Return the directory at the relative `path`, in the first of `artifacts` that has it."""
    for artifact in artifacts:
        if Path(artifact.path, path).is_dir():
            return Path(artifact.path, path)
    raise PlauditError(f"No earlier step of this run wrote {path}. Start a new run.")


def _fill_ui_artifacts(
    output: Output, directory: Path, artifacts: Mapping[str, dsl.Artifact]
) -> None:
    for artifact in artifacts.values() if directory.exists() else ():
        if isinstance(artifact, dsl.HTML) and output.page:
            _write_artifact(artifact, (directory / output.page).read_text(encoding="utf-8"))
        elif isinstance(artifact, dsl.Metrics) and output.metrics:
            for name, value in read_json(directory / output.metrics).items():
                is_nested = isinstance(value, dict)
                nested = {f"{name}_{key}": value[key] for key in value} if is_nested else None
                artifact.metadata.update({name: value} if nested is None else nested)
        elif isinstance(artifact, dsl.ClassificationMetrics):
            confusion = read_json(directory / "report.json")["confusion"]
            artifact.log_confusion_matrix(confusion["labels"], confusion["rows"])


def _write_artifact(artifact: dsl.Artifact, text: str) -> None:
    Path(artifact.path).parent.mkdir(parents=True, exist_ok=True)
    Path(artifact.path).write_text(text, encoding="utf-8")
