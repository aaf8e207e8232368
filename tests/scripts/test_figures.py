"""The figures of the README and the manual are those of the recorded reports."""

import json
import re
import shutil
import sys
from xml.etree import ElementTree

from harness import ROOT, ToolTest

sys.path.insert(0, str(ROOT / "scripts"))
from figures.cases import Pair

SCRIPT = (sys.executable, "-B", ROOT / "scripts/write_figures.py")
BLOCK = re.compile(r"<!-- figures: .*?<!-- end of figures -->", re.DOTALL)


class Figures(ToolTest):
    def test_the_tables_are_up_to_date(self):
        self.command(*SCRIPT, "--check")

    def test_the_pages_of_figures_have_no_speed_outside_those_tables(self):
        for page in ("README.md", "docs/performance.md"):
            prose = BLOCK.sub("", (ROOT / page).read_text())
            prose = re.sub(
                r"(?s)```text\nDevice: .*?```", "", prose
            )  # An example of a run's output.
            self.assertEqual(re.findall(r"[\d.]+ (?:µs|ms|TFLOP/s|TB/s)", prose), [], page)

    def test_an_edited_figure_is_noticed_and_put_right(self):
        shutil.copytree(ROOT / "reports/h100", self.folder / "reports/h100")
        right = (ROOT / "README.md").read_text()
        self.write("README.md", BLOCK.sub(lambda block: block[0].replace(".", ".9"), right))
        self.command(*SCRIPT, "--root", ".", "--check", code=1)
        self.command(*SCRIPT, "--root", ".")
        self.assertEqual(self.read("README.md"), right)

    def record(self, name, arguments, time, peer, peer_time):
        """A listed run, with made-up times. The cold ones are twice as long."""
        report = self.report("run", *arguments, "--dry-run")
        for file, time_of in ((name, time), (f"{name}.{peer}", peer_time)):
            for result in report["results"]:
                us = time_of(result["problem"])
                result.update(status="passed", timing={"median_us": us, "cold_us": 2 * us})
                is_depthwise = result["problem"].get("groups", 1) > 1
                result["variant"] = "PyTorch CudaDepthwise2d" if is_depthwise else "cuDNN"
            self.write(f"reports/h100/{file}.json", json.dumps(report))

    def table(self, name):
        self.write("README.md", f"<!-- figures: {name} -->\n<!-- end of figures -->\n")
        self.command(*SCRIPT, "--root", ".")
        return self.read("README.md")

    def test_the_usual_ratio_and_the_mean_without_pytorchs_own_kernels(self):
        self.record(
            "headline",
            ["headline"],
            lambda p: 1,
            "vendor",
            lambda p: 64 if p.get("groups", 1) > 1 else 1,
        )
        self.record(
            "headline-usual", ["headline", "--like-pytorch"], lambda p: 4, "vendor", lambda p: 3
        )
        self.assertIn("| f16 | 6 | 2.00 | 1.00 | 1.00 | 0.75 |", self.table("conv"))
        self.assertIn("| GEMM f16 4096³ | 1.00 | 0.75 |", self.table("overview"))
        self.assertIn("| GEMM f32 4096³, deterministic | 1.00 |  |", self.table("overview"))

    def test_quantised_products_by_type_and_rows(self):
        self.assertIn("has not been recorded", self.table("quantised-ratios"))
        self.record("quantised", ["quantised"], lambda p: 10, "ggml", lambda p: 10 * p["m"])
        self.assertIn("| mean ratio | 1.00 | 4.00 | 16.00 |", self.table("quantised-ratios"))
        self.assertIn(
            "| `q4_k` | 10.0 / 20.0 / 10.0 | 10.0 / 20.0 / 40.0 |", self.table("quantised-times")
        )

    def test_the_picture_has_a_bar_for_each_recorded_kind(self):
        self.record("quantised", ["quantised"], lambda p: 10, "ggml", lambda p: 5 * p["m"])
        self.table("sources")
        picture = ElementTree.parse(self.folder / "docs/speed.svg")
        words = [text.text for text in picture.iterfind("{*}text")]
        self.assertEqual(
            words[1:5], ["quantised GEMM, m = 1", "0.50", "quantised GEMM, m = 4", "2.00"]
        )
        self.assertNotIn("image filters", words)
        half, double = picture.findall("{*}rect")[1:3]
        self.assertEqual(half.get("width"), double.get("width"))
        self.assertEqual(int(half.get("x")) + int(half.get("width")), int(double.get("x")))

    def test_the_portable_ratio_is_against_the_same_peer(self):
        self.record("headline", ["headline"], lambda p: 2, "vendor", lambda p: 3)
        report = self.report("run", "headline", "--portable", "--dry-run")
        for result in report["results"]:
            result.update(status="passed", variant="streamed", timing={"median_us": 6})
        self.write("reports/h100/headline-portable.json", report)
        self.assertIn("| GEMM f16 4096³ | 1.50 | 0.50 |", self.table("overview"))
        self.assertIn("| f16 4096³ | 2.00 | 6.00 | 1.50 | 0.50 |", self.table("portable"))

    def test_experts_beside_ggml_and_skewed(self):
        ours = {"uniform": 10, "skewed": 12}
        self.record("experts", ["experts"], lambda p: ours[p["routing"]], "ggml", lambda p: 30)
        self.assertRegex(self.table("experts"), r"m = 64 \| .* \| 10.0 \| 30.0 \| 3.00 \| 1.20 \|")

    def test_a_back_end_in_the_same_report_is_the_peer(self):
        report = self.report("run", "quantised", "--backend", "onegpu-ggml", "--dry-run")
        for result in report["results"]:
            time, variant = (30, "Vulkan0 of ggml 0.27.0") if "guest" in result else (10, "ours")
            result.update(status="passed", variant=variant, timing={"median_us": time})
        self.write("reports/h100/quantised.json", report)
        self.assertIn("| mean ratio | 3.00 | 3.00 |", self.table("quantised-ratios"))
        self.assertIn("| ggml 0.27.0 |", self.table("sources"))

    def test_a_models_total_is_of_its_cold_times(self):
        self.record("llama3-8b", ["llama3-8b"], lambda p: 1000, "vendor", lambda p: 500)
        self.assertIn("| `llama3-8b`, prefill | cold | 450 | 225 | 0.50 |", self.table("models"))

    def test_a_hot_time_is_not_divided_by_a_cold_one(self):
        def ratio(ours, peer):
            return Pair({"timing": ours}, {"timing": peer}).ratio

        hot, cold = {"cache": "hot", "median_us": 2}, {"cache": "cold", "median_us": 6}
        self.assertIsNone(ratio(hot, cold))
        self.assertIsNone(ratio(cold, hot))
        self.assertEqual(ratio(hot | {"cold_us": 3}, cold), 2)
        self.assertIsNone(ratio(cold | {"cold_method": "rotation"}, cold))

    def test_totals_stand_beside_llama_benchs_times(self):
        def totals(*times_us):
            steps = (["tokens=1", "context=64"], ["tokens=512", "context=0"])
            made = [
                {"tags": s, "time_us": us, "left_out": []}
                for s, us in zip(steps, times_us, strict=True)
            ]
            return {"schema_version": 1, "results": [], "totals": made}

        self.write("reports/h100/dense-gguf.json", totals(2000, 16000))
        self.write("reports/h100/dense-gguf.ggml.json", totals(3000, 40000))
        tests = [
            {"n_prompt": 512, "n_depth": 0, "samples_ts": [9, 10240, 12800]},
            {"n_prompt": 0, "n_depth": 64, "samples_ts": [250]},
        ]
        self.write("reports/h100/dense-gguf.llama-bench.jsonl", "\n".join(map(json.dumps, tests)))
        self.assertIn("| 1 | 64 | 3.00 | 4.00 | 75% |", self.table("llama-bench"))
        self.assertIn("| 512 | 0 | 40.0 | 40.0 | 100% | 50.0 | 80% |", self.table("llama-bench"))
        self.assertIn("| 1 | 64 | 2.00 | 500 | 1.50 |", self.table("language-models"))
