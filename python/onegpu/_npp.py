"""A filter problem as calls of NVIDIA's NPP, on tensors of PyTorch.

NPP has several functions for one filter, and which is fastest depends on the radius. Each that
takes the problem and gives the right pixels is a candidate.
"""

import ctypes
import ctypes.util
import functools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from ._errors import Unsupported
from ._native import WINDOWS
from ._problem import Problem

REPLICATE = 2
# NppiMaskSize by radius. These masks have a sigma of NPP's choosing.
FIXED_MASKS = {1: 200, 2: 201, 3: 400, 4: 500, 5: 600, 6: 700, 7: 800}
CHECKED_SIDE = 48


@dataclass(frozen=True)
class Call:
    name: str
    run: Callable[[], Tensor]
    left_out: list[str]


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_bytes_per_block", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


@functools.cache
def library() -> ctypes.CDLL:
    """NPP's filters, from the CUDA toolkit, the nvidia-npp package or the system."""
    if WINDOWS:
        raise Unsupported("NPP's filters are called only on Linux")
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    packages = Path(torch.__file__).parents[1] / "nvidia"
    for path in (*toolkit.glob("lib*/libnppif.so.*"), *packages.glob("*/lib/libnppif.so.*")):
        ctypes.CDLL(str(min(path.parent.glob("libnppc.so.*"))), ctypes.RTLD_GLOBAL)
        return ctypes.CDLL(str(path))
    if name := ctypes.util.find_library("nppif"):
        return ctypes.CDLL(name)
    raise Unsupported("NPP is not installed: set CUDA_HOME, or pip install nvidia-npp")


def stream_context() -> StreamContext:
    non_blocking, threads_per_block, shared_bytes = 1, 1024, 48 << 10
    index = torch.cuda.current_device()
    device = torch.cuda.get_device_properties(index)
    return StreamContext(
        torch.cuda.current_stream().cuda_stream,
        index,
        device.multi_processor_count,
        device.max_threads_per_multi_processor,
        threads_per_block,
        shared_bytes,
        device.major,
        device.minor,
        non_blocking,
    )


