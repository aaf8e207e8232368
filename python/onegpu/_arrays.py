"""The kind of arrays that a function works on."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ._arguments import body_of

Array = Any  # NumPy's or PyTorch's.


class Arrays:
    """NumPy's."""

    on_gpu = False

    def context(self) -> contextlib.AbstractContextManager[Any]:
        # Some of the data is made to overflow.
        return np.errstate(all="ignore")

    def from_numpy(self, array: Array, dtype: str) -> Array:
        return array

    def concrete(self, output: object) -> Array:
        """A plain array, so that an output that puts its work off has to do it now."""
        if output is None:
            raise TypeError("the function must return its output")
        return np.asarray(output)

    def wait(self) -> None:
        """Until the whole device is idle."""

    def to_numpy(self, array: Array) -> Array:
        """A copy."""
        return np.array(array)

    def bits(self, array: Array) -> Array:
        """The same memory as integers, among which a NaN equals itself."""
        return array.view(f"i{array.itemsize}")

    def original(self, bits: Array, stored: Array) -> Array:
        """The values that `bits` has now, out of a function's reach. Its file holds `stored`."""
        return self.bits(stored)

    def is_contiguous(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def joined(self, head: Array, tail: Array) -> Array:
        return np.concatenate([head, tail])

    def strided(self, buffer: Array, shape: list[int], steps: list[int]) -> Array:
        """A view of what bits() gave."""
        strides = [step * buffer.itemsize for step in steps]
        return np.lib.stride_tricks.as_strided(buffer, shape, strides)


def for_each_slot(
    ids: Array, bias: Array, scale_a: Array, scale_b: Array
) -> tuple[Array, Array, Array]:
    """The tensors of a routed product's epilogue, with the axes of `ids` first. Any may be None."""
    return (
        None if bias is None else bias[ids],
        None if scale_a is None else scale_a.reshape(len(ids), -1),
        None if scale_b is None else scale_b[ids],
    )


def uses_torch(function: Callable[..., Any]) -> bool:
    """Whether it is PyTorch's own, or names PyTorch in its body, its annotations or its object."""
    if isinstance(function, functools.partial):
        return uses_torch(function.func)
    body = body_of(function)
    code = getattr(body, "__code__", None)
    used = [body.__globals__.get(name) for name in code.co_names] if code else []
    used += [cell.cell_contents for cell in getattr(body, "__closure__", None) or ()]
    used += [function, *getattr(body, "__annotations__", {}).values()]
    if code and (owner := getattr(body, "__self__", None)) is not None:
        used += [
            *type(owner).__mro__,
            *(getattr(owner, "__dict__", {}).get(n) for n in code.co_names),
        ]
    homes = (getattr(it, "__module__", None) or getattr(it, "__name__", it) for it in used)
    return any(isinstance(home, str) and home.partition(".")[0] == "torch" for home in homes)


def arrays_for(functions: Iterable[Callable[..., Any]], device: str | None) -> Arrays:
    if device is None and not any(map(uses_torch, functions)):
        return Arrays()
    from ._tensors import tensors_on

    return tensors_on(device)
