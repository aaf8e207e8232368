"""Shards, merging, and several devices."""

import json

from harness import BENCH, LAVAPIPES, ToolTest
from made_up import report, result

PROBLEMS = ("gemm", "--m", "8:56:+8", "--n", 16, "--k", 16, "--iterations", 2)


def shard(index, *names, **more):
    place = {"index": index, "count": 4, "run_cases": 4, "run_digest": "ab"}
    return report(*map(result, names), **{"shard": place} | more)


class Fleet(ToolTest):
    def refusal(self, *reports):
        files = [self.write(f"{i}.json", made) for i, made in enumerate(reports)]
        message = self.bench("merge", *files, "--json", "whole.json", code=2).stderr
        self.assertFalse((self.folder / "whole.json").exists())
        return message

    def test_gnu_parallel_runs_shards_that_merge_into_the_whole(self):
        job = (BENCH, *PROBLEMS, "--shard", "{}/3", "--tag", "job={}", "--json", "shard-{}.json")
        self.command(
            "parallel", "-j", 3, *job, ":::", 1, 2, 3, env={"PARALLEL_HOME": str(self.folder)}
        )
        whole = self.report("merge", *self.folder.glob("shard-*.json"))
        planned = self.report(*PROBLEMS, "--dry-run")["results"]
        self.assertCountEqual(
            [(case["id"], case["status"]) for case in whole["results"]],
            [(case["id"], "passed") for case in planned],
        )
        self.assertEqual((whole["complete"], whole["tags"]), (True, {"job": "1, 2, 3"}))
        self.assertNotIn("shard", whole)

    def test_gaps_are_named(self):
        message = self.refusal(shard(2, "a", complete=False))
        self.assertIn("shard 1/4 is missing", message)
        self.assertIn("0.json is incomplete", message)
        self.assertIn("shards 3/4 to 4/4 are missing", message)
        self.assertFalse(self.report("merge", "0.json", "--allow-missing")["complete"])

    def test_duplicates_and_strangers_are_refused(self):
        first = shard(1, "a")
        self.assertIn("duplicate shard 1", self.refusal(first, first))
        self.assertIn("duplicate case gemm/a/fast", self.refusal(first, shard(2, "a")))
        surveyed = shard(2, "b", stored_profile="0123abcd")
        for stranger in (shard(2, "b", device="Other"), surveyed, report(result("b"))):
            self.assertIn("not parts of one run", self.refusal(first, stranger))

    def test_every_device_gets_a_report_and_the_same_bits(self):
        drivers = {"VK_ICD_FILENAMES": ":".join(LAVAPIPES)}
        options = ("--mode", "deterministic", "--device", "all", "--json", "r.json")
        self.bench(*PROBLEMS, *options, env=drivers)
        files = sorted(self.folder.glob("r.*.json"))
        self.assertEqual(len(files), len(LAVAPIPES))
        runs = [json.loads(path.read_text())["results"] for path in files]
        digests = {tuple(case["verification"]["digest"] for case in run) for run in runs}
        self.assertEqual([len(one) for one in digests], [7])
