"""Reports of made-up devices, for the page."""

import random

from made_up import HOSTILE, report, result

PEAKS = {"copy_gbps": 900, "f32_gflops": 20e3, "f16_matrix_gflops": 150e3}


def square(size, us, **more):
    return result(f"m={size}/n={size}/k={size}", us, flops=2 * size**3, bytes=12 * size**2, **more)


def two_cards():
    exact = {"mode": "deterministic"}
    first = [square(64, 10), square(128, 20), square(256, 40), square(512, 80) | {"name": HOSTILE}]
    second = [square(64, 5), square(128, 2.5), square(256, 0, status="failed", message=HOSTILE)]
    first += [square(8, 1, **exact), square(9, 1, **exact), square(10, 1, **exact)]
    second += [square(8, 0.25, **exact), square(9, 0.25, digest="ab" * 8, **exact)]
    second += [square(10, 0.25, digest="cd" * 8, inputs="22", **exact)]
    return (
        report(*first, device="First", peaks=PEAKS, tags={HOSTILE: HOSTILE}),
        report(*second, device=HOSTILE),
    )


def many_cards(cards, cases):
    draw = random.Random(1)

    def case(card, index):
        m, n, k = 16 << index % 10, 64 * (1 + index // 10 % 25), 128 * (1 + index // 250)
        flops, moved = 2 * m * n * k, 4 * (m * k + k * n + m * n)
        made = result(
            f"m={m}/n={n}/k={k}",
            (3 + flops / 1.6e7 + moved / 8e5) * (1 + card) * draw.uniform(1, 1.3),
            status=draw.choices(("passed", "failed", "unsupported"), (97, 1, 2))[0],
            mode="deterministic" if index // 250 % 2 else "fast",
            digest=f"{index * 7919 + (draw.random() < 0.002):016x}",
            flops=flops,
            bytes=moved,
        )
        if made["status"] == "passed":
            made["verification"]["max_error_over_bound"] = 10 ** draw.uniform(-3, -1)
        return made

    return [
        report(
            *(case(card, index) for index in range(cases) if draw.random() > 0.02),
            device=f"Made-up Graphics Card {card + 1}000",
            peaks=PEAKS,
        )
        for card in range(cards)
    ]
