"""ONNX models: the package's own test data, and small ones in its text format."""

import os
import subprocess
from pathlib import Path

from harness import ROOT
from listing import ListingTest

SET_UP = Path(f"{(ROOT / '.toolchain').resolve()}-onnx/bin/python")
PYTHON = os.environ.get("ONEGPU_ONNX_PYTHON", SET_UP if SET_UP.exists() else "python3")
FIND_DATA = "import onnx; print(onnx.__path__[0])"
DATA = Path(
    subprocess.check_output([PYTHON, "-c", FIND_DATA], text=True).strip(), "backend/test/data"
)

ATTENTION = """
    net (float16[batch, tokens, 12] x, int64[unrelated] y) => (float16[?, ?, ?, ?] scores) {
      w = ConstantOfShape <value = float16[1] {0}> (w_shape)
      q = MatMul (x, w)
      shape = Shape (q)
      front = Slice (shape, zero, two)
      back = Slice (shape, two, three)
      head = Div (back, three)
      heads_shape = Concat <axis = 0> (front, three, head)
      heads = Reshape (q, heads_shape)
      left = Transpose <perm = [0, 2, 1, 3]> (heads)
      right = Transpose <perm = [0, 2, 3, 1]> (heads)
      scores = MatMul (left, right)
    }"""
CONSTANTS = {"w_shape": [12, 24], "zero": [0], "two": [2], "three": [3]}


