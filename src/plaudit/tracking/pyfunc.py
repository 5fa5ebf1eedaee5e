"""The script that MLflow runs to load a registered model."""

import os
import sys
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any, TextIO

from mlflow.exceptions import MlflowException
from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel, PythonModelContext
from pandas import DataFrame, set_option
from pandas.api.types import is_float_dtype, is_list_like

_MAX_EXACT_FLOAT_INTEGER = 2**53


class PlauditModel(PythonModel):
    """Serves the logged bundle through MLflow's `pyfunc` interface."""

    def load_context(self, context: PythonModelContext) -> None:
        """Load the bundle. In MLflow's serving processes, also make input parsing lossless."""
        import plaudit

        # MLflow's server builds a data frame, whose Arrow strings cannot hold a lone surrogate.
        if is_server := "mlflow.pyfunc.scoring_server.app" in sys.modules:
            set_option("mode.string_storage", "python")
        # That server and `mlflow models predict` parse CSV with pandas' defaults. No signature or
        # option changes that, and `predict` cannot detect the loss, so the parser is replaced.
        if is_server or os.environ.get("_MLFLOW_IS_IN_SERVING_ENVIRONMENT"):
            from mlflow.pyfunc import scoring_server

            scoring_server.parse_csv_input = _read_csv
        self._analyzer = plaudit.load(context.artifacts["bundle"])

    # Under most other annotations, MLflow would infer a signature instead of using ours.
    def predict(
        self, context: PythonModelContext, model_input: DataFrame, params: Any = None
    ) -> Any:
        """Return one result for each row of `model_input`."""
        # MLflow passes {"text": [...]} as one row of lists.
        if len(model_input) == 1 and is_list_like(model_input["text"].iloc[0]):
            model_input = DataFrame(model_input.iloc[0].to_dict(), dtype=object)
        # If a row has no id, pandas converts the other rows' integer ids to floats.
        if is_float_dtype(ids := model_input.get("id")):
            if (ids.abs() >= _MAX_EXACT_FLOAT_INTEGER).any():
                raise MlflowException.invalid_parameter_value(
                    "MLflow has rounded a long `id`. Pass ids as strings, or one in every row."
                )
            model_input = model_input.assign(id=ids.convert_dtypes())
        return self._analyzer.analyze(model_input)


def _read_csv(csv_input: str | TextIO, schema: object = None) -> DataFrame:
    """Parse CSV as `plaudit analyze` does, which preserves `NA`, `007` and blank rows."""
    from plaudit.data.tables import Layout, open_table
    from plaudit.errors import PlauditError
    from plaudit.inference.rows import read_entries

    source = (
        Path(csv_input)
        if isinstance(csv_input, str)
        else BufferedReader(BytesIO(csv_input.read().encode()))
    )
    try:
        with open_table(source, "input.csv", Layout()) as table:
            entries = list(read_entries(table, None))
        if errors := [entry.error for entry in entries if entry.error]:
            raise PlauditError(errors[0])
    except PlauditError as error:
        raise MlflowException.invalid_parameter_value(str(error)) from None
    columns = "text", "id", "aspects", "question"
    return DataFrame([entry.inputs for entry in entries], columns=columns, dtype=object)


set_model(PlauditModel())
