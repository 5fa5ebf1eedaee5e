"""Environment variables that disable the telemetry of Plaudit's dependencies."""

import os

_VARIABLES = {
    "DISABLE_SAFETENSORS_CONVERSION": "true",  # transformers would ask the hub to convert a model
    "DVC_NO_ANALYTICS": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_AGENT_HINT": "true",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "ORT_DISABLE_TELEMETRY": "1",
}


def disable_telemetry() -> None:
    """Set those variables. Call this before importing a dependency; child processes inherit it."""
    for name, value in _VARIABLES.items():
        os.environ.setdefault(name, value)
