#!/usr/bin/env python3
"""Time the problems of an onegpu-bench report with cuBLAS, cuDNN and NPP, through PyTorch.

The result is a report with the same ids, so that
    onegpu-bench compare ours.json vendor.json
gives the vendor's time over ours for every case. A --dry-run report will do as input.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# From an operation, its problem and a cache policy to a status and a timing.
Timer = Callable[[str, Json, str], Json]

SCHEMA_VERSION = 1
DESCRIBING_KEYS = ("id", "name", "suite", "tags", "op", "mode", "problem", "matrix_units", "count")


def read_report(path: Path) -> Json:
    report = json.loads(path.read_bytes())
    if not isinstance(report, dict) or not isinstance(report.get("results"), list):
        raise ValueError("it has no list of results")
    if report.get("schema_version") != SCHEMA_VERSION:
        raise ValueError(f"its schema_version is not {SCHEMA_VERSION}")
    for result in report["results"]:
        if not isinstance(result, dict) or not {"id", "op", "problem"} <= result.keys():
            raise ValueError("a result lacks its id, op or problem")
    return report


def vendor_result(ours: Json, timer: Timer, cache: str, known: dict[str, Json]) -> Json:
    """Cases that differ only in our mode or kernel are one call of the vendor's, timed once."""
    cache = ours.get("timing", {}).get("cache", cache)
    key = json.dumps([ours["op"], ours["problem"], cache], sort_keys=True)
    if key not in known:
        try:
            known[key] = timer(ours["op"], ours["problem"], cache)
        except Exception as error:  # Whatever it is, it costs one case and not the run.
            known[key] = {"status": "error", "message": f"{type(error).__name__}: {error}"}
    result = {key: ours[key] for key in (*DESCRIBING_KEYS, "flops", "bytes") if key in ours}
    result |= {"seed": 1, "fill": "uniform", "variant": "", "command": "", **known[key]}
    if "timing" in result:
        nanoseconds = result["timing"]["median_us"] * 1e3
        result["gflops"] = ours.get("flops", 0) / nanoseconds
        result["gbps"] = ours.get("bytes", 0) / nanoseconds
    return result


def vendor_results(cases: list[Json], timer: Timer, cache: str) -> list[Json]:
    """Fewer results than cases after Ctrl-C."""
    known: dict[str, Json] = {}
    results = []
    try:
        for ours in cases:
            result = vendor_result(ours, timer, cache, known)
            results.append(result)
            timing = result.get("timing")
            outcome = f"{timing['median_us']:.2f} us" if timing else result["status"]
            print(f"{outcome:>14}  {result['id']}  {result['message']}", file=sys.stderr)
    except KeyboardInterrupt:
        pass
    return results


def write_report(path: str, report: Json) -> None:
    """With one line a result, and so that a reader never sees half a file."""
    head = json.dumps({key: value for key, value in report.items() if key != "results"})
    rows = ",\n  ".join(json.dumps(result) for result in report["results"])
    text = f'{head[:-1]},\n "results": [\n  {rows}\n ]}}\n'
    if path == "-":
        sys.stdout.write(text)
        return
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        draft = Path(folder) / "report.json"
        draft.write_text(text)
        os.replace(draft, path)


def parse_arguments() -> tuple[argparse.Namespace, Json]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", type=Path, help="a JSON report of onegpu-bench")
    parser.add_argument("--json", default="-", metavar="FILE", help="the output (default stdout)")
    parser.add_argument("--device", type=int, default=0, help="CUDA's index of the device")
    parser.add_argument("--iterations", type=int, help="samples, in place of the stopping rule")
    parser.add_argument(
        "--cache", choices=("hot", "cold"), default="hot", help="for cases that have no timing"
    )
    arguments = parser.parse_args()
    if arguments.iterations is not None and arguments.iterations < 1:
        parser.error("--iterations must be 1 or more")
    output = Path(arguments.json)
    if arguments.json != "-" and (output.is_dir() or not os.access(output.parent, os.W_OK)):
        parser.error(f"cannot write {output}")
    if output.resolve() == arguments.report.resolve():
        parser.error(f"the output {output} would replace the input")
    try:
        return arguments, read_report(arguments.report)
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.report} is not a report: {error}")


def main() -> int:
    arguments, ours = parse_arguments()
    try:
        from baseline.cuda import Backend

        backend = Backend(arguments.device, arguments.iterations)
    except (ImportError, RuntimeError) as error:
        print(f"this needs PyTorch 2.8 or newer with a CUDA device: {error}", file=sys.stderr)
        return 3

    started = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    results = vendor_results(ours["results"], backend.time, arguments.cache)
    report = {
        "schema_version": SCHEMA_VERSION,
        "tool": backend.tool,
        "device": backend.device,
        "started": started,
        "arguments": sys.argv[1:],
        "complete": len(results) == len(ours["results"]),
        "results": results,
    }
    write_report(arguments.json, report)
    if not report["complete"]:
        return 130
    statuses = {result["status"] for result in results}
    return 3 if "error" in statuses or "unverified" not in statuses else 0


if __name__ == "__main__":
    sys.exit(main())
