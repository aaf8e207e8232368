"""Runs onegpu-bench with a back end whose jobs come back to this process."""

import contextlib
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from . import _relay
from ._job import Json, Worker
from ._listeners import InheritedSocket, LoopbackPort
from ._native import WINDOWS, find_program, program_environment

# Has a connection's jobs done. Leaving the context gives up a job that is still running.
Host = Callable[[Worker, socket.socket], contextlib.AbstractContextManager[None]]


def shell_line(words: list[str]) -> str:
    """For sh, or on Windows for cmd."""
    if WINDOWS:
        return " ".join('"' + word.replace('"', '""') + '"' for word in words)
    return shlex.join(words)


def backend_command(records: Path) -> str:
    return shell_line([sys.executable, "-I", "-S", _relay.__file__, str(records)])


def answer_all(worker: Worker, connection: socket.socket) -> None:
    # The relay is gone if the tool has given up waiting.
    with contextlib.suppress(ConnectionError), connection, connection.makefile() as jobs:
        for line in jobs:
            connection.sendall(json.dumps(worker.answer(json.loads(line))).encode() + b"\n")


@contextlib.contextmanager
def in_this_thread(worker: Worker, connection: socket.socket) -> Iterator[None]:
    answer_all(worker, connection)
    yield


@contextlib.contextmanager
def in_a_thread(worker: Worker, connection: socket.socket) -> Iterator[None]:
    """For a process that cannot be forked. A thread cannot be killed, only left behind."""
    threading.Thread(target=answer_all, args=(worker, connection), daemon=True).start()
    yield


@contextlib.contextmanager
def in_a_process(worker: Worker, connection: socket.socket) -> Iterator[None]:
    sys.stdout.flush()
    child = os.fork()
    if child == 0:
        try:
            os.setsid()
            # OpenMP would wait in this thread for a team that the fork has left behind.
            thread = threading.Thread(target=answer_all, args=(worker, connection))
            thread.start()
            thread.join()
            sys.stdout.flush()
        finally:
            os._exit(0)
    connection.close()
    # Its input ends with this process, even if that is killed.
    guard = subprocess.Popen(
        ["/bin/sh", "-c", f"read -r _; kill -KILL {child} -{child} 2>/dev/null"],
        stdin=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        yield
    finally:
        guard.kill()
        guard.communicate()
        os.kill(child, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)


def stoppable_host() -> Host:
    """Windows has no fork, and the runtime of a GPU does not survive one."""
    torch = sys.modules.get("torch")
    uses_gpu = (torch and torch.cuda.is_initialized()) or {"cupy", "jax"} & sys.modules.keys()
    return in_a_thread if WINDOWS or uses_gpu else in_a_process


def serve_connections(connections: Iterator[socket.socket], worker: Worker, host: Host) -> None:
    with contextlib.ExitStack() as running:
        for connection in connections:
            running.close()
            running.enter_context(host(worker, connection))


def results_of(arguments: list[str], worker: Worker, host: Host) -> list[Json]:
    """`arguments` are those of a run, with backend_command() as its back end."""
    listener: LoopbackPort | InheritedSocket = LoopbackPort() if WINDOWS else InheritedSocket()
    with contextlib.closing(listener), tempfile.TemporaryDirectory(prefix="onegpu-") as folder:
        report, log = Path(folder, "report.json"), Path(folder, "log")
        # Its folders must be on the records' file system, which has links to their files.
        variables = {
            _relay.SOCKET_VARIABLE: listener.address,
            "TMP" if WINDOWS else "TMPDIR": folder,
        }
        with log.open("w") as errors:
            tool = subprocess.Popen(
                [find_program(), *arguments, "--quiet", "--json", str(report)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=listener.inherited,
                env=program_environment() | variables,
            )
        with tool:
            try:
                serve_connections(listener.connections(tool), worker, host)
            except BaseException:
                tool.terminate()
                raise
        if not report.exists() or tool.returncode not in (0, 1, 3):
            cause = log.read_text("utf-8", errors="replace").strip()
            raise RuntimeError(f"onegpu-bench exited with {tool.returncode}: {cause}")
        results: list[Json] = json.loads(report.read_bytes())["results"]
        return results
