"""An isolated Python environment that holds only the packages of a requirements file."""

import os
import sys
from importlib import metadata

from packaging.requirements import Requirement


def create_isolated_environment(requirements, directory):
    """Symlink `requirements` into `directory`. Return the Python command and its environment."""
    directory.mkdir()
    pending, seen = list(map(Requirement, requirements.splitlines())), set()
    while pending:
        requirement = pending.pop()
        package = metadata.distribution(requirement.name)
        assert requirement.specifier.contains(package.version, prereleases=True), requirement
        extras = {extra for extra in {"", *requirement.extras} if (package.name, extra) not in seen}
        if "" in extras:
            for name in {file.parts[0] for file in package.files} - {"..", *os.listdir(directory)}:
                (directory / name).symlink_to(package.locate_file(name))
        seen |= {(package.name, extra) for extra in extras}
        for dependency in map(Requirement, package.requires or ()):
            if any(
                not dependency.marker or dependency.marker.evaluate({"extra": extra})
                for extra in extras
            ):
                pending.append(dependency)
    return [sys.executable, "-S", "-P"], os.environ | {"PYTHONPATH": str(directory)}
