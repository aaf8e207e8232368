"""Directions, layouts, transposed and 3-D convolutions, as each tool writes them."""

from listing import SAMPLES, ListingTest

DIRECTIONS = ("forward", "backward-data", "backward-weights")
# The two layers of the training step in samples/make_samples.py.
VOLUME = (
    "batch=2 in_channels=2 out_channels=4 depth=5 height=6 width=7 "
    "kernel_d=3 kernel_h=1 kernel_w=2 pad_front=1 pad_back=1"
)
UPWARD = (
    "batch=2 in_channels=4 out_channels=6 groups=2 depth=5 height=6 width=6 "
    "kernel=3 stride=2 pad=1 transposed=true"
)
DECODER = "batch=2 in_channels=8 out_channels=4 height=4 width=6 kernel=2 transposed=true bias=true"
CHANNELS_LAST = (
    "batch=2 in_channels=8 out_channels=8 groups=2 height=5 width=5 "
    "kernel_h=3 kernel_w=1 dilation_h=2 layout=nhwc"
)


class Convolutions(ListingTest):
    def ids_of(self, *problems):
        """Each problem is our own fields, as in "height=4 kernel=1"."""
        cases = [dict(field.split("=") for field in f"op=conv {p}".split()) for p in problems]
        return self.listed(self.write("expected.json", {"cases": cases}))

    def assert_imports(self, row, *problems):
        self.assertEqual(self.listed("-", stdin=row), self.ids_of(*problems))

    def test_a_miopen_line_is_a_case_for_each_direction_and_only_forward_adds_the_bias(self):
        line = "MIOpenDriver conv -n 1 -c 2 -H 4 -W 5 -k 6 -b 1"
        sizes = "in_channels=2 out_channels=6 height=4 width=5 kernel=3"
        forward, data, weights = (f"{sizes} direction={name}" for name in DIRECTIONS)
        self.assert_imports(line, f"{forward} bias=true", data, weights)
        self.assert_imports(f"{line} -F 6", data, weights)
        self.assertEqual(len(self.listed("-", stdin=f"{line} -g 4", code=3)), 1)

    def test_miopens_transposed_volume_with_channels_last(self):
        self.assert_imports(
            "MIOpenDriver convfp16 -n 1 -c 2 --in_d 3 -H 4 -W 5 -k 6 --fil_d 1 -y 2 -x 3 "
            "--pad_d 0 -p 0 -q 1 --conv_stride_d 3 -u 2 -v 1 --dilation_d 1 -l 1 -j 2 -Y 1 "
            "--trans_output_pad_d 2 --spatial_dim 3 -m trans -F 1 "
            "--in_layout NDHWC --fil_layout NDHWC --out_layout NDHWC",
            "in_channels=2 out_channels=6 depth=3 height=4 width=5 kernel_d=1 kernel_h=2 "
            "kernel_w=3 pad_left=1 pad_right=1 stride_d=3 stride_h=2 dilation_w=2 output_pad_h=1 "
            "output_pad_d=2 transposed=true layout=nhwc dtype=f16",
        )

    def test_benchdnns_directions_and_layouts(self):
        sizes = "batch=2 in_channels=2 out_channels=3 height=4 width=4 kernel=1"
        self.assert_imports(
            "--stag=axb --dir=FWD_B,BWD_D,BWD_WB --dt=f16:f32:f16 ic2ih4oc3kh1",
            *(
                f"{sizes} layout=nhwc dtype=f16 dtype_w=f32 direction={name} "
                f"bias={name == 'forward'}"
                for name in DIRECTIONS
            ),
        )

    def test_benchdnns_depth_alone_is_a_cube(self):
        self.assert_imports(
            "--dir=FWD_I mb1ic2id6oc3od3kd3sd2pd0",
            "in_channels=2 out_channels=3 depth=6 height=6 width=6 kernel=3 stride=2 "
            "pad_back=1 pad_bottom=1 pad_right=1",
        )

    def test_benchdnns_deconvolution_derives_the_far_padding_from_the_output(self):
        # Three windows of 3 taps, 2 apart, reach 7 outputs.
        sizes = "in_channels=2 out_channels=3 height=3 width=3 kernel=3 stride=2 transposed=true"
        for output, rest in [
            ("", ""),
            ("ph1", "pad=1"),
            ("oh5", "pad=1"),
            ("oh6ph1", "pad_top=1 pad_left=1"),
            ("oh8ph0", "output_pad=1"),
        ]:
            with self.subTest(output):
                row = f"--deconv --dir=FWD_I mb1ic2oc3ih3kh3sh2{output}"
                self.assert_imports(row, f"{sizes} {rest}")

    def test_ggmls_own_output(self):
        self.assertEqual(
            self.listed(SAMPLES / "ggml.log"),
            [
                "gemm/m=2/n=16/k=256/dtype_b=q4_k/narrow_to=q8/trans_b",
                "gemm/m=1/n=16/k=256/dtype_b=iq2_xs/narrow_to=q8/trans_b",
                "gemm/m=32/n=512/k=256/dtype_b=bf16/narrow_to=bf16/trans_b/experts=4/experts_used=2"
                "/a_per_expert",
                *self.ids_of(
                    "batch=2 in_channels=8 out_channels=17 height=17 width=19 kernel=3 pad=1 "
                    "dtype_w=f16 narrow_to=f16",
                    "in_channels=64 out_channels=64 groups=64 height=8 width=32 kernel=3 stride=2 "
                    "pad=1 dtype_w=f16 layout=nhwc",
                    "batch=2 in_channels=5 out_channels=17 depth=7 height=9 width=13 kernel_d=2 "
                    "kernel_h=3 kernel_w=4 stride_w=2 stride_d=3 pad=2 pad_left=3 pad_right=3 "
                    "dilation_w=2 dilation_d=2 dtype_w=f16 narrow_to=f16",
                    "in_channels=2 out_channels=3 height=1 width=3 kernel_h=1 kernel_w=2 "
                    "stride_w=3 transposed=true",
                    "batch=2 in_channels=9 out_channels=1 height=10 width=10 kernel=3 stride=2 "
                    "transposed=true dtype_w=f16 narrow_to=f16",
                ),
                "gemm/m=1/n=256/k=1/trans_b",
            ],
        )

    def assert_holds_the_sample_layers(self, path, upward):
        kinds = ("/transposed", "/layout=", "/depth=")
        self.assertEqual(
            [line for line in self.listed(path) if any(kind in line for kind in kinds)],
            self.ids_of(
                DECODER,
                CHANNELS_LAST,
                f"{VOLUME} bias=true",
                *(f"{upward} direction={name}" for name in DIRECTIONS),
                f"{VOLUME} direction=backward-weights",  # Its input needs no gradient.
            ),
        )

    def test_pytorchs_trace(self):
        upward = f"{UPWARD} output_pad_d=1 output_pad_w=1"
        self.assert_holds_the_sample_layers(SAMPLES / "trace.json", upward)

    def test_onednns_log_in_which_output_padding_is_less_padding(self):
        upward = f"{UPWARD} pad_back=0 pad_right=0"
        self.assert_holds_the_sample_layers(SAMPLES / "onednn.log", upward)
