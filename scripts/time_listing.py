#!/usr/bin/env python3
"""Measures the time and memory of listing many cases, for each kind of input."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

# The first line of a file, and the line of each case.
KINDS = {
    "yaml": ("cases:", "  - {{op: gemm, name: layer, m: {0}, n: {1}, k: 64, dtype: f16}}"),
    "csv": ("m,n,k", "{0},{1},64"),
    "benchdnn": ("--conv", 'mb{0}ic{1}ih56oc64kh3ph1n"layer"'),
    "miopen": (
        "",
        "MIOpen(HIP): Command [LogCmdConvolution] ./bin/MIOpenDriver convfp16 -n {0} -c {1} -H 56"
        " -W 56 -k 64 -y 3 -x 3 -p 1 -q 1 -u 1 -v 1 -l 1 -j 1 -m conv -g 1 -F 1 -t 1",
    ),
}


def measure(bench: str, path: Path) -> str:
    command = [bench, "run", str(path), "--dry-run", "--json", f"{path}.json"]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return (
        f"exit {os.waitstatus_to_exitcode(status)}, {time.perf_counter() - start:.2f} s"
        f" ({usage.ru_utime + usage.ru_stime:.2f} s of CPU), {usage.ru_maxrss * 1.024e-3:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the onegpu-bench program")
    parser.add_argument("--cases", type=int, nargs="+", default=[10_000, 100_000, 250_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for kind, (first, row) in KINDS.items():
            for count in arguments.cases:
                path = Path(folder, kind)
                with path.open("w") as file:
                    print(first, file=file)
                    for i in range(count):
                        print(row.format(1 + i % 1000, 1 + i // 1000), file=file)
                print(f"{kind:9}{count:7} cases: {measure(arguments.bench, path)}", flush=True)


if __name__ == "__main__":
    main()
