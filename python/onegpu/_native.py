"""Finds the program and the library, which a wheel holds and a checkout builds."""

import ctypes.util
import importlib.util
import os
import shutil
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"
PROGRAM = "onegpu-bench.exe" if WINDOWS else "onegpu-bench"
LIBRARY = "libonegpu.dll" if WINDOWS else "libonegpu.so"
PACKAGE = Path(__file__).resolve().parent
IN_WHEEL = PACKAGE / "native"
IN_CHECKOUT = PACKAGE.parent.parent / "build"


def first_file(*paths: Path) -> str | None:
    return next((str(path) for path in paths if path.is_file()), None)


def own_program() -> str | None:
    return first_file(IN_WHEEL / PROGRAM, IN_CHECKOUT / PROGRAM)


def find_program() -> str:
    """The user's choice, else the one that came with this package, else PATH's."""
    found = os.environ.get("ONEGPU_BENCH") or own_program() or shutil.which(PROGRAM)
    if not found:
        raise FileNotFoundError("onegpu-bench was not found: put it on PATH, or in ONEGPU_BENCH")
    return found


def find_library() -> str:
    """The user's choice, else the one that came with this package, else the system's."""
    found = (
        os.environ.get("ONEGPU_LIBRARY")
        or first_file(IN_WHEEL / LIBRARY, IN_CHECKOUT / "kernels" / "c" / LIBRARY)
        or ctypes.util.find_library(LIBRARY if WINDOWS else "onegpu")
    )
    if not found:
        raise FileNotFoundError(
            f"{LIBRARY} was not found: install it, or name it in ONEGPU_LIBRARY"
        )
    return found


def program_environment() -> dict[str, str]:
    """Has the program read ONNX models with this Python, if that has the extra `onnx`."""
    has_onnx = importlib.util.find_spec("onnx") is not None
    return ({"ONEGPU_ONNX_PYTHON": sys.executable} if has_onnx else {}) | dict(os.environ)
