"""The ready back ends of the package onegpu, and its installation."""

import importlib.util
import sys
import unittest

from harness import ROOT, ToolTest

HAS_TORCH = importlib.util.find_spec("torch") is not None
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
  - &attention {{op: attention, batch: 2, heads: 6, kv_heads: 2, queries: 4, keys: 9, head_dim: 8}}
  - {{<<: *attention, queries: [1, 4, 9, 11], causal: true, dtype: bf16, dtype_o: bf16}}
  - {{<<: *attention, queries: [1, 4], window: 3, layout: bshd, capacity: 12, value_dim: 3}}
  - {{<<: *attention, mask: true, alibi: 8, causal: true, scale: 0.5, dtype_k: f16}}
  - {{<<: *attention, mask: true, softcap: 5, sinks: [false, true]}}
"""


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
        self.write("s.yaml", "cases: [{m: 5, n: 7, k: 9, mode: [fast, deterministic]}]")
        self.write(
            "noisy.py", "import onegpu\nonegpu.serve(gemm=lambda a, b: print('hi') or a @ b)"
        )
        results = self.results("noisy.py", "s.yaml")
        self.assertEqual([result["status"] for result in results], ["passed", "unsupported"])