class Onnx(ListingTest):
    def python(self, code):
        self.command(PYTHON, "-c", f"import numpy, onnx, onnx.parser\n{code}")

    def model(self, graph, constants=None, then="onnx.save(model, 'm.onnx')", opset=17):
        """Each constant is a list of integers, or Python code for an array."""
        text = (
            f'<ir_version: 8, opset_import: ["": {opset}, "other": 1, "com.microsoft": 1]> {graph}'
        )
        code = [f"model = onnx.parser.parse_model({text!r})"]
        for name, value in (constants or {}).items():
            tensor = f"onnx.numpy_helper.from_array(numpy.array({value}), {name!r})"
            code.append(f"model.graph.initializer.append({tensor})")
        self.python("\n".join([*code, then]))
        return "m.onnx"

    def assert_known_answer(self, name, tensors):
        folder = DATA / f"node/test_{name}"
        files = {f"input_{i}": tensor for i, tensor in enumerate(tensors)}
        self.python(
            f"for file, name in {files | {'output_0': 'answer'}}.items():\n"
            f"  tensor = onnx.load_tensor(f'{folder}/test_data_set_0/{{file}}.pb')\n"
            "  numpy.save(name, onnx.numpy_helper.to_array(tensor))"
        )
        inputs = [f"--input={tensor}={tensor}.npy" for tensor in tensors]
        run = self.report("run", folder / "model.onnx", *inputs, "--candidate=answer.npy")
        self.assertEqual([result["status"] for result in run["results"]], ["passed"])

    def test_resnet50_has_its_published_layers_and_work(self):
        results = self.results(DATA / "light/light_resnet50.onnx")
        self.assertEqual(sum(r["count"] for r in results), 54)
        self.assertEqual(sum(r["count"] * r["flops"] for r in results), 2 * 4_089_184_256)

    def test_a_nodes_case_gives_onnxs_known_answer(self):
        for name, tensors in [
            ("conv_with_strides_and_asymmetric_padding", ["x", "w"]),
            ("conv_with_autopad_same", ["x", "w"]),
            ("convtranspose_1d", ["x", "w"]),
            ("convtranspose_3d", ["x", "w"]),
            ("convtranspose_autopad_same", ["x", "w"]),
            ("convtranspose_dilations", ["x", "w"]),
            ("convtranspose_output_shape", ["x", "w"]),
            ("convtranspose_pad", ["x", "w"]),
            ("convtranspose_pads", ["x", "w"]),
            ("gemm_all_attributes", ["a", "b", "c"]),
            ("gemm_default_vector_bias", ["a", "b", "bias"]),
        ]:
            with self.subTest(name):
                self.assert_known_answer(name, tensors)

    def test_symbolic_sizes_are_named_and_followed_through_computed_shapes(self):
        model = self.model(ATTENTION, CONSTANTS)
        self.assertIn("--dim tokens=N", self.mistake(model, "--dim", "batch=2"))
        sizes = ("--dim", "batch=2", "--dim", "tokens=5")
        self.assertEqual(
            self.listed(model, *sizes),
            [
                "gemm/m=10/n=24/k=12/dtype=f16/dtype_c=f16",
                "gemm/m=5/n=5/k=8/dtype=f16/dtype_c=f16/batch=6",
            ],
        )
        self.assertIn("did you mean 'batch'", self.mistake(model, *sizes, "--dim", "bacth=1"))

    def test_shapes_are_computed_by_the_models_operator_set_whatever_it_left_open(self):
        graph = """
            net (float[5] x, float[9, 4] table, float[4, 6] w) => (float[?, ?] y) {
              size = Size (x)
              end = Unsqueeze <axes = [0]> (size)
              places = Slice (positions, zero, end)
              rows = Gather (table, places)
              y = MatMul (rows, w)
            }"""
        save = (
            "open_size = onnx.helper.make_tensor_value_info('places', 7, ['unk__0'])\n"
            "model.graph.value_info.append(open_size)\n"
            "onnx.save(model, 'm.onnx')"
        )
        model = self.model(graph, {"zero": [0], "positions": list(range(9))}, save, opset=11)
        self.assertEqual(self.listed(model), ["gemm/m=5/n=6/k=4"])

    def test_weights_are_not_needed(self):
        graph = "net (float[1, 600] x) => (float[?, ?] y) { y = Gemm <transB = 1> (x, w) }"
        save = (
            "onnx.save(model, 'inside')\n"
            "onnx.save(model, 'm.onnx', save_as_external_data=True, location='weights')"
        )
        self.model(graph, {"w": "numpy.ones((500, 600), 'f4')"}, save)
        (self.folder / "weights").unlink()
        for name in ("inside", "m.onnx"):
            self.assertEqual(self.listed(name), ["gemm/m=1/n=500/k=600/trans_b"])

    def test_what_cannot_run_is_listed_with_its_cause(self):
        model = self.model("""
            net (float[1, 2, 5] x, float[2, 2, 3] w, float[1, 1, 3, 3, 3, 3] v, double[2, 2] d,
                 bool c) => (float[?, ?, ?] a) {
              a = Conv <pads = [1, 0]> (x, w)
              e = Conv (v, v)
              f = MatMul (d, d)
              g = other.Mystery (x)
              h = MatMul (g, x)
              i = Einsum <equation = "ij,jk"> (d, d)
              j = If (c) <then_branch = yes () => (double[2, 2] k) { k = MatMul (d, d) },
                          else_branch = no () => (double[2, 2] l) { l = Identity (d) }>
            }""")
        self.assertEqual(
            self.listed(model),
            [
                "conv/in_channels=2/height=1/width=5/out_channels=2/kernel_h=1/kernel_w=3/pad_left=1",
                "4-D convolution is not supported",
                "type DOUBLE is not supported",
                "the operator Mystery is not supported",
                "ONNX cannot infer the shape of g",
                "the operator Einsum is not supported",
                "it is inside If, so how often it runs is not known",
            ],
        )

    def test_a_bias_and_an_activation_are_fused_however_they_are_spelled(self):
        constants = {"root": 2**0.5, "one": 1, "half": 0.5, "six": 6, "zero": 0}
        model = self.model(
            """net (float[2, 3] x, float[3, 4] w4, float[4] b, float[3, 5] w5, float[3, 6] w6,
                    float[3, 7] w7, float[3, 8] w8) => (float[?, ?] gelu, float[?, ?] needed) {
              p = MatMul (x, w4)   q = Add (b, p)   r = Div (q, root)   s = Erf (r)
              t = Add (s, one)     u = Mul (q, t)   gelu = Mul (u, half)
              c = Gemm (x, w5)     d = Sigmoid (c)  silu = Mul (c, d)
              e = Gemm (x, w6)     relu6 = Clip (e, zero, six)
              needed = Gemm (x, w7)  f = Relu (needed)
              g = Gemm (x, w8)     h = Relu (g)     i = Neg (g)
            }""",
            {name: f"{value}, 'f4'" for name, value in constants.items()},
        )
        self.assertEqual(
            self.listed(model),
            [
                "gemm/m=2/n=4/k=3/bias/activation=gelu-erf",
                "gemm/m=2/n=5/k=3/activation=silu",
                "gemm/m=2/n=6/k=3/activation=clip:0:6",
                "gemm/m=2/n=7/k=3",
                "gemm/m=2/n=8/k=3",
            ],
        )

    def test_resnet50s_relus_are_fused_and_each_block_has_one_residual(self):
        results = self.results(DATA / "light/light_resnet50.onnx")

        def layers_with(part):
            return sum(r["count"] for r in results if part in r["id"])

        self.assertEqual((layers_with("activation=relu"), layers_with("residual")), (49, 16))

    def test_onnx_runtimes_attention_and_the_layers_after_it(self):
        model = self.model("""
            net (float[2, 3, 16] x, float[16, 48] w, float[48] b, float[2, 5, 16] memory,
                 float[2, 3, 8] kv, float[2, 2, 20, 4] past, float[5, 7] out)
                => (float[?, ?, ?] y) {
              p = com.microsoft.Attention <num_heads = 2, unidirectional = 1> (x, w, b)
              q = com.microsoft.MultiHeadAttention <num_heads = 4> (p, memory, memory)
              r = com.microsoft.GroupQueryAttention
                  <num_heads = 4, kv_num_heads = 2, local_window_size = 9> (q, kv, kv, past, past)
              s = com.microsoft.FusedMatMul <transB = 1, alpha = 2.0> (r, memory)
              y = MatMul (s, out)
            }""")
        self.assertEqual(
            self.listed(model),
            [
                "gemm/m=6/n=48/k=16/bias",
                "attention/heads=2/queries=3/keys=3/head_dim=8/batch=2/causal/layout=bshd",
                "attention/heads=4/queries=3/keys=5/head_dim=4/batch=2/layout=bshd",
                "attention/heads=4/kv_heads=2/queries=3/keys=23/head_dim=4/batch=2/causal/window=9",
                "gemm/m=3/n=5/k=16/trans_b/alpha=2/batch=2",
                "gemm/m=6/n=7/k=5",
            ],
        )

    def test_attention_gives_onnxs_known_answer(self):
        if not (DATA / "node/test_attention_4d").exists():
            self.skipTest("this release of ONNX has no Attention")
        for name in ("4d_gqa_causal", "4d_diff_heads_sizes_softcap", "4d_scaled"):
            with self.subTest(name):
                self.assert_known_answer(f"attention_{name}", ["q", "k", "v"])

    def test_integers_are_summed_into_s32(self):
        model = self.model(
            "net (uint8[4, 8] a, int8[8, 6] b, uint8 zero) => (int32[?, ?] c)"
            " { c = MatMulInteger (a, b, zero) }"
        )
        self.assertEqual(self.listed(model), ["gemm/m=4/n=6/k=8/dtype=u8/dtype_b=s8/dtype_c=s32"])

    def test_a_file_that_is_no_whole_model_is_refused(self):
        whole = (DATA / "node/test_gemm_all_attributes/model.onnx").read_bytes()
        self.assertIn("cut short", self.mistake(self.write("cut.onnx", whole[:100])))
        self.assertIn("cannot be read as ONNX", self.mistake(self.write("empty.onnx", b"")))

    def test_a_python_without_onnx_is_named(self):
        model = DATA / "node/test_matmul_2d/model.onnx"
        self.assertIn(
            "ONEGPU_ONNX_PYTHON", self.mistake(model, env={"ONEGPU_ONNX_PYTHON": "false"})
        )
