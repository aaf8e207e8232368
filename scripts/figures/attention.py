"""The tables of the reports `attention`, `attention-f16` and `attention-sampled`."""

from collections import defaultdict

from .cases import Pair, is_of_back_end, mean, ratios_of, time_of
from .markdown import code, number, ratio, table
from .recordings import Recordings
from .reports import Json


def label_of(problem: Json) -> str:
    words = [
        f"{problem['heads']}/{problem['kv_heads']}",
        f"{problem['queries']} x {problem['keys']}",
    ]
    words.append(str(problem["head_dim"]))
    words += ["causal"] if problem["causal"] else []
    words += [code(problem["dtype_k"])] if problem["dtype_k"] != "f16" else []
    return ", ".join(words)


def pytorch_times(recordings: Recordings, kernel: str) -> dict[str, float | None]:
    results = (recordings.report("attention-f16") or {}).get("results", [])
    return {
        label_of(result["problem"]): time_of(result)
        for result in results
        if is_of_back_end(result) and result["variant"].startswith(kernel)
    }


def attention_times(recordings: Recordings) -> str:
    flash, cudnn = pytorch_times(recordings, "flash"), pytorch_times(recordings, "cudnn")
    rows = []
    for pair in recordings.pairs("attention"):
        label = label_of(pair.problem)
        times = time_of(pair.ours), time_of(pair.peer)
        rows.append(
            [
                *(label, code(pair.ours["variant"]), *map(number, times), ratio(pair.ratio)),
                *(number(flash.get(label)), number(cudnn.get(label))),
            ]
        )
    titles = ["heads / KV heads, queries x keys, size", "variant", "µs", "ggml µs", "ratio"]
    return table([*titles, "FlashAttention-2 µs", "cuDNN µs"], rows)


def attention_means(recordings: Recordings) -> str:
    groups: dict[str, list[Pair]] = defaultdict(list)
    for pair in recordings.pairs("attention"):
        groups[pair.ours["tags"][0].replace("-", " ")].append(pair)
    for pair in recordings.pairs("attention-sampled"):
        groups["held-out shapes"].append(pair)
    rows = []
    for label, pairs in groups.items():
        ratios = ratios_of(pairs)
        rows.append(
            [label, str(len(ratios)), ratio(mean(ratios)), ratio(min(ratios, default=None))]
        )
    return table(["attention", "cases", "mean ratio", "worst"], rows)
