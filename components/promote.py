"""The promotion gate. It is never cached, because the champion may have changed."""

from kfp.dsl import Input, Markdown, Model, Output

from plaudit.kubeflow import component


@component
def promote(name: str, model: Input[Model], rules: str, comparison: Output[Markdown]) -> bool:
    """Offer this run's version to the gate. A rejection does not fail the run.

    The step fails if the gate cannot decide, because someone must then provide other data.
    """
    from plaudit.kubeflow import run_promotion

    return run_promotion(name, model, rules, comparison)
