"""PyTorch as a back end: onegpu-bench run headline --backend 'python3 -m onegpu.torch'

On CUDA it passes products to cuBLAS and convolutions to cuDNN. All that a problem asks is done and
timed, even where PyTorch needs further kernels for what the vendor's library could fuse. With
onegpu-bench's --peer, only the vendor's call is timed.
"""

import argparse
import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from . import _npp as npp
from ._arrays import Array, for_each_slot
from ._filters import filter_passes, finish_filter
from ._job import Json, Worker
from ._operands import Operands, TimedCall
from ._problem import (
    Problem,
    Unsupported,
    activation_of,
    border_indices,
    require_plain_weights,
    stored_type,
)
from ._serve import answer_jobs
from ._timers import timer_for
from ._torch_attention import KERNELS, Attention
from ._torch_conv import Convolution
from ._torch_experts import is_grouped, routed_product
from ._vendor import vendors_part

TYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16, "s32": torch.int32}
SWITCHES = (
    (torch.backends.cuda.matmul, "allow_tf32"),
    (torch.backends.cudnn, "allow_tf32"),
    (torch.backends.cuda.matmul, "allow_fp16_reduced_precision_reduction"),
    (torch.backends.cuda.matmul, "allow_bf16_reduced_precision_reduction"),
)
USUAL_SWITCHES = [getattr(owner, switch) for owner, switch in SWITCHES]
CONV_OUTPUTS = {"forward": "y", "backward-data": "dx", "backward-weights": "dw"}
ACTIVATIONS: dict[str, Any] = {
    "none": lambda x: x,
    "relu": torch.relu,
    "leaky-relu": functional.leaky_relu,
    "clip": torch.clamp,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "silu": functional.silu,
    "hard-sigmoid": lambda x, slope, offset: (slope * x + offset).clamp(0, 1),
    "hard-swish": functional.hardswish,
    "gelu-erf": functional.gelu,
    "gelu-tanh": functools.partial(functional.gelu, approximate="tanh"),
}


def activate(x: Tensor, problem: Problem) -> Tensor:
    kind, constants = activation_of(problem)
    return ACTIVATIONS[kind](x, *constants)


def set_precision(job: Json) -> None:
    """What the problem allows. With --like-pytorch, also what PyTorch allows itself by default."""
    problem = job["problem"]
    tf32 = problem.get("narrow_to") == "tf32"
    allowed = (tf32, tf32, problem.get("accumulate") == "f16", False)
    for (owner, switch), usual, allows in zip(SWITCHES, USUAL_SWITCHES, allowed, strict=True):
        setattr(owner, switch, allows or (usual and job.get("like_pytorch", False)))


def integer_product(a: Tensor, b: Tensor) -> Tensor:
    if not a.is_cuda:
        return (a.double() @ b.double()).int()
    (m, k), n = a.shape[-2:], b.shape[-1]
    if {a.dtype, b.dtype} != {torch.int8} or a.dim() + b.dim() > 4 or m <= 16 or k % 8 or n % 8:
        raise Unsupported("PyTorch needs one product of s8, m above 16, and k and n in eights")
    return torch._int_mm(a, b)


def float_product(
    a: Tensor, b: Tensor, result: torch.dtype, problem: Problem, c: Tensor | None
) -> Tensor:
    """alpha a b + beta c, with the sums rounded once, to the type `result`."""
    # Only cuBLAS gives f32 for 16-bit inputs.
    if a.dtype != b.dtype or (a.dtype != result and not a.is_cuda):
        a, b = a.float(), b.float()
    widen = [] if a.dtype == result else [result]
    batched = problem["batch"] > 1
    if batched:
        a, b = (side.expand(problem["batch"], -1, -1) for side in (a, b))
    if problem["alpha"] == 1 and c is None:
        return (torch.bmm if batched else torch.mm)(a, b, *widen)
    c = a.new_empty((*a.shape[:-1], b.shape[-1]), dtype=result) if c is None else c.to(result)
    add_product = torch.baddbmm if batched else torch.addmm
    return add_product(c, a, b, *widen, alpha=problem["alpha"], beta=problem["beta"], out=c)


