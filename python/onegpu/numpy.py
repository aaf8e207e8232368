"""NumPy as a back end: onegpu-bench run smoke --backend 'python3 -m onegpu.numpy'"""

import math
from typing import Any

import numpy as np

from ._arrays import Array, for_each_slot
from ._filters import filter_passes, finish_filter
from ._numpy_attention import attention
from ._numpy_conv import Convolution
from ._problem import (
    Problem,
    activation_of,
    border_indices,
    require_plain_weights,
)
from ._serve import serve


def gated(x: Array, share: Array) -> Array:
    """A closed gate gives 0 even for an infinite x."""
    return np.where(share == 0, 0, x * share)


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


ACTIVATIONS: dict[str, Any] = {
    "none": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "leaky-relu": lambda x, slope: np.where(x < 0, slope * x, x),
    "clip": np.clip,
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "silu": lambda x: gated(x, sigmoid(x)),
    "hard-sigmoid": lambda x, slope, offset: np.clip(slope * x + offset, 0, 1),
    "hard-swish": lambda x: gated(x, np.clip(x / 6 + 0.5, 0, 1)),
    "gelu-erf": lambda x: gated(x, np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2),
    "gelu-tanh": lambda x: gated(x, sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3))),
}


def activate(x: Array, problem: Problem) -> Array:
    kind, constants = activation_of(problem)
    return ACTIVATIONS[kind](x, *constants)


def widened(array: Array) -> Array:
    """To a type that BLAS takes, and in which sums of integers are exact."""
    return array.astype(np.float32 if array.dtype.kind == "f" else np.float64, copy=False)


def routed_product(a: Array, b: Array, ids: Array) -> Array:
    rows = np.broadcast_to(widened(a if a.ndim == 3 else a[:, None]), (*ids.shape, a.shape[-1]))
    result = np.empty((*ids.shape, b.shape[-1]), rows.dtype)
    for expert in np.unique(ids):
        chosen = ids == expert
        result[chosen] = rows[chosen] @ widened(b[expert])
    return result


def gemm(
    problem: Problem,
    a: Array,
    b: Array,
    c: Array,
    bias: Array,
    scale_a: Array,
    scale_b: Array,
    ids: Array,
) -> Array:
    require_plain_weights(problem)
    a = a.swapaxes(-1, -2) if problem["trans_a"] else a
    b = b.swapaxes(-1, -2) if problem["trans_b"] else b
    if ids is None:
        result = widened(a) @ widened(b)
    else:
        result = routed_product(a, b, ids)
        bias, scale_a, scale_b = for_each_slot(ids, bias, scale_a, scale_b)
    if problem.get("dtype_c") == "s32":
        result = result.astype(np.int32)
    else:
        result = result.astype(np.float32, copy=False)
    if scale_a is not None:
        result = result * scale_a[..., None] * scale_b
    if problem["alpha"] != 1:
        result = result * np.float32(problem["alpha"])
    if c is not None:
        result = result + np.float32(problem["beta"]) * widened(c)
    if bias is not None:
        result = result + bias
    if problem["batch"] > 1:
        result = np.broadcast_to(result, (problem["batch"], problem["m"], problem["n"]))
    return activate(result, problem)


def conv(problem: Problem, x: Array, w: Array, dy: Array, bias: Array, residual: Array) -> Array:
    channel_axis = -1 if problem.get("layout") == "nhwc" else 1
    x, w, dy, residual = (
        None if array is None else np.moveaxis(widened(array), channel_axis, 1)
        for array in (x, w, dy, residual)
    )
    sums, transposed = Convolution(problem), problem.get("transposed")
    if dy is None:
        result = sums.large_from(x, w) if transposed else sums.small_from(x, w)
    elif x is None:
        result = sums.small_from(dy, w) if transposed else sums.large_from(dy, w)
    else:
        result = sums.weights_from(x, dy) if transposed else sums.weights_from(dy, x)
    if bias is not None:
        result += bias.reshape(-1, *[1] * len(sums.axes))
    if residual is not None:
        result += residual
    return np.moveaxis(activate(result, problem), 1, channel_axis)


def correlate(image: Array, weights: Array, border: str) -> Array:
    height, width = image.shape[:2]
    rows = border_indices(height, weights.shape[0] // 2, border)
    columns = border_indices(width, weights.shape[1] // 2, border)
    with_zeros = np.pad(image, [(0, 1), (0, 1)] + [(0, 0)] * (image.ndim - 2))
    padded = with_zeros[np.ix_(rows, columns)]
    result = np.zeros_like(image)
    for (i, j), weight in np.ndenumerate(weights):
        result += weight * padded[i : i + height, j : j + width]
    return result


def filter(problem: Problem, image: Array, weights: Array, result: Array | None) -> Array:
    filtered = image.astype(np.float32)
    for kernel in filter_passes(problem, weights):
        filtered = correlate(filtered, kernel, problem["border"])
    if image.dtype == np.uint8:
        filtered = np.clip(np.rint(filtered), 0, 255).astype(np.uint8)
    return finish_filter(problem, image, filtered, result)


if __name__ == "__main__":
    serve(gemm=gemm, conv=conv, filter=filter, attention=attention)
