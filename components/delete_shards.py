"""The exit task of scoring, which also runs after a failure."""

from kfp.dsl import PipelineTaskFinalStatus

from plaudit.kubeflow import component


# KFP's local runner recognises an exit handler by its `status` parameter.
@component
def delete_shards(output: str, run_id: str, status: PipelineTaskFinalStatus) -> None:
    """Delete the shards that this run wrote beside `output`."""
    from plaudit.kubeflow import delete_shards as delete_run_shards

    delete_run_shards(output, run_id)
