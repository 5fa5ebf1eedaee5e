"""The `train` stage."""

from kfp.dsl import Artifact, Input, Model, Output

from plaudit.kubeflow import component


@component
def train(
    job: str,
    gpus: int,
    data: Input[Artifact],
    vectors: Input[Artifact],
    start: Input[Artifact],
    out: Output[Model],
) -> None:
    """Train an experiment, with one process for each of `gpus`."""
    from plaudit.kubeflow import run_stage

    run_stage("train", job, gpus, data=data, vectors=vectors, start=start, out=out)
