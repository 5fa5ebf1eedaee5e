"""The step that splits a file of reviews into shards."""

from kfp.dsl import Dataset, Output

from plaudit.kubeflow import component


@component
def shard(
    reviews: str,
    output: str,
    rows_per_shard: int,
    text_column: str,
    run_id: str,
    files: Output[Dataset],
) -> list[str]:
    """Split the reviews into shards, and return a JSON description of each."""
    from plaudit.kubeflow import write_shards

    return write_shards(reviews, output, rows_per_shard, text_column, run_id, files)
