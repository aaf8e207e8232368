"""What the ready back ends read from an attention problem in the same way."""

import math

from ._errors import Unsupported
from ._problem import PLAIN_TYPES, Problem, stored_type


def position_axis(problem: Problem) -> int:
    return 1 if problem["layout"] == "bshd" else 2


def live_keys(problem: Problem) -> tuple[slice, ...]:
    """The index that leaves out the poison beyond `keys`."""
    return (*[slice(None)] * position_axis(problem), slice(problem["keys"]))


def has_usual_scale(problem: Problem) -> bool:
    return math.isclose(problem["scale"], problem["head_dim"] ** -0.5, rel_tol=1e-6)


def require_plain_cache(problem: Problem) -> None:
    for dtype in (stored_type(problem, tensor) for tensor in "kv"):
        if dtype not in PLAIN_TYPES:
            raise Unsupported(f"it cannot read {dtype}")


def alibi_slopes(heads: int, max_bias: float) -> list[float]:
    whole = 1 << heads.bit_length() - 1
    steps = [head + 1 if head < whole else head - whole + 0.5 for head in range(heads)]
    return [2 ** (-max_bias * step / whole) for step in steps]
