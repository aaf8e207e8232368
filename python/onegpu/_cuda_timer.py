"""Times calls on CUDA between events, as replays of a graph or as plain launches.

The calls of a batch have the same inputs and are not waited for one by one, since either would
cost a short kernel more than its own time. A function that gains by that is timed again, strictly.
"""

import functools
import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

from . import _sampling
from ._operands import TimedCall

# Waiting for a device that is idle takes a few microseconds.
LONGEST_IDLE_WAIT_US = 50
TRIALS = 5
# By so much a call may be slower on new values than on those that it had last, from noise alone.
NOISE_SHARE, NOISE_US = 0.1, 3


class Span:
    """Events around some work."""

    def __init__(self) -> None:
        self.start = torch.cuda.Event(enable_timing=True)
        self.end = torch.cuda.Event(enable_timing=True)

    def record(self, work: Callable[[], None]) -> None:
        self.start.record()
        work()
        self.end.record()

    def us(self) -> float:
        self.end.synchronize()
        return 1e3 * float(self.start.elapsed_time(self.end))


def calls_on_copies(call: TimedCall, count: int) -> list[Callable[[], Any]]:
    """The call itself, and others on copies of its weights: `count` in all, if there is room."""
    if call.rotation is None:
        return [call.run]
    weights = call.rotation.tensors
    size = sum(tensor.untyped_storage().nbytes() for tensor in weights.values())
    runs = [call.run]
    for _ in range(min(count - 1, torch.cuda.mem_get_info()[0] // 2 // max(size, 1))):
        copies = {
            name: t.new_empty_strided(t.shape, t.stride()).copy_(t) for name, t in weights.items()
        }
        call.operands.copies += [(copies[name], weights[name]) for name in weights]
        runs.append(call.rotation.call_on(copies))
        runs[-1]()  # What a function sets up for new weights cannot happen inside a graph.
    return runs


class Batch:
    """Calls in a row, which take the turns in order. `output` is that of the last."""

    def __init__(self, turns: list[Callable[[], Any]], count: int, graph: bool) -> None:
        self.turns = turns
        self.count = count
        self.output: Any = None
        self.graph = torch.cuda.CUDAGraph() if graph else None
        if self.graph:
            self.graph.capture_begin()  # torch.cuda.graph() would empty the allocator's cache.
            try:
                self.launch()
            finally:
                self.graph.capture_end()

    def launch(self) -> None:
        for turn in range(self.count):
            self.output = None  # So that each call can have the memory of the one before.
            self.output = self.turns[turn % len(self.turns)]()

    def run(self) -> None:
        if self.graph:
            self.graph.replay()
        else:
            self.launch()

    def run_and_wait(self) -> None:
        self.run()
        torch.cuda.synchronize()


class Measurement:
    def __init__(self, call: TimedCall, graph: bool, cache: str) -> None:
        self.call = call
        self.graph = graph
        self.batch = functools.cache(functools.partial(Batch, [call.run], graph=graph))
        self.cycle = call.rotation.copies if call.rotation else 1
        self.timed: Batch | None = None
        words = _sampling.EVICTION_BYTES // 4 if cache == "cold" else 0
        self.eviction = torch.empty(words, dtype=torch.int32, device="cuda")
        self.idle_waits_us: list[float] = []

    def evict(self) -> None:
        self.eviction.fill_(0x5A5A5A5A)

    def is_cold_by_itself(self, batch: Batch) -> bool:
        """Whether it makes whole cycles through more weights than a cache holds."""
        weights = self.call.rotation.tensors.values() if self.call.rotation else ()
        size = sum(tensor.numel() * tensor.element_size() for tensor in weights)
        return len(batch.turns) == self.cycle and size * self.cycle >= _sampling.EVICTION_BYTES

    def round(self, count: int, cold: bool) -> _sampling.Round:
        if cold:
            batch = Batch(calls_on_copies(self.call, min(count, self.cycle)), count, self.graph)
        else:
            batch = self.batch(count)
        self.timed = batch
        evicts = cold and not self.is_cold_by_itself(batch)

        def take(samples: int) -> list[float]:
            spans = [Span() for _ in range(samples)]
            self.call.operands.change()
            # This warms the caches again, and the host gets ahead, so no sample waits for a launch.
            batch.run()
            for span in spans:
                if evicts:
                    self.evict()
                span.record(batch.run)
            spans[-1].end.synchronize()
            waited_us = _sampling.stopwatch()
            torch.cuda.synchronize()
            if not cold:
                self.idle_waits_us.append(waited_us())
            return [span.us() / count for span in spans]

        return take

    def leaves_work_behind(self) -> bool:
        """Whether another stream was still busy when the events had been recorded."""
        return statistics.median(self.idle_waits_us) > LONGEST_IDLE_WAIT_US

    def gains_from_repeats(self) -> bool:
        """Whether a call is faster on the values that it had last than on new ones."""
        operands, single = self.call.operands, self.batch(1)
        new, same = [Span() for _ in range(TRIALS)], [Span() for _ in range(TRIALS)]
        for first, second in zip(new, same, strict=True):
            operands.change()
            first.record(single.run)
            operands.rewrite()
            second.record(single.run)
        same_us = statistics.median(span.us() for span in same)
        return min(span.us() for span in new) > (1 + NOISE_SHARE) * same_us + NOISE_US

    def strict_sample(self) -> list[float]:
        """One call, on new values, from an idle device until it is idle again."""
        single, span = self.batch(1), Span()
        self.call.operands.change()
        self.evict()
        torch.cuda.synchronize()
        span.record(single.run_and_wait)
        return [span.us()]

    def keep_output(self, batch: Batch) -> None:
        """Of the very batch that was timed, on values that it has not had."""
        operands = self.call.operands
        operands.change()
        torch.cuda.synchronize()
        batch.run_and_wait()
        # The reference can follow one update of C, but not a whole batch of them.
        if batch.count == 1 or not operands.c_was_updated():
            self.call.keep(batch.output)


class CudaTimer:
    def __init__(self, graph: bool) -> None:
        self.graph = graph
        self.last_busy = -math.inf

    def time(self, call: TimedCall, cache: str, iterations: int | None) -> dict[str, Any]:
        # The algorithm search and the libraries' own set-up cannot happen inside a graph.
        for _ in range(2):
            call.run()
        torch.cuda.synchronize()
        was_idle = time.monotonic() - self.last_busy > _sampling.IDLE_SECONDS
        warm_up_us = _sampling.FIRST_WARM_UP_US if was_idle else _sampling.WARM_UP_US
        measurement = Measurement(call, self.graph, cache)
        timing = _sampling.measure(
            measurement.round, cache, iterations, warm_up_us, measurement.cycle
        )
        method = "rotation"
        if reason := self.doubt(measurement):
            timing |= _sampling.sampled(measurement.strict_sample, iterations)
            timing |= {"calls_per_sample": 1, "message": f"timed call by call, since {reason}"}
            method, measurement.timed = "eviction", None
        single = measurement.batch(1)
        for batch in (single, single, measurement.timed or single):
            measurement.keep_output(batch)
        call.operands.copies.clear()
        self.last_busy = time.monotonic()
        if cache == "cold":
            timing["cold_method"] = method
        return {"method": "gpu-timestamps"} | timing

    def doubt(self, measurement: Measurement) -> str | None:
        # A graph's replay ends only when all that was captured has.
        if not self.graph and measurement.leaves_work_behind():
            return "it leaves work on another stream"
        if measurement.gains_from_repeats():
            return "it is faster on values that it has had before"
        return None
