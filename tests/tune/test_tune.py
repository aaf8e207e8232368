"""The tune command, and runs that load its file."""

import json
import signal
import subprocess
import time

import jsonschema
from harness import BENCH, LAVAPIPES, ROOT, ToolTest

SUITE = """defaults: {mode: deterministic, iterations: 2}
cases:
  - {op: gemm, m: 40, n: 72, k: 33}
"""
KEY = "gemm/m=40/n=72/k=33/f32/deterministic"
ONE_TRIAL = ("--budget", "1e-6")


def schema(name):
    return json.loads((ROOT / f"reports/{name}.schema.json").read_text())


class Tune(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", SUITE)

    def stored(self):
        content = json.loads(self.read("tuning.json"))
        jsonschema.validate(content, schema("tuning"))
        return content

    def contest(self):
        return self.stored()["devices"][0]["problems"][0]

    def with_winner(self, winner, **device):
        self.bench("tune", "s.yaml", *ONE_TRIAL)
        content = self.stored()
        content["devices"][0] |= device | {"problems": [{"key": KEY, "winner": winner}]}
        self.write("tuning.json", content)

    def test_every_variant_is_tried_and_a_run_uses_the_winner_with_the_same_id_and_bits(self):
        self.assertIn("1 problem: 1 tuned", self.bench("tune", "s.yaml").stdout)
        contest = self.contest()
        every = self.report("run", "s.yaml", "--variant", "all")["results"]
        self.assertCountEqual(
            [trial["variant"] for trial in contest["trials"]], [one["variant"] for one in every]
        )
        plain = self.report("run", "s.yaml")["results"][0]
        report = self.report("run", "s.yaml", "--tuning", "tuning.json")
        jsonschema.validate(report, schema("report"))
        tuned = report["results"][0]
        self.assertEqual((report["tuning"], contest["key"]), ("tuning.json", KEY))
        self.assertEqual((tuned["variant"], tuned["tuned"]), (contest["winner"], True))
        self.assertEqual((tuned["id"], tuned["variant_forced"]), (plain["id"], False))
        self.assertEqual(tuned["verification"]["digest"], plain["verification"]["digest"])
        self.assertIn("--variant " + contest["winner"], tuned["command"])

        before = self.read("tuning.json")
        self.bench("tune", "s.yaml")
        self.assertEqual(self.read("tuning.json"), before)
        self.bench("tune", "s.yaml", "--again", *ONE_TRIAL)
        self.assertEqual(len(self.contest()["trials"]), 1)
        self.assertEqual(self.contest()["winner"], contest["winner"])

    def test_portable_has_a_winner_of_its_own_and_no_ptx(self):
        self.bench("tune", "s.yaml", "--portable", *ONE_TRIAL)
        self.assertEqual(self.contest()["key"], KEY + "/portable")
        listed = self.bench("variants", "gemm", "--square", 64, "--dtype", "f16", "--portable")
        self.assertRegex(listed.stdout, r"hopper-matrix\S+ is not portable")

    def test_a_prepared_run_uses_the_winner_of_a_prepared_tuning(self):
        self.bench("tune", "s.yaml", "--prepared")
        run = self.report("run", "s.yaml", "--prepared", "--tuning", "tuning.json")
        self.assertTrue(run["results"][0]["tuned"])

    def test_a_custom_filter_with_generated_weights_uses_its_winner(self):
        sizes = "width: 33, height: 18, kernel_h: 3, kernel_w: [1, 3], iterations: 1"
        self.write("s.yaml", "cases: [{op: filter, kind: custom, " + sizes + "}]")
        self.bench("tune", "s.yaml")
        run = self.report("run", "s.yaml", "--tuning", "tuning.json")
        self.assertEqual([result["tuned"] for result in run["results"]], [True, True])

    def test_a_budget_ends_it_and_the_next_call_goes_on(self):
        self.assertIn("1 unfinished", self.bench("tune", "s.yaml", *ONE_TRIAL).stdout)
        first = self.contest()
        self.bench("tune", "s.yaml", *ONE_TRIAL)
        self.assertEqual(self.contest()["trials"][:-1], first["trials"])
        self.assertNotIn("winner", self.contest())
        for budget in ("0", "soon", "m", "-1h"):
            self.assertIn(
                "--budget", self.bench("tune", "s.yaml", f"--budget={budget}", code=2).stderr
            )

    def test_a_signal_leaves_what_was_done(self):
        for number, code in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
            path = self.folder / "tuning.json"
            path.unlink(missing_ok=True)
            words = [BENCH, "tune", "s.yaml", "--m", "40:400:+4"]
            with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
                while not path.exists() and process.poll() is None:
                    time.sleep(0.05)
                process.send_signal(number)
                self.assertEqual(process.wait(), code)
            problems = self.stored()["devices"][0]["problems"]
            self.assertTrue(any(problem.get("trials") for problem in problems))

    def test_each_driver_and_problem_keeps_its_own(self):
        for driver in LAVAPIPES:
            self.bench("tune", "s.yaml", *ONE_TRIAL, env={"VK_ICD_FILENAMES": driver})
        self.bench("tune", "s.yaml", "--m", 41, *ONE_TRIAL)
        counts = [len(device["problems"]) for device in self.stored()["devices"]]
        self.assertGreaterEqual(len(counts), len(LAVAPIPES))
        self.assertEqual(sum(counts), len(LAVAPIPES) + 1)

    def test_the_winner_is_the_files_and_the_report_names_the_file(self):
        self.with_winner("fallback")
        table = self.bench("run", "s.yaml", "--tuning", "tuning.json").stdout
        self.assertRegex(table, "fallback +passed")
        self.assertIn("The tuning file tuning.json chose the variant of 1 case.", table)
        forced = self.report("run", "s.yaml", "--tuning", "tuning.json", "--variant", "all")
        self.assertFalse(any(result["tuned"] for result in forced["results"]))
        self.bench("run", "s.yaml", "--tuning", "tuning.json", "--json", "tuning.json", code=2)

    def test_a_winner_that_is_gone_is_passed_over_with_a_note(self):
        self.with_winner("packed-128x128x32")
        result = self.report("run", "s.yaml", "--tuning", "tuning.json")["results"][0]
        self.assertEqual((result["status"], result["tuned"]), ("passed", False))
        self.assertIn("packed-128x128x32 was passed over: it is stale", result["message"])

    def test_the_winners_of_another_driver_are_not_used(self):
        self.with_winner("fallback", driver="another")
        done = self.bench("run", "s.yaml", "--tuning", "tuning.json", "--json", "-")
        self.assertIn("has no winners for", done.stderr)
        self.assertFalse(json.loads(done.stdout)["results"][0]["tuned"])

    def test_a_file_that_cannot_serve_is_refused_and_left_as_it_is(self):
        device = {"name": "", "driver": "", "vendor_id": 1, "device_id": 2, "problems": []}
        causes = {
            "parse error at line 1": SUITE,
            "schema_version is missing": [],
            "devices is missing": {"schema_version": 1, "results": []},
            "has schema_version 2": {"schema_version": 2},
            "devices[0].vendor_id must be a whole number": [device | {"vendor_id": 0.5}],
            "devices[0].problems[1].key must be unique": [
                device | {"problems": [{"key": "k"}] * 2}
            ],
            "devices[1].driver must be unique": [device, device],
        }
        for cause, content in causes.items():
            wrap = isinstance(content, list) and content
            self.write("bad.json", {"schema_version": 1, "devices": content} if wrap else content)
            before = self.read("bad.json")
            for command in ("run", "tune"):
                self.assertIn(
                    cause, self.bench(command, "s.yaml", "--tuning", "bad.json", code=2).stderr
                )
            self.assertEqual(self.read("bad.json"), before)
        for path in ("absent.json", "."):
            self.assertIn(
                "cannot be read", self.bench("run", "s.yaml", "--tuning", path, code=2).stderr
            )
        self.bench("tune", "s.yaml", "--tuning", "absent/t.json", code=3)