def with_pitch(image: Tensor, pitch: int) -> Tensor:
    """A copy whose rows are so many bytes apart. A pixel has four."""
    rows = image.new_empty((image.shape[0], pitch // 4, *image.shape[2:]))
    return rows[:, : image.shape[1]].copy_(image)


def pitch_of(image: Tensor) -> int:
    """Not the problem's, which a function is told is dense."""
    return int(image.stride(0) * image.element_size())


class Filter:
    """The weights are a grid, or the factors along one axis."""

    def __init__(self, problem: Problem, image: Tensor, weights: Tensor) -> None:
        self.problem = problem
        self.bytes = problem["pixel"] == "rgba8"
        self.size = Pair(problem["width"], problem["height"])
        self.context = stream_context()
        self.image = image
        self.between, self.result = (with_pitch(image, pitch_of(image)) for _ in range(2))
        self.grid = weights if weights.dim() == 2 else torch.outer(weights, weights)
        # NPP flips its weights.
        self.flipped_grid = self.grid.flip(0, 1).contiguous()
        self.factors = weights.flip(0).contiguous()

    def invoke(self, name: str, source: Tensor, target: Tensor, *mask: object) -> Tensor:
        pitch, size = pitch_of(source), self.size
        full_name = f"nppiFilter{name}_{'8u_C4R' if self.bytes else '32f_C1R'}_Ctx"
        from_ = (ctypes.c_void_p(source.data_ptr()), pitch, size, Pair(0, 0))
        to = (ctypes.c_void_p(target.data_ptr()), pitch, size)
        status = getattr(library(), full_name)(*from_, *to, *mask, REPLICATE, self.context)
        if status != 0:
            raise RuntimeError(f"{full_name} returned {status}")
        return target

    def call(self, name: str, *mask: object, left_out: tuple[str, ...] = ()) -> Call:
        run = functools.partial(self.invoke, name, self.image, self.result, *mask)
        return Call(f"nppiFilter{name}", run, [*left_out, *self.left_out()])

    def left_out(self) -> list[str]:
        """NPP's filters have no border but clamp."""
        asked = {
            "border": self.problem["border"] != "clamp",
            "keep_alpha": self.problem["keep_alpha"],
            "set_alpha": self.problem.get("set_alpha") is not None,
        }
        return [step for step, is_asked in asked.items() if is_asked]

    def calls(self) -> Iterator[Call]:
        kind, radius = self.problem["kind"], self.problem["radius"]
        with_floats = "Border32f" if self.bytes else "Border"
        factors, taps = ctypes.c_void_p(self.factors.data_ptr()), len(self.factors)
        height, width = self.grid.shape
        window = (Pair(width, height), Pair(width // 2, height // 2))

        def two_passes() -> Tensor:
            line = (factors, taps, taps // 2)
            self.invoke(f"Row{with_floats}", self.image, self.between, *line)
            return self.invoke(f"Column{with_floats}", self.between, self.result, *line)

        if self.factors.dim() == 1:
            yield Call("nppiFilterRowBorder+ColumnBorder", two_passes, self.left_out())
        if kind == "box":
            yield self.call("BoxBorder", *window)
        if kind == "gaussian":
            yield self.call("GaussAdvancedBorder", taps, factors)
        if kind == "gaussian" and radius in FIXED_MASKS:
            yield self.call("GaussBorder", FIXED_MASKS[radius], left_out=("sigma",))
        if self.factors.dim() == 2 or radius in FIXED_MASKS:
            yield self.call(with_floats, ctypes.c_void_p(self.flipped_grid.data_ptr()), *window)

    def works(self, call: Call) -> bool:
        """Compares a corner of the result with PyTorch's, so that no idle call wins."""
        self.result.copy_(self.image)
        try:
            call.run()
        except RuntimeError:
            return False
        down, across = (side // 2 for side in self.grid.shape)
        corner = self.image[-CHECKED_SIDE - down :, -CHECKED_SIDE - across :]
        planes = torch.atleast_3d(corner).permute(2, 0, 1)[:, None].float()
        padded = torch.nn.functional.pad(planes, (across, across, down, down), mode="replicate")
        expected = torch.conv2d(padded, self.grid[None, None])[:, 0].permute(1, 2, 0)
        inside = (slice(-CHECKED_SIDE, None),) * 2
        error = (torch.atleast_3d(self.result)[inside] - expected[inside]).abs().max().item()
        # NPP truncates to bytes, and does so after each pass.
        share_of_range = 0.2 if "sigma" in call.left_out else 0.01
        return bool(error <= share_of_range * 255)


class FastestCalls:
    """Tries NPP's calls once for each problem, so that the one that is timed is the one checked."""

    def __init__(self, time_us: Callable[[Call], float]) -> None:
        self.time_us = time_us
        self.names: dict[str, str] = {}

    def call_for(self, problem: Problem, image: Tensor, weights: Tensor) -> Call:
        if problem.get("axis", "both") != "both" or problem["border"] == "skip":
            raise Unsupported("NPP is asked only for both axes and the whole image")
        if (key := repr((problem, pitch_of(image)))) not in self.names:
            self.names[key] = self.fastest(problem, image, weights)
        calls = Filter(problem, image, weights).calls()
        return next(call for call in calls if call.name == self.names[key])

    def fastest(self, problem: Problem, image: Tensor, weights: Tensor) -> str:
        """On noise, and with weights that keep its range."""
        noise = with_pitch(torch.randint_like(image, 256), pitch_of(image))
        trial = Filter(problem, noise, weights.abs() / weights.abs().sum())
        if working := [call for call in trial.calls() if trial.works(call)]:
            return min(working, key=self.time_us).name
        raise Unsupported("none of NPP's calls gives the right pixels")
