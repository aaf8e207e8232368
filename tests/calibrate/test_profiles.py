"""calibrate and --profile."""

import json

import jsonschema
from harness import ROOT, ToolTest

SCHEMA = json.loads((ROOT / "reports/profile.schema.json").read_text())
GEMM = ("gemm", "--m", 64, "--n", 64, "--k", 64)
FIGURES = {key: 100 for key in SCHEMA["required"]}


def profile(tiles=None, **changes):
    return FIGURES | {"schema_version": 1, "device": "another", "tiles": tiles or {}} | changes


class Profiles(ToolTest):
    def test_calibrate_writes_a_profile_that_runs_take(self):
        self.write("small.yaml", "cases: [{op: gemm, m: 64, n: 64, k: 64, no_matrix_units: true}]")
        calibrate = ("calibrate", "small.yaml", "--profile", "p.json")
        text = self.bench(*calibrate, "--save-timings", "t.json").stdout
        self.assertRegex(text, r"Fitted to \d+ plans of 1 problem")
        written = json.loads(self.read("p.json"))
        jsonschema.validate(written, SCHEMA)
        self.assertIn(written["device"], text)
        done = self.bench(*GEMM, "--iterations", 1, "--profile", "p.json")
        self.assertNotIn("profile", done.stderr)

        saved = json.loads(self.read("t.json"))
        for row in saved["times"]:
            row["us"] *= 1000
        self.write("t.json", saved | {"device": "another"})
        self.bench(*calibrate, "--timings", "t.json", "--refit", env={"VK_ICD_FILENAMES": "none"})
        slower = written["cycles_per_us"] / json.loads(self.read("p.json"))["cycles_per_us"]
        self.assertTrue(100 < slower < 10000, slower)
        refused = self.bench(*calibrate, "--timings", "t.json", code=2)
        self.assertIn("which this device is not", refused.stderr)

    def test_calibrate_fits_the_filters(self):
        self.write("small.yaml", "cases: [{op: filter, width: 64, height: 32}]")
        self.bench("calibrate", "small.yaml", "--profile", "p.json", "--save-timings", "t.json")
        timed = {row["variant"] for row in json.loads(self.read("t.json"))["times"]}
        self.assertLess({"direct", "separable"}, timed)
        written = json.loads(self.read("p.json"))
        self.assertLess({f"filter/{variant}" for variant in timed}, set(written["tiles"]))
        self.assertEqual(set(written), set(SCHEMA["properties"]))

    def test_bad_timings_are_refused_with_their_cause(self):
        refit = ("calibrate", "smoke", "--profile", "p.json", "--refit")
        self.assertIn("needs --timings", self.bench(*refit, code=2).stderr)
        for content in ("", "{", [], profile(), {"schema_version": 2}):
            with self.subTest(content):
                self.write("t.json", content)
                done = self.bench(*refit, "--timings", "t.json", code=2)
                self.assertIn("t.json does not hold the timings", done.stderr)

    def test_timings_of_a_device_that_cannot_be_are_refused(self):
        released = json.loads((ROOT / "tests/released/0.2.0/timings.json").read_text())
        flat = {"matrix_shapes": [{"input": "f16", "m": 0, "n": 8, "k": 8}]}
        for of_device, of_row, cause in [
            ({"max_workgroup_count": 3e20}, {}, "max_workgroup_count is 3e+20"),
            ({"subgroup_size": 2**32 + 8}, {}, "subgroup_size is 4294967304"),
            ({"max_loop_steps": 0}, {}, "max_loop_steps is below 8192"),
            (flat, {}, "a side of 0"),
            ({}, {"slices": -1}, "slices is -1"),
        ]:
            with self.subTest(cause):
                device, row = released["capabilities"] | of_device, released["times"][0] | of_row
                self.write("t.json", released | {"capabilities": device, "times": [row]})
                refit = ("calibrate", "--refit", "--timings", "t.json", "--profile", "p.json")
                self.assertIn(cause, self.bench(*refit, code=2).stderr)

    def test_the_profile_decides_the_default(self):
        plain = ("plain-64x64x16", "plain-16x64x16")
        for variant in plain:
            with self.subTest(variant):
                usual = dict.fromkeys(("resident", "waiting", "streaming", "edges", "gathering"), 1)
                tiles = {f"gemm/{name}": usual | {"rate": 1e-3} for name in plain}
                tiles[f"gemm/{variant}"]["rate"] = 1e6
                self.write(
                    "p.json",
                    profile(
                        tiles,
                        memory_latency=1e-3,
                        round_cycles=1e-3,
                        aligned_store_cycles=1e-6,
                        store_cycles=1e-6,
                        bytes_per_unit_cycle=1e9,
                    ),
                )
                done = self.bench(*GEMM, "--iterations", 1, "--profile", "p.json", "--json", "-")
                self.assertEqual(json.loads(done.stdout)["results"][0]["variant"], variant)
                self.assertRegex(done.stderr, "p.json is the profile of .another.")
                listed = self.bench("variants", *GEMM, "--profile", "p.json").stdout
                self.assertRegex(listed, f"{variant} +chosen")

    def test_a_bad_profile_is_refused_with_its_cause(self):
        for content, cause in (
            ("{", "p.json is not a profile"),
            ({"schema_version": 1, "devices": []}, "device is missing"),
            (profile(schema_version=2), "use a newer one"),
            (profile(compute_units=0), "compute_units must be between"),
            (profile(access_instructions=0), "access_instructions must be between"),
            (profile({"gemm/x": {"rate": "fast"}}), "tiles.gemm/x.rate must be a number"),
        ):
            with self.subTest(cause):
                self.write("p.json", content)
                self.assertIn(cause, self.bench(*GEMM, "--profile", "p.json", code=2).stderr)

    def test_calibrate_keeps_the_old_file_if_it_times_nothing(self):
        self.write("p.json", profile())
        self.write("huge.yaml", "cases: [{op: gemm, m: 12000, n: 12000, k: 12000}]")
        done = self.bench("calibrate", "huge.yaml", "--profile", "p.json", code=3)
        self.assertIn("nothing was timed", done.stderr)
        self.assertEqual(json.loads(self.read("p.json")), profile())
