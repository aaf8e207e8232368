"""Runs tests/drivers/probe.cpp on Mesa's drivers, each over a shim that stands in for a chip.

A driver then reports the chip's capabilities and compiles for it, but nothing executes.
scripts/drivers fetches Mesa and calls this.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RECORDS = ROOT / "tests/drivers/chips"
EVERY_VARIANT = ROOT / "tests/drivers/every_variant.yaml"
# The default kernel of each of their cases must not spill.
DEFAULTS = ("headline", "smoke", str(ROOT / "tests/drivers/other_defaults.yaml"))
# Starts each line of the probe's own. All others are the driver's.
MARK = "probe: "


@dataclass(frozen=True)
class Chip:
    driver: str
    shim: str
    settings: dict[str, str]


def amd(name: str) -> Chip:
    return Chip("radeon", "amdgpu", {"AMDGPU_GPU_ID": name})


CHIPS = {
    **{name: amd(name) for name in ("navi31", "gfx1201", "navi21", "vangogh", "vega10")},
    "polaris10": amd("polaris10"),
    "ada": Chip("nouveau", "nouveau", {"NOUVEAU_CHIPSET": "192"}),
    "turing": Chip("nouveau", "nouveau", {"NOUVEAU_CHIPSET": "162"}),
    "m1": Chip("asahi", "asahi", {}),
    "a750": Chip("freedreno", "freedreno", {"FD_GPU_ID": "750"}),
    "a660": Chip("freedreno", "freedreno", {"FD_GPU_ID": "660"}),
}
# One chip for each compiler and kind of matrix unit that the Mesa has.
USUAL_CHIPS = {
    "mesa-bookworm-backports": ("navi31", "vega10"),
    "mesa-sid": ("navi31", "gfx1201", "vega10", "ada", "m1", "a750"),
}
# RADV then prints each shader's intermediate code, which shows undefined values.
SHOW_CODE = {"RADV_DEBUG": "nir,cs", "MESA_SHADER_CACHE_DISABLE": "true"}

DEFINITION = re.compile(r"%(\d+) = @?(\w+)(.*)")
# The instructions that only gather or pick the parts of a value. A phi is not among them: a
# loop may leave a value undefined for its first step, and not use it in that step.
MOVES = re.compile(r"vec\d+|mov|(un)?pack_\w+")


def undefined_products(lines: Iterable[str]) -> int:
    """How many matrix products of one shader's NIR have an operand that is in part undefined."""
    undefined: set[str] = set()
    count = 0
    for line in lines:
        if not (match := DEFINITION.search(line)):
            continue
        value, operation, rest = match.groups()
        tainted = not undefined.isdisjoint(re.findall(r"%(\d+)", rest))
        if operation == "undefined" or (tainted and MOVES.fullmatch(operation)):
            undefined.add(value)
        elif tainted and operation.startswith("cmat_muladd"):
            count += 1
    return count


class Report:
    """What one chip's driver made of the kernels."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.spills: dict[str, int] = {}
        self.plans = 0
        self.products_seen = 0

    def add(self, record: dict, code: list[str]) -> None:
        name = f"{record['op']} {record['variant']}"
        place = f"{name} on {record['case']}" if record["case"] else name
        if record["error"]:
            self.faults.append(f"{place}: {record['error']}")
            return
        self.plans += 1
        shaders = "".join(code).split("\nshader: ")
        self.products_seen += sum("cmat_muladd" in line for line in code)
        if count := sum(undefined_products(shader.splitlines()) for shader in shaders):
            self.faults.append(f"{place}: {count} matrix products take undefined values")
        if spilled := record["spilled_bytes"]:
            self.spills[name] = max(spilled, self.spills.get(name, 0))
            if record["is_default"]:
                self.faults.append(f"{place}: it is the default, and spills {spilled} bytes")

    def read(self, lines: Iterable[str]) -> list[str]:
        """Returns the lines after the last record."""
        code: list[str] = []
        for line in lines:
            if line.startswith(MARK):
                self.add(json.loads(line.removeprefix(MARK)), code)
                code = []
            else:
                code.append(line)
        return code

    def lines(self, chip: str) -> Iterator[str]:
        yield f"{chip}: {self.plans} plans compiled, {len(self.faults)} faults"
        yield from (f"  spills {size} bytes: {name}" for name, size in sorted(self.spills.items()))
        yield from (f"  FAULT {fault}" for fault in self.faults)


class Probe:
    def __init__(self, program: Path, mesa: Path) -> None:
        self.program = program
        self.mesa = mesa

    def start(self, name: str, *arguments: str) -> subprocess.Popen[str]:
        """With the C library that came with the drivers, since they may need a newer one."""
        chip = CHIPS[name]
        folders = [self.mesa / "usr/lib/x86_64-linux-gnu", self.mesa / "lib/x86_64-linux-gnu"]
        linker = next(path for folder in folders for path in folder.glob("ld-linux-x86-64.so.2"))
        manifests = self.mesa.glob(f"usr/share/vulkan/icd.d/{chip.driver}_icd*.json")
        settings = {"VK_DRIVER_FILES": ":".join(map(str, manifests))} | chip.settings | SHOW_CODE
        command = [str(linker), "--library-path", ":".join(map(str, folders))]
        command += ["--preload", f"lib{chip.shim}_noop_drm_shim.so", str(self.program), *arguments]
        return subprocess.Popen(
            command,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def describe(self, name: str) -> dict:
        output = self.start(name, "describe").communicate()[0]
        if MARK not in output:
            sys.exit(f"{name}: this Mesa cannot stand in for it:\n{output}")
        return json.loads(output.partition(MARK)[2].splitlines()[0])

    def compile(self, name: str) -> Report:
        has_matrix_units = bool(self.describe(name)["capabilities"]["matrix_shapes"])
        report = Report()
        with self.start(name, "compile", str(EVERY_VARIANT), *DEFAULTS) as process:
            last_words = report.read(process.stdout or ())
        if process.returncode != 0:
            ending = "".join(last_words[-5:])
            report.faults.append(f"the probe ended with status {process.returncode}:\n{ending}")
        if CHIPS[name].driver == "radeon" and has_matrix_units and not report.products_seen:
            report.faults.append("the driver showed no matrix product to look at")
        return report


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/drivers", description=__doc__)
    parser.add_argument("--mesa", type=Path, required=True)
    parser.add_argument("--probe", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("chips", nargs="*", metavar="CHIP", help=", ".join(CHIPS))
    options = parser.parse_args()
    if unknown := set(options.chips) - set(CHIPS):
        parser.error(f"there is no chip {min(unknown)}; there are {', '.join(CHIPS)}")
    probe = Probe(options.probe, options.mesa)

    if options.record:
        for name in options.chips or CHIPS:
            (RECORDS / f"{name}.json").write_text(json.dumps(probe.describe(name)) + "\n")
        return 0

    chips = options.chips or USUAL_CHIPS[options.mesa.name]
    faults = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for name, report in zip(chips, pool.map(probe.compile, chips), strict=True):
            print(*report.lines(name), sep="\n", flush=True)
            faults += len(report.faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
