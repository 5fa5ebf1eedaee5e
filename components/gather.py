"""KFP cannot pass the collected artifacts of one loop into another, so this merges them."""

from kfp.dsl import Artifact, Input, Output

from plaudit.kubeflow import component


@component
def gather(
    artifacts: Input[list[Artifact]], gathered: Output[Artifact], more: Input[list[Artifact]] = None
) -> None:
    """Copy the collected outputs of up to two stages into one directory."""
    from pathlib import Path
    from shutil import copytree

    Path(gathered.path).mkdir(parents=True, exist_ok=True)
    for artifact in [*artifacts, *(more or ())]:
        if Path(artifact.path).is_dir():
            copytree(artifact.path, gathered.path, dirs_exist_ok=True)
