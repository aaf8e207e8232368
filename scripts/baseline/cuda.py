"""Times calls on a CUDA device: replays of a graph, between events."""

import functools
from typing import Any

import torch

from . import calls, npp, sampling


class Backend:
    def __init__(self, index: int, iterations: int | None) -> None:
        if not torch.cuda.is_available():
            raise RuntimeError("PyTorch finds no CUDA device")
        torch.cuda.set_device(index)
        torch.manual_seed(1)
        torch.backends.cuda.matmul.allow_tf32 = False
        torch.backends.cudnn.allow_tf32 = False
        torch.backends.cudnn.benchmark = True
        self.iterations = iterations
        self.warm_up_us = sampling.FIRST_WARM_UP_US
        self.stream = torch.cuda.Stream()
        libraries = f"CUDA {torch.version.cuda}, cuDNN {torch.backends.cudnn.version()}"
        integrated = getattr(torch.cuda.get_device_properties(index), "is_integrated", False)
        self.tool = {
            "name": "PyTorch",
            "version": str(torch.__version__),
            "commit": str(torch.version.git_version)[:12],
        }
        self.device = {
            "name": torch.cuda.get_device_name(index),
            "type": "integrated" if integrated else "discrete",
            "driver": libraries,
        }

    def time(self, op: str, problem: calls.Problem, cache: str) -> dict[str, Any]:
        """The keys of a result that depend on running it."""
        if op != "filter" and op not in calls.OPERATIONS:
            return {"status": "unsupported", "message": f"there is no vendor call for {op}"}
        torch.cuda.empty_cache()
        with torch.no_grad(), torch.cuda.stream(self.stream):
            if op == "filter":
                return self.time_filter(problem, cache)
            return self.time_call(calls.OPERATIONS[op](problem, "cuda"), cache)

    def time_filter(self, problem: calls.Problem, cache: str) -> dict[str, Any]:
        """The fastest of NPP's ways. The message gives the others."""
        results, notes = [], []
        for call in npp.candidates(problem):
            if isinstance(call, str):
                notes.append(call)
                continue
            results.append(self.time_call(call, cache))
            notes.append(f"{call.name} {results[-1]['timing']['median_us']:.1f} us")
        if not results:
            return {"status": "unsupported", "message": "; ".join(notes)}
        best = min(results, key=lambda result: result["timing"]["median_us"])
        return best | {"message": "; ".join(filter(None, [best["message"], *notes]))}

    def time_call(self, call: calls.Call, cache: str) -> dict[str, Any]:
        # The algorithm search and the libraries' own set-up cannot happen inside a graph.
        for _ in range(2):
            call.run()
        torch.cuda.synchronize()
        rounds = functools.partial(self.round, call)
        timing = sampling.measure(rounds, cache, self.iterations, self.warm_up_us)
        self.warm_up_us = sampling.WARM_UP_US
        message = f"timed without its {' and '.join(call.left_out)}" if call.left_out else ""
        return {"status": "unverified", "variant": call.name, "message": message, "timing": timing}

    def round(self, call: calls.Call, count: int, cold: bool) -> sampling.Round:
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin()  # torch.cuda.graph() would empty the allocator's cache each time.
        try:
            for _ in range(count):
                call.run()
        finally:
            graph.capture_end()
        words = sampling.EVICTION_BYTES // 4 if cold else 0
        eviction = torch.empty(words, dtype=torch.int32, device="cuda")

        def take(samples: int) -> list[float]:
            starts = [torch.cuda.Event(enable_timing=True) for _ in range(samples)]
            ends = [torch.cuda.Event(enable_timing=True) for _ in range(samples)]
            # While this runs the host gets ahead, so that no sample waits for its launch.
            graph.replay()
            for start, end in zip(starts, ends, strict=True):
                if cold:
                    eviction.fill_(0x5A5A5A5A)
                start.record()
                graph.replay()
                end.record()
            torch.cuda.synchronize()
            return [1e3 * a.elapsed_time(b) / count for a, b in zip(starts, ends, strict=True)]

        return take
