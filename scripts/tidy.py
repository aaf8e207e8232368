"""Run clang-tidy on source files, passing over those that were clean with the same content.

A clean result is remembered in the user's cache folder under a hash of clang-tidy's version and
settings, the compile command, and the text of the file and of everything it includes. The hash
leaves out the checkout's own path, so clones share their results.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "onegpu-bench" / "tidy"
SOURCE_PREFIX, TEST_PREFIX = ROOT / "scripts/tidy_prefix.hpp", ROOT / "tests/support/prefix.hpp"
# The precompiled header serves only where these agree, so they override the build's.
COMMON_FLAGS = ["-std=c++20", "-O0", "-fno-pic", "-pthread", "-DGTEST_HAS_PTHREAD=1"]


@dataclass(frozen=True)
class Unit:
    """One source file, and the compiler with the flags that the build gives it."""

    source: Path
    compiler: str
    flags: list[str]

    @property
    def prefix(self) -> Path:
        return TEST_PREFIX if self.source.is_relative_to(ROOT / "tests") else SOURCE_PREFIX


def sources_in(compiled: Path) -> list[Path]:
    """The file itself, or those that a unity build has joined in it."""
    if compiled.parent.name == "Unity":
        return [Path(name) for name in re.findall(r'#include "(.+\.cpp)"', compiled.read_text())]
    return [compiled] if compiled.suffix == ".cpp" else []


def read_units(build: Path, sources: list[Path]) -> list[Unit]:
    """A file that the build does not compile gets the flags of the one nearest to it."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # Clang refuses GCC's parameters and its precompiled header.
        words = shlex.split(re.sub(r" --param=\S+| -include .*cmake_pch\S+", "", entry["command"]))
        for source in sources_in(Path(entry["file"])):
            commands[source] = words[: words.index("-o")]

    def nearest(source: Path) -> list[str]:
        return commands[max(commands, key=lambda known: len(os.path.commonpath([known, source])))]

    found = [(source, commands.get(source) or nearest(source)) for source in sources]
    return [Unit(source, words[0], words[1:]) for source, words in found]


@functools.cache
def file_hash(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


class Linter:
    def __init__(self, tools: Path, scratch: Path) -> None:
        self.tidy = str(tools / "clang-tidy")
        self.clang = str(max(tools.glob("clang-[0-9]*")))
        self.scratch = scratch
        # The version's last line names the processor.
        version = subprocess.check_output([self.tidy, "--version"], text=True).split("Host")[0]
        self.settings = version + (ROOT / ".clang-tidy").read_text()

    def mark(self, unit: Unit) -> Path | None:
        """The file that exists if the unit is known to be clean. None if an include is missing."""
        command = [unit.compiler, *unit.flags, "-M", "-MT", "unit", str(unit.source)]
        rule = subprocess.run(command, capture_output=True, text=True, check=False)
        if rule.returncode != 0:
            return None
        included = shlex.split(rule.stdout.replace("\\\n", " "))[1:]
        text = "\0".join([self.settings, *unit.flags, *map(file_hash, included)])
        return CACHE / hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()

    def precompiled(self, prefix: Path) -> Path:
        return self.scratch / f"{prefix.stem}.pch"

    def precompile(self, prefix: Path) -> None:
        command = [self.clang, *COMMON_FLAGS, "-fpch-instantiate-templates", "-x", "c++-header"]
        subprocess.run([*command, prefix, "-o", self.precompiled(prefix)], check=True)

    def findings(self, unit: Unit, mark: Path | None) -> str:
        """What clang-tidy has to say; empty if the file is clean."""
        flags = [*unit.flags, *COMMON_FLAGS, "-Wno-unknown-warning-option"]
        if not any(flag.startswith("-m") for flag in flags):  # A header is made for one processor.
            flags += ["-include-pch", str(self.precompiled(unit.prefix))]
        command = [self.tidy, "--quiet", str(unit.source), "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return done.stdout or done.stderr or f"{unit.source}: clang-tidy failed\n"
        if mark:
            mark.touch()
        return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("tools", type=Path, help="a folder with clang-tidy and its clang")
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    CACHE.mkdir(parents=True, exist_ok=True)
    # Those for Windows need its headers, and the cross build's warnings stand in.
    sources = [source.resolve() for source in arguments.sources if source.parent.name != "windows"]
    units = read_units(arguments.build, sources)
    status = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        linter = Linter(arguments.tools, Path(scratch))
        marks = zip(units, pool.map(linter.mark, units), strict=True)
        stale = [(unit, mark) for unit, mark in marks if not (mark and mark.exists())]
        for prefix in {unit.prefix for unit, _ in stale}:
            linter.precompile(prefix)
        for text in filter(None, pool.map(lambda job: linter.findings(*job), stale)):
            print(text, end="", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
