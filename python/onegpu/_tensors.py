"""PyTorch's tensors. On CUDA, calls are timed as replays of a graph, between events."""

import contextlib
import math
import time
from collections.abc import Iterator
from typing import Any

import torch

from . import _sampling
from ._arrays import Array, Arrays, Call


class Tensors(Arrays):
    def __init__(self, device: torch.device) -> None:
        self.device = device

    def context(self) -> contextlib.AbstractContextManager[Any]:
        return torch.no_grad()

    def from_numpy(self, array: Array, dtype: str) -> Array:
        tensor = torch.from_numpy(array).to(self.device)
        return tensor.bfloat16() if dtype == "bf16" else tensor

    def to_numpy(self, array: Array) -> Array:
        if isinstance(array, torch.Tensor):
            array = (array.float() if array.dtype == torch.bfloat16 else array).cpu().numpy()
        return super().to_numpy(array)


class CudaTensors(Tensors):
    def __init__(self, device: torch.device, graph: bool) -> None:
        super().__init__(device)
        torch.cuda.set_device(device.index or 0)
        self.graph = graph
        self.stream = torch.cuda.Stream()  # A graph cannot be captured on the default one.
        self.last_busy = -math.inf
        self.last: Any = None

    @contextlib.contextmanager
    def context(self) -> Iterator[None]:
        torch.cuda.empty_cache()
        with torch.no_grad(), torch.cuda.stream(self.stream):
            yield

    def time(self, call: Call, cache: str, iterations: int | None) -> tuple[dict[str, Any], Any]:
        # The algorithm search and the libraries' own set-up cannot happen inside a graph.
        for _ in range(2):
            call()
        torch.cuda.synchronize()
        was_idle = time.monotonic() - self.last_busy > _sampling.IDLE_SECONDS
        warm_up_us = _sampling.FIRST_WARM_UP_US if was_idle else _sampling.WARM_UP_US
        timing = _sampling.measure(
            lambda calls, cold: self.round(call, calls, cold), cache, iterations, warm_up_us
        )
        self.last_busy = time.monotonic()
        last, self.last = self.last, None
        return {"method": "gpu-timestamps"} | timing, last

    def batch(self, call: Call, count: int) -> Call:
        def calls() -> None:
            for _ in range(count):
                self.last = None  # So that each call can have the memory of the one before.
                self.last = call()

        if not self.graph:
            return calls
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin()  # torch.cuda.graph() would empty the allocator's cache each time.
        try:
            calls()
        finally:
            graph.capture_end()
        replay: Call = graph.replay
        return replay

    def round(self, call: Call, count: int, cold: bool) -> _sampling.Round:
        batch = self.batch(call, count)
        words = _sampling.EVICTION_BYTES // 4 if cold else 0
        eviction = torch.empty(words, dtype=torch.int32, device=self.device)

        def take(samples: int) -> list[float]:
            starts = [torch.cuda.Event(enable_timing=True) for _ in range(samples)]
            ends = [torch.cuda.Event(enable_timing=True) for _ in range(samples)]
            # While this runs the host gets ahead, so that no sample waits for its launch.
            batch()
            for start, end in zip(starts, ends, strict=True):
                if cold:
                    eviction.fill_(0x5A5A5A5A)
                start.record()
                batch()
                end.record()
            torch.cuda.synchronize()
            return [1e3 * a.elapsed_time(b) / count for a, b in zip(starts, ends, strict=True)]

        return take


def tensors_on(name: str | None, graph: bool = True) -> Tensors:
    device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    return CudaTensors(device, graph) if device.type == "cuda" else Tensors(device)
