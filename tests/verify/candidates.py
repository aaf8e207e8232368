"""Has the program judge outputs that NumPy made."""

import numpy as np
from harness import ROOT, ToolTest

TYPES_SHADER = ROOT / "examples/shaders/gemm_types.comp"
ONLY_THE_SHADER = ("--select=*shader=*", "--iterations=1")


def flags(**fields):
    return [f"--{key.replace('_', '-')}={value}" for key, value in fields.items()]


def with_bits(x, bits, nearest=True):
    """An f32 array with so many significant bits left."""
    lost = 24 - bits
    words = x.astype("f4").view("u4")
    if nearest:
        words = words + np.uint32((1 << lost - 1) - 1) + (words >> lost & 1)
    return (words >> lost << lost).view("f4")


class CandidateTest(ToolTest):
    def inputs(self, **arrays):
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)
        return [f"--input={name}={name}.npy" for name in arrays]

    def judged(self, problem, output, code=0):
        np.save(self.folder / "candidate.npy", output)
        return self.report(*problem, "--candidate=candidate.npy", code=code)["results"][0]

    def patterns(self, problem, output):
        return self.judged(problem, output, code=1)["verification"]["patterns"]

    def refusal(self, *arguments):
        return self.bench(*arguments, code=2).stderr

    def planned(self, *arguments):
        return self.report(*arguments, "--dry-run")["results"]
