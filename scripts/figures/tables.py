"""The tables of the README and the manual, by the names that those pages give them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from .attention import attention_means, attention_times
from .cases import (
    Pair,
    cold_method_of,
    cold_time_of,
    hot_time_of,
    mean,
    ratios_of,
    time_of,
)
from .labels import label_of
from .language_models import against_ggml, against_llama_bench
from .markdown import code, number, ratio, table
from .recordings import Recordings
from .reports import Json
from .summary import summary_table

MODELS = ("resnet50", "mobilenet-v2", "bert-base", "llama3-8b", "llama3-8b-q4-k-m")
HEADLINE_BATCH = ("batch=32",)


def grouped(pairs: Iterable[Pair], key: Callable[[Pair], str]) -> dict[str, list[Pair]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[key(pair)].append(pair)
    return groups


def ran_pytorchs_own_kernel(pair: Pair) -> bool:
    return pair.peer is not None and pair.peer["variant"].startswith("PyTorch")


def rate(pair: Pair, key: str = "gflops") -> str:
    """In TFLOP/s or TB/s."""
    return number(pair.ours[key] / 1e3) if key in pair.ours else ""


def case_rows(pairs: list[Pair], usual: dict[str, Pair], shared: tuple[str, ...] = ()) -> str:
    rows = []
    for pair in pairs:
        ours = pair.ours
        label = label_of(ours, shared) + (
            "" if ours["status"] == "passed" else f": {ours['status']}"
        )
        limit = ours.get("limit")
        share = f"{limit['share']:.0%} of {limit['peak'].rpartition('_')[0]}" if limit else ""
        row = [
            label,
            code(ours["variant"]),
            number(time_of(ours)),
            rate(pair),
            share.replace("_", " "),
        ]
        row += [number(time_of(pair.peer)), ratio(pair.ratio) + "†" * ran_pytorchs_own_kernel(pair)]
        if other := usual.get(ours["id"]):
            row += [number(time_of(other.ours)), number(time_of(other.peer)), ratio(other.ratio)]
        rows.append(row)
    titles = ["problem", "variant", "µs", "TFLOP/s", "share", "vendor µs", "ratio"]
    return table([*titles, "usual µs", "usual vendor µs", "usual ratio"], rows)


def means(groups: dict[str, list[Pair]], usual: dict[str, Pair]) -> str:
    rows = []
    for label, pairs in groups.items():
        ratios = ratios_of(pairs)
        against_library = [pair for pair in pairs if not ran_pytorchs_own_kernel(pair)]
        without = mean(ratios_of(against_library)) if len(against_library) < len(pairs) else None
        figures = mean(ratios), without, min(ratios, default=None), usual_mean(pairs, usual)
        rows.append([label, str(len(ratios)), *map(ratio, figures)])
    return table(["layers", "cases", "mean ratio", "without †", "worst", "mean usual ratio"], rows)


def usual_mean(pairs: list[Pair], usual: dict[str, Pair]) -> float | None:
    return mean(ratios_of(usual[pair.ours["id"]] for pair in pairs if pair.ours["id"] in usual))


def headline_pairs(recordings: Recordings, op: str) -> list[Pair]:
    return [pair for pair in recordings.pairs("headline") if pair.ours["op"] == op]


def headline_gemm(recordings: Recordings) -> str:
    return case_rows(headline_pairs(recordings, "gemm"), recordings.usual_pairs("headline"))


def portable(recordings: Recordings) -> str:
    """The cases that --portable changes."""
    rows = []
    for name in ("headline", "types", "quantised"):
        others = recordings.portable_pairs(name)
        for pair in recordings.pairs(name):
            if other := others.get(pair.ours["id"]):
                times = number(time_of(pair.ours)), number(time_of(other.ours))
                rows.append([label_of(pair.ours), *times, ratio(pair.ratio), ratio(other.ratio)])
    return table(["problem", "µs", "portable µs", "ratio", "portable ratio"], rows)


def headline_conv(recordings: Recordings) -> str:
    by_type = grouped(headline_pairs(recordings, "conv"), lambda pair: pair.problem["dtype"])
    usual = recordings.usual_pairs("headline")
    pairs = [pair for group in by_type.values() for pair in group]
    return means(by_type, usual) + "\n" + case_rows(pairs, usual, HEADLINE_BATCH)


def conv_kind(pair: Pair) -> str:
    p = pair.problem
    kind = "3-D" if p.get("depth") else "transposed" if p["transposed"] else p["direction"]
    return f"{p['dtype']} {p['layout']}, {kind}" + ", prepared" * pair.ours["prepared"]


def conv_more(recordings: Recordings) -> str:
    shown = {pair.ours["id"] for pair in recordings.pairs("headline")}
    others = (pair for pair in recordings.pairs("conv-more") if pair.ours["id"] not in shown)
    return means(grouped(others, conv_kind), {})


def by_weights_and_rows(
    recordings: Recordings, cell: Callable[[Pair], str], with_mean: bool
) -> str:
    pairs = recordings.pairs("quantised")
    by_m = grouped(sorted(pairs, key=lambda p: p.problem["m"]), lambda p: f"m = {p.problem['m']}")
    rows = []
    for dtype, group in grouped(pairs, lambda pair: pair.problem["dtype_b"]).items():
        cells = {f"m = {pair.problem['m']}": cell(pair) for pair in group}
        rows.append([code(dtype), *(cells.get(title, "") for title in by_m)])
    if with_mean and pairs:
        rows.append(["mean ratio", *(ratio(mean(ratios_of(group))) for group in by_m.values())])
    return table(["weights", *by_m], rows)


def quantised_ratios(recordings: Recordings) -> str:
    if not ratios_of(recordings.pairs("quantised")):
        return table([], [])
    return by_weights_and_rows(recordings, lambda pair: ratio(pair.ratio), with_mean=True)


def quantised_times(recordings: Recordings) -> str:
    def cell(pair: Pair) -> str:
        times = time_of(pair.ours), cold_time_of(pair.ours), time_of(pair.peer)
        return " / ".join(number(time) for time in times if time)

    return by_weights_and_rows(recordings, cell, with_mean=False)


def experts(recordings: Recordings) -> str:
    def layer(pair: Pair) -> str:
        text = "`{dtype_b}`, {experts_used} of {experts}, n {n}, k {k}".format(**pair.problem)
        return f"{text}, m = {pair.problem['m']}"

    rows = []
    for label, pairs in grouped(recordings.pairs("experts"), layer).items():
        by_routing = {pair.problem["routing"]: pair for pair in pairs}
        pair = by_routing["uniform"]
        ours, skewed = time_of(pair.ours), time_of(by_routing["skewed"].ours)
        times = [number(ours), number(time_of(pair.peer)), ratio(pair.ratio)]
        skew = ratio(skewed / ours if ours and skewed else None)
        rows.append([label, code(pair.ours["variant"]), *times, skew])
    return table(["problem", "variant", "µs", "ggml µs", "ratio", "skewed"], rows)


def sampled(recordings: Recordings) -> str:
    usual = list(recordings.usual_pairs("sampled").values())
    return summary_table(recordings.pairs("sampled"), distances={}, usual=usual)


def total_ms(
    results: list[Json | None], time: Callable[[Json | None], float | None]
) -> float | None:
    """None unless every layer has a time."""
    times = [(time(result) or 0) * result["count"] if result else 0 for result in results]
    return sum(times) / 1e3 if times and all(times) else None


def total_ratio(pairs: list[Pair], time: Callable[[Json | None], float | None]) -> float | None:
    ours, peer = total_ms([p.ours for p in pairs], time), total_ms([p.peer for p in pairs], time)
    return peer / ours if ours and peer else None


def model_row(label: str, pairs: list[Pair], usual: dict[str, Pair]) -> list[str]:
    methods = {cold_method_of(side) for pair in pairs for side in (pair.ours, pair.peer) if side}
    is_cold = all(cold_time_of(pair.ours) for pair in pairs) and len(methods) == 1
    time = cold_time_of if is_cold else hot_time_of
    against_library = [pair for pair in pairs if not ran_pytorchs_own_kernel(pair)]
    usual_pairs = [usual[pair.ours["id"]] for pair in pairs if pair.ours["id"] in usual]
    return [
        *(label, "cold" if is_cold else "hot"),
        number(total_ms([pair.ours for pair in pairs], time)),
        number(total_ms([pair.peer for pair in pairs], time)),
        ratio(total_ratio(pairs, time)),
        ratio(total_ratio(against_library, time)) if len(against_library) < len(pairs) else "",
        ratio(total_ratio(usual_pairs, time)),
    ]


def step_of(pair: Pair) -> str:
    """As in ", prefill"."""
    return "".join(f", {tag}" for tag in pair.ours["tags"] if "=" not in tag)


def models(recordings: Recordings) -> str:
    rows = []
    for name in MODELS:
        layers = (use for pair in recordings.pairs(name) for use in pair.uses())
        parts = grouped(layers, step_of)
        usual = recordings.usual_pairs(name)
        rows += [model_row(code(name) + tags, pairs, usual) for tags, pairs in parts.items()]
    return table(["suite", "cache", "ms", "vendor ms", "ratio", "without †", "usual ratio"], rows)


def filters(recordings: Recordings) -> str:
    rows = [
        [
            *(label_of(pair.ours), code(pair.ours["variant"]), number(time_of(pair.ours))),
            *(rate(pair, "gbps"), number(time_of(pair.peer)), ratio(pair.ratio)),
        ]
        for pair in recordings.pairs("filters")
        if not pair.ours["variant_forced"]
    ]
    return table(["problem", "variant", "µs", "TB/s", "NPP µs", "ratio"], rows)


def peaks(recordings: Recordings) -> str:
    measured = (recordings.report("headline") or {}).get("device", {}).get("peaks", {})
    rows = []
    for key, peak in measured.items():
        kind, _, unit = key.rpartition("_")
        figure = f"{number(peak / 1e3)} {'TB/s' if unit == 'gbps' else 'TFLOP/s'}"
        rows.append([kind.replace("_", " "), figure])
    return table(["peak", "rate"], rows)


def sources(recordings: Recordings) -> str:
    links = defaultdict(list)
    for name in recordings.names():
        ours = recordings.report(name) or {}
        if not recordings.pairs(name):
            continue  # It has only a back end's results, and so names no device.
        device = f"{ours['device']['name']}, {ours['device']['driver']}"
        origin = device, code(ours["tool"]["commit"][:7]), recordings.peer_version(name)
        links[origin].append(f"[{name}](../reports/h100/{name}.json)")
    rows = [[", ".join(names), *origin] for origin, names in links.items()]
    return table(["reports", "device and driver", "commit", "peer"], rows)


def overview(recordings: Recordings) -> str:
    """The README's: the square products."""
    usual = recordings.usual_pairs("headline")
    portables = recordings.portable_pairs("headline")
    rows = []
    for pair in headline_pairs(recordings, "gemm"):
        if "4096³" not in (label := label_of(pair.ours)):
            continue
        in_glsl = portables.get(pair.ours["id"], pair).ratio if portables else None
        ratios = pair.ratio, in_glsl, usual_mean([pair], usual)
        rows.append([f"GEMM {label}", rate(pair), *map(ratio, ratios)])
    titles = ["problem", "our TFLOP/s", "ratio", "with `--portable`", "as PyTorch is usually run"]
    return table(titles, rows)


TABLES: dict[str, Callable[[Recordings], str]] = {
    "overview": overview,
    "sources": sources,
    "peaks": peaks,
    "gemm": headline_gemm,
    "portable": portable,
    "conv": headline_conv,
    "conv-more": conv_more,
    "types": lambda recordings: case_rows(recordings.pairs("types"), {}),
    "quantised-ratios": quantised_ratios,
    "quantised-times": quantised_times,
    "attention-times": attention_times,
    "attention-means": attention_means,
    "experts": experts,
    "sampled": sampled,
    "models": models,
    "llama-bench": against_llama_bench,
    "language-models": against_ggml,
    "filters": filters,
}
