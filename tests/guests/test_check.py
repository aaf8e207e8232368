"""onegpu.check"""

import functools
import importlib.util
import itertools
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from unittest import mock

import numpy as np
from harness import BENCH, ROOT, ToolTest

sys.path.insert(0, str(ROOT / "python"))
os.environ["ONEGPU_BENCH"] = str(BENCH)
import onegpu

HAS_TORCH = importlib.util.find_spec("torch") is not None
SIZES = {"m": 8, "n": 12, "k": 64}
PADDED = SIZES | {"lda": 67, "ldb": 13, "ldc": 15, "offset_a": 2, "offset_b": 1, "offset_c": 4}
SUITE = """
defaults: {m: 5, n: 7, k: 9, mode: [fast, deterministic]}
cases:
  - {name: plain}
  - {name: turned, trans_a: true, trans_b: true}
  - {name: scaled, alpha: 2, beta: 0.5}
  - {name: image, op: filter, width: 4, height: 4}
"""


def matrix(buffer, rows, columns, ld, offset):
    return buffer.reshape(-1)[offset + ld * np.arange(rows)[:, None] + np.arange(columns)]


class CheckTest(ToolTest):
    def setUp(self):
        """Failures leave their outputs in a temporary folder."""
        super().setUp()
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        patch = mock.patch.object(tempfile, "tempdir", str(self.temporary))
        patch.start()
        self.addCleanup(patch.stop)

    def expect_pass(self, function, **problem):
        results = onegpu.check(gemm=function, **(problem or SIZES))
        self.assertTrue(results, results)
        self.assertEqual(len(results.passed), len(results), results.unsupported)
        return results

    def expect_failure(self, function, text, **problem):
        results = onegpu.check(gemm=function, **(problem or SIZES))
        self.assertFalse(results)
        self.assertIn(text, results.failed[0].message)
        return results.failed[0]


class Parameters(CheckTest):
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

        class Product(torch.nn.Module):
            def forward(self, x, w):
                return x.mm(w)

        for function in (torch.mm, lambda a, b: torch.mm(a, b), Product(), Product().forward):
            results, _ = self.check(gemm=function)
            self.assertEqual(len(results.passed), 2, results)

    def test_any_callable_has_its_parameters_read(self):
        class Layer:
            def gemm(self, b, a, alpha):
                return alpha * (a @ b)

            __call__ = gemm

        for function in (
            Layer(),
            Layer().gemm,
            functools.partial(Layer.gemm, None),
            lambda x, w, alpha: alpha * (x @ w),
        ):
            with self.subTest(function):
                self.expect_pass(function, **SIZES, alpha=2)

    def test_leading_dimensions_and_offsets_are_true_of_the_buffers(self):
        def product(a, b, m, n, k, lda, ldb, offset_a, offset_b):
            return matrix(a, m, k, lda, offset_a) @ matrix(b, k, n, ldb, offset_b)

        def in_place(a, b, c, beta, m, n, k, lda, ldb, ldc, offset_a, offset_b, offset_c):
            rows = c.reshape(-1)[offset_c:].reshape(m, ldc)[:, :n]
            rows[:] = beta * rows + product(a, b, m, n, k, lda, ldb, offset_a, offset_b)
            return c

        def from_problem(a, b, problem):
            fields = ("m", "n", "k", "lda", "ldb", "offset_a", "offset_b")
            return product(a, b, *(problem[field] for field in fields))

        def forgets_lda(a, b, m, n, k, lda, ldb, offset_a, offset_b):
            return product(a, b, m, n, k, k, ldb, offset_a, offset_b)

        self.expect_pass(product, **PADDED)
        self.expect_pass(in_place, **PADDED, beta=0.5)
        self.expect_pass(from_problem, **PADDED)
        self.expect_pass(lambda a, b, lda: a @ b, **PADDED)
        self.expect_pass(forgets_lda)
        self.expect_failure(forgets_lda, "wrong", **PADDED)

    def test_a_batch_has_the_strides_that_the_function_names(self):
        def gemm(a, b, m, n, k, batch, stride_a):
            return np.stack([matrix(a, m, k, k, i * stride_a) for i in range(batch)]) @ b

        self.expect_pass(gemm, **SIZES, batch=3, stride_a=[0, 100, 512, 600])


