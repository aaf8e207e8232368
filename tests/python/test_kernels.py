"""Our kernels on NumPy arrays. Small whole numbers make NumPy's answers exact."""

import concurrent.futures
import itertools
import json
import os
import sys

import numpy as np
from harness import BENCH, BUILD, ROOT, ToolTest
from numpy.testing import assert_allclose

PACKAGE = {
    "PYTHONPATH": str(ROOT / "python"),
    "ONEGPU_BENCH": str(BENCH),
    "ONEGPU_LIBRARY": str(BUILD / "kernels/c/libonegpu.so"),
}
os.environ.update(PACKAGE)
sys.path.insert(0, PACKAGE["PYTHONPATH"])
import onegpu  # noqa: E402

RANDOM = np.random.default_rng(1)


def whole(*shape, dtype=np.float32):
    return RANDOM.integers(-3, 4, shape).astype(dtype)


def q8_0(weights):
    """Blocks with a scale of 1."""
    codes = weights.astype(np.int8).view(np.uint8).reshape(*weights.shape[:-1], -1, 32)
    scales = np.ones((*codes.shape[:-1], 1), np.float16).view(np.uint8)
    return np.concatenate([scales, codes], -1).reshape(*weights.shape[:-1], -1)


def convolved(x, w, stride=1, pad=0):
    padded = np.pad(x, ((0, 0), (0, 0), (pad, pad), (pad, pad)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, w.shape[2:], (2, 3))
    return np.einsum("nchwij,ocij->nohw", windows[:, :, ::stride, ::stride], w)


def attended(q, k, v, mask=0):
    scores = q.astype(float) @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1]) + mask
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return (weights / weights.sum(-1, keepdims=True) @ v).astype(np.float32)


class KernelTest(ToolTest):
    def assert_same(self, got, expected, tolerance=0):
        self.assertEqual((got.shape, got.dtype), (np.shape(expected), expected.dtype))
        assert_allclose(got, expected, rtol=0, atol=tolerance)

    def assert_refused(self, error, cause, function, *arrays, **fields):
        with self.subTest(cause), self.assertRaisesRegex(error, cause):
            function(*arrays, **fields)


