"""Prints an ONNX model's layers, with their inputs' shapes, as a line of JSON.

The program holds the files of this folder, and runs this one on MODEL [NAME=SIZE...].
"""

import json
import math
import mmap
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
import onnx
from google.protobuf.descriptor import Descriptor
from onnx import (
    AttributeProto,
    GraphProto,
    ModelProto,
    NodeProto,
    TensorProto,
    helper,
    numpy_helper,
)
from onnx_attention import Obstacle, attention_layers, is_attention
from onnx_epilogue import Epilogues
from onnx_graph import (
    RUNTIME,
    STANDARD,
    Types,
    UnknownShape,
    input_names,
    operand,
    shape_of,
    subgraphs,
    types_of,
)
from onnx_runtime import declare_runtime_outputs, is_fused_product

MEMORY_LIMIT = 1 << 30
SECONDS_LIMIT = 60
# Larger tensors are weights. Smaller ones may be shapes, whose values inference needs.
SMALL_BYTES = 4096
SMALL_ELEMENTS = SMALL_BYTES // 8

LAYERS = {"Conv", "ConvTranspose", "Gemm", "MatMul", "MatMulInteger"}
# The standard operators up to this set have been looked through for products. These have some too.
LAST_KNOWN_OPSET = 23
OTHER_PRODUCTS = {
    *("Attention", "ConvInteger", "DeformConv", "Det", "DFT", "Einsum", "GRU", "LSTM"),
    *("QLinearConv", "QLinearMatMul", "RNN", "STFT"),
}
NO_PRODUCTS = {
    schema.name
    for schema in onnx.defs.get_all_schemas_with_history()
    if schema.domain in STANDARD and schema.since_version <= LAST_KNOWN_OPSET
} - (LAYERS | OTHER_PRODUCTS)
# These have none either. ONNX Runtime writes them, in its own domain or in the standard one.
OTHER_NO_PRODUCTS = {
    *("BiasAdd", "BiasGelu", "BiasSplitGelu", "DequantizeLinear", "EmbedLayerNormalization"),
    *("FastGelu", "GatherBlockQuantized", "Gelu", "GroupNorm", "QuantizeLinear", "QuickGelu"),
    *("RotaryEmbedding", "SimplifiedLayerNormalization", "SkipLayerNormalization"),
    *("SkipSimplifiedLayerNormalization", "Swish", "TensorScatter"),
}
ATTRIBUTES = {
    "alpha",
    "auto_pad",
    "beta",
    "dilations",
    "group",
    "output_padding",
    "output_shape",
    "pads",
    "strides",
    "transA",
    "transB",
}


def read_varint(data: memoryview, at: int) -> tuple[int, int]:
    """The number, and where it ends."""
    value = 0
    for index, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, at + index + 1
    raise ValueError("it is cut short")


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def without_weights(data: memoryview, message: Descriptor) -> bytes:
    """The serialized message with its large tensors emptied and marked as external.

    Protocol buffers would load every weight, so this steps over them by their lengths.
    """
    kept = bytearray()
    at = 0
    while at < len(data):
        start = at
        tag, at = read_varint(data, at)
        if tag & 7 == 0:
            at = read_varint(data, at)[1]
        elif tag & 7 in (1, 5):
            at += 8 if tag & 7 == 1 else 4
        elif tag & 7 == 2:
            length, at = read_varint(data, at)
            content = data[at : at + length]
            at += length
        else:
            raise ValueError("it is no protocol buffer")
        if at > len(data):
            raise ValueError("it is cut short")
        field = message.fields_by_number.get(tag >> 3)
        if tag & 7 != 2 or length <= SMALL_BYTES or field is None:
            kept += data[start:at]
        elif field.message_type is not None:
            inner = without_weights(content, field.message_type)
            kept += varint(tag) + varint(len(inner)) + inner
        elif message is TensorProto.DESCRIPTOR and field.name.endswith("_data"):
            kept += TensorProto(data_location=TensorProto.EXTERNAL).SerializeToString()
        else:
            kept += data[start:at]
    return bytes(kept)


