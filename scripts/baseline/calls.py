"""A problem of a report as one call of PyTorch, which passes it to cuBLAS or cuDNN.

Where PyTorch would need a second kernel that the vendor's library could fuse or do without, that
work is left out. The vendor's time can then be too short, but is never too long.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

Problem = dict[str, Any]

DTYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}


@dataclass(frozen=True)
class Call:
    name: str
    run: Callable[[], Any]
    left_out: list[str]


def uniform(shape: tuple[int, ...], dtype: str, device: str) -> torch.Tensor:
    return torch.empty(shape, dtype=DTYPES[dtype], device=device).uniform_(-1, 1)


def epilogue(problem: Problem) -> list[str]:
    steps = [step for step in ("bias", "residual") if problem.get(step)]
    return steps if problem["activation"] == "none" else [*steps, "activation"]


def matrix(problem: Problem, operand: str, rows: int, columns: int, device: str) -> torch.Tensor:
    """A view of the operand, laid out in its buffer as the problem says."""
    batch, ld = problem["batch"], problem[f"ld{operand}"]
    offset, stride = problem[f"offset_{operand}"], problem[f"stride_{operand}"]
    row_step, column_step = (1, ld) if problem.get(f"trans_{operand}") else (ld, 1)
    size = offset + (batch - 1) * stride + (rows - 1) * row_step + (columns - 1) * column_step + 1
    buffer = uniform((size,), "f32" if operand == "c" else problem["dtype"], device)
    view = buffer.as_strided((batch, rows, columns), (stride, row_step, column_step), offset)
    return view if batch > 1 else view[0]


def gemm(problem: Problem, device: str) -> Call:
    m, n, k = problem["m"], problem["n"], problem["k"]
    a, b = matrix(problem, "a", m, k, device), matrix(problem, "b", k, n, device)
    widen = [] if problem["dtype"] == "f32" else [torch.float32]  # The output's type.
    batched = problem["batch"] > 1
    if problem["alpha"] == 1 and problem["beta"] == 0:
        name = "bmm" if batched else "mm"
        operands, options = [a, b, *widen], {}
    else:
        name = "baddbmm" if batched else "addmm"
        c = matrix(problem, "c", m, n, device)
        operands = [c, a, b, *widen]
        options = {"alpha": problem["alpha"], "beta": problem["beta"], "out": c}
    function = getattr(torch, name)
    return Call(f"torch.{name}", lambda: function(*operands, **options), epilogue(problem))


def conv(problem: Problem, device: str) -> Call:
    def pair(first: str, second: str) -> tuple[int, int]:
        return problem[first], problem[second]

    # cuDNN pads both sides alike, so what one side has more is part of the input.
    rows, columns = pair("pad_top", "pad_bottom"), pair("pad_left", "pad_right")
    height = problem["height"] + max(rows) - min(rows)
    width = problem["width"] + max(columns) - min(columns)
    channels, groups, dtype = problem["in_channels"], problem["groups"], problem["dtype"]
    x = uniform((problem["batch"], channels, height, width), dtype, device)
    kernel = pair("kernel_h", "kernel_w")
    w = uniform((problem["out_channels"], channels // groups, *kernel), dtype, device)
    options = {
        "stride": pair("stride_h", "stride_w"),
        "padding": (min(rows), min(columns)),
        "dilation": pair("dilation_h", "dilation_w"),
        "groups": groups,
    }
    return Call("torch.conv2d", lambda: torch.conv2d(x, w, **options), epilogue(problem))


OPERATIONS = {"gemm": gemm, "conv": conv}