def gemm(
    problem: Problem,
    a: Tensor,
    b: Tensor,
    c: Tensor | None,
    bias: Tensor | None,
    scale_a: Tensor | None,
    scale_b: Tensor | None,
    ids: Tensor | None,
) -> Tensor:
    require_plain_weights(problem)
    a = a.mT if problem["trans_a"] else a
    b = b.mT if problem["trans_b"] else b
    output = TYPES[problem.get("dtype_c", "f32")]
    if ids is None and a.is_floating_point():
        # A 16-bit output is rounded once, so an epilogue needs the sums in f32.
        is_last_step = bias is None and problem["activation"] == "none"
        direct = is_last_step and a.dtype == b.dtype == output
        result = float_product(a, b, output if direct else torch.float32, problem, c)
    else:
        if ids is None:
            result = integer_product(a, b)
        else:
            result = routed_product(problem, a, b, ids)
            bias, scale_a, scale_b = for_each_slot(ids, bias, scale_a, scale_b)
        if scale_a is not None and scale_b is not None:
            result = result * scale_a[..., None] * scale_b
        if problem["alpha"] != 1:
            result = result * problem["alpha"]
        if c is not None:
            result = result + problem["beta"] * c.float()
        if output != torch.int32 and not result.is_floating_point():
            result = result.float()
        if problem["batch"] > 1:
            result = result.expand(problem["batch"], -1, -1)
    if bias is not None:
        result = result + bias
    return activate(result, problem).to(output)


def conv_output_type(problem: Problem) -> torch.dtype:
    return TYPES[stored_type(problem, CONV_OUTPUTS[problem.get("direction", "forward")])]


def conv_sum_type(problem: Problem, tensors: list[Tensor]) -> torch.dtype:
    """A 16-bit output is rounded once, so only cuDNN's whole work can be done in that type."""
    output = conv_output_type(problem)
    has_epilogue = problem["bias"] or problem["residual"] or problem["activation"] != "none"
    fits = all(tensor.is_cuda and tensor.dtype == output for tensor in tensors)
    return output if fits and not has_epilogue else torch.float32


def conv(problem: Problem, **given: Array) -> Tensor:
    channel_axis = -1 if problem.get("layout") == "nhwc" else 1
    images = {name: given[name] for name in ("x", "w", "dy", "residual") if given[name] is not None}
    dtype = conv_sum_type(problem, list(images.values()))
    # With channels last these are views that PyTorch takes for its channels_last format.
    images = {name: tensor.movedim(channel_axis, 1).to(dtype) for name, tensor in images.items()}
    sums = Convolution(problem)
    if "dy" not in images:
        result = sums.forward(images["x"], images["w"])
    elif "w" in images:
        result = sums.backward_data(images["dy"], images["w"])
    else:
        result = sums.backward_weights(images["dy"], images["x"])
    if given["bias"] is not None:
        result += given["bias"].view(-1, *[1] * (result.dim() - 2))
    if "residual" in images:
        result += images["residual"]
    return activate(result, problem).to(conv_output_type(problem)).movedim(1, channel_axis)


@functools.lru_cache(maxsize=8)
def border_tensor(size: int, radius: int, border: str, device: torch.device) -> Tensor:
    """Kept, since a copy from the host cannot be part of a graph."""
    return torch.tensor(border_indices(size, radius, border), device=device)


