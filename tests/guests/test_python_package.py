"""The package onegpu, and its ready back ends."""

import importlib.util
import os
import shutil
import sys
import unittest

import numpy as np
from harness import BENCH, ROOT, ToolTest

sys.path.insert(0, str(ROOT / "python"))
os.environ["ONEGPU_BENCH"] = str(BENCH)
import onegpu

HAS_TORCH = importlib.util.find_spec("torch") is not None
SUITE = """
defaults: {m: 5, n: 7, k: 9, mode: [fast, deterministic]}
cases:
  - {name: plain}
  - {name: turned, trans_a: true, trans_b: true}
  - {name: scaled, alpha: 2, beta: 0.5}
  - {name: image, op: filter, width: 4, height: 4}
"""
ACTIVATIONS = (
    "relu,leaky-relu:0.1,clip:0:6,sigmoid,tanh,silu,hard-sigmoid,hard-swish,gelu-erf,gelu-tanh"
)
BEYOND_EDGES = f"""
x-gemm: &gemm {{op: gemm, m: 20, n: 8, k: 16}}
cases:
  - {{<<: *gemm, bias: true, activation: {ACTIVATIONS.split(",")}}}
  - {{<<: *gemm, dtype: [f16, bf16], dtype_c: [f16, bf16], beta: [0, 0.5]}}
  - {{<<: *gemm, dtype: s8, dtype_c: s32}}
  - {{<<: *gemm, dtype_a: u8, dtype_b: s8, scales: true, bias: true}}
  - {{<<: *gemm, batch: 2, stride_a: 0, stride_b: 0}}
  - {{<<: *gemm, lda: 19, ldc: 11, offset_b: 3, beta: 1}}
  - &conv {{op: conv, batch: 2, in_channels: 4, out_channels: 6, groups: 2, height: 5, width: 6,
           kernel_h: 3, kernel_w: 2, stride_h: 2, dilation_w: 2, pad_top: 1, pad_right: 2,
           layout: [nchw, nhwc], direction: [forward, backward-data, backward-weights]}}
  - {{<<: *conv, transposed: true, output_pad_h: 1, dtype: bf16}}
  - {{<<: *conv, depth: 3, kernel_d: 2, pad_back: 1, transposed: [false, true], dtype_w: f16}}
  - {{<<: *conv, direction: forward, transposed: true, bias: true, residual: true, dtype: f16}}
  - {{op: filter, width: 5, height: 1, radius: 3, border: [clamp, zero, reflect, wrap]}}
"""


class Check(ToolTest):
    def check(self, **arguments):
        results = onegpu.check(suite=self.write("s.yaml", SUITE), **arguments)
        return results, {case.report["name"]: case.status for case in results}

    def test_a_function_gets_the_problems_that_its_parameters_can_express(self):
        for function in (np.matmul, lambda a, b: a @ b, lambda left, right: left @ right):
            results, statuses = self.check(gemm=function)
            self.assertTrue(results, results)
            self.assertEqual(
                statuses, {"plain": "passed", "turned": "passed", "scaled": "unsupported"}
            )
            self.assertRegex(results.unsupported[0].message, "no parameter '(alpha|beta)'")

    def test_fields_and_tensors_come_by_name(self):
        def gemm(b, a, trans_a, *, alpha, beta, c):
            return alpha * ((a.T if trans_a else a) @ b) + (0 if c is None else beta * c)

        self.assertEqual(set(self.check(gemm=gemm)[1].values()), {"passed"})

    def test_a_wrong_function_is_false_and_says_why(self):
        results, _ = self.check(gemm=lambda a, b: a[:, :-1] @ b[:-1])
        self.assertFalse(results)
        self.assertEqual(len(results.failed), 2)
        self.assertIn("last term dropped", repr(results))

    def test_an_exception_is_an_error_and_nothing_supported_is_false(self):
        def declines(a, b):
            raise onegpu.Unsupported("not today")

        results, _ = self.check(gemm=lambda a, b: 1 / 0)
        self.assertFalse(results)
        self.assertIn("ZeroDivisionError", results.failed[0].message)
        self.assertFalse(self.check(gemm=declines)[0])

    def test_options_are_flags(self):
        self.assertEqual(
            self.check(gemm=np.matmul, select="plain", trans_b=True)[1], {"plain": "passed"}
        )
        with self.assertRaisesRegex(RuntimeError, "f99"):
            self.check(gemm=np.matmul, dtype="f99")

    @unittest.skipUnless(HAS_TORCH, "PyTorch is not installed")
    def test_a_function_that_mentions_pytorch_gets_tensors(self):
        import torch

        for function in (torch.mm, lambda a, b: torch.mm(a, b)):
            results, _ = self.check(gemm=function)
            self.assertEqual(len(results.passed), 2, results)


class Serve(ToolTest):
    def results(self, command, *arguments):
        backend = ("--alone", "--iterations", 1, "--backend", f"{sys.executable} -B {command}")
        return self.report("run", *arguments, *backend, env={"PYTHONPATH": str(ROOT / "python")})[
            "results"
        ]

    def expect_all_to_pass(self, command):
        self.write("more.yaml", BEYOND_EDGES)
        for result in self.results(command, "edges", "more.yaml", "--mode", "fast"):
            # Block types are declined, and nothing else is.
            if "cannot read" not in result["message"]:
                self.assertEqual(result["status"], "passed", f"{result['id']}: {result['message']}")
                self.assertGreater(result["timing"]["median_us"], 0)

    def test_numpy(self):
        self.expect_all_to_pass("-m onegpu.numpy")

    @unittest.skipUnless(HAS_TORCH, "PyTorch is not installed")
    def test_pytorch(self):
        self.expect_all_to_pass("-m onegpu.torch --device cpu")

    def test_printing_does_no_harm_and_deterministic_mode_is_declined(self):
        self.write("s.yaml", SUITE)
        self.write(
            "noisy.py", "import onegpu\nonegpu.serve(gemm=lambda a, b: print('hi') or a @ b)"
        )
        results = self.results("noisy.py", "s.yaml", "--select", "plain")
        self.assertEqual([result["status"] for result in results], ["passed", "unsupported"])


class Installing(ToolTest):
    def test_pip_installs_it_from_a_checkout(self):
        shutil.copytree(ROOT / "python", self.folder / "checkout/python")
        shutil.copy(ROOT / "pyproject.toml", self.folder / "checkout")
        offline = ("--no-index", "--no-deps", "--no-build-isolation")
        self.command(
            sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./checkout"
        )
        self.assertTrue((self.folder / "site/onegpu/py.typed").exists())
        script = "import numpy, onegpu\n"
        script += "assert onegpu.check(gemm=numpy.matmul, select='one-term', dtype='f32')"
        self.command(sys.executable, "-c", script, env={"PYTHONPATH": "site"})
