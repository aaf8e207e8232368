"""Looks up the tensors and attributes of an ONNX graph."""

from collections.abc import Iterator
from typing import Any

from onnx import GraphProto, NodeProto, TensorProto, helper

STANDARD = ("", "ai.onnx")
RUNTIME = "com.microsoft"  # The domain of ONNX Runtime's own operators.

Types = dict[str, Any]  # Each tensor's TypeProto.Tensor, by name.


class UnknownShape(Exception):
    """Its text is the tensor's name."""


def types_of(graph: GraphProto) -> Types:
    constants = [
        helper.make_tensor_value_info(t.name, t.data_type, t.dims) for t in graph.initializer
    ]
    values = [*graph.output, *graph.value_info, *graph.input, *constants]
    return {value.name: value.type.tensor_type for value in values}


def shape_of(name: str, types: Types) -> list[int] | None:
    if name not in types or not types[name].HasField("shape"):
        return None
    dims = types[name].shape.dim
    return [dim.dim_value for dim in dims] if all(d.HasField("dim_value") for d in dims) else None


def known_shape(name: str, types: Types) -> list[int]:
    shape = shape_of(name, types)
    if shape is None:
        raise UnknownShape(name)
    return shape


def operand(name: str, types: Types) -> dict[str, Any]:
    return {"sizes": known_shape(name, types), "type": type_name(name, types)}


def type_name(name: str, types: Types) -> str:
    return str(TensorProto.DataType.Name(types[name].elem_type))


def input_names(node: NodeProto) -> list[str]:
    """An optional input that is left out has an empty name."""
    return [name for name in node.input if name]


def subgraphs(node: NodeProto) -> Iterator[GraphProto]:
    return (attribute.g for attribute in node.attribute if attribute.HasField("g"))


def attributes_of(node: NodeProto) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
