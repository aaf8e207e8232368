"""Convolutions in every layout and direction: others' answers, ids, refusals and diagnoses."""

import json
import os
import subprocess
import unittest
from pathlib import Path

import numpy as np
from candidates import ONLY_THE_SHADER, CandidateTest, flags
from harness import ROOT

HERE = Path(__file__).parent
SHADER = ROOT / "examples/shaders/conv_general.comp"
ONNX_PYTHON = Path(f"{(ROOT / '.toolchain').resolve()}-onnx/bin/python")
DIRECTIONS = {
    "forward": (["x", "w", "bias"], "y"),
    "backward-data": (["dy", "w"], "dx"),
    "backward-weights": (["x", "dy"], "dw"),
}
SMALL = flags(batch=2, in_channels=4, out_channels=6, height=7, width=8, kernel=3)


def channels_last(array):
    return np.moveaxis(array, 1, -1) if array.ndim > 1 else array


class KnownAnswers(CandidateTest):
    def judge_all(self, answers, mode):
        """Each answer is a candidate, in both layouts. Returns how many there were."""
        cases = []
        for number, problem in enumerate(json.loads(str(answers["problems"]))):
            for layout, arrange in [("nchw", np.asarray), ("nhwc", channels_last)]:
                files = {}
                for name in ["x", "w", "bias", "y", "dx", "dw", "dy"]:
                    if f"{number}-{name}" in answers:
                        files[name] = f"{number}-{layout}-{name}.npy"
                        np.save(self.folder / files[name], arrange(answers[f"{number}-{name}"]))
                for direction, (read, written) in DIRECTIONS.items():
                    if written not in files:
                        continue
                    case = problem | {"op": "conv", "layout": layout, "direction": direction}
                    case["input"] = {name: files[name] for name in read if name in files}
                    cases.append(case | {"candidate": files[written], "mode": mode})
        for cases_with_own_ids in self.apart(cases):
            suite = self.write("answers.json", json.dumps({"cases": cases_with_own_ids}))
            # A few gradients are zero everywhere, and agreeing with that verifies nothing.
            wanted = [
                "passed" if np.load(self.folder / case["candidate"]).any() else "unverified"
                for case in cases_with_own_ids
            ]
            report = self.report("run", suite, code=3 if "unverified" in wanted else 0)
            self.assertEqual([result["status"] for result in report["results"]], wanted)
        return len(cases)

    @staticmethod
    def apart(cases):
        """One run cannot hold the same problem twice with other files."""
        runs = {}
        seen = []
        for case in cases:
            problem = {k: v for k, v in case.items() if k not in ["input", "candidate"]}
            runs.setdefault(seen.count(problem), []).append(case)
            seen.append(problem)
        return runs.values()

    def test_pytorchs_outputs_and_gradients(self):
        answers = np.load(os.environ.get("ONEGPU_TORCH_ANSWERS", HERE / "torch_answers.npz"))
        self.assertGreaterEqual(self.judge_all(answers, "deterministic"), 32 * 6)

    @unittest.skipUnless(ONNX_PYTHON.exists(), "scripts/setup installs ONNX with a conda client")
    def test_onnxs_conv_and_conv_transpose(self):
        file = self.folder / "onnx.npz"
        subprocess.run([ONNX_PYTHON, "-B", HERE / "list_onnx_answers.py", file], check=True)
        self.assertGreaterEqual(self.judge_all(np.load(file), "fast"), 2 * 40)


class Fields(CandidateTest):
    def test_ids_and_the_reach_of_shorthands(self):
        conv = ["conv", *flags(in_channels=2, out_channels=2, height=5, width=5)]
        for fields, ending in [
            (flags(kernel=3, pad=1, layout="nchw", direction="forward"), "kernel=3/pad=1"),
            (flags(kernel=3, pad=1, stride=2, depth=4), "kernel=3/stride=2/pad=1"),
            (flags(kernel=1, depth=1), "kernel=1"),
            (flags(kernel=3, kernel_d=1, depth=4), "kernel_h=3/kernel_w=3/kernel_d=1"),
            (flags(kernel=1, stride=2, stride_d=1, depth=4), "kernel=1/stride_h=2/stride_w=2"),
            (flags(kernel=3, depth=4, auto_pad="same-upper"), "kernel=3/pad=1"),
            (
                flags(kernel=2, stride=2, transposed="on", output_pad=1, layout="NHWC"),
                "kernel=2/stride=2/transposed/output_pad=1/layout=nhwc",
            ),
            (flags(kernel=1, direction="backward_data"), "kernel=1/direction=backward-data"),
        ]:
            (result,) = self.planned(*conv, *fields)
            self.assertTrue(result["id"].endswith(f"/out_channels=2/{ending}/fast"), result["id"])
            self.assertEqual("kernel_d" in result["problem"], "/depth=" in result["id"])
            self.assertEqual(self.planned(*result["command"].split()[1:])[0], result)

    def test_flat_and_deep_problems_come_back_from_every_kind_of_file(self):
        planned = self.planned("run", "conv-more")
        self.bench("run", "conv-more", "--dry-run", "--json=r.json", "--csv=r.csv")
        self.write("r.yaml", self.bench("convert", "conv-more").stdout)
        for file in ["r.json", "r.csv", "r.yaml"]:
            again = self.planned("run", file)
            self.assertEqual([r["id"] for r in again], [r["id"] for r in planned])

    def test_what_means_nothing_is_refused_with_its_cause(self):
        for fields, cause in [
            (flags(direction="backward-weights", residual="on"), "no bias, residual or activation"),
            (flags(direction="backward-data", activation="relu"), "gradient of the convolution"),
            (flags(stride=2, output_pad=1), "only a transposed"),
            (flags(stride=2, output_pad=2, transposed="on"), "less than stride_h"),
            (flags(kernel_d=3), "no depth is given"),
            (flags(depth=2), "kernel_d"),
            (flags(transposed="on", pad=5), "must leave some"),
            ([*flags(direction="backward-data"), *self.inputs(x=[1])], "reads only dy and w"),
        ]:
            self.assertIn(cause, self.refusal("conv", *SMALL, *fields))

    def test_a_file_of_a_neighbouring_shape_is_explained(self):
        problem = ["conv", *SMALL, *flags(stride=2, transposed="on", output_pad=1)]
        for given, cause in [
            (self.inputs(x=np.zeros((2, 7, 8, 4))), "of --layout nhwc"),
            (["--layout=nhwc", *self.inputs(w=np.zeros((4, 6, 3, 3)))], "of --layout nchw"),
        ]:
            self.assertIn(cause, self.refusal(*problem, *given))
        np.save(self.folder / "y.npy", np.zeros((2, 6, 15, 17)))
        self.assertIn("without output_pad", self.refusal(*problem, "--candidate=y.npy"))

    def test_a_training_step_has_each_layer_in_each_direction(self):
        def flops(*arguments):
            return sum(r["count"] * r["flops"] for r in self.planned("run", *arguments))

        self.assertEqual(
            flops("resnet50-training"), 3 * flops("resnet50") - flops("resnet50", "--select=stem")
        )


