"""The running commands, on a device."""

import json
import os
import pty
import shlex
import signal
import subprocess

import numpy as np
from harness import BENCH, LAVAPIPES, ROOT, ToolTest

GEMM = ["gemm", "--m", 24, "--n", 16, "--k", 32, "--iterations", 12]


class Running(ToolTest):
    def saved(self, name):
        return json.loads(self.read(name))

    def test_smoke_passes_under_validation_and_writes_every_report(self):
        files = ["--json", "r.json", "--csv", "r.csv", "--junit", "r.xml", "--benchmark-json", "b"]
        done = self.bench("run", "smoke", "--iterations", 1, "--validate", "--tag", "a=b=c", *files)
        report = self.saved("r.json")
        self.assertEqual({result["status"] for result in report["results"]}, {"passed"})
        self.assertEqual((report["tags"], report["complete"]), ({"a": "b=c"}, True))
        for text in (done.stdout, self.read("r.csv"), self.read("r.xml"), self.read("b")):
            self.assertIn(report["results"][-1]["id"], text)

    def test_a_rerun_command_keeps_the_device_and_the_profile(self):
        shader = (ROOT / "examples/shaders/gemm.comp").read_text()
        self.write("wrong.comp", shader.replace("c[at] = value", "c[at] = 7"))
        self.write("my gpu.json", (ROOT / "kernels/choice/profiles/h100.json").read_text())
        wrong = [*GEMM, "--alone", "--shader", "wrong.comp", "--shrink", "--profile", "my gpu.json"]
        (result,) = self.report(*wrong, "--device", "cpu", code=1)["results"]
        shrunk = result["verification"]["shrunk_command"]
        self.assertIn(shrunk, result["message"])
        for command in (result["command"], shrunk):
            self.assertRegex(command, " --device cpu --profile 'my gpu.json'$")
            self.bench(*shlex.split(command)[1:], code=1)
        self.bench(*GEMM, "--device", "all", "--json", "r.json")
        self.assertRegex(self.saved("r.0.json")["results"][0]["command"], " --device 0$")

    def test_the_textbook_answers(self):
        np.save(self.folder / "a.npy", np.float32([[1, 2], [3, 4]]))
        np.save(self.folder / "b.npy", np.float32([[5, 6], [7, 8]]))
        np.save(self.folder / "x.npy", np.arange(1, 10, dtype="f4").reshape(1, 1, 3, 3))
        np.save(self.folder / "w.npy", np.float32([[[[1, 0], [0, -1]]]]))
        gemm = "gemm --m 2 --n 2 --k 2 --input a=a.npy --input b=b.npy"
        conv = "conv --in-channels 1 --out-channels 1 --height 3 --width 3 --kernel 2"
        conv += " --input x=x.npy --input w=w.npy"
        for line, expected in [
            (gemm, [19, 22, 43, 50]),
            (gemm + " --trans-a", [26, 30, 38, 44]),
            (gemm + " --batch 2 --stride-a 0 --stride-b 0", [19, 22, 43, 50] * 2),
            (conv, [-4] * 4),
            (conv + " --stride 2", [-4]),
        ]:
            self.bench(*line.split(), "--iterations", 1, "--save", "out.npy")
            self.assertEqual(np.load(self.folder / "out.npy").ravel().tolist(), expected, line)

    def test_a_candidate_needs_no_device_and_a_wrong_one_exits_1(self):
        self.bench(*GEMM, "--save-inputs", "in")
        product = np.load(self.folder / "in/a.npy") @ np.load(self.folder / "in/b.npy")
        check = [*GEMM, "--candidate", "c.npy"]
        np.save(self.folder / "c.npy", product)
        self.bench(*check, env={"VK_ICD_FILENAMES": "none.json"})
        product[5, 7] += 0.5
        np.save(self.folder / "c.npy", product)
        self.assertIn(
            "--candidate c.npy", self.bench(*check, "--error-map", "e.png", code=1).stdout
        )
        self.assertEqual((self.folder / "e.png").read_bytes()[1:4], b"PNG")

    def test_all_variants_are_those_that_variants_lists(self):
        results = self.report(*GEMM[:7], "--variant", "all", "--iterations", 1)["results"]
        rows = [line.split() for line in self.bench("variants", *GEMM[:7]).stdout.splitlines()]
        able = {row[0]: row[1] for row in rows if row[1:2] in (["yes"], ["chosen"])}
        self.assertEqual([result["variant"] for result in results], list(able))
        self.assertEqual(able[self.report(*GEMM)["results"][0]["variant"]], "chosen")

    def test_a_custom_filter_with_generated_weights_has_its_variants_listed(self):
        custom = ["filter", "--width", 33, "--height", 18, "--kind", "custom", "--radius", 1]
        self.assertIn("chosen", self.bench("variants", *custom).stdout)
        planned = self.report(*custom, "--variant", "all", "--dry-run")["results"]
        self.assertIn("direct", [result["variant"] for result in planned])

    def test_another_operations_variant_is_unsupported(self):
        run = ["run", "smoke", "--select", "tails", "--select", "depthwise", "--iterations", 1]
        ours = self.report(*run, "--mode", "fast")["results"][1]["variant"]
        results = self.report(*run, "--mode", "fast", "--variant", ours)["results"]
        self.assertEqual([result["status"] for result in results], ["unsupported", "passed"])

    def test_a_models_total_is_in_the_summary(self):
        self.write("net.yaml", "name: net\ncases: [{m: [1, 2], n: 8, k: 8, count: 6}]")
        done = self.bench("run", "net.yaml", "--iterations", 1)
        self.assertRegex(done.stdout, r"total \(net, f32, fast\): .* for 12 calls")

    def test_devices(self):
        name = self.report(*GEMM)["device"]["name"]
        self.assertIn(name, self.bench("devices").stdout)
        self.assertIn(name, self.bench(*GEMM, "--device", "no such card", code=3).stderr)

    def test_every_device_gets_a_report(self):
        env = {"VK_ICD_FILENAMES": ":".join(LAVAPIPES)}
        self.bench(*GEMM, "--device", "all", "--json", "r.json", env=env)
        drivers = {self.saved(path)["device"]["driver"] for path in self.folder.iterdir()}
        self.assertEqual(len(drivers), len(LAVAPIPES))
        self.assertTrue((self.folder / "r.0.json").exists())

    def test_the_baseline_gate(self):
        baseline = self.report(*GEMM, "--mode", "fast,deterministic")

        def gate(factor, *arguments, code):
            scaled = json.loads(json.dumps(baseline))
            for result in scaled["results"]:
                timing = result["timing"]
                timing["median_us"] *= factor
                timing["samples_us"] = [timing["median_us"]] * 12
            self.write("base.json", scaled)
            return self.bench(*GEMM, "--baseline", "base.json", *arguments, code=code)

        both = ["--mode", "fast,deterministic"]
        self.assertIn("faster", gate(1e6, *both, code=0).stdout)
        self.assertIn("measured again", gate(1e-6, *both, code=1).stdout)
        self.assertIn("missing", gate(1e6, code=1).stdout)
        gate(1e6, "--allow-missing", code=0)
        gate(1e6, *both, "--select", "*/fast", code=0)
        self.assertIn("none of this run's cases", gate(1, "--batch", 2, code=2).stderr)

    def test_an_empty_shard_still_merges(self):
        self.bench(*GEMM, "--shard", "1/2", "--json", "1.json")
        self.bench(*GEMM, "--shard", "2/2", "--json", "2.json", code=2)
        self.assertEqual(len(self.report("merge", "1.json", "2.json")["results"]), 1)

    def test_a_signal_leaves_a_valid_incomplete_report(self):
        sweep = ["gemm", "--m", "1:50", "--n", "1:50", "--k", "8", "--iterations", "1"]
        for number in (signal.SIGINT, signal.SIGTERM):
            main, terminal = pty.openpty()
            with subprocess.Popen(
                [BENCH, *sweep, "--json", "r.json"],
                cwd=self.folder,
                env=os.environ | {"TERM": "xterm"},
                stdout=subprocess.DEVNULL,
                stderr=terminal,
            ) as process:
                os.close(terminal)
                progress = b""
                while b"[3/2500]" not in progress:
                    progress += os.read(main, 4096)
                process.send_signal(number)
                self.assertEqual(process.wait(timeout=120), 128 + number)
            os.close(main)
            report = self.saved("r.json")
            self.assertFalse(report["complete"])
            self.assertEqual([r["status"] for r in report["results"][:2]], ["passed"] * 2)

    def test_colour_only_on_a_terminal_and_without_no_color(self):
        def on_terminal(no_color):
            main, terminal = pty.openpty()
            env = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
            subprocess.run([BENCH, *map(str, GEMM)], env=env, stdout=terminal, check=True)
            os.close(terminal)
            with os.fdopen(main, "rb", buffering=0) as screen:
                return screen.read(65536)

        self.assertIn(b"\x1b[", on_terminal(""))
        self.assertNotIn(b"\x1b", on_terminal("1"))
        self.assertNotIn("\x1b", self.bench(*GEMM).stdout)
