"""Does the jobs that onegpu-bench hands out, with the user's functions."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._arguments import bind, names_of
from ._arrays import Array, Arrays, arrays_for
from ._errors import Unsupported
from ._layout import Layouts
from ._native import WINDOWS
from ._operands import Kept, Operands, Rotation, TimedCall
from ._problem import OutOfScope, stored_type
from ._timers import timer_for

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
        self.names = {op: names_of(function) for op, function in self.functions.items()}
        self.arrays: Arrays = arrays_for(self.functions.values(), device)
        self.timer = timer_for(self.arrays, graph)

    def answer(self, job: Json) -> Json:
        """Whatever the function raises costs one job."""
        try:
            if job["op"] not in self.functions:
                raise OutOfScope(f"there is no function for {job['op']}")
            with self.arrays.context():
                return self.do(job)
        except Unsupported as reason:
            return self.refusal(reason)
        except Exception:
            return {"status": "error", "message": traceback.format_exc().strip()}

    def refusal(self, reason: Unsupported) -> Json:
        return {"status": "unsupported", "message": str(reason)}

    def do(self, job: Json) -> Json:
        layouts = Layouts(job["op"], job["problem"], self.names[job["op"]])
        tensors, operands = self.load(job, layouts)
        run = self.bound(job["op"], layouts.problem, tensors)
        self.arrays.wait()
        output = run()
        self.arrays.wait()
        file = Path(job["output"])
        np.save(file, layouts.dense_output(self.arrays.to_numpy(output)))
        operands.look_for_damage()
        self.accept(output, job, tensors)
        del output  # The timed calls may need its memory.
        answer: Json = {"status": "done", "variant": self.variant(job, tensors)}
        if job["timed"]:
            timing, kept_calls = self.time(job, run, operands, self.rotation(job, layouts, tensors))
            answer |= timing | {"kept_calls": []}
            for number, kept in enumerate(kept_calls):
                path = file.with_stem(f"kept-{number}")
                np.save(path, layouts.dense_output(kept.output))
                answer["kept_calls"].append({"shifts": kept.shifts, "output": str(path)})
        return answer | {"damaged": sorted(operands.damaged)}

    def load(self, job: Json, layouts: Layouts) -> tuple[Json, Operands]:
        """The tensors that the function gets, and the means to change and watch them."""
        tensors, operands = {}, Operands(self.arrays)
        for name, file in job["inputs"].items():
            # On Windows, the tool could not remove a file that is still mapped.
            stored = np.asarray(np.load(file, mmap_mode=None if WINDOWS else "r"))
            layout = layouts.padded(name)
            array = layout.scatter(stored) if layout else stored.copy()
            tensors[name] = self.tensor(job["problem"], name, array)
            bits = self.arrays.bits(tensors[name])
            if layout:
                bits = self.arrays.strided(bits[layout.offset :], layout.shape, layout.steps)
            original = self.arrays.original(bits, stored)
            operands.add(name, bits, original, job.get("shiftable", {}).get(name))
        return tensors, operands

    def tensor(self, problem: Json, name: str, array: Array) -> Array:
        return self.arrays.from_numpy(array, stored_type(problem, name))

    def bound(self, op: str, problem: Json, tensors: Json) -> Callable[[], Array]:
        function, concrete = self.functions[op], self.arrays.concrete
        arguments, keywords = bind(function, op, problem, tensors)
        return lambda: concrete(function(*arguments, **keywords))

    def accept(self, output: Array, job: Json, tensors: Json) -> None:
        """May raise Unsupported, having seen what the function returns."""

    def variant(self, job: Json, tensors: Json) -> str:
        """What ran, as in torch.mm. A function of the main program has its name alone."""
        function = self.functions[job["op"]]
        name = getattr(function, "__name__", "function")
        module = getattr(function, "__module__", None)
        return name if module in (None, "__main__") else f"{module}.{name}"

    def rotation(self, job: Json, layouts: Layouts, tensors: Json) -> Rotation | None:
        if "rotate" not in job:
            return None
        return Rotation(
            {name: tensors[name] for name in job["rotate"]["inputs"] if name in tensors},
            job["rotate"]["copies"],
            lambda copies: self.bound(job["op"], layouts.problem, tensors | copies),
        )

    def time(
        self, job: Json, run: Callable[[], Array], operands: Operands, rotation: Rotation | None
    ) -> tuple[Json, list[Kept]]:
        usual, cold = TimedCall(run, operands, rotation), TimedCall(run, operands, rotation)
        timing = self.timer.time(usual, job["cache"], job.get("iterations"))
        # Only a GPU's calls are timed cold.
        if job.get("cold_too") and timing["method"] == "gpu-timestamps":
            second = self.timer.time(cold, "cold", job.get("iterations", COLD_SAMPLES))
            timing |= {"cold_us": second["median_us"], "cold_method": second["cold_method"]}
        return timing, [*usual.kept, *cold.kept]
