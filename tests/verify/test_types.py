"""A type for each tensor, permissions to lose precision, integers, and the bounds of candidates."""

import numpy as np
from candidates import ONLY_THE_SHADER, TYPES_SHADER, CandidateTest, flags, with_bits


def uniform(seed, *shape):
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype("f4")


def winograd_4x4(x, w):
    """F(4x4, 3x3) in f32, with the usual points 0, +-1, +-2. The image is 4 i + 2 a side."""
    points = np.array([0.0, 1, -1, 2, -2])

    def powers(count):
        return np.vstack([np.vander(points, count, increasing=True), np.eye(count)[-1]])

    norms = np.array([np.prod(p - points[points != p]) for p in points] + [1])[:, None]
    out, weigh = powers(4).T.astype("f4"), (powers(3) / norms).astype("f4")
    take = (np.linalg.inv(powers(6)).T * norms).round().astype("f4")
    tiles = np.lib.stride_tricks.sliding_window_view(x, (6, 6), (1, 2))[:, ::4, ::4]
    products = (weigh @ w @ weigh.T)[:, :, None, None] * (take @ tiles @ take.T)
    y = out @ products.sum(axis=1) @ out.T
    return y.transpose(0, 1, 3, 2, 4).reshape(len(w), x.shape[1] - 2, x.shape[2] - 2)


class Fields(CandidateTest):
    def test_one_problem_has_one_id_however_its_types_are_given(self):
        gemm = ["gemm", *flags(m=2, n=3, k=32)]
        conv = ["conv", *flags(in_channels=1, out_channels=1, height=1, width=1, kernel=1)]
        for problem, types, part in [
            (gemm, flags(dtype_a="f16", dtype_b="f16", dtype_c="f32"), "k=32/dtype=f16/fast"),
            (gemm, flags(narrow_to="none", accumulate="f32", dtype_b="f32"), "k=32/fast"),
            (gemm, flags(dtype="f16", dtype_a="f32"), "k=32/dtype_b=f16/fast"),
            (gemm, flags(dtype_b="f16"), "k=32/dtype_b=f16/fast"),
            (gemm, flags(dtype_a="f16"), "k=32/dtype=f16/dtype_b=f32/fast"),
            (gemm, flags(dtype_b="Q4_0"), "k=32/dtype_b=q4_0/trans_b/fast"),
            (gemm, flags(dtype="int8", dtype_c="s32"), "k=32/dtype=s8/dtype_c=s32/fast"),
            (gemm, ["--narrow-to=tf32", "--prepared"], "k=32/narrow_to=tf32/fast/prepared"),
            (conv, flags(dtype="f16", dtype_y="f16"), "kernel=1/dtype=f16/fast"),
            (conv, flags(dtype_x="f16"), "kernel=1/dtype=f16/dtype_w=f32/dtype_y=f32/fast"),
        ]:
            (result,) = self.planned(*problem, *types)
            self.assertTrue(result["id"].endswith(part), result["id"])
            self.assertEqual(self.planned(*result["command"].split()[1:])[0], result)

    def test_types_and_prepared_come_back_from_every_kind_of_file(self):
        problem = ["gemm", *flags(m=2, n=3, k=32, dtype="f16", dtype_b="f32,q8_0"), "--prepared"]
        ids = [result["id"] for result in self.planned(*problem)]
        self.bench(*problem, "--dry-run", "--json=r.json", "--csv=r.csv")
        for file in ["r.json", "r.csv"]:
            self.assertEqual([result["id"] for result in self.planned("run", file)], ids)

    def test_what_makes_no_sense_is_refused_with_its_cause(self):
        gemm = ["gemm", "--m=2", "--n=2", "--dry-run"]
        for fields, cause in [
            (flags(k=2, narrow_to="tf32", mode="deterministic"), "deterministic mode"),
            (flags(k=2, accumulate="f16", mode="deterministic"), "deterministic mode"),
            (flags(k=2, dtype_a="s8"), "both inputs are integers"),
            (flags(k=2, dtype="s8", dtype_c="s32", alpha=2), "no alpha"),
            (flags(k=2, scales="on"), "integer inputs"),
            (flags(k=32, dtype="q4_0"), "dtype_b alone"),
            (flags(k=40000, dtype="u8"), "overflow 32 bits"),
        ]:
            self.assertIn(cause, self.refusal(*gemm, *fields))

    def test_a_prepared_case_reports_the_time_of_preparing(self):
        problem = ["gemm", *flags(m=2, n=2, k=2, iterations=1, prepared="off,on")]
        usual, prepared = self.report(*problem)["results"]
        self.assertNotIn("prepare_us", usual["timing"])
        self.assertGreaterEqual(prepared["timing"]["prepare_us"], 0)
        self.assertEqual(prepared["verification"]["digest"], usual["verification"]["digest"])


