"""The shapes that ONNX Runtime's own operators give, which ONNX's inference does not know."""

import numpy
from onnx import GraphProto, NodeProto, helper
from onnx_attention import is_attention, output_shape_of
from onnx_graph import RUNTIME, Types, attributes_of, shape_of

# These give outputs of their first input's shape: the first, and a sum as the fourth.
KEEP_SHAPE = {
    *("BiasAdd", "BiasGelu", "FastGelu", "Gelu", "GroupNorm", "QuickGelu", "RotaryEmbedding"),
    *("LayerNormalization", "SimplifiedLayerNormalization", "SkipLayerNormalization"),
    "SkipSimplifiedLayerNormalization",
}


def is_fused_product(node: NodeProto, types: Types) -> bool:
    """ONNX Runtime's MatMul of matrices with alpha and transposes, which are a Gemm's."""
    if (node.domain, node.op_type, len(node.input)) != (RUNTIME, "FusedMatMul", 2):
        return False
    given = attributes_of(node)
    has_matrices = all(len(shape_of(name, types) or []) > 1 for name in node.input)
    return has_matrices and not (given.get("transBatchA") or given.get("transBatchB"))


def runtime_output_shape(node: NodeProto, types: Types) -> list[int] | None:
    shape = shape_of(node.input[0], types) if node.input else None
    if shape is None or node.op_type in KEEP_SHAPE:
        return shape
    if is_fused_product(node, types) and (right := shape_of(node.input[1], types)):
        given = attributes_of(node)
        rows = shape[-1 if given.get("transA") else -2]
        columns = right[-2 if given.get("transB") else -1]
        return [*numpy.broadcast_shapes(tuple(shape[:-2]), tuple(right[:-2])), rows, columns]
    if node.op_type == "MatMulNBits":
        return [*shape[:-1], attributes_of(node)["N"]]
    return output_shape_of(node, types) if node.domain == RUNTIME and is_attention(node) else None


def declare_runtime_outputs(graph: GraphProto, types: Types) -> bool:
    """False if there was nothing to do."""
    declared = {}
    for node in graph.node:
        if shape := runtime_output_shape(node, types):
            for name in [*node.output[:1], *(node.output[3:4] if "Skip" in node.op_type else [])]:
                if name and shape_of(name, types) is None:
                    element = types[node.input[0]].elem_type
                    declared[name] = helper.make_tensor_value_info(name, element, shape)
                    types[name] = declared[name].type.tensor_type
    for value in [*graph.value_info, *graph.output]:
        if value.name in declared:
            value.CopyFrom(declared[value.name])
    graph.value_info.extend(declared.values())
    return bool(declared)
