"""Keep the credentials in URLs out of messages and records."""

import re

from plaudit.errors import PlauditError


def redact_credentials(text: str) -> str:
    """Return `text` without the user name, password and query of a URL in it."""
    return re.sub(r"(?<=://)[^/:]*(:[^?]*|:[^/]*)?@|\?.*", "", text) if "://" in text else text


def has_credentials(text: str) -> bool:
    """Return whether `text` is a URL with credentials or a query."""
    url = re.sub(r"(?<=ssh://)[\w.-]+@", "", text)  # an SSH user such as git@ is no secret
    return redact_credentials(url) != url


def reject_credentials(assignment: str) -> None:
    """Raise if a `--set` value has credentials, because bundles and runs store those values."""
    if has_credentials(assignment):
        raise PlauditError(
            f"--set {redact_credentials(assignment)}: the address has credentials or a query, "
            "which all who see the run could read. Remove them."
        )
