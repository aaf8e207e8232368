"""Does the jobs that onegpu-bench hands out, with the user's functions."""

import functools
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._arguments import bind
from ._arrays import Array, Arrays, Call, arrays_for
from ._problem import Unsupported, stored_type

Json = dict[str, Any]
Function = Callable[..., Any]

COLD_SAMPLES = 15


class Worker:
    def __init__(
        self, functions: Mapping[str, Function | None], device: str | None, graph: bool = True
    ) -> None:
        self.functions = {op: f for op, f in functions.items() if f is not None}
        if not self.functions:
            raise TypeError("give at least one function, as in gemm=f")
        self.arrays: Arrays = arrays_for(self.functions.values(), device, graph)

    def answer(self, job: Json, folder: Path) -> Json:
        """Whatever the function raises costs one job."""
        try:
            return self.do(job, folder)
        except Unsupported as reason:
            return {"status": "unsupported", "message": str(reason)}
        except Exception:
            return {"status": "error", "message": traceback.format_exc().strip()}

    def do(self, job: Json, folder: Path) -> Json:
        problem = job["problem"]
        function = self.functions.get(job["op"])
        if function is None:
            raise Unsupported(f"there is no function for {job['op']}")
        with self.arrays.context():
            tensors = {
                name: self.tensor(problem, name, np.load(folder / file))
                for name, file in job["inputs"].items()
            }
            arguments, keywords = bind(function, job["op"], problem, tensors)
            call = functools.partial(function, *arguments, **keywords)
            output = self.arrays.to_numpy(call())
            answer: Json = {"status": "done", "variant": self.variant(job, tensors)}
            if job["timed"]:
                timing, last = self.time(job, call)
                answer |= timing
                # A function may add to C in place, and then only its first call is the problem.
                if "c" not in tensors:
                    output = self.arrays.to_numpy(last)
        np.save(folder / job["output"], output)
        return answer

    def tensor(self, problem: Json, name: str, array: Array) -> Array:
        return self.arrays.from_numpy(array, stored_type(problem, name))

    def variant(self, job: Json, tensors: Json) -> str:
        """What ran, as in torch.mm. A function of the main program has its name alone."""
        function = self.functions[job["op"]]
        name = getattr(function, "__name__", "function")
        module = getattr(function, "__module__", None)
        return name if module in (None, "__main__") else f"{module}.{name}"

    def time(self, job: Json, call: Call) -> tuple[Json, Any]:
        timing, last = self.arrays.time(call, job["cache"], job.get("iterations"))
        if job.get("cold_too"):
            cold, last = self.arrays.time(call, "cold", job.get("iterations", COLD_SAMPLES))
            if cold["cache"] == "cold":
                timing["cold_us"] = cold["median_us"]
        return timing, last