class Gemm(KernelTest):
    def test_shapes_follow_matmul(self):
        firsts = [(5,), (4, 5), (1, 4, 5), (3, 4, 5), (2, 1, 4, 5)]
        for first, second in itertools.product(firsts, [(5,), (5, 6), (3, 5, 6)]):
            with self.subTest(a=first, b=second):
                a, b = whole(*first), whole(*second)
                self.assert_same(onegpu.gemm(a, b), a @ b)

    def test_any_view_gives_what_a_copy_gives(self):
        def views(rows, columns):
            unaligned = np.frombuffer(b"." + whole(rows, columns).tobytes(), np.float32, offset=1)
            yield unaligned.reshape(rows, columns)
            yield whole(columns, rows).T
            yield whole(2 * rows, columns + 3)[::-2, 3:]
            yield whole(rows, columns).astype(">f4")
            yield np.broadcast_to(whole(columns), (rows, columns))
            yield whole(2, columns, rows).swapaxes(1, 2)

        for a, b in itertools.product(views(4, 5), views(5, 6)):
            self.assert_same(onegpu.gemm(a, b), a @ b)
            stored = onegpu.gemm(a.swapaxes(-1, -2), b.swapaxes(-1, -2), trans_a=1, trans_b=1)
            self.assert_same(stored, a @ b)

    def test_the_epilogue_leaves_its_arrays_alone(self):
        a, b, c, bias = whole(4, 5), whole(5, 6), whole(4, 6), list(range(6))
        before = c.copy()
        got = onegpu.gemm(a, b, c=c, bias=bias, alpha=2, activation="clip::6")
        self.assert_same(got, np.minimum(2 * a @ b + c + np.float32(bias), 6))
        self.assert_same(c, before)
        got = onegpu.gemm(a, b, activation="leaky-relu:0.5")
        self.assert_same(got, np.maximum(a @ b, a @ b / 2))

    def test_types_come_from_the_arrays_or_the_keywords(self):
        a, b = whole(4, 32), whole(32, 6)
        half_a, half_b = a.astype(np.float16), b.astype(np.float16)
        self.assert_same(onegpu.gemm(half_a, b), a @ b)
        self.assert_same(onegpu.gemm(half_a, half_b, dtype_c=np.float16), half_a @ half_b)
        self.assert_same(onegpu.gemm(a.tolist(), b.astype(float), dtype="f32"), a @ b)
        self.assert_same(onegpu.gemm(a, q8_0(b.T.copy()), dtype_b="q8_0"), a @ b)
        bytes_a, bytes_b = a.astype(np.int8), b.astype(np.int8)
        self.assert_same(onegpu.gemm(bytes_a, bytes_b), (a @ b).astype(np.int32))
        self.assert_same(onegpu.gemm(bytes_a, bytes_b, scale_b=0.5), a @ b / 2)

    def test_bf16_is_rounded_to_nearest_even(self):
        values = np.float32([[257], [259], [-261.5], [np.inf], [np.nan]])
        values.view(np.uint32)[-1] = 0xFFFFFFFF
        got = onegpu.gemm(values, np.uint16([[0x3F80]]), dtype="bf16", dtype_c="bf16")
        self.assert_same(got, np.float32([[256], [260], [-262], [np.inf], [np.nan]]))

    def test_ids_route_rows_to_experts(self):
        a, b, bias = whole(3, 32), whole(4, 32, 5), whole(4, 5)
        ids = np.array([[3, 0], [1, 1], [2, 3]])
        expected = np.einsum("mk,mukn->mun", a, b[ids])
        self.assert_same(onegpu.gemm(a, b, ids=ids, bias=bias), expected + bias[ids])
        self.assert_same(onegpu.gemm(a, b, ids=ids[:, 1]), expected[:, 1])
        blocks = q8_0(b.swapaxes(1, 2).copy())
        each = np.stack([a, -a], 1)
        got = onegpu.gemm(each, blocks, ids=ids, dtype_b="q8_0")
        self.assert_same(got, expected * np.float32([[1], [-1]]))
        self.assertFalse(onegpu.gemm(a, b, ids=[-1, 4, 2**32]).any())

    def test_mistakes_are_named(self):
        a, b = whole(4, 5), whole(5, 6)
        for cause, arrays, fields in (
            ("k is 4 by b, but 5 by a", (a, a), {}),
            ("m is 4 by a, but 9 by the keyword", (a, b), {"m": 9}),
            ("batches of a .* differ", (whole(2, 4, 5), whole(3, 5, 6)), {}),
            (r"bias has shape \(4,\)", (a, b), {"bias": whole(4)}),
            ("there is no c", (a, b), {"beta": 1}),
            ("stride_a is 20 by the array a, but 0", (whole(2, 4, 5), b), {"stride_a": 0}),
            ("ldc is 6 by the array c", (whole(2, 4, 5), b), {"ldc": 12, "stride_c": 6}),
            ("offset_b is 0 by the array b", (a, b), {"offset_b": 1}),
            ("m is 0", (a[:0], b), {}),
            ("gemm has no field colour", (a, b), {"colour": 1}),
            ("activation is swirl, but must be one of", (a, b), {"activation": "swirl"}),
            ("too many constants", (a, b), {"activation": "relu:6"}),
            ("is float64, but must be one of", (a, b), {"dtype_c": float}),
            ("both inputs are integers, or neither", (a, b.astype(np.int8)), {}),
            ("a block of q4_0 takes 18", (a, b.astype(np.uint8)), {"dtype_b": "q4_0"}),
            ("axes must be .experts, k, n", (a, b), {"ids": [0, 0, 0, 0]}),
            ("none of that name", (a, b), {"variant": "best"}),
        ):
            self.assert_refused(onegpu.InvalidArgument, cause, onegpu.gemm, *arrays, **fields)
        for cause, arrays, fields in (
            ("a is float64", (a.astype(float), b), {}),
            ("b is None, but must be an array", (a, None), {}),
            ("must hold real numbers", (a * 1j, b), {"dtype": "f32"}),
            ("bias is bool", (a, b), {"bias": True}),
            ("s8 cannot hold", (100 * a.astype(int), b.astype(int)), {"dtype": "s8"}),
            ("q4_0 comes as uint8", (a, b), {"dtype_b": "q4_0"}),
            ("ids is float32", (a, b[None]), {"ids": whole(4)}),
            ("alpha is a list", (a, b), {"alpha": [1]}),
        ):
            self.assert_refused(TypeError, cause, onegpu.gemm, *arrays, **fields)


