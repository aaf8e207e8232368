"""The commands of the CI examples in docs/ci.md, as their services' shells would run them."""

import re

import yaml
from harness import BUILD, ROOT, ToolTest

SUITE = "cases: [{op: gemm, m: 16, n: 16, k: 16, iterations: 10}]\n"


class CiExamples(ToolTest):
    def setUp(self):
        super().setUp()
        blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
        self.github, self.gitlab = map(yaml.safe_load, blocks)
        self.baseline = self.report("run", self.write("suite.yaml", SUITE))

    def job(self, script, baseline_us, code):
        timing = {"median_us": baseline_us, "samples_us": [baseline_us] * 10}
        self.baseline["results"][0]["timing"] |= timing
        self.write("baseline.json", self.baseline)
        env = {"PATH": f"{BUILD}:/usr/bin:/bin", "GITHUB_STEP_SUMMARY": "step.md"}
        self.command("bash", "-e", "-c", script, code=code, env=env)

    def test_github_shows_its_summary_also_when_the_gate_fails(self):
        script = self.github["jobs"]["gate"]["steps"][1]["run"]
        self.job(script, 1e9, code=0)
        self.job(script, 1e-3, code=1)
        self.assertEqual(re.findall("## Gate (.*)", self.read("step.md")), ["passed", "failed"])

    def test_gitlab_gets_the_failure_in_its_junit_file(self):
        job = self.gitlab["gpu-gate"]
        self.job(job["script"][0], 1e-3, code=1)
        self.assertIn('<failure message="slower', self.read(job["artifacts"]["reports"]["junit"]))
