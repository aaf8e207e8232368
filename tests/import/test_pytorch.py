"""PyTorch's trace and oneDNN's log of the layers that samples/make_samples.py runs."""

import json

from listing import SAMPLES, ListingTest

STRIDED = "conv/batch=2/in_channels=3/height=16/width=12/out_channels=8/kernel=3/stride=2"
GROUPED = "conv/batch=2/in_channels=8/height=8/width=6/out_channels=8/kernel_h=3/kernel_w=1"
ONE_ROW = "conv/batch=2/in_channels=8/height=1/width=6/out_channels=4/kernel_h=1/kernel_w=3/bias"
BF16 = "gemm/m=30/n=32/k=31/dtype=bf16/dtype_c=bf16/batch=2"
INT8 = "gemm/m=32/n=48/k=40/dtype=s8/dtype_c=s32"


def event(name, start, end, *arguments, cat="cpu_op", **args):
    """An argument is a tensor, as (type, sizes...), or the text of a number."""
    if arguments:
        args["Input Dims"] = [[] if isinstance(a, str) else a[1:] for a in arguments]
        args["Input type"] = ["Scalar" if isinstance(a, str) else a[0] for a in arguments]
        args["Concrete Inputs"] = [a if isinstance(a, str) else "" for a in arguments]
    times = {"ts": start, "dur": end - start}
    return {"ph": "X", "cat": cat, "name": name, "pid": 1, "tid": 1, **times, "args": args}


def operands(kind="float", *batch):
    return (kind, *batch, 2, 3), (kind, *batch, 3, 4)


def kernel(name, number, launched, duration):
    return [
        event(name, 900, 900 + duration, cat="kernel", correlation=number),
        event("cudaLaunchKernel", launched, launched + 1, cat="cuda_runtime", correlation=number),
    ]


