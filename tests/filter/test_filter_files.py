"""Pictures, weights and other programs' results as files."""

import itertools

import numpy as np
import png
from harness import ToolTest
from scipy import ndimage

WIDTH, HEIGHT = 13, 9
COPY = ("filter", "--radius", 0, "--iterations", 1)
RANDOM = np.random.default_rng(1)


def samples(channels, depth=8):
    return RANDOM.integers(2**depth, size=(HEIGHT, WIDTH, channels))


def as_rgba(values):
    colour = values[..., :3] if values.shape[2] > 2 else values[..., :1].repeat(3, 2)
    alpha = values[..., -1:] if values.shape[2] % 2 == 0 else np.full((HEIGHT, WIDTH, 1), 255)
    return np.concatenate([colour, alpha], 2)


class FilterFiles(ToolTest):
    def picture(self, values, name="in.png", **form):
        with (self.folder / name).open("wb") as file:
            png.Writer(WIDTH, HEIGHT, **form).write(file, values.reshape(HEIGHT, -1).tolist())
        return f"image={name}"

    def array(self, name, values):
        np.save(self.folder / f"{name}.npy", values)
        return f"{name}={name}.npy"

    def saved(self, *arguments):
        self.bench(*arguments, "--save", "out.npy")
        return np.load(self.folder / "out.npy")

    def test_an_array_on_another_scale_than_rgba8s_is_refused(self):
        levels = samples(4)
        for values, cause in [
            (levels / 255, "floats from 0 to 1"),
            ((levels > 127).astype("f4"), "floats from 0 to 1"),
            (levels / 127.5 - 1, "levels from 0 to 255"),
            ((levels * 257).astype("u2"), "uint16"),
            (levels.astype("i4") * 16, "levels from 0 to 255"),
        ]:
            refused = self.bench(*COPY, "--input", self.array("image", values), code=2)
            self.assertIn(cause, refused.stderr)
        image = self.array("image", levels.astype("f4"))
        np.testing.assert_array_equal(self.saved(*COPY, "--input", image), levels)

    def test_every_kind_of_png_gives_the_samples_that_it_stores(self):
        for channels, depth in [*itertools.product((1, 2, 3, 4), (8, 16)), (1, 1), (1, 4)]:
            values = samples(channels, depth)
            form = {"greyscale": channels < 3, "alpha": channels % 2 == 0, "bitdepth": depth}
            image = self.picture(values, gamma=1.0, interlace=channels % 2 == 1, **form)
            expected = as_rgba(np.rint(values * 255 / (2**depth - 1)))
            np.testing.assert_array_equal(self.saved(*COPY, "--input", image), expected, str(form))

    def test_a_palette_with_transparency(self):
        palette, indices = RANDOM.integers(256, size=(16, 4)), samples(1, 4)
        image = self.picture(indices, "IN.PNG", palette=palette.tolist(), bitdepth=4)
        np.testing.assert_array_equal(self.saved(*COPY, "--input", image), palette[indices[..., 0]])

    def test_a_saved_png_holds_the_result(self):
        grey, colour = samples(1, 16), samples(4)
        for values, options in (
            (grey, (self.picture(grey, "grey.png", bitdepth=16), "--pixel", "r32f")),
            (colour, (self.picture(colour, greyscale=False, alpha=True),)),
        ):
            self.bench(*COPY, "--save", "out.png", "--input", *options)
            rows = png.Reader(bytes=(self.folder / "out.png").read_bytes()).read()[2]
            np.testing.assert_array_equal(np.array(list(rows)).reshape(values.shape), values)

    def test_files_give_the_size_the_pixel_and_the_kind(self):
        image, weights = RANDOM.uniform(-1, 1, (HEIGHT, WIDTH)), RANDOM.uniform(-1, 1, (3, 7))
        files = ("--input", self.array("image", image), "--input", self.array("weights", weights))
        result = self.saved("filter", *files, "--border", "wrap", "--iterations", 1)
        np.testing.assert_allclose(
            result, ndimage.correlate(image, weights, mode="wrap"), atol=1e-5
        )
        (planned,) = self.report("filter", *files, "--dry-run")["results"]
        self.assertEqual(
            planned["id"],
            "filter/width=13/height=9/pixel=r32f/kind=custom/radius=3/kernel_h=3/fast",
        )

    def test_separable_weights_get_the_separable_variants(self):
        weights = self.array("weights", np.outer([1, 2, 1], [-1, 0, 1]))
        options = ("--width", 8, "--height", 8, "--input", weights, "--variant", "all", "--dry-run")
        for mode, expected in (("fast", True), ("deterministic", False)):
            results = self.report("filter", *options, "--mode", mode)["results"]
            self.assertEqual("separable" in [result["variant"] for result in results], expected)

    def test_a_candidate_made_by_scipy_from_the_saved_inputs(self):
        problem = ("filter", "--width", 40, "--height", 30, "--radius", 3, "--border", "reflect")
        self.bench(*problem, "--save-inputs", ".", "--iterations", 1)
        self.assertCountEqual(
            [file.name for file in self.folder.iterdir()], ["image.npy", "weights.npy"]
        )
        sums, weights = (np.load(self.folder / name) for name in ("image.npy", "weights.npy"))
        for axis in (1, 0):
            sums = ndimage.correlate1d(sums.astype(np.float32), weights, axis, mode="mirror")
        no_device = {"VK_ICD_FILENAMES": "none"}
        for rounding, code, patterns in ((np.rint, 0, []), (np.floor, 1, ["truncated"])):
            np.save(self.folder / "mine.npy", rounding(sums).astype(np.uint8))
            report = self.report(*problem, "--candidate", "mine.npy", code=code, env=no_device)
            self.assertEqual(report["results"][0]["verification"].get("patterns", []), patterns)

    def test_bad_files_exit_2_and_say_why(self):
        colour = self.picture(samples(3), greyscale=False)
        whole = (self.folder / "in.png").read_bytes()
        self.write("cut.png", whole[:-40])
        self.write("text.png", "no picture at all")
        with (self.folder / "huge.png").open("wb") as file:
            chunks = list(png.Reader(bytes=whole).chunks())
            png.write_chunks(file, [(b"IHDR", b"\x7f" * 8 + chunks[0][1][8:]), *chunks[1:]])
        for options, cause in (
            (("image=absent.png",), "No such file"),
            (("image=cut.png",), "cut short"),
            (("image=text.png",), "Not a PNG"),
            (("image=huge.png",), "too short"),
            ((colour, "--width", 12), "it has 13x9 pixels"),
            ((colour, "--pixel", "r32f"), "in colour"),
            ((self.array("image", samples(3)),), "(9, 13, 3)"),
            ((colour, "--input", self.array("weights", np.ones((2, 3)))), "both odd"),
        ):
            self.assertIn(cause, self.bench("filter", "--input", *options, code=2).stderr)
        for weights, options, cause in (
            (np.ones((3, 3)), ("--kind", "box"), "only kind custom"),
            (np.full((3, 3), np.inf), (), "finite"),
        ):
            files = ("--input", colour, "--input", self.array("weights", weights))
            self.assertIn(cause, self.bench("filter", *files, *options, code=2).stderr)
