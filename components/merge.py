"""The step that joins the shards' results into one file."""

from kfp.dsl import Dataset, Input, Metrics, Output

from plaudit.kubeflow import component


@component
def merge(
    shards: list[str],
    model: str,
    output: str,
    scored: Input[list[Dataset]],
    results: Output[Dataset],
    statuses: Output[Metrics],
) -> None:
    """Join the results in input order."""
    from plaudit.kubeflow import merge_shards

    statuses.metadata.update(merge_shards(shards, output, scored, results))
    results.metadata["model"] = model
