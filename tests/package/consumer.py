"""Builds the examples as another project would."""

import shutil

from harness import ToolTest

ANSWERS = {"gemm": "19, 22, 43, 50\n", "conv": "-4, -4, -4, -4\n"}


class ConsumerTest(ToolTest):
    def build_and_run_examples(self, source, *settings):
        if shutil.which("ccache"):
            settings += ("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",)
        self.command("cmake", "-G", "Ninja", "-S", source, "-B", "out", *settings)
        self.command("cmake", "--build", "out", "-j", 2, env={"CCACHE_BASEDIR": str(self.folder)})
        for name, answer in ANSWERS.items():
            program = next(self.folder.glob(f"out/**/{name}_example"))
            self.assertEqual(self.command(program).stdout, answer)
