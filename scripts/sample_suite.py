#!/usr/bin/env python3
"""Print a suite of realistic problems, which a seed chooses.

Each kind of layer is drawn from the ranges that models use, and runs in f16 and in f32; fused
attention has the types that ggml gives it. Fit kernels and their choice to some seeds, and report
on another, so that no list can flatter them.
"""

import argparse
import json
import random
from collections.abc import Callable
from typing import Any, TypeVar

Problem = dict[str, Any]
T = TypeVar("T")

# Below this a time is that of a launch. Above it a run takes long, and shows nothing new.
FEWEST_FLOPS, MOST_FLOPS = 4e6, 1.5e11
MOST_ELEMENTS = 1 << 26

FUSED: Problem = {"op": "attention", "dtype": "f16", "dtype_q": "f32", "narrow_to": "f16"}


class Draw:
    """It uses only random(), whose sequence Python keeps from release to release."""

    def __init__(self, seed: str) -> None:
        self.fraction = random.Random(seed).random

    def one_of(self, *choices: T) -> T:
        return choices[int(self.fraction() * len(choices))]

    def size(self, low: int, high: int, step: int = 1) -> int:
        """A multiple of `step`. Each doubling is as likely as the next."""
        return max(round(low * (high / low) ** self.fraction() / step), 1) * step

    def model_width(self) -> int:
        return self.size(384, 8192, self.one_of(64, 128, 256))

    def linear_layer(self) -> Problem:
        width = self.model_width()
        wider = round(width * self.one_of(1, 1.5, 8 / 3, 3, 3.5, 4) / 64) * 64
        n, k = self.one_of((wider, width), (width, wider))
        return {"n": n, "k": k}

    def stage(self) -> tuple[int, Problem]:
        """A feature map of an image network: the smaller it is, the more channels it has."""
        side = self.size(7, 128)
        channels = self.size(1500 // side + 8, 7000 // side, self.one_of(8, 16, 32))
        width = round(side * self.one_of(1, 1, 1, 4 / 3, 16 / 9))
        return channels, {"batch": self.one_of(1, 4, 8, 16, 32, 64), "height": side, "width": width}


def gemm(**fields: int) -> Problem:
    return {"op": "gemm", "trans_b": True} | fields


def conv(inputs: int, outputs: int, kernel: int, **fields: int) -> Problem:
    usual = {"kernel": kernel, "pad": kernel // 2 * fields.get("dilation", 1)}
    return {"op": "conv", "in_channels": inputs, "out_channels": outputs} | usual | fields


def prefill(draw: Draw) -> Problem:
    return gemm(m=draw.size(300, 8192, draw.one_of(1, 64, 256)), **draw.linear_layer())


def decode(draw: Draw) -> Problem:
    return gemm(m=draw.one_of(1, 1, 2, 4, 8, 16), **draw.linear_layer())


def batched_decode(draw: Draw) -> Problem:
    return gemm(m=draw.size(32, 256, 8), n=draw.size(3072, 32768, 128), k=draw.model_width())


def attention(draw: Draw) -> Problem:
    tokens, head = draw.size(49, 1500, draw.one_of(1, 64)), draw.one_of(32, 40, 64, 80, 96, 128)
    scores, context = {"n": tokens, "k": head}, {"n": head, "k": tokens, "trans_b": False}
    return gemm(batch=draw.size(8, 256, 4), m=tokens, **draw.one_of(scores, context))


def short_sums(draw: Draw) -> Problem:
    return gemm(m=draw.size(2000, 100000), n=draw.size(64, 1536, 32), k=draw.size(32, 400, 8))


def narrow_output(draw: Draw) -> Problem:
    """An adapter, a router or a classifier."""
    return gemm(m=draw.size(1024, 16384, 64), n=draw.size(8, 192, 8), k=draw.size(1024, 12288, 128))


def weight_gradient(draw: Draw) -> Problem:
    sizes = {"m": draw.size(256, 4096, 64), "n": draw.size(16, 1024, 16)}
    return gemm(**sizes, k=draw.size(2048, 32768, 64), trans_a=True, trans_b=False)


def one_column(draw: Draw) -> Problem:
    sizes = {"m": draw.size(1024, 32768, 8), "k": draw.size(256, 8192, 8)}
    return gemm(**sizes, n=1, trans_b=draw.one_of(True, False))


def ragged(draw: Draw) -> Problem:
    sizes = {side: draw.size(500, 2000, draw.one_of(1, 4, 8)) for side in "mnk"}
    return gemm(**sizes, trans_b=draw.one_of(True, False))


def dense_3x3(draw: Draw) -> Problem:
    channels, image = draw.stage()
    return conv(channels, channels, 3, **image)


def pointwise(draw: Draw) -> Problem:
    channels, image = draw.stage()
    wider = channels * draw.one_of(2, 4, 6)
    return conv(*draw.one_of((channels, wider), (wider, channels)), 1, **image)


def downsampling(draw: Draw) -> Problem:
    channels, image = draw.stage()
    return conv(channels, 2 * channels, draw.one_of(1, 3, 3), stride=2, **image)


def dilated(draw: Draw) -> Problem:
    channels, image = draw.stage()
    return conv(channels, draw.size(64, 512, 32), 3, dilation=draw.one_of(2, 4, 6), **image)


def depthwise(draw: Draw) -> Problem:
    channels, image = draw.stage()
    channels *= draw.one_of(1, 2, 4)
    kernel, stride = draw.one_of(3, 3, 5, 7), draw.one_of(1, 1, 2)
    return conv(channels, channels, kernel, groups=channels, stride=stride, **image)


def small_groups(draw: Draw) -> Problem:
    channels, image = draw.stage()
    each = draw.one_of(2, 4, 8, 16, 24)
    groups = max(2 * channels // each, 2)
    return conv(
        groups * each, groups * each, 3, groups=groups, stride=draw.one_of(1, 1, 2), **image
    )


def stem(draw: Draw) -> Problem:
    """The first layer of a network: overlapping windows, or patches."""
    side, batch = draw.size(192, 640, 32), draw.one_of(1, 8, 16, 32)
    image = {"batch": batch, "height": side, "width": side}
    patch = draw.one_of(4, 16)
    windows = conv(3, draw.size(16, 96, 8), draw.one_of(3, 5, 7), stride=2, **image)
    patches = conv(3, draw.size(24 * patch, 64 * patch, 32), patch, stride=patch, pad=0, **image)
    return draw.one_of(windows, windows, patches)


def large_image(draw: Draw) -> Problem:
    """A decoder, or a network that restores pictures."""
    side, channels = draw.size(128, 768, 8), draw.size(16, 320, 16)
    outputs = draw.one_of(channels, channels, channels // 2, 3)
    return conv(channels, outputs, 3, batch=draw.one_of(1, 2), height=side, width=side)


def audio(draw: Draw) -> Problem:
    taps, channels = draw.one_of(3, 5, 7, 11), draw.size(64, 1024, 16)
    shape = {"batch": draw.one_of(1, 4, 16), "height": 1, "width": draw.size(500, 16000)}
    return conv(
        channels, channels, 1, kernel_w=taps, pad_left=taps // 2, pad_right=taps // 2, **shape
    )


def cached_attention(draw: Draw, queries: int, keys: int) -> Problem:
    """A language model's, with ggml's tensors. llama.cpp keeps its cache a multiple of 256 long."""
    kv_heads, group = draw.one_of(1, 2, 4, 8, 8, 16), draw.one_of(1, 2, 3, 4, 5, 7, 8, 16)
    head = draw.one_of(64, 64, 96, 128, 128, 128, 256)
    cache = draw.one_of("f16", "f16", "f16", "q8_0", "q4_0")
    extras: Problem = draw.one_of({}, {}, {}, {"sinks": True}, {"softcap": 50}, {"window": 1024})
    sizes = {"heads": kv_heads * group, "kv_heads": kv_heads, "head_dim": head}
    lengths = {"queries": queries, "keys": -(-keys // 256) * 256, "causal": True}
    return FUSED | sizes | lengths | {"dtype_k": cache, "dtype_v": cache} | extras


def attention_decode(draw: Draw) -> Problem:
    return cached_attention(draw, draw.one_of(1, 1, 1, 2, 4, 16), draw.size(512, 65536))


def attention_prefill(draw: Draw) -> Problem:
    queries = draw.size(64, 2048, draw.one_of(1, 64))
    return cached_attention(draw, queries, queries + draw.one_of(0, draw.size(512, 16384)))


def attention_encoder(draw: Draw) -> Problem:
    """Of images, speech or diffusion, where the keys may be those of a short text."""
    tokens, head = draw.size(196, 4608, draw.one_of(1, 64)), draw.one_of(40, 64, 72, 80, 128, 160)
    sizes = {"batch": draw.one_of(1, 1, 2, 8), "heads": draw.size(6, 32, 2), "head_dim": head}
    return FUSED | sizes | {"queries": tokens, "keys": draw.one_of(tokens, tokens, tokens, 77)}


KINDS: list[Callable[[Draw], Problem]] = [
    *(prefill, decode, batched_decode, attention, short_sums),
    *(narrow_output, weight_gradient, one_column, ragged),
    *(dense_3x3, pointwise, downsampling, dilated, depthwise),
    *(small_groups, stem, large_image, audio),
    *(attention_decode, attention_prefill, attention_encoder),
]


def is_worth_timing(p: Problem) -> bool:
    batch = p.get("batch", 1)
    if p["op"] == "gemm":
        tensors = [batch * p["m"] * p["k"], batch * p["n"] * p["k"], batch * p["m"] * p["n"]]
        terms = p["k"]
    elif p["op"] == "attention":
        cache = batch * p.get("kv_heads", p["heads"]) * p["keys"] * p["head_dim"]
        tensors = [cache, batch * p["heads"] * p["queries"] * p["head_dim"]]
        terms = 2 * p["keys"]
    else:
        pixels = batch * p["height"] * p["width"]
        outputs = pixels * p["out_channels"] // p.get("stride", 1) ** 2
        tensors = [pixels * p["in_channels"], outputs]
        taps = p["kernel"] * p.get("kernel_w", p["kernel"])
        terms = p["in_channels"] // p.get("groups", 1) * taps
    return FEWEST_FLOPS <= 2 * tensors[-1] * terms <= MOST_FLOPS and max(tensors) <= MOST_ELEMENTS


def problems(seed: int, each: int) -> list[Problem]:
    """A kind's problems do not depend on the other kinds, nor on how many are asked for."""
    cases = []
    for kind in KINDS:
        name = kind.__name__.replace("_", "-")
        draw = Draw(f"{seed} {name}")
        drawn: list[Problem] = []
        while len(drawn) < each:
            problem = kind(draw)
            if is_worth_timing(problem) and problem not in drawn:
                drawn.append(problem)
        cases += [{"name": name} | problem for problem in drawn]
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--each", type=int, default=2, help="problems of each kind (default 2)")
    arguments = parser.parse_args()
    if not 1 <= arguments.each <= 200:
        parser.error("--each must be from 1 to 200")
    print(f"name: sampled-{arguments.seed}\ndefaults: {{dtype: [f16, f32]}}\ncases:")
    for problem in problems(arguments.seed, arguments.each):
        print(f"  - {json.dumps(problem)}")


if __name__ == "__main__":
    main()
