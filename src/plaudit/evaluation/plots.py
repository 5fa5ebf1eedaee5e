"""Plots of an evaluation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from plaudit.bundle.manifest import Manifest
from plaudit.tasks.metrics import NO_LABEL


def draw_confusion(labels: Sequence[str], rows: list[list[int]], title: str, path: Path) -> None:
    """Save a confusion matrix as a heat map. `rows` has one row for each gold label."""
    counts = np.array(rows)
    max_count = max(int(counts.max()), 1)
    figure = Figure(figsize=(5, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=max_count)
    for (row, column), count in np.ndenumerate(counts):
        # Span extraction does not count true negatives.
        text = "–" if labels[row] == labels[column] == NO_LABEL else f"{count:,}"
        color = "white" if count > 0.55 * max_count else "black"
        axes.text(column, row, text, ha="center", va="center", color=color)
    for set_ticks, placeholder in (axes.set_xticks, "missed"), (axes.set_yticks, "spurious"):
        names = [placeholder if label == NO_LABEL else label for label in labels]
        set_ticks(range(len(labels)), names)
    axes.set(xlabel="predicted", ylabel="actual", title=title)
    figure.savefig(path, dpi=120)


def draw_curves(manifests: Sequence[Manifest], path: Path) -> None:
    """Save the training loss and the development metrics by epoch, in one row for each model."""
    figure = Figure(figsize=(9, 3.4 * len(manifests)), layout="constrained")
    grid = figure.subplots(len(manifests), 2, squeeze=False)
    for manifest, (loss_axes, metric_axes) in zip(manifests, grid, strict=True):
        curves = {name: [epoch[name] for epoch in manifest.history] for name in manifest.history[0]}
        epochs = curves.pop("epoch")
        for name, values in curves.items():
            axes = loss_axes if name == "loss" else metric_axes
            axes.plot(epochs, values, marker=".", label=name.removeprefix("dev_"))
        for axes, title in (loss_axes, "training loss"), (metric_axes, "development scores"):
            axes.axvline(manifest.best_epoch, color="grey", linestyle=":", label="best epoch")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.set(title=f"{manifest.model}: {title}", xlabel="epoch")
        metric_axes.legend()
    figure.savefig(path, dpi=120)
