"""Cases that are run as their models run them."""

from harness import ToolTest

MODEL = """
name: tiny
defaults: {op: gemm, n: 8, k: 8}
cases: [{m: 1, count: 3}, {m: 2}]
"""
MIXED = """
defaults: {m: 8, n: 8, k: 32}
cases:
  - {dtype: [f32, bf16], mode: [fast, deterministic]}
  - {dtype: s8, dtype_c: s32}
  - {op: conv, in_channels: 1, out_channels: 1, height: 2, width: 2, kernel: 1, dtype: [f32, f16]}
"""


class Conditions(ToolTest):
    def test_a_models_total_is_the_sum_of_cold_times(self):
        self.write("m.yaml", MODEL)
        done = self.bench("run", "m.yaml", "--iterations", 2, "--json", "r.json")
        self.assertRegex(done.stdout, r"Model total .* for 4 calls, with cold caches")
        report = self.report("merge", "r.json")
        for result, cold_us in zip(report["results"], (1000, 500), strict=True):
            self.assertEqual(result["timing"]["cache"], "hot")
            self.assertGreater(result["timing"]["cold_us"], 0)
            result["timing"]["cold_us"] = cold_us
        shown = self.bench("merge", self.write("r.json", report), "--markdown", "-").stdout
        self.assertIn("3.50 ms for 4 calls", shown)

    def test_a_total_of_hot_times_says_so(self):
        done = self.bench("run", self.write("m.yaml", MODEL), "--iterations", 1)
        self.assertIn("for 4 calls, with hot caches", done.stdout)

    def test_other_cases_get_a_cold_time_only_on_request(self):
        run = ("gemm", "--square", 8, "--iterations", 1)
        self.assertNotIn("cold_us", self.report(*run)["results"][0]["timing"])
        self.assertIn("cold_us", self.report(*run, "--cold-too")["results"][0]["timing"])

    def test_like_pytorch(self):
        run = ("run", self.write("s.yaml", MIXED), "--like-pytorch", "--dry-run")
        problems = [result["problem"] for result in self.report(*run)["results"]]
        self.assertEqual(
            [(p["narrow_to"], p.get("dtype_c") or p["layout"]) for p in problems],
            [
                *(("tf32", "f32"), ("none", "f32"), ("none", "bf16"), ("none", "f32")),
                *(("none", "s32"), ("tf32", "nhwc"), ("none", "nhwc")),
            ],
        )
