"""The README's bar chart: the peers' times over ours, by kind of problem."""

import math
from dataclasses import dataclass
from html import escape

from .cases import Pair, mean, ratios_of
from .recordings import Recordings

WIDTH, LINE_HEIGHT = 760, 22
LABELS_END = 300
EVEN = 440  # Where the ratio 1 lies.
DOUBLING = 110  # The length of a factor of two.
FASTER, SLOWER = "#2f6fb3", "#c8702a"


@dataclass(frozen=True)
class Bar:
    label: str
    pairs: list[Pair]


def ggml_bars(recordings: Recordings) -> list[Bar]:
    quantised = recordings.pairs("quantised")
    bars = [
        Bar(f"quantised GEMM, m = {m}", [pair for pair in quantised if pair.problem["m"] == m])
        for m in sorted({pair.problem["m"] for pair in quantised})
    ]
    experts = [pair for pair in recordings.pairs("experts") if pair.problem["routing"] == "uniform"]
    bars.append(Bar("mixture of experts", experts))
    for tag, label in ("decode", "decoding"), ("prompt", "prefill"):
        pairs = [pair for pair in recordings.pairs("attention") if tag in pair.ours["tags"]]
        bars.append(Bar(f"attention, {label}", pairs))
    return bars


def vendor_bars(recordings: Recordings) -> list[Bar]:
    sampled = recordings.pairs("sampled")
    bars = [
        Bar(
            f"{title} {dtype}, held-out shapes",
            [pair for pair in sampled if (pair.ours["op"], pair.problem["dtype"]) == (op, dtype)],
        )
        for op, title in (("gemm", "GEMM"), ("conv", "convolution"))
        for dtype in ("f16", "f32")
    ]
    filters = [pair for pair in recordings.pairs("filters") if not pair.ours["variant_forced"]]
    return [*bars, Bar("image filters", filters)]


def x_of(ratio: float) -> int:
    return round(EVEN + DOUBLING * math.log2(ratio))


def text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}"{style and " " + style}>{escape(words)}</text>'


def bar_elements(label: str, ratio: float, y: int) -> list[str]:
    left, right = sorted((EVEN, x_of(ratio)))
    colour = FASTER if ratio >= 1 else SLOWER
    return [
        text(LABELS_END, y, label, 'text-anchor="end"'),
        f'<rect x="{left}" y="{y - 12}" width="{right - left}" height="15" fill="{colour}"/>',
        text(right + 6, y, f"{ratio:.2f}"),
    ]


def speed_picture(recordings: Recordings) -> str:
    groups = {
        "Against ggml's Vulkan back end": ggml_bars(recordings),
        "Against cuBLAS, cuDNN and NPP": vendor_bars(recordings),
    }
    elements = []
    y = 0
    for title, bars in groups.items():
        y += LINE_HEIGHT + 6
        elements.append(text(12, y, title, 'font-weight="bold"'))
        for bar in bars:
            if ratio := mean(ratios_of(bar.pairs)):
                y += LINE_HEIGHT
                elements += bar_elements(bar.label, ratio, y)
    elements.append(f'<path d="M{EVEN} 36V{y + 12}" stroke="#444"/>')
    y += LINE_HEIGHT + 8
    elements.append(text(EVEN - 8, y, "← ours is slower", 'text-anchor="end"'))
    elements.append(text(EVEN + 8, y, "ours is faster →"))
    height = y + 12
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="14">',
        "<title>The other library's time over ours, on an H100</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        *elements,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"
