"""The `embed` stage."""

from kfp.dsl import Artifact, Input, Metrics, Output

from plaudit.kubeflow import component


@component
def embed(job: str, data: Input[Artifact], out: Output[Artifact], scores: Output[Metrics]) -> None:
    """Train word2vec on a corpus."""
    from plaudit.kubeflow import run_stage

    run_stage("embed", job, data=data, out=out, scores=scores)
