"""The gate's verdicts and exit codes."""

import csv
import json

from harness import ROOT, ToolTest
from made_up import check_schema, report, result

SMALL = ("gemm", "--m", 32, "--n", 32, "--k", "32,64", "--iterations", 10)


class Compare(ToolTest):
    def compare(self, base, new, *options, code=0):
        files = self.write("base.json", base), self.write("new.json", new)
        comparison = self.report("compare", *files, *options, code=code)
        check_schema("comparison", comparison)
        self.assertEqual(comparison["passed"], code == 0)
        self.notes = "\n".join(comparison["notes"])
        return [case["verdict"] for case in comparison["cases"]]

    def refusal(self, base, new):
        files = self.write("base.json", base), self.write("new.json", new)
        return self.bench("compare", *files, code=2).stderr

    def test_a_time_passes_only_if_it_is_known_to_be_within_the_threshold(self):
        for us, verdict, code in (
            (103, "same", 0),
            (105, "inconclusive", 1),
            (110, "slower", 1),
            (50, "faster", 0),
        ):
            verdicts = self.compare(report(result("a")), report(result("a", us)), code=code)
            self.assertEqual(verdicts, [verdict])

    def test_a_case_has_its_own_threshold(self):
        base = report(result("a", threshold=0.3), result("b"))
        new = report(result("a", 120), result("b", 120))
        self.assertEqual(self.compare(base, new, code=1), ["same", "slower"])
        self.assertEqual(self.compare(base, new, "--threshold", "25%"), ["same", "same"])

    def test_a_failure_is_no_pass_however_old(self):
        good, bad = report(result("a")), report(result("a", status="failed"))
        self.assertEqual(self.compare(good, bad, code=1), ["new-failure"])
        lost = report(result("a", status="error"))
        self.assertEqual(self.compare(good, lost, code=1), ["new-failure"])
        for options, code in ((), 1), (("--correctness-only",), 1), (("--no-strict",), 0):
            self.assertEqual(self.compare(bad, bad, *options, code=code), ["still-failing"])
        self.assertEqual(self.compare(bad, good, "--correctness-only"), ["fixed"])

    def test_a_digest_counts_in_deterministic_mode_on_the_same_inputs(self):
        base = report(result("a", mode="deterministic"))
        changed = report(result("a", mode="deterministic", digest="22"))
        self.assertEqual(self.compare(base, changed, code=1), ["changed-digest"])
        reseeded = report(result("a", mode="deterministic", digest="22", inputs="33", seed=7))
        self.assertEqual(self.compare(base, reseeded), ["same"])
        self.assertIn("seed differs", self.notes)
        fast = self.compare(report(result("a")), report(result("a", digest="22")))
        self.assertEqual(fast, ["same"])

    def test_an_unchecked_result_has_no_vote_on_digests(self):
        checked = report(result("a", mode="deterministic"))
        unchecked = report(result("a", mode="deterministic", digest="22", status="unverified"))
        self.assertEqual(self.compare(unchecked, checked), ["same"])
        self.assertEqual(self.compare(checked, unchecked, "--no-strict"), ["same"])

    def test_the_vendors_report_gives_a_table_and_is_no_gate(self):
        files = [ROOT / f"tests/released/0.2.0/headline{side}.json" for side in ("", ".vendor")]
        for options, code in ((), 1), (("--no-strict",), 0):
            done = self.bench("compare", *files, *options, "--json", "verdicts.json", code=code)
            self.assertRegex(done.stdout.splitlines()[-1], "^This is no gate.* by another tool")
            self.assertNotIn("changed-digest", done.stdout)
            cases = json.loads(self.read("verdicts.json"))["cases"]
            self.assertTrue(all(case["ratio"] and not case["fails"] for case in cases))
        self.assertIn("All results are correct", self.bench("report", files[0]).stdout)
        self.assertNotRegex(self.bench("report", *files).stdout, "(?m)bits differ|x +differ$")

    def test_a_hot_time_is_never_divided_by_a_cold_one(self):
        hot = report(result("a", 10, count=2), result("b", 100))
        mixed = report(result("a", 50, count=2, cache="cold"), result("b", 100))
        for base, new in (hot, mixed), (mixed, hot):
            files = self.write("base.json", base), self.write("new.json", new)
            made = self.report("compare", *files, "--no-strict")
            self.assertEqual([case["ratio"] for case in made["cases"]], [None, 1])
            self.assertEqual([case["verdict"] for case in made["cases"]], ["untimed", "same"])
            (total,) = made["totals"]
            self.assertEqual((made["mean_ratio"], total["ratio"], total["left_out"]), (1, 1, 1))
            rows = csv.DictReader(self.bench("report", *files, "--csv", "-").stdout.splitlines())
            self.assertEqual([row["speed"] for row in rows], ["1", "1", "1", "", "1", "1"])
        self.assertEqual(self.compare(mixed, mixed), ["same", "same"])

    def test_cold_times_of_two_methods_are_never_divided(self):
        evicted = report(result("a", 10, cache="cold"), result("b", 100))
        rotated = report(result("a", 5, cache="cold"), result("b", 100))
        rotated["results"][0]["timing"]["cold_method"] = "rotation"
        files = self.write("base.json", evicted), self.write("new.json", rotated)
        made = self.report("compare", *files, "--no-strict")
        self.assertEqual([case["verdict"] for case in made["cases"]], ["untimed", "same"])
        self.assertIn("cold by eviction", self.bench("compare", *files, code=1).stdout)
        self.assertEqual(self.compare(rotated, rotated), ["same", "same"])

    def test_a_missing_case_fails_unless_allowed(self):
        both = report(result("a"), result("b"))
        for new in (report(result("a")), report(result("a"), result("b", status="unsupported"))):
            self.assertEqual(self.compare(both, new, code=1), ["same", "missing"])
            self.assertEqual(self.compare(both, new, "--allow-missing"), ["same", "missing"])
        self.assertEqual(self.compare(report(result("a")), both, code=1), ["same", "added"])

    def test_across_devices_only_correctness_is_gated(self):
        base = report(result("a", mode="deterministic"))
        slow = report(result("a", 900, mode="deterministic"), device="Other")
        self.assertEqual(self.compare(base, slow, "--no-strict"), ["slower"])
        self.assertIn("devices differ", self.notes)
        wrong = report(result("a", mode="deterministic", digest="22"), device="Other")
        self.assertEqual(self.compare(base, wrong, "--no-strict", code=1), ["changed-digest"])

    def test_a_new_driver_or_method_is_named_and_still_gated(self):
        new = report(result("a", 200), driver="2.0")
        new["results"][0]["timing"]["method"] = "host-clock"
        self.compare(report(result("a")), new, code=1)
        self.assertIn("driver differs (1.0 against 2.0)", self.notes)
        self.assertIn("timing method differs", self.notes)

    def test_tags_and_a_models_total_are_shown(self):
        def model(first, second, commit):
            layers = (
                result("a", first, count=3),
                result("b", second),
                result("c", status="unsupported"),
            )
            return report(*layers, tags={"commit": commit})

        files = (
            self.write("base.json", model(10, 70, "a1")),
            self.write("new.json", model(10, 50, "b2")),
        )
        text = self.bench("compare", *files, "--json", "verdicts.json").stdout
        self.assertRegex(text, "Base: .*commit=a1\nNew: .*commit=b2\n")
        self.assertIn("100 us to 80.0 us for 4 calls, new/base 0.800, not counting 1 case", text)
        verdicts = json.loads(self.read("verdicts.json"))
        self.assertEqual(
            (verdicts["totals"][0]["ratio"], verdicts["new_tags"]), (0.8, {"commit": "b2"})
        )

    def test_a_slower_run_is_accepted_and_a_broken_one_is_not(self):
        base = self.write("base.json", report(result("a"), result("b")))
        before = base.read_text()
        for new, cause in (
            (report(result("a"), result("b", status="failed")), "1 case that failed"),
            (report(result("a"), result("b"), complete=False), "incomplete"),
            (report(result("a")), "--allow-missing"),
            (report(result("a"), result("b", status="unverified")), "1 unverified case"),
            (report(result("a"), result("b"), device="llvmpipe"), "devices differ"),
            (report(result("a"), result("b"), tool={"name": "PyTorch"}), "tools differ"),
        ):
            files = base, self.write("new.json", new)
            done = self.bench("compare", *files, "--accept", "--no-strict", code=2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(base.read_text(), before)
        slower = self.write("new.json", report(result("a", 200), result("b")))
        self.bench("compare", base, slower, code=1)
        self.bench("compare", base, slower, "--accept")
        self.bench("compare", base, slower)

    def test_accepting_keeps_every_earlier_baseline(self):
        base = self.write("base.json", report(result("a", 100)))
        for us, copy in (200, "base.json.previous"), (300, "base.json.previous.2"):
            before = base.read_text()
            done = self.bench(
                "compare", base, self.write("new.json", report(result("a", us))), "--accept"
            )
            self.assertIn(f"{copy}.", done.stderr)
            self.assertEqual(self.read(copy), before)
        kept = [json.loads(path.read_text()) for path in sorted(self.folder.glob("base.json*"))]
        self.assertEqual(
            [one["results"][0]["timing"]["median_us"] for one in kept], [300, 100, 200]
        )
        piped = self.bench("compare", "/dev/stdin", base, "--accept", stdin=before, code=2)
        self.assertIn("it is no file", piped.stderr)

    def test_a_baseline_that_left_out_the_epilogue_is_named(self):
        self.compare(
            report(result("a", message="timed without its bias; more")), report(result("a"))
        )
        self.assertIn("all but its bias against the whole problem", self.notes)

    def test_what_cannot_be_compared_exits_2_with_the_cause(self):
        good = report(result("a"))
        for other, cause in (
            (report(result("b")), "no case ran in both"),
            (report(result("a", status="planned")), "no case ran in both"),
            (report(), "no case ran in both"),
            ("", "new.json is not a report"),
            (json.dumps(good)[:-20], "new.json is not a report"),
            ({"benchmarks": []}, "schema_version is missing"),
            (good | {"schema_version": 2}, "new.json has schema_version 2"),
            (report(result("a"), result("a")), "twice"),
            (report(result("a", timing={"median_us": "fast"})), "results[0].timing.median_us"),
        ):
            self.assertIn(cause, self.refusal(good, other))
        self.assertIn(
            "absent.json", self.bench("compare", "base.json", "absent.json", code=2).stderr
        )

    def test_unknown_keys_and_an_editors_changes_are_ignored(self):
        later = report(result("a", energy={"joules": [1]}), cluster="x", schema_version=1.0)
        saved = "\ufeff" + json.dumps(later, indent="\t").replace("\n", "\r\n")
        self.assertEqual(self.compare(report(result("a")), saved), ["same"])

    def test_a_run_is_gated_in_one_step(self):
        baseline = self.report(*SMALL)
        for factor, code in ((1e4, 0), (1e-4, 1)):
            for case in baseline["results"]:
                us = 100 * factor
                case["timing"] |= {"median_us": us, "samples_us": [us] * 10}
            self.write("base.json", baseline)
            options = ("--baseline", "base.json", "--markdown", "gate.md")
            self.bench(*SMALL, *options, code=code)
            self.assertEqual("measured again" in self.read("gate.md"), code == 1)