class Verdicts(CheckTest):
    def test_problems_can_be_keywords(self):
        results = self.expect_pass(np.matmul, m=[3, 4], n=5, k=6)
        self.assertEqual([r.id for r in results], [f"gemm/m={m}/n=5/k=6/fast" for m in (3, 4)])
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_results_have_times_when_asked(self):
        def slow(a, b):
            time.sleep(0.002)
            return a @ b

        self.assertIsNone(self.expect_pass(slow).cases[0].time_us)
        for asking in ({"timed": True}, {"iterations": 2}):
            self.assertGreater(self.expect_pass(slow, **SIZES, **asking).cases[0].time_us, 2000)

    def test_every_function_must_pass_a_case(self):
        suite = self.write("s.yaml", "cases: [{m: 2, n: 2, k: 2}]")
        results = onegpu.check(gemm=np.matmul, conv=lambda x, w: x, suite=suite)
        self.assertFalse(results)
        self.assertIn("the function for conv passed no case", repr(results))

    def test_declining_is_false_unless_it_is_allowed(self):
        def gemm(a, b, m):
            if m == 3:
                raise onegpu.Unsupported("odd")
            return a @ b

        results = onegpu.check(gemm=gemm, m=[2, 3], n=2, k=2)
        self.assertFalse(results)
        self.assertRegex(repr(results), "(?s)may_decline.*odd")
        self.assertTrue(onegpu.check(gemm=gemm, m=[2, 3], n=2, k=2, may_decline=True))
        self.assertFalse(onegpu.check(gemm=gemm, m=3, n=2, k=2, may_decline=True))

    def test_damaged_inputs_fail(self):
        def gemm(a, b):
            c = a @ b
            b[-1, -1] += 1
            return c

        self.expect_failure(gemm, "it changed its input 'b'")

    def test_a_timeout_ends_a_function_that_hangs_or_crashes(self):
        if "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized():
            self.skipTest("this process has used CUDA, and cannot be forked")
        for stop, cause in [
            (lambda: time.sleep(600), "no answer in 3 s"),
            (lambda: sum(itertools.count()), "no answer in 3 s"),  # It never lets go of the GIL.
            (lambda: os._exit(1), "ended the process"),
        ]:

            def gemm(a, b, m, stop=stop):
                return stop() if m == 3 else a @ b

            results = onegpu.check(gemm=gemm, m=[2, 3, 4], n=2, k=2, timeout=3)
            self.assertEqual([r.status for r in results], ["passed", "error", "passed"], results)
            self.assertIn(cause, results.failed[0].message)

    def test_a_function_that_hangs_ends_with_a_killed_caller(self):
        program = """
import itertools, onegpu
def gemm(a, b):
    print("hanging", flush=True)
    sum(itertools.count())
onegpu.check(gemm=gemm, m=2, n=2, k=2, timeout=600)"""
        env = os.environ | {"PYTHONPATH": str(ROOT / "python"), "TMPDIR": str(self.folder)}
        command = [sys.executable, "-B", "-c", program]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as caller:
            self.assertEqual(caller.stdout.readline(), "hanging\n")
            caller.kill()
            caller.communicate(timeout=30)  # The function holds this pipe open while it lives.

    def test_a_default_timeout_of_sockets_does_not_apply(self):
        self.addCleanup(socket.setdefaulttimeout, None)
        socket.setdefaulttimeout(0.001)
        for how in ({}, {"timeout": 60}):
            results = onegpu.check(gemm=np.matmul, m=2, n=2, k=2, **how)
            self.assertTrue(results, results)

    def test_it_needs_no_fork_and_no_inherited_socket_as_on_windows(self):
        def gemm(a, b):
            if len(a) == 3:
                raise ValueError("three rows")
            return a @ b

        with mock.patch("onegpu._session.WINDOWS", True), mock.patch("os.fork", None):
            results = onegpu.check(gemm=gemm, m=[2, 3, 4], n=2, k=2, timeout=60)
        self.assertEqual([r.status for r in results], ["passed", "error", "passed"], results)

    def test_a_failures_command_works_afterwards(self):
        kept = {}
        for function, text in [
            (lambda a, b: a[:, :-1] @ b[:-1], "last term dropped"),
            (lambda a, b: kept.setdefault(id(a), (a, a @ b))[1], "wrong when timed"),
            (lambda a, b: (a @ b, a.fill(0))[0], "changed its input"),
        ]:
            failure = self.expect_failure(function, text)
            done = self.command("sh", "-c", failure.command, code=1, env={"VK_ICD_FILENAMES": "x"})
            self.assertIn(text, done.stdout)


