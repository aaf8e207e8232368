"""Writes the header of a GGUF file."""

import struct


def header(tensors=0, entries=0, rest=b""):
    return b"GGUF" + struct.pack("<IQQ", 3, tensors, entries) + rest


def string(words):
    return struct.pack("<Q", len(words)) + words.encode()


def value(given):
    if isinstance(given, list):
        return struct.pack(f"<IIQ{len(given)}I", 9, 4, len(given), *given)
    return (
        struct.pack("<If", 6, given) if isinstance(given, float) else struct.pack("<II", 4, given)
    )


def model(tensors, keys, architecture="net", weights=0):
    """A tensor has its innermost size first, and ggml's type number `weights`."""
    rest = string("general.architecture") + struct.pack("<I", 8) + string(architecture)
    for key, given in keys.items():
        rest += string(f"{architecture}.{key}") + value(given)
    for name, sizes in tensors.items():
        rest += string(name) + struct.pack(f"<I{len(sizes)}QIQ", len(sizes), *sizes, weights, 0)
    return header(len(tensors), len(keys) + 1, rest)
