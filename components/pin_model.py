"""The first step of scoring. It is never cached."""

from plaudit.kubeflow import component


@component
def pin_model(model: str) -> str:
    """Resolve an alias to a version, so that a promotion during the run cannot mix two models."""
    from plaudit.kubeflow import resolve_model_uri

    return resolve_model_uri(model)
