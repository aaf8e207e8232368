"""Takes functions through a suite, or through problems that are given as keywords."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ._arrays import Array
from ._errors import Unsupported
from ._job import Function, Json, Worker
from ._layout import Layouts
from ._native import find_program
from ._problem import OutOfScope
from ._relay import case_folder, recorded_answers
from ._results import Result, Results
from ._session import backend_command, in_this_thread, results_of, shell_line, stoppable_host
from ._timers import HostTimer

# Each of these sets of keywords is enough to make a problem.
SIZES = {
    "gemm": [{"m", "n", "k"}, {"square"}],
    "conv": [{"in_channels", "out_channels", "height", "width"}],
    "filter": [{"width", "height"}, {"input"}],
    "attention": [{"heads", "queries", "keys", "head_dim"}],
}
# The inputs and the output of the operations whose functions may keep a 16-bit type.
TYPED_TENSORS = {"gemm": "abc", "attention": "qkvo"}
NARROW_TYPES = {"float16": "f16", "bfloat16": "bf16"}
ALIAS = "check"
# Without a timeout of the user's, a function may sit in a debugger for a day.
LONGEST_WAIT_SECONDS = 86400


class KeepsItsType(OutOfScope):
    """As matmul does, the function gives its output the 16-bit type of its inputs."""

    def __init__(self, field: str, dtype: str) -> None:
        super().__init__(f"it returns {dtype} for {dtype} inputs, so it needs {field}='{dtype}'")
        self.needs = [field, dtype]


def narrow_type(array: Array) -> str | None:
    return NARROW_TYPES.get(str(array.dtype).removeprefix("torch."))


class CheckWorker(Worker):
    given_fields: frozenset[str] = frozenset()

    def refusal(self, reason: Unsupported) -> Json:
        """With keys that the tool ignores, and that check() reads from the records."""
        answer = super().refusal(reason) | {"declined": not isinstance(reason, OutOfScope)}
        return answer | ({"needs": reason.needs} if isinstance(reason, KeepsItsType) else {})

    def accept(self, output: Array, job: Json, tensors: Json) -> None:
        op, problem, dtype = job["op"], job["problem"], narrow_type(output)
        if not dtype or op not in TYPED_TENSORS:
            return
        *inputs, field = (f"dtype_{name}" for name in TYPED_TENSORS[op])
        is_open = problem[field] == "f32" and field not in self.given_fields | self.names[op]
        if not is_open or any(problem[name] != dtype for name in inputs):
            return
        widened = {
            name: self.arrays.from_numpy(self.arrays.to_numpy(tensor).astype("f4"), "f32")
            for name, tensor in tensors.items()
            if name != "ids"
        }
        given = Layouts(op, problem, self.names[op]).problem
        try:
            keeps_type = not narrow_type(self.bound(op, given, tensors | widened)())
        except Exception:  # It takes 16-bit inputs only, so its output's type is its own choice.
            return
        if keeps_type:
            raise KeepsItsType(field, dtype)


def flags(options: dict[str, object]) -> Iterator[str]:
    for name, value in options.items():
        for one in value if isinstance(value, list | tuple | range) else [value]:
            if one is not None:
                text = str(one).lower() if isinstance(one, bool) else one
                yield f"--{name.replace('_', '-')}={text}"


def command_for(
    operations: list[str], suite: str | os.PathLike[str] | None, options: dict[str, object]
) -> list[str]:
    has_sizes = any(sizes <= options.keys() for sizes in SIZES[operations[0]])
    if suite is None and len(operations) == 1 and has_sizes:
        return [operations[0], *flags(options)]
    selection: dict[str, object] = {"select": [f"{op}/*" for op in operations]}
    return ["run", os.fspath(suite or "edges"), *flags(selection | options)]


class Check:
    """The runs of one call of check(). `records` is the relay's folder."""

    def __init__(self, worker: Worker, records: Path, timed: bool, stoppable: bool) -> None:
        self.worker = worker
        self.records = records
        self.timed = timed
        self.failures: set[Path] = set()
        self.host = stoppable_host() if stoppable else in_this_thread

    def run(self, command: list[str]) -> list[Result]:
        backend = ["--backend", backend_command(self.records), "--alias", ALIAS]
        return list(self.results([*command, *backend]))

    def results(self, command: list[str]) -> Iterator[Result]:
        for case in results_of([*command, "--alone"], self.worker, self.host):
            if case["op"] not in self.worker.functions:
                continue
            refusal = self.refusal(case)
            if "needs" in refusal:
                yield self.with_output_type(case, *refusal["needs"])
            else:
                yield self.result(case, refusal.get("declined", False))

    def refusal(self, case: Json) -> Json:
        if case["status"] != "unsupported":
            return {}
        answers = recorded_answers(self.records, case["id"])
        return next((answer for answer in answers if answer["status"] == "unsupported"), {})

    def with_output_type(self, case: Json, field: str, dtype: str) -> Result:
        (result,) = self.results([*arguments_of(case), *flags({field: dtype})])
        note = f"checked with {field}='{dtype}', the type that it returns for these inputs"
        message = "\n".join(filter(None, [result.message, note]))
        labels = {key: case[key] for key in ("name", "suite", "tags", "count")}
        return replace(
            result, message=message, report=result.report | labels | {"message": message}
        )

    def result(self, case: Json, declined: bool) -> Result:
        command = shell_line([find_program(), *arguments_of(case), "--alone"])
        report = case | {"id": case["id"].replace(f"/backend={ALIAS}", ""), "command": command}
        if not self.timed:
            report = {key: report[key] for key in report if key not in ("timing", "gflops", "gbps")}
        if case["status"] in ("failed", "error"):
            self.failures.add(case_folder(self.records, case["id"]))
        return Result(report["id"], case["status"], case["message"], report, declined)

    def keep_only_failures(self) -> None:
        for folder in set(self.records.iterdir()) - self.failures:
            shutil.rmtree(folder)
        if not self.failures:
            self.records.rmdir()


