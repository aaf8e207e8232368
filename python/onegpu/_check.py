"""Takes functions through a suite."""

import json
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ._job import Function, Json, Worker


@dataclass(frozen=True)
class Result:
    """One case. It is true if it passed."""

    id: str
    status: str
    message: str
    report: Json = field(repr=False)  # The case as the JSON report has it.

    def __bool__(self) -> bool:
        return self.status == "passed"


@dataclass(frozen=True, repr=False)
class Results:
    """True if a case passed, and none failed or ended in an error. Its text says what did."""

    cases: list[Result]

    def with_status(self, *statuses: str) -> list[Result]:
        return [case for case in self.cases if case.status in statuses]

    @property
    def passed(self) -> list[Result]:
        return self.with_status("passed")

    @property
    def failed(self) -> list[Result]:
        """With those that ended in an error."""
        return self.with_status("failed", "error")

    @property
    def unsupported(self) -> list[Result]:
        return self.with_status("unsupported")

    @property
    def ok(self) -> bool:
        return bool(self.passed) and not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Result]:
        return iter(self.cases)

    def __len__(self) -> int:
        return len(self.cases)

    def __repr__(self) -> str:
        counts = Counter(case.status for case in self.cases)
        lines = [", ".join(f"{count} {status}" for status, count in counts.items())]
        for case in self.failed if self.passed or self.failed else self.cases:
            lines += [f"{case.status}: {case.id}", "    " + case.message.replace("\n", "\n    ")]
        return "\n".join(lines)


def find_program() -> str:
    """The user's choice, else the build of the checkout that holds this file, else PATH's."""
    built = Path(__file__).resolve().parents[2] / "build" / "onegpu-bench"
    found = (
        os.environ.get("ONEGPU_BENCH") or shutil.which(str(built)) or shutil.which("onegpu-bench")
    )
    if not found:
        raise FileNotFoundError("onegpu-bench was not found: put it on PATH, or in ONEGPU_BENCH")
    return str(found)


def flags(options: dict[str, object]) -> Iterator[str]:
    for name, value in options.items():
        for one in value if isinstance(value, list | tuple) else [value]:
            if one is not None:
                text = str(one).lower() if isinstance(one, bool) else one
                yield f"--{name.replace('_', '-')}={text}"


def run_program(arguments: Iterable[str], wanted: Path) -> Json:
    done = subprocess.run([find_program(), *arguments], capture_output=True, text=True)
    if not wanted.exists() or done.returncode not in (0, 1, 3):
        raise RuntimeError(f"onegpu-bench exited with {done.returncode}: {done.stderr.strip()}")
    content: Json = json.loads(wanted.read_bytes())
    return content


def check(
    *,
    gemm: Function | None = None,
    conv: Function | None = None,
    filter: Function | None = None,
    suite: str | os.PathLike[str] = "edges",
    device: str | None = None,
    **options: object,
) -> Results:
    """Runs the suite's cases of each operation that has a function, and has the outputs judged.

    A function's parameters name the tensors and the fields that it takes, and it returns the
    output. It gets PyTorch's tensors if `device` is given or it mentions PyTorch, else NumPy's
    arrays. `options` are flags of `onegpu-bench run`, such as dtype="f32"; the mode is "fast"
    unless it is among them.
    """
    worker = Worker({"gemm": gemm, "conv": conv, "filter": filter}, device)
    usual: dict[str, object] = {"mode": "fast", "select": [f"{op}/*" for op in worker.functions]}
    command = ["run", os.fspath(suite), "--quiet", *flags(usual | options)]
    with tempfile.TemporaryDirectory(prefix="onegpu-") as name:
        folder = Path(name)
        for job in run_program([*command, "--export", name], folder / "jobs.json")["jobs"]:
            answer = json.dumps(worker.answer(job, folder))
            (folder / job["output"]).with_name("answer.json").write_text(answer)
        file = folder / "report.json"
        report = run_program([*command, "--candidates", name, "--json", str(file)], file)
    cases = [case for case in report["results"] if case["op"] in worker.functions]
    return Results([Result(case["id"], case["status"], case["message"], case) for case in cases])
