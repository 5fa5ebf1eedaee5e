"""The `tokenize` stage."""

from kfp.dsl import Artifact, Dataset, Input, Output

from plaudit.kubeflow import component


@component
def tokenize(job: str, data: Input[Artifact], out: Output[Dataset]) -> None:
    """Split a corpus into sentences of tokens."""
    from plaudit.kubeflow import run_stage

    run_stage("tokenize", job, data=data, out=out)