class Types(CheckTest):
    def test_matmul_passes_the_usual_suite(self):
        results = onegpu.check(gemm=np.matmul)
        self.assertTrue(results, results)
        halves = [r for r in results.passed if r.report["problem"]["dtype_a"] == "f16"]
        self.assertGreater(len(halves), 20)
        self.assertEqual({r.report["problem"]["dtype_c"] for r in halves}, {"f16"})

    def test_it_is_the_16_bit_path_that_is_then_checked(self):
        def gemm(a, b):
            return a[:, 1:] @ b[1:] if a.dtype == np.float16 else a @ b

        self.expect_failure(gemm, "wrong", **SIZES, dtype="f16")

    def test_a_failure_names_the_field_that_would_allow_it(self):
        def tf32(x):
            return (x.view("u4") & 0xFFFFE000).view("f4")

        def half_sums(a, b):
            terms = (a.astype("f4")[:, :, None] * b).astype("f2")
            return functools.reduce(np.add, terms.swapaxes(0, 1)).astype("f4")

        for function, problem, field in [
            (np.matmul, {"dtype": "f16", "dtype_c": "f32"}, "dtype_c: f16"),
            (lambda a, b: (a @ b).astype("f2"), {}, "dtype_c: f16"),
            (lambda a, b: (a @ b).astype("f2"), {"dtype": "f16"}, "dtype_c: f16"),
            (lambda a, b: tf32(a) @ tf32(b), {}, "narrow_to: tf32"),
            (half_sums, {"dtype": "f16"}, "accumulate: f16"),
        ]:
            with self.subTest(field):
                self.expect_failure(function, f"it passes with {field}", **SIZES, **problem)

    def test_a_failure_that_no_field_allows_names_none(self):
        failure = self.expect_failure(lambda a, b: (a[:, 1:] @ b[1:]).astype("f2"), "wrong")
        self.assertNotIn("it passes with", failure.message)


def plain_attention(q, k, v):
    wide_q, wide_k, wide_v = (x.astype("f4") for x in (q, k, v))
    scores = wide_q @ wide_k.swapaxes(-1, -2) / np.float32(q.shape[-1] ** 0.5)
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return (weights @ wide_v / weights.sum(-1, keepdims=True)).astype(q.dtype)


class Attention(CheckTest):
    def check(self, function, **more):
        return onegpu.check(attention=function, heads=2, queries=3, keys=20, head_dim=8, **more)

    def test_a_plain_function_gets_the_live_keys_and_keeps_its_type(self):
        results = self.check(plain_attention, capacity=32, dtype=["f32", "f16"])
        self.assertEqual(len(results.passed), 2, results)
        self.assertIn("dtype_o='f16'", results.passed[1].message)

    def test_it_gets_no_problem_that_it_cannot_express(self):
        for field, value in [("causal", True), ("scale", 2), ("sinks", True), ("layout", "bshd")]:
            (case,) = self.check(plain_attention, **{field: value}).unsupported
            self.assertIn(f"no parameter '{field}'", case.message)

    def test_one_that_takes_the_keys_must_stop_at_them(self):
        results = self.check(lambda q, k, v, keys: plain_attention(q, k, v), capacity=32)
        self.assertIn("keys beyond length", results.failed[0].message)
