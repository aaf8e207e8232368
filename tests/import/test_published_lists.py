"""DeepBench's tables and oneDNN's batch files, against shapes that are worked out again here.

ONEGPU_DATA_DIR names a folder with deepbench_{gemm,conv}.csv and benchdnn/{conv,matmul}/*.
"""

import csv
import math
import os
import re
import unittest
from collections import Counter
from pathlib import Path

from harness import ToolTest

DATA = Path(os.environ.get("ONEGPU_DATA_DIR", "/nonexistent"))


def rows_of(name):
    with (DATA / name).open() as file:
        return [{k: int(v) for k, v in row.items() if k != "set"} for row in csv.DictReader(file)]


def descriptors(path):
    """Each descriptor with its line, its count and the options in force."""
    options = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        for word in line.partition("#")[0].split():
            if word == "--reset":
                options = {}
            elif word.startswith("--"):
                key, _, value = word[2:].partition("=")
                options = options | {key: value}
            else:
                count = re.search(r'\*(\d+)"$', word)
                yield number, word.partition("n")[0], int(count[1]) if count else 1, options


def output_size(p, size, axis, before, after):
    extent = (p[f"kernel_{axis}"] - 1) * p[f"dilation_{axis}"] + 1
    return (p[size] + p[before] + p[after] - extent) // p[f"stride_{axis}"] + 1


def our_conv(p):
    axes = [("depth", "d", "pad_front", "pad_back")] if p.get("depth") else []
    axes += [("height", "h", "pad_top", "pad_bottom"), ("width", "w", "pad_left", "pad_right")]
    geometry = (
        (
            p[size],
            output_size(p, size, axis, before, after),
            *(p[f"{key}_{axis}"] for key in ("kernel", "stride", "dilation")),
            p[before],
        )
        for size, axis, before, after in axes
    )
    return (p["batch"], p["groups"], p["in_channels"], p["out_channels"], p["bias"], *geometry)


def benchdnn_axis(values, axis):
    """None if it crops the input."""
    if f"i{axis}" not in values and "id" in values:
        return benchdnn_axis(values, "d")
    if f"i{axis}" not in values:
        return (1, 1, 1, 1, 1, 0) if axis == "h" else benchdnn_axis(values, "h")
    size, kernel = values[f"i{axis}"], values[f"k{axis}"]
    stride, dilation = values.get(f"s{axis}", 1), values.get(f"d{axis}", 0) + 1
    pad, extent = values.get(f"p{axis}", 0), (kernel - 1) * dilation + 1
    out = values.get(f"o{axis}", (size - extent + 2 * pad) // stride + 1)
    if f"o{axis}" in values and f"p{axis}" not in values:
        pad = int(((out - 1) * stride - size + extent) / 2)
    one_more_window_fits = out * stride - pad + extent <= size
    return None if one_more_window_fits or pad < 0 else (size, out, kernel, stride, dilation, pad)


@unittest.skipUnless(DATA.is_dir(), "set ONEGPU_DATA_DIR to check the published lists")
class PublishedLists(ToolTest):
    def imported(self, path, shape_of):
        """The count of each shape, and the lines that are unsupported."""
        counts, refused = Counter(), []
        for result in self.report("run", path, "--dry-run")["results"]:
            if result["status"] == "unsupported":
                refused.append(int(result["message"].split(":")[1]))
            else:
                counts[shape_of(result["problem"])] += result["count"]
        return counts, refused

    def test_deepbench_gemm(self):
        rows = rows_of("deepbench_gemm.csv")
        expected = Counter((r["n"], r["m"], r["k"], r["b_t"] == 1, r["a_t"] == 1) for r in rows)
        found = self.imported(
            DATA / "deepbench_gemm.csv",
            lambda p: (p["m"], p["n"], p["k"], p["trans_a"], p["trans_b"]),
        )
        self.assertEqual((len(rows), found), (248, (expected, [])))

    def test_deepbench_conv(self):
        def axis(row, name):
            size, kernel = row[name], row[f"filter_{name}"]
            stride, pad = row[f"stride_{name}"], row[f"pad_{name}"]
            return (size, (size + 2 * pad - kernel) // stride + 1, kernel, stride, 1, pad)

        rows = rows_of("deepbench_conv.csv")
        expected = Counter(
            (r["n"], 1, r["c"], r["k"], False, axis(r, "h"), axis(r, "w")) for r in rows
        )
        found = self.imported(DATA / "deepbench_conv.csv", our_conv)
        self.assertEqual((len(rows), found), (217, (expected, [])))

    def test_benchdnn_conv(self):
        paths = sorted(DATA.glob("benchdnn/conv/*"))
        self.assertTrue(paths)
        for path in paths:
            expected, refused = Counter(), []
            for line, shape, count, _ in descriptors(path):
                v = {key: int(n) for key, n in re.findall(r"([a-z]+)(\d+)", shape)}
                axes = [benchdnn_axis(v, axis) for axis in ("dhw" if "id" in v else "hw")]
                if None in axes:
                    refused.append(line)
                else:
                    expected[(v.get("mb", 2), v.get("g", 1), v["ic"], v["oc"], True, *axes)] += (
                        count
                    )
            with self.subTest(path.name):
                self.assertEqual(self.imported(path, our_conv), (expected, refused))

    def test_benchdnn_matmul(self):
        keys = ("batch", "m", "n", "k", "dtype", "trans_b", "bias")
        paths = sorted(DATA.glob("benchdnn/matmul/*"))
        self.assertTrue(paths)
        for path in paths:
            expected = Counter()
            for _, shape, count, options in descriptors(path):
                a, b = ([int(n) for n in t.split("x")] for t in shape.rstrip("_").split(":"))
                how = (options.get("dt", "f32"), options.get("wtag") == "abdc", "bia-dt" in options)
                expected[(math.prod(a[:-2]), a[-2], b[-1], a[-1], *how)] += count
            with self.subTest(path.name):
                found = self.imported(path, lambda p: tuple(p[key] for key in keys))
                self.assertEqual(found, (expected, []))
