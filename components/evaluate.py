"""The `evaluate` stage."""

from kfp.dsl import HTML, Artifact, ClassificationMetrics, Input, Metrics, Output

from plaudit.kubeflow import component


@component
def evaluate(
    job: str,
    model: Input[Artifact],
    data: Input[Artifact],
    out: Output[Artifact],
    scores: Output[Metrics],
    confusion: Output[ClassificationMetrics],
    page: Output[HTML],
) -> None:
    """Score a model on its data set's test split."""
    from plaudit.kubeflow import run_stage

    run_stage(
        "evaluate",
        job,
        model=model,
        data=data,
        out=out,
        scores=scores,
        confusion=confusion,
        page=page,
    )
