"""Writes seeded convolutions, with PyTorch's output and gradients, for test_convolution.py.

    python make_torch_answers.py torch_answers.npz 32

The data are small integers, so every order of the sums gives the same answer.
"""

import json
import random
import sys

import numpy as np
import torch
from torch.nn import functional

AXES = ["d", "h", "w"]
PADS = {"d": ("front", "back"), "h": ("top", "bottom"), "w": ("left", "right")}
SIZES = {"d": "depth", "h": "height", "w": "width"}


def draw(dice, transposed, axes):
    groups = dice.choice([1, 1, 2, 3])
    problem = {"batch": dice.randint(1, 2), "groups": groups, "transposed": transposed}
    problem |= {f"{side}_channels": groups * dice.randint(1, 3) for side in ["in", "out"]}
    for axis in axes:
        stride, dilation = dice.randint(1, 3), dice.choice([1, 1, 2])
        problem[SIZES[axis]] = dice.randint(2, 3) if transposed else dice.randint(3, 6)
        problem[f"kernel_{axis}"] = dice.randint(1, 3)
        problem |= {f"stride_{axis}": stride, f"dilation_{axis}": dilation}
        problem |= {f"pad_{side}": dice.randint(0, 2) for side in PADS[axis]}
        if transposed:
            problem[f"output_pad_{axis}"] = dice.randrange(max(stride, dilation))
    return problem


def convolve(problem, axes, x, w):
    def each(field):
        return [problem[f"{field}_{axis}"] for axis in axes]

    how = {"stride": each("stride"), "dilation": each("dilation"), "groups": problem["groups"]}
    # PyTorch's own padding is the same on both sides.
    pads = [problem[f"pad_{side}"] for axis in reversed(axes) for side in PADS[axis]]
    if not problem["transposed"]:
        return getattr(functional, f"conv{len(axes)}d")(functional.pad(x, pads), w, **how)
    spread = getattr(functional, f"conv_transpose{len(axes)}d")
    return functional.pad(
        spread(x, w, output_padding=each("output_pad"), **how), [-p for p in pads]
    )


def answers(problem, axes):
    def integers(*shape):
        return torch.randint(-3, 4, shape).double().requires_grad_()

    first, second = ("in", "out") if problem["transposed"] else ("out", "in")
    filters = problem[f"{first}_channels"], problem[f"{second}_channels"] // problem["groups"]
    x = integers(problem["batch"], problem["in_channels"], *(problem[SIZES[a]] for a in axes))
    w = integers(*filters, *(problem[f"kernel_{axis}"] for axis in axes))
    y = convolve(problem, axes, x, w)
    if y.numel() == 0:
        raise RuntimeError("the pads leave nothing")
    dy = integers(*y.shape)
    y.backward(dy)
    tensors = {"x": x, "w": w, "y": y, "dy": dy, "dx": x.grad, "dw": w.grad}
    return {name: tensor.detach().numpy().astype("i2") for name, tensor in tensors.items()}


def main(path, count):
    dice = random.Random(1)
    torch.manual_seed(1)
    problems, arrays = [], {}
    while (number := len(problems)) < count:
        axes = AXES if number % 8 >= 6 else AXES[1:]
        problem = draw(dice, number % 2 == 1, axes)
        try:
            tensors = answers(problem, axes)
        except RuntimeError:  # It has no output.
            continue
        problems.append(problem)
        arrays |= {f"{number}-{name}": array for name, array in tensors.items()}
    np.savez_compressed(path, problems=json.dumps(problems), torch=torch.__version__, **arrays)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
