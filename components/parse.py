"""The `parse` stage."""

from kfp.dsl import Artifact, Dataset, Input, Output

from plaudit.kubeflow import component


@component
def parse(job: str, data: Input[Artifact], out: Output[Dataset]) -> None:
    """Add dependency trees to a data set, if a model of the run reads them."""
    from plaudit.kubeflow import run_stage

    run_stage("parse", job, data=data, out=out)
