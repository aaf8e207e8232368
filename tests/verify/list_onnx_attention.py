"""Writes ONNX's known answers for Attention in the form of make_torch_attention.py.

It runs in a Python that has the onnx package, whose test data it reads.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

INPUTS = ["q", "k", "v", "mask", "past_k", "past_v", "lengths"]


def tensors_of(folder, node, given):
    def read(file):
        return numpy_helper.to_array(onnx.load_tensor(str(folder / "test_data_set_0" / file)))

    names = [ours for ours, theirs in zip(INPUTS, node.input, strict=False) if theirs]
    tensors = {name: read(f"input_{i}.pb") for i, name in enumerate(names)}
    tensors["o"] = read("output_0.pb")
    for name in "qkvo":
        if (x := tensors[name]).ndim == 3:
            heads = given["q_num_heads" if name in "qo" else "kv_num_heads"]
            tensors[name] = x.reshape(*x.shape[:2], heads, -1).swapaxes(1, 2)
    for name in "kv":
        if f"past_{name}" in tensors:
            tensors[name] = np.concatenate([tensors[f"past_{name}"], tensors[name]], axis=2)
    return tensors


def additive(mask, keys):
    if mask.dtype == bool:
        mask = np.where(mask, 0, -np.inf)
    pads = [(0, 0)] * (mask.ndim - 1) + [(0, keys - mask.shape[-1])]
    return np.pad(mask.astype("f4"), pads, constant_values=-np.inf)


def parts_of(tensors, given):
    """Our heads and sequences share a mask and a length, so those that do not are taken apart."""
    q, k, v, o = (tensors[name] for name in "qkvo")
    # ONNX aligns the causal rule to the end of the past. No query sees the keys after that.
    past = tensors["past_k"].shape[2] if "past_k" in tensors else 0
    keys = past + q.shape[2] if given.get("is_causal") else k.shape[2]
    whole = {"q": q, "k": k[:, :, :keys], "v": v[:, :, :keys], "o": o}
    if "mask" not in tensors:
        yield whole
        return
    mask = additive(tensors["mask"], k.shape[2])[..., :keys]
    if mask.ndim == 2 and "lengths" not in tensors:
        yield whole | {"mask": mask}
        return
    masks = np.broadcast_to(mask, (*q.shape[:3], keys))
    for sequence, head in np.ndindex(q.shape[:2]):
        length = tensors["lengths"][sequence] if "lengths" in tensors else keys
        own, shared = (sequence, head), (sequence, head * k.shape[1] // q.shape[1])
        part = {"q": q[own], "k": k[shared][:length], "v": v[shared][:length], "o": o[own]}
        yield {name: x[None, None] for name, x in part.items()} | {"mask": masks[own][:, :length]}


def problem_of(part, given):
    problem = dict(zip(["batch", "heads", "queries", "head_dim"], part["q"].shape, strict=True))
    problem |= dict(zip(["kv_heads", "keys", "value_dim"], part["v"].shape[1:], strict=True))
    problem |= {"causal": bool(given.get("is_causal")), "mask": "mask" in part}
    if part["o"].dtype == np.float16:  # Its answers come of f16 arithmetic throughout.
        problem |= {"dtype": "f16", "dtype_o": "f16", "narrow_to": "f16", "accumulate": "f16"}
    return problem | {field: given[field] for field in ("scale", "softcap") if field in given}


def main(path):
    problems, arrays, tests = [], {}, 0
    for file in sorted(Path(onnx.__file__).parent.glob("backend/test/data/node/*/model.onnx")):
        nodes = onnx.load(str(file)).graph.node if "_attention_" in file.parent.name else []
        if [node.op_type for node in nodes] != ["Attention"]:
            continue
        tests += 1
        given = {a.name: helper.get_attribute_value(a) for a in nodes[0].attribute}
        for part in parts_of(tensors_of(file.parent, nodes[0], given), given):
            arrays |= {f"{len(problems)}-{name}": array for name, array in part.items()}
            problems.append(problem_of(part, given))
    np.savez(path, problems=json.dumps(problems), tests=tests, **arrays)


if __name__ == "__main__":
    main(sys.argv[1])
