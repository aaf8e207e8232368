"""What scripts/drivers takes for a fault, on output in the form that the probe and RADV give."""

import json
import sys
import unittest

from harness import ROOT

sys.path.insert(0, str(ROOT / "scripts"))
from drivers import MARK, Report

PRODUCT = """shader: MESA_SHADER_COMPUTE
    con 16     %1 = undefined
    div 16     %2 = @load_shared (%0) (base=0)
    div 16x2   %3 = vec2 %2, {second}
    div 32x8   %4 = @cmat_muladd_amd (%3, %3, %0) (saturate=0)
"""


def faults(code="", **fields):
    record = {"op": "gemm", "variant": "v", "case": "c", "error": "", "spilled_bytes": 0}
    report = Report()
    report.read([*code.splitlines(True), MARK + json.dumps(record | fields)])
    return report.faults


class Faults(unittest.TestCase):
    def test_an_undefined_value_counts_only_in_a_product(self):
        self.assertEqual(faults(PRODUCT.format(second="%2")), [])
        self.assertEqual(
            faults(PRODUCT.format(second="%1")),
            ["gemm v on c: 1 matrix products take undefined values"],
        )

    def test_each_shader_numbers_its_values_anew(self):
        first = "shader: MESA_SHADER_COMPUTE\n    con 16 %2 = undefined\n"
        self.assertEqual(faults(first + PRODUCT.format(second="%2")), [])

    def test_a_spill_counts_only_in_a_default(self):
        self.assertEqual(faults(spilled_bytes=64, is_default=False), [])
        self.assertIn("spills 64 bytes", faults(spilled_bytes=64, is_default=True)[0])

    def test_a_compilers_error_counts(self):
        self.assertEqual(faults(error="it failed"), ["gemm v on c: it failed"])
