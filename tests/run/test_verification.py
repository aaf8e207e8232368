"""The verifier as users meet it: the program, with NumPy on the other side of its files."""

import json
import os
import unittest
from pathlib import Path

import numpy as np
from harness import ROOT, ToolTest

DATA = os.environ.get("ONEGPU_DATA_DIR")


def flags(**fields):
    return [f"--{key.replace('_', '-')}={value}" for key, value in fields.items()]


def gemm_of(case, tensors):
    m, n = case["expected"]["shape"]
    inputs = {"a": tensors["A"], "b": tensors["B"]}
    if "C" in tensors:
        inputs["c"] = np.broadcast_to(tensors["C"], (m, n))
    words = flags(m=m, n=n, k=tensors["A"].size // m, alpha=case["alpha"])
    words += flags(beta=case["beta"] if "C" in tensors else 0)
    return words + ["--trans-a"] * case["transA"] + ["--trans-b"] * case["transB"], inputs


def conv_of(case, tensors):
    inputs = {"x": tensors["X"], "w": tensors["W"]}
    fields = dict(zip(["batch", "in_channels", "height", "width"], tensors["X"].shape, strict=True))
    fields |= {"out_channels": len(tensors["W"]), "groups": case["group"]}
    for ours, theirs in [
        ("kernel", "kernel_shape"),
        ("stride", "strides"),
        ("dilation", "dilations"),
    ]:
        fields[f"{ours}_h"], fields[f"{ours}_w"] = case[theirs]
    if case["auto_pad"] == "NOTSET":
        fields |= zip(["pad_top", "pad_left", "pad_bottom", "pad_right"], case["pads"], strict=True)
    else:
        fields["auto_pad"] = case["auto_pad"].lower().replace("_", "-")
    if "B" in tensors:
        inputs["bias"] = tensors["B"]
    return flags(**fields) + ["--bias"] * ("B" in tensors), inputs


class Verification(ToolTest):
    def inputs(self, **arrays):
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)
        return [f"--input={name}={name}.npy" for name in arrays]

    def output(self, *arguments):
        self.bench(*arguments, "--iterations=1", "--save=out.npy")
        return np.load(self.folder / "out.npy")

    @unittest.skipUnless(DATA, "ONEGPU_DATA_DIR names no folder with known_answers.json")
    def test_known_answers_of_other_projects(self):
        cases = json.loads((Path(DATA) / "known_answers.json").read_text())
        self.assertTrue(cases)
        for case in cases:
            tensors = {k: np.reshape(t["data"], t["shape"]) for k, t in case["inputs"].items()}
            words, inputs = (gemm_of if case["op"] == "gemm" else conv_of)(case, tensors)
            expected = np.reshape(case["expected"]["data"], case["expected"]["shape"])
            for mode in ["fast", "deterministic"]:
                with self.subTest(name=case["name"], mode=mode):
                    got = self.output(case["op"], *words, *self.inputs(**inputs), "--mode", mode)
                    self.assertEqual(got.shape, expected.shape)
                    np.testing.assert_allclose(got, expected, rtol=1e-5, atol=1e-6)

    def test_arrays_load_as_numpy_writes_them(self):
        a, b = np.arange(6).reshape(2, 3), np.arange(12).reshape(3, 4)
        problem = ["gemm", *flags(m=2, n=4, k=3)]
        for first, second in [("f2", "f8"), (">f4", "i8"), ("u1", ">i2")]:
            given = self.inputs(a=a.astype(first), b=np.asfortranarray(b.astype(second)))
            np.testing.assert_array_equal(self.output(*problem, *given), a @ b)
        for foreign in [
            a.astype("c8"),
            a.astype("U2"),
            a.astype(object),
            np.zeros((2, 3), "f4,f4"),
        ]:
            self.assertIn("a.npy", self.bench(*problem, *self.inputs(a=foreign), code=2).stderr)

    def test_c_broadcasts_as_in_onnxs_gemm_but_a_candidate_does_not(self):
        problem = ["gemm", *flags(m=2, n=2, k=1, beta=2), *self.inputs(a=[[1], [2]], b=[[3, 4]])]
        for c, expected in [([5, 6], [[13, 16], [16, 20]]), ([[5], [6]], [[13, 14], [18, 20]])]:
            np.testing.assert_array_equal(self.output(*problem, *self.inputs(c=c)), expected)
        self.assertIn("its shape is", self.bench(*problem, "--candidate=c.npy", code=2).stderr)

    def test_the_bits_of_16_bit_floats_are_not_taken_for_numbers(self):
        bits = (np.float32([[1.1]]).view("u4") >> 16).astype("u2")
        problem = ["gemm", *flags(m=1, n=1, k=1, dtype="bf16"), *self.inputs(a=bits)]
        self.assertIn("look like the bits", self.bench(*problem, code=2).stderr)

    def test_wide_inputs_are_narrowed_once_to_nearest_even(self):
        a = np.array([[1 + 2**-11], [1 + 3 * 2**-11], [1 + 2**-11 + 2**-40]])
        got = self.output("gemm", *flags(m=3, n=1, k=1, dtype="f16"), *self.inputs(a=a, b=[[1]]))
        np.testing.assert_array_equal(got, [[1], [1 + 2**-9], [1 + 2**-10]])

    def test_a_candidate_is_checked_without_a_device(self):
        problem = ["gemm", *flags(m=40, n=50, k=4096)]
        self.bench(*problem, "--save-inputs=data", "--iterations=1")
        a, b = (np.load(self.folder / "data" / name) for name in ["a.npy", "b.npy"])

        def judged(c, code):
            np.save(self.folder / "c.npy", c)
            no_driver = {"VK_ICD_FILENAMES": str(self.folder / "none.json")}
            return self.report(*problem, "--candidate=c.npy", code=code, env=no_driver)["results"][
                0
            ]

        self.assertLess(judged(a @ b, 0)["verification"]["detectable_error"], 0.025)
        for wrong, pattern in [
            (a[:, :-1] @ b[:-1], "last-term-dropped"),
            (a.astype("f2").astype("f4") @ b.astype("f2").astype("f4"), "precision-lost"),
            ((a @ b).T.reshape(40, 50), "output-transposed"),
        ]:
            self.assertEqual(judged(wrong, 1)["verification"]["patterns"], [pattern])

    def test_a_broken_shader_exits_1_and_its_command_fails_again(self):
        source = (ROOT / "examples/shaders/gemm.comp").read_text()
        self.write("broken.comp", source.replace("row >= p.m", "row + 1 >= p.m"))
        results = self.report("gemm", *flags(m=9, n=9, k=9, shader="broken.comp"), code=1)[
            "results"
        ]
        self.assertEqual(sorted(result["status"] for result in results), ["failed", "passed"])
        (failed,) = (result for result in results if result["status"] == "failed")
        self.assertIn(
            "c[8, 0]: expected", self.bench(*failed["command"].split()[1:], code=1).stdout
        )

    def test_the_regressions_pass_but_for_the_large_ones(self):
        suite = ROOT / "suites/regressions.yaml"
        planned = self.report("run", suite, "--dry-run")["results"]
        tags = {tag for result in planned for tag in result["tags"] if not tag.endswith("-large")}
        selection = [f"--select=tag:{tag}" for tag in tags]
        results = self.report("run", suite, *selection, "--iterations=1")["results"]
        self.assertGreater(len(results), 300)
        self.assertEqual({result["status"] for result in results}, {"passed"})
