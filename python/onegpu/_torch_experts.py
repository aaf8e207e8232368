"""Routed experts in PyTorch. Sorting the rows by expert, and back again, is part of the call."""

import torch
from torch import Tensor

from ._problem import Problem

ROW_ALIGNMENT = 8  # In elements, for _grouped_mm.


def is_grouped(problem: Problem) -> bool:
    """Whether _grouped_mm serves. It rounds its sums to bf16, so no epilogue may follow."""
    has_epilogue = (problem["alpha"], problem["beta"], problem["activation"]) != (1, 0, "none")
    return (
        hasattr(torch, "_grouped_mm")
        and all(problem[f"dtype_{name}"] == "bf16" for name in "abc")
        and not (has_epilogue or problem["bias"])
        and all(problem[size] % ROW_ALIGNMENT == 0 for size in ("n", "k", "ldb", "offset_b"))
    )


def product(a: Tensor, b: Tensor) -> Tensor:
    if not a.is_floating_point():
        return (a.double() @ b.double()).int()
    # Only cuBLAS gives f32 for 16-bit inputs.
    if a.is_cuda and a.dtype == b.dtype != torch.float32:
        return torch.mm(a, b, torch.float32)
    return a.float() @ b.float()


def routed_product(problem: Problem, a: Tensor, b: Tensor, ids: Tensor) -> Tensor:
    """The sums, of shape (m, used, n). `b` is (experts, k, n)."""
    sorted_ids, slots = ids.flatten().sort()
    experts = torch.arange(len(b), dtype=ids.dtype, device=ids.device)
    ends = torch.searchsorted(sorted_ids, experts, right=True, out_int32=True)
    rows = a.reshape(-1, a.shape[-1])[slots if a.dim() == 3 else slots // ids.shape[1]]
    if is_grouped(problem):
        sums = torch._grouped_mm(rows, b, ends)
    else:
        groups = rows.tensor_split(ends[:-1].tolist())
        sums = torch.cat([product(group, b[e]) for e, group in enumerate(groups) if len(group)])
    return torch.empty_like(sums).index_copy_(0, slots, sums).view(*ids.shape, -1)
