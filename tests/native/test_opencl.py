"""Users' OpenCL kernels, on PoCL."""

import shlex
import shutil

from harness import BENCH, ROOT, ToolTest

GEMM = ["gemm", "--m", 12, "--n", 20, "--k", 24]
ATTENTION = ["attention", "--heads", 2, "--queries", 5, "--keys", 9, "--head-dim", 8]
# Each fault is planted by a macro.
FAULTY = """
typedef double Real;
typedef short Count;
__kernel void product(__global float* a, __global const float* b, __global OUT* c, Count n, ulong k,
                      Real alpha, __global float* kept) {
  const int column = get_global_id(0), row = get_global_id(1), at = row * n + column;
  if (FAULT == 1 && at == 5) return;
  if (FAULT == 2 && at == 0) c[-1] = 0;
  if (FAULT == 3 && !isnan(c[at])) return;
  if (FAULT == 4) c[at + (1UL << 44)] = 0;
  if (FAULT == 5) for (volatile int forever = 1; forever;) {}
  if (FAULT == 6 && at == 0) printf("hello\\n");
  float sum = FAULT == 7 ? 0 * a[at - 1] : 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  if (FAULT == 8 && !isnan(kept[at])) sum = kept[at];
  c[at] = alpha * (kept[at] = sum);
}
"""
MANIFEST = """defines: {OUT: float, FAULT: 0}
scratch: {kept: 4 * m * n}
passes:
  - source: mine.cl
    arguments: [a, b, c, n, k, alpha, kept]
"""


class OpenClTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("mine.cl", FAULTY)
        self.write("mine.yaml", MANIFEST)

    def results(self, *more, problem=GEMM, shader="mine.yaml", **options):
        run = (*problem, "--iterations", 1, "--alone", "--shader", shader, *more)
        return self.report(*run, **options)["results"]


class Running(OpenClTest):
    def test_the_examples_pass_every_pass_of_the_check(self):
        image = ["--height", 9, "--width", 11]
        conv = ["conv", *image, "--in-channels", 3, "--out-channels", 4, "--kernel", 3, "--pad", 1]
        for problem in [
            [*GEMM, "--alpha", 2, "--beta", "0,-1"],
            [*conv, "--stride", 2],
            [*conv, "--bias"],
            ["filter", *image, "--radius", 2],
            [*ATTENTION, "--kv-heads", 1, "--causal"],
        ]:
            with self.subTest(problem):
                shader = ROOT / f"examples/opencl/{problem[0]}.yaml"
                for result in self.results(problem=problem, shader=shader):
                    self.assertEqual((result["status"], result["message"]), ("passed", ""))
                    self.assertGreater(len(result["verification"]["passes"]), 1)
                    self.assertEqual(result["timing"]["method"], "gpu-timestamps")

    def test_beside_our_kernel_it_is_ranked_and_says_how_it_reached_the_device(self):
        shader = ROOT / "examples/opencl/gemm.yaml"
        done = self.bench(*GEMM, "--iterations", 2, "--shader", shader, "--json", "r.json")
        self.assertRegex(done.stdout.partition("rank")[2], "shader=gemm.yaml/TILE=16")
        report = self.report("merge", "r.json")
        self.assertIn("llvmpipe", report["device"]["name"])
        self.assertIn("Portable Computing Language", report["results"][1]["message"])
        listed = self.bench("variants", *GEMM, "--shader", shader).stdout
        self.assertRegex(listed, r"shader=gemm.yaml/TILE=8 +yes +1 ")

    def test_alone_it_needs_no_vulkan_and_the_report_names_its_own_device(self):
        run = (*GEMM, "--iterations", 1, "--alone", "--shader", "mine.yaml", "--define", "FAULT=6")
        done = self.bench(*run, "--json", "-", env={"VK_ICD_FILENAMES": "none"})
        self.assertIn("OpenCL, Portable Computing Language", done.stdout)
        self.assertNotIn("hello", done.stdout)
        self.assertIn("hello", done.stderr)
        beside_ours = (*GEMM, "--shader", "mine.yaml")
        error = self.bench(*beside_ours, env={"VK_ICD_FILENAMES": "none"}, code=3).stderr
        self.assertIn("With --alone", error)

    def test_without_a_driver_it_says_what_to_install(self):
        (result,) = self.results(env={"OCL_ICD_VENDORS": str(self.folder)}, code=3)
        self.assertEqual(result["status"], "unsupported")
        self.assertIn("pocl-opencl-icd", result["message"])

    def test_a_tensor_in_a_wider_type_keeps_its_poison_and_its_guard_zones(self):
        self.write("mine.yaml", MANIFEST.replace("[a, b, c", "[f32(a), f32(b), f64(c)"))
        sweep = ("--dtype", "f16", "--define", "OUT=double", "--define", "FAULT=0,1,2")
        right, unwritten, stray = self.results(*sweep, code=1)
        self.assertEqual(right["status"], "passed")
        self.assertIn("never written", unwritten["message"])
        self.assertIn("1 stray write to c, the first 1 before its start", stray["message"])

    def test_host_code_a_header_and_a_file_from_windows(self):
        host = '#include <stdio.h>\n#include "my types.h"\nint main() { cl_kernel kernel; }\n'
        self.write("my folder/my types.h", "#define OUT float\n")
        self.write("my folder/mine.cl", "\ufeff" + (host + FAULTY).replace("\n", "\r\n"))
        self.write("my folder/mine.yaml", MANIFEST.replace("OUT: float, ", ""))
        (result,) = self.results(shader="my folder/mine.yaml")
        self.write("my folder/my types.h", "#define OUT  float\n")
        (edited,) = self.results(shader="my folder/mine.yaml")
        self.assertNotEqual(result["guest"]["hash"], edited["guest"]["hash"])


