"""The default analyzer: one starter model for each language, trained on first use."""

import logging
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

from filelock import FileLock

from plaudit import __version__
from plaudit.bundle.manifest import MANIFEST_FILE, Bundle
from plaudit.config.extras import require_extra
from plaudit.config.installation import list_packaged_files
from plaudit.errors import PlauditError
from plaudit.inference.analyzer import Analyzer, ModelUnavailableError, load_predictor
from plaudit.inference.predictor import Predictor
from plaudit.io.files import get_cache_directory, hash_file
from plaudit.text.languages import detect_review_language, get_language_profile, is_foreign

log = logging.getLogger(__name__)


class StarterAnalyzer(Analyzer):
    """Routes each text to the starter model of its language.

    `project_bundle` replaces the starter of its language, and makes that language the default.
    Without `train_on_demand`, only the default language's model is trained, and a row that needs
    another untrained model fails.
    """

    def __init__(self, project_bundle: Bundle | None, *, train_on_demand: bool = True) -> None:
        self._default_language = project_bundle.manifest.language if project_bundle else "en"
        self._predictors: dict[str, Predictor] = {}
        if project_bundle:
            self._predictors[self._default_language] = load_predictor(project_bundle)
        self._train_on_demand = train_on_demand
        self._locate_starter = cache(locate_starter)  # it hashes the training data
        self._lock = threading.Lock()

    def choose_language(self, text: str) -> str:
        if self._default_language != "en" and not is_foreign(text, self._default_language):
            return self._default_language
        return detect_review_language(text)

    def choose_predictor(self, text: str) -> Predictor:
        language = self.choose_language(text)
        if language in self._predictors:  # without the lock, which another thread may hold for long
            return self._predictors[language]
        may_train = self._train_on_demand or language == self._default_language
        if not may_train and not (self._locate_starter(language) / MANIFEST_FILE).exists():
            raise ModelUnavailableError(
                "The starter model for this text's language is not trained yet. Run `plaudit "
                "analyze` on the text once on the server's machine, then resend the request. "
                "The server needs no restart."
            )
        with self._lock:
            if language not in self._predictors:
                self._predictors[language] = load_predictor(open_starter(language))
            return self._predictors[language]


def locate_starter(language: str) -> Path:
    """Return the cache directory of the starter model for `language`, which may not exist yet."""
    checksum = hash_file(find_starter_data(language))
    return get_cache_directory() / "starter" / f"{language}-{__version__}-{checksum[:12]}"


def open_starter(language: str) -> Bundle:
    """Open the cached starter model for `language`, training it first if it is missing."""
    directory = locate_starter(language)
    if not (directory / MANIFEST_FILE).exists():
        try:
            require_extra("train")
        except PlauditError as error:
            raise PlauditError(
                f"The starter model must be trained, unless you pass --model. {error}"
            ) from None
        directory.parent.mkdir(parents=True, exist_ok=True)
        log.warning(
            "The %s starter model is trained once, on this machine. That takes 5 to 15 minutes "
            "on two cores. It is cached in %s.",
            get_language_profile(language).name,
            directory,
        )
        with FileLock(f"{directory}.lock"):
            if not (directory / MANIFEST_FILE).exists():  # another process may have trained it
                _train_starter(find_starter_data(language), directory)
    try:
        return Bundle.open(directory)
    except PlauditError as error:
        raise PlauditError(f"{error} For this starter model, delete {directory}.") from None


def find_starter_data(language: str) -> Path:
    """Return the path of the packaged training data for `language`."""
    if path := list_packaged_files().get(get_language_profile(language).starter_file):
        return path
    raise PlauditError(f"This installation has no starter data for {language!r}. Pass --model.")


def _train_starter(data_path: Path, directory: Path) -> None:
    """Run `plaudit train` in a subprocess, so that this process never loads PyTorch."""
    command = [sys.executable, "-P", "-m", "plaudit", "train", str(data_path), "--model=onepass"]
    process = subprocess.run([*command, f"--out={directory}"], stdin=subprocess.DEVNULL, stdout=2)
    if process.returncode:
        raise PlauditError(
            "The starter model could not be trained. Fix the error above and retry, "
            "or pass --model."
        )
