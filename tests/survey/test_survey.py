"""The command survey, and the profile that it stores. How far a budget reaches is not asserted."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time

import jsonschema
from harness import BENCH, BUILD, ROOT, ToolTest

FAULTS = {
    "VK_LAYER_PATH": str(BUILD / "fault-layer"),
    "VK_INSTANCE_LAYERS": "VK_LAYER_ONEGPU_faults",
}
GEMM = ("gemm", "--m", 64, "--n", 64, "--k", 64, "--iterations", 1)


def validate(value, kind):
    jsonschema.validate(value, json.loads((ROOT / f"reports/{kind}.schema.json").read_text()))


class SurveyTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.env = {"ONEGPU_PROFILES": str(self.folder / "profiles")}

    def bench(self, *arguments, env=None, **options):
        return super().bench(*arguments, env=self.env | (env or {}), **options)

    def survey(self, budget, fault=None, code=0):
        """Its output and its file, which must be valid and anonymous whatever happened."""
        env = {"USER": "ada", "HOME": str(self.folder / "ada")}
        env |= FAULTS | {"ONEGPU_FAULT": fault} if fault else {}
        file = self.folder / "s.json"
        done = self.bench("survey", "--budget", budget, "--json", file, env=env, code=code)
        for text in (self.read("s.json"), self.read("s.html")):
            for secret in (self.folder.name, str(BUILD), str(ROOT), "ada", socket.gethostname()):
                self.assertNotRegex(text, rf"(?<!\w){re.escape(secret)}(?!\w)")
        return done, self.saved()

    def saved(self):
        saved = json.loads(self.read("s.json"))
        validate(saved, "report")
        validate(saved, "survey")
        validate(saved["survey"]["profile"], "profile")
        return saved

    def stored(self):
        (file,) = (self.folder / "profiles").iterdir()
        return file


class Surveys(SurveyTest):
    def test_every_variant_has_a_problem_to_be_checked_on(self):
        listed = self.bench("variants").stdout
        variants = set(re.findall(r"^(gemm|conv|filter|attention) +(\S+)", listed, re.M))
        plan = self.report("run", "survey", "--select=tag:variants", "--variant=all", "--dry-run")
        self.assertGreater(len(variants), 100)
        self.assertEqual(variants - {(it["op"], it["variant"]) for it in plan["results"]}, set())

    def test_a_sound_device_passes_and_other_commands_read_the_file(self):
        done, saved = self.survey(8)
        self.assertEqual({it["status"] for it in saved["results"]}, {"passed"})
        self.assertEqual((saved["complete"], saved["survey"]["profile"]["failed"]), (True, []))
        for text in (done.stdout, self.read("s.html")):
            self.assertIn("Left out, with a budget of 8 s: ", text)
        adopted = saved["survey"].get("calibration", {}).get("adopted", False)
        self.assertEqual("stored_profile" in self.report(*GEMM), adopted)

        self.assertIn("All results are correct", self.bench("report", "s.json").stdout)
        self.bench("compare", "s.json", "s.json", "--correctness-only")
        self.bench("run", "s.json", "--dry-run")
        self.assertEqual(self.bench(*GEMM, "--profile", "s.json").stderr, "")
        saved["survey"]["profile"]["schema_version"] = 2
        newer = self.bench(*GEMM, "--profile", self.write("newer.json", saved), code=2)
        self.assertIn("use a newer one", newer.stderr)
        for command in ((*GEMM, "--json"), ("calibrate", "--profile")):
            self.assertIn("would replace s.json", self.bench(*command, "s.json", code=2).stderr)

    def test_a_failure_is_recorded_and_its_variant_is_never_chosen_again(self):
        for fault, code, cause in (
            ("crash:1", 3, "SIGSEGV"),
            ("lost:2", 3, "lost"),
            ("silent:2", 3, "without running it"),
        ):
            with self.subTest(fault):
                _, saved = self.survey(1, fault, code)
                first = saved["results"][0]
                self.assertIn(cause, first["message"])
                self.assertTrue(saved["complete"])
                key = f"gemm/{first['variant']}"
                self.assertIn(key, saved["survey"]["failed_variants"])
                self.assertIn(key, json.loads(self.stored().read_text())["failed"])
                self.bench(*shlex.split(first["command"])[1:])
                self.stored().unlink()

    def test_its_commands_and_a_gate_against_it_use_its_device_and_its_profile(self):
        env = FAULTS | {"ONEGPU_FAULT": "crash:1"}
        self.bench("survey", "--budget=0.001", "--device=cpu", "--json=s.json", env=env, code=3)
        saved = self.saved()
        self.assertRegex(saved["results"][0]["command"], " --device cpu$")
        self.assertEqual(saved["stored_profile"], self.report(*GEMM)["stored_profile"])

    def test_a_later_survey_keeps_the_faults_and_the_file_of_an_earlier_one(self):
        _, first = self.survey(0.001, "crash:1", code=3)
        _, second = self.survey(0.001)
        self.assertEqual(json.loads(self.read("s.json.previous")), first)
        self.assertEqual(second["results"][0]["status"], "passed")
        self.assertEqual(second["survey"]["failed_variants"], first["survey"]["failed_variants"])

    def test_a_survey_that_is_killed_or_interrupted_leaves_its_file_and_no_stale_page(self):
        self.survey(0.001)
        earlier_page = self.read("s.html")
        for how, status in ((signal.SIGKILL, ["error"]), (signal.SIGINT, [])):
            with self.subTest(how):
                (self.folder / "s.json").unlink(missing_ok=True)
                with subprocess.Popen(
                    [BENCH, "survey", "--json", "s.json"],
                    cwd=self.folder,
                    env=os.environ | self.env | FAULTS | {"ONEGPU_FAULT": "stall:1"},
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                ) as process:
                    while process.poll() is None and not (self.folder / "s.json").exists():
                        time.sleep(0.02)
                    process.send_signal(how)
                saved = self.saved()
                self.assertFalse(saved["complete"])
                self.assertEqual([it["status"] for it in saved["results"]], status)
                self.assertNotEqual(self.read("s.html"), earlier_page)

    def test_it_replaces_no_other_file(self):
        self.write("notes.html", "mine")
        self.assertIn("notes.html", self.bench("survey", "--json", "notes.json", code=2).stderr)
        self.assertIn("need files", self.bench("survey", "--json", "-", code=2).stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["notes.html"])


class StoredProfile(SurveyTest):
    def setUp(self):
        """With one that names the usual choice as failed."""
        super().setUp()
        self.bench(*GEMM, "--json", "before.json")
        self.usual = json.loads(self.read("before.json"))["results"][0]["variant"]
        self.survey(0.001, "crash:1", code=3)
        profile = json.loads(self.stored().read_text())
        self.stored().write_text(json.dumps(profile | {"failed": [f"gemm/{self.usual}"]}))

    def run_gemm(self, *more, **options):
        done = self.bench(*GEMM, "--json", "r.json", *more, **options)
        report = json.loads(self.read("r.json"))
        validate(report, "report")
        is_used = report["results"][0]["variant"] != self.usual
        self.assertEqual("stored_profile" in report, is_used)
        self.assertEqual("Using the stored profile" in done.stderr, is_used)
        return is_used, done

    def test_runs_use_it_and_say_so_unless_it_is_off_or_damaged(self):
        is_used, done = self.run_gemm()
        self.assertTrue(is_used)
        self.assertIn("stored profile", done.stdout)
        self.assertFalse(self.run_gemm(env={"ONEGPU_PROFILES": ""})[0])
        self.assertFalse(self.run_gemm("--no-stored-profile")[0])
        self.assertIn(
            "--no-stored-profile", json.loads(self.read("r.json"))["results"][0]["command"]
        )
        self.stored().write_text("{")
        is_used, done = self.run_gemm()
        self.assertFalse(is_used)
        self.assertIn("is not a profile", done.stderr)

    def test_the_gate_is_not_changed_by_it_unasked(self):
        is_used, done = self.run_gemm("--baseline", "before.json", "--correctness-only")
        self.assertFalse(is_used)
        self.assertIn("the baseline was made without one", done.stderr)
        self.assertIn("--no-stored-profile", self.read("r.json"))
        self.bench(*GEMM, "--json", "after.json")
        self.assertTrue(self.run_gemm("--baseline", "after.json", "--correctness-only")[0])
        for command in ("compare", "history"):
            done = self.bench(command, "before.json", "after.json", "--correctness-only")
            self.assertIn("stored profile", done.stdout)

    def test_a_calibration_keeps_out_what_the_survey_of_its_timings_saw_fail(self):
        self.write("one.yaml", "cases: [{op: gemm, m: 64, n: 64, k: 64}]")
        calibrate = ("calibrate", "one.yaml", "--profile", "p.json", "--budget", 1)
        self.bench(*calibrate, "--save-timings", "t.json")
        saved = self.saved()
        saved["survey"]["timings"] = json.loads(self.read("t.json"))
        self.bench(*calibrate, "--timings", self.write("timed.json", saved))
        failed = {f"gemm/{self.usual}", *saved["survey"]["profile"]["failed"]}
        self.assertGreater(len(failed), 1)
        self.assertCountEqual(json.loads(self.read("p.json"))["failed"], failed)

    def test_tuning_and_calibration_keep_out_what_failed(self):
        self.write("one.yaml", "cases: [{op: gemm, m: 64, n: 64, k: 64}]")
        self.bench("tune", "one.yaml", "--tuning", "t.json", "--iterations", 1)
        (contest,) = json.loads(self.read("t.json"))["devices"][0]["problems"]
        every = self.report("run", "one.yaml", "--variant", "all", "--iterations", 1)["results"]
        tried = {trial["variant"] for trial in contest["trials"]}
        self.assertEqual({result["variant"] for result in every} - tried, {self.usual})
        self.bench("calibrate", "one.yaml", "--profile", "p.json", "--budget", 1)
        self.assertEqual(json.loads(self.read("p.json"))["failed"], [f"gemm/{self.usual}"])

    def test_python_uses_it_too_unless_it_is_damaged(self):
        python = {
            "PYTHONPATH": str(ROOT / "python"),
            "ONEGPU_LIBRARY": str(BUILD / "kernels/c/libonegpu.so"),
        }
        command = (sys.executable, "-B", "-c", "import onegpu; print(onegpu.Device().profile)")
        done = self.command(*command, env=self.env | python)
        self.assertEqual(done.stdout.strip(), str(self.stored()))
        self.stored().write_text("{")
        done = self.command(*command, env=self.env | python)
        self.assertEqual(done.stdout.strip(), "None")
        self.assertIn("is not a profile", done.stderr)
