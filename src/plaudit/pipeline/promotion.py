"""`plaudit promote`: score the challenger and the champion on the same reviews, and decide."""

import logging
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from plaudit.config.settings import PromotionSettings, Source, validate_model_name
from plaudit.errors import PlauditError
from plaudit.evaluation.gate import (
    MetricComparison,
    ModelInterface,
    compare_models,
    compare_retention,
    list_gold_classes,
)
from plaudit.evaluation.labelled_files import find_label_scheme, read_labelled_reviews
from plaudit.evaluation.scoring import evaluate_bundle
from plaudit.io.formatting import format_table
from plaudit.pipeline.gate_data import check_test_texts, read_gate_split, select_gate_data
from plaudit.tracking.champions import Champions, Decision
from plaudit.tracking.registry import DownloadedVersion, download_version, find_version
from plaudit.tracking.store import open_store

log = logging.getLogger(__name__)


class NoDecisionError(PlauditError):
    """A rule of the gate cannot be applied to the available data. The alias is unchanged."""

    def __init__(
        self, name: str, version: str, errors: list[str], rules: PromotionSettings
    ) -> None:
        super().__init__(
            f"The gate cannot decide on version {version} of {name}. {' '.join(errors)} "
            f"Run `plaudit promote {name} --version {version} --data FILE` with at least "
            f"{rules.min_reviews} reviews that neither model was trained or tested on. They must "
            "cover every class, with labels that were checked independently of the training data."
        )


@dataclass(frozen=True)
class GateResult:
    """Whether the version is now the champion, and the comparison as text."""

    accepted: bool
    report: str


def run_gate(
    name: str,
    rules: PromotionSettings,
    version: int | str | None = None,
    data: Source | None = None,
    *,
    allow_rolled_back: bool = False,
) -> GateResult:
    """Promote `version`, or else the newest, if it passes the gate on `data` or its gate split.

    A version that was rolled back is refused, unless `allow_rolled_back` is set because the user
    named it. Raises `NoDecisionError` if no rule fails and one cannot be applied.
    """
    validate_model_name(name)
    with open_store() as store, tempfile.TemporaryDirectory(prefix="plaudit-") as directory:
        download = partial(download_version, store.client, name, parent=Path(directory))
        champions = Champions(store, name)
        number = find_version(store.client, name, version)
        challenger = download(number)
        while (champion_number := champions.get_current_version()) != number:
            if not allow_rolled_back and champions.is_rolled_back(number, challenger.bundle.hash):
                command = f"plaudit promote {name} --version {number}"
                reason = f"It was rolled back. To offer it again, run `{command}`."
                decision, comparison = Decision("refused", number, champion_number, reason), ""
            else:
                champion = download(champion_number) if champion_number else None
                decision, comparison = _compare_versions(name, challenger, champion, data, rules)
            if champions.apply_decision(decision, comparison):
                summary = f"Version {number} of {name} is {decision.action}. {decision.reason}"
                report = f"{comparison}\n\n{summary}".strip()
                return GateResult(decision.action == "promoted", report)
            log.info("The champion changed during the comparison. Comparing with the new one.")
        champions.close_interrupted_runs()
    return GateResult(True, f"Version {number} of {name} is the champion already.")


def _compare_versions(
    name: str,
    challenger: DownloadedVersion,
    champion: DownloadedVersion | None,
    data: Source | None,
    rules: PromotionSettings,
) -> tuple[Decision, str]:
    """Return the gate's decision, and the table of metrics on which it is based."""
    previous = champion.number if champion else None
    manifest = challenger.bundle.manifest
    current_interface = ModelInterface.from_manifest((champion or challenger).bundle.manifest)
    if mismatch := ModelInterface.from_manifest(manifest).describe_mismatch(current_interface):
        reason = f"Its {mismatch} as the champion's is. Register it under another name."
        return Decision("refused", challenger.number, previous, reason), ""

    if data:
        label_scheme = find_label_scheme(champion.bundle) if champion else {}
        reviews = read_labelled_reviews(data, label_scheme or find_label_scheme(challenger.bundle))
    elif not (reviews := read_gate_split(challenger)):
        errors = [f"Version {challenger.number} has no gate split."]
        raise NoDecisionError(name, challenger.number, errors, rules)
    excluded_texts = challenger.read_excluded_fingerprints()
    gate_data = select_gate_data(
        manifest.task, reviews, excluded_texts, champion, rules, is_gate_split=not data
    )
    if not gate_data.reviews:
        raise NoDecisionError(name, challenger.number, gate_data.errors, rules)

    evaluation = evaluate_bundle(challenger.bundle, gate_data.reviews)
    baseline = evaluate_bundle(champion.bundle, gate_data.reviews) if champion else None
    metrics = compare_models(evaluation, baseline, rules)
    if champion and gate_data.retention_reviews:
        metrics += compare_retention(
            evaluate_bundle(challenger.bundle, gate_data.retention_reviews),
            evaluate_bundle(champion.bundle, gate_data.retention_reviews),
            rules,
            list_gold_classes(manifest.task, gate_data.reviews),
        )
    # One failed rule is enough to refuse. A promotion requires that every rule was applied.
    if failures := [metric.failure for metric in metrics if metric.failure]:
        suffix = f" ({len(failures)} measures fail)" if len(failures) > 1 else ""
        decision = Decision("refused", challenger.number, previous, f"Its {failures[0]}{suffix}.")
    elif errors := gate_data.errors + ([] if data else check_test_texts(challenger)):
        raise NoDecisionError(name, challenger.number, errors, rules)
    else:
        suffix = f" and is no worse than version {previous}" if previous else ""
        reason = f"It clears the floors{suffix}."
        decision = Decision("promoted", challenger.number, previous, reason)
    table = format_table([_format_row(metric, challenger.number, previous) for metric in metrics])
    notes = [
        f"Scored on {len(evaluation.main.gold):,} reviews; "
        f"{len(reviews) - len(gate_data.reviews):,} were excluded as training or test data.",
        *check_test_texts(challenger),
        *(check_test_texts(champion) if champion else ()),
    ]
    return replace(decision, scores=evaluation.scores), f"{table}\n\n{' '.join(notes)}"


def _format_row(metric: MetricComparison, number: str, previous: str | None) -> dict[str, object]:
    """Return a table row. `number` is the challenger's version, and `previous` the champion's."""
    row: dict[str, object] = {
        "metric": metric.name,
        "n": metric.support,
        f"version {number}": metric.challenger,
        "floor": metric.floor or "",
    }
    if metric.champion is not None:
        row |= {
            f"champion ({previous})": metric.champion,
            "change": f"{100 * (metric.challenger - metric.champion):+.1f}",
            "95% interval": " to ".join(f"{100 * bound:+.1f}" for bound in metric.interval or ()),
            "tolerance": metric.allowed_regression,
        }
    return row | {"result": "FAIL" if metric.failure else "ok"}