class Shaders(CandidateTest):
    def results(self, *fields, edits=(), code=0):
        source = SHADER.read_text()
        for right, wrong in edits:
            self.assertIn(right, source)
            source = source.replace(right, wrong)
        shader = ["--shader", self.write("general.comp", source), *ONLY_THE_SHADER]
        given = [field.split("=")[0] for field in fields]
        sizes = [field for field in SMALL if field.split("=")[0] not in given]
        return self.report("conv", *sizes, *fields, *shader, code=code)["results"]

    def expect(self, pattern, edits, **fields):
        for result in self.results(*flags(**fields), edits=edits, code=1):
            self.assertIn(pattern, result["verification"]["patterns"], result["message"])

    def test_the_example_has_the_bits_of_the_reference(self):
        kinds = flags(layout="nchw,nhwc", direction=",".join(DIRECTIONS), transposed="off,on")
        sizes = flags(depth=4, groups=2, stride=2, stride_h=3, dilation_w=2, pad=1, pad_left=2)
        results = self.results(*kinds, *sizes, *flags(mode="deterministic", fill="special"))
        self.assertEqual([result["status"] for result in results], ["passed"] * 12)

    def test_the_example_is_right_with_an_epilogue_and_by_checksums(self):
        epilogue = flags(bias="on", residual="on", activation="relu", verify="sampled")
        kinds = flags(layout="nchw,nhwc", transposed="on", stride=2, output_pad=1, groups=2)
        for result in self.results(*epilogue, *kinds):
            self.assertTrue(result["verification"]["checksums"])

    def test_weights_that_are_not_flipped(self):
        edit = ("weight(other, channel, tap)", "weight(other, channel, weights.size - 1 - tap)")
        self.expect("weights-not-flipped", [edit], direction="backward-data", layout="nchw,nhwc")

    def test_channels_that_are_swapped(self):
        right = "index(weights, small_channel, large_channel % weights.channels, tap)"
        other = "Tensor(large.channels, small_group, weights.size)"
        wrong = f"index({other}, large_channel, small_channel % small_group, tap)"
        kinds = {"layout": "nchw,nhwc", "transposed": "off,on", "groups": 2}
        self.expect("channels-swapped", [(right, wrong)], **kinds)

    def test_nchw_for_nhwc(self):
        kinds = {"layout": "nhwc", "direction": ",".join(DIRECTIONS)}
        self.expect(
            "nchw-for-nhwc", [("if (p.channels_last != 0) return", "if (false) return")], **kinds
        )

    def test_an_output_pad_that_is_lost(self):
        kinds = {"transposed": "on", "stride": 2, "pad": 1, "output_pad": 1, "layout": "nchw,nhwc"}
        leave = "if (any(equal(at.xy, written.size.xy - 1))) return;"
        self.expect(
            "output-pad-lost", [("  precise float value", f"{leave} precise float value")], **kinds
        )
        shorter = "Tensor(p.batch, p.out_channels, written.size - uvec3(1, 1, 0))"
        edit = ("y[stored] = value;", f"{leave} y[index({shorter}, image, channel, at)] = value;")
        self.expect("output-pad-lost", [edit], **kinds)

    def test_a_gradient_of_one_image(self):
        edit = ("k < p.batch * pixels(small)", "k < pixels(small)")
        self.expect("batch-not-summed", [edit], direction="backward-weights")

    def test_one_dropped_term_of_a_long_gradient(self):
        edit = ("    sum += element(small", "    if (k != 5000) sum += element(small")
        sizes = {"batch": 150, "direction": "backward-weights", "pad": 1}
        self.expect("term-dropped", [edit], **sizes)

    def test_the_last_channels_are_named_in_either_layout(self):
        edit = ("y[stored] = value;", "y[stored] = channel < 4 ? value : value + 7.5;")
        self.expect("last-channels", [edit], layout="nchw,nhwc")
