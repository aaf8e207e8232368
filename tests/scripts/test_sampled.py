"""The generator of realistic problems, and the summary of their speeds."""

import sys

from harness import ROOT, ToolTest


def result(id, time, variant="", dtype="f16"):
    timing = {"timing": {"median_us": time}} if time else {}
    return {"id": id, "op": "gemm", "problem": {"dtype": dtype}, "variant": variant} | timing


class Sampled(ToolTest):
    def script(self, name, *arguments, **options):
        return self.command(sys.executable, "-B", ROOT / "scripts" / name, *arguments, **options)

    def ids(self, *arguments):
        suite = self.script("sample_suite.py", *arguments).stdout
        return {
            r["id"] for r in self.report("run", self.write("s.yaml", suite), "--dry-run")["results"]
        }

    def test_a_seed_gives_its_own_valid_problems_every_time(self):
        first = self.ids("--seed", 1)
        self.assertEqual(len(first), 78)
        self.assertLess(first, self.ids("--seed", 1, "--each", 30))
        self.assertFalse(first & self.ids("--seed", 2))

    def test_the_summary(self):
        def report(name, *results):
            return self.write(name, {"schema_version": 1, "results": results})

        ours = report("o.json", result("a", 10, "x"), result("b", 10, "y"), result("c", None))
        peer = report("p.json", result("a", 5), result("b", 80), result("c", 1))
        trials = [("a", "x", 12.1), ("a", "y", 10), ("b", "x", 9), ("b", "y", 8)]
        variants = report(
            "v.json", *(result(f"{id}/variant={v}", time, v) for id, v, time in trials)
        )
        table = self.script("speed_summary.py", ours, "--peer", peer, "--variants", variants).stdout
        self.assertIn("| GEMM f16 | 2 of 3 | 2.00 | 1.25 | 0.50 | 10.0% | 21.0% |", table)
        error = self.script("speed_summary.py", ours, "--peer", variants, code=2).stderr
        self.assertIn("share no timed case", error)
