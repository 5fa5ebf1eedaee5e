"""The served model, and its replacement when a registry alias moves."""

import gc
import logging
import math
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plaudit.api import load, open_project_starter
from plaudit.config.extras import require_extra
from plaudit.data.results import Result
from plaudit.errors import PlauditError
from plaudit.evaluation.gate import ModelInterface
from plaudit.inference.analyzer import Analyzer
from plaudit.inference.starter import StarterAnalyzer

if TYPE_CHECKING:
    from plaudit.tracking.registry import PinnedVersion

log = logging.getLogger(__name__)

RETRY_SECONDS = 60.0
"""The delay before a version that failed to load is retried. Each attempt downloads it."""
_POLL_JOIN_TIMEOUT_SECONDS = 5
_ALIAS_URI = re.compile(r"models:/[^@/]+(@.+|/latest)")
_VERSION_URI = re.compile(r"models:/([^@/]+)/(\d+)")
_WARMUP_INPUTS = {"en": ("The soup was cold.", "soup"), "zh": ("汤是凉的。", "汤")}


@dataclass(frozen=True)
class ServedModel:
    """A loaded model and its path or URI, which is empty for the starter."""

    analyzer: Analyzer
    uri: str = ""

    @property
    def interface(self) -> ModelInterface:
        """The task and language that clients of this model depend on."""
        return ModelInterface.from_manifest(self.analyzer.manifest)

    def describe(self, results: Sequence[Result] = ()) -> dict[str, str]:
        """Return the `model` field of a response. The starter may have used several models."""
        default = self.analyzer.choose_predictor("")
        names = sorted({result["model"] for result in results if "model" in result})
        description = {"name": "+".join(names) or default.name, "task": default.manifest.task}
        if match := _VERSION_URI.fullmatch(self.uri):
            description |= {"registered_as": match[1], "version": match[2]}
        return description


class ModelManager:
    """Holds the `current` model. A swap is one assignment, after the new model's warm-up."""

    def __init__(self, model: str | None) -> None:
        self.error: str | None = None
        """Why the current model may differ from the alias's target."""
        self.swap_count = 0
        self._alias_uri = model if model and _ALIAS_URI.fullmatch(model) else None
        self._failed_version: PinnedVersion | None = None
        self._retry_time = 0.0
        self._version = _resolve_alias(self._alias_uri) if self._alias_uri else None
        self.current = _load_model(self._version.uri if self._version else model)

    @contextmanager
    def poll_alias(self, interval_seconds: float) -> Iterator[None]:
        """Call `refresh` in a background thread until the block ends, if an alias is served."""
        stop_event = threading.Event()

        def poll() -> None:
            while self._alias_uri and not stop_event.wait(interval_seconds):
                self.refresh()

        thread = threading.Thread(target=poll, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop_event.set()
            thread.join(_POLL_JOIN_TIMEOUT_SECONDS)

    def refresh(self) -> None:
        """Load the alias's current target. On failure, keep the current model and set `error`."""
        try:
            version = _resolve_alias(str(self._alias_uri))
        except Exception as error:
            self._failed_version = None
            self._record_error(f"{self._alias_uri} cannot be resolved.", error)
            return
        if version == self._failed_version and time.monotonic() < self._retry_time:
            return
        uri = version.uri
        if version != self._version:
            gc.collect()  # frees earlier models, which reference cycles keep alive
            try:
                candidate = _load_model(uri)
            except Exception as error:
                self._failed_version, self._retry_time = version, time.monotonic() + RETRY_SECONDS
                self._record_error(f"{uri} cannot be loaded.", error)
                return
            # A rollback may return to a version without opinions, which are optional fields.
            required_interface = ModelInterface(
                self.current.interface.task, self.current.interface.language
            )
            if mismatch := candidate.interface.describe_mismatch(required_interface):
                # A version's interface never changes, so it is not retried.
                self._failed_version, self._retry_time = version, math.inf
                message = f"Its {mismatch}. Move the alias back, or restart the server."
                self._record_error(f"{uri} is incompatible.", PlauditError(message))
                return
            self.current, self._version = candidate, version
            self.swap_count += 1
            log.info("Now serving %s (%s).", uri, candidate.describe()["name"])
        elif self.error:
            log.info("%s is up to date again.", uri)
        self.error = self._failed_version = None

    def _record_error(self, summary: str, error: Exception) -> None:
        """Set `error`, and log it unless the previous one had the same `summary`."""
        cause = error if isinstance(error, PlauditError) else f"{error!r:.300}"
        if not (self.error or "").startswith(summary):
            log.warning("%s %s Still serving %s.", summary, cause, self.current.uri)
        self.error = f"{summary} {cause}"


def _resolve_alias(alias_uri: str) -> PinnedVersion:
    require_extra("mlflow")
    from plaudit.tracking.registry import resolve_model_version

    return resolve_model_version(alias_uri)


def _load_model(model: str | None) -> ServedModel:
    """Load `model` and analyse one text, which verifies it and warms it up."""
    if model is None:  # training takes minutes, so no request may trigger it
        analyzer: Analyzer = StarterAnalyzer(open_project_starter(), train_on_demand=False)
    else:
        analyzer = load(model)
    text, term = _WARMUP_INPUTS.get(analyzer.manifest.language, _WARMUP_INPUTS["en"])
    row = {"text": text, "aspects": [term] if analyzer.manifest.task == "polarity" else None}
    if error := analyzer.analyze([row])[0].get("error"):
        raise PlauditError(f"{model or 'The starter model'} fails on the warm-up text: {error}")
    return ServedModel(analyzer, model or "")
