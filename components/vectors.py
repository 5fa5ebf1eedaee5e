"""The `vectors` stage."""

from kfp.dsl import Artifact, Output

from plaudit.kubeflow import component


@component
def vectors(job: str, out: Output[Artifact]) -> None:
    """Import pretrained word vectors from a file or a spaCy pipeline."""
    from plaudit.kubeflow import run_stage

    run_stage("vectors", job, out=out)
