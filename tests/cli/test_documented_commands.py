"""Runs what the README and docs/ show, and the example that ends each command's help.

Each page runs in order in an empty folder, with copies of the repository's data folders:

- A fenced block whose first line is `# NAME.ext` or `// NAME.ext` is written to that file.
- In a `sh` block, each line that calls onegpu-bench, scripts/run or python3 is given to bash. It
  must exit with 0, or with N if it ends in `# exits N`.
- So that this takes seconds, a run of much work is only listed, the others take few samples,
  and tuning and calibrating get one second. `devices --check` is left to test_known_answers.
"""

import json
import os
import re
import shutil
import subprocess
import sys

from harness import BENCH, ROOT, ToolTest

MOST_FLOPS = 2e9
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) ([\w./-]+\.\w+)\n")
CALL = re.compile(r"(^|\| *)(onegpu-bench|scripts/run|build/onegpu-bench|python3) ")


def stand_in(arguments):
    """What the pages' commands call in place of the program."""
    if arguments == ["devices", "--check"]:
        arguments.pop()
    if arguments[0] == "calibrate" and "--budget" not in arguments:
        arguments += ["--budget", "1s"]
    if "--budget" in arguments:
        arguments[arguments.index("--budget") + 1] = "1s"
    help_text = subprocess.run([BENCH, arguments[0], "--help"], capture_output=True).stdout
    if b"\n  --dry-run " not in help_text or "--dry-run" in arguments:
        return subprocess.run([BENCH, *arguments]).returncode
    stdin = sys.stdin.buffer.read()
    problem = re.sub(r"\0--json\0[^\0]*", "", "\0".join(arguments)).split("\0")
    plan = subprocess.run(
        [BENCH, *problem, "--dry-run", "--json", "-"], input=stdin, capture_output=True
    )
    extra = [] if "--iterations" in arguments else ["--iterations", "2"]
    if plan.returncode == 0:
        flops = sum(result.get("flops", 0) for result in json.loads(plan.stdout)["results"])
        extra += ["--dry-run"] if flops > MOST_FLOPS else []
    return subprocess.run([BENCH, *arguments, *extra], input=stdin).returncode


class DocumentedCommands(ToolTest):
    def prepare(self):
        self.setUp()
        for name in ("suites", "reports", "examples"):
            if (ROOT / name).exists():
                shutil.copytree(ROOT / name, self.folder / name)
        for name in ("bin/onegpu-bench", "build/onegpu-bench", "scripts/run"):
            self.write(name, f'#!/bin/sh\nexec "{sys.executable}" "{__file__}" "$@"\n').chmod(0o755)
        self.write("bin/python3", f'#!/bin/sh\nexec "{sys.executable}" -B "$@"\n').chmod(0o755)

    def shell(self, line):
        code = re.search(r"# exits (\d+)$", line)
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        packages = f"{ROOT}/python:{ROOT}/tests/scripts"
        with self.subTest(line):
            self.command(
                *("bash", "-o", "pipefail", "-c", line),
                code=int(code[1]) if code else 0,
                env={"PATH": path, "PYTHONPATH": packages, "ONEGPU_BENCH": str(BENCH)},
            )

    def test_pages(self):
        count = 0
        for page in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]:
            self.prepare()
            for language, text in BLOCK.findall(page.read_text()):
                if name := FILE_NAME.match(text):
                    self.write(name[1], text)
                elif language == "sh":
                    for line in map(str.strip, text.replace("\\\n", "").splitlines()):
                        if CALL.search(line):
                            count += 1
                            with self.subTest(page.name):
                                self.shell(line)
        self.assertGreater(count, 10)

    def test_help_examples(self):
        self.prepare()
        commands = re.findall(r"^  ([a-z]+)  ", self.bench("--help").stdout, re.MULTILINE)
        self.assertIn("gemm", commands)
        for command in commands:
            example = self.bench(command, "--help").stdout.splitlines()[-1].strip()
            if command in ("compare", "history", "report", "merge"):
                # Their examples name the user's reports, which are given here as two shards or
                # two copies of one run.
                self.give_reports(command, example)
            self.shell(example)

    def give_reports(self, command, example):
        run = ["gemm", "--m", "8,9", "--n", 8, "--k", 8, "--iterations", 2]
        whole = self.report(*run, "--tag", "commit=1a2b")
        for result in whole["results"]:
            # A gate that cannot judge two noisy samples fails.
            result["timing"]["samples_us"] = [result["timing"]["median_us"]] * 10
        for name in re.findall(r"\S+\.json", example.partition(" --")[0]):
            for i in (1, 2):
                part = self.report(*run, "--shard", f"{i}/2") if command == "merge" else whole
                self.write(name.replace("*", str(i)), part)


if __name__ == "__main__":
    sys.exit(stand_in(sys.argv[1:]))
