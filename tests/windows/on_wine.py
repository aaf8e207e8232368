"""The .zip, unpacked in a new Wine prefix, does what this machine's build does.

scripts/cross runs it. Every path that the program meets has spaces and non-Latin letters.
"""

import contextlib
import json
import os
import pty
import re
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
import zipfile
from pathlib import Path

from harness import ROOT, ToolTest

BUILT = ROOT / "build-windows"
FOREIGN = "мои файлы 試験"
SMALL = ("gemm", "--m", 37, "--n", 45, "--k", 70)
HANGING = "gemm_backend.exe hang mark"
# The second case takes seconds to time, so that a run can be stopped in it.
TWO_CASES = """
defaults: {n: 64, k: 64, mode: deterministic}
cases: [{m: 1, iterations: 1}, {m: 512, n: 512, k: 512, iterations: 100}]
"""


def setUpModule():
    global HOME, EXE
    HOME = Path(tempfile.mkdtemp()) / FOREIGN
    unittest.addModuleCleanup(shutil.rmtree, HOME.parent)
    archive = max((ROOT / "build/packages").glob("*windows*.zip"), key=os.path.getmtime)
    with zipfile.ZipFile(archive) as files:
        files.extractall(HOME)
    (EXE,) = HOME.glob("*/bin/onegpu-bench.exe")
    os.environ |= {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEDEBUG": "-all",
        # These would install Mono, Gecko and menus, or wait ten seconds for a service.
        "WINEDLLOVERRIDES": "actxprxy,mscoree,mshtml,winemenubuilder.exe=",
        "LC_ALL": "C.UTF-8",
        "USER": FOREIGN,  # So the folders for temporary files and for the cache have it too.
    }
    (HOME / "prefix").mkdir()
    # Wine's own processes would otherwise start with each command, and hold its pipes open.
    subprocess.run(["wineserver", "--persistent"], check=True)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--wait"])
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"])
    subprocess.run(["wineboot", "--init"], check=True, stderr=subprocess.DEVNULL)


def digests(report):
    results = [result for result in report["results"] if result["mode"] == "deterministic"]
    return {result["id"]: result["verification"]["digest"] for result in results}


def statuses(report):
    return [result["status"] for result in report["results"]]


