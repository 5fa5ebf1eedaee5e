"""The one module that a project's `components/` and `pipelines/` import."""

from pathlib import Path

from kfp import dsl

from plaudit.config.settings import SECTIONS, Source
from plaudit.io.console import report_errors
from plaudit.pipeline.graph import Resources, Stage
from plaudit.pipeline.kubeflow import plan
from plaudit.pipeline.kubeflow.jobs import find_local_source
from plaudit.pipeline.kubeflow.pods import find_directory, run_promotion, run_stage
from plaudit.pipeline.kubeflow.target import Target, component
from plaudit.pipeline.stages import STAGES

__all__ = [
    "SECTIONS",
    "STAGES",
    "Resources",
    "Stage",
    "Target",
    "component",
    "delete_shards",
    "merge_shards",
    "plan_run",
    "resolve_model_uri",
    "run_promotion",
    "run_stage",
    "score_shard",
    "write_shards",
]


@report_errors()
def plan_run(compiled_params: str, **form: str) -> tuple[list[str] | str, ...]:
    """Validate a run's `form`, and return the jobs of each section and the promotion settings."""
    outputs = plan.plan_run(plan.RunForm(**form), compiled_params)
    return tuple(outputs[name] for name in (*SECTIONS, "promotion"))


@report_errors()
def resolve_model_uri(model: str) -> str:
    """Return the URI of the version that a registry alias names now."""
    from plaudit.tracking import registry

    return registry.resolve_model_uri(model)


@report_errors()
def write_shards(
    reviews: str,
    output: str,
    rows_per_shard: int,
    text_column: str,
    run_id: str,
    files: dsl.Artifact,
) -> list[str]:
    """Split `reviews` into shards, and return a JSON description of each."""
    from plaudit.pipeline.steps import shard

    source = find_local_source(Source(path=reviews, text_column=text_column or None))
    shards = shard.write_shards(source, rows_per_shard, output, Path(files.path), run_id)
    return [shard.model_dump_json(exclude_defaults=True) for shard in shards]


@report_errors()
def score_shard(description: str, model: str, files: dsl.Artifact, scored: dsl.Artifact) -> None:
    """Analyse the shard of a `description` with `model`, and write its results to `scored`."""
    from plaudit.pipeline.steps import score
    from plaudit.pipeline.steps.shard import Shard

    shard = Shard.model_validate_json(description)
    score.score_shard(shard, Path(files.path), model, Path(scored.path, shard.name))


@report_errors()
def merge_shards(
    descriptions: list[str], output: str, scored: list[dsl.Artifact], results: dsl.Artifact
) -> dict[str, int]:
    """Join the shards' results in input order, and return the row count of each status."""
    from plaudit.pipeline.steps import merge
    from plaudit.pipeline.steps.shard import Shard

    shards = map(Shard.model_validate_json, descriptions)
    parts = [(shard, find_directory(scored, shard.name)) for shard in shards]
    return merge.merge_shards(parts, output, Path(results.path))


@report_errors()
def delete_shards(output: str, run_id: str) -> None:
    """Delete the shards that the run `run_id` wrote beside `output`."""
    from plaudit.pipeline.steps.scoring_output import delete_run_shards

    delete_run_shards(output, run_id)
