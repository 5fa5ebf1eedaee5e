"""The `champion` alias, and the log of decisions about it.

An alias has no history, so each decision is a run in a separate experiment. The run is created
before the alias moves and terminated afterwards. A run that a failed command left open counts only
if the alias did move. A move that has no run was manual, and is logged with the next decision.
"""

import getpass
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

from mlflow.entities import Run, ViewType
from mlflow.entities.model_registry import ModelVersion

from plaudit.errors import PlauditError
from plaudit.tracking.environment import override_environment, use_short_timeouts
from plaudit.tracking.locks import lock_model
from plaudit.tracking.registry import DownloadedVersion, download_version
from plaudit.tracking.store import (
    NOT_FOUND,
    Store,
    find_registered_model,
    open_store,
    store_exists,
    suppress_error_codes,
)

ALIAS = "champion"
_EXPERIMENT = "plaudit-promotions"
_PREVIOUS_BUNDLE_TAG = "previous_bundle_hash"


@dataclass(frozen=True)
class Decision:
    """One log entry: the `action` on `version`, while `previous` was the champion."""

    action: Literal["promoted", "refused", "rolled back", "moved by hand"]
    version: str | None
    previous: str | None
    reason: str = ""
    time: str = ""
    user: str = ""
    scores: dict[str, float] = field(default_factory=dict)


class Champions:
    """Reads and changes the champion of the registered model `name`."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._client, self._name = store, store.client, name
        model = find_registered_model(store.client, name)
        if model is None:
            raise PlauditError(
                f"The registry has no model {name!r}. Check the name and MLFLOW_TRACKING_URI, "
                "or register one with `dvc repro` or `plaudit train --register`."
            )
        # A model that is deleted and recreated reuses version numbers, so it gets a new log.
        self._key = f"{name}@{model.creation_timestamp}"

    def get_current_version(self) -> str | None:
        """Return the number of the version that has the alias, or None."""
        version = self._client.get_registered_model(self._name).aliases.get(ALIAS)
        return None if version is None else str(version)

    def read_history(self) -> list[Decision]:
        """Return the decisions that took effect, oldest first, including a manual move."""
        champion = self.get_current_version()
        recorded = [
            _parse_decision(run) for run in self._read_runs() if _took_effect(run, champion)
        ]
        return recorded + _find_manual_move(recorded, champion)

    def is_rolled_back(self, version: str, bundle_hash: str) -> bool:
        """Return whether a rollback, or a manual move, ended this model's last time as champion.

        `bundle_hash` identifies a model that was deleted and registered under a new number.
        """
        versions = _find_rolled_back_versions(self.read_history())
        return version in versions or any(
            run.data.tags.get(_PREVIOUS_BUNDLE_TAG) == bundle_hash
            and _parse_decision(run).previous in versions
            for run in self._read_runs()
        )

    def apply_decision(self, decision: Decision, comparison: str) -> bool:
        """Apply and log `decision`. Return False if `decision.previous` is not the champion."""
        with lock_model(self._client, self._name) as verify_lock:
            if self.get_current_version() != decision.previous:
                return False
            try:
                self._client.set_terminated(self._apply_decision(decision, verify_lock, comparison))
            except BaseException:
                with suppress(Exception), use_short_timeouts():
                    verify_lock()  # without the lock, an open run could be another command's
                    self._close_runs(self._read_runs(), self.get_current_version())
                raise
        return True

    def close_interrupted_runs(self) -> None:
        """Terminate the runs that a killed or disconnected command left open."""
        if any(map(_is_open, self._read_runs())):
            with lock_model(self._client, self._name):
                self._close_runs(self._read_runs(), self.get_current_version())

    def roll_back(self) -> Decision:
        """Restore the previous champion or, after an interrupted rollback, complete that one."""
        with lock_model(self._client, self._name) as verify_lock:
            if run := self._find_unfinished_rollback():
                decision, run_id = _parse_decision(run), run.info.run_id
            else:
                decision = self._choose_rollback()
                run_id = self._apply_decision(decision, verify_lock, "")
        # This request is last, so that a retry after any failure cannot roll back twice.
        self._client.set_terminated(run_id)
        return decision

    def _find_unfinished_rollback(self) -> Run | None:
        """Return the last run if it is an open rollback that has moved the alias."""
        for run in self._read_runs()[-1:]:
            decision = _parse_decision(run)
            if _is_open(run) and decision.action == "rolled back":
                return run if decision.version == self.get_current_version() else None
        return None

    def _choose_rollback(self) -> Decision:
        """Select the latest former champion that still exists and was not rolled back."""
        history = self.read_history()
        *former, champion = _build_champion_stack(history) or [None]
        rolled_back_versions = _find_rolled_back_versions(history)
        reason = ""
        for version in filter(None, reversed(former)):
            if not self._find_version(version):
                reason += f"Version {version} has been deleted. "
            elif rolled_back_versions.get(version) == "rolled back":
                reason += f"Version {version} was rolled back before. "
            elif version != champion:
                return Decision("rolled back", version, champion, reason.strip())
        raise PlauditError(
            f"{reason}{self._name} has no earlier champion, so there is none to restore."
        )

    def _find_version(self, version: str) -> ModelVersion | None:
        with suppress_error_codes(NOT_FOUND):
            return self._client.get_model_version(self._name, version)
        return None

    def _apply_decision(
        self, decision: Decision, verify_lock: Callable[[], None], comparison: str
    ) -> str:
        """Record the decision, then move the alias. Return the id of the still open run."""
        champion, runs = self.get_current_version(), self._read_runs()
        self._close_runs(runs, champion)
        recorded = [_parse_decision(run) for run in runs if _took_effect(run, champion)]
        sequences = count(max(map(_get_sequence, runs), default=-1) + 1)
        for move in _find_manual_move(recorded, champion):
            self._client.set_terminated(self._create_run(next(sequences), move, ""))
        now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        decision = replace(decision, time=now, user=_find_user())
        verify_lock()
        run_id = self._create_run(next(sequences), decision, comparison)
        if decision.action != "refused":
            verify_lock()
            self._client.set_registered_model_alias(self._name, ALIAS, str(decision.version))
        return run_id

    def _close_runs(self, runs: Sequence[Run], champion: str | None) -> None:
        for run in filter(_is_open, runs):
            status = "FINISHED" if _took_effect(run, champion) else "FAILED"
            self._client.set_terminated(run.info.run_id, status)

    def _read_runs(self) -> list[Run]:
        """Return the model's decision runs in sequence, without duplicates."""
        experiment = self._client.get_experiment_by_name(_EXPERIMENT)
        runs: list[Run] = []
        token = None
        while experiment and token != "":
            page = self._client.search_runs(
                [experiment.experiment_id],
                f"tags.registered_model = '{self._key}'",
                ViewType.ALL,
                page_token=token,
            )
            runs += page
            token = page.token or ""
        # A request that a proxy or the client retried can create a run twice. Keep the newest.
        newest = {(_get_sequence(run), run.data.tags["decision"]): run for run in reversed(runs)}
        return sorted(newest.values(), key=_get_sequence)

    def _create_run(self, sequence: int, decision: Decision, comparison: str) -> str:
        tags = {
            "registered_model": self._key,
            "sequence": str(sequence),
            "decision": json.dumps(asdict(decision)),
            "mlflow.note.content": decision.reason + (comparison and f"\n\n```\n{comparison}\n```"),
            "mlflow.user": decision.user,
        }
        previous = self._find_version(decision.previous) if decision.previous else None
        if previous and "bundle_hash" in previous.tags:
            tags[_PREVIOUS_BUNDLE_TAG] = previous.tags["bundle_hash"]
        run_name = f"{self._name} {decision.version or 'no version'}: {decision.action}"
        run = self._client.create_run(
            self._store.get_or_create_experiment(_EXPERIMENT), tags=tags, run_name=run_name
        )
        return str(run.info.run_id)


