"""Routed experts through the program: files, shaders, back ends and the diagnosis."""

import importlib.util
import os
import sys
import tempfile
import unittest
from unittest import mock

import numpy as np
from harness import BENCH, ROOT, ToolTest

sys.path.insert(0, str(ROOT / "python"))
os.environ["ONEGPU_BENCH"] = str(BENCH)
import onegpu

SIZES = {"m": 24, "n": 20, "k": 32, "experts": 6, "experts_used": 2}
GEMM = ("gemm", *(f"--{key.replace('_', '-')}={size}" for key, size in SIZES.items()))
SUITE = """
defaults: {m: 9, n: 16, k: 24, experts: 4, experts_used: 2, iterations: 1}
cases:
  - {name: up, trans_b: [false, true], ldb: 32}
  - {name: down, a_per_expert: true, bias: true, alpha: 2, beta: 0.5, activation: silu}
  - {name: halves, dtype: bf16, dtype_c: [f32, bf16], trans_b: true}
  - {name: integers, dtype: s8, scales: true, a_per_expert: [false, true]}
  - {name: one, m: 1, experts: 1, experts_used: 1}
"""


def routed(a, b, ids):
    return np.einsum("tk,tukn->tun", a, b[ids])


def ranks(ids):
    """Of each slot, among those of its expert."""
    same = ids.reshape(-1, 1) == ids.reshape(-1)
    return np.tril(same, -1).sum(axis=1).reshape(ids.shape)


class Files(ToolTest):
    def test_the_output_is_numpys_for_ids_of_any_integer_type(self):
        random = np.random.default_rng(1)
        tensors = {
            "a": random.integers(-3, 4, (24, 32)).astype("f4"),
            "b": random.integers(-3, 4, (6, 32, 20)).astype("f4"),
            "ids": random.integers(0, 6, (24, 2), dtype=np.int64),
        }
        for name, array in tensors.items():
            np.save(self.folder / name, array)
        inputs = [f"--input={name}={name}.npy" for name in tensors]
        self.bench(*GEMM, *inputs, "--iterations", 1, "--save", "c.npy")
        np.testing.assert_array_equal(np.load(self.folder / "c.npy"), routed(**tensors))

    def test_a_bad_id_is_refused_with_its_place(self):
        for bad in (6, -1):
            ids = np.zeros((24, 2), np.int32)
            ids[3, 1] = bad
            np.save(self.folder / "ids", ids)
            done = self.bench(*GEMM, "--input", "ids=ids.npy", code=2)
            self.assertIn(f"ids[3, 1] is {bad}, but the experts count from 0 to 5", done.stderr)

    def test_ids_need_experts(self):
        np.save(self.folder / "ids", np.zeros((2, 1), np.int32))
        done = self.bench("gemm", "--square", 2, "--input", "ids=ids.npy", code=2)
        self.assertIn("no ids unless --experts is set", done.stderr)


class Guests(ToolTest):
    def expect_all_to_pass(self, *arguments):
        results = self.report(*arguments, "--alone")["results"]
        self.assertEqual({result["status"] for result in results}, {"passed"}, results)
        return results

    def back_end(self, module):
        self.write("suite.yaml", SUITE)
        program = f"env PYTHONPATH={ROOT / 'python'} {sys.executable} -B -m {module}"
        return self.expect_all_to_pass("run", "suite.yaml", "--backend", program)

    def test_a_shader_follows_the_convention_or_its_manifest(self):
        source = ROOT / "examples/shaders/experts.comp"
        manifest = self.write(
            "routed.yaml",
            f"requires: [experts > 0]\npasses: [{{source: {source}, buffers: [a, b, c, bias, ids],"
            " groups: [ceil(n / 64), experts_used, m]}]",
        )
        for shader in (source, manifest):
            more = ("--bias", "--a-per-expert=false,true", "--iterations", 1)
            self.expect_all_to_pass(*GEMM, *more, "--shader", shader)

    def test_numpy(self):
        self.back_end("onegpu.numpy")

    @unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
    def test_pytorch(self):
        self.back_end("onegpu.torch")


class Diagnosis(ToolTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.object(tempfile, "tempdir", str(self.folder)))

    def expect_fault(self, function, text, **more):
        (failure,) = onegpu.check(gemm=function, **SIZES, **more).failed
        self.assertIn(text, failure.message)
        return failure.message

    def test_a_right_function_passes_and_one_without_ids_is_not_asked(self):
        self.assertTrue(onegpu.check(gemm=routed, **SIZES))
        (result,) = onegpu.check(gemm=lambda a, b: a @ b, **SIZES).unsupported
        self.assertIn("no parameter 'ids'", result.message)

    def test_a_capacity_that_suits_balanced_rows_fails_on_another_routing(self):
        def capped(a, b, ids):
            return routed(a, b, ids) * (ranks(ids) < 16)[..., None]

        message = self.expect_fault(capped, "beyond capacity: no expert computed more than 16")
        self.assertIn("on other routings", message)

    def test_the_wrong_expert(self):
        def first_only(a, b, ids):
            return routed(a, b, ids[:, [0, 0]])

        self.expect_fault(first_only, "wrong expert: 24 of the 48 rows went to another expert")

    def test_a_lost_row(self):
        def without_last(a, b, ids):
            c = routed(a, b, ids)
            c[-1, -1] = 0
            return c

        self.expect_fault(without_last, "no product reached 1 of the 48 rows, the first c[23, 1]")

    def test_an_expert_twice_in_a_token(self):
        def first_of_each(a, b, ids):
            c = routed(a, b, ids)
            c[ids[:, 0] == ids[:, 1], 1] = 0
            return c

        self.expect_fault(first_of_each, "repeated expert")

    def test_one_bias_for_all_experts(self):
        def shared(a, b, ids, bias):
            return routed(a, b, ids) + bias[0]

        self.expect_fault(shared, "shared bias", bias=True)

    def test_another_fault_is_not_blamed_on_the_routing(self):
        def short(a, b, ids):
            return routed(a[:, :-1], b[:, :-1], ids)

        self.expect_fault(short, "each sum lacks its last term")
