"""The `validate` stage."""

from kfp.dsl import HTML, Artifact, Dataset, Input, Output

from plaudit.kubeflow import component


@component
def validate(
    job: str, data: Input[Artifact], out: Output[Dataset], data_docs: Output[HTML]
) -> None:
    """Validate a data set. On a failure, the log names the rows."""
    from plaudit.kubeflow import run_stage

    run_stage("validate", job, data=data, out=out, data_docs=data_docs)
