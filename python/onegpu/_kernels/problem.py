"""A problem as it is gathered from a call's keywords and arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._errors import InvalidArgument
from . import library, storage

Shape = tuple[int, ...]


class Output(NamedTuple):
    name: str
    type: str
    shape: Shape


def plain(name: str, value: object) -> object:
    """A type may be given as NumPy's, and NumPy's names for it."""
    if not name.startswith("dtype"):
        return value
    word = value if isinstance(value, str) else np.dtype(value).name
    word = storage.OUR_TYPES.get(word, word)
    library.type_size(word)  # It refuses a word that is no type.
    return word


class Problem:
    output: Output

    def __init__(self, operation: str, keywords: dict[str, Any]) -> None:
        self.operation = operation
        self.fields: dict[str, Any] = {
            key: plain(key, it) for key, it in keywords.items() if it is not None
        }
        self.options = library.take_options(self.fields)
        self.inputs: dict[str, Array] = {}
        self.sources: dict[str, str] = {}  # The array that gave a field.

    def learn(self, source: str, **fields: object) -> None:
        """What an array says of fields, which keywords and other arrays must agree with."""
        for field, value in fields.items():
            if self.fields.get(field, value) != value:
                other = self.sources.get(field, "the keyword")
                raise InvalidArgument(
                    f"{field} is {value} by {source}, but {self.fields[field]} by {other}"
                )
            self.fields[field], self.sources[field] = value, source

    def learn_axes(self, name: str, shape: Sequence[int], axes: Sequence[str]) -> None:
        if len(shape) != len(axes):
            raise InvalidArgument(
                f"{name} has shape {tuple(shape)}, but its axes must be ({', '.join(axes)})"
            )
        self.learn(name, **dict(zip(axes, shape, strict=True)))

    def require_dense(self, name: str, **dense: int) -> None:
        """Arrays are packed, so a keyword for another layout would read them as something else."""
        self.learn(
            f"the array {name}", **{key: it for key, it in dense.items() if key in self.fields}
        )

    def typed(self, name: str, given: ArrayLike, field: str = "") -> Array:
        """In the type that a keyword asks for, or else in its own."""
        array, field = np.asarray(given), field or f"dtype_{name}"
        if array.ndim == 0:
            raise TypeError(f"{name} is {given!r}, but must be an array")
        asked = self.fields.get(field, self.fields.get("dtype"))
        self.fields[field] = asked or storage.own_type(name, array)
        return storage.stored_as(self.fields[field], name, array)

    def elements(self, name: str, array: Array) -> Shape:
        """Its shape, where the last axis counts weights and not the bytes of their blocks."""
        type_name = self.fields[f"dtype_{name}"]
        if not storage.is_block_type(type_name):
            return array.shape
        elements, size = library.type_size(type_name)
        if array.shape[-1] % size != 0:
            raise InvalidArgument(
                f"a row of {name} has {array.shape[-1]} bytes, "
                f"but a block of {type_name} takes {size}"
            )
        return (*array.shape[:-1], array.shape[-1] // size * elements)

    def add(self, name: str, array: Array) -> None:
        self.inputs[name] = np.ascontiguousarray(array)

    def add_broadcast(self, name: str, given: ArrayLike, type_name: str, shape: Shape) -> None:
        """A tensor whose type and shape follow from the others."""
        array = storage.stored_as(type_name, name, np.asarray(given))
        try:
            self.add(name, np.broadcast_to(array, (1,) * (array.ndim - len(shape)) + shape))
        except ValueError:
            raise InvalidArgument(
                f"{name} has shape {array.shape}, which does not broadcast to {shape}"
            ) from None

    def empty_output(self) -> Array:
        return storage.empty(self.output.type, self.output.shape)

    def values_of(self, output: Array) -> Array:
        return storage.values_of(self.output.type, output)
