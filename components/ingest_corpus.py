"""The `ingest-corpus` stage."""

from kfp.dsl import Artifact, Dataset, Input, Output

from plaudit.kubeflow import component


@component
def ingest_corpus(job: str, data: Input[Artifact], out: Output[Dataset]) -> None:
    """Read a corpus, which may be a split of one of the run's data sets."""
    from plaudit.kubeflow import run_stage

    run_stage("ingest-corpus", job, data=data, out=out)
