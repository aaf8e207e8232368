"""onegpu-ggml on the ggml that it was built for, and the manifests for ggml's shaders."""

import json
import os
import unittest

from harness import BUILD, ROOT, ToolTest

GGML = BUILD / "onegpu-ggml"
# ggml leaves a software driver out unless it is named.
ON_LAVAPIPE = {"GGML_VK_VISIBLE_DEVICES": "0"}
MANIFESTS = ROOT / "examples/ggml"
QUICK = ("--alone", "--iterations", 1)

IMAGES = {"op": "conv", "batch": 2, "in_channels": 4, "out_channels": 4, "height": 7, "width": 6}
IMAGES |= {"kernel_h": 3, "kernel_w": 2, "narrow_to": "f16"}
PRODUCT = {"op": "gemm", "m": 3, "n": 10, "k": 64, "narrow_to": "f16"}
ROUTED = PRODUCT | {"experts": 5, "experts_used": 2, "trans_b": True}
HEADS = {"op": "attention", "batch": 2, "heads": 4, "kv_heads": 2, "queries": 3, "keys": 9}
HEADS |= {"head_dim": 32}


@unittest.skipUnless(GGML.exists(), "ggml was not found")
class BackEnd(ToolTest):
    def results(self, cases, *flags, device="CPU", code=0):
        suite = self.write("suite.json", {"cases": cases})
        backend = ("--backend", f"{GGML} --threads 1 --device {device}")
        return self.report("run", suite, *backend, *flags, code=code, env=ON_LAVAPIPE)["results"]

    def assert_all_pass(self, cases, **options):
        results = self.results(cases, *QUICK, **options)
        self.assertEqual([r["status"] for r in results], ["passed"] * len(cases))

    def test_products_in_every_layout_and_with_every_step(self):
        changes = [
            *(
                {"trans_a": a, "trans_b": b, "batch": 2}
                for a in (False, True)
                for b in (False, True)
            ),
            {"trans_b": True, "batch": 3, "lda": 70, "ldb": 72, "stride_b": 0},
            {"trans_b": True, "batch": 3, "stride_a": 0},
            {"trans_b": True, "batch": 2, "lda": 128, "stride_a": 64},
            {"trans_b": True, "dtype": "f16", "dtype_c": "f16"},
            {"trans_b": True, "dtype": "bf16", "narrow_to": "none"},
            {"alpha": 0.5, "beta": -2, "bias": True, "activation": "leaky-relu:0.25"},
            {"activation": "hard-sigmoid"},
            {"activation": "clip:-1:2"},
        ]
        self.assert_all_pass([PRODUCT | change for change in changes])

    def test_experts(self):
        changes = [{}, {"a_per_expert": True, "bias": True}, {"dtype_b": "q8_0", "narrow_to": "q8"}]
        self.assert_all_pass([ROUTED | change for change in changes])

    def test_attention(self):
        changes = [
            {"causal": True, "capacity": 12, "layout": "bshd", "value_dim": 64},
            {"causal": True, "capacity": 512, "layout": "bshd"},  # ggml gets 256 keys.
            {"window": 4, "capacity": 256},
            {"window": 4, "sinks": True, "softcap": 30, "dtype_o": "f16"},
            {"mask": True, "dtype_mask": "f16", "alibi": 8, "causal": True},
        ]
        self.assert_all_pass([HEADS | change for change in changes])

    def test_convolutions(self):
        changes = [
            {"stride_h": 2, "dilation_w": 2, "pad_top": 1, "pad_bottom": 1, "out_channels": 3},
            {"groups": 4, "bias": True, "residual": True, "activation": "relu"},
            {"transposed": True, "batch": 1, "stride": 2, "out_channels": 3, "dtype_w": "f16"},
            {"groups": 4, "layout": "nhwc", "bias": True, "stride_w": 2},
            {"transposed": True, "batch": 1, "height": 1, "kernel_h": 1, "stride_w": 3},
            {"depth": 5, "kernel_d": 2, "stride_d": 2, "out_channels": 3, "bias": True},
        ]
        self.assert_all_pass([IMAGES | change for change in changes])

    def test_8_bit_activations_pass_only_where_they_are_permitted(self):
        types = ("q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "iq4_nl", "mxfp4")
        self.assert_all_pass([PRODUCT | {"dtype_b": type, "narrow_to": "q8"} for type in types])
        (result,) = self.results([PRODUCT | {"dtype_b": "q4_0"}], *QUICK, code=1)
        self.assertIn("--narrow-to q8", result["message"])

    def test_its_time_stands_beside_ours_on_vulkan(self):
        case = PRODUCT | {"dtype_b": "q4_k", "k": 256}
        # With an empty cache, lavapipe can take over a minute to compile ggml's shaders.
        ours, theirs = self.results([case], "--iterations", 3, "--timeout", 240, device="Vulkan0")
        self.assertEqual((ours["status"], theirs["status"]), ("passed", "passed"))
        self.assertRegex(theirs["variant"], r"^Vulkan0 of ggml \d")
        self.assertEqual(len(theirs["timing"]["samples_us"]), 3)

    def test_a_cold_time_rotates_through_copies(self):
        case = PRODUCT | {"m": 1, "n": 2048, "k": 2048, "trans_b": True, "cache": "cold"}
        (result,) = self.results([case], *QUICK)
        timing = result["timing"]
        self.assertEqual((result["status"], timing["cache"]), ("passed", "cold"))
        self.assertEqual(timing["cold_method"], "rotation")
        self.assertGreaterEqual(timing["calls_per_sample"] * 4 * 2048 * 2048, 256 << 20)

    def test_what_ggml_lacks_is_declined_with_the_reason(self):
        cases = [PRODUCT, IMAGES | {"groups": 2}, IMAGES | {"pad_top": 1}]
        cases += [
            PRODUCT | {"narrow_to": "none"} | more
            for more in ({"dtype": "s8"}, {"mode": "deterministic"})
        ]
        reasons = ("^$", "groups", "both sides", "no type s8", "deterministic")
        for result, reason in zip(self.results(cases, *QUICK), reasons, strict=True):
            self.assertRegex(result["message"], reason)

    def test_a_wrong_device_is_refused_with_the_list(self):
        self.assertIn("CPU: ", self.command(GGML, "--device", "Abacus", code=2).stderr)

    def test_a_line_that_is_no_job_costs_only_itself(self):
        lines = self.command(GGML, "--device", "CPU", stdin="{\n{}\n").stdout.splitlines()
        self.assertEqual([json.loads(line)["status"] for line in lines], ["error", "error"])


class Manifests(ToolTest):
    def run_on(self, manifest, *flags, **options):
        shader = ("--shader", MANIFESTS / manifest)
        return self.bench("gemm", "--n", 64, "--k", 256, *shader, *flags, *QUICK, **options)

    def test_each_asks_for_the_folder_of_ggmls_shaders(self):
        for manifest in MANIFESTS.iterdir():
            error = self.run_on(manifest, "--m", 1, env={"GGML_SHADERS": ""}, code=2).stderr
            self.assertIn("set the environment variable GGML_SHADERS", error)

    def test_the_weights_type_chooses_the_file_and_the_macro(self):
        stand_in = (
            "#version 450\n#ifdef DATA_A_{0}\n#error {0} was chosen\n#endif\nvoid main() {{}}"
        )
        for dtype, file in (("Q4_K", "mul_mat_vec_q4_k.comp"), ("Q8_0", "mul_mat_vec.comp")):
            self.write(f"shaders/{file}", stand_in.format(dtype))
            flags = ("--m", 1, "--dtype-b", dtype.lower())
            done = self.run_on("mul_mat_vec.yaml", *flags, env={"GGML_SHADERS": "shaders"}, code=3)
            self.assertIn(f"{dtype} was chosen", done.stdout)

    @unittest.skipUnless(os.environ.get("GGML_SHADERS"), "GGML_SHADERS is not set")
    def test_ggmls_own_shaders_pass(self):
        lavapipe = ("--define", "SUBGROUP=8", "--define", "MATRIX=8")
        for manifest, *flags in (
            ("mul_mat_vec.yaml", "--m", 3),
            ("mul_mat_vecq.yaml", "--m", 3, "--narrow-to", "q8"),
            ("mul_mm.yaml", "--m", 64, "--narrow-to", "f16"),
            ("mul_mm_coopmat.yaml", "--m", 64, "--narrow-to", "f16", *lavapipe),
        ):
            self.assertIn("1 passed", self.run_on(manifest, *flags, "--dtype-b", "q8_0").stdout)