class Conv(KernelTest):
    def test_forms_of_one_convolution(self):
        x, w, bias = whole(2, 3, 7, 6), whole(4, 3, 3, 3), whole(4)
        y = convolved(x, w, stride=2, pad=1)
        self.assert_same(onegpu.conv(x, w, stride=2, pad=1, bias=bias), y + bias[:, None, None])
        self.assert_same(onegpu.conv(x[1], w, stride=(2, 2), padding=1, residual=y[1]), 2 * y[1])
        last = (0, 2, 3, 1)
        got = onegpu.conv(x.transpose(last), w.transpose(last), layout="nhwc", padding="same")
        self.assert_same(got, convolved(x, w, pad=1).transpose(last))
        line = convolved(x[:, :, :1], w[:, :, :1], stride=2)[:, :, 0].astype(np.float16)
        self.assert_same(onegpu.conv(x[:, :, 0], w[:, :, 0], stride=2, dtype="f16"), line)

    def test_gradients_are_the_adjoints(self):
        x, w, dy = whole(2, 3, 7, 6), whole(4, 3, 3, 3), whole(2, 4, 5, 4)
        dx = onegpu.conv(dy=dy, w=w, direction="backward-data", height=7, width=6)
        dw = onegpu.conv(x, dy=dy, direction="backward-weights", kernel=3)
        self.assertEqual([np.sum(dx * x), np.sum(dw * w)], [np.sum(convolved(x, w) * dy)] * 2)

    def test_mistakes_are_named(self):
        x, w = whole(1, 4, 5, 5), whole(2, 4, 3, 3)
        backward = {"direction": "backward-weights", "dy": whole(1, 2, 2, 3)}
        for cause, arrays, fields in (
            ("in_channels is 8 by w with groups=2, but 4 by x", (x, w), {"groups": 2}),
            ("stride is .1, 2, 3., but the axes", (x, w), {"stride": (1, 2, 3)}),
            ("stride_h is 0", (x, w), {"stride": 0}),
            ("w has 2 axes", (x, w[0, 0]), {}),
            ("x has shape .5, 5.", (x[0, 0], w), {}),
            ("padding and pad are one", (x, w), {"pad": 0, "padding": 1}),
            ("auto_pad is same-upper by padding", (x, w), {"padding": "same", "auto_pad": "valid"}),
            ("do not tell kernel_h or kernel_w", (x,), backward),
            (
                "dy has shape .2,., but must",
                (None, w),
                {"direction": "backward-data", "dy": w[:, 0, 0, 0]},
            ),
            ("dy has shape .1, 2, 2, 3., but y", (x,), backward | {"kernel": 3}),
        ):
            self.assert_refused(onegpu.InvalidArgument, cause, onegpu.conv, *arrays, **fields)
        self.assert_refused(TypeError, "takes the arrays x and w", onegpu.conv, x)


class Filter(KernelTest):
    def test_weights_are_centred_and_not_flipped(self):
        image, weights = whole(9, 7).T, whole(3, 3)
        expected = convolved(image[None, None], weights[None, None], pad=1)[0, 0]
        self.assert_same(onegpu.filter(image, weights, border="zero"), expected)
        framed = image.copy()
        framed[1:-1, 1:-1] = expected[1:-1, 1:-1]
        self.assert_same(onegpu.filter(image, weights, border="skip"), framed)

    def test_bytes_have_up_to_four_channels(self):
        image = RANDOM.integers(0, 256, (6, 7, 4), np.uint8)
        shifted = np.roll(image, -1, 1)
        for channels in (np.s_[:], np.s_[:3], 0):
            got = onegpu.filter(image[..., channels], [[0, 0, 1]], border="wrap")
            self.assert_same(got, shifted[..., channels])

    def test_mistakes_are_named(self):
        invalid, image = onegpu.InvalidArgument, whole(4, 4)
        self.assert_refused(TypeError, "uint8 or float32", onegpu.filter, image.astype(float))
        self.assert_refused(invalid, "at most 1 of float32", onegpu.filter, whole(4, 4, 3))
        self.assert_refused(invalid, "must be odd", onegpu.filter, image, whole(2, 3))
        self.assert_refused(invalid, "kind is custom", onegpu.filter, image, image, kind="box")
        self.assert_refused(invalid, "result is read only", onegpu.filter, image, result=image)
        self.assert_refused(invalid, "pitch is 16 by the array", onegpu.filter, image, pitch=32)
        grey_and_alpha = np.zeros((4, 4, 2), np.uint8)
        for alpha in ({"keep_alpha": True}, {"set_alpha": 0}):
            self.assert_refused(invalid, "image has 2", onegpu.filter, grey_and_alpha, **alpha)


