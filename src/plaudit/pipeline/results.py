"""The scores of a project's evaluated models, as tables."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from plaudit.config.project import Project
from plaudit.config.settings import Params
from plaudit.errors import PlauditError
from plaudit.io.files import read_json
from plaudit.io.formatting import format_cell, format_mean_and_stdev, format_table


def list_evaluated_models(project: Project, params: Params) -> list[str]:
    """Return the names of the models that have an evaluation, or raise if none has."""
    names = [name for name in params.models if (project.evaluation(name) / "metrics.json").exists()]
    if not names:
        raise PlauditError(f"{project.root} has no evaluated model yet. Run `dvc repro`.")
    return names


def describe_results(project: Project, params: Params) -> str:
    """Return the tables that params.yaml defines, or else one with a row for each model."""
    names = list_evaluated_models(project, params)
    reports = {name: read_json(project.evaluation(name) / "report.json") for name in names}
    if not params.tables:
        data = {name: f"{params.models[name].dataset} {reports[name]['split']}" for name in names}
        return format_table([{"model": n, "data": data[n]} | reports[n]["scores"] for n in names])
    tables = {
        title: [row for name in rows if (row := _summarize_row(name, rows[name], params, reports))]
        for title, rows in params.tables.items()
    }
    return "\n\n".join(f"{title}\n\n{_format_rows(rows)}" for title, rows in tables.items() if rows)


def _summarize_row(
    row: str, published_score: str | None, params: Params, reports: Mapping[str, Any]
) -> dict[str, object]:
    """Average a row's seeds. The published score and the baseline are for the first metric."""
    runs = [reports[name] for name in params.list_runs(row) if name in reports]
    if not runs:
        return {}
    title = f"{row} (dev)" if runs[0]["split"] == "dev" else row
    cells: dict[str, object] = {"row": title, "seeds": len(runs)}
    for metric in runs[0]["scores"]:
        cells[metric] = format_mean_and_stdev([run["scores"][metric] for run in runs])
    if all(run.get("calibration_error") is not None for run in runs):
        cells["calibration error"] = format_mean_and_stdev(
            [run["calibration_error"] for run in runs]
        )
    if all("robustness" in run for run in runs):
        cells["ARTS"] = format_mean_and_stdev([run["robustness"][-1]["accuracy"] for run in runs])
    metric = next(iter(runs[0]["scores"]))
    baselines = (reports[name]["scores"] for name in params.list_baselines(row) if name in reports)
    if baseline := max((scores.get(metric, 0) for scores in baselines), default=0):
        is_better = baseline > fmean(run["scores"][metric] for run in runs)
        cells["linear"] = format_cell(baseline) + (" wins" if is_better else "")
    return cells | ({"published": published_score} if published_score else {})


def _format_rows(rows: Sequence[Mapping[str, object]]) -> str:
    """Format a table whose last columns are the baseline and the published score."""
    columns = dict.fromkeys(key for row in rows for key in row)
    ordered = sorted(columns, key=lambda name: {"linear": 1, "published": 2}.get(name, 0))
    return format_table([{name: row.get(name, "") for name in ordered} for row in rows])
