"""Other programs, as back ends and through folders of jobs. None of this needs a device."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
from harness import BENCH, ToolTest

NO_DEVICE = {"VK_ICD_FILENAMES": "none.json"}
THREE = ["gemm", "--m", "5,6,7", "--n", 12, "--k", 64]
# It knows nothing of the package. FAULT is a statement that runs before each output is written.
PROGRAM = """
import json, os, subprocess, sys, time
import numpy as np
print("started", file=sys.stderr)
for line in sys.stdin:
    job = json.loads(line)
    p = job["problem"]
    assert os.path.isabs(job["output"])
    a, b = (np.load(job["inputs"][name]) for name in "ab")
    c = p["alpha"] * (a @ b)
    if p["beta"]:
        c += p["beta"] * np.load(job["inputs"]["c"])
    answer = {"status": "done"} | ({"samples_us": [3, 1, 2]} if job["timed"] else {})
    if p["m"] == 6:
        FAULT
    if c is not None:
        np.save(job["output"], c)
    print(answer if isinstance(answer, str) else json.dumps(answer), flush=True)
"""
# It computes nothing, and claims the time that is its argument.
CLAIMS_ONLY = """
import json, sys
import numpy as np
for line in sys.stdin:
    job = json.loads(line)
    np.save(job["output"], np.zeros((job["problem"]["m"], job["problem"]["n"]), "f4"))
    print(json.dumps({"status": "done", "samples_us": [float(sys.argv[1])]}), flush=True)
