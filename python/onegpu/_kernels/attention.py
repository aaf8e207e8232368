"""Scaled dot-product attention."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._errors import InvalidArgument
from . import storage
from .device import Device, run
from .problem import Output, Problem

# In the layout bhsd.
AXES = {
    "q": ("batch", "heads", "queries", "head_dim"),
    "k": ("batch", "kv_heads", "capacity", "head_dim"),
    "v": ("batch", "kv_heads", "capacity", "value_dim"),
}


def add_heads(problem: Problem, name: str, array: Array) -> None:
    """With three axes it has no batch, and with two only one head."""
    if not 2 <= array.ndim <= 4:
        raise InvalidArgument(f"{name} has {array.ndim} axes, but must have 2, 3 or 4")
    if array.size == 0:
        raise InvalidArgument(f"{name} has shape {array.shape}, but may not be empty")
    batch, heads, positions, elements = AXES[name]
    if problem.fields.get("layout") == "bshd" and array.ndim > 2:
        heads, positions = positions, heads
    shape = (1,) * (4 - array.ndim) + problem.elements(name, array)
    problem.learn_axes(name, shape, (batch, heads, positions, elements))
    problem.add(name, array)


def add_mask(problem: Problem, mask: Array) -> None:
    if mask.dtype == bool and mask.ndim > 0:
        mask = np.where(mask, np.float32(0), np.float32(-np.inf))
    elif mask.dtype.kind in "iu":
        raise TypeError(f"mask is {mask.dtype.name}: give bools, or floats to add to the scores")
    fields = problem.fields
    mask_type = fields.setdefault("dtype_mask", storage.OUR_TYPES.get(mask.dtype.name, "f32"))
    problem.add_broadcast("mask", mask, mask_type, (fields["queries"], fields["keys"]))


def attention(
    q: ArrayLike,
    k: ArrayLike,
    v: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    sinks: ArrayLike | None = None,
    device: Device | int | None = None,
    **fields: object,
) -> Array:
    """softmax(scale * q @ k.T + mask) @ v for each head, in float32 unless `dtype_o` is given.

    The arrays are (batch, heads, positions, elements); the batch, or both the batch and the heads,
    may be left out. `k` and `v` may have fewer heads than `q`, and `keys` says how many of their
    positions are in use. `mask` is (queries, keys): floats are added, and False hides a key.
    With causal=True, the last query stands at the last key.
    """
    problem = Problem("attention", fields)
    arrays = {name: problem.typed(name, given) for name, given in (("q", q), ("k", k), ("v", v))}
    for name, array in arrays.items():
        add_heads(problem, name, array)
    problem.fields.setdefault("keys", problem.fields["capacity"])
    problem.learn("the arrays", mask=mask is not None, sinks=sinks is not None)
    if mask is not None:
        add_mask(problem, np.asarray(mask))
    if sinks is not None:
        problem.add_broadcast("sinks", sinks, "f32", (problem.fields["heads"],))
    shape = (*arrays["q"].shape[:-1], problem.fields["value_dim"])
    problem.output = Output("o", problem.fields.get("dtype_o", "f32"), shape)
    return run(problem, device)