def load(path: Path) -> ModelProto:
    with path.open("rb") as file:
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    model = ModelProto.FromString(without_weights(data, ModelProto.DESCRIPTOR))
    opsets = [opset.version for opset in model.opset_import if opset.domain in STANDARD]
    if not model.graph.node or not opsets:
        raise ValueError("it has no graph, or no operator set")
    if max(opsets) > onnx.defs.onnx_opset_version():
        raise ValueError(f"its operator set, {max(opsets)}, is newer than onnx {onnx.__version__}")
    if model.functions:
        from onnx.inliner import inline_local_functions

        model = inline_local_functions(model)
    return model


def make_weights_inputs(graph: GraphProto, folder: Path) -> None:
    """Inference then knows their shapes, and asks for no values."""
    for index in reversed(range(len(graph.node))):
        node = graph.node[index]
        if node.op_type == "Constant" and node.attribute and node.attribute[0].HasField("t"):
            graph.initializer.append(node.attribute[0].t)
            graph.initializer[-1].name = node.output[0]
            del graph.node[index]
    inputs = {value.name for value in graph.input}
    for index in reversed(range(len(graph.initializer))):
        tensor = graph.initializer[index]
        if tensor.name not in inputs:
            graph.input.append(
                helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
            )
        if tensor.data_location == TensorProto.EXTERNAL and not load_if_a_shape(tensor, folder):
            del graph.initializer[index]


def load_if_a_shape(tensor: TensorProto, folder: Path) -> bool:
    if tensor.data_type != TensorProto.INT64 or math.prod(tensor.dims) > SMALL_ELEMENTS:
        return False
    try:
        onnx.external_data_helper.load_external_data_for_tensor(tensor, str(folder))
    except (OSError, ValueError, onnx.checker.ValidationError):
        return False
    tensor.data_location = TensorProto.DEFAULT
    return True


def set_symbols(graph: GraphProto, sizes: dict[str, int]) -> list[str]:
    """Returns the names of the inputs' symbolic sizes. Axis 0 of x is x.0 if it has no other."""
    symbols: dict[str, None] = {}
    for value in graph.input:
        for axis, dim in enumerate(value.type.tensor_type.shape.dim):
            if not dim.HasField("dim_value") or dim.dim_value < 0:
                dim.dim_param = dim.dim_param or f"{value.name}.{axis}"
                symbols[dim.dim_param] = None
    for value in [*graph.input, *graph.value_info, *graph.output]:
        for dim in value.type.tensor_type.shape.dim:
            if dim.dim_param in sizes:
                dim.dim_value = sizes[dim.dim_param]
            elif dim.dim_value < 0:
                dim.Clear()
    return list(symbols)


def evaluate(
    node: NodeProto, model: ModelProto, types: Types, constants: dict[str, TensorProto]
) -> numpy.ndarray | None:
    """The value of a node that computes with shapes, if all that it needs is known."""
    shape = shape_of(node.output[0], types) if len(node.output) == 1 else None
    if shape is None or math.prod(shape) > SMALL_ELEMENTS or is_layer(node) or any(subgraphs(node)):
        return None
    inputs = {}
    for name in input_names(node):
        if name in constants:
            inputs[name] = numpy_helper.to_array(constants[name])
        elif node.op_type in ("Shape", "Size") and (sizes := shape_of(name, types)) is not None:
            inputs[name] = numpy.broadcast_to(0, sizes)
        else:
            return None
    opsets = {opset.domain: opset.version for opset in model.opset_import}
    # The evaluator would take a node without a graph for one of the newest operator set.
    graph = helper.make_graph(
        [node],
        "node",
        [helper.make_empty_tensor_value_info(name) for name in inputs],
        [helper.make_empty_tensor_value_info(node.output[0])],
    )
    try:
        from onnx.reference import ReferenceEvaluator  # Slow to load, and seldom needed.

        return numpy.asarray(ReferenceEvaluator(graph, opsets=opsets).run(None, inputs)[0])
    except Exception:  # Its size then stays unknown, and the layers that need it say so.
        return None


def fold_constants(model: ModelProto, types: Types) -> bool:
    """Works out the shapes that inference does not follow. False if there was nothing to do."""
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    folded = []
    for index, node in enumerate(graph.node):
        value = evaluate(node, model, types, constants)
        if value is not None:
            graph.initializer.append(numpy_helper.from_array(value, node.output[0]))
            constants[node.output[0]] = graph.initializer[-1]
            folded.append(index)
    for index in reversed(folded):
        del graph.node[index]
    # Inference would prefer what the file says of a tensor, with its open sizes, to its value.
    for index in reversed(range(len(graph.value_info))):
        if graph.value_info[index].name in constants:
            del graph.value_info[index]
    return bool(folded)