def arguments_of(case: Json) -> list[str]:
    return [word for word in shlex.split(case["command"])[1:] if word != "--alone"]


def check(
    *,
    gemm: Function | None = None,
    conv: Function | None = None,
    filter: Function | None = None,
    attention: Function | None = None,
    suite: str | os.PathLike[str] | None = None,
    device: str | None = None,
    may_decline: bool = False,
    timeout: float | None = None,
    timed: bool = False,
    graph: bool = True,
    **options: object,
) -> Results:
    """Runs the cases of each operation that has a function, and has the outputs judged.

    A function's parameters name the tensors and the fields that it takes, and it returns the
    output. It gets PyTorch's tensors if `device` is given or it mentions PyTorch, else NumPy's
    arrays. `options` are flags of `onegpu-bench`, such as dtype="f32"; the mode is "fast" unless it
    is among them. With no `suite`, they give the problems, or else those are the suite "edges".

    The results are false if a function raises Unsupported, unless it `may_decline`. A job that
    takes longer than `timeout` seconds is an error. With `timed` or `iterations` the results have
    times, taken as by serve(), which also explains `graph`.
    """
    functions = {"gemm": gemm, "conv": conv, "filter": filter, "attention": attention}
    worker = CheckWorker(functions, device, graph)
    worker.given_fields = frozenset(options)
    usual: dict[str, object] = {"mode": "fast", "timeout": timeout or LONGEST_WAIT_SECONDS}
    timed = timed or "iterations" in options
    if not timed:
        # A few calls on inputs that change in place still show a function that keeps its results.
        worker.timer, usual["iterations"] = HostTimer(worker.arrays), 1
    operations = list(worker.functions)
    run = Check(worker, Path(tempfile.mkdtemp(prefix="onegpu-check-")), timed, bool(timeout))
    try:
        cases = run.run(command_for(operations, suite, usual | options))
    finally:
        run.keep_only_failures()
    return Results(cases, tuple(operations), may_decline)