class Candidates(CandidateTest):
    def test_a_float16_output_needs_its_flag(self):
        given = self.inputs(a=np.array([[32, 1]], "f2"), b=np.array([[64], [1]], "f2"))
        problem = ["gemm", *flags(m=1, n=1, k=2, dtype="f16"), *given]
        self.judged([*problem, "--dtype-c=f16"], np.array([[2048]], "f2"))
        self.judged([*problem, "--dtype-c=f16"], np.array([[2052]], "f2"), code=1)
        message = self.judged(problem, np.array([[2048]], "f2"), code=1)["message"]
        self.assertRegex(message, "float16.*--dtype-c f16")

    def test_narrow_to_allows_its_own_rounding_and_no_coarser(self):
        for k in [16, 4096]:
            a, b = uniform(1, 24, k), uniform(2, k, 24)
            problem = ["gemm", *flags(m=24, n=24, k=k), *self.inputs(a=a, b=b)]
            nearest, cut = (with_bits(a, 11, n) @ with_bits(b, 11, n) for n in [True, False])
            coarser = with_bits(a, 8) @ with_bits(b, 8)
            for output in [nearest, cut]:
                self.assertEqual(self.patterns(problem, output), ["precision-lost"])
            for output in [nearest, cut, with_bits(a, 11) @ b, a @ b]:
                self.judged([*problem, "--narrow-to=tf32"], output)
            self.judged([*problem, "--narrow-to=f16"], nearest)
            self.judged([*problem, "--narrow-to=bf16"], coarser)
            for allowed in ["tf32", "f16"]:
                self.judged([*problem, f"--narrow-to={allowed}"], coarser, code=1)

    def test_accumulate_allows_f16_sums_and_no_coarser(self):
        a, b = uniform(1, 24, 2048).astype("f2"), uniform(2, 2048, 24).astype("f2")
        problem = ["gemm", *flags(m=24, n=24, k=2048, dtype="f16"), *self.inputs(a=a, b=b)]

        def summed(bits, order):
            c = np.zeros((24, 24), "f4")
            for k in order:
                c = with_bits(c + np.outer(a[:, k].astype("f4"), b[k]), bits)
            return c

        for order in [range(2048), range(2047, -1, -1)]:
            self.judged(problem, summed(11, order), code=1)
            self.judged([*problem, "--accumulate=f16"], summed(11, order))
        self.judged([*problem, "--accumulate=f16"], summed(8, range(2048)), code=1)

    def test_a_convolution_with_three_types(self):
        x, w = uniform(1, 1, 64, 5, 5), uniform(2, 8, 64, 1, 1).astype("f2")
        sizes = flags(in_channels=64, out_channels=8, height=5, width=5, kernel=1)
        problem = ["conv", *sizes, *flags(dtype_w="f16", dtype_y="bf16"), *self.inputs(x=x, w=w)]
        y = np.einsum("nchw,oc->nohw", x, w[:, :, 0, 0].astype("f4"))
        self.judged(problem, with_bits(y, 8))
        self.judged(problem, with_bits(y, 8, nearest=False), code=1)

    def test_integer_sums_are_exact(self):
        a = np.random.default_rng(1).integers(200, 256, (4, 4096), "u1")
        b = np.random.default_rng(2).integers(100, 128, (4096, 5), "i1")
        c = a.astype("i4") @ b.astype("i4")
        sizes = flags(m=4, n=5, k=4096, dtype_a="u8", dtype_b="s8")
        problem = ["gemm", *sizes, *self.inputs(a=a, b=b)]
        self.judged([*problem, "--dtype-c=s32"], c)
        self.judged([*problem, "--dtype-c=s32"], c + np.eye(4, 5, dtype="i4"), code=1)
        rows, columns = uniform(3, 4), uniform(4, 5)
        scaled = [*problem, "--scales", *self.inputs(scale_a=rows, scale_b=columns)]
        self.judged([*scaled, "--mode=deterministic"], c.astype("f4") * rows[:, None] * columns)
        self.assertEqual(self.patterns(scaled, c.astype("f4")), ["scales-ignored"])

    def test_a_number_that_is_no_such_integer_is_refused(self):
        problem = ["gemm", *flags(m=1, n=1, k=1, dtype="s8")]
        for wrong in [0.5, 128, -129, np.nan]:
            self.assertIn("from -128 to 127", self.refusal(*problem, *self.inputs(a=[[wrong]])))

    def test_data_that_hides_faults_makes_the_check_weak(self):
        a, b = uniform(1, 8, 65536), uniform(2, 65536, 8)
        problem = ["gemm", *flags(m=8, n=8, k=65536), *self.inputs(a=abs(a), b=abs(b))]
        weak = self.judged(problem, abs(a) @ abs(b))
        self.assertEqual(weak["verification"]["blind_spots"], ["dropped-term", "narrowed-input"])
        self.assertIn("full, weak", self.bench(*problem, "--candidate=candidate.npy").stdout)
        problem = ["gemm", *flags(m=8, n=8, k=4096), *self.inputs(a=a[:, :4096], b=b[:4096])]
        sharp = self.judged(problem, a[:, :4096] @ b[:4096])
        self.assertFalse(sharp["verification"].get("blind_spots"))

    def test_mistakes_of_the_epilogue_are_named(self):
        a, b, c, bias = (
            uniform(1, 32, 1024),
            uniform(2, 1024, 32),
            uniform(3, 32, 32),
            uniform(4, 32),
        )
        problem = ["gemm", *flags(m=32, n=32, k=1024), *self.inputs(a=a, b=b)]
        with_bias = ["--bias", "--activation=relu", *self.inputs(bias=bias)]
        for epilogue, output, pattern in [
            (["--activation=gelu-erf"], np.maximum(a @ b, 0), "wrong-activation"),
            (["--beta=0.5", *self.inputs(c=c)], a @ b + c, "beta-taken-for-1"),
            (with_bias, np.maximum(a @ b, 0) + bias, "bias-after-activation"),
        ]:
            self.assertEqual(self.patterns([*problem, *epilogue], output), [pattern])

    def test_winograd_passes_normwise_and_is_told_so(self):
        x, w = uniform(1, 3, 58, 58), uniform(2, 32, 3, 3, 3)
        sizes = flags(in_channels=3, out_channels=32, height=58, width=58, kernel=3)
        problem = ["conv", *sizes, *self.inputs(x=x, w=w)]
        y = winograd_4x4(x, w)
        self.assertIn("--bound normwise", self.judged(problem, y, code=1)["message"])
        self.judged([*problem, "--bound=normwise"], y)
        narrowed = winograd_4x4(with_bits(x, 11), with_bits(w, 11))
        self.assertNotIn("normwise", self.judged(problem, narrowed, code=1)["message"])
        self.judged([*problem, "--bound=normwise"], narrowed, code=1)


class Shaders(CandidateTest):
    def test_the_example_is_right_in_every_type(self):
        problem = ["gemm", *flags(m=5, n=9, k=64, batch=2, shader=TYPES_SHADER), *ONLY_THE_SHADER]
        epilogue = flags(alpha=2, beta=0.5, bias="on", activation="relu")
        for types in [
            [*flags(dtype_b="f16", dtype_c="f16,bf16"), *epilogue],
            [*flags(dtype_a="u8", dtype_b="s8", scales="on"), *epilogue],
            flags(dtype="s8", dtype_c="s32", trans_a="on", ldc=11, offset_b=3),
        ]:
            results = self.report(*problem, *types, "--mode=fast,deterministic")["results"]
            self.assertEqual({result["status"] for result in results}, {"passed"})

    def test_integers_that_are_summed_as_floats_fail(self):
        source = TYPES_SHADER.read_text().replace("#define SUM int", "#define SUM float")
        shader = self.write("floats.comp", source.replace("c[at] = sum;", "c[at] = int(sum);"))
        problem = flags(m=4, n=4, k=2048, dtype="s8", dtype_c="s32", shader=shader)
        self.bench("gemm", *problem, *ONLY_THE_SHADER, code=1)
