"""Flags, help and mistakes: all that needs no device."""

import re
import shlex

from harness import ToolTest

GEMM = ["gemm", "--m", 8, "--n", 8, "--k", 8]
NO_DRIVER = {"VK_ICD_FILENAMES": "none.json", "VK_DRIVER_FILES": "none.json"}


class Usage(ToolTest):
    def listed(self, *arguments, **options):
        return self.report(*arguments, "--dry-run", env=NO_DRIVER, **options)["results"]

    def ids(self, *arguments):
        return [result["id"] for result in self.listed(*arguments)]

    def commands(self):
        section = self.bench("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
        commands = re.findall(r"^  (\w+)", section, re.MULTILINE)
        self.assertIn("gemm", commands)
        return commands

    def test_lists_and_ranges_multiply(self):
        results = self.listed("gemm", "--m", "1,2", "--n", "1:5:+2", "--k=64:256:*2", "--beta", -1)
        self.assertEqual(
            [tuple(r["problem"][key] for key in ("m", "n", "k", "beta")) for r in results],
            [(m, n, k, -1) for m in (1, 2) for n in (1, 3, 5) for k in (64, 128, 256)],
        )
        self.assertEqual({r["status"] for r in results}, {"planned"})

    def test_square_sweeps_all_three_sizes_together(self):
        squares = [f"gemm/m={size}/n={size}/k={size}/fast" for size in (64, 128)]
        self.assertEqual(self.ids("gemm", "--square", "64:128:*2"), squares)
        self.assertEqual(
            self.ids("run", self.write("s.yaml", "cases: [{square: [64, 128]}]")), squares
        )
        self.assertEqual(self.ids("gemm", "--square", 64, "--k", 8), ["gemm/m=64/n=64/k=8/fast"])

    def test_switches(self):
        plain, transposed = "gemm/m=8/n=8/k=8/fast", "gemm/m=8/n=8/k=8/trans_a/fast"
        self.assertEqual(self.ids(*GEMM, "--trans-a"), [transposed])
        self.assertEqual(self.ids(*GEMM, "--trans_a=no"), [plain])
        self.assertEqual(self.ids(*GEMM, "--trans-a", "false,true"), [plain, transposed])
        self.write("one.csv", "m,n,k\n8,8,8")
        self.assertEqual(self.ids("run", "--trans-a", "one.csv"), [transposed])
        self.assertEqual(self.ids("run", "--trans-a=0,1", "one.csv"), [plain, transposed])

    def test_each_rerun_command_gives_its_case(self):
        for result in self.listed("run", "edges", "--mode", "deterministic", "--dtype", "bf16"):
            (again,) = self.listed(*shlex.split(result["command"])[1:])
            self.assertEqual((again["id"], again["problem"]), (result["id"], result["problem"]))

    def test_mistakes_exit_2_and_name_the_cause(self):
        conv = ["conv", "--in-channels", 4, "--height", 5, "--width", 5, "--out-channels", 4]
        for arguments, cause in [
            (["gem"], "did you mean 'gemm'"),
            (["gemm", "--m", 8], "needs --n, --k"),
            ([*GEMM, "--dtpye", "f16"], "did you mean '--dtype'"),
            ([*GEMM, "--dtype", "f64"], "--dtype: unknown value 'f64'"),
            ([*GEMM, "--batch", 0], "--batch: 0 is too small"),
            ([*GEMM, "--batch", "4,096"], "not thousands"),
            ([*GEMM, "16"], "unexpected argument '16'"),
            ([*GEMM, "--lda", 7], "lda"),
            ([*GEMM, "--json"], "--json needs a value"),
            ([*GEMM, "--json", "--dry-run"], "--json needs a value"),
            ([*GEMM, "--seed", 1, "--seed", 2], "--seed is given twice"),
            ([*GEMM, "--variant", "nope"], "unknown variant 'nope'"),
            ([*GEMM, "--select", "conv*"], "matches none"),
            ([*GEMM, "--shard", "0/2"], "counts from 1"),
            ([*GEMM, "--tag", "bare"], "KEY=VALUE"),
            ([*GEMM, "--input", "z=z.npy"], "unknown tensor 'z'"),
            ([*GEMM, "--input", "a=absent.npy"], "absent.npy"),
            ([*GEMM, "--baseline", "absent.json"], "absent.json"),
            ([*GEMM, "--json", "-", "--csv", "-"], "two outputs"),
            ([*conv, "--kernel", 3, "--groups", 3], "groups"),
            ([*conv, "--kernel", 7], "kernel"),
            ([*conv, "--kernel", 3, "--stride", 0], "--stride"),
            ([*conv, "--kernel", 3, "--pad", 1, "--auto-pad", "valid"], "together with"),
            (["run"], "FILE is missing"),
            ([], "Usage:"),
        ]:
            with self.subTest(arguments):
                done = self.bench(*arguments, code=2, env=NO_DRIVER)
                self.assertIn(cause, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_report_paths_are_checked_before_the_device_is_opened(self):
        done = self.bench(*GEMM, "--csv", "absent/r.csv", code=3, env=NO_DRIVER)
        self.assertIn("absent/r.csv", done.stderr)
        self.write("mine.csv", "m,n,k\n1,1,1")
        self.bench("run", "mine.csv", "--csv", "./mine.csv", code=2, env=NO_DRIVER)
        self.assertEqual(self.read("mine.csv"), "m,n,k\n1,1,1")

    def test_no_driver_is_exit_3(self):
        for arguments in (GEMM, ["devices"]):
            self.assertIn("driver", self.bench(*arguments, code=3, env=NO_DRIVER).stderr)

    def test_nothing_supported_is_exit_3(self):
        done = self.bench("run", "-", stdin="m,n,k,dtype\n16,64,64,fp8\n", code=3)
        self.assertRegex(done.stdout, "stdin:2.*fp8")

    def test_shards_hold_each_case_once(self):
        run = ["run", "resnet50", "--dtype", "f32,f16"]
        shards = [self.listed(*run, "--shard", f"{i}/3") for i in (1, 2, 3)]
        self.assertCountEqual([r["id"] for shard in shards for r in shard], self.ids(*run))
        work = [sum(r["flops"] for r in shard) for shard in shards]
        self.assertLess(max(work), 1.5 * min(work))

    def test_a_shader_runs_beside_our_kernel(self):
        self.assertEqual(
            self.ids(*GEMM, "--shader", "a.comp", "--shader", "b.spv"),
            ["gemm/m=8/n=8/k=8/fast" + end for end in ("", "/shader=a.comp", "/shader=b.spv")],
        )

    def test_version(self):
        self.assertRegex(self.bench("--version").stdout, r"^onegpu-bench \d+\.\d+\.\d+ \(commit ")

    def test_each_help_fits_the_page_and_ends_with_an_example(self):
        for command in self.commands():
            lines = self.bench(command, "--help").stdout.splitlines()
            self.assertEqual(lines[-2], "Example:", command)
            self.assertTrue(lines[-1].startswith(f"  onegpu-bench {command}"), command)
            self.assertLessEqual(max(map(len, lines[:-1])), 80, command)

    def test_the_man_page_renders_with_every_command(self):
        self.write("page.1", self.bench("manual").stdout)
        done = self.command("man", "--warnings", "-l", "page.1", env={"LC_ALL": "C"})
        self.assertEqual(done.stderr, "")
        for word in [*(f"onegpu-bench {command}" for command in self.commands()), "--trans-a"]:
            self.assertIn(word, done.stdout)

    def test_bash_completion(self):
        self.write("complete.bash", self.bench("completion", "bash").stdout)
        script = (
            'source complete.bash; COMP_WORDS=(onegpu-bench "$@"); COMP_CWORD=$#; _onegpu_bench; '
            'echo "${COMPREPLY[@]}"'
        )
        for words, offered in [
            (["gem"], "gemm"),
            (["gemm", "--trans"], "--trans-a --trans-b"),
            (["conv", "--dtype", "f"], "f32 f16"),
            (["run", "smo"], "smoke"),
            (["run", "--json", "smo"], ""),
        ]:
            done = self.command("bash", "-c", script, "bash", *words)
            self.assertEqual(done.stdout.strip(), offered)
