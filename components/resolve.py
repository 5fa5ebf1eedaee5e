"""The first step of training. It is never cached."""

from typing import NamedTuple

from plaudit.kubeflow import component


@component
def resolve(
    experiments: str,
    data: str,
    params: str,
    repository: str,
    revision: str,
    promote: str,
    compiled_params: str,
) -> NamedTuple(
    "Plan",
    [
        ("datasets", list[str]),
        ("corpora", list[str]),
        ("vectors", list[str]),
        ("experiments", list[str]),
        ("analyzers", list[str]),
        ("students", list[str]),
        ("promotion", str),
    ],
):
    """Validate the settings, pin the data to a commit or a hash, and list the jobs of each loop."""
    from plaudit.kubeflow import plan_run

    return plan_run(
        compiled_params,
        experiments=experiments,
        data=data,
        params=params,
        repository=repository,
        revision=revision,
        promote=promote,
    )
