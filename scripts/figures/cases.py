"""Our timed cases, each beside a peer's."""

import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .reports import Json


@dataclass(frozen=True)
class Pair:
    ours: Json
    peer: Json | None

    @property
    def problem(self) -> Json:
        problem: Json = self.ours["problem"]
        return problem

    @property
    def ratio(self) -> float | None:
        """The peer's time over ours, if both have one with the same state of the caches."""
        for time in (hot_time_of, cold_time_of):
            ours, peer = time(self.ours), time(self.peer)
            is_alike = time is hot_time_of or cold_method_of(self.ours) == cold_method_of(self.peer)
            if ours and peer and is_alike:
                return peer / ours
        return None

    def uses(self) -> list["Pair"]:
        """With the tags and the count that the case has in each total."""
        return [
            Pair(self.ours | use, self.peer and self.peer | use)
            for use in self.ours.get("uses", [{}])
        ]


def time_of(result: Json | None) -> float | None:
    return result["timing"]["median_us"] if result and "timing" in result else None


def hot_time_of(result: Json | None) -> float | None:
    is_cold = (result or {}).get("timing", {}).get("cache") == "cold"
    return None if is_cold else time_of(result)


def cold_time_of(result: Json | None) -> float | None:
    timing = (result or {}).get("timing", {})
    time: float | None = timing.get("median_us" if timing.get("cache") == "cold" else "cold_us")
    return time


def cold_method_of(result: Json | None) -> str:
    return str((result or {}).get("timing", {}).get("cold_method", "eviction"))


def is_of_back_end(result: Json) -> bool:
    return str(result.get("guest", {}).get("name", "")).startswith("backend=")


def pairs_of(ours: Json, peer: Json | None = None) -> list[Pair]:
    """The peer's results are in a report of their own, or else those of a back end in ours."""

    def key(result: Json) -> str:
        # A back end declines our deterministic cases, so those stand beside its fast ones.
        return json.dumps([result["op"], result["problem"]] if of_back_end else result["id"])

    of_back_end = list(filter(is_of_back_end, (peer or ours)["results"]))
    theirs = of_back_end or (peer["results"] if peer else [])
    peers = {key(result): result for result in theirs if "timing" in result}
    return [
        Pair(result, peers.get(key(result)))
        for result in ours["results"]
        if result["problem"] and not is_of_back_end(result)
    ]


def ratios_of(pairs: Iterable[Pair]) -> list[float]:
    return [pair.ratio for pair in pairs if pair.ratio]


def mean(values: Sequence[float]) -> float | None:
    """The geometric one, which is the same whichever side is divided by the other."""
    return statistics.geometric_mean(values) if values else None


def tenth_percentile(values: Sequence[float]) -> float | None:
    if len(values) < 2:
        return min(values, default=None)
    return statistics.quantiles(values, n=10, method="inclusive")[0]


def group_of(result: Json) -> str:
    return (
        f"{'GEMM' if result['op'] == 'gemm' else result['op']} {result['problem'].get('dtype', '')}"
    )


def distances_from_best(defaults: list[Json], variants: list[Json]) -> dict[str, float]:
    """By the default's id: its variant's time over the fastest, both taken from `variants`."""
    times: dict[str, dict[str, float]] = {}
    for result in variants:
        if time := time_of(result):
            default_id = result["id"].replace(f"/variant={result['variant']}", "")
            times.setdefault(default_id, {})[result["variant"]] = time
    return {
        result["id"]: times[result["id"]][result["variant"]] / min(times[result["id"]].values())
        for result in defaults
        if result.get("variant") in times.get(result["id"], {})
    }
