#!/usr/bin/env python3
"""Learns facts of the block types by decoding blocks through ggml, and writes them into the tree.

Those are the grids of the iq types, and a digest of what random bytes of each type decode to.
"""

import argparse
import ctypes
import textwrap
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
ONE = bytes([0x00, 0x3C])  # As an f16.
DIGESTED_BLOCKS = 1024
NO_WEIGHTS = {"q8_1", "q8_k"}  # ggml keeps activations in these.


class Traits(ctypes.Structure):
    """The first members of ggml_type_traits."""

    _fields_ = [
        ("name", ctypes.c_char_p),
        ("weights", ctypes.c_int64),
        ("interleave", ctypes.c_int64),
        ("size", ctypes.c_size_t),
        ("is_quantised", ctypes.c_bool),
        ("to_float", ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64)),
    ]

    def decode(self, stored: bytes) -> "array[float]":
        weights = array("f", [0]) * (len(stored) // self.size * self.weights)
        self.to_float(stored, weights.buffer_info()[0], len(weights))
        return weights


def block_types(ggml: ctypes.CDLL, count: int) -> dict[str, Traits]:
    ggml.ggml_get_type_traits.restype = ctypes.POINTER(Traits)
    types = (ggml.ggml_get_type_traits(number).contents for number in range(count))
    named = {t.name.decode().lower(): t for t in types if t.is_quantised and t.weights > 1}
    return {name: traits for name, traits in named.items() if name not in NO_WEIGHTS}


class Grid(NamedTuple):
    type: str
    entries: int
    width: int  # The weights of an entry.
    high_bits_at: int  # The byte of a block that has what the first index has above 8 bits.


GRIDS = [
    Grid("iq2_xxs", 256, 8, 3),
    Grid("iq2_xs", 512, 8, 3),
    Grid("iq2_s", 1024, 8, 66),
    Grid("iq3_xxs", 256, 4, 3),
    Grid("iq3_s", 512, 4, 66),
    Grid("iq1_s", 2048, 8, 34),
]


def digits_of(grid: Grid, traits: Traits) -> list[list[int]]:
    """For each weight of each entry, the rank of its level among all levels of the grid."""
    entries = []
    for index in range(grid.entries):
        block = bytearray(ONE.ljust(traits.size, b"\0"))
        block[grid.high_bits_at], block[2] = divmod(index, 256)
        entries.append(traits.decode(bytes(block))[: grid.width])
    levels = sorted({weight for entry in entries for weight in entry})
    return [[levels.index(weight) for weight in entry] for entry in entries]


def wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 96)


def for_reference(name: str, entries: list[list[int]]) -> str:
    """Each entry is four hexadecimal digits, and its first weight has their lowest bits."""
    bits = 16 // len(entries[0])
    numbers = (sum(digit << bits * i for i, digit in enumerate(entry)) for entry in entries)
    lines = wrapped("".join(f"{number:04x}" for number in numbers))
    literal = "\n".join(f'  "{line}"' for line in lines)
    return f"constexpr std::string_view {name}_entries =\n{literal};\n"


def for_shaders(name: str, entries: list[list[int]]) -> str:
    """Each word has two entries. Its byte i has their weights i, and i + 4 if they have eight."""
    bits = 16 // len(entries[0])
    words = [
        sum(digit << 8 * (i % 4) + bits * (i // 4) for i, digit in enumerate(first + second))
        for first, second in zip(entries[::2], entries[1::2], strict=True)
    ]
    literal = "\n  ".join(wrapped(", ".join(f"0x{word:08x}" for word in words)))
    return f"const uint {name.upper()}_GRID[{len(words)}] = uint[](\n  {literal});\n"


def random_bytes(count: int) -> bytes:
    """From the numbers of std::minstd_rand."""
    state, stored = 1, bytearray()
    for _ in range(count):
        state = state * 48271 % 0x7FFFFFFF
        stored.append(state >> 8 & 0xFF)
    return bytes(stored)


def digest(traits: Traits) -> int:
    """FNV-1a over the bits of the weights, with all NaNs alike."""
    weights = traits.decode(random_bytes(DIGESTED_BLOCKS * traits.size))
    state = 0xCBF29CE484222325
    for bits in array("I", weights.tobytes()):
        is_nan = bits & 0x7FFFFFFF > 0x7F800000
        for byte in (0x7FC00000 if is_nan else bits).to_bytes(4, "little"):
            state = (state ^ byte) * 0x100000001B3 % 2**64
    return state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libggml-base.so")
    parser.add_argument("--types", type=int, default=43, help="its GGML_TYPE_COUNT")
    arguments = parser.parse_args()
    ggml = ctypes.CDLL(arguments.library)
    ggml.ggml_version.restype = ctypes.c_char_p
    types = block_types(ggml, arguments.types)

    def write(path: str, parts: Iterable[str]) -> None:
        credit = (
            f"// Written by scripts/block_facts.py, from what ggml {ggml.ggml_version().decode()}"
            " decodes.\n// The formats are those of the ggml authors (MIT licence).\n"
        )
        (ROOT / path).write_text(credit + "".join(parts))

    def grids(form: Callable[[str, list[list[int]]], str]) -> list[str]:
        return [f"// {form.__doc__}\n"] + [
            form(grid.type, digits_of(grid, types[grid.type])) for grid in GRIDS
        ]

    write("app/ops/quantised/grids.inc", grids(for_reference))
    write("shaders/blocks/grids.glsl", grids(for_shaders))
    write(
        "tests/ops/block_digests.inc",
        (f"{{DType::{name}, 0x{digest(traits):016x}}},\n" for name, traits in types.items()),
    )


if __name__ == "__main__":
    main()
