"""--peer, and all of the PyTorch back end's part in it that needs no CUDA device."""

import importlib.util
import itertools
import json
import sys
import unittest

import numpy as np
from harness import ROOT, ToolTest

sys.path.insert(0, str(ROOT / "python"))
from onegpu import _sampling as sampling
from onegpu._vendor import vendors_part

PACKAGE = {"PYTHONPATH": str(ROOT / "python")}
TORCH = ("--backend", f"{sys.executable} -B -m onegpu.torch --device cpu")
QUICK = ("--alone", "--iterations", 2)
CONV = ("conv", "--in-channels", 2, "--out-channels", 2, "--height", 5, "--width", 5, "--kernel", 3)
CONV += ("--pad-top", 1, "--pad-bottom", 2, "--bias")
WRONG_FOR_NINE_TERMS = """
import onegpu
onegpu.serve(gemm=lambda a, b, k: (a + (k == 9)) @ b)
"""
PRINT_SWITCHES = """
import json, onegpu.torch as backend
for job in json.loads(input()):
    backend.set_precision(job)
    print([int(getattr(*switch)) for switch in backend.SWITCHES])
"""
# The problem is as a function gets it, with a dense pitch. The stand-in for NPP prints the pitches.
PRINT_PITCHES = """
import torch, onegpu._npp as npp
from unittest import mock
def call(source, pitch, size, origin, target, target_pitch, *rest):
    print(pitch, target_pitch)
    return 0
npp.library, npp.stream_context = lambda: mock.Mock(nppiFilterBorder_32f_C1R_Ctx=call), mock.Mock()
problem = dict(width=5, height=4, pitch=20, pixel="r32f", kind="custom", radius=1)
problem |= dict(border="clamp", keep_alpha=False)
(only,) = npp.Filter(problem, npp.with_pitch(torch.ones(4, 5), 64), torch.ones(3, 3)).calls()
print(only.run().stride(0) * 4)
"""


def device_of(call_us, rounds):
    """A device whose timer adds 5 us to every sample."""

    def make_round(calls, cold):
        rounds.append((calls, cold))
        return lambda samples: [call_us + 5 / calls] * samples

    return make_round


class Sampling(unittest.TestCase):
    def test_short_calls_are_batched_until_the_timer_does_not_matter(self):
        timing = sampling.measure(device_of(4, []), "hot", 7)
        self.assertEqual(len(timing["samples_us"]), 7)
        self.assertAlmostEqual(timing["median_us"], 4, delta=0.05)

    def test_a_cold_sample_is_whole_cycles_of_the_copies_or_uses_none_twice(self):
        for call_us, copies, calls in (20, 9, 27), (4, 300, 300), (100, 1024, 5):
            rounds = []
            timing = sampling.measure(device_of(call_us, rounds), "cold", 3, copies=copies)
            self.assertEqual((timing["cache"], rounds[-1]), ("cold", (calls, True)))

    def test_noise_takes_more_samples(self):
        noisy = list(itertools.islice(itertools.cycle((90, 110)), 20))
        self.assertTrue(sampling.enough_samples([100] * 20, 60e3))
        self.assertFalse(sampling.enough_samples(noisy, 60e3))
        self.assertTrue(sampling.enough_samples(noisy, 260e3))


class Peers(ToolTest):
    def test_only_a_peer_is_timed_where_it_fails_the_check(self):
        backend = f"{sys.executable} -B {self.write('backend.py', WRONG_FOR_NINE_TERMS)}"
        run = ("gemm", "--m", 4, "--n", 4, "--k", "8,9", "--backend", backend, *QUICK)
        right, wrong = self.report(*run, "--peer", env=PACKAGE)["results"]
        self.assertEqual((right["status"], wrong["status"]), ("passed", "unverified"))
        self.assertRegex(wrong["message"], "^it failed the check: .* wrong")
        self.assertGreater(wrong["timing"]["median_us"], 0)
        self.assertNotIn("--verify", wrong["command"])
        self.assertNotIn("timing", self.report(*run, env=PACKAGE, code=1)["results"][1])

    def test_a_back_ends_failure_is_shrunk(self):
        backend = f"{sys.executable} -B {self.write('backend.py', WRONG_FOR_NINE_TERMS)}"
        run = ("gemm", "--m", 4, "--n", 2, "--k", 9, "--backend", backend, *QUICK, "--shrink")
        (result,) = self.report(*run, env=PACKAGE, code=1)["results"]
        self.assertIn("--m 1 --n 1 --k 9", result["verification"]["shrunk_command"])

    def test_it_needs_a_back_end(self):
        self.assertIn("--peer needs a --backend", self.bench(*CONV, "--peer", code=2).stderr)

    def test_the_vendors_part_has_no_epilogue_and_the_same_output_size(self):
        self.bench(*CONV, "--export", ".")
        job = json.loads(self.read("jobs.json"))["jobs"][0]
        job["inputs"] = {name: self.folder / file for name, file in job["inputs"].items()}
        part, left_out = vendors_part(job)
        problem, inputs = part["problem"], part["inputs"]
        self.assertEqual((left_out, problem["pad_top"], problem["pad_bottom"]), (["bias"], 1, 1))
        self.assertEqual((sorted(inputs), problem["height"]), (["w", "x"], 6))
        self.assertEqual(np.load(inputs["x"]).shape, (1, 2, 6, 5))


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class PyTorch(ToolTest):
    def test_as_a_peer_it_is_checked_whole_and_timed_without_the_epilogue(self):
        (result,) = self.report(*CONV, *TORCH, *QUICK, "--peer", env=PACKAGE)["results"]
        self.assertEqual((result["status"], result["timed_without"]), ("passed", "bias"))
        self.assertIn(" of PyTorch 2.", result["variant"])

    def test_npp_is_told_the_pitch_that_its_images_have(self):
        done = self.command(sys.executable, "-B", "-c", PRINT_PITCHES, env=PACKAGE)
        self.assertEqual(done.stdout.split(), ["64"] * 3)

    def test_like_pytorch_turns_none_of_its_switches_off(self):
        jobs = [{"problem": {}}, {"problem": {}, "like_pytorch": True}]
        jobs.append({"problem": {"narrow_to": "tf32"}, "like_pytorch": True})
        program = (sys.executable, "-B", "-c", PRINT_SWITCHES)
        lines = self.command(*program, stdin=json.dumps(jobs), env=PACKAGE).stdout.splitlines()
        self.assertEqual(lines, ["[0, 0, 0, 0]", "[0, 1, 1, 1]", "[1, 1, 1, 1]"])
