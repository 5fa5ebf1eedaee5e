"""Quantise an ONNX graph's weights to int8.

ONNX Runtime's dynamic quantiser uses one activation scale per batch, so a text's scores would
depend on the rest of its batch. Here each token has a separate scale.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper, parser

# Weights use 7 bits, since processors without VNNI add two products in 16 bits, and would saturate.
_MAX_QUANTIZED_WEIGHT = 63
# Matrices up to this width are classification heads, which are cheap and stay float32.
_MAX_HEAD_WIDTH = 16
_DOMAINS = ("plaudit", "com.microsoft")
_PROJECT_FUNCTION = """
<domain: "plaudit", opset_import: ["" : {opset}, "com.microsoft" : 1]>
Project (states, weights, scales) => (projected) {{ {body} }}
"""
_INT8_BODY = """
    last_axis = Constant <value_ints = [-1]> ()
    epsilon = Constant <value_float = 1e-12> ()
    scale = Constant <value_float = 0.007874016> ()
    zero_point = Constant <value = uint8 {128}> ()
    magnitudes = Abs (states)
    max_magnitude = ReduceMax (magnitudes, last_axis)
    token_scale = Max (max_magnitude, epsilon)
    inverse = Reciprocal (token_scale)
    normalized = Mul (states, inverse)
    integers = QuantizeLinear (normalized, scale, zero_point)
    product = com.microsoft.MatMulIntegerToFloat (integers, weights, scale, scales, zero_point)
    projected = Mul (product, token_scale)
"""
_FLOAT_BODY = """
    floats = Cast <to = 1> (weights)
    restored = Mul (floats, scales)
    projected = MatMul (states, restored)
"""


def quantize_graph(model: onnx.ModelProto) -> onnx.ModelProto:
    """Replace each weight MatMul by the int8 function `Project`, and store embeddings as fp16."""
    graph = model.graph
    matrices = {
        tensor.name: tensor
        for tensor in graph.initializer
        if tensor.data_type == tensor.FLOAT
        and len(tensor.dims) == 2
        and tensor.dims[1] > _MAX_HEAD_WIDTH
    }
    input_names = [name for node in graph.node for name in node.input]
    nodes = []
    for node in graph.node:
        nodes.append(node)
        name = next((operand for operand in node.input if operand in matrices), None)
        if name is None or input_names.count(name) > 1:
            continue
        matrix = numpy_helper.to_array(matrices[name])
        if node.op_type == "MatMul" and node.input[1] == name:
            scales = np.abs(matrix).max(axis=0).clip(min=1e-12) / _MAX_QUANTIZED_WEIGHT
            matrix = (matrix / scales).round().astype(np.int8)
            graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            node.domain, node.op_type = "plaudit", "Project"
            node.input.append(f"{name}.scales")
        elif node.op_type == "Gather":
            matrix, fp16_output = matrix.astype(np.float16), f"{node.output[0]}.fp16"
            nodes.append(helper.make_node("Cast", [fp16_output], node.output, to=TensorProto.FLOAT))
            node.output[0] = fp16_output
        matrices[name].CopyFrom(numpy_helper.from_array(matrix, name))
    # The exporter's metadata holds the paths of source files.
    for protos in [model], [graph], nodes, graph.input, graph.output, graph.initializer:
        for proto in protos:
            del proto.metadata_props[:]
    del graph.value_info[:], graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.extend(helper.make_opsetid(domain, 1) for domain in _DOMAINS)
    return _define_projection(model, _INT8_BODY)


def load_float_graph(path: Path) -> bytes:
    """Return the serialised graph with a float `Project`, since CUDA lacks the int8 kernel."""
    model = _define_projection(onnx.load(path, load_external_data=False), _FLOAT_BODY)
    content: bytes = model.SerializeToString()
    return content


def _define_projection(model: onnx.ModelProto, body: str) -> onnx.ModelProto:
    """Set the model's local function `Project` to `body`, in ONNX text syntax."""
    opset = next(entry.version for entry in model.opset_import if not entry.domain)
    del model.functions[:]
    model.functions.append(parser.parse_function(_PROJECT_FUNCTION.format(opset=opset, body=body)))
    return model
