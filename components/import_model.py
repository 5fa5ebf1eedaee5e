"""The `import-model` stage."""

from kfp.dsl import Artifact, Input, Model, Output

from plaudit.kubeflow import component


@component
def import_model(job: str, data: Input[Artifact], out: Output[Model]) -> None:
    """Copy the model that an entry continues from, if it has a `from`."""
    from plaudit.kubeflow import run_stage

    run_stage("import-model", job, data=data, out=out)
