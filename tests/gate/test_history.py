"""Steps, drift and failures over many reports."""

import csv
import random
from pathlib import Path

from harness import ToolTest
from made_up import check_schema, nightly, result


def stepped(at, factor=1.05, runs=30):
    return nightly([{"a": 100 * (factor if i >= at else 1), "b": 10} for i in range(runs)])


def h100_runs(slower_from=30):
    """Six cases of `headline` as release 0.1.0 timed them in 30 processes on one H100."""
    reports = nightly([{}] * 30)
    for row in csv.DictReader(Path(__file__).with_name("h100_unchanged.csv").read_text().split()):
        run = int(row["run"])
        made = result(row["case"], float(row["median_us"]) * (1.05 if run >= slower_from else 1))
        made["timing"] |= {key: float(row[key]) for key in ("spread", "relative_clock")}
        reports[run]["results"].append(made)
    return reports


class History(ToolTest):
    def files(self, reports):
        files = [self.write(f"{i}.json", made) for i, made in enumerate(reports)]
        random.Random(1).shuffle(files)
        return files

    def changes(self, reports, *options, code=0):
        """For each series that changed, the kind of each change and where it began."""
        self.found = self.report(
            "history", *self.files(reports), "--by", "commit", *options, code=code
        )
        check_schema("history", self.found)
        return {
            series["id"]: [(change["kind"], change["began"]) for change in series["changes"]]
            for series in self.found["series"]
            if series["changes"]
        }

    def test_thirty_runs_each_one_percent_slower(self):
        reports = nightly([{"a": 100 * 1.01**i, "b": 10 * 1.01**i} for i in range(30)])
        ids = "total of nightly", "gemm/a/fast", "gemm/b/fast"
        self.assertEqual(self.changes(reports, code=1), {id: [("drift", "c1")] for id in ids})
        text = self.bench("history", *self.files(reports), "--by", "commit", code=1).stdout
        self.assertRegex(text, r"gemm/a/fast +drift +c1 +c0 +100 us +133 us +\+33.5%")
        self.assertIn("(c29) has REGRESSED in 2 cases and 1 total.", text)
        self.assertIn("use onegpu-bench history", self.bench("report", *self.files(reports)).stdout)

    def test_thirty_unchanged_h100_runs_raise_no_alarm_on_any_night(self):
        for count in range(2, 31):
            self.assertEqual(self.changes(h100_runs()[:count]), {})

    def test_a_step_of_five_percent_shows_through_an_h100s_noise(self):
        found = self.changes(h100_runs(slower_from=12), code=1)
        self.assertEqual(list(found.values()), [[("step", "c12")]] * 7)

    def test_a_step_names_its_commit_also_if_that_is_the_newest(self):
        for at in (12, 29):
            self.assertEqual(self.changes(stepped(at), code=1)["gemm/a/fast"], [("step", f"c{at}")])
        self.assertEqual(self.changes(stepped(12), "--threshold", "10%"), {})

    def test_a_speed_up_or_a_slowdown_that_was_undone_is_no_regression(self):
        self.assertIn("gemm/a/fast", self.changes(stepped(12, 0.9)))
        undone = nightly([{"a": 120 if 10 <= i < 20 else 100} for i in range(30)])
        self.assertEqual(self.changes(undone), {"gemm/a/fast": [("step", "c10"), ("step", "c20")]})

    def test_a_total_weighs_by_count_and_ignores_cases_that_come_and_go(self):
        reports = nightly([{"a": 100, "b": 10 + (i >= 20), "c": 500} for i in range(30)])
        for index, made in enumerate(reports):
            made["results"][1]["count"] = 100
            if index < 10:
                made["results"].pop()
        self.assertEqual(self.changes(reports, code=1)["total of nightly"], [("step", "c20")])
        self.assertEqual(self.found["series"][0]["median_us"][-1], 1700)

    def test_a_new_driver_or_device_is_marked_and_not_blamed(self):
        for key in ("driver", "name"):
            reports = stepped(12, 1.5)
            for made in reports[12:]:
                made["device"][key] = "Other"
            self.assertEqual(self.changes(reports), {})
            self.assertEqual(self.found["setup_changes"], [12])
        self.assertIn(
            "At c12 the setup changed",
            self.bench("history", *self.files(reports), "--by", "commit").stdout,
        )
        self.changes(reports[:13])
        self.assertIn("cannot be judged", self.found["conclusion"])

    def test_a_regression_outlives_a_new_driver_that_does_not_cure_it(self):
        for us, code in (110, 1), (100, 0):
            reports = nightly([{"a": 100}] * 10 + [{"a": 110}] * 10 + [{"a": us}] * 10)
            for made in reports[20:]:
                made["device"]["driver"] = "2.0"
            self.assertEqual(self.changes(reports, code=code), {"gemm/a/fast": [("step", "c10")]})

    def test_one_night_on_another_device_hides_no_step(self):
        reports = stepped(12)
        reports[12]["device"]["name"] = "Software"
        self.assertEqual(self.changes(reports, code=1)["gemm/a/fast"], [("step", "c13")])

    def test_a_cold_cache_or_a_dip_of_the_clock_is_no_step(self):
        reports = stepped(12, 1.5)
        for made in reports[12:]:
            made["results"][0]["timing"]["cache"] = "cold"
        self.assertEqual(self.changes(reports), {"gemm/a/fast": [("new-method", "c12")]})
        for factor, code in (1.2, 0), (2, 1):
            reports = stepped(29, factor)
            reports[29]["results"][0]["timing"]["relative_clock"] = 0.8
            self.changes(reports, code=code)

    def test_a_case_that_begins_to_fail_has_regressed(self):
        reports = stepped(99, runs=6)
        for made in reports[4:]:
            made["results"][0] = result("a", status="failed", suite="nightly")
        self.assertEqual(self.changes(reports, code=1), {"gemm/a/fast": [("failure", "c4")]})

    def test_the_programs_own_reports_are_read(self):
        for name in ("a", "b"):
            self.bench("gemm", "--square", 8, "--iterations", 3, "--json", f"{name}.json")
        found = self.report("history", "a.json", "b.json", "--threshold", "100000%")
        self.assertEqual([run["label"] for run in found["runs"]], ["a.json", "b.json"])
        self.assertTrue(found["series"][0]["judged"])

    def test_bad_input_names_its_cause(self):
        good = stepped(1, runs=2)
        for second, cause in (
            (good[1] | {"tags": {"sha": "1"}}, "1.json has no tag 'commit'; it has sha=1"),
            (good[1] | {"started": ""}, "1.json has no date"),
            (
                '{"schema_version":1,"results":[{"timing":{"samples_us":[1,',
                "1.json is not a report",
            ),
        ):
            done = self.bench("history", *self.files([good[0], second]), "--by", "commit", code=2)
            self.assertIn(cause, done.stderr)
