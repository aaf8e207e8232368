"""A job's inputs, which change in place between timed calls, and what those calls gave."""

import random
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from ._arrays import Array, Arrays

MOST_KEPT = 3
MOST_KEPT_ELEMENTS = 1 << 20  # Of calls with larger tensors, the last alone is kept.


class Operand:
    """Its values are the job's, rotated by `shift`. The tool can follow that from the number."""

    def __init__(self, arrays: Arrays, bits: Array, original: Array, step: int | None) -> None:
        self.arrays = arrays
        self.bits = bits
        self.flat = bits.reshape(-1) if arrays.is_contiguous(bits) else None
        self.original = original.reshape(-1)
        self.size = len(self.original)
        self.step = step
        self.shift = 0

    def parts(self) -> list[tuple[Array, Array]]:
        """Views that cover its memory, each with the values that belong there."""
        head, tail = self.original[self.shift :], self.original[: self.shift]
        if self.flat is None:
            return [(self.bits, self.arrays.joined(head, tail).reshape(self.bits.shape))]
        return [(self.flat[: len(head)], head), (self.flat[len(head) :], tail)]

    def rewrite(self) -> None:
        for place, values in self.parts():
            place[...] = values

    def is_intact(self) -> bool:
        return all((place == values).all() for place, values in self.parts())


class Operands:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.by_name: dict[str, Operand] = {}
        self.damaged: set[str] = set()
        self.random = random.Random()
        self.copies: list[tuple[Array, Array]] = []  # Each with the tensor that it follows.

    def add(self, name: str, bits: Array, original: Array, step: int | None) -> None:
        """It is shifted by multiples of `step`, or else stays as it is."""
        self.by_name[name] = Operand(self.arrays, bits, original, step)

    def shifts(self) -> dict[str, int]:
        return {name: operand.shift for name, operand in self.by_name.items() if operand.step}

    def change(self) -> None:
        """To values that no call has had, at the addresses that every call has had."""
        for operand in self.by_name.values():
            if operand.step:
                operand.shift = self.random.randrange(0, operand.size, operand.step)
        self.rewrite()

    def rewrite(self) -> None:
        """With the values that they were last given."""
        for operand in self.by_name.values():
            if operand.step:
                operand.rewrite()
        for copy, tensor in self.copies:
            self.arrays.bits(copy)[...] = self.arrays.bits(tensor)

    def c_was_updated(self) -> bool:
        return "c" in self.by_name and not self.by_name["c"].is_intact()

    def look_for_damage(self) -> None:
        inputs = self.by_name.keys() - {"c", "result"}  # These may be updated in place.
        self.damaged |= {name for name in inputs if not self.by_name[name].is_intact()}


class Kept(NamedTuple):
    shifts: dict[str, int]
    output: Array  # NumPy's.


class Rotation(NamedTuple):
    """For a cold time, each call has its own copy of the weights."""

    tensors: dict[str, Array]  # The weights.
    copies: int  # So many make a cycle in which the caches forget each.
    call_on: Callable[[dict[str, Array]], Callable[[], Any]]


class TimedCall:
    """A function with its arguments. A timer keeps some of its outputs, for the tool to judge."""

    def __init__(
        self, run: Callable[[], Any], operands: Operands, rotation: Rotation | None = None
    ) -> None:
        self.run = run
        self.rotation = rotation
        self.operands = operands
        self.kept: deque[Kept] = deque(maxlen=MOST_KEPT)

    def keep(self, output: Array) -> None:
        """At once, so that work which is still under way shows."""
        if not self.operands.by_name:
            return  # NPP's calls are tried outside any job.
        copy = self.operands.arrays.to_numpy(output)
        if copy.size + sum(it.size for it in self.operands.by_name.values()) > MOST_KEPT_ELEMENTS:
            self.kept.clear()
        self.kept.append(Kept(self.operands.shifts(), copy))
        self.operands.look_for_damage()