class Faults(OpenClTest):
    def test_each_is_caught_and_costs_one_case(self):
        results = self.results("--define", "FAULT=1,2,3,4,7,8,0", code=1)
        for result, (status, words) in zip(
            results,
            [
                ("failed", "never written"),
                ("failed", "1 stray write to c"),
                ("failed", "did not write"),
                ("error", "SIGSEGV"),
                ("failed", "NaN"),
                ("failed", "scratch"),
                ("passed", ""),
            ],
            strict=True,
        ):
            with self.subTest(result["id"]):
                self.assertEqual(result["status"], status)
                self.assertIn(words, result["message"])
                self.assertEqual("oclgrind" in result["message"], status != "passed")

    def test_a_global_variable_is_refused_since_it_could_keep_a_result(self):
        self.write("mine.yaml", MANIFEST + "    options: [-cl-std=CL2.0]\n")
        self.results()
        self.write("mine.cl", "global float memo[240];" + FAULTY)
        self.assertIn("outlives a launch", self.results(code=3)[0]["message"])

    def test_a_failure_says_that_local_memory_has_no_barrier(self):
        for wait, is_told in (("", True), ("barrier(CLK_LOCAL_MEM_FENCE);", False)):
            shares = f"__local float tile[4]; {wait} const int column"
            self.write("mine.cl", FAULTY.replace("const int column", shares))
            (result,) = self.results("--define", "FAULT=1", code=1)
            self.assertEqual("but no barrier" in result["message"], is_told)

    def test_a_hang_costs_one_case(self):
        self.results()  # PoCL compiles at the first launch, and then has it in its cache.
        hung, right = self.results("--define", "FAULT=5,0", "--timeout", 5, code=3)
        self.assertIn("timeout", hung["message"])
        self.assertEqual(right["status"], "passed")

    def test_the_command_of_a_failure_leads_to_the_line(self):
        if not shutil.which("oclgrind"):
            self.skipTest("Oclgrind is not installed")
        (result,) = self.results("--define", "FAULT=7", code=1)
        words = shlex.split(result["message"].rpartition("run: ")[2])
        done = self.command(*(BENCH if word == "onegpu-bench" else word for word in words))
        self.assertRegex(done.stderr, r"Invalid read(.|\n)*At line 13 ")


class Mistakes(OpenClTest):
    def test_a_compilers_error_has_its_file_and_line(self):
        self.write("mine.h", "// One\n// Two\n")
        self.write("mine.cl", '#include "mine.h"' + FAULTY.replace("0 * a", "0 * absent"))
        (result,) = self.results(code=3)
        self.assertRegex(result["message"], r"mine.cl:13:\d+.*absent")
        self.assertNotIn("oclgrind", result["message"])

    def test_arguments_that_do_not_suit_the_kernel(self):
        for right, wrong, status, cause in [
            (", kept]", "]", "error", "7 parameters (a, b, c, n, k, alpha, kept)"),
            ("[a, b", "[m, b", "error", "mine.yaml:5:17: the parameter a of product"),
            ("c, n,", "c, c,", "error", "takes a number, not 'c'"),
            ("c, n,", "c, n / 3,", "error", "whole number"),
            ("c, n,", "c, 40000,", "unsupported", "Count, which cannot hold 40000"),
            ("OUT: float", "OUT: Real", "unsupported", "write f64(c)"),
            ("    arg", "    entry: produce\n    arg", "error", "unknown kernel 'produce'"),
            ("    arg", "    threads: [512, 512]\n    arg", "unsupported", "512 x 512 x 1"),
        ]:
            with self.subTest(wrong):
                self.write("mine.yaml", MANIFEST.replace(right, wrong))
                (result,) = self.results(code=3)
                self.assertEqual(result["status"], status)
                self.assertIn(cause, result["message"])

    def test_a_mistake_in_the_manifest_ends_the_run_before_it_starts(self):
        self.write("other.comp", "")
        for right, wrong, cause in [
            ("arguments", "buffers", ":5:5: unknown key 'buffers'"),
            ("alpha", "alhpa", ":5:32: unknown name 'alhpa'"),
            ("    arg", "    groups: [n, m]\n    arg", ":4:13: this pass needs 'threads'"),
            ("[a, b", "[a, f64(a)", ":5:20: a is f64 here and f32 before"),
            ("kept]", "kept]\n  - source: other.comp", ":6:13: this pass is for Vulkan"),
        ]:
            with self.subTest(wrong):
                self.write("mine.yaml", MANIFEST.replace(right, wrong))
                error = self.bench(*GEMM, "--shader", "mine.yaml", code=2).stderr
                self.assertIn("mine.yaml" + cause, error)
