"""Brings ONNX's Attention, and ONNX Runtime's three, down to the fields of our attention."""

from typing import Any

from onnx import NodeProto
from onnx_graph import (
    RUNTIME,
    STANDARD,
    Types,
    UnknownShape,
    attributes_of,
    known_shape,
    operand,
    type_name,
)

Fields = dict[str, Any]


class Obstacle(Exception):
    """Why the node cannot be a case."""


class AttentionNode:
    def __init__(self, node: NodeProto, types: Types) -> None:
        self.inputs = dict(enumerate(node.input))
        self.types = types
        self.given = attributes_of(node)

    def shape(self, index: int) -> list[int]:
        """Empty for an input that is left out."""
        return known_shape(self.inputs[index], self.types) if self.inputs.get(index) else []

    def heads(self, index: int, count: int) -> tuple[int, int, int]:
        """Heads, positions and size, from (batch, position, all heads) or with heads before."""
        shape = self.shape(index)
        if len(shape) == 3:
            return count, shape[1], shape[2] // count
        _, heads, positions, size = shape
        return heads, positions, size

    def fields(
        self, q: tuple[int, int, int], k: tuple[int, int, int], value_dim: int, past: list[int]
    ) -> Fields:
        """`past` is the shape of a cache, whose heads lie apart."""
        is_bshd = not past and len(self.shape(0)) != 4
        return {
            "batch": self.shape(0)[0],
            "heads": q[0],
            "queries": q[1],
            "head_dim": q[2],
            "kv_heads": k[0],
            "keys": k[1] + (past[-2] if past else 0),
            "value_dim": value_dim,
            "layout": "bshd" if is_bshd else "bhsd",
            "type": type_name(self.inputs[0], self.types),
            "value_type": type_name(self.inputs[0], self.types),
            "scale": self.given.get("scale", 0),
            "softcap": self.given.get("softcap", 0),
        }

    def rules(self, causal: bool, past: list[int], bias: int, padding: int = -1) -> Fields:
        """The causal rule and the mask, for which `bias` and `padding` are the inputs."""
        fields: Fields = {"position": past[-2] if past else 0} if causal else {}
        if self.inputs.get(bias):
            return fields | {"mask": self.shape(bias)}
        if self.inputs.get(padding):
            return fields | {"mask": [self.shape(0)[0], 1, 1]}
        return fields


def standard(node: AttentionNode) -> Fields:
    kv_heads, past = node.given.get("kv_num_heads", 0), node.shape(4)
    q, k = node.heads(0, node.given.get("q_num_heads", 0)), node.heads(1, kv_heads)
    return (
        node.fields(q, k, node.heads(2, kv_heads)[2], past)
        | node.rules(bool(node.given.get("is_causal")), past, bias=3, padding=6)
        | {"value_type": type_name(node.inputs[2], node.types)}
    )


def multi_head(node: AttentionNode) -> Fields:
    heads, past = node.given["num_heads"], node.shape(6)
    if node.inputs.get(8):
        raise Obstacle("the length of its cache is an input, whose value is not known")
    # Five axes are (batch, position, head, 3 or 2, size): Q, K and V, or K and V, packed together.
    query, key = node.shape(0), node.shape(1)
    q = (heads, query[1], query[4]) if len(query) == 5 else node.heads(0, heads)
    if not key or len(key) == 5:
        k, value_dim = (heads, (key or query)[1], q[2]), q[2]
    else:
        k, value_dim = node.heads(1, heads), node.heads(2, heads)[2]
    causal = bool(node.given.get("unidirectional"))
    return node.fields(q, k, value_dim, past) | node.rules(causal, past, bias=5, padding=4)


def group_query(node: AttentionNode) -> Fields:
    heads, kv_heads, past = node.given["num_heads"], node.given["kv_num_heads"], node.shape(3)
    if node.given.get("kv_cache_bit_width"):
        raise Obstacle("a cache of scaled integers is not supported")
    _, queries, width = node.shape(0)
    size = width // (heads if node.shape(1) else heads + 2 * kv_heads)
    new_keys = (node.shape(1) or node.shape(0))[1]
    fields = node.fields((heads, queries, size), (kv_heads, new_keys, size), size, past)
    if node.given.get("smooth_softmax", 0) > 0 or node.inputs.get(11):
        fields["sinks"] = True
    fields["window"] = max(node.given.get("local_window_size", 0), 0)
    return fields | node.rules(bool(node.given.get("causal", 1)), past, bias=10)


def with_projection(node: AttentionNode) -> Fields:
    """Its input is multiplied by the weights of Q, K and V first."""
    heads, past, queries = node.given["num_heads"], node.shape(4), node.shape(0)[1]
    if node.given.get("past_present_share_buffer"):
        raise Obstacle("the length of its cache is an input, whose value is not known")
    width, _, value_width = node.given.get("qkv_hidden_sizes") or [node.shape(1)[1] // 3] * 3
    q = (heads, queries, width // heads)
    causal = bool(node.given.get("unidirectional"))
    return node.fields(q, q, value_width // heads, past) | node.rules(causal, past, 5, padding=3)


RUNTIME_READERS = {
    "Attention": with_projection,
    "GroupQueryAttention": group_query,
    "MultiHeadAttention": multi_head,
}


def is_attention(node: NodeProto) -> bool:
    if node.domain in STANDARD:
        return bool(node.op_type == "Attention")
    return node.domain == RUNTIME and node.op_type in RUNTIME_READERS


def attention_layers(node: NodeProto, types: Types) -> list[Fields]:
    """Raises Obstacle or UnknownShape."""
    read = RUNTIME_READERS[node.op_type] if node.domain == RUNTIME else standard
    try:
        fields = read(AttentionNode(node, types))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        raise Obstacle("its inputs and attributes do not fit each other") from None
    if read is not with_projection:
        return [fields]
    inputs = [operand(name, types) for name in node.input[:3] if name]
    return [{"op": "MatMul", "inputs": inputs}, fields]


def output_shape_of(node: NodeProto, types: Types) -> list[int] | None:
    """Of one of ONNX Runtime's."""
    try:
        fields = attention_layers(node, types)[-1]
    except (Obstacle, UnknownShape):
        return None
    return [fields["batch"], fields["queries"], fields["heads"] * fields["value_dim"]]