class Operators(ListingTest):
    def layers(self, *events, **options):
        return self.listed(self.write("trace.json", {"traceEvents": events}), **options)

    def test_numbers_are_found_among_optional_arguments(self):
        c, bias = ("float", 2, 4), ("float", 4)
        self.assertEqual(
            self.layers(
                event("aten::addmm", 0, 1, c, *operands(), "2", "3", c),
                event("aten::_addmm_activation", 1, 2, bias, *operands(), "1", "1", "False"),
                event("aten::_addmm_activation", 2, 3, bias, *operands(), "1", "1", "True"),
                event("aten::mm", 3, 4, *operands("c10::Half"), "6"),
            ),
            [
                "gemm/m=2/n=4/k=3/alpha=3/beta=2",
                "gemm/m=2/n=4/k=3/bias/activation=relu",
                "gemm/m=2/n=4/k=3/bias/activation=gelu-tanh",
                "gemm/m=2/n=4/k=3/dtype=f16",
            ],
        )

    def test_under_autocast_and_vmap_the_inner_call_is_the_true_one(self):
        self.assertEqual(
            self.layers(
                event("aten::mm", 0, 9, *operands()),
                event("aten::to", 1, 2),
                event("aten::mm", 3, 8, *operands("c10::Half")),
                event("aten::mm", 10, 19, *operands()),
                event("aten::matmul", 11, 18),
                event("aten::bmm", 12, 17, *operands("float", 5)),
                event("aten::addmm_", 13, 14, ("float", 2, 4), *operands(), "0", "1"),
            ),
            ["gemm/m=2/n=4/k=3/dtype=f16/dtype_c=f16", "gemm/m=2/n=4/k=3/batch=5"],
        )

    def test_an_unknown_operator_is_listed_once_with_its_own_share(self):
        self.assertEqual(
            self.layers(
                event("step", 0, 100, cat="user_annotation"),
                event("aten::lstm", 0, 30),
                event("aten::mkldnn_rnn_layer", 0, 10),
                event("aten::add_", 2, 4),
                event("aten::mkldnn_rnn_layer", 10, 25),
                event("shop::experts", 30, 90),
                event("aten::mm", 40, 60, *operands()),
                event("MulBackward0", 90, 100),
                event("aten::native_layer_norm_backward", 90, 100),
            ),
            [
                "the operator aten::mkldnn_rnn_layer is not supported; "
                "it has 25.0% of the trace's CPU time x2",
                "the operator shop::experts is not supported; it has 40.0% of the trace's CPU time",
                "gemm/m=2/n=4/k=3",
            ],
        )

    def test_a_kernel_counts_for_the_operator_that_launched_it_or_is_listed(self):
        self.assertEqual(
            self.layers(
                event("aten::mm", 0, 10, *operands()),
                event("shop::attend", 10, 20),
                event("aten::relu", 12, 15),
                *kernel("gemm", 1, launched=5, duration=40),
                *kernel("relu", 2, launched=13, duration=2),
                *kernel("attend", 3, launched=17, duration=48),
                *kernel("replayed", 4, launched=25, duration=10),
            ),
            [
                "gemm/m=2/n=4/k=3",
                "the operator shop::attend is not supported; it has 48.0% of the trace's GPU time",
                "no operator launched this kernel, so its work is not known; "
                "it has 10.0% of the trace's GPU time",
            ],
        )

    def test_attention_is_its_back_ends_call_and_no_product(self):
        def tensors(kind, queries):
            return (kind, 2, 4, queries, 8), (kind, 2, 2, 5, 8), (kind, 2, 2, 5, 8)

        half, mask = tensors("c10::Half", 3), ("bool", 3, 5)
        sdpa = "aten::scaled_dot_product_attention"
        back_end = "aten::_scaled_dot_product_{}".format
        sizes = "attention/heads=4/kv_heads=2/queries=3/keys={}/head_dim=8/batch=2"
        sizes += "/dtype=f16/dtype_o=f16"
        self.assertEqual(
            self.layers(
                event(sdpa, 0, 9, *tensors("float", 3), "", "0.", "False", "", "True"),
                event(back_end("attention_math"), 1, 8, *half, mask, "0.", "False", "", "0.5"),
                event("aten::bmm", 2, 3, *operands("float", 8)),
                event(back_end("cudnn_attention"), 10, 11, *half, "", "False", "0.", "True"),
                event(back_end("flash_attention"), 11, 12, *half, "0.", "True", "False"),
            ),
            [
                sizes.format(5) + "/scale=0.5/mask/dtype_mask=f16",
                sizes.format(3) + "/causal/capacity=5",  # Its rule starts at the first key.
                sizes.format(5) + "/causal",
            ],
        )

    def test_a_total_says_how_much_of_the_recorded_time_it_covers(self):
        events = [
            event("aten::mm", 0, 10, *operands()),
            event("aten::mm", 10, 20, *operands()),
            event("shop::attend", 20, 30),
            *kernel("gemm", 1, launched=5, duration=10),
            *kernel("gemm", 2, launched=15, duration=30),
            *kernel("attend", 3, launched=25, duration=120),
        ]
        trace = self.write("trace.json", {"traceEvents": events})
        report = self.report("run", trace, "--iterations", 1)
        self.assertEqual(report["results"][0]["recorded_us"], 20)
        (total,) = report["totals"]
        self.assertEqual(total["covered_share"], 0.25)
        self.assertEqual(total["left_out"], [{"name": "shop::attend", "count": 1}])
        self.assertNotIn("tokens_per_second", total)

    def test_a_trace_without_types_says_so(self):
        (line,) = self.layers(event("aten::mm", 0, 1, *operands("")), code=3)
        self.assertIn("the trace records no types", line)


class PyTorch(ListingTest):
    def listed_plain(self, path):
        """test_convolutions.py has the other kinds of convolution."""
        kinds = ("/transposed", "/layout=", "/depth=")
        lines = [line.partition("; it has")[0] for line in self.listed(path)]
        return [line for line in lines if not any(kind in line for kind in kinds)]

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
                "attention/heads=8/queries=4/keys=4/head_dim=10/batch=2",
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
