"""The warm-up, batching and stopping rule of app/measure, for work on another API."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

WARM_UP_US = 50e3
FIRST_WARM_UP_US = 600e3  # An idle GPU takes this long to raise its clock.
IDLE_SECONDS = 2  # After about so long it may have lowered it.
SAMPLE_US = 500
MOST_CALLS = 200
ROUND_US = 10e3
MOST_SAMPLES_PER_ROUND = 10
FEWEST_SAMPLES, USUAL_SAMPLES, MOST_SAMPLES = 5, 10, 200
SHORTEST_US, LONGEST_US = 50e3, 250e3
TOLERABLE_NOISE = 0.005
EVICTION_BYTES = 256 << 20

# Takes that many samples, and gives the time of one call in each.
Round = Callable[[int], list[float]]
# Makes a round whose samples have that many calls, with cold caches or not.
RoundMaker = Callable[[int, bool], Round]


def stopwatch() -> Callable[[], float]:
    start = time.perf_counter()
    return lambda: (time.perf_counter() - start) * 1e6


def spread(samples: list[float]) -> float:
    """The interquartile range over the median."""
    if len(samples) < 2:
        return 0
    low, middle, high = statistics.quantiles(samples, n=4, method="inclusive")
    return (high - low) / middle


def calls_per_sample(call_us: float) -> int:
    return math.ceil(SAMPLE_US / max(call_us, SAMPLE_US / MOST_CALLS))


def cold_calls_per_sample(call_us: float, copies: int) -> int:
    """Whole cycles through the copies of the weights, unless one would take longer than a round."""
    calls = calls_per_sample(call_us)
    return (
        math.ceil(calls / copies) * copies if copies * call_us <= ROUND_US else min(calls, copies)
    )


def enough_samples(samples: list[float], elapsed_us: float) -> bool:
    count = len(samples)
    if count >= MOST_SAMPLES or (count >= FEWEST_SAMPLES and elapsed_us >= LONGEST_US):
        return True
    return (
        count >= USUAL_SAMPLES
        and elapsed_us >= SHORTEST_US
        and spread(samples) <= TOLERABLE_NOISE * math.sqrt(count)
    )


def sampled(take: Callable[[], list[float]], iterations: int | None) -> dict[str, Any]:
    """Calls `take` until it has given enough samples."""
    samples: list[float] = []
    elapsed_us = stopwatch()
    while len(samples) < iterations if iterations else not enough_samples(samples, elapsed_us()):
        samples += take()
    samples = samples[:iterations]
    median_us = statistics.median(samples)
    return {"median_us": median_us, "spread": spread(samples), "samples_us": samples}


def measure(
    make_round: RoundMaker,
    cache: str,
    iterations: int | None,
    warm_up_us: float = WARM_UP_US,
    copies: int = 1,
) -> dict[str, Any]:
    """For recorded work: the `timing` object of a result, less its method."""
    # A single call's time includes the timer's, so it is taken again from a batch.
    batch = make_round(calls_per_sample(min(make_round(1, False)(2))), False)
    elapsed_us = stopwatch()
    call_us = batch(1)[0]
    while elapsed_us() < warm_up_us:
        call_us = batch(1)[0]

    cold = cache == "cold"
    calls = cold_calls_per_sample(call_us, copies) if cold else calls_per_sample(call_us)
    per_round = int(min(max(ROUND_US / (call_us * calls), 1), MOST_SAMPLES_PER_ROUND))
    take = make_round(calls, cold)
    take(1)  # The first launch of recorded work also sends it to the device.
    timing = sampled(lambda: take(per_round), iterations)
    return {"cache": cache, "calls_per_sample": calls} | timing