def download_champion(name: str, output_directory: Path) -> DownloadedVersion | None:
    """Download the champion of `name`. Return None if it has none, or no registry exists yet."""
    if not store_exists():
        return None
    with open_store() as store:
        # Without retries, an unresponsive server delays training by one timeout.
        with override_environment(MLFLOW_HTTP_REQUEST_MAX_RETRIES="0"):
            model = find_registered_model(store.client, name)
        if model is None or ALIAS not in model.aliases:
            return None
        return download_version(store.client, name, str(model.aliases[ALIAS]), output_directory)


def _find_rolled_back_versions(history: Sequence[Decision]) -> dict[str | None, str]:
    """Map each version that lost the alias outside the gate, and has not regained it, to how."""
    actions: dict[str | None, str] = {}
    for decision in history:
        if decision.action != "refused":
            actions.pop(decision.version, None)
        if decision.action in ("rolled back", "moved by hand"):
            actions[decision.previous] = decision.action
    return actions


def _build_champion_stack(history: Sequence[Decision]) -> list[str | None]:
    """Return the stack of champions, with the current one last. A rollback pops the stack."""
    stack: list[str | None] = []
    for decision in history:
        if decision.action == "rolled back":
            while stack and stack[-1] != decision.version:
                stack.pop()
        elif decision.action != "refused":
            # Drop None entries: a rollback never restores the state of having no champion.
            stack = [*filter(None, stack), decision.version]
    return stack


def _find_manual_move(recorded: Sequence[Decision], champion: str | None) -> list[Decision]:
    """Return a manual move if the alias is not where the `recorded` decisions left it."""
    expected = [None, *_build_champion_stack(recorded)][-1]
    return [] if champion == expected else [Decision("moved by hand", champion, expected)]


def _parse_decision(run: Run) -> Decision:
    return Decision(**json.loads(run.data.tags["decision"]))


def _get_sequence(run: Run) -> int:
    return int(run.data.tags["sequence"])


def _is_open(run: Run) -> bool:
    return bool(run.info.status == "RUNNING")


def _took_effect(run: Run, champion: str | None) -> bool:
    """Return whether the run's decision was applied. For an open run, the alias shows that."""
    if _is_open(run):
        decision = _parse_decision(run)
        return decision.action == "refused" or champion != decision.previous
    return bool(run.info.status == "FINISHED")


def _find_user() -> str:
    try:
        return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()
    except KeyError, OSError:  # a container's arbitrary user id has no name
        return ""
