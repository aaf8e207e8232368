"""Attention as one call of PyTorch's scaled_dot_product_attention, where that can say it."""

import contextlib
import functools
import math

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.attention.bias import causal_lower_right

from ._attention import alibi_slopes, live_keys, position_axis, require_plain_cache
from ._errors import Unsupported
from ._problem import Problem, stored_type

KERNELS = {
    "math": SDPBackend.MATH,
    "flash": SDPBackend.FLASH_ATTENTION,
    "efficient": SDPBackend.EFFICIENT_ATTENTION,
    "cudnn": SDPBackend.CUDNN_ATTENTION,
}


# These two are kept, since they are no part of the work, and a graph cannot copy from the host.
@functools.lru_cache(maxsize=2)
def rule_mask(
    queries: int, keys: int, window: int, dtype: torch.dtype, device: torch.device
) -> Tensor:
    in_reach = torch.ones(queries, keys, dtype=torch.bool, device=device).tril(keys - queries)
    if window:
        in_reach = in_reach.triu(keys - queries - window + 1)
    return torch.zeros_like(in_reach, dtype=dtype).masked_fill(~in_reach, -math.inf)


@functools.lru_cache(maxsize=2)
def slope_tensor(heads: int, max_bias: float, device: torch.device) -> Tensor:
    return torch.tensor(alibi_slopes(heads, max_bias), device=device)[:, None, None]


class Attention:
    """`kernel` is a key of KERNELS, or None to leave the choice to PyTorch."""

    def __init__(self, kernel: str | None) -> None:
        self.kernel = kernel
        self.is_fused = kernel not in (None, "math")

    def __call__(
        self,
        problem: Problem,
        q: Tensor,
        k: Tensor,
        v: Tensor,
        mask: Tensor | None,
        sinks: Tensor | None,
    ) -> Tensor:
        require_plain_cache(problem)
        axis, live = position_axis(problem), live_keys(problem)
        dtype = self.type_for(problem, q.dtype)
        q, k, v = (x.transpose(2, axis).to(dtype) for x in (q, k[live], v[live]))
        if mask is not None and problem["alibi"]:
            mask = slope_tensor(problem["heads"], problem["alibi"], q.device) * mask
        if problem["softcap"] or sinks is not None:
            output = step_by_step(problem, q, k, v, whole_mask(problem, mask, q), sinks)
        else:
            output = self.in_one_call(problem, q, k, v, mask)
        return output.transpose(2, axis)

    def type_for(self, problem: Problem, of_q: torch.dtype) -> torch.dtype:
        """PyTorch has one type for all tensors. A fused kernel is run in that of the inputs."""
        types = {stored_type(problem, tensor) for tensor in "qkv"}
        has_more_steps = problem["softcap"] or problem["sinks"]
        if self.is_fused and (len(types) > 1 or has_more_steps):
            raise Unsupported(f"{self.kernel} attention has one type, no cap and no sinks")
        types |= {problem["dtype_o"], *([problem["dtype_mask"]] if problem["mask"] else [])}
        fits = len(types) == 1 and not has_more_steps and not problem["alibi"]
        return of_q if fits or self.is_fused else torch.float32

    def in_one_call(
        self, problem: Problem, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None
    ) -> Tensor:
        queries, keys = problem["queries"], problem["keys"]
        is_causal = False
        if mask is not None or (problem["window"] and queries > 1):
            mask = whole_mask(problem, mask, q)
        elif queries == 1:
            k, v = (x[:, :, -problem["window"] :] for x in (k, v))
        elif queries == keys:
            is_causal = problem["causal"]
        elif problem["causal"]:
            # Only these kernels have the rule that is aligned to the end. The others read a mask.
            has_rule = q.is_cuda and self.kernel in (None, "flash", "efficient") and queries < keys
            mask = causal_lower_right(queries, keys) if has_rule else whole_mask(problem, None, q)
        how = {"is_causal": is_causal, "scale": problem["scale"]}
        how["enable_gqa"] = problem["kv_heads"] != problem["heads"]
        try:
            with sdpa_kernel(KERNELS[self.kernel]) if self.kernel else contextlib.nullcontext():
                return functional.scaled_dot_product_attention(q, k, v, mask, **how)
        except RuntimeError as error:
            if not str(error).startswith(("No available kernel", "No viable backend")):
                raise
            raise Unsupported(f"PyTorch's {self.kernel} attention does not take it") from error


def whole_mask(problem: Problem, mask: Tensor | None, q: Tensor) -> Tensor | None:
    """With the causal rule and the window in it."""
    mask = None if mask is None else mask.to(q.dtype)
    if not problem["causal"]:
        return mask
    rule = rule_mask(problem["queries"], problem["keys"], problem["window"], q.dtype, q.device)
    return rule if mask is None else mask + rule


def step_by_step(
    problem: Problem, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, sinks: Tensor | None
) -> Tensor:
    batch, heads, queries, _ = q.shape
    grouped = (batch, problem["kv_heads"], -1)
    scores = q.reshape(*grouped, q.shape[-1]) @ k.mT * problem["scale"]
    scores = scores.view(batch, heads, queries, -1)
    if cap := problem["softcap"]:
        scores = cap * torch.tanh(scores / cap)
    if mask is not None:
        scores = scores + mask
    if sinks is not None:
        scores = torch.cat([scores, sinks[:, None, None].expand(batch, -1, queries, 1)], -1)
    sees_nothing = scores.amax(-1, keepdim=True) == -math.inf
    weights = scores.softmax(-1).masked_fill(sees_nothing, 0)[..., : problem["keys"]]
    return (weights.reshape(*grouped, problem["keys"]) @ v).view(batch, heads, queries, -1)
