"""Block-quantised weights: their decoding against ggml's own, and the faults that must show."""

import sys
import unittest

import numpy as np
from candidates import ONLY_THE_SHADER, TYPES_SHADER, CandidateTest, flags, with_bits
from harness import ROOT

TOOLCHAIN = (ROOT / ".toolchain").resolve()
sys.path += [
    str(p.parents[1]) for p in TOOLCHAIN.parent.glob(f"{TOOLCHAIN.name}-gguf/**/quants.py")
]
try:
    import gguf
except ImportError:
    gguf = None

needs_gguf = unittest.skipUnless(gguf, "scripts/test installs gguf where there is a conda client")
# The weights and the bytes of a block. conda-forge's gguf is older than the other four types, which
# only tests/ops/block_decoders_test.cpp holds to ggml.
IN_GGUF = {
    name: (weights, size)
    for weights, sizes in {
        32: {"q4_0": 18, "q4_1": 20, "q5_0": 22, "q5_1": 24, "q8_0": 34, "iq4_nl": 18},
        256: {"q2_k": 84, "q3_k": 110, "q4_k": 144, "q5_k": 176, "q6_k": 210, "iq4_xs": 136}
        | {"iq3_s": 110, "iq3_xxs": 98, "iq2_s": 82, "iq2_xs": 74, "iq2_xxs": 66}
        | {"iq1_s": 50, "iq1_m": 56, "tq1_0": 54, "tq2_0": 66},
    }.items()
    for name, size in sizes.items()
}
BLOCKS = IN_GGUF | {"mxfp4": (32, 17), "nvfp4": (64, 36), "q1_0": (128, 18), "q2_0": (64, 18)}


def row_bytes(name, k):
    weights, size = BLOCKS[name]
    return k // weights * size


def decoded(name, stored):
    with np.errstate(all="ignore"):
        return gguf.dequantize(stored, gguf.GGMLQuantizationType[name.upper()])


def in_8_bits(a):
    blocks = a.astype("f4").reshape(-1, 32)
    step = abs(blocks).max(axis=1, keepdims=True) / np.float32(127)
    return (np.round(blocks / step) * step).reshape(a.shape)


@needs_gguf
class AgainstGgml(CandidateTest):
    def generated(self, problem):
        """The inputs that the program makes for the problem."""
        m, n = (int(word[4:]) for word in problem[1:3])
        self.judged([*problem, "--save-inputs=data", "--verify=off"], np.zeros((m, n)))
        return (np.load(self.folder / "data" / name) for name in ["a.npy", "b.npy"])

    def test_random_bytes_of_every_type_decode_to_the_same_bits(self):
        for name in IN_GGUF:
            with self.subTest(name):
                stored = np.random.default_rng(1).integers(0, 256, (48, row_bytes(name, 512)), "u1")
                stored = stored[np.isfinite(decoded(name, stored)).all(axis=1)]
                self.assertGreater(len(stored), 8)
                sizes = flags(m=512, n=len(stored), k=512, dtype_b=name, mode="deterministic")
                problem = ["gemm", *sizes, *self.inputs(a=np.eye(512, dtype="f4"), b=stored)]
                self.judged(problem, decoded(name, stored).T + 0)

    def test_generated_weights_use_every_bit_and_are_counted_as_stored(self):
        for name, (_, size) in BLOCKS.items():
            with self.subTest(name):
                problem = ["gemm", *flags(m=1, n=64, k=1024, dtype_b=name)]
                _, stored = self.generated(problem)
                self.assertEqual((stored.dtype, stored.shape), ("u1", (64, row_bytes(name, 1024))))
                self.assertEqual(
                    self.planned(*problem)[0]["bytes"], 4 * 1024 + stored.size + 4 * 64
                )
                # Only the top bits of the scales' exponents may stand still.
                bits = np.unpackbits(stored.reshape(-1, size), axis=1)
                still = (bits.min(axis=0) == bits.max(axis=0)).sum()
                self.assertLessEqual(still, 4 * 3 if name == "nvfp4" else 8)
                if name in IN_GGUF:
                    self.assertTrue(0.05 < decoded(name, stored).std() < 1)

    def test_planted_faults_in_a_candidate_are_named(self):
        for dtype in ["f32", "f16", "bf16"]:
            problem = ["gemm", *flags(m=8, n=64, k=1024, dtype=dtype, dtype_b="q4_k")]
            a, stored = self.generated(problem)
            a = a.astype("f4")

            def product(change, a=a, stored=stored):
                blocks = stored.reshape(64, 4, 144).copy()
                change(blocks)
                return a @ decoded("q4_k", blocks.reshape(64, -1)).T

            def swap_nibbles(blocks):
                blocks[..., 16:] = blocks[..., 16:] << 4 | blocks[..., 16:] >> 4

            def take_next_scale(blocks):
                blocks[..., :2] = np.roll(blocks[..., :2], -1, axis=1)

            def forget_minimum(blocks):
                blocks[..., 2:4] = 0

            weights = decoded("q4_k", stored)
            self.judged(problem, a @ weights.T)
            for bits, allowed in [(11, dtype != "f32"), (8, dtype == "bf16")]:
                self.judged(problem, a @ with_bits(weights, bits).T, code=0 if allowed else 1)
            for pattern, output in [
                ("nibbles-swapped", product(swap_nibbles)),
                ("neighbours-scale", product(take_next_scale)),
                ("minimum-missing", product(forget_minimum)),
                ("term-dropped", (a * (np.arange(1024) != 700)) @ weights.T),
                ("activations-in-8-bits", in_8_bits(a) @ weights.T),
            ]:
                with self.subTest(dtype=dtype, pattern=pattern):
                    self.assertEqual(self.patterns(problem, output), [pattern])


