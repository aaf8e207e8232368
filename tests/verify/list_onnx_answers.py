"""Writes ONNX's known answers for Conv and ConvTranspose in the form of make_torch_answers.py.

It runs in a Python that has the onnx package, whose test data it reads.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

AXES = [("d", "depth", "front", "back"), ("h", "height", "top", "bottom")]
AXES += [("w", "width", "left", "right")]
# Its answer needs pads that only output_shape gives, and the problem has no such field.
LEFT_OUT = ["test_convtranspose_output_shape"]
TOO_LARGE = ["test_operator_conv"]


def tensors_of(folder, model):
    def read(path):
        return numpy_helper.to_array(onnx.load_tensor(str(path)))

    data = folder / "test_data_set_0"
    known = {t.name: numpy_helper.to_array(t) for t in model.graph.initializer}
    given = [value.name for value in model.graph.input if value.name not in known]
    known |= {name: read(data / f"input_{i}.pb") for i, name in enumerate(given)}
    inputs = [known[name] for name in model.graph.node[0].input]
    return dict(zip(["x", "w", "bias"], inputs, strict=False)) | {"y": read(data / "output_0.pb")}


def problem_of(node, tensors):
    given = {a.name: helper.get_attribute_value(a) for a in node.attribute}
    x, w, y = (tensors[name].shape for name in "xwy")
    rank = len(x) - 2
    problem = {"batch": x[0], "in_channels": x[1], "out_channels": y[1], "height": 1, "kernel_h": 1}
    problem |= {"groups": given.get("group", 1), "bias": "bias" in tensors}
    problem["transposed"] = node.op_type == "ConvTranspose"
    if "auto_pad" in given:
        problem["auto_pad"] = given["auto_pad"].decode().lower().replace("_", "-")
    for i, (axis, size, before, after) in enumerate(AXES[-rank:]):
        problem |= {size: x[2 + i], f"kernel_{axis}": w[2 + i]}
        for theirs, index, ours in [
            ("strides", i, f"stride_{axis}"),
            ("dilations", i, f"dilation_{axis}"),
            ("output_padding", i, f"output_pad_{axis}"),
            ("pads", i, f"pad_{before}"),
            ("pads", rank + i, f"pad_{after}"),
        ]:
            if theirs in given:
                problem[ours] = given[theirs][index]
    return problem


def main(path):
    problems, arrays = [], {}
    for file in sorted(Path(onnx.__file__).parent.glob("backend/test/data/*/*[cC]onv*/model.onnx")):
        model = onnx.load(str(file))
        nodes = [node.op_type for node in model.graph.node]
        if nodes not in (["Conv"], ["ConvTranspose"]) or file.parent.name in LEFT_OUT + TOO_LARGE:
            continue
        tensors = tensors_of(file.parent, model)
        for name, array in tensors.items():
            arrays[f"{len(problems)}-{name}"] = array[:, :, None] if array.ndim == 3 else array
        problems.append(problem_of(model.graph.node[0], tensors))
    np.savez(path, problems=json.dumps(problems), **arrays)


if __name__ == "__main__":
    main(sys.argv[1])
