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
from typing import Any

import torch

Problem = dict[str, Any]

REPLICATE = 2
# NppiMaskSize by radius. These masks have a sigma of NPP's choosing.
FIXED_MASKS = {1: 200, 2: 201, 3: 400, 4: 500, 5: 600, 6: 700, 7: 800}
CHECKED_SIDE = 48


@dataclass(frozen=True)
class Call:
    name: str
    run: Callable[[], Any]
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
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    packages = Path(torch.__file__).parents[1] / "nvidia"
    for path in (*toolkit.glob("lib*/libnppif.so.*"), *packages.glob("*/lib/libnppif.so.*")):
        ctypes.CDLL(str(min(path.parent.glob("libnppc.so.*"))), ctypes.RTLD_GLOBAL)
        return ctypes.CDLL(str(path))
    if name := ctypes.util.find_library("nppif"):
        return ctypes.CDLL(name)
    raise OSError("NPP is not installed: set CUDA_HOME, or pip install nvidia-npp")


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


class Filter:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.bytes = problem["pixel"] == "rgba8"
        self.size = Pair(problem["width"], problem["height"])
        self.context = stream_context()
        self.image, self.between, self.result = (self.noise() for _ in range(3))
        radius = problem["radius"]
        distances = torch.arange(-radius, radius + 1, device="cuda")
        heights = torch.exp(-((distances / (problem["sigma"] or float("inf"))) ** 2) / 2)
        self.factors = heights / heights.sum()
        self.weights = torch.outer(self.factors, self.factors)
        if problem["kind"] == "custom":
            grid = torch.rand(problem["kernel_h"], problem["kernel_w"], device="cuda")
            grid += grid.flip(0, 1)  # NPP flips its weights.
            self.weights = grid / grid.sum()

    def noise(self) -> torch.Tensor:
        """Rows by columns by channels, with the problem's pitch."""
        shape = (self.size.y, self.problem["pitch"] // 4)
        if self.bytes:
            rows = torch.randint(256, (*shape, 4), dtype=torch.uint8, device="cuda")
        else:
            rows = torch.empty((*shape, 1), device="cuda").uniform_(-1, 1)
        return rows[:, : self.size.x]

    def invoke(self, name: str, source: torch.Tensor, target: torch.Tensor, *mask: object) -> None:
        pitch, size = self.problem["pitch"], self.size
        full_name = f"nppiFilter{name}_{'8u_C4R' if self.bytes else '32f_C1R'}_Ctx"
        from_ = (ctypes.c_void_p(source.data_ptr()), pitch, size, Pair(0, 0))
        to = (ctypes.c_void_p(target.data_ptr()), pitch, size)
        status = getattr(library(), full_name)(*from_, *to, *mask, REPLICATE, self.context)
        if status != 0:
            raise RuntimeError(f"{full_name} returned {status}")

    def call(self, name: str, *mask: object, left_out: tuple[str, ...] = ()) -> Call:
        run = functools.partial(self.invoke, name, self.image, self.result, *mask)
        return Call(f"nppiFilter{name}", run, [*left_out, *self.left_out()])

    def left_out(self) -> list[str]:
        """NPP's filters have no border but clamp."""
        other_border = self.problem["border"] != "clamp"
        return ["border"] * other_border + ["keep_alpha"] * self.problem["keep_alpha"]

    def calls(self) -> Iterator[Call]:
        kind, radius = self.problem["kind"], self.problem["radius"]
        with_floats = "Border32f" if self.bytes else "Border"
        factors, taps = ctypes.c_void_p(self.factors.data_ptr()), len(self.factors)
        height, width = self.weights.shape
        window = (Pair(width, height), Pair(width // 2, height // 2))

        def two_passes() -> None:
            self.invoke(f"Row{with_floats}", self.image, self.between, factors, taps, radius)
            self.invoke(f"Column{with_floats}", self.between, self.result, factors, taps, radius)

        if kind != "custom":
            yield Call("nppiFilterRowBorder+ColumnBorder", two_passes, self.left_out())
        if kind == "box":
            yield self.call("BoxBorder", *window)
        if kind == "gaussian":
            yield self.call("GaussAdvancedBorder", taps, factors)
        if kind == "gaussian" and radius in FIXED_MASKS:
            yield self.call("GaussBorder", FIXED_MASKS[radius], left_out=("sigma",))
        if kind == "custom" or radius in FIXED_MASKS:
            yield self.call(with_floats, ctypes.c_void_p(self.weights.data_ptr()), *window)

    def check(self, call: Call) -> None:
        """Compares a corner of the result with PyTorch's, so that no idle call wins."""
        self.result.copy_(self.image)
        call.run()
        down, across = (side // 2 for side in self.weights.shape)
        corner = self.image[-CHECKED_SIDE - down :, -CHECKED_SIDE - across :]
        planes = corner.permute(2, 0, 1)[:, None].float()
        padded = torch.nn.functional.pad(planes, (across, across, down, down), mode="replicate")
        expected = torch.conv2d(padded, self.weights[None, None])[:, 0].permute(1, 2, 0)
        inside = (slice(-CHECKED_SIDE, None),) * 2
        error = (self.result[inside] - expected[inside]).abs().max().item()
        # NPP truncates to bytes, and does so after each pass.
        share_of_range = 0.2 if "sigma" in call.left_out else 0.01
        if not error <= share_of_range * (255 if self.bytes else 2):
            raise RuntimeError(f"{call.name} is wrong by {error:.3g}")


def candidates(problem: Problem) -> Iterator[Call | str]:
    """Each call that works, and for each other the reason."""
    library()
    vendor_filter = Filter(problem)
    for call in vendor_filter.calls():
        try:
            vendor_filter.check(call)
        except RuntimeError as error:
            yield str(error)
        else:
            yield call
