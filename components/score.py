"""The step that analyses one shard."""

from kfp.dsl import Dataset, Input, Output

from plaudit.kubeflow import component


@component
def score(shard: str, model: str, files: Input[Dataset], scored: Output[Dataset]) -> None:
    """Analyse a shard with one version of a model."""
    from plaudit.kubeflow import score_shard

    score_shard(shard, model, files, scored)
