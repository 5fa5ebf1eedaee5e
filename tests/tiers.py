"""Assigns the tier markers by path and by fixture, and schedules the slowest files first.

`make test-quick` runs the tests without a marker, `make test` adds `integration`, and .ci/run
adds `end_to_end`, `servers` and `wheel`. A pattern is a prefix of a test's id, relative to tests/.
"""

import pytest

END_TO_END_FIXTURES = {"manual_environment", "kubeflow_run", "release", "reproduced_project"}
END_TO_END_PATTERNS = (
    "faults/test_writes.py",
    "inference/test_onepass.py::test_starter_is_trained",
    "tracking/test_registry.py::test_onnx_model_needs_only",
    "offline/test_offline.py::test_run_with_cached_models",
    "pipeline/test_kubeflow_commands.py::test_gpu_step",
    "training/test_processes.py",
)
INTEGRATION_FIXTURES = {"trained_project", "shell", "train_encoder"}
# Slowest first: xdist hands out the files in this order, and the short ones even out the workers.
INTEGRATION_PATTERNS = (
    "pipeline/test_dvc.py",
    "pipeline/test_gate_data.py",
    "pipeline/test_promotion.py",
    "faults/",
    "inference/test_onepass.py",
    "inference/test_opinions.py",
    "training/",
    "cli/test_overwrite.py",
    "tracking/",
    "server/test_models.py",
    "pipeline/test_kubeflow",
    "cli/test_models.py",
    "cli/test_whole_texts.py",
    "cli/test_analyze_runs.py",
    "bundle/test_export.py",
    "bundle/test_replacement.py",
    "pipeline/test_scoring.py",
    "pipeline/test_embed.py",
    "pipeline/test_project_files.py",
    "evaluation/test_artifacts.py",
    "data/test_labels.py",
)
_EXPLICIT_MARKERS = ("image", "servers", "wheel", "end_to_end", "integration")


def get_test_id(item):
    return item.nodeid.removeprefix("tests/")


def select_tier(item):
    """Return the marker for the test `item`, or None if it belongs to the quick tier."""
    test_id, fixtures = get_test_id(item), set(item.fixturenames)
    if test_id.startswith(END_TO_END_PATTERNS) or fixtures & END_TO_END_FIXTURES:
        return "end_to_end"
    if test_id.startswith(INTEGRATION_PATTERNS) or fixtures & INTEGRATION_FIXTURES:
        return "integration"
    return None


def get_schedule_rank(item):
    matches = [get_test_id(item).startswith(pattern) for pattern in INTEGRATION_PATTERNS]
    return matches.index(True) if any(matches) else len(matches)


@pytest.hookimpl(tryfirst=True)  # before `-m` selects by marker
def pytest_collection_modifyitems(items):
    for item in items:
        if not any(map(item.get_closest_marker, _EXPLICIT_MARKERS)) and (tier := select_tier(item)):
            item.add_marker(tier)
    items.sort(key=get_schedule_rank)
