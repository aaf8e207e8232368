"""Makes functions a back end."""

import json
import os
import sys

from ._job import Function, Worker


def serve(
    *,
    gemm: Function | None = None,
    conv: Function | None = None,
    filter: Function | None = None,
    attention: Function | None = None,
    device: str | None = None,
    deterministic: bool = False,
    graph: bool = True,
) -> None:
    """Answers the jobs of `onegpu-bench --backend` until it ends.

    The functions and `device` are as for check(). Cases in deterministic mode are declined unless
    `deterministic` is true. On CUDA, `graph=False` times plain launches, for a function that
    cannot be captured in a graph.
    """
    functions = {"gemm": gemm, "conv": conv, "filter": filter, "attention": attention}
    answer_jobs(Worker(functions, device, graph), deterministic)


def answer_jobs(worker: Worker, deterministic: bool = False) -> None:
    # What a function or its libraries print must not pass for an answer.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for line in sys.stdin.buffer:
            job = json.loads(line)
            if job.get("mode") == "deterministic" and not deterministic:
                answer = {"status": "unsupported", "message": "it has no deterministic mode"}
            else:
                answer = worker.answer(job)
            print(json.dumps(answer), file=answers, flush=True)
