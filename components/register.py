"""The `register` stage."""

from kfp.dsl import Artifact, Input, Output

from plaudit.kubeflow import component


@component
def register(
    job: str,
    model: Input[Artifact],
    evaluation: Input[Artifact],
    data: Input[Artifact],
    out: Output[Artifact],
) -> str:
    """Log a model to MLflow, add it to the registry, and return its name."""
    from plaudit.kubeflow import run_stage

    return run_stage("register", job, model=model, evaluation=evaluation, data=data, out=out)
