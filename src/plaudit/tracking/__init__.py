"""MLflow runs, the model registry and its champions."""

import os

from plaudit.config.telemetry import disable_telemetry

# With MLflow's defaults, a request to an unresponsive server takes 15 minutes to fail. These
# limit it to one minute. Values that are already in the environment take precedence.
_DEFAULTS = {
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}

disable_telemetry()
for _name, _value in _DEFAULTS.items():
    os.environ.setdefault(_name, _value)
