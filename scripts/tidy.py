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
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "onegpu-bench" / "tidy"


@dataclass(frozen=True)
class Unit:
    """One source file, and the compiler with the flags that the build gives it."""

    source: Path
    compiler: str
    flags: list[str]


def read_units(build: Path, sources: list[Path]) -> list[Unit]:
    """A file that the build does not compile gets the flags of the one nearest to it."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if entry["file"].endswith(".cpp"):
            commands[Path(entry["file"])] = words[: words.index("-o")]

    def nearest(source: Path) -> list[str]:
        return commands[max(commands, key=lambda known: len(os.path.commonpath([known, source])))]

    found = [(source, commands.get(source) or nearest(source)) for source in sources]
    return [Unit(source, words[0], words[1:]) for source, words in found]


@functools.cache
def file_hash(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@functools.cache
def settings(folder: Path) -> str:
    queries = [["--version"], ["--dump-config", str(folder / "any.cpp"), "--"]]
    texts = [subprocess.check_output(["clang-tidy", *query], text=True) for query in queries]
    # The version's last line names the processor, and the settings name the user.
    lines = "".join(texts).splitlines()
    return "\n".join(line for line in lines if not line.strip().startswith(("Host", "User")))


def fingerprint(unit: Unit) -> str:
    command = [unit.compiler, *unit.flags, "-M", "-MT", "unit", str(unit.source)]
    rule = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    included = shlex.split(rule.replace("\\\n", " "))[1:]
    parts = [settings(unit.source.parent), *unit.flags, *map(file_hash, included)]
    return hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def findings(unit: Unit) -> str:
    """What clang-tidy has to say; empty if the file is clean."""
    try:
        mark = CACHE / fingerprint(unit)
    except subprocess.CalledProcessError:
        return f"{unit.source}: its includes could not be read\n"
    if mark.exists():
        return ""
    command = ["clang-tidy", "--quiet", str(unit.source), "--", *unit.flags]
    done = subprocess.run(
        [*command, "-Wno-unknown-warning-option"], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        return done.stdout or done.stderr or f"{unit.source}: clang-tidy failed\n"
    mark.touch()
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    CACHE.mkdir(parents=True, exist_ok=True)
    units = read_units(arguments.build, [source.resolve() for source in arguments.sources])
    status = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for text in filter(None, pool.map(findings, units)):
            print(text, end="", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
