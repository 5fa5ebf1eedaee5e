"""The `ingest` stage."""

from kfp.dsl import Dataset, Output

from plaudit.kubeflow import component


@component
def ingest(job: str, out: Output[Dataset]) -> None:
    """Read a labelled data set and assign its splits."""
    from plaudit.kubeflow import run_stage

    run_stage("ingest", job, out=out)
