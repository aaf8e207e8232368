"""Finds the nodes after a layer that our epilogue does: a bias, a residual and an activation."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy
from onnx import GraphProto, NodeProto, TensorProto, numpy_helper
from onnx_graph import RUNTIME, STANDARD, Types, attributes_of, input_names, shape_of, subgraphs

Values = Any  # An array of numbers, or one.

# Exporters spell one activation in many ways, so it is known by its values at these points.
POINTS = numpy.concatenate([numpy.linspace(-8, 8, 129), [-1e4, -100, 100, 1e4]])
TOLERANCE = 2e-4  # Below what sets the two GELUs apart.
MOST_NODES = 12
erf = numpy.vectorize(math.erf)


def sigmoid(x: Values) -> Values:
    return (1 + numpy.tanh(x / 2)) / 2


ACTIVATIONS: dict[str, Callable[[Values], Values]] = {
    "relu": lambda x: numpy.maximum(x, 0),
    "sigmoid": sigmoid,
    "tanh": numpy.tanh,
    "silu": lambda x: x * sigmoid(x),
    "hard-swish": lambda x: x * numpy.clip(x / 6 + 0.5, 0, 1),
    "gelu-erf": lambda x: x / 2 * (1 + erf(x / math.sqrt(2))),
    "gelu-tanh": lambda x: x / 2 * (1 + numpy.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))),
}
ARITHMETIC: dict[str, Callable[..., Values]] = {
    "Add": numpy.add,
    "Div": numpy.divide,
    "Erf": erf,
    "Gelu": ACTIVATIONS["gelu-erf"],
    "FastGelu": ACTIVATIONS["gelu-tanh"],
    "HardSwish": ACTIVATIONS["hard-swish"],
    "Mul": numpy.multiply,
    "Pow": numpy.power,
    "Relu": ACTIVATIONS["relu"],
    "Sigmoid": sigmoid,
    "Tanh": numpy.tanh,
}


def constants_of(node: NodeProto, operands: list[Values]) -> tuple[str, list[float]] | None:
    """Our name and constants, for an activation that has some."""
    given = attributes_of(node)
    if node.op_type == "LeakyRelu":
        return "leaky-relu", [given.get("alpha", 0.01)]
    if node.op_type == "HardSigmoid":
        return "hard-sigmoid", [given.get("alpha", 0.2), given.get("beta", 0.5)]
    if node.op_type != "Clip" or any(numpy.ndim(limit) for limit in operands[1:]):
        return None
    low, high, *_ = [*operands[1:], None, None]
    low = given.get("min", -math.inf) if low is None else low
    return "clip", [low, given.get("max", math.inf) if high is None else high]


def applied(node: NodeProto, operands: list[Values]) -> Values | None:
    """None if it is no operator that an activation is made of."""
    given, x = attributes_of(node), operands[0]
    match constants_of(node, operands):
        case "leaky-relu", [slope]:
            return numpy.where(x < 0, slope * x, x)
        case "hard-sigmoid", [slope, offset]:
            return numpy.clip(slope * x + offset, 0, 1)
        case "clip", [low, high]:
            return numpy.clip(x, low, high)
    if node.op_type in ("Swish", "QuickGelu"):
        return x * sigmoid(given.get("alpha", 1 if node.op_type == "Swish" else 1.702) * x)
    if node.op_type == "Gelu" and given.get("approximate") == b"tanh":
        return ACTIVATIONS["gelu-tanh"](x)
    binary = node.op_type in ("Add", "Div", "Mul", "Pow")
    if node.op_type not in ARITHMETIC or len(operands) != 1 + binary:
        return None
    return ARITHMETIC[node.op_type](*operands)


def activation_with(values: Values) -> str | None:
    def distance(name: str) -> float:
        exact = ACTIVATIONS[name](POINTS)
        return float(numpy.max(abs(values - exact) / numpy.maximum(1, abs(exact))))

    nearest = min(ACTIVATIONS, key=distance)
    return nearest if distance(nearest) < TOLERANCE else None


def names_read_by(node: NodeProto) -> Iterator[str]:
    yield from input_names(node)
    for graph in subgraphs(node):
        yield from (output.name for output in graph.output)
        yield from (name for inner in graph.node for name in names_read_by(inner))


class Epilogues:
    def __init__(self, graph: GraphProto, types: Types) -> None:
        self.nodes = list(graph.node)
        self.types = types
        self.scalars = {
            tensor.name: float(numpy_helper.to_array(tensor).item())
            for tensor in graph.initializer
            if math.prod(tensor.dims) == 1
            and tensor.data_type in (TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.INT64)
        }
        self.outputs = {output.name for output in graph.output}
        self.writer = {name: i for i, node in enumerate(self.nodes) for name in node.output}
        self.readers: dict[str, set[int]] = defaultdict(set)
        for index, node in enumerate(self.nodes):
            for name in names_read_by(node):
                self.readers[name].add(index)

    def after(self, layer: NodeProto) -> dict[str, Any]:
        if layer.op_type not in ("Conv", "ConvTranspose", "Gemm", "MatMul") or not layer.output:
            return {}
        tensor, fused = layer.output[0], {}
        if (adder := self.bias_adder(layer, tensor)) is not None:
            if adder.op_type in ("BiasGelu", "FastGelu"):
                kind = "gelu-erf" if adder.op_type == "BiasGelu" else "gelu-tanh"
                return {"bias": "true", "activation": kind}
            tensor, fused = adder.output[0], {"bias": "true"}
        if layer.op_type == "Conv" and (adder := self.residual_adder(tensor)) is not None:
            tensor, fused = adder.output[0], fused | {"residual": "true"}
        with numpy.errstate(all="ignore"):
            activation = self.activation_of(tensor)
        return fused | ({"activation": activation} if activation else {})

    def only_reader(self, tensor: str) -> NodeProto | None:
        readers = [self.nodes[index] for index in self.readers[tensor]]
        is_alone = len(readers) == 1 and tensor not in self.outputs
        return readers[0] if is_alone and readers[0].domain in (*STANDARD, RUNTIME) else None

    def other_term(self, adder: NodeProto, tensor: str) -> str:
        others = [name for name in input_names(adder) if name != tensor]
        return others[0] if len(others) == 1 else ""

    def bias_adder(self, layer: NodeProto, tensor: str) -> NodeProto | None:
        """A batch norm counts as one, since runtimes fold its scale into the weights."""
        reader, shape = self.only_reader(tensor), shape_of(tensor, self.types)
        is_convolution = "Conv" in layer.op_type
        if reader is None or not shape:
            return None
        if is_convolution and reader.op_type == "BatchNormalization":
            return reader if len(reader.output) == 1 else None
        if reader.op_type not in ("Add", "BiasGelu", "FastGelu") or len(input_names(layer)) > 2:
            return None
        sizes = shape_of(self.other_term(reader, tensor), self.types) or []
        vector = [shape[1]] + [1] * (len(shape) - 2) if is_convolution else shape[-1:]
        is_bias = sizes[-len(vector) :] == vector and math.prod(sizes) == vector[0]
        return reader if is_bias else None

    def residual_adder(self, tensor: str) -> NodeProto | None:
        """The other term must be there by the time that the layer runs."""
        reader = self.only_reader(tensor)
        if reader is None or reader.op_type not in ("Add", "Sum"):
            return None
        other, shape = self.other_term(reader, tensor), shape_of(tensor, self.types)
        is_earlier = self.writer.get(other, -1) < self.writer[tensor]
        return reader if shape and shape_of(other, self.types) == shape and is_earlier else None

    def activation_of(self, tensor: str) -> str | None:
        """The longest run of nodes that makes one of ours, and whose steps nothing else needs."""
        values: dict[str, Values] = {tensor: POINTS}
        waiting, steps, found = sorted(self.readers[tensor]), 0, None
        while waiting and steps < MOST_NODES and not values.keys() & self.outputs:
            node = self.nodes[waiting.pop(0)]
            known = {name: values.get(name, self.scalars.get(name)) for name in node.input}
            if node.domain not in (*STANDARD, RUNTIME) or not node.input or not node.input[0]:
                break
            if any(known[name] is None for name in input_names(node)):
                break
            operands = [known[name] for name in node.input]
            if (result := applied(node, operands)) is None:
                break
            steps += 1
            if not waiting:
                constants = constants_of(node, operands) if steps == 1 else None
                spelled = constants and ":".join([constants[0], *map(single, constants[1])])
                found = spelled or activation_with(result) or found
            values[node.output[0]] = result
            waiting = sorted({*waiting, *self.readers[node.output[0]]})
        return found


def single(constant: float) -> str:
    """As few digits as tell the f32 apart."""
    return str(numpy.float32(constant))
