"""The part of a job that is one call of the vendor's library.

Where PyTorch needs a second kernel that the library could fuse or do without, that work is left
out. The vendor's time can then be too short, but is never too long.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ._errors import Unsupported
from ._job import Json
from ._problem import AXIS_FIELDS, PLAIN_TYPES, Problem

NO_EPILOGUE = {"bias": False, "residual": False, "scales": False, "activation": "none"}
# The fields that give the types of the two inputs and of the output.
TYPE_FIELDS = {
    "gemm": ("dtype_a", "dtype_b", "dtype_c"),
    "forward": ("dtype_x", "dtype_w", "dtype_y"),
    "backward-data": ("dtype_y", "dtype_w", "dtype_x"),
    "backward-weights": ("dtype_y", "dtype_x", "dtype_w"),
}


class Part(NamedTuple):
    job: Json
    left_out: list[str]


def vendors_part(job: Json) -> Part:
    """Raises Unsupported if the vendor has no call for its types."""
    given: Problem = job["problem"]
    if job["op"] == "filter":
        return Part(job, [])
    if job["op"] == "attention":
        in_type_of_q = job | {"problem": given | {"dtype_o": given["dtype_q"]}}
        return Part(in_type_of_q, [] if in_type_of_q == job else ["output type"])
    left_out = [step for step, off in NO_EPILOGUE.items() if given.get(step, off) != off]
    problem = given | {step: NO_EPILOGUE[step] for step in left_out}
    first, second, output = TYPE_FIELDS[given.get("direction", "gemm")]
    dtype = given[first]
    if dtype != given[second] or dtype not in PLAIN_TYPES:
        raise Unsupported("the vendor has no call for inputs of these types")
    offered = [dtype]
    if job["op"] == "gemm":
        offered = ["s32"] if dtype in ("s8", "u8") else [dtype, "f32"]
    if given[output] not in offered:
        left_out.append("output type")
        problem[output] = offered[0]
    if offered == ["s32"] and (given["alpha"], given["beta"]) != (1, 0):
        left_out.append("factors")
        problem |= {"alpha": 1, "beta": 0}
    unused = {"bias", "residual", "scale_a", "scale_b"} | (set() if problem.get("beta") else {"c"})
    inputs = {name: file for name, file in job["inputs"].items() if name not in unused}
    part = job | {"problem": problem, "inputs": inputs}
    return Part(with_even_pads(part) if job["op"] == "conv" else part, left_out)


def with_even_pads(job: Json) -> Json:
    """cuDNN pads both sides alike, so what one side has more becomes part of a tensor."""
    problem, inputs = dict(job["problem"]), dict(job["inputs"])
    more = []
    for size, _, before, after in AXIS_FIELDS:
        if problem.get(size):
            pad = min(problem[before], problem[after])
            more.append((problem[before] - pad, problem[after] - pad))
            problem |= {before: pad, after: pad}
            problem[size] += 0 if problem["transposed"] else sum(more[-1])
    larger = "dy" if problem["transposed"] else "x"
    if larger in inputs and np.any(more):
        pads = [(0, 0), *more, (0, 0)] if problem["layout"] == "nhwc" else [(0, 0), (0, 0), *more]
        padded = Path(inputs[larger]).with_stem("padded")
        np.save(padded, np.pad(np.load(inputs[larger]), pads))
        inputs[larger] = str(padded)
    return job | {"problem": problem, "inputs": inputs}
