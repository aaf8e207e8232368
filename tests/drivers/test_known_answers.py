"""devices --check, on a right driver and on one whose matrix units are wrong."""

import re

from harness import BUILD, ToolTest

WRONG_MATRIX_UNITS = {
    "VK_LAYER_PATH": str(BUILD / "fault-layer"),
    "VK_INSTANCE_LAYERS": "VK_LAYER_ONEGPU_faults",
    "ONEGPU_FAULT": "matrix",
}


def families(text, verdict):
    return set(
        re.findall(rf"^(gemm|conv|filter|attention) +(\S+) +\S+ +\S+ +{verdict}\b", text, re.M)
    )


class KnownAnswers(ToolTest):
    def test_every_family_that_runs_gives_its_answer(self):
        text = self.bench("devices", "--check").stdout
        available = set(
            re.findall(r"^(gemm|conv|filter|attention) +(\S+) +[1-9]\d* of ", text, re.M)
        )
        self.assertGreater(len(available), 10)
        self.assertEqual(families(text, "right"), available)

    def test_wrong_matrix_units_are_named(self):
        if re.search("tensor cores +none", self.bench("devices").stdout):
            self.skipTest("no matrix units")
        text = self.bench("devices", "--check", env=WRONG_MATRIX_UNITS, code=1).stdout
        self.assertIn(("gemm", "matrix"), families(text, "WRONG"))
        self.assertIn(("gemm", "plain"), families(text, "right"))
        self.assertFalse(families(text, "WRONG") & families(text, "right"))
