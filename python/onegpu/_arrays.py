"""The kind of arrays that a function works on, and how its calls are timed."""

import contextlib
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from . import _sampling

Array = Any  # NumPy's or PyTorch's.
Call = Callable[[], Any]


class Arrays:
    """NumPy's, timed by the host's clock."""

    def context(self) -> contextlib.AbstractContextManager[Any]:
        # Some of the data is made to overflow.
        return np.errstate(all="ignore")

    def from_numpy(self, array: Array, dtype: str) -> Array:
        return array

    def to_numpy(self, array: Array) -> Array:
        if array is None:
            raise TypeError("the function must return its output")
        return np.array(array)

    def time(self, call: Call, cache: str, iterations: int | None) -> tuple[dict[str, Any], Any]:
        """What the answer says of the time, and the output of the last timed call."""
        last = None

        def make_round(calls: int, cold: bool) -> _sampling.Round:
            def sample() -> float:
                nonlocal last
                start = time.perf_counter_ns()
                for _ in range(calls):
                    last = call()
                return (time.perf_counter_ns() - start) / 1e3 / calls

            return lambda samples: [sample() for _ in range(samples)]

        # Who asks for few samples wants a quick answer.
        warm_up_us = min(_sampling.WARM_UP_US, 1e3 * (iterations or _sampling.MOST_SAMPLES))
        timing = _sampling.measure(make_round, "hot", iterations, warm_up_us)
        return {"method": "host-clock"} | timing, last


def uses_torch(function: Callable[..., Any]) -> bool:
    """Whether it is PyTorch's own, or names PyTorch in its body or its annotations."""
    code = getattr(function, "__code__", None)
    used = [function.__globals__.get(name) for name in code.co_names] if code else []
    used += [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
    used += [function, *getattr(function, "__annotations__", {}).values()]
    homes = (getattr(it, "__module__", None) or getattr(it, "__name__", it) for it in used)
    return any(isinstance(home, str) and home.partition(".")[0] == "torch" for home in homes)


def arrays_for(functions: Iterable[Callable[..., Any]], device: str | None, graph: bool) -> Arrays:
    if device is None and not any(map(uses_torch, functions)):
        return Arrays()
    from ._tensors import tensors_on

    return tensors_on(device, graph)
