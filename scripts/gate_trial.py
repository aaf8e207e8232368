#!/usr/bin/env python3
"""Count the regression gate's false alarms and catches on this machine.

It records a baseline of 21 cases, and runs them again in separate processes. Every run is judged
twice: against that baseline, where any alarm is false, and against one in which a single case had
10% less to do, where that case must be called slower. Reports already in FOLDER are used again.
"""

import argparse
import collections
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def product(name: str, side: int, k: int) -> Json:
    return {"op": "gemm", "name": name, "m": side, "n": side, "k": k, "mode": "deterministic"}


def cases(size: int) -> list[Json]:
    types: Json = {"dtype": ["f32", "f16"]}
    squares: list[Json] = [
        {"m": side, "n": side, "k": side} for side in (size, 2 * size, 4 * size, 8 * size)
    ]
    rows: Json = {"m": [1, 16], "n": 16 * size, "k": 4 * size, "trans_b": True}
    image: Json = {"batch": size // 16, "in_channels": size // 2, "out_channels": size // 2}
    image |= {"height": 28, "width": 28}
    layers: list[Json] = [
        {"kernel": [1, 3]},
        {"kernel": 3, "stride": 2},
        {"kernel": 3, "groups": size // 2},
    ]
    return [
        *({"op": "gemm"} | shape | types for shape in [*squares, rows]),
        *({"op": "conv"} | image | layer | types for layer in layers),
        product("slowed", 8 * size, 11 * size),
    ]


class Trial:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.folder: Path = options.folder

    def bench(self, *arguments: str | Path) -> str:
        command = [self.options.bench, *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"onegpu-bench {arguments[0]} exited with {done.returncode}")
        return done.stdout

    def write(self, name: str, content: Json) -> Path:
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def run(self, name: str, suite: list[Json], *more: str | Path) -> Path:
        report = self.folder / name
        if not report.exists():
            source = self.write("suite.json", {"cases": suite})
            if self.options.iterations:
                more += ("--iterations", str(self.options.iterations))
            self.bench("run", source, "--verify", "off", "--quiet", "--json", report, *more)
        return report

    def baselines(self) -> tuple[Path, Path]:
        """The true one, and the one in which the case named `slowed` was faster."""
        size = self.options.size
        both = self.run("baseline.json", [*cases(size), product("lighter", 8 * size, 10 * size)])
        report = json.loads(both.read_text())
        lighter = report["results"].pop()
        same = self.write("same.json", report)
        report["results"][-1]["timing"] = lighter["timing"]
        return same, self.write("faster.json", report)

    def verdicts(self, base: Path, new: Path) -> list[Json]:
        threshold = self.options.threshold
        text = self.bench("compare", base, new, "--threshold", threshold, "--json", "-")
        return list(json.loads(text)["cases"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="for the reports")
    parser.add_argument("--bench", default="build/onegpu-bench", help="the program")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--size", type=int, default=256, help="the smallest side; 16 suits a CPU")
    parser.add_argument("--iterations", type=int, help="samples, in place of the stopping rule")
    parser.add_argument("--threshold", default="5%")
    parser.add_argument("--remeasure", action="store_true", help="gate with `run --baseline`")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    options.folder.mkdir(parents=True, exist_ok=True)
    trial = Trial(options)
    same, faster = trial.baselines()
    gate = ["--baseline", faster, "--threshold", options.threshold] if options.remeasure else []
    alarms, catches, ratios = 0, 0, []
    counts: collections.Counter[str] = collections.Counter()
    for index in range(1, options.runs + 1):
        new = trial.run(f"{'gated' if gate else 'run'}-{index}.json", cases(options.size), *gate)
        unchanged, slowed = trial.verdicts(same, new), trial.verdicts(faster, new)[-1]
        counts.update(case["verdict"] for case in unchanged)
        alarms += any(case["fails"] for case in unchanged)
        catches += slowed["fails"]
        ratios.append(slowed["ratio"])
        print(f"{index} runs: {alarms} with a false alarm, {catches} with a catch", flush=True)
    print(f"The slowed case took {statistics.median(ratios):.3f} times as long (median).")
    print("Verdicts on unchanged cases:", ", ".join(f"{n} {v}" for v, n in counts.most_common()))


if __name__ == "__main__":
    main()
