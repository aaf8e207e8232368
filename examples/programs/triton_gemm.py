"""A Triton kernel as a back end. It needs an NVIDIA or AMD GPU, PyTorch and Triton.

onegpu-bench gemm --m 1024 --n 1024 --k 1024 --dtype f16 --backend 'python3 triton_gemm.py'
"""

import onegpu
import torch
import triton
import triton.language as tl

BLOCK, STEP = 64, 32


@triton.jit
def kernel(a, b, c, m, n, k, BLOCK: tl.constexpr, STEP: tl.constexpr):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN201
    rows = (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK))[:, None]
    columns = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    sums = tl.zeros((BLOCK, BLOCK), tl.float32)
    for first in range(0, k, STEP):
        terms = first + tl.arange(0, STEP)
        left = tl.load(a + rows * k + terms[None, :], (rows < m) & (terms[None, :] < k), 0)
        right = tl.load(b + terms[:, None] * n + columns, (terms[:, None] < k) & (columns < n), 0)
        sums += tl.dot(left, right, input_precision="ieee")
    tl.store(c + rows * n + columns, sums, (rows < m) & (columns < n))


def gemm(a: torch.Tensor, b: torch.Tensor, m: int, n: int, k: int, batch: int) -> torch.Tensor:
    if batch > 1 or a.dtype != b.dtype or not a.is_floating_point():
        raise onegpu.Unsupported("one product of floats only")
    c = torch.empty(m, n, device=a.device)
    grid = triton.cdiv(m, BLOCK), triton.cdiv(n, BLOCK)
    kernel[grid](a.contiguous(), b.contiguous(), c, m, n, k, BLOCK, STEP)
    return c


if __name__ == "__main__":
    onegpu.serve(gemm=gemm, device="cuda")
