"""Products: plain, batched, and routed to experts."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._errors import InvalidArgument
from . import storage
from .device import Device, run
from .problem import Output, Problem, Shape


def axes_of(problem: Problem, name: str) -> str:
    """Of a matrix as it is given."""
    axes = {"a": "mk", "b": "kn"}[name]
    return axes[::-1] if problem.fields.get(f"trans_{name}") else axes


def require_dense(problem: Problem, name: str, shape: Shape, has_stride: bool) -> None:
    """`shape` ends in the rows and the columns of a matrix."""
    dense = {f"offset_{name}": 0}
    if problem.fields.get(f"ld{name}"):
        dense[f"ld{name}"] = shape[-1]
    if has_stride:
        dense[f"stride_{name}"] = shape[-2] * shape[-1]
    problem.require_dense(name, **dense)


def add_matrices(problem: Problem, name: str, array: Array) -> None:
    """A transposed view goes as it lies in memory, and is not copied."""
    fields, swapped = problem.fields, array.swapaxes(-1, -2)
    is_fixed = f"ld{name}" in fields or storage.is_block_type(fields[f"dtype_{name}"])
    if swapped.flags.c_contiguous and not array.flags.c_contiguous and not is_fixed:
        array, fields[f"trans_{name}"] = swapped, not fields.get(f"trans_{name}")
    require_dense(problem, name, problem.elements(name, array), math.prod(array.shape[:-2]) > 1)
    problem.add(name, array)


def add_batch(problem: Problem, a: Array, b: Array) -> Shape:
    """By the rules of numpy.matmul. Returns the shape of C."""
    try:
        batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise InvalidArgument(f"the batches of a {a.shape} and b {b.shape} differ") from None
    if math.prod(batch) == 1 and problem.fields.get("batch", 1) > 1:
        batch = (problem.fields["batch"],)
    problem.learn("a and b", batch=math.prod(batch))
    sides = []
    for name, array, side in (("a", a, "m"), ("b", b, "n")):
        axes = axes_of(problem, name)
        matrices = np.expand_dims(array, axes.index(side)) if array.ndim == 1 else array
        problem.learn_axes(name, problem.elements(name, matrices)[-2:], axes)
        if array.ndim > 1:
            sides.append(problem.fields[side])
        if math.prod(matrices.shape[:-2]) == 1 < math.prod(batch):
            problem.learn(name, **{f"stride_{name}": 0})
        else:
            matrices = np.broadcast_to(matrices, batch + matrices.shape[-2:])
        add_matrices(problem, name, matrices)
    require_dense(problem, "c", (problem.fields["m"], problem.fields["n"]), math.prod(batch) > 1)
    return (*batch, *sides)


def add_routes(problem: Problem, a: Array, b: Array, ids: Array) -> Shape:
    """Returns the shape of C."""
    if ids.dtype.kind not in "iu":
        raise TypeError(f"ids is {ids.dtype.name}, but must hold integers")
    routes = ids[:, None] if ids.ndim == 1 else ids
    problem.learn_axes("ids", routes.shape, ("m", "experts_used"))
    problem.learn("a", a_per_expert=a.ndim == 3)
    problem.learn_axes("a", a.shape, ("m", "experts_used", "k") if a.ndim == 3 else "mk")
    problem.learn_axes("b", problem.elements("b", b), ("experts", *axes_of(problem, "b")))
    require_dense(problem, "a", a.shape, has_stride=False)
    require_dense(problem, "c", (problem.fields["m"], problem.fields["n"]), has_stride=False)
    problem.add("a", a)
    add_matrices(problem, "b", b)
    # An id out of range gives zeros, and must not wrap round into it.
    names_one = (routes >= 0) & (routes < len(b))
    problem.add("ids", np.where(names_one, routes.astype(np.int32), np.int32(-1)))
    return (*ids.shape, problem.fields["n"])


def usual_output_type(problem: Problem) -> str:
    fields = problem.fields
    has_epilogue = fields.get("alpha", 1) != 1 or fields.get("activation", "none") != "none"
    has_epilogue |= any(fields.get(field) for field in ("beta", "bias", "scales"))
    return "s32" if fields["dtype_a"] in ("s8", "u8") and not has_epilogue else "f32"


def gemm(
    a: ArrayLike,
    b: ArrayLike,
    *,
    c: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    ids: ArrayLike | None = None,
    scale_a: ArrayLike | None = None,
    scale_b: ArrayLike | None = None,
    device: Device | int | None = None,
    **fields: object,
) -> Array:
    """activation(alpha * a @ b + beta * c + bias), as a new array.

    Vectors and batches broadcast as in numpy.matmul. The result is float32 unless `dtype_c` or `c`
    says otherwise, and int32 for integers with no epilogue. With `c`, beta is 1 by default.

    With a block type such as dtype_b="q4_0", `b` is uint8 of shape (n, bytes a row). With `ids` of
    shape (m, used), `b` holds a matrix for each expert, and the result is (m, used, n).
    """
    problem = Problem("gemm", fields)
    a, b = problem.typed("a", a), problem.typed("b", b)
    if storage.is_block_type(problem.fields["dtype_b"]):
        problem.fields["trans_b"] = True
    shape = add_batch(problem, a, b) if ids is None else add_routes(problem, a, b, np.asarray(ids))

    has_scales = scale_a is not None or scale_b is not None
    problem.learn("the arrays", bias=bias is not None, scales=has_scales)
    if c is not None:
        problem.fields.setdefault("beta", 1)
        if "dtype_c" not in problem.fields:
            problem.fields["dtype_c"] = storage.own_type("c", np.asarray(c))
    elif problem.fields.get("beta"):
        raise InvalidArgument(f"beta is {problem.fields['beta']}, but there is no c")
    type_c = problem.fields.setdefault("dtype_c", usual_output_type(problem))

    columns = (problem.fields["n"],) if ids is None else (len(b), problem.fields["n"])
    if c is not None:
        problem.add_broadcast("c", c, type_c, shape)
    if bias is not None:
        problem.add_broadcast("bias", bias, type_c, columns)
    if has_scales:
        rows = problem.fields["m"] * (a.shape[1] if problem.fields.get("a_per_expert") else 1)
        of_rows = np.ravel(1 if scale_a is None else scale_a)
        problem.add_broadcast("scale_a", of_rows, "f32", (rows,))
        problem.add_broadcast("scale_b", 1 if scale_b is None else scale_b, "f32", columns)
    problem.output = Output("c", type_c, shape)
    return run(problem, device)