class Attention(KernelTest):
    def test_forms_of_one_problem(self):
        q, k, v = whole(2, 4, 3, 32), whole(2, 2, 5, 32), whole(2, 2, 5, 8)
        o = attended(q, k.repeat(2, 1), v.repeat(2, 1))
        self.assert_same(onegpu.attention(q, k, v), o, 1e-4)
        self.assert_same(onegpu.attention(q[1, 0], k[1, 0], v[1, 0]), o[1, 0], 1e-4)
        self.assert_same(onegpu.attention(q, q8_0(k), v, dtype_k="q8_0"), o, 1e-4)
        by_position = (it[0].swapaxes(0, 1) for it in (q, k, v))
        self.assert_same(onegpu.attention(*by_position, layout="bshd"), o[0].swapaxes(0, 1), 1e-4)

    def test_a_mask_hides_keys_as_causal_and_keys_do(self):
        q, k, v = whole(2, 3, 8), whole(2, 5, 8), whole(2, 5, 8)
        seen = np.tri(3, 5, 2, bool)
        added = np.where(seen, 0, -np.inf)
        for how in ({"causal": True}, {"mask": seen[None, None]}, {"mask": added}):
            self.assert_same(onegpu.attention(q, k, v, **how), attended(q, k, v, added), 1e-4)
        for how in ({"keys": 3}, {"mask": seen[0]}):
            self.assert_same(onegpu.attention(q, k, v, **how), attended(q, k, v, added[0]), 1e-4)

    def test_mistakes_are_named(self):
        invalid, q = onegpu.InvalidArgument, whole(4, 3, 8)
        for error, cause, arrays, fields in (
            (invalid, "v has shape .* empty", (q, q, q[..., :0]), {}),
            (invalid, "must divide heads", (q, q[:3], q[:3]), {}),
            (invalid, "head_dim is 4 by k, but 8 by q", (q, q[..., :4], q), {}),
            (invalid, r"does not broadcast to \(3, 3\)", (q, q, q), {"mask": whole(4, 3, 3)}),
            (TypeError, "give bools, or floats", (q, q, q), {"mask": np.eye(3, dtype=int)}),
        ):
            self.assert_refused(error, cause, onegpu.attention, *arrays, **fields)


class JudgedByTheTool(KernelTest):
    def test_every_field_reaches_the_kernel(self):
        def image_filter(image, weights, result, problem):
            custom = weights if problem["kind"] == "custom" else None
            return onegpu.filter(image, custom, result=result, **problem)

        gemm = {"op": "gemm", "m": 5, "n": 6, "k": 32}
        routed = gemm | {"experts": 3, "experts_used": 2}
        conv = {"op": "conv", "in_channels": 4, "out_channels": 6, "height": 5, "width": 6}
        conv |= {"groups": 2, "kernel": 2, "stride_h": 2, "pad_top": 1, "layout": "nhwc"}
        cases = [
            gemm | {"batch": 2, "stride_b": 0, "trans_a": True, "beta": 2, "dtype": "bf16"},
            gemm | {"dtype_b": "q4_1", "bias": True, "activation": "hard-sigmoid"},
            routed | {"a_per_expert": True, "dtype": "s8", "scales": True},
            conv | {"depth": 3, "transposed": True, "output_pad_h": 1},
            conv | {"direction": ["backward-data", "backward-weights"], "dtype_w": "f16"},
            {"op": "filter", "width": 9, "height": 7, "border": "skip", "keep_alpha": True},
            {"op": "attention", "heads": 2, "queries": 3, "keys": 5, "capacity": 7, "head_dim": 8}
            | {"mask": True, "alibi": 8, "sinks": True, "window": 2, "dtype_o": "f16"},
        ]
        results = onegpu.check(
            gemm=onegpu.gemm,
            conv=onegpu.conv,
            filter=image_filter,
            attention=onegpu.attention,
            suite=self.write("cases.json", {"cases": cases}),
        )
        self.assertEqual([it.status for it in results], ["passed"] * 8, str(results))


