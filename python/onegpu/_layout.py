"""Makes leading dimensions, offsets and strides true of the arrays that a function gets.

A function that takes m, n and k, as BLAS does, gets a flat buffer for each matrix whose layout it
names. For any other, the arrays are dense, and the fields say so.
"""

from dataclasses import dataclass, replace

import numpy as np

from ._arrays import Array
from ._problem import PLAIN_TYPES, Problem, stored_type

BYTES_PER_PIXEL = 4


@dataclass(frozen=True)
class Layout:
    planes: int
    rows: int
    columns: int
    offset: int
    ld: int
    stride: int

    @property
    def is_dense(self) -> bool:
        return self.offset == 0 and self.size == self.planes * self.rows * self.columns

    @property
    def size(self) -> int:
        """Of the buffer, whose last row is whole."""
        return self.offset + (self.planes - 1) * self.stride + self.rows * self.ld

    @property
    def shape(self) -> list[int]:
        return [self.planes, self.rows, self.columns]

    @property
    def steps(self) -> list[int]:
        return [self.stride, self.ld, 1]

    def places(self) -> Array:
        planes, rows, columns = np.indices(self.shape, sparse=True)
        return self.offset + planes * self.stride + rows * self.ld + columns

    def scatter(self, matrices: Array) -> Array:
        """What lies between them spoils any sum that reads it."""
        poison = np.nan if matrices.dtype.kind == "f" else np.iinfo(matrices.dtype).max
        buffer = np.full(self.size, poison, matrices.dtype)
        buffer[self.places()] = matrices.reshape(self.shape)
        return buffer

    def gather(self, output: Array) -> Array:
        """From the buffer, if that is what the function returned and not the matrices."""
        shape = tuple(self.shape[self.planes == 1 :])
        if self.is_dense and output.ndim == 1 and output.size == self.size:
            return output.reshape(shape)
        if self.is_dense or output.size <= self.places().max():
            return output
        return output.reshape(-1)[self.places()].reshape(shape)


def layout_of(problem: Problem, name: str, names: set[str]) -> Layout:
    """The problem's, as far as `names` has its fields, and otherwise dense."""
    rows, columns = (problem[size] for size in {"a": "mk", "b": "kn", "c": "mn"}[name])
    if problem.get(f"trans_{name}"):
        rows, columns = columns, rows
    if stored_type(problem, name) not in PLAIN_TYPES:
        names = set()
    offset = problem[f"offset_{name}"] if f"offset_{name}" in names else 0
    ld = problem[f"ld{name}"] if f"ld{name}" in names else columns
    layout = Layout(problem["batch"], rows, columns, offset, ld, rows * ld)
    stride = problem[f"stride_{name}"]
    if stride == 0:
        return replace(layout, planes=1, stride=0)
    # Matrices that overlap could not be given other values one by one.
    return (
        replace(layout, stride=max(stride, layout.stride)) if f"stride_{name}" in names else layout
    )


def dense_steps_of_experts(problem: Problem) -> Problem:
    """The tensors of a routed product always come dense, with all their axes."""
    n, k = problem["n"], problem["k"]
    return {"lda": k, "ldb": k if problem["trans_b"] else n, "ldc": n, "stride_b": n * k}


class Layouts:
    """Of one job's tensors, for a function with parameters of these names."""

    def __init__(self, op: str, problem: Problem, names: set[str]) -> None:
        self.problem = problem | {field: 0 for field in problem if field.startswith("offset_")}
        self.matrices: dict[str, Layout] = {}
        if op == "filter":
            self.problem["pitch"] = BYTES_PER_PIXEL * problem["width"]
        if op != "gemm":
            return
        if problem.get("experts"):
            self.problem |= dense_steps_of_experts(problem)
            return
        for name in "abc":
            # Without trans_a it gets a view that undoes the transposition, which no buffer can.
            is_view = problem.get(f"trans_{name}") and f"trans_{name}" not in names
            takes_buffer = names >= {"m", "n", "k"} and not is_view
            layout = layout_of(problem, name, names if takes_buffer else set())
            self.matrices[name] = layout
            self.problem |= {f"offset_{name}": layout.offset, f"ld{name}": layout.ld}
            self.problem[f"stride_{name}"] = layout.stride

    def padded(self, name: str) -> Layout | None:
        layout = self.matrices.get(name)
        return None if layout is None or layout.is_dense else layout

    def dense_output(self, output: Array) -> Array:
        return self.matrices["c"].gather(output) if self.matrices else output
