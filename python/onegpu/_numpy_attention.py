"""Attention in NumPy, one head at a time, with all of its scores in memory."""

import numpy as np

from ._arrays import Array
from ._attention import alibi_slopes, live_keys, position_axis, require_plain_cache
from ._problem import Problem


def out_of_reach(problem: Problem) -> Array:
    """Of shape (queries, keys)."""
    keys = problem["keys"]
    behind = np.arange(keys - problem["queries"], keys)[:, None] - np.arange(keys)
    return problem["causal"] & ((behind < 0) | (behind >= (problem["window"] or keys)))


def softmax(scores: Array, sink: float) -> Array:
    """A row that is -Inf throughout gives zeros."""
    highest = np.maximum(scores.max(axis=1, keepdims=True), np.float32(sink))
    highest[highest == -np.inf] = 0
    weights = np.exp(scores - highest)
    total = weights.sum(axis=1, keepdims=True) + np.exp(np.float32(sink) - highest)
    return weights / np.where(total == 0, np.float32(1), total)


def attention(problem: Problem, q: Array, k: Array, v: Array, mask: Array, sinks: Array) -> Array:
    require_plain_cache(problem)
    axis, live = position_axis(problem), live_keys(problem)
    q, k, v = (x.swapaxes(2, axis).astype(np.float32) for x in (q, k[live], v[live]))
    hidden, cap = out_of_reach(problem), np.float32(problem["softcap"])
    slopes = alibi_slopes(problem["heads"], problem["alibi"])
    output = np.empty((*q.shape[:3], v.shape[3]), np.float32)
    for sequence, head in np.ndindex(*q.shape[:2]):
        shared = sequence, head * problem["kv_heads"] // problem["heads"]
        scores = q[sequence, head] @ k[shared].T * np.float32(problem["scale"])
        if cap:
            scores = cap * np.tanh(scores / cap)
        if mask is not None:
            scores += slopes[head] * mask.astype(np.float32)
        scores[hidden] = -np.inf
        weights = softmax(scores, -np.inf if sinks is None else sinks[head])
        output[sequence, head] = weights @ v[shared]
    return output.swapaxes(2, axis)