class WineTest(ToolTest):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=HOME))
        shutil.copy(BUILT / "gemm_backend.exe", self.folder)

    def on_wine(self, *arguments, **options):
        return self.command("wine", EXE, *arguments, **options)

    def wine_report(self, *arguments, **options):
        return json.loads(self.on_wine(*arguments, "--json", "-", **options).stdout)

    def start(self, *arguments, stream=subprocess.DEVNULL, starter=()):
        process = subprocess.Popen(
            [*starter, "wine", EXE, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"TERM": "xterm", "NO_COLOR": ""},
            stdin=stream,
            stdout=stream,
            stderr=stream,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def start_in_console(self, *arguments):
        """The process, the descriptor of its keyboard, and a list of what it has shown so far."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process, shown = self.start(*arguments, stream=theirs, starter=("setsid", "--ctty")), []
        os.close(theirs)

        def watch():
            with contextlib.suppress(OSError):
                while True:
                    shown.append(os.read(ours, 4096))

        threading.Thread(target=watch, daemon=True).start()
        return process, ours, shown

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def saved(self, name):
        return json.loads(self.read(name))

    def is_hanging(self):
        return (self.folder / "mark").exists()


class ThePackage(WineTest):
    def test_it_has_the_library_and_the_manual(self):
        for pattern in ("bin/libonegpu.dll", "include/onegpu/onegpu.h", "share/doc/*/docs/cli.md"):
            self.assertTrue(list(EXE.parents[1].glob(pattern)), pattern)

    def test_the_first_command_of_the_readme(self):
        words = re.search(r" (gemm --m .*)", (ROOT / "README.md").read_text())[1].split()
        self.assertIn("passed, 0 failed", self.on_wine(*words).stdout)

    def test_a_program_in_c_runs_on_the_library(self):
        package = EXE.parents[1]
        example = package / "share/onegpu-bench/examples/c/gemm.c"
        flags = ("-I", package / "include", "-L", package / "lib", "-lonegpu", "-o", "gemm.exe")
        self.command("x86_64-w64-mingw32-gcc-posix", example, *flags)
        shutil.copy(package / "bin/libonegpu.dll", self.folder)
        self.command("wine", "gemm.exe")

    def test_smoke_has_the_digests_of_linux(self):
        words = ("run", "smoke", "--iterations", 1)
        here, there = self.report(*words), self.wine_report(*words)
        self.assertEqual(statuses(there), statuses(here))
        self.assertGreater(len(digests(here)), 0)
        self.assertEqual(digests(there), digests(here))

    def test_a_survey_names_no_user_and_renews_the_profile_that_runs_use(self):
        self.on_wine("survey", "--budget", 8, "--no-stored-profile")
        (file,) = self.folder.glob("survey-*.json")
        saved = self.saved(file)
        self.assertEqual(set(statuses(saved)), {"passed"})
        self.assertNotIn(FOREIGN, self.read(file) + self.read(file.with_suffix(".html")))

        # Whether a survey has time to fit a first profile depends on the machine's load.
        profiles = HOME / f"prefix/drive_c/users/{FOREIGN}/AppData/Roaming/onegpu-bench/profiles"
        profiles.mkdir(parents=True)
        self.addCleanup(shutil.rmtree, profiles)
        stored = profiles / file.name.removeprefix("survey-")
        stored.write_text(json.dumps(saved["survey"]["profile"]))
        self.on_wine("survey", "--budget", 0.001)
        self.assertIn("driver", self.saved(stored))
        self.assertIn("stored_profile", self.wine_report(*SMALL, "--iterations", 1))


class Files(WineTest):
    def test_they_are_read_and_written_under_any_name(self):
        words = (*SMALL, "--mode", "deterministic", "--iterations", 1)
        self.bench(*words, "--save", "linux.npy")
        (self.folder / "é 😀").mkdir()
        self.on_wine(
            *words, "--save", "é 😀\\出力.npy", "--json", "é 😀/отчёт.json", "--csv", "NUL"
        )
        written = {path.name: path.read_bytes() for path in (self.folder / "é 😀").iterdir()}
        self.assertEqual(written.keys(), {"出力.npy", "отчёт.json"})
        self.assertEqual(written["出力.npy"], (self.folder / "linux.npy").read_bytes())
        self.assertIn("1 passed", self.on_wine("report", "é 😀\\отчёт.json").stdout)
        self.assertIn("нет.yaml", self.on_wine("run", "нет.yaml", code=2).stderr)

    def test_a_name_in_other_case_is_the_same_file(self):
        self.write("набор.yaml", TWO_CASES)
        done = self.on_wine("run", "набор.yaml", "--json", "НАБОР.YAML", code=2)
        self.assertIn("which is an input", done.stderr)
        done = self.on_wine(*SMALL, "--json", "r.txt", "--csv", "R.TXT", code=2)
        self.assertIn("two outputs", done.stderr)

    def test_the_standard_streams_carry_bytes_as_they_are(self):
        suite = "cases: [{m: 1, n: 2, k: 3, name: имя}]\r\n".encode()
        words = ["wine", EXE, "run", "-", "--dry-run", "--json", "-"]
        printed = subprocess.run(words, input=suite, capture_output=True, check=True).stdout
        self.assertNotIn(b"\r", printed)
        self.assertEqual(json.loads(printed)["results"][0]["name"], "имя")


class BackEnds(WineTest):
    def test_one_has_the_digest_of_linux(self):
        (self.folder / "a b").mkdir()
        shutil.copy(BUILT / "gemm_backend.exe", self.folder / "a b/ядро.exe")
        words = (*SMALL, "--mode", "deterministic", "--iterations", 1)
        there = self.wine_report(*words, "--backend", '"a b\\ядро.exe" "no fault"', "--alone")
        self.assertEqual(statuses(there), ["passed"])
        self.assertEqual(*(list(digests(it).values()) for it in (there, self.report(*words))))

    def failure_of(self, command, *more):
        report = self.wine_report(*SMALL, "--backend", command, "--alone", *more, code=3)
        return report["results"][0]["message"]

    def test_a_crash_is_named(self):
        self.assertIn("0xC0000005 (access violation)", self.failure_of("gemm_backend.exe crash"))

    def test_one_that_hangs_is_ended(self):
        self.assertIn("gave no answer in 2 s", self.failure_of(HANGING, "--timeout", 2))
        self.wait_until(lambda: not self.is_hanging())

    def test_ctrl_c_ends_one(self):
        process, keyboard, _ = self.start_in_console(*SMALL, "--backend", HANGING, "--alone")
        self.wait_until(self.is_hanging)
        os.write(keyboard, b"\x03")
        self.assertEqual(process.wait(timeout=60), 130)
        self.wait_until(lambda: not self.is_hanging())

    def test_one_ends_with_the_run_whose_report_is_locked_until_then(self):
        process = self.start(*SMALL, "--backend", HANGING, "--alone", "--json", "r.json")
        self.wait_until(self.is_hanging)
        words = (*SMALL, "--dry-run", "--json", "r.json")
        self.assertIn("another run is writing", self.on_wine(*words, code=2).stderr)
        process.kill()
        self.wait_until(lambda: not self.is_hanging())
        self.on_wine(*words)


class StoppedRuns(WineTest):
    RUN = ("run", "набор.yaml", "--json", "отчёт.json")

    def setUp(self):
        super().setUp()
        self.write("набор.yaml", TWO_CASES)

    def await_first_result(self):
        self.wait_until((self.folder / "отчёт.json.partial").exists)

    def check_resuming(self):
        self.assertIn("1 of 2 cases are taken", self.on_wine(*self.RUN, "--resume").stderr)
        here = self.report("run", "набор.yaml", "--iterations", 1)
        self.assertEqual(digests(self.saved("отчёт.json")), digests(here))
        self.assertEqual([path.name for path in self.folder.glob("*отчёт*")], ["отчёт.json"])

    def test_ctrl_c_leaves_a_report_to_resume(self):
        process, keyboard, _ = self.start_in_console(*self.RUN)
        self.await_first_result()
        os.write(keyboard, b"\x03")
        self.assertEqual(process.wait(timeout=60), 130)
        self.assertFalse(self.saved("отчёт.json")["complete"])
        self.check_resuming()

    def test_a_run_that_is_killed_leaves_a_journal_to_resume(self):
        process = self.start(*self.RUN)
        self.await_first_result()
        process.kill()
        process.wait()
        self.check_resuming()


class Console(WineTest):
    def test_it_has_colours_and_any_letters(self):
        process, _, shown = self.start_in_console("run", "нет.yaml")
        self.assertEqual(process.wait(timeout=60), 2)
        self.wait_until(lambda: "нет.yaml".encode() in b"".join(shown))
        self.assertIn(b"[31m", b"".join(shown))
        self.assertNotIn("[31m", self.on_wine("run", "нет.yaml", code=2).stderr)