class Devices(KernelTest):
    A = whole(8, 8)

    def python(self, program, **env):
        return self.command(sys.executable, "-B", "-c", program, env=PACKAGE | env).stdout.strip()

    def test_the_device_is_listed_as_the_tool_lists_it(self):
        info = onegpu.Device().info
        self.assertEqual(onegpu.devices()[info.index], info)
        self.assertIn(f"Device {info.index}: {info.name}\n", self.bench("devices").stdout)
        self.assertIn(f" {onegpu.version()} ", self.bench("--version").stdout)
        for index in (-1, 99, 2**32):
            self.assert_refused(onegpu.NoDevice, f"no device {index}", onegpu.Device, index)

    def test_options_and_profiles_choose_the_kernel(self):
        def variant(device, **options):
            self.assert_same(onegpu.gemm(self.A, self.A, device=device, **options), self.A @ self.A)
            return device.last_variant

        device = onegpu.Device()
        usual = variant(device)
        self.assertEqual(variant(device, variant="fallback", mode="deterministic"), "fallback")
        self.assertNotEqual(variant(device, avoided=usual), usual)
        forced = {"variant": "rows-1x8x256", "mode": "deterministic"}
        self.assert_refused(onegpu.Unsupported, "fast mode only", variant, device, **forced)
        self.assert_refused(ValueError, "is -1", variant, device, max_scratch_bytes=-1)
        profile = json.loads((ROOT / "tests/released/0.2.0/profile.json").read_text())
        usual = variant(onegpu.Device(profile=self.write("p.json", profile)))
        self.write("p.json", profile | {"failed": [f"gemm/{usual}"]})
        self.assertNotEqual(variant(onegpu.Device(profile=self.folder / "p.json")), usual)
        self.assert_refused(ValueError, "cannot be read", onegpu.Device, tuning=self.folder / "no")

    def test_threads_share_a_device(self):
        inputs = [whole(8, 8) for _ in range(32)]
        with concurrent.futures.ThreadPoolExecutor(4) as threads:
            got = list(threads.map(lambda a: onegpu.gemm(a, a), inputs))
        self.assert_same(np.stack(got), np.stack(inputs) @ np.stack(inputs))

    def test_a_forked_process_uses_its_parents_devices_and_ends(self):
        program = """
import atexit, onegpu, os, signal
def square(device): return onegpu.gemm([[3]], [[3]], dtype="f32", device=device).item()
own = onegpu.Device()
for devices in ([], [None, own]):
    square(None), square(own)
    if os.fork() == 0:
        signal.alarm(60)
        total = int(sum(map(square, devices)))
        atexit._run_exitfuncs()
        os._exit(total)  # Mesa's own exit handler does not survive a fork.
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)"""
        self.assertEqual(self.python(program).split(), ["0", "18"])

    def test_a_lost_device_is_opened_again(self):
        program = """
import onegpu, os
def square(): return onegpu.gemm([[3]], [[3]], dtype="f32", variant="fallback").item()
square()
os.environ["ONEGPU_FAULT"] = "lost:1"
try: square()
except onegpu.DeviceLost:
    del os.environ["ONEGPU_FAULT"]
    print(square())"""
        layer = {"VK_INSTANCE_LAYERS": "VK_LAYER_ONEGPU_faults"}
        layer["VK_LAYER_PATH"] = str(BUILD / "fault-layer")
        self.assertEqual(self.python(program, **layer), "9.0")

    def test_importing_needs_no_library_and_hides_no_builtin(self):
        program = "from onegpu import *; print(list(filter(None, [0, 1])), check.__name__)"
        self.assertEqual(self.python(program, ONEGPU_LIBRARY="absent"), "[1] check")
