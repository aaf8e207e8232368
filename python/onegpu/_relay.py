"""The back end that check() gives to onegpu-bench: python3 _relay.py FOLDER

While check() runs, this passes the jobs on to it, and records the answers and outputs in FOLDER.
Later it gives those again, so a failure's rerun command needs neither that process nor a function
that can be imported. It imports nothing of the package, and so starts at once.
"""

import hashlib
import json
import os
import shutil
import socket
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

Json = dict[str, Any]

# Where check() waits for connections: an inherited descriptor, or a port and its key.
SOCKET_VARIABLE = "ONEGPU_CHECK_SOCKET"


def case_folder(folder: Path, case_id: str) -> Path:
    return folder / hashlib.sha256(case_id.encode()).hexdigest()[:16]


def recorded_answers(folder: Path, case_id: str) -> Iterator[Json]:
    for file in case_folder(folder, case_id).glob("*/answer.json"):
        yield json.loads(file.read_bytes())


def record_of(folder: Path, job: Json) -> Path:
    key = zlib.crc32(json.dumps([job["problem"], job["timed"]]).encode())
    for file in job["inputs"].values():
        key = zlib.crc32(Path(file).read_bytes(), key)
    return case_folder(folder, job["case"]) / f"{key:08x}"


def outputs_of(job: Json, answer: Json) -> list[Path]:
    if answer["status"] != "done":
        return []
    return [Path(it["output"]) for it in (job, *answer.get("kept_calls", ()))]


def connect(address: str) -> TextIO:
    number, _, key = address.partition(" ")
    if key:
        ours = socket.create_connection(("127.0.0.1", int(number)))
        ours.sendall(key.encode())
        return ours.makefile("rw")
    ours, theirs = socket.socketpair()
    with socket.socket(fileno=int(number)) as listener, theirs:
        socket.send_fds(listener, [b"."], [theirs.fileno()])
    return ours.makefile("rw")


def ask(check: TextIO, job: Json, record: Path) -> Json:
    print(json.dumps(job), file=check, flush=True)
    line = check.readline()
    crash = {"status": "error", "message": "the function ended the process that it ran in"}
    answer: Json = json.loads(line) if line else crash
    shutil.rmtree(record, ignore_errors=True)
    record.mkdir(parents=True)
    (record / "answer.json").write_text(json.dumps(answer))
    for output in outputs_of(job, answer):
        os.link(output, record / output.name)
    return answer


def replay(job: Json, record: Path) -> Json:
    if not record.exists():
        return {"status": "error", "message": "the function gave check() no answer on this data"}
    answer: Json = json.loads((record / "answer.json").read_bytes())
    for call in answer.get("kept_calls", ()):
        call["output"] = str(Path(job["output"]).with_name(Path(call["output"]).name))
    for output in outputs_of(job, answer):
        shutil.copyfile(record / output.name, output)
    return answer


def main() -> None:
    address = os.environ.get(SOCKET_VARIABLE)
    check = connect(address) if address else None
    for line in sys.stdin.buffer:
        job = json.loads(line)
        record = record_of(Path(sys.argv[1]), job)
        print(json.dumps(ask(check, job, record) if check else replay(job, record)), flush=True)


if __name__ == "__main__":
    main()
