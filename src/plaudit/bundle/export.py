"""Export an encoder model to ONNX."""

import logging
import warnings
from copy import deepcopy
from pathlib import Path

import torch

from plaudit.bundle.manifest import GRAPH_FILE, GRAPH_INPUT
from plaudit.errors import PlauditError
from plaudit.models.encoder_model import EncoderModel
from plaudit.models.layers.outliers import needs_outlier_smoothing, smooth_outliers


def export_graph(model: EncoderModel, directory: Path) -> None:
    """Write `model` to `directory` as a quantised ONNX graph with one named output per head."""
    from plaudit.bundle.graph import quantize_graph

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    if needs_outlier_smoothing(model.encoder):
        model = deepcopy(model)
        smooth_outliers(model.encoder)
    network = model.encoder.network
    network.set_attn_implementation("eager")  # SDPA exports with needless guards
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                model.eval(),
                (torch.full((2, 9), 5),),
                input_names=[GRAPH_INPUT],
                output_names=list(model.task.get_output_columns()),
                dynamic_shapes=({0: "windows", 1: "length"},),
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise PlauditError(
            f"{model.settings.encoder} cannot be exported to ONNX. Choose another `encoder`."
        ) from error
    assert program is not None
    (directory / GRAPH_FILE).write_bytes(quantize_graph(program.model_proto).SerializeToString())
