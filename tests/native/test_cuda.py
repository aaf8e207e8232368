"""Users' CUDA kernels, compiled by NVRTC and given to a stand-in for the driver."""

import os
import unittest
from pathlib import Path

from harness import BUILD, ROOT, ToolTest

GEMM = ["gemm", "--m", 12, "--n", 20, "--k", 24]
STAND_IN = {"LD_LIBRARY_PATH": str(BUILD / "stand-in-cuda")}
EXAMPLE = ROOT / "examples/cuda/gemm.yaml"
PRODUCT = "(int m, int n, int k, float alpha, float* a, float* b, float beta, float* c)"
ARGUMENTS = "arguments: [m, n, k, alpha, a, b, beta, c], threads: [4, 4]"
# stand_in_kernels.cpp has what it does.
TYPED = """#include <cstdint>
#include <cuda_fp16.h>
#include <cuda/std/cstdint>
#include "vector.h"
__constant__ double column[64];
enum class Way { left, right };
extern "C" __global__ void typed(Vector a, double* __restrict__ c, const float* bias, uint64_t big,
                                 short small, double real, bool flag, half low, Way way) {}
"""
TYPED_MANIFEST = """passes:
  - source: typed.cu
    variables: {column: f64(b)}
    arguments: [[k, address(a)], f64(c), bias, pow(2, 40), -2, 3, true, 0.5, 1]
    threads: [1]
    shared_bytes: 100000
"""


@unittest.skipUnless(Path(os.environ.get("CUDA_HOME", "none"), "lib").exists(), "needs NVRTC")
class Cuda(ToolTest):
    def run_on_stand_in(self, shader, *more, problem=GEMM, env=None, **options):
        run = (*problem, "--shader", shader, *more)
        few = () if "--iterations" in more else ("--iterations", 1)
        return self.report(*run, *few, env=STAND_IN | (env or {}), **options)

    def alone(self, shader, *more, **options):
        return self.run_on_stand_in(shader, "--alone", *more, **options)["results"]

    def test_a_template_in_a_whole_program_is_swept_checked_and_timed(self):
        report = self.run_on_stand_in(
            EXAMPLE, "--alone", "--beta", 2, "--iterations", 3, "--cold-too"
        )
        self.assertEqual(report["device"]["name"], "Stand-in")
        self.assertRegex(report["device"]["driver"], r"CUDA 13.0, NVRTC \d")
        *run, too_big = report["results"]
        self.assertEqual([result["status"] for result in run], ["passed", "passed"])
        self.assertEqual([len(result["timing"]["samples_us"]) for result in run], [3, 3])
        self.assertEqual((run[0]["guest"]["registers"], run[0]["guest"]["spilled_bytes"]), (40, 16))
        self.assertIn("32 x 32 x 1 threads", too_big["message"])

    def test_the_other_examples_compile_and_take_their_arguments(self):
        image = ["--height", 9, "--width", 11]
        for problem, kernel in [
            (["conv", *image, "--in-channels", 3, "--out-channels", 4, "--kernel", 3], "convolve"),
            (["filter", *image], "along_rows"),
            (["attention", "--heads", 2, "--queries", 3, "--keys", 3, "--head-dim", 64], "attend"),
        ]:
            with self.subTest(kernel):
                # The stand-in answers a kernel that it does not know with a fault.
                shader = ROOT / f"examples/cuda/{problem[0]}.yaml"
                (result,) = self.alone(shader, problem=problem, code=3)
                self.assertRegex(result["message"], f"^{kernel}.* read or wrote far outside")

    def test_each_value_takes_the_type_of_its_parameter(self):
        self.write("vector.h", "struct Vector { int length; float* values; };\nvoid f() { cout; }")
        self.write("typed.cu", ("// Умножая\n" + TYPED).encode("cp1251"))
        self.write("typed.yaml", TYPED_MANIFEST)
        problem = ["gemm", "--m", 1, "--n", 1, "--k", "64,65"]
        fits, too_long = self.alone("typed.yaml", problem=problem)
        self.assertEqual((fits["status"], fits["message"]), ("passed", ""))
        self.assertIn("column has 512 bytes, and this problem's b has 520", too_long["message"])

    def test_a_fault_names_its_kernel_and_costs_one_case(self):
        self.write(
            "two.cu", f"__global__ void product{PRODUCT} {{}}\n__global__ void wild{PRODUCT} {{}}"
        )
        passes = [f"{{source: two.cu, entry: {name}, {ARGUMENTS}}}" for name in ("product", "wild")]
        self.write("two.yaml", f"passes: [{', '.join(passes)}]")
        wild, right, *_ = self.alone("two.yaml", "--shader", EXAMPLE, code=3)
        self.assertEqual((wild["status"], right["status"]), ("error", "passed"))
        for words in [
            "wild read or wrote far outside its buffers",
            "wild is given the same buffers as product",
            "compute-sanitizer --target-processes all",
            "--no-guard-zones",
        ]:
            self.assertIn(words, wild["message"])

    def test_what_calls_leave_in_a_global_variable_is_undone_before_each_timed_call(self):
        self.write("mine.yaml", f"passes: [{{source: mine.cu, {ARGUMENTS}}}]")
        for name, is_batched in [("product", True), ("counting", False)]:
            kernel = f"__global__ void {name}{PRODUCT} {{ ++calls; }}"
            self.write("mine.cu", "__device__ int calls;\n" + kernel)
            (result,) = self.alone("mine.yaml", problem=["gemm", "--square", 4])
            self.assertEqual(result["timing"]["calls_per_sample"] > 1, is_batched)

    def test_a_compilers_error_has_its_file_and_line_and_none_is_about_host_code(self):
        self.write("gemm.yaml", EXAMPLE.read_text())
        self.write(
            "gemm.cu", EXAMPLE.with_suffix(".cu").read_text().replace("float sum", "flaot sum")
        )
        (result,) = self.alone("gemm.yaml", "--define", "TILE=8", code=3)
        self.assertIn('gemm.cu(14): error: identifier "flaot" is undefined', result["message"])
        self.assertIn("1 error detected", result["message"])

    def test_beside_our_kernel_it_runs_only_on_the_device_that_the_report_names(self):
        report = self.run_on_stand_in(EXAMPLE, "--define", "TILE=8", code=3)
        self.assertEqual([r["status"] for r in report["results"]], ["passed", "unsupported"])
        self.assertIn(f"the run is on {report['device']['name']}", report["results"][1]["message"])

    def test_without_a_compiler_the_case_is_unsupported(self):
        results = self.alone(EXAMPLE, env={"ONEGPU_NVRTC": "absent.so"}, code=3)
        self.assertEqual({result["status"] for result in results}, {"unsupported"})
        self.assertIn("ONEGPU_NVRTC is absent.so", results[0]["message"])
