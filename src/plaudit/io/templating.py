"""Jinja templates for HTML pages."""

from jinja2 import Environment, PackageLoader


def create_template_environment(package: str) -> Environment:
    """Return an environment that loads the templates of `package` and escapes all variables."""
    return Environment(
        loader=PackageLoader(package), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
