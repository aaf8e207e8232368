"""The commands of the CI examples in the manual, as their services' shells would run them."""

import json
import os
import re
import shutil
import unittest

import yaml
from harness import BUILD, ROOT, ToolTest

SUITE = "cases: [{op: gemm, m: 16, n: 16, k: [16, 17, 18], iterations: 10}]\n"
PATH = f"{BUILD}:/usr/bin:/bin"

TEST_TOOLS = f"{(ROOT / '.toolchain').resolve()}-actionlint/bin"
ACTIONLINT = shutil.which("actionlint", path=f"{TEST_TOOLS}:{os.environ['PATH']}")


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


class CiExamples(ToolTest):
    def setUp(self):
        super().setUp()
        self.github, self.gitlab = map(yaml.safe_load, blocks("your-ci.md", "yaml")[-2:])
        self.baseline = self.report("run", self.write("suite.yaml", SUITE))

    def job(self, script, baseline_us, code):
        timing = {"median_us": baseline_us, "samples_us": [baseline_us] * 10}
        for case in self.baseline["results"]:
            case["timing"] |= timing
        self.write("baseline.json", self.baseline)
        env = {"PATH": PATH, "GITHUB_STEP_SUMMARY": "step.md"}
        self.command("bash", "-e", "-c", script, code=code, env=env)

    def test_github_shows_its_summary_also_when_the_gate_fails(self):
        script = self.github["jobs"]["gate"]["steps"][1]["run"]
        self.job(script, 1e9, code=0)
        self.job(script, 1e-3, code=1)
        self.assertEqual(re.findall("## Gate (.*)", self.read("step.md")), ["passed", "failed"])

    def test_every_example_fails_on_a_baseline_of_another_device(self):
        self.baseline["device"]["name"] = "Another card"
        self.job(self.github["jobs"]["gate"]["steps"][1]["run"], 1e9, code=1)
        self.job(self.gitlab["gpu-gate"]["script"][0], 1e9, code=1)

    def test_a_github_job_cancels_only_those_of_its_own_pull_request(self):
        self.assertIn("${{ github.ref }}", self.github["concurrency"]["group"])

    @unittest.skipUnless(
        ACTIONLINT, "scripts/test installs actionlint where there is a conda client"
    )
    def test_actionlint_finds_no_fault_but_a_planted_one(self):
        workflow = blocks("your-ci.md", "yaml")[-2]
        self.command(ACTIONLINT, "-", stdin=workflow)
        self.command(ACTIONLINT, "-", stdin=workflow.replace("github.ref", "github.rev"), code=1)

    def test_gitlab_gets_the_failure_in_its_junit_file(self):
        job = self.gitlab["gpu-gate"]
        self.job(job["script"][0], 1e-3, code=1)
        self.assertIn('<failure message="slower', self.read(job["artifacts"]["reports"]["junit"]))

    def test_gnu_parallel_runs_the_whole_suite(self):
        env = {"PATH": PATH, "GPUS": "1", "PARALLEL_HOME": str(self.folder)}
        self.command("bash", "-e", "-c", blocks("long-runs.md", "bash")[0], env=env)
        whole = json.loads(self.read("whole.json"))
        self.assertEqual([case["status"] for case in whole["results"]], ["passed"] * 3)
