"""Writes seeded attention problems, with PyTorch's outputs in double, for test_attention.py.

    python make_torch_attention.py torch_attention.npz 32

It shares no code with the package onegpu. The inputs are stored as f16, which holds them exactly.
"""

import json
import math
import random
import sys

import numpy as np
import torch
from torch.nn import functional
from torch.nn.attention.flex_attention import flex_attention


def draw(dice):
    kv_heads = dice.randint(1, 2)
    problem = {"batch": dice.randint(1, 2), "kv_heads": kv_heads}
    problem |= {"heads": kv_heads * dice.choice([1, 2, 3]), "queries": dice.choice([1, 3, 5])}
    problem |= {"keys": dice.choice([2, 5, 37]), "head_dim": dice.choice([1, 3, 8])}
    problem |= {"value_dim": dice.choice([2, 5]), "causal": dice.random() < 0.5}
    for field, share, value in [
        ("scale", 0.3, 0.75),
        ("window", 0.3, dice.randint(1, 4)),
        ("mask", 0.5, True),
        ("softcap", 0.25, 1.5),
        ("sinks", 0.3, True),
    ]:
        if dice.random() < share:
            problem[field] = value
    if problem.get("mask") and dice.random() < 0.5:
        problem["alibi"] = 8
    return problem


def slopes(heads):
    """By the recipe of the ALiBi paper, which is a max_bias of 8."""
    whole = 2 ** math.floor(math.log2(heads))
    series = [2 ** (-8 * (i + 1) / whole) for i in range(whole)]
    return series if whole == heads else series + slopes(2 * whole)[0::2][: heads - whole]


def bias_of(p, mask):
    shape, past = (p["queries"], p["keys"]), p["keys"] - p["queries"]
    seen = torch.ones(shape, dtype=torch.bool)
    if p["causal"] or "window" in p:
        seen = seen.tril(past)
    if "window" in p:
        seen = seen.triu(past - p["window"] + 1)
    bias = torch.zeros(p["heads"], *shape).double() + (0 if mask is None else mask)
    if "alibi" in p:
        bias = bias * torch.tensor(slopes(p["heads"]))[:, None, None]
    return bias.masked_fill(~seen, -math.inf)


def attend(p, q, k, v, mask=None, sinks=None):
    bias = bias_of(p, mask)
    if sinks is not None:  # A key of zeros, whose bias is the sink.
        k, v = (functional.pad(x, (0, 0, 0, 1)) for x in (k, v))
        bias = torch.cat([bias, sinks[:, None, None].expand(-1, p["queries"], 1)], -1)
    how = {"scale": p.get("scale"), "enable_gqa": True}
    if "softcap" not in p:
        return functional.scaled_dot_product_attention(q, k, v, bias, **how)

    def capped(score, _, head, query, key):
        return p["softcap"] * torch.tanh(score / p["softcap"]) + bias[head, query, key]

    return flex_attention(q, k, v, capped, **how)


def answers(p):
    def normal(*shape):
        return torch.randn(shape).half().double()

    tensors = {
        "q": normal(p["batch"], p["heads"], p["queries"], p["head_dim"]),
        "k": normal(p["batch"], p["kv_heads"], p["keys"], p["head_dim"]),
        "v": normal(p["batch"], p["kv_heads"], p["keys"], p["value_dim"]),
    }
    if p.get("mask"):
        values = normal(p["queries"], p["keys"])
        tensors["mask"] = values.masked_fill(torch.rand_like(values) < 0.3, -math.inf)
    if p.get("sinks"):
        tensors["sinks"] = normal(p["heads"])
    stored = {name: tensor.half().numpy() for name, tensor in tensors.items()}
    return stored | {"o": attend(p, **tensors).float().numpy()}


def main(path, count):
    dice = random.Random(1)
    torch.manual_seed(1)
    problems, arrays = [], {}
    for number in range(count):
        problems.append(draw(dice))
        arrays |= {f"{number}-{name}": array for name, array in answers(problems[-1]).items()}
    np.savez_compressed(path, problems=json.dumps(problems), torch=torch.__version__, **arrays)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
