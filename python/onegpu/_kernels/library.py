"""onegpu.h for ctypes. The library is loaded by the first call that needs it."""

import contextlib
import ctypes
import functools
import numbers
from collections.abc import Iterator, Mapping, Sequence
from ctypes import c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, TypeVar

import numpy as np

from .._errors import DeviceLost, Error, InvalidArgument, NoDevice, OutOfMemory, Unsupported
from .._native import find_library

Value = TypeVar("Value", bound="ctypes._CData")

ERROR_OF_STATUS = {1: InvalidArgument, 2: Unsupported, 3: NoDevice, 4: OutOfMemory, 5: DeviceLost}
BEST_DEVICE = -1
CONSTANTS_OF_ACTIVATION = {"leaky-relu": 1, "clip": 2, "hard-sigmoid": 2}


class Info(ctypes.Structure):
    _fields_ = (
        ("index", c_int),
        *((text, c_char_p) for text in ("name", "type", "driver", "api_version")),
        *((text, c_char_p) for text in ("uuid", "pci_address", "unusable_reason")),
        ("vendor_id", c_uint32),
        ("device_id", c_uint32),
        ("memory_bytes", c_uint64),
        ("max_buffer_bytes", c_uint64),
        ("has_matrix_units", c_int32),
        ("has_timestamps", c_int32),
    )


class Field(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("number", c_double),
        ("word", c_char_p),
        ("values", ctypes.POINTER(ctypes.c_float)),
        ("count", c_size_t),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("mode", c_char_p),
        ("variant", c_char_p),
        ("no_matrix_units", c_int32),
        ("prepared", c_int32),
        ("max_scratch_bytes", c_uint64),
        ("avoided", ctypes.POINTER(c_char_p)),
        ("avoided_count", c_size_t),
        ("varying", c_char_p),
        ("least", c_uint64),
        ("no_known_answers", c_int32),
        ("portable", c_int32),
    )


class Operand(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("buffer", c_void_p), ("offset", c_uint64))


@functools.cache
def loaded() -> ctypes.CDLL:
    file = find_library()
    library = ctypes.CDLL(file)
    if not hasattr(library, "onegpu_version"):
        raise Error(f"{file} is older than this package")
    library.onegpu_version.restype = library.onegpu_message.restype = c_char_p
    return library


def call(function: str, *arguments: object) -> None:
    """Numbers must come as ctypes of the parameter's type."""
    if status := getattr(loaded(), f"onegpu_{function}")(*arguments):
        message = loaded().onegpu_message().decode(errors="replace")
        raise ERROR_OF_STATUS.get(status, Error)(message)


def result(kind: type[Value], function: str, *arguments: object) -> Value:
    """What the function writes through its last parameter."""
    value = kind()
    call(function, *arguments, ctypes.byref(value))
    return value


def text(function: str, handle: c_void_p) -> str:
    return (result(c_char_p, function, handle).value or b"").decode(errors="replace")


def release(noun: str, handle: c_void_p) -> None:
    getattr(loaded(), f"onegpu_release_{noun}")(handle)


@contextlib.contextmanager
def held(noun: str, function: str, *arguments: object) -> Iterator[c_void_p]:
    """The handle that the function makes."""
    handle = result(c_void_p, function, *arguments)
    try:
        yield handle
    finally:
        release(noun, handle)


def version() -> str:
    """Of the library that runs the kernels."""
    return str(loaded().onegpu_version().decode())


def type_size(name: str) -> tuple[int, int]:
    """So many elements are stored together in so many bytes."""
    elements = c_uint32()
    size = result(c_uint32, "type_size", name.encode(), ctypes.byref(elements))
    return elements.value, size.value


def floats(values: Sequence[float]) -> dict[str, Any]:
    return {"values": (ctypes.c_float * len(values))(*values), "count": len(values)}


def activation_field(text: str) -> Field:
    kind, *constants = text.replace("clip::", "clip:-inf:").rstrip(":").split(":")
    if len(constants) > CONSTANTS_OF_ACTIVATION.get(kind, 0):
        raise InvalidArgument(f"activation is {text}, which has too many constants")
    try:
        return Field(b"activation", word=kind.encode(), **floats([*map(float, constants)]))
    except ValueError:
        raise InvalidArgument(f"activation is {text}, whose constants must be numbers") from None


def field_of(name: str, value: object) -> Field:
    if name == "activation" and isinstance(value, str):
        return activation_field(value)
    if isinstance(value, str):
        return Field(name.encode(), word=value.encode())
    if isinstance(value, numbers.Real | np.bool_):
        return Field(name.encode(), number=float(value))
    if name == "weights" and isinstance(value, np.ndarray):
        return Field(b"weights", **floats(value.ravel()))
    raise TypeError(f"{name} is a {type(value).__name__}, but a field is a number or a word")


def field_list(fields: Mapping[str, object]) -> tuple[ctypes.Array[Field], c_size_t]:
    listed = [field_of(name, value) for name, value in fields.items()]
    return (Field * len(listed))(*listed), c_size_t(len(listed))


def take_options(keywords: dict[str, Any]) -> Options:
    """Removes the keywords that are about the kernel, and not about the problem."""
    if (limit := int(keywords.get("max_scratch_bytes", 0))) < 0:
        raise InvalidArgument(f"max_scratch_bytes is {limit}, but must be 0, for no limit, or more")
    options = Options(ctypes.sizeof(Options))
    for name in keywords.keys() & {"mode", "variant"}:
        setattr(options, name, str(keywords.pop(name)).encode())
    for name in keywords.keys() & {"no_matrix_units", "portable", "max_scratch_bytes"}:
        setattr(options, name, int(keywords.pop(name)))
    avoided = keywords.pop("avoided", ())
    names = [name.encode() for name in ([avoided] if isinstance(avoided, str) else avoided)]
    options.avoided, options.avoided_count = (c_char_p * len(names))(*names), len(names)
    return options
