"""The devices, and one call on one of them."""

import contextlib
import ctypes
import functools
import logging
import operator
import os
import re
import sys
import threading
import warnings
import weakref
from ctypes import c_int, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._arrays import Array
from .._errors import DeviceLost, InvalidArgument, NoDevice
from . import library
from .problem import Problem

File = str | os.PathLike[str]


@dataclass(frozen=True)
class DeviceInfo:
    index: int
    name: str
    type: str  # discrete, integrated, virtual, cpu or other
    driver: str
    api_version: str
    uuid: str
    pci_address: str
    unusable_reason: str  # Empty if it can be opened.
    vendor_id: int
    device_id: int
    memory_bytes: int
    max_buffer_bytes: int
    has_matrix_units: bool
    has_timestamps: bool


def info_from(function: str, *arguments: object) -> DeviceInfo:
    info = library.result(ctypes.POINTER(library.Info), function, *arguments).contents
    facts: dict[str, Any] = {}
    for name, kind in DeviceInfo.__annotations__.items():
        value = getattr(info, name)
        facts[name] = value.decode(errors="replace") if kind is str else kind(value)
    return DeviceInfo(**facts)


def devices() -> list[DeviceInfo]:
    """Every device of every Vulkan driver, the unusable ones too."""
    listed = c_void_p()
    count = library.result(c_size_t, "list_devices", ctypes.byref(listed)).value
    try:
        return [info_from("listed_device", listed, c_size_t(index)) for index in range(count)]
    finally:
        library.release("device_list", listed)


def stored_profile_of(device: DeviceInfo) -> Path | None:
    """The file that `onegpu-bench survey` stored, if it did."""
    usual = os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", "")
    config = usual if os.path.isabs(usual) else os.path.expanduser("~/.config")
    folder = os.environ.get("ONEGPU_PROFILES", os.path.join(config, "onegpu-bench", "profiles"))
    file = Path(folder, "-".join(re.findall("[a-z0-9]+", device.name.lower())) + ".json")
    return file if folder and os.path.isfile(file) else None


def close_unless_forked(handle: c_void_p, owner: int) -> None:
    """A forked process lacks the driver's threads, and would wait for them."""
    if os.getpid() == owner:
        library.release("device", handle)


class Device:
    """An open device, which keeps the kernels that it has compiled. Threads take turns at it.

    With no `index` it is the best there is. `profile` is a file of `onegpu-bench calibrate` or
    `survey`, and `tuning` one of `tune`. With no profile it takes the one that a survey stored.
    """

    def __init__(
        self,
        index: int | None = None,
        *,
        profile: File | None = None,
        tuning: File | None = None,
        stored_profile: bool = True,
    ) -> None:
        if index is not None and not 0 <= operator.index(index) < 2**31:
            raise NoDevice(f"there is no device {index}")
        self._lock = threading.Lock()
        self._open(library.BEST_DEVICE if index is None else index)
        self.info = info_from("describe", self._handle)
        self.profile = None if profile is None else Path(profile).absolute()
        self.tuning = None if tuning is None else Path(tuning).absolute()
        self.last_variant = ""  # The kernel that the latest call ran.
        self._load_files()
        if profile is None and stored_profile and (stored := stored_profile_of(self.info)):
            self._use_stored_profile(stored)

    def _open(self, index: int) -> None:
        self._handle = library.result(c_void_p, "open", c_int(index))
        self._process = os.getpid()
        self._close = weakref.finalize(self, close_unless_forked, self._handle, self._process)

    def _load_files(self) -> None:
        if self.profile:
            library.call("load_profile", self._handle, os.fsencode(self.profile))
        if self.tuning:
            library.call("load_tuning", self._handle, os.fsencode(self.tuning), None)

    def _use_stored_profile(self, file: Path) -> None:
        """The caller did not ask for it, so a damaged one is no error."""
        try:
            library.call("load_profile", self._handle, os.fsencode(file))
        except InvalidArgument as error:
            warnings.warn(f"{error}; it is not used", RuntimeWarning, stacklevel=3)
        else:
            self.profile = file.absolute()
            logging.getLogger("onegpu").info("Using the stored profile %s", file)

    def _run(self, problem: Problem) -> Array:
        if self._process != os.getpid():  # A forked process opens the device anew.
            self._close()
            self._lock, self._process = threading.Lock(), os.getpid()
        with self._lock:
            if not self._close.alive:
                self._open(self.info.index)
                self._load_files()
            try:
                with contextlib.ExitStack() as handles:
                    return self._execute(self._compile(problem, handles), problem, handles)
            except DeviceLost:
                self._close()
                raise

    def _compile(self, problem: Problem, handles: contextlib.ExitStack) -> c_void_p:
        what = (problem.operation.encode(), *library.field_list(problem.fields))
        call = handles.enter_context(
            library.held("call", "compile", self._handle, *what, ctypes.byref(problem.options))
        )
        self.last_variant = library.text("variant", call)
        if note := library.text("note", call):
            warnings.warn(note, RuntimeWarning, stacklevel=5)
        return call

    def _execute(self, call: c_void_p, problem: Problem, handles: contextlib.ExitStack) -> Array:
        def memory(array: Array) -> tuple[c_uint64, c_void_p, c_size_t]:
            return c_uint64(0), c_void_p(array.ctypes.data), c_size_t(array.nbytes)

        output = problem.empty_output()
        buffers = {}
        for name, array in ({problem.output.name: output} | problem.inputs).items():
            buffers[name] = handles.enter_context(
                library.held("buffer", "allocate", self._handle, c_uint64(array.nbytes))
            )
            if name in problem.inputs:
                library.call("write", buffers[name], *memory(array))
        operands = [library.Operand(name.encode(), buffer) for name, buffer in buffers.items()]
        listed = (library.Operand * len(operands))(*operands)
        commands = handles.enter_context(library.held("commands", "new_commands", self._handle))
        library.call("record", commands, call, listed, c_size_t(len(listed)))
        library.call("submit", commands)
        library.call("wait", commands)
        library.call("read", buffers[problem.output.name], *memory(output))
        return problem.values_of(output)


@functools.cache
def shared_device(index: int | None) -> Device:
    return Device(index)


def run(problem: Problem, device: Device | int | None) -> Array:
    opened = device if isinstance(device, Device) else shared_device(device)
    return opened._run(problem)
