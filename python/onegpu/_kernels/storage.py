"""NumPy's types and the library's. NumPy has no bf16, and holds block types as bytes."""

import numpy as np

from .._arrays import Array

NUMPY_TYPES = {"f32": "float32", "f16": "float16", "bf16": "bfloat16"}
NUMPY_TYPES |= {"s8": "int8", "u8": "uint8", "s32": "int32"}
OUR_TYPES = {theirs: ours for ours, theirs in NUMPY_TYPES.items()}


def is_block_type(type_name: str) -> bool:
    return type_name not in NUMPY_TYPES


def own_type(name: str, array: Array) -> str:
    """Nothing is rounded unless a keyword asks for it."""
    if array.dtype.name not in OUR_TYPES:
        raise TypeError(
            f"{name} is {array.dtype.name}, which no kernel takes: "
            "convert it, as with astype(numpy.float32)"
        )
    return OUR_TYPES[array.dtype.name]


def bf16_bits(array: Array) -> Array:
    """Rounded to nearest even. uint16 is taken for the bits themselves."""
    if array.dtype.name == "uint16":
        return array.astype(np.uint16, copy=False)
    values = array.astype(np.float32)
    bits = values.view(np.uint32).astype(np.uint64)
    rounded = (bits + 0x7FFF + (bits >> np.uint64(16) & np.uint64(1))) // 0x10000
    return np.where(np.isnan(values), 0x7FC0, rounded).astype(np.uint16)


def stored_as(type_name: str, name: str, array: Array) -> Array:
    """With the bytes that the library reads. It keeps the order of its axes in memory."""
    is_integer = array.dtype.kind in "iu"
    if is_block_type(type_name):
        if array.dtype != np.uint8:
            raise TypeError(f"{name} is {array.dtype.name}, but {type_name} comes as uint8 bytes")
        return array
    if type_name in ("s8", "u8", "s32"):
        stored = array.astype(NUMPY_TYPES[type_name], copy=False) if is_integer else None
        if stored is None or not (stored is array or np.array_equal(stored, array)):
            raise TypeError(f"{name} is {array.dtype.name}, whose values {type_name} cannot hold")
        return stored
    if not (is_integer or array.dtype.kind == "f" or array.dtype.name == "bfloat16"):
        raise TypeError(f"{name} is {array.dtype.name}, but must hold real numbers")
    if type_name == "bf16":
        return bf16_bits(array)
    return array.astype(NUMPY_TYPES[type_name], copy=False)


def empty(type_name: str, shape: tuple[int, ...]) -> Array:
    return np.empty(shape, np.uint16 if type_name == "bf16" else NUMPY_TYPES[type_name])


def values_of(type_name: str, stored: Array) -> Array:
    """bf16 becomes float32."""
    if type_name != "bf16":
        return stored
    return (stored.astype(np.uint32) << np.uint32(16)).view(np.float32)