class Blocks(CandidateTest):
    def test_sizes_that_are_no_whole_blocks_are_refused_with_the_block_size(self):
        gemm = ["gemm", *flags(m=1, n=2, dtype_b="q4_k")]
        self.assertIn("256 weights", self.refusal(*gemm, "--k=288"))
        for wrong in [np.zeros((2, 143), "u1"), np.zeros((2, 256), "f4"), np.zeros((2, 144), "f4")]:
            message = self.refusal(*gemm, "--k=256", *self.inputs(b=wrong))
            self.assertIn("256 weights in 144 bytes", message)

    def test_the_example_shader_is_right(self):
        layout = flags(m=3, n=9, k=96, batch=2, stride_b=0, ldb=128, offset_b=32, activation="relu")
        types = flags(dtype="f32,bf16", dtype_b="q4_0,q4_1", mode="fast,deterministic")
        results = self.report("gemm", *layout, *types, "--shader", TYPES_SHADER, *ONLY_THE_SHADER)
        self.assertEqual([result["status"] for result in results["results"]], ["passed"] * 8)

    def test_planted_faults_in_a_shader_are_named(self):
        activation = "widen(a[first_a + k * step_a])"
        rounded = """float peak = 0;
            for (uint j = k / 32 * 32; j < k / 32 * 32 + 32; ++j)
              peak = max(peak, abs(widen(a[first_a + j])));
            if (peak > 0) sum += round(ACTIVATION * 127 / peak) * (peak / 127)"""
        source = TYPES_SHADER.read_text()
        for pattern, right, wrong in [
            ("nibbles-swapped", "(i / 16 * 4)", "(4 - i / 16 * 4)"),
            (
                "neighbours-scale",
                "scale = half_at(20 * block)",
                "scale = half_at(20 * (block ^ 1))",
            ),
            ("minimum-missing", " + minimum", ""),
            ("term-dropped", "sum += ", "if (k != 777) sum += "),
            (
                "activations-in-8-bits",
                f"sum += {activation}",
                rounded.replace("ACTIVATION", activation),
            ),
        ]:
            self.assertIn(right, source)
            shader = self.write("wrong.comp", source.replace(right, wrong))
            problem = flags(m=4, n=32, k=1024, dtype="f32,f16,bf16", dtype_b="q4_1", shader=shader)
            for result in self.report("gemm", *problem, *ONLY_THE_SHADER, code=1)["results"]:
                with self.subTest(result["id"], pattern=pattern):
                    self.assertEqual(
                        result["verification"]["patterns"], [pattern], result["message"]
                    )

    def test_the_llama_suite_has_the_weights_of_its_file(self):
        results = self.planned("run", "llama3-8b-q4-k-m", "--select=tag:decode")
        weights = {"q4_k": 0, "q6_k": 0}
        for result in (result for result in results if result["op"] == "gemm"):
            problem = result["problem"]
            weights[problem["dtype_b"]] += result["count"] * problem["n"] * problem["k"]
        embedding, norms = 128256 * 4096, 65 * 4096
        self.assertEqual(sum(weights.values()) + embedding + norms, 8_030_261_248)
        stored = (weights["q4_k"] + embedding) // 256 * 144 + weights["q6_k"] // 256 * 210
        self.assertAlmostEqual(stored / 1e9, 4.91, places=2)
