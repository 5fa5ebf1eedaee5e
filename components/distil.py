"""The `distil` stage."""

from kfp.dsl import Artifact, Input, Model, Output

from plaudit.kubeflow import component


@component
def distil(
    job: str,
    gpus: int,
    teacher: Input[Artifact],
    data: Input[Artifact],
    corpus: Input[Artifact],
    start: Input[Artifact],
    out: Output[Model],
) -> None:
    """Train a student on a data set and on its teacher's labels for corpora."""
    from plaudit.kubeflow import run_stage

    run_stage("distil", job, gpus, teacher=teacher, data=data, corpus=corpus, start=start, out=out)