def filter(problem: Problem, image: Tensor, weights: Tensor, result: Tensor | None) -> Tensor:
    height, width = image.shape[:2]
    planes = image.reshape(height, width, -1).permute(2, 0, 1)[:, None].float()
    for kernel in filter_passes(problem, weights):
        rows = border_tensor(height, kernel.shape[0] // 2, problem["border"], image.device)
        columns = border_tensor(width, kernel.shape[1] // 2, problem["border"], image.device)
        padded = functional.pad(planes, (0, 1, 0, 1))[:, :, rows][:, :, :, columns]
        planes = torch.conv2d(padded, kernel[None, None])
    filtered = planes[:, 0].permute(1, 2, 0).reshape(image.shape)
    if image.dtype == torch.uint8:
        filtered = filtered.round().clamp(0, 255).to(torch.uint8)
    return finish_filter(problem, image, filtered, result)


def laid_out(matrix: Tensor, problem: Problem, name: str) -> Tensor:
    """With the problem's leading dimension and offset, which decide the kernels that cuBLAS has."""
    rows, columns = matrix.shape[-2:]
    step, offset = problem[f"ld{name}"], problem[f"offset_{name}"]
    if (step, offset) == (columns, 0):
        return matrix
    strides = (rows * step, step, 1)[-matrix.dim() :]
    memory = matrix.new_empty(offset + matrix.numel() // columns * step)
    return memory.as_strided(matrix.shape, strides, offset).copy_(matrix)


class TorchWorker(Worker):
    def do(self, job: Json) -> Json:
        set_precision(job)
        # A loop over experts reads their sizes on the host, which no graph can hold.
        loops = job["problem"].get("experts") and not is_grouped(job["problem"])
        self.timer = timer_for(self.arrays, graph=not loops)
        return super().do(job)

    def tensor(self, problem: Json, name: str, array: Array) -> Array:
        tensor = super().tensor(problem, name, array)
        is_float_matrix = name in ("a", "b", "c") and tensor.is_floating_point()
        return laid_out(tensor, problem, name) if is_float_matrix else tensor

    def variant(self, job: Json, tensors: Json) -> str:
        """The library that did the sums."""
        first = next(iter(tensors.values()))
        if isinstance(attention := self.functions[job["op"]], Attention):
            return f"{attention.kernel or 'default'} attention"
        if job["op"] == "conv":
            dtype = conv_sum_type(job["problem"], list(tensors.values()))
            return Convolution(job["problem"]).implementation(first.new_empty(0, dtype=dtype))
        if "ids" in tensors and is_grouped(job["problem"]):
            return "_grouped_mm"
        is_cublas = job["op"] == "gemm" and first.is_cuda and not torch.version.hip
        return "cuBLAS" if is_cublas else "PyTorch"


class PeerWorker(TorchWorker):
    """For --peer, it times the vendor's call alone, and gives filters to NPP."""

    uses_npp = False

    @functools.cached_property
    def npp_calls(self) -> npp.FastestCalls:
        def time_us(call: npp.Call) -> float:
            timing = self.timer.time(TimedCall(call.run, Operands(self.arrays)), "hot", 10)
            return float(timing["median_us"])

        return npp.FastestCalls(time_us)

    def do(self, job: Json) -> Json:
        self.uses_npp = job.get("peer", False) and job["op"] == "filter" and self.arrays.on_gpu
        if not job.get("peer"):
            return super().do(job)
        part = vendors_part(job)
        answer = super().do(part.job if job["timed"] else job)
        if job["timed"] and part.job != job:
            # The output that is checked is that of the whole problem.
            super().do(job | {"timed": False})
            answer["kept_calls"] = []
        name, left_out = answer["variant"], part.left_out
        if self.uses_npp:
            name, left_out = self.npp_call.name, self.npp_call.left_out
        answer["variant"] = f"{name} of PyTorch {torch.__version__}"
        return answer | ({"timed_without": " and ".join(left_out)} if left_out else {})

    def tensor(self, problem: Json, name: str, array: Array) -> Array:
        tensor = super().tensor(problem, name, array)
        is_for_npp = self.uses_npp and name == "image"
        return npp.with_pitch(tensor, problem["pitch"]) if is_for_npp else tensor

    def bound(self, op: str, problem: Json, tensors: Json) -> Callable[[], Array]:
        if not self.uses_npp:
            return super().bound(op, problem, tensors)
        self.npp_call = self.npp_calls.call_for(problem, tensors["image"], tensors["weights"])
        return self.npp_call.run


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m onegpu.torch", description=__doc__)
    parser.add_argument("--device", help="as in cpu or cuda:1 (default: CUDA if there is any)")
    parser.add_argument(
        "--attention", choices=KERNELS, help="the kernel for attention (default: PyTorch's choice)"
    )
    options = parser.parse_args()
    device = options.device or ("cuda" if torch.cuda.is_available() else "cpu")
    # cuDNN times all its algorithms for each problem, and not only the ten that it expects most of.
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.benchmark_limit = 0
    attention = Attention(options.attention)
    functions: Json = {"gemm": gemm, "conv": conv, "filter": filter, "attention": attention}
    answer_jobs(PeerWorker(functions, device))


if __name__ == "__main__":
    main()
