"""Convolutions in one to three dimensions, and their gradients."""

from collections.abc import Sequence
from ctypes import c_uint64
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._errors import InvalidArgument
from .._problem import AXIS_FIELDS
from . import library
from .device import Device, run
from .problem import Output, Problem, Shape

Item = TypeVar("Item")

# By direction, the two tensors that are read and the one that is written.
TENSORS = {
    "forward": ("x", "w", "y"),
    "backward-data": ("dy", "w", "dx"),
    "backward-weights": ("x", "dy", "dw"),
}
PYTORCH_NAMES = {"padding": "pad", "output_padding": "output_pad"}


class Geometry:
    """The axes of a convolution's tensors, as fields of its problem."""

    def __init__(self, problem: Problem, dimensions: int) -> None:
        self.problem, self.fields = problem, problem.fields
        self.axes = AXIS_FIELDS[-dimensions:]
        self.sizes = [size for size, *_ in self.axes]
        self.kernel = [f"kernel_{suffix}" for _, suffix, *_ in self.axes]
        self.filters, self.channels = "out_channels", "in_channels"  # The first two axes of w.
        if self.fields.get("transposed"):
            self.filters, self.channels = self.channels, self.filters
        if dimensions == 1:
            problem.learn("a 1-D convolution", height=1, kernel_h=1)
        for theirs, ours in PYTORCH_NAMES.items():
            if theirs in self.fields and ours in self.fields:
                raise InvalidArgument(f"{theirs} and {ours} are one keyword, so give only one")
        if isinstance(padding := self.fields.get("padding"), str):
            problem.learn("padding", auto_pad="same-upper" if padding == "same" else padding)
            del self.fields["padding"]
        for shorthand in ("kernel", "stride", "dilation", "pad", "output_pad", *PYTORCH_NAMES):
            if shorthand in self.fields:
                self.spell_out(shorthand, self.fields.pop(shorthand))

    def spell_out(self, shorthand: str, given: int | Sequence[int]) -> None:
        """One value serves every axis. A field's own keyword goes before it."""
        values = np.full(len(self.axes), given) if np.ndim(given) == 0 else np.asarray(given)
        if values.shape != (len(self.axes),):
            raise InvalidArgument(f"{shorthand} is {given}, but the axes are {self.sizes}")
        prefix = PYTORCH_NAMES.get(shorthand, shorthand)
        for (_, suffix, *pads), value in zip(self.axes, values.tolist(), strict=True):
            for field in pads if prefix == "pad" else [f"{prefix}_{suffix}"]:
                self.fields.setdefault(field, value)

    def stored(self, first: Item, second: Item, rest: Sequence[Item]) -> tuple[Item, ...]:
        is_last = self.fields.get("layout") == "nhwc"
        return (first, *rest, second) if is_last else (first, second, *rest)

    def learn_from(self, name: str, shape: Shape) -> None:
        if name == "dy" and len(shape) != len(self.axes) + 2:
            raise InvalidArgument(f"dy has shape {shape}, but must have {len(self.axes) + 2} axes")
        second = -1 if self.fields.get("layout") == "nhwc" else 1
        groups = self.fields.get("groups", 1)
        if name == "x":
            self.problem.learn_axes(name, shape, self.stored("batch", "in_channels", self.sizes))
        elif name == "w":
            of_all_groups = list(shape)
            of_all_groups[second] *= groups
            axes = self.stored(self.filters, self.channels, self.kernel)
            self.problem.learn_axes(f"w with groups={groups}", of_all_groups, axes)
        else:
            self.problem.learn(name, batch=shape[0], out_channels=shape[second])

    def shapes(self) -> dict[str, Shape]:
        """Of x, w and y. The library checks the problem first."""
        fields = self.fields
        if missing := [name for name in self.sizes + self.kernel if name not in fields]:
            raise InvalidArgument(f"the arrays do not tell {' or '.join(missing)}: give a keyword")
        size = library.result(c_uint64 * 3, "conv_output_size", *library.field_list(fields))
        sizes, kernel = ([fields[name] for name in names] for names in (self.sizes, self.kernel))
        in_a_group = fields[self.channels] // fields.get("groups", 1)
        return {
            "x": self.stored(fields["batch"], fields["in_channels"], sizes),
            "w": self.stored(fields[self.filters], in_a_group, kernel),
            "y": self.stored(fields["batch"], fields["out_channels"], size[-len(self.axes) :]),
        }


def conv(
    x: ArrayLike | None = None,
    w: ArrayLike | None = None,
    *,
    bias: ArrayLike | None = None,
    residual: ArrayLike | None = None,
    dy: ArrayLike | None = None,
    device: Device | int | None = None,
    **fields: object,
) -> Array:
    """activation(x * w + bias + residual), not flipped, in x's type unless `dtype_y` is given.

    `x` is (batch, channels, height, width) and `w` is (out_channels, channels / groups, kernel_h,
    kernel_w), with one axis less in 1-D and one more in 3-D. The batch may be left out. `stride`,
    `dilation`, `pad` and `output_pad` take one number, or one for each axis.

    With direction="backward-data", give `dy`, `w` and the input's `height` and `width`. With
    "backward-weights", give `x`, `dy` and `kernel`.
    """
    problem = Problem("conv", fields)
    direction = problem.fields.get("direction", "forward")
    if direction not in TENSORS:
        raise InvalidArgument(f"direction is {direction}, but must be one of {' '.join(TENSORS)}")
    *read, written = TENSORS[direction]
    given = {name: it for name, it in (("x", x), ("w", w), ("dy", dy)) if it is not None}
    if given.keys() != set(read):
        raise TypeError(f"the direction {direction} takes the arrays {' and '.join(read)}")
    # A gradient has the type of its tensor.
    arrays = {name: problem.typed(name, given[name], f"dtype_{name[-1]}") for name in read}
    problem.fields.setdefault("dtype", problem.fields[f"dtype_{read[0][-1]}"])

    axes = arrays[read[1]].ndim
    if not 3 <= axes <= 5:
        raise InvalidArgument(f"{read[1]} has {axes} axes, but must have 3, 4 or 5")
    geometry = Geometry(problem, axes - 2)
    is_one_image = direction == "forward" and arrays["x"].ndim == axes - 1
    if is_one_image:
        arrays["x"] = arrays["x"][None]
    for name, array in arrays.items():
        geometry.learn_from(name, array.shape)
        problem.add(name, array)
    problem.learn("the arrays", bias=bias is not None, residual=residual is not None)

    shapes = geometry.shapes()
    if "dy" in arrays and arrays["dy"].shape != shapes["y"]:
        raise InvalidArgument(f"dy has shape {arrays['dy'].shape}, but y has {shapes['y']}")
    output_type = problem.fields.get(f"dtype_{written[-1]}", problem.fields["dtype"])
    if bias is not None:
        problem.add_broadcast("bias", bias, output_type, (problem.fields["out_channels"],))
    if residual is not None:
        problem.add_broadcast("residual", residual, output_type, shapes["y"])
    problem.output = Output(written, output_type, shapes[written[-1]][is_one_image:])
    return run(problem, device)