"""


class Backends(ToolTest):
    def command_with(self, fault="pass", name="mine.py"):
        self.write(name, PROGRAM.replace("FAULT", fault))
        return f"{sys.executable} {name}"

    def run_with(self, fault, *more, code):
        backend = ("--alone", "--backend", self.command_with(fault))
        done = self.bench(*THREE, *backend, *more, "--json", "-", code=code, env=NO_DEVICE)
        return json.loads(done.stdout)["results"], done.stderr.count("started")

    def test_its_cases_stand_beside_ours_with_their_ratio(self):
        problem = ("gemm", "--m", 5, "--n", 12, "--k", 64, "--alpha", 2, "--beta", 0.5)
        done = self.bench(
            *problem, "--iterations", 1, "--backend", self.command_with(), "--json", "r.json"
        )
        ours, theirs = json.loads(self.read("r.json"))["results"]
        self.assertEqual(theirs["id"], ours["id"] + "/backend=mine.py")
        self.assertEqual((theirs["status"], theirs["message"]), ("passed", ""))
        self.assertEqual(theirs["verification"]["passes"], ours["verification"]["passes"])
        self.assertEqual(theirs["timing"]["median_us"], 2)
        row = next(line for line in done.stdout.splitlines() if "backend=" in line)
        self.assertAlmostEqual(float(row.split()[-1]) * ours["timing"]["median_us"], 2, delta=0.02)

    def test_a_program_that_goes_wrong_costs_one_case_and_is_started_again(self):
        for fault, cause in [
            ("os.abort()", "killed by SIGABRT"),
            ("sys.exit(4)", "exited with status 4"),
            ("time.sleep(600)", "gave no answer in 4 s"),
            ("answer = 'hello\\n' + json.dumps(answer)", "answered 'hello'"),
            ("answer = {'status': 'fine'}", "the status 'fine'"),
            ("answer = {'status': 'error', 'message': 'no memory'}", "no memory"),
            ("answer['samples_us'] = [-1]", "not above 0"),
            ("answer['samples_us'] = 'fast'", "answered"),
            ("c = c.T", "shape"),
            ("c = None", "did not write"),
            ("c = os.mkfifo(job['output'])", "not a regular file"),
            ("c = os.makedirs(job['output'] + '/full')", "not a regular file"),
        ]:
            with self.subTest(fault):
                limit = ["--timeout", 4] if "sleep" in fault else []
                results, starts = self.run_with(fault, *limit, code=3)
                self.assertEqual([r["status"] for r in results], ["passed", "error", "passed"])
                self.assertIn(cause, results[1]["message"])
                self.assertEqual(starts, 2)

    def test_variables_before_the_command_are_set_as_in_a_shell(self):
        (self.folder / "tile=64").mkdir()
        show = "print('X is', os.environ['X'], file=sys.stderr); os.abort()"
        script = PROGRAM.replace("FAULT", show)
        self.write("tile=64/run", f"#!{sys.executable}\n{script}").chmod(0o755)
        env = NO_DEVICE | {"HOME": "/home/ada", "X": "old", "Y": "a b"}
        for variables, value in [
            ("", "old"),
            ("X=~/lib:$Y", "/home/ada/lib:a b"),
            ('''Z='c d' X="$Y e"''', "a b e"),
            ("X=${Z:-c d}", "c d"),
        ]:
            with self.subTest(variables):
                backend = ("--alone", "--backend", f"{variables} ./tile=64/run")
                done = self.bench(*THREE, *backend, code=3, env=env)
                self.assertIn(f"X is {value}\n", done.stderr)
                if "{" not in variables:
                    self.assertIn("SIGABRT", done.stdout)

    def test_the_tool_ends_although_its_caller_has_blocked_sigchld(self):
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        self.addCleanup(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        results, _ = self.run_with("pass", code=0)
        self.assertEqual([result["status"] for result in results], ["passed"] * 3)

    def test_a_fifo_in_place_of_an_input_does_no_harm(self):
        self.run_with("os.remove(job['inputs']['a']); os.mkfifo(job['inputs']['a'])", code=0)

    def test_nothing_that_it_started_outlives_a_killed_tool(self):
        fault = "subprocess.run('echo waiting >&2; sleep 100', shell=True)"
        words = [BENCH, *THREE, "--alone", "--backend", self.command_with(fault) + "; true"]
        with subprocess.Popen(
            [str(word) for word in words],
            cwd=self.folder,
            env={"TMPDIR": self.folder, "PATH": "/usr/bin:/bin"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as tool:
            self.assertIn("waiting\n", tool.stderr)
            tool.kill()
            tool.communicate(timeout=30)  # Each of them holds this pipe open while it lives.

    def test_times_that_cannot_be_true_are_errors(self):
        for fault, cause in [
            ("del answer['samples_us']", "a timed job with no samples_us"),
            ("answer['samples_us'] = []", "a timed job with no samples_us"),
            ("answer['samples_us'] = [3e-6]", "look like seconds, but must be microseconds"),
            ("answer['samples_us'] = [3, 1e-9, 3]", "no device does this"),
            ("answer['cold_us'] = 1e-6", "no device does this"),
            ("answer['samples_us'] = [4e7] * 5", "not in nanoseconds"),
            ("answer['calls_per_sample'] = 10**8", "the time of one call, not of its batch"),
        ]:
            with self.subTest(fault):
                results, _ = self.run_with(f"if job['timed']: {fault}", code=3)
                self.assertEqual([r["status"] for r in results], ["passed", "error", "passed"])
                self.assertIn(cause, results[1]["message"])
                self.assertNotIn("timing", results[1])

    def test_a_time_is_bounded_by_the_operations_and_by_the_bytes(self):
        self.write("claims.py", CLAIMS_ONLY)
        for (m, n, k), impossible_us, possible_us in [
            ((2048, 2048, 2048), 0.96, 8),  # 17.9 and 2.1 PFLOP/s
            ((1, 4096, 6144), 0.45, 3),  # 224 and 34 TB/s
            ((256, 256, 256), 0.05, 1),  # Too short for a GPU's launch, and too much for one core.
            ((4, 4, 4), 1e-5, 0.002),
        ]:
            for time_us, code in [(impossible_us, 3), (possible_us, 0)]:
                backend = ("--alone", "--backend", f"{sys.executable} claims.py {time_us}")
                problem = ("gemm", "--m", m, "--n", n, "--k", k, "--verify", "off")
                self.bench(*problem, *backend, code=code)

    def test_a_hot_time_is_not_divided_by_a_cold_one(self):
        problem = ("gemm", "--m", 6, "--n", 12, "--k", 64, "--iterations", 1, "--cache", "cold")
        cold = self.command_with("answer.update(cache='cold', cold_method='rotation')", "cold.py")
        done = self.bench(*problem, "--backend", self.command_with(), "--backend", cold)
        columns = {
            name: next(line for line in done.stdout.splitlines() if f"={name}" in line).split()
            for name in ("mine.py", "cold.py")
        }
        self.assertEqual(len(columns["mine.py"]), len(columns["cold.py"]) - 1, done.stdout)
        self.assertNotIn("rank", done.stdout)
        self.assertIn("timed with a hot cache", done.stdout)

    def test_the_calls_that_it_kept_are_judged(self):
        keep = "np.save(job['output'] + '.npy', np.roll(a, -7) @ b); answer['kept_calls'] = "
        keep += "[{'shifts': SHIFTS, 'output': job['output'] + '.npy'}]"
        for shifts, code, text in [
            ({"a": 7}, 0, ""),
            ({"a": 8}, 1, "wrong when timed"),
            ({"bias": 1}, 3, "the job did not offer"),
        ]:
            results, _ = self.run_with(keep.replace("SHIFTS", repr(shifts)), code=code)
            self.assertIn(text, results[1]["message"])

    def test_it_is_judged_as_sharply_as_a_shader(self):
        for fault in [
            "c = a.astype('f2').astype('f4') @ b",
            "c = a[:, 1:] @ b[1:]",
            "c += job['timed']",
        ]:
            with self.subTest(fault):
                results, starts = self.run_with(fault, "--fill", "positive", code=1)
                self.assertEqual([r["status"] for r in results], ["passed", "failed", "passed"])
                self.assertNotIn("timing", results[1])
                self.assertEqual(starts, 1)

    def test_it_may_decline(self):
        results, starts = self.run_with(
            "answer = {'status': 'unsupported', 'message': 'even'}", code=0
        )
        self.assertEqual(
            (results[1]["status"], results[1]["message"], starts), ("unsupported", "even", 1)
        )

    def test_without_the_check_it_is_still_timed(self):
        results, _ = self.run_with("pass", "--verify", "off", code=0)
        self.assertEqual(
            {(r["status"], r["message"], r["timing"]["median_us"]) for r in results},
            {("unverified", "", 2)},
        )

    def test_a_suite_cannot_start_a_program(self):
        self.write("s.yaml", "cases: [{m: 1, n: 1, k: 1, backend: touch started}]")
        self.assertIn("unknown key 'backend'", self.bench("run", "s.yaml", code=2).stderr)
        self.assertFalse((self.folder / "started").exists())

    def test_names(self):
        commands = [
            "A=1 python3 -u -m onegpu.torch",
            "python3 -m onegpu.torch --device cpu",
            "bin/fast x",
        ]
        flags = [word for command in commands for word in ("--backend", command)]
        results = self.report(*THREE[:2], 5, *THREE[3:], *flags, "--alone", "--dry-run")["results"]
        names = [result["id"].partition("/backend=")[2] for result in results]
        self.assertEqual(names, ["onegpu.torch", "onegpu.torch-2", "fast"])


class Folders(ToolTest):
    def export(self, *more):
        self.bench(*THREE, *more, "--export", "jobs", env=NO_DEVICE)
        jobs = json.loads(self.read("jobs/jobs.json"))["jobs"]
        for job in jobs:
            tensors = {
                name: np.load(self.folder / "jobs" / file) for name, file in job["inputs"].items()
            }
            product = tensors["a"] @ tensors["b"] + job["problem"]["beta"] * tensors.get("c", 0)
            np.save(self.folder / "jobs" / job["output"], product.astype("f4"))
        return jobs

    def judge(self, *more, code):
        return self.report(*THREE, *more, "--candidates", "jobs", code=code, env=NO_DEVICE)[
            "results"
        ]

    def test_right_outputs_pass_and_add_no_lines(self):
        jobs = self.export("--beta", 0.5)
        results = self.judge("--beta", 0.5, code=0)
        self.assertEqual({(r["status"], r["message"]) for r in results}, {("passed", "")})
        self.assertEqual(len(jobs), sum(len(r["verification"]["passes"]) for r in results))

    def test_each_output_is_judged(self):
        jobs = [job for job in self.export() if job["problem"]["m"] == 6]
        self.assertGreater(len(jobs), 1)
        for job in jobs:
            path = self.folder / "jobs" / job["output"]
            right = np.load(path)
            np.save(path, right + 1)
            self.assertEqual(
                [r["status"] for r in self.judge(code=1)], ["passed", "failed", "passed"]
            )
            np.save(path, right)

    def test_a_missing_output_is_an_error_unless_it_is_declined(self):
        output = self.folder / "jobs" / self.export()[0]["output"]
        output.unlink()
        self.assertEqual([r["status"] for r in self.judge(code=3)], ["error", "passed", "passed"])
        output.with_name("answer.json").write_text('{"status": "unsupported"}')
        self.assertEqual(self.judge(code=0)[0]["status"], "unsupported")

    def test_a_fifo_is_no_output_and_no_answer(self):
        output = self.folder / "jobs" / self.export()[0]["output"]
        for path in (output, output.with_name("answer.json")):
            path.unlink(missing_ok=True)
            os.mkfifo(path)
            self.assertIn(f"{path.name}, which is not a regular", self.judge(code=3)[0]["message"])

    def test_outputs_of_an_earlier_export_do_not_count(self):
        self.export()
        self.bench(*THREE, "--export", "jobs")
        self.assertEqual({r["status"] for r in self.judge(code=3)}, {"error"})

    def test_other_problems_or_data_are_refused(self):
        self.export()
        self.assertIn(
            "has no job for", self.bench(*THREE, "--bias", "--candidates", "jobs", code=2).stderr
        )
        self.assertIn("on other data", self.judge("--seed", 2, code=3)[0]["message"])
        self.bench(*THREE, "--export", "jobs", "--candidates", "jobs", code=2)
        self.bench(*THREE, "--export", "jobs", "--backend", "true", code=2)
