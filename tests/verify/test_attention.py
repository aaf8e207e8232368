"""Attention: others' answers, candidates, users' shaders, and folders of jobs."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from candidates import ONLY_THE_SHADER, CandidateTest, flags
from harness import ROOT

sys.path.insert(0, str(ROOT / "python"))
from onegpu.numpy import attention

HERE = Path(__file__).parent
SHADER = ROOT / "examples/shaders/attention.comp"
ONNX_PYTHON = Path(f"{(ROOT / '.toolchain').resolve()}-onnx/bin/python")
INPUTS = ["q", "k", "v", "mask", "sinks"]
SMALL = ["attention", *flags(heads=4, kv_heads=2, queries=5, keys=40, head_dim=16)]


class KnownAnswers(CandidateTest):
    def judge_all(self, answers):
        """Each answer is a candidate, in both layouts, and fails if it is a little wrong."""
        cases, wanted = [], []
        for number, problem in enumerate(json.loads(str(answers["problems"]))):
            slip = 1.1 if problem.get("dtype_o") == "f16" else 1.001
            for layout, factor in [("bhsd", 1), ("bshd", 1), ("bhsd", slip)]:
                files = {}
                for name in [*INPUTS, "o"]:
                    if (array := answers.get(f"{number}-{name}")) is not None:
                        array = (
                            array.swapaxes(1, 2) if layout == "bshd" and array.ndim == 4 else array
                        )
                        files[name] = f"{len(cases)}-{name}.npy"
                        np.save(self.folder / files[name], array * (factor if name == "o" else 1))
                # One run cannot hold the same problem twice, so each has a capacity of its own.
                case = {"op": "attention", "layout": layout, "capacity": 64 + len(cases)}
                cases.append(problem | case | {"candidate": files.pop("o"), "input": files})
                wanted.append("passed" if factor == 1 else "failed")
        suite = self.write("answers.json", json.dumps({"cases": cases}))
        results = self.report("run", suite, code=1)["results"]
        for result, status in zip(results, wanted, strict=True):
            self.assertEqual(result["status"], status, f"{result['id']}: {result['message']}")

    def test_pytorchs_outputs(self):
        answers = dict(np.load(HERE / "torch_attention.npz"))
        self.assertIn("31-o", answers)
        self.judge_all(answers)

    @unittest.skipUnless(ONNX_PYTHON.exists(), "scripts/setup installs ONNX with a conda client")
    def test_onnxs_attention(self):
        file = self.folder / "onnx.npz"
        subprocess.run([ONNX_PYTHON, "-B", HERE / "list_onnx_attention.py", file], check=True)
        answers = dict(np.load(file))
        self.assertGreaterEqual(answers["tests"], 60)
        self.judge_all(answers)


class Candidates(CandidateTest):
    def made_by_numpy(self, arguments, **misread):
        self.bench(*arguments, "--save-inputs=data", "--iterations=1")
        files = {name: self.folder / f"data/{name}.npy" for name in INPUTS}
        tensors = {name: np.load(file) if file.exists() else None for name, file in files.items()}
        return attention(self.planned(*arguments)[0]["problem"] | misread, **tensors)

    def test_a_mistake_is_named_on_ones_own_data(self):
        problem = [*SMALL, "--causal", "--capacity=50"]
        self.assertEqual(self.judged(problem, self.made_by_numpy(problem))["status"], "passed")
        for pattern, misread in [
            ("wrong-scale", {"scale": 1}),
            ("causal-missing", {"causal": False}),
        ]:
            self.assertEqual(
                self.patterns(problem, self.made_by_numpy(problem, **misread)), [pattern]
            )

    def test_a_mask_needs_its_flag(self):
        message = self.refusal(*SMALL, *self.inputs(mask=np.zeros((5, 40))))
        self.assertIn("has no mask unless --mask is set", message)

    def test_a_folder_of_jobs(self):
        problem = [*SMALL, "--window=9", "--mask", "--sinks", "--capacity=44", "--dtype=bf16"]
        for misread, code in [({}, 0), ({"window": 10}, 1)]:
            self.bench(*problem, "--export=jobs")
            for job in json.loads((self.folder / "jobs/jobs.json").read_text())["jobs"]:
                tensors = {
                    name: np.load(self.folder / "jobs" / job["inputs"][name]) for name in INPUTS
                }
                self.assertTrue(np.isnan(tensors["v"][:, :, 40:]).all())
                output = attention(job["problem"] | misread, **tensors)
                np.save(self.folder / "jobs" / job["output"], output)
            (result,) = self.report(*problem, "--candidates=jobs", code=code)["results"]
            self.assertEqual(result["verification"]["patterns"], ["window-off-by-one"] * code)


class Shaders(CandidateTest):
    def test_the_example_has_every_field(self):
        everything = flags(window=9, softcap=3, alibi=8, capacity=50, value_dim=5, batch=2)
        for more in [[], [*everything, "--mask", "--sinks", "--layout=bhsd,bshd"]]:
            report = self.report(*SMALL, *more, f"--shader={SHADER}", *ONLY_THE_SHADER)
            self.assertEqual({result["status"] for result in report["results"]}, {"passed"})

    def test_a_manifest_names_the_fields_and_tensors(self):
        pushed = "batch, heads, kv_heads, queries, keys, capacity, head_dim, value_dim, layout"
        pushed += ", scale, causal, window, mask, sinks, softcap, alibi"
        self.write(
            "mine.yaml",
            f"requires: [dtype_k == f32, layout == bshd]\npasses:\n  - source: {SHADER}\n"
            f"    buffers: [q, k, v, o, mask, sinks]\n    push: [{pushed}]\n"
            "    groups: [ceil(value_dim / 8), ceil(queries / 8), batch * heads]\n",
        )
        arguments = [*SMALL, "--mask", "--layout=bhsd,bshd", "--shader=mine.yaml", *ONLY_THE_SHADER]
        statuses = [result["status"] for result in self.report(*arguments)["results"]]
        self.assertEqual(statuses, ["unsupported", "passed"])

    def test_a_failure_is_named_drawn_saved_and_shrunk(self):
        source = SHADER.read_text()
        self.write(
            "mine.comp", source.replace("head / (p.heads / p.kv_heads)", "head % p.kv_heads")
        )
        arguments = ["--causal", "--sinks", "--shrink", "--error-map=map.png", "--save=o.npy"]
        report = self.report(*SMALL, *arguments, "--shader=mine.comp", *ONLY_THE_SHADER, code=1)
        verification = report["results"][0]["verification"]
        self.assertEqual(verification["patterns"], ["wrong-kv-head"])
        self.assertRegex(verification["shrunk_command"], "--queries 1 --keys 1 --head-dim 1")
        self.assertNotIn("--sinks", verification["shrunk_command"])
        self.assertEqual(np.load(self.folder / "o.npy").shape, (1, 4, 5, 16))
        self.assertEqual((self.folder / "map.png").read_bytes()[1:4], b"PNG")
