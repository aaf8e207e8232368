"""Right shaders pass. With one classic mistake put in, each fails and the mistake is named."""

import itertools
import sys

import png
from harness import ROOT, ToolTest

PLAIN = (ROOT / "examples/shaders/filter.comp").read_text()
TILED = (ROOT / "tests/filter/tiled.comp").read_text()
SIZE = ("--width", 70, "--height", 50, "--iterations", 1)
BOTH = ("rgba8", "r32f")

BOX_IN_BYTES = """
  uvec4 total = uvec4(0);
  for (int i = 0; i < 9; ++i) total = (total + uvec4(pixel(x + i % 3 - 1, y + i / 3 - 1))) & 255;
  sum = vec4(total / 9);
  if (p.keep_alpha"""


class FilterShaders(ToolTest):
    def results(self, source, *options, code):
        shader = self.write("mine.comp", source)
        selection = ("--shader", shader, "--select", "*shader=*")
        report = self.report("filter", *SIZE, *options, *selection, code=code)
        return report["results"]

    def expect(self, patterns, source, right, wrong, *options, pixels=("rgba8",), detail=""):
        self.assertIn(right, source)
        sweep = ("--pixel", ",".join(pixels), "--mode", "fast,deterministic")
        for result in self.results(source.replace(right, wrong), *options, *sweep, code=1):
            with self.subTest(result["id"]):
                self.assertEqual(result["status"], "failed")
                self.assertEqual(result["verification"]["patterns"], patterns, result["message"])
                self.assertIn(detail, result["message"])

    def test_the_example_is_right_for_every_kind_border_and_mode(self):
        results = self.results(
            PLAIN,
            *("--pixel", "rgba8,r32f", "--kind", "box,gaussian,custom", "--pitch", 292),
            *("--border", "clamp,zero,reflect,wrap", "--mode", "fast,deterministic"),
            code=0,
        )
        self.assertEqual([result["status"] for result in results], ["passed"] * 48)

    def test_the_example_skips_borders_sets_alpha_and_keeps_to_an_axis(self):
        fields = ("--border", "skip,clamp", "--axis", "both,x,y", "--set-alpha", 1, "--radius", 2)
        results = self.results(PLAIN, *fields, "--mode", "fast,deterministic", code=0)
        self.assertEqual([result["status"] for result in results], ["passed"] * 12)
        self.expect(["wrong-border"], PLAIN, "p.border == SKIP &&", "false &&", "--border", "skip")

    def test_the_numpy_back_end_does_too(self):
        fields = ("--border", "skip", "--axis", "both,x,y", "--radius", "2,30", "--set-alpha", 0)
        backend = ("--alone", "--backend", f"{sys.executable} -m onegpu.numpy")
        env = {"PYTHONPATH": str(ROOT / "python")}
        results = self.report("filter", *SIZE, *fields, *backend, env=env)["results"]
        self.assertEqual([result["status"] for result in results], ["passed"] * 6)

    def test_the_tiled_shader_is_right(self):
        results = self.results(TILED, "--radius", "1,4", code=0)
        self.assertEqual([result["status"] for result in results], ["passed"] * 2)

    def test_sums_that_overflow_a_byte(self):
        right = "uvec4(roundEven(clamp(sum, 0, 255)))"
        for wrong in ("uvec4(ivec4(roundEven(sum)))", "uvec4(ivec4(roundEven(sum))) & 255"):
            self.expect(["byte-overflow"], PLAIN, right, wrong, "--kind", "custom")
        self.expect(["byte-overflow"], PLAIN, "if (p.keep_alpha", BOX_IN_BYTES, "--kind", "box")

    def test_rows_that_wrap_into_their_neighbours(self):
        right = "int column = inside(x, p.width);\n  int row = inside(y, p.height);\n"
        source = PLAIN.replace("column == -1 || ", "").replace(
            "image[row * (p.pitch / 4) + column]", "image[max(row * (p.pitch / 4) + column, 0)]"
        )
        wrong = right.replace("inside(x, p.width)", "x")
        self.expect(["index-out-of-range", "rows-wrap"], source, right, wrong, pixels=BOTH)
        self.expect(["side-borders"], source, right, wrong, "--pitch", 320)

    def test_a_missing_halo(self):
        seams = "every 16 columns and 16 rows"
        for radius, (right, wrong) in itertools.product(
            (1, 3),
            [
                ("origin + within", "origin + clamp(within, 0, TILE - 1)"),
                ("= round(255", "= within != (within & 15) ? vec4(0) : round(255"),
            ],
        ):
            self.expect(["missing-halo"], TILED, right, wrong, "--radius", radius, detail=seams)
        wrong = "origin + ivec2(within.x, clamp(within.y, 0, TILE - 1))"
        self.expect(["missing-halo"], TILED, "origin + within", wrong, detail="every 16 rows")

    def test_one_tap_too_many(self):
        for right, where in (("j < p.kernel_w", "along the rows"), ("i < p.kernel_h", "down the")):
            wrong = right.replace("<", "<=")
            kinds = ("--kind", "box,gaussian,custom", "--radius", 2)
            self.expect(
                ["one-tap-too-many"], PLAIN, right, wrong, *kinds, pixels=BOTH, detail=where
            )

    def test_one_tap_too_few(self):
        self.expect(["one-tap-too-few"], PLAIN, "j < p.kernel_w", "j < p.kernel_w - 1", pixels=BOTH)

    def test_a_column_pass_that_reads_the_original_image(self):
        right, wrong = "row_sums[own.y + i][own.x]", "pixels[own.y + i][own.x + radius]"
        self.expect(["column-pass-reads-image"], TILED, right, wrong, "--radius", "1,4")

    def test_a_reflection_that_repeats_the_edge(self):
        right, wrong = "-i : 2 * size - 2 - i", "-i - 1 : 2 * size - 1 - i"
        self.expect(["border"], PLAIN, right, wrong, "--border", "reflect", "--radius", 2)
        self.expect(["wrong-border"], PLAIN, right, wrong, "--border", "reflect", detail="'clamp'")

    def test_slips_of_rounding(self):
        self.expect(["truncated"], PLAIN, "roundEven(clamp", "floor(clamp")
        self.expect(["rounded-twice"], TILED, "= row_sum;", "= roundEven(row_sum);")

    def test_flipped_weights(self):
        right, wrong = "taps[i * p.kernel_w + j]", "taps[8 - i * p.kernel_w - j]"
        self.expect(["weights-flipped"], PLAIN, right, wrong, "--kind", "custom", pixels=BOTH)

    def test_alpha_that_should_be_kept(self):
        self.expect(["alpha-filtered"], PLAIN, "p.keep_alpha != 0", "false", "--keep-alpha")

    def test_narrowed_floats_show_at_any_radius(self):
        source = PLAIN.replace("uintBitsToFloat(word)", "uintBitsToFloat(word & 0xffffe000)")
        for result in self.results(source, "--pixel", "r32f", "--radius", "1,40", code=1):
            self.assertEqual(result["verification"]["patterns"], ["precision-lost"])

    def test_work_that_is_skipped_when_timed(self):
        source = PLAIN.replace("writeonly ", "")
        pixel = "result[y * (p.pitch / 4) + x]"
        done = f"{pixel} != 0xa5a5a5a5u && !isnan(uintBitsToFloat({pixel}))"
        self.expect(
            ["skips-work"],
            source,
            "x >= p.width ||",
            f"x >= p.width || y >= p.height || {done} ||",
            pixels=BOTH,
        )

    def test_writes_into_the_padding(self):
        right, wrong = "x >= p.width ||", "x > p.width ||"
        self.expect(["out-of-bounds"], PLAIN, right, wrong, "--pitch", 320, detail="padding")

    def test_the_error_map_has_one_dot_a_pixel_and_the_problem_shrinks(self):
        source = TILED.replace("origin + within", "origin + clamp(within, 0, TILE - 1)")
        (result,) = self.results(source, "--error-map", "map.png", "--shrink", code=1)
        self.assertEqual(
            png.Reader(bytes=(self.folder / "map.png").read_bytes()).read()[:2], (490, 350)
        )
        self.assertIn("--width 17 --height 1 ", result["verification"]["shrunk_command"])
