#!/bin/sh
# Start the tracking server. Arguments go to `mlflow server`.
set -eu

: "${PGHOST:?is missing. Set it to the PostgreSQL host.}"
: "${PGPASSWORD:?is missing. Set it to the database password.}"
: "${MLFLOW_AUTH_ADMIN_PASSWORD:?is missing. Set it to a password of 12 characters or more.}"
: "${MLFLOW_FLASK_SERVER_SECRET_KEY:?is missing. Set it to a long random string.}"
: "${MLFLOW_ARTIFACTS_DESTINATION:?is missing. Set it to a URI such as s3://bucket/mlflow.}"

# The driver reads the PG variables itself, so no URI or log line contains the password.
export PGUSER="${PGUSER:-mlflow}" PGDATABASE="${PGDATABASE:-mlflow}" PGCONNECT_TIMEOUT=10
export MLFLOW_AUTH_CONFIG_PATH="${MLFLOW_AUTH_CONFIG_PATH:-$(dirname "$0")/auth.ini}"

export MLFLOW_DISABLE_TELEMETRY=true MLFLOW_MODEL_CATALOG_URI=
# These serve language model applications, and the job runner alone starts several processes.
export MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false MLFLOW_ENABLE_AI_GATEWAY=false
# Report an unreachable S3 endpoint before the client times out.
export AWS_MAX_ATTEMPTS=2

exec mlflow server --app-name=basic-auth --backend-store-uri=postgresql+psycopg2:// --workers=2 "$@"
