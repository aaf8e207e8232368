"""Gives a function the tensors and the fields that its parameters name."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ._attention import has_usual_scale, live_keys
from ._problem import PLAIN_TYPES, OutOfScope, axes_of

Json = dict[str, Any]

# What a function gets, in this order, for parameters whose names say nothing.
OPERANDS = {
    "gemm": ("a", "b"),
    "conv": ("x", "w"),
    "backward-data": ("dy", "w"),
    "backward-weights": ("x", "dy"),
    "filter": ("image", "weights"),
    "attention": ("q", "k", "v"),
}
# These are None where a problem lacks them.
OPTIONAL = ("c", "bias", "residual", "scale_a", "scale_b", "depth")
OPTIONAL_IN = {"conv": ("x", "w", "dy"), "attention": ("mask", "sinks")}
WITHOUT_EXPERTS: Json = {"ids": None, "experts": None, "experts_used": 1, "a_per_expert": False}
# Parameters that stand for several fields.
COVERS = {
    "stride": ("stride_d", "stride_h", "stride_w"),
    "dilation": ("dilation_d", "dilation_h", "dilation_w"),
    "padding": ("pad_front", "pad_back", "pad_top", "pad_left", "pad_bottom", "pad_right"),
    "output_padding": ("output_pad_d", "output_pad_h", "output_pad_w"),
    "scale_a": ("scales",),
}
# Each field that changes the result, and the value at which it does nothing.
NEUTRAL: Json = {
    **{"alpha": 1, "beta": 0, "bias": False, "residual": False, "activation": "none"},
    **{"scales": False, "border": "clamp", "keep_alpha": False},
    **{"set_alpha": None, "axis": "both"},
    **{"groups": 1, "layout": "nchw", "direction": "forward", "transposed": False, "depth": None},
    **dict.fromkeys(COVERS["stride"] + COVERS["dilation"], 1),
    **dict.fromkeys(COVERS["padding"] + COVERS["output_padding"], 0),
}
NEUTRAL_IN_ATTENTION: Json = {
    **{"causal": False, "window": 0, "mask": False, "softcap": 0, "alibi": 0, "sinks": False},
    "layout": "bhsd",
}


def body_of(function: Callable[..., Any]) -> Callable[..., Any]:
    """What runs when it is called: for a module its forward(), for an object its __call__()."""
    is_wrapper = isinstance(function, functools.partial) or hasattr(function, "__wrapped__")
    if is_wrapper or inspect.isroutine(function):
        return function
    body: Callable[..., Any] = getattr(
        function, "forward" if hasattr(function, "forward") else "__call__"
    )
    return body


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Empty for a built-in function, such as torch.mm, whose names are not ours."""
    body = innermost = body_of(function)
    while isinstance(innermost, functools.partial):
        innermost = body_of(innermost.func)
    innermost = inspect.unwrap(getattr(innermost, "__func__", innermost))
    if not inspect.isfunction(innermost):
        return []
    return list(inspect.signature(body).parameters.values())


def names_of(function: Callable[..., Any]) -> set[str]:
    return {parameter.name for parameter in parameters_of(function)}


def geometry(problem: Json, names: set[str]) -> Json:
    """A convolution's, as PyTorch takes it."""
    axes = axes_of(problem)
    if "padding" in names and any(axis.pad_before != axis.pad_after for axis in axes):
        raise OutOfScope("the pads differ from side to side, which 'padding' cannot say")
    return {
        "stride": tuple(axis.stride for axis in axes),
        "dilation": tuple(axis.dilation for axis in axes),
        "padding": tuple(axis.pad_before for axis in axes),
        "output_padding": tuple(axis.output_pad for axis in axes),
    }


def require_expressible(op: str, problem: Json, names: set[str]) -> None:
    covered = names.union(*(COVERS.get(name, ()) for name in names))
    for field in ("dtype_b", "dtype_k", "dtype_v"):
        if problem.get(field, "f32") not in PLAIN_TYPES and field not in names:
            raise OutOfScope(f"the function has no parameter '{field}', which a block type needs")
    if problem.get("experts") and "ids" not in names:
        raise OutOfScope("the function has no parameter 'ids', which experts need")
    if op == "attention" and "scale" not in names and not has_usual_scale(problem):
        raise OutOfScope("the function has no parameter 'scale'")
    for field, neutral in (NEUTRAL_IN_ATTENTION if op == "attention" else NEUTRAL).items():
        if problem.get(field, neutral) != neutral and field not in covered:
            raise OutOfScope(f"the function has no parameter '{field}'")


def bind(
    function: Callable[..., Any], op: str, problem: Json, tensors: Json
) -> tuple[list[Any], Json]:
    """The positional and the keyword arguments."""
    parameters = parameters_of(function)
    names = {parameter.name for parameter in parameters}
    takes_rest = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    optional = OPTIONAL + OPTIONAL_IN.get(op, ())
    offered: Json = problem | {name: None for name in optional if not problem.get(name)} | tensors
    if op == "gemm":
        offered = WITHOUT_EXPERTS | offered
    if op == "filter":
        offered = {"result": None, "set_alpha": None} | offered
    if op == "conv":
        offered |= geometry(problem, names)
    if not takes_rest and "problem" not in names:
        require_expressible(op, problem, names)
        if op == "attention" and "keys" not in names:
            offered |= {cache: offered[cache][live_keys(problem)] for cache in "kv"}
        for operand in ("a", "b"):
            if problem.get(f"trans_{operand}") and f"trans_{operand}" not in names:
                offered[operand] = offered[operand].swapaxes(-1, -2)

    named = offered | {"problem": problem}
    operand_names = OPERANDS.get(problem.get("direction", op), OPERANDS[op])
    operands = [offered[name] for name in operand_names if name not in names]
    if not parameters:
        return operands, {}
    arguments: list[Any] = []
    keywords: Json = {}
    for parameter in parameters:
        if parameter.kind is parameter.VAR_POSITIONAL:
            arguments += operands
        elif parameter.kind is parameter.VAR_KEYWORD:
            keywords |= {name: value for name, value in offered.items() if name not in names}
        elif parameter.kind is parameter.KEYWORD_ONLY:
            if parameter.name in named:
                keywords[parameter.name] = named[parameter.name]
        elif parameter.name in named:
            arguments.append(named[parameter.name])
        elif parameter.default is not parameter.empty:
            arguments.append(parameter.default)
        elif operands:
            arguments.append(operands.pop(0))
        else:
            raise TypeError(f"'{parameter.name}' is no tensor or field of {op}: {', '.join(named)}")
    return arguments, keywords
