"""PyTorch's trace and oneDNN's log of the layers that samples/make_samples.py runs."""

import json

from listing import SAMPLES, ListingTest

STRIDED = "conv/batch=2/in_channels=3/height=16/width=12/out_channels=8/kernel=3/stride=2"
GROUPED = "conv/batch=2/in_channels=8/height=8/width=6/out_channels=8/kernel_h=3/kernel_w=1"
ONE_ROW = "conv/batch=2/in_channels=8/height=1/width=6/out_channels=4/kernel_h=1/kernel_w=3/bias"
BF16 = "gemm/m=30/n=32/k=31/dtype=bf16/dtype_c=bf16/batch=2"
INT8 = "gemm/m=32/n=48/k=40/dtype=s8/dtype_c=s32"


class PyTorch(ListingTest):
    def listed_plain(self, path):
        """test_convolutions.py has the other kinds of convolution."""
        kinds = ("/transposed", "/layout=", "/depth=")
        return [line for line in self.listed(path) if not any(kind in line for kind in kinds)]

    def test_a_trace_gives_each_layer_once(self):
        self.assertEqual(
            self.listed_plain(SAMPLES / "trace.json"),
            [
                f"{STRIDED}/pad=1/bias",
                f"{GROUPED}/dilation_h=2/groups=2",
                ONE_ROW,
                "gemm/m=64/n=10/k=6/trans_b/bias x2",
                "gemm/m=4/n=4/k=10/trans_b/batch=16",
                "gemm/m=5/n=3/k=7/dtype=f16/dtype_c=f16/trans_a",
                "gemm/m=4/n=1/k=9",
                "gemm/m=20/n=21/k=22/alpha=2/beta=0.5/batch=2",
                BF16,
                INT8,
                "fused attention is not supported",
            ],
        )

    def test_a_model_of_several_types_has_one_total_and_alternatives_have_one_each(self):
        def totals(*arguments):
            quick = ("--iterations", 1, "--verify", "off")
            text = self.bench("run", SAMPLES / "trace.json", *arguments, *quick).stdout
            return [line.split(": ")[0] for line in text.splitlines() if "Model total" in line]

        self.assertEqual(
            totals("--select", "aten::mm", "--select", "aten::mv"),
            ["Model total (trace, model, fast)"],
        )
        self.assertEqual(
            totals("--select", "aten::mv", "--dtype", "f16,f32"),
            [f"Model total (trace, model, {kind}, fast)" for kind in ("f16", "f32")],
        )

    def test_a_trace_without_shapes_or_without_its_end_is_refused(self):
        text = (SAMPLES / "trace.json").read_text()
        self.assertIn("bad JSON", self.mistake(self.write("cut.json", text[:5000])))
        trace = json.loads(text)
        for event in trace["traceEvents"]:
            event["args"] = {}
        self.assertIn("record_shapes=True", self.mistake(self.write("bare.json", trace)))

    def test_onednns_log(self):
        self.assertEqual(
            self.listed_plain(SAMPLES / "onednn.log"),
            [
                f"{STRIDED}/pad_top=1/pad_left=1/bias",  # No window reaches the other two pads.
                f"{GROUPED}/dilation_h=2/groups=2",
                ONE_ROW,
                BF16,
                INT8,
                "gemm/m=4/n=10/k=6/trans_b/bias",
                "gemm/m=64/n=66/k=65/narrow_to=bf16/trans_b",
            ],
        )
