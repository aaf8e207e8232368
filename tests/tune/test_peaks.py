"""--peaks, and what `variants` says of compiled kernels."""

import csv
import json

import jsonschema
from harness import ROOT, ToolTest

GEMM = ("gemm", "--m", 32, "--n", 32, "--k", 32)


class Peaks(ToolTest):
    def test_results_show_their_share_of_the_nearest_peak(self):
        run = (*GEMM, "--mode", "fast,deterministic", "--no-matrix-units", "--iterations", 1)
        table = self.bench(*run, "--peaks", "--validate", "--json", "r.json", "--csv", "r.csv")
        report = json.loads(self.read("r.json"))
        jsonschema.validate(report, json.loads((ROOT / "reports/report.schema.json").read_text()))
        peaks = report["device"]["peaks"]
        types = {shape.split()[1] for shape in report["device"]["matrix_shapes"]} - {"s8", "u8"}
        self.assertEqual({key.split("_")[0] for key in peaks if "matrix" in key}, types)
        if "f16" in types:
            self.assertAlmostEqual(3 * peaks["f32_split_gflops"], peaks["f16_matrix_gflops"])
        rows = csv.DictReader(self.read("r.csv").splitlines())
        arithmetic = ("f32_gflops", "f32_unfused_gflops")
        for result, row, key in zip(report["results"], rows, arithmetic, strict=True):
            share, peak = max(
                (result["gflops"] / peaks[key], key),
                (result["gbps"] / peaks["copy_gbps"], "copy_gbps"),
            )
            self.assertEqual((result["limit"]["peak"], row["limit"]), (peak, peak))
            self.assertAlmostEqual(result["limit"]["share"], share)
        self.assertIn("of peak", table.stdout)
        self.assertEqual(len(self.report("run", "r.csv", "--dry-run")["results"]), 2)

    def test_they_are_measured_only_on_request(self):
        self.assertRegex(self.bench("devices", "--peaks").stdout, r"\ncopy +[0-9.]+ GB/s\n")
        self.assertNotIn("GB/s", self.bench("devices").stdout)
        self.assertNotIn("limit", self.report(*GEMM, "--iterations", 1)["results"][0])

    def test_statistics_name_each_kernel_of_a_problem(self):
        self.assertIn("gemm/fallback: ", self.bench("variants", *GEMM, "--statistics").stdout)
        self.assertIn("needs a problem", self.bench("variants", "--statistics", code=2).stderr)
