"""The `compose` stage."""

from kfp.dsl import Artifact, Input, Model, Output

from plaudit.kubeflow import component


@component
def compose(
    job: str, extractor: Input[Artifact], polarity: Input[Artifact], out: Output[Model]
) -> None:
    """Join an extractor and a polarity model into an analyzer."""
    from plaudit.kubeflow import run_stage

    run_stage("compose", job, extractor=extractor, polarity=polarity, out=out)
