"""A problem in a few words."""

from .reports import Json

# These are spelled out by a label, or go without saying. Any other part of an id is added as it is.
SAID = {
    *("gemm", "m", "n", "k", "trans_b", "dtype", "fast"),
    *("conv", "in_channels", "out_channels", "depth", "height", "width", "groups"),
    *("kernel", "kernel_d", "kernel_h", "kernel_w", "pad", "filter", "pixel", "kind", "radius"),
}


def sizes(*sides: int) -> str:
    if len(set(sides)) == 1:
        return f"{sides[0]}{'²' if len(sides) == 2 else '³'}"
    return " x ".join(map(str, sides))


def conv_words(p: Json) -> str:
    axes = [("depth", "d")] * bool(p.get("depth")) + [("height", "h"), ("width", "w")]
    channels = f"{p['in_channels']} → {p['out_channels']}"
    if p["groups"] == p["in_channels"] == p["out_channels"]:
        channels = f"{p['groups']} depthwise"
    elif p["groups"] > 1:
        channels += f" in {p['groups']} groups"
    kernel = "x".join(str(p[f"kernel_{suffix}"]) for _, suffix in axes)
    return f"{p['dtype']} {channels}, {sizes(*(p[size] for size, _ in axes))}, {kernel}"


def label_of(result: Json, shared: tuple[str, ...] = ()) -> str:
    """`shared` are parts of the id that the text around the table gives."""
    p = result["problem"]
    if result["op"] == "gemm":
        words = [f"{p['dtype']} {sizes(p['m'], p['n'], p['k'])}"]
        words += [] if p["trans_b"] else ["B not transposed"]
    elif result["op"] == "conv":
        words = [conv_words(p)]
    else:
        words = [f"{p['pixel']} {p['width']} x {p['height']}, {p['kind']}, radius {p['radius']}"]
    for part in result["id"].split("/"):
        field, _, value = part.partition("=")
        if field not in SAID and part not in shared:
            words.append(value if field in ("layout", "direction") else part.replace("=", " "))
    return ", ".join(words).replace("no_matrix_units", "no tensor cores")
