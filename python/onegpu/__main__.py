"""The command onegpu-bench that pip installs: it hands over to the package's own program."""

import os
import signal
import subprocess
import sys

from ._native import own_program, program_environment


def main() -> int:
    program = own_program()
    if not program:
        print("onegpu-bench: this copy of the package has no program", file=sys.stderr)
        return 3
    words = [program, *sys.argv[1:]]
    if sys.platform == "win32":
        # There a process cannot become another. Ctrl-C reaches both, and is the program's matter.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return subprocess.call(words, env=program_environment())
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(program, words, program_environment())


if __name__ == "__main__":
    sys.exit(main())
