"""The totals of two GGUF models: ours, ggml's, and what llama-bench measures of the whole.

NAME.json has our totals, NAME.ggml.json those of onegpu-ggml, and NAME.llama-bench.jsonl the rest.
"""

import json
import statistics

from .markdown import number, ratio, table
from .recordings import Recordings
from .reports import Json

MODELS = {"dense-gguf": "Llama 3 8B", "moe-gguf": "Qwen3 30B-A3B"}

Step = tuple[int, int]  # The tokens, and the context.


def totals_ms(report: Json | None) -> dict[Step, float]:
    """Of the steps that leave out no layer."""
    times = {}
    for total in (report or {}).get("totals", []):
        tags = dict(tag.partition("=")[::2] for tag in total["tags"])
        if not total["left_out"]:
            times[int(tags["tokens"]), int(tags["context"])] = total["time_us"] / 1e3
    return dict(sorted(times.items()))


def whole_ms(recordings: Recordings, name: str) -> dict[Step, list[float]]:
    """Of each repetition. A test reads one prompt, or generates some tokens one by one."""
    path = recordings.folder / f"{name}.llama-bench.jsonl"
    times = {}
    for test in map(json.loads, path.read_text().splitlines() if path.exists() else []):
        tokens = max(test["n_prompt"], 1)
        times[tokens, test["n_depth"]] = [1e3 * tokens / rate for rate in test["samples_ts"]]
    return times


def against_llama_bench(recordings: Recordings) -> str:
    rows = []
    for name, title in MODELS.items():
        whole = whole_ms(recordings, name)
        for step, ms in totals_ms(recordings.peer(name)).items():
            row = [title, *map(str, step), number(ms)]
            for time in min(whole[step]), statistics.median(whole[step]):
                row += [number(time), f"{ms / time:.0%}"]
            rows.append(row)
    titles = ["model", "tokens", "context", "total ms"]
    return table([*titles, "llama-bench, fastest", "share", "median", "share"], rows)


def against_ggml(recordings: Recordings) -> str:
    rows = []
    for name, title in MODELS.items():
        theirs = totals_ms(recordings.peer(name))
        for step, ms in totals_ms(recordings.report(name)).items():
            speed = number(1e3 * step[0] / ms)
            gain = ratio(theirs[step] / ms if step in theirs else None)
            rows.append([title, *map(str, step), number(ms), speed, gain])
    return table(["model", "tokens", "context", "our ms", "tokens/s at most", "against ggml"], rows)