def infer(model: ModelProto) -> Types:
    model.ir_version = max(model.ir_version, 4)  # Before that, each constant had to be an input.
    layers = [node for node in model.graph.node if node.op_type in LAYERS or is_attention(node)]
    needed = {name for node in layers for name in input_names(node)}
    while True:
        types = types_of(onnx.shape_inference.infer_shapes(model, data_prop=True).graph)
        done = all(shape_of(name, types) is not None for name in needed)
        if done or not (
            declare_runtime_outputs(model.graph, types) or fold_constants(model, types)
        ):
            return types


def is_layer(node: NodeProto) -> bool:
    """Whether it runs or is listed as left out: all that is not known to have no product."""
    if node.domain in (*STANDARD, RUNTIME) and node.op_type in OTHER_NO_PRODUCTS:
        return False
    return node.domain not in STANDARD or node.op_type not in NO_PRODUCTS


def attribute_value(attribute: AttributeProto) -> str | list[int]:
    value = helper.get_attribute_value(attribute)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return list(attribute.ints) or str(value)


def describe(node: NodeProto, types: Types, inside: str) -> list[dict[str, Any]]:
    """The node's layers. An "obstacle" says why it cannot be a case."""
    layer: dict[str, Any] = {"op": node.op_type, "name": node.name or ",".join(node.output)}
    is_standard = node.op_type in LAYERS and node.domain in STANDARD
    if not (is_standard or is_attention(node) or is_fused_product(node, types)):
        return [layer | {"obstacle": f"the operator {node.op_type} is not supported"}]
    if inside:
        return [layer | {"obstacle": f"it is inside {inside}, so how often it runs is not known"}]
    try:
        if is_attention(node):
            return [layer | part for part in attention_layers(node, types)]
        layer["inputs"] = [operand(name, types) for name in input_names(node)]
    except UnknownShape as name:
        return [layer | {"obstacle": f"ONNX cannot infer the shape of {name}", "unknown": True}]
    except Obstacle as cause:
        return [layer | {"obstacle": str(cause)}]
    return [layer | {a.name: attribute_value(a) for a in node.attribute if a.name in ATTRIBUTES}]


def inner_layers(node: NodeProto, types: Types) -> Iterator[dict[str, Any]]:
    for inner in (inner for graph in subgraphs(node) for inner in graph.node):
        if is_layer(inner):
            yield from describe(inner, types, node.op_type)
        yield from inner_layers(inner, types)


def layers_of(graph: GraphProto, types: Types) -> Iterator[dict[str, Any]]:
    epilogues = Epilogues(graph, types)
    for node in graph.node:
        if is_layer(node):
            yield from (layer | epilogues.after(node) for layer in describe(node, types, ""))
        yield from inner_layers(node, types)


def answer(path: Path, sizes: dict[str, int]) -> dict[str, Any]:
    model = load(path)
    make_weights_inputs(model.graph, path.parent)
    symbols = set_symbols(model.graph, sizes)
    missing = [name for name in symbols if name not in sizes]
    layers = list(layers_of(model.graph, infer(model)))
    needed = missing if any("unknown" in layer for layer in layers) else []
    return {"symbols": symbols, "needed": needed, "layers": layers}


def limit_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    for limit, most in (resource.RLIMIT_DATA, MEMORY_LIMIT), (resource.RLIMIT_CPU, SECONDS_LIMIT):
        soft, hard = resource.getrlimit(limit)
        resource.setrlimit(limit, (most if soft < 0 else min(most, soft), hard))


def main() -> None:
    limit_resources()
    pairs = (argument.rpartition("=") for argument in sys.argv[2:])
    try:
        text = json.dumps(answer(Path(sys.argv[1]), {name: int(n) for name, _, n in pairs}))
    except Exception as error:  # A damaged file can make the library raise anything.
        text = json.dumps({"error": f"cannot be read as ONNX: {str(error) or repr(error):.300}"})
    print(text.replace("\\u0000", "?"))


if __name__ == "__main__":
    main()
