"""What the ready back ends read from a problem in the same way."""

from dataclasses import dataclass
from typing import Any

from ._errors import Unsupported

Problem = dict[str, Any]

PLAIN_TYPES = ("f32", "f16", "bf16", "s8", "u8")
# The size of each axis of a convolution, the suffix of its other fields, and its two pads.
AXIS_FIELDS = (
    ("depth", "d", "pad_front", "pad_back"),
    ("height", "h", "pad_top", "pad_bottom"),
    ("width", "w", "pad_left", "pad_right"),
)


class OutOfScope(Unsupported):
    """The problem is none that the function's parameters can express."""


def stored_type(problem: Problem, tensor: str) -> str:
    """The tensor's type in the problem, which a file cannot say of bf16."""
    if tensor.startswith("scale_") or tensor == "sinks":
        return "f32"
    if tensor == "ids":
        return "s32"
    if tensor in ("bias", "residual"):
        tensor = "c" if "dtype_c" in problem else "y"
    # A gradient, such as dy, has its tensor's type.
    return str(problem.get(f"dtype_{tensor.removeprefix('d')}") or problem.get("dtype"))


def activation_of(problem: Problem) -> tuple[str, list[float]]:
    """Its kind and its constants."""
    kind, *given = problem["activation"].split(":")
    return kind, [float(constant) for constant in given]


def require_plain_weights(problem: Problem) -> None:
    if (dtype := problem["dtype_b"]) not in PLAIN_TYPES:
        raise Unsupported(f"it cannot read {dtype}")


@dataclass(frozen=True)
class Axis:
    """One of a convolution's two or three."""

    size: int
    kernel: int
    stride: int
    dilation: int
    pad_before: int
    pad_after: int
    output_pad: int
    transposed: bool

    @property
    def span(self) -> int:
        return (self.kernel - 1) * self.dilation + 1

    @property
    def output_size(self) -> int:
        pads = self.pad_before + self.pad_after
        if self.transposed:
            return (self.size - 1) * self.stride + self.span + self.output_pad - pads
        return (self.size + pads - self.span) // self.stride + 1


def axes_of(problem: Problem) -> list[Axis]:
    return [
        Axis(
            size=problem[size],
            kernel=problem[f"kernel_{suffix}"],
            stride=problem[f"stride_{suffix}"],
            dilation=problem[f"dilation_{suffix}"],
            pad_before=problem[before],
            pad_after=problem[after],
            output_pad=problem.get(f"output_pad_{suffix}", 0),
            transposed=problem.get("transposed", False),
        )
        for size, suffix, before, after in AXIS_FIELDS
        if problem.get(size)
    ]


def weights_shape(problem: Problem) -> tuple[int, ...]:
    """With channels first."""
    first, second = problem["out_channels"], problem["in_channels"]
    if problem.get("transposed"):
        first, second = second, first
    return first, second // problem["groups"], *(axis.kernel for axis in axes_of(problem))


def border_indices(size: int, radius: int, border: str) -> list[int]:
    """Where each place from -radius to size + radius is read. `size` stands for a zero."""
    places = range(-radius, size + radius)
    if border == "zero":
        return [place if 0 <= place < size else size for place in places]
    if border in ("clamp", "skip"):
        return [min(max(place, 0), size - 1) for place in places]
    if border == "wrap":
        return [place % size for place in places]
    period = max(2 * size - 2, 1)
    return [min(place % period, -place % period) for place in places]
