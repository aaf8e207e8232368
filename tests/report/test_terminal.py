"""What the program prints on a terminal of a given width."""

import contextlib
import json
import os
import pty
import re
import shlex
import struct
import subprocess
import termios
import unicodedata
from fcntl import ioctl

from harness import BENCH, ROOT, ToolTest
from made_up import report, result

H100 = ROOT / "reports/h100"


def cells(line):
    def width(character):
        wide = unicodedata.east_asian_width(character) == "W"
        return 0 if unicodedata.combining(character) else 1 + wide

    return sum(map(width, line))


class Terminal(ToolTest):
    def shown(self, *arguments, columns=80):
        """The lines of standard output, none of which may be too wide."""
        reader, terminal = pty.openpty()
        ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        words, env = [BENCH, *map(str, arguments)], os.environ | {"NO_COLOR": "1"}
        with subprocess.Popen(words, cwd=self.folder, env=env, stdout=terminal) as process:
            os.close(terminal)
            output = b""
            with contextlib.suppress(OSError):  # Linux ends a terminal with an error.
                while part := os.read(reader, 65536):
                    output += part
        os.close(reader)
        self.assertEqual(process.returncode, 0)
        self.output = output.decode()
        lines = self.output.splitlines()
        self.assertLessEqual(max(map(cells, lines)), columns, "\n".join(lines))
        return lines

    def test_every_result_keeps_its_status_and_time(self):
        for name in ("headline", "resnet50", "filters"):
            results = json.loads((H100 / f"{name}.json").read_text())["results"]
            for columns in (60, 80, 120):
                text = "\n".join(self.shown("merge", H100 / f"{name}.json", columns=columns))
                self.assertEqual(len(re.findall(r" passed .*\d [um]s", text)), len(results))

    def test_what_all_rows_share_is_said_once_and_a_pipe_gets_whole_ids(self):
        shared = "n=4096/k=4096/dtype=f16/trans_b/activation=gelu-tanh"
        cases = [result(f"m={m}/{shared}", 10 * m) for m in (1, 2)]
        file = self.write("r.json", report(*cases))
        lines = self.shown("merge", file)
        self.assertEqual("".join(lines).count(f"gemm/{shared}"), 1)
        rows = [line.split()[:2] for line in lines if line.startswith("m=")]
        self.assertEqual(rows, [["m=1", "passed"], ["m=2", "passed"]])
        for wide in (
            self.bench("merge", file).stdout,
            "".join(self.shown("merge", file, columns=200)),
        ):
            self.assertIn(cases[1]["id"], wide)

    def test_other_tables_fit(self):
        released = ROOT / "tests/released/0.2.0"
        ours, vendor = released / "headline.json", released / "headline.vendor.json"
        self.assertIn("verdict", "".join(self.shown("compare", ours, vendor, "--no-strict")))
        self.assertIn("(2) time", "".join(self.shown("report", ours, vendor)))
        self.assertIn("smoke", "".join(self.shown("suites")))
        self.assertIn("plain", "".join(self.shown("variants")))

    def test_each_help_fits_and_its_example_is_still_one_command(self):
        listing = "\n".join(self.shown("--help")).partition("Commands:")[2]
        commands = re.findall(r"^  ([a-z]+)  ", listing, re.MULTILINE)
        self.assertIn("gemm", commands)
        for command in commands:
            example = "\n".join(self.shown(command, "--help", columns=60)).partition("Example:")[2]
            piped = self.bench(command, "--help").stdout.splitlines()[-1]
            self.assertEqual(shlex.split(example.replace("\\\n", "")), shlex.split(piped))

    def test_combining_marks_and_wide_characters_keep_columns_aligned(self):
        names = ["cafe", "cafe\u0301", "a\u0308\u0323bcd", "行列"]
        cases = [result(f"m={i}") | {"name": name} for i, name in enumerate(names)]
        lines = self.bench("merge", self.write("r.json", report(*cases))).stdout.splitlines()
        starts = [line.partition("gemm/")[0] for line in lines if "gemm/" in line]
        self.assertEqual(starts, [name + "  " for name in names])

    def test_no_command_lets_a_users_text_steer_the_terminal(self):
        controls = "\x1b\x85\x9b\u061c\u200f\u2028\u202e\u2066"
        name = f"a{controls}\u200d行"
        self.write("s.json", [{"m": 1, "n": 1, "k": 1, "name": name, "iterations": 1}])
        self.write("r.json", report(result(name) | {"name": name, "message": name}, device=name))
        self.write(f"{name}.comp", (ROOT / "examples/shaders/gemm.comp").read_text())
        formats = ("--json", "--csv", "--markdown", "--junit", "--benchmark-json")
        for words in (
            ["run", "s.json", "--tag", f"{name}={name}"],
            ["convert", "s.json"],
            ["tune", "s.json", "--budget", "0.001", "--tuning", name],
            ["variants", "gemm", "--square", 1, "--shader", f"{name}.comp"],
            ["gemm", "--square", 1, "--export", f"{name}.jobs"],
            ["compare", "r.json", "r.json", "--correctness-only"],
            ["report", "r.json", "--html", "-"],
            *(["merge", "r.json", flag, "-"] for flag in formats),
        ):
            self.shown(*words, columns=60000)
            self.assertEqual(set(self.output) & set(controls), set(), words)
        self.assertIn("a\\x1b\\u0085\\u009b", self.bench("run", name + ".absent", code=2).stderr)

        # Files keep the text itself.
        self.write("s.yaml", self.bench("convert", "s.json").stdout)
        self.assertEqual(self.report("run", "s.yaml", "--dry-run")["results"][0]["name"], name)
