"""The aarch64 build, under qemu, judges this machine's deterministic outputs bit for bit.

scripts/cross runs it. Each side generates the inputs itself.
"""

import json

from harness import ROOT, ToolTest

ON_ARM = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", ROOT / "build-aarch64/onegpu-bench")
CONV = "conv --batch 2 --in-channels 6 --height 11 --width 9 --out-channels 10 --kernel 3 --pad 1"
PROBLEMS = (
    "gemm --m 37 --n 45 --k 300 --alpha 0.3 --beta -1.7 --bias --activation gelu-erf",
    "gemm --m 20 --n 33 --k 129 --dtype bf16 --trans-b --fill wide-range",
    "gemm --m 20 --n 33 --k 64 --dtype f16 --batch 2 --activation silu",
    "gemm --m 20 --n 33 --k 8 --fill special",
    f"{CONV} --bias --residual --activation tanh",
    f"{CONV} --dtype f16 --groups 2 --stride 2",
    "filter --width 50 --height 31 --kind gaussian --radius 4",
    "filter --width 50 --height 31 --kind custom --radius 2 --pixel r32f --border reflect",
)


class SameBits(ToolTest):
    def on_arm(self, *arguments, code=0):
        done = self.command(*ON_ARM, *arguments, "--candidate", "out.npy", "--json", "-", code=code)
        return json.loads(done.stdout)["results"][0]

    def test_the_reference_accepts_every_bit_and_gives_the_same_digest(self):
        for problem in PROBLEMS:
            with self.subTest(problem):
                words = (*problem.split(), "--mode", "deterministic", "--verify", "full")
                here = self.report(*words, "--iterations", 1, "--save", "out.npy")["results"][0]
                there = self.on_arm(*words)
                self.assertEqual(there["status"], "passed")
                self.assertEqual(there["verification"]["digest"], here["verification"]["digest"])

    def test_it_refuses_one_wrong_bit(self):
        words = (*PROBLEMS[0].split(), "--mode", "deterministic")
        self.bench(*words, "--iterations", 1, "--save", "out.npy")
        content = bytearray((self.folder / "out.npy").read_bytes())
        content[-4] ^= 1
        self.write("out.npy", bytes(content))
        self.assertEqual(self.on_arm(*words, code=1)["status"], "failed")
