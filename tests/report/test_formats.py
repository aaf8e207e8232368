"""Each output, as the programs that it is meant for read it."""

import csv
import io
import json
import sys
from xml.etree import ElementTree

from harness import ROOT, ToolTest
from made_up import HOSTILE, check_schema, report, result

COMPARE_PY = "/usr/share/benchmark/compare.py"


class Formats(ToolTest):
    def setUp(self):
        super().setUp()
        wrong = result("b", status="failed", message=f"{HOSTILE}\nsecond\x01line")
        cases = result("a", 250) | {"name": HOSTILE}, wrong
        self.write(
            "new.json", report(*cases, result("c", status="unsupported"), tags={"t": HOSTILE})
        )
        self.write("base.json", report(result("a"), result("b"), device="Card"))

    def convert(self, option, source="new.json"):
        return self.bench("merge", source, option, "-").stdout

    def test_real_and_recorded_reports_fit_the_schema(self):
        problem = ("gemm", "--m", 8, "--n", 8, "--k", 8, "--iterations", 3, "--tag", "rack=7")
        for options in ((), ("--dry-run",), ("--shard", "1/1", "--verify", "off")):
            made = self.report(*problem, *options)
            check_schema("report", made)
            self.assertEqual(made["tags"], {"rack": "7"})
        for path in (ROOT / "reports").glob("*/*.json"):
            check_schema("report", json.loads(path.read_text()))

    def test_csv_keeps_text_and_gives_no_time_for_a_failure(self):
        rows = list(csv.DictReader(io.StringIO(self.convert("--csv"))))
        self.assertEqual([row["median_us"] for row in rows], ["250", "", ""])
        self.assertEqual(rows[0]["gflops"], "8")
        self.assertEqual(rows[0]["name"], f"'{HOSTILE}")
        self.assertEqual(rows[0]["tag:t"], f"'{HOSTILE}")

    def test_junit_of_a_run(self):
        suite = ElementTree.fromstring(self.convert("--junit")).find("testsuite")
        counts = [suite.get(key) for key in ("tests", "failures", "errors", "skipped")]
        self.assertEqual(counts, ["3", "1", "0", "1"])
        self.assertEqual(suite.find("testcase/failure").get("message"), HOSTILE)

    def test_junit_of_the_gate(self):
        xml = self.bench("compare", "base.json", "new.json", "--junit", "-", code=1).stdout
        failures = ElementTree.fromstring(xml).findall(".//failure")
        verdicts = [failure.get("message").split(":")[0] for failure in failures]
        self.assertEqual(verdicts, ["slower", "new-failure"])

    def test_markdown_renders_users_text_as_text(self):
        for command, code in (("merge",), 0), (("compare", "base.json"), 1), (("report",), 0):
            markdown = self.bench(*command, "new.json", "--markdown", "-", code=code).stdout
            page = self.command("cmark-gfm", "--unsafe", "-e", "table", stdin=markdown).stdout
            tree = ElementTree.fromstring(f"<page>{page}</page>")
            self.assertIn(HOSTILE, [cell.text for cell in tree.iter("td")])
            self.assertFalse({"img", "a", "em"} & {element.tag for element in tree.iter()})

    def test_google_benchmarks_own_script_compares_two_runs(self):
        for name in ("base", "new"):
            self.write(f"{name}.gb.json", self.convert("--benchmark-json", f"{name}.json"))
        arguments = ("--no-color", "benchmarks", "base.gb.json", "new.gb.json")
        output = self.command(sys.executable, COMPARE_PY, *arguments).stdout
        self.assertRegex(output, r"gemm/a/fast +\+1\.5000 +\+1\.5000 +100000 +250000")
        self.assertNotIn("gemm/b/fast", output)

    def test_the_overviews_csv_and_markdown_give_one_summary(self):
        self.bench("report", "base.json", "new.json", "--csv", "o.csv", "--markdown", "o.md")
        rows = list(csv.DictReader(io.StringIO(self.read("o.csv"))))
        keys = ("row", "device", "passed", "failed", "other", "missing", "speed_cases")
        self.assertEqual(
            [[row[key] for key in keys] for row in rows[:2]],
            [
                ["summary", "Card, base.json", "2", "0", "0", "1", "2"],
                ["summary", "Card, new.json", "1", "1", "1", "0", "1"],
            ],
        )
        self.assertAlmostEqual(float(rows[1]["speed"]), 0.4)
        self.assertEqual((rows[-2]["status"], rows[-2]["median_us"]), ("missing", ""))
        self.assertIn("new.json | 1.0 | 1 | **1** | 1 | 0 | 0.400x | 1 |", self.read("o.md"))

    def test_the_reference_is_chosen_by_number_file_or_label(self):
        command = ("report", "base.json", "new.json", "--label", "old", "--label", "young")
        for wanted in ("2", "new.json", "YOU"):
            self.assertIn("2.50x", self.bench(*command, "--reference", wanted).stdout)
        refusal = self.bench(*command, "--reference", "o", code=2).stderr
        self.assertIn("1 (old); 2 (young)", refusal)

    def test_an_output_never_replaces_an_input(self):
        before = self.read("new.json")
        self.bench("report", "new.json", "--html", "./new.json", code=2)
        self.assertEqual(self.read("new.json"), before)
