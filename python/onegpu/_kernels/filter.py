"""Box, Gaussian and custom filters of images."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .._errors import InvalidArgument
from . import storage
from .device import Device, run
from .problem import Output, Problem

# By NumPy's type: the pixel, its channels, and their type.
PIXELS = {"uint8": ("rgba8", 4, "u8"), "float32": ("r32f", 1, "f32")}


def filter(
    image: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    result: ArrayLike | None = None,
    device: Device | int | None = None,
    **fields: object,
) -> Array:
    """A Gaussian, a box, or `weights` of shape (kernel_h, kernel_w), centred and not flipped.

    `image` is (height, width) or (height, width, channels): uint8 with up to four channels, or
    float32 with one. With border="skip", the pixels that are left out are those of `result`, or
    else of the image.
    """
    problem, image = Problem("filter", fields), np.asarray(image)
    if image.dtype.name not in PIXELS:
        raise TypeError(f"image is {image.dtype.name}, but must be uint8 or float32")
    pixel, room, channel_type = PIXELS[image.dtype.name]
    if image.ndim not in (2, 3) or not 1 <= np.atleast_3d(image).shape[2] <= room:
        raise InvalidArgument(
            f"image has shape {image.shape}, but must be (height, width), "
            f"or (height, width, channels) with at most {room} of {image.dtype.name}"
        )
    height, width, channels = np.atleast_3d(image).shape
    problem.learn("image", height=height, width=width, pixel=pixel)
    if problem.fields.get("pitch"):
        problem.require_dense("image", pitch=4 * width)
    if channels < room and (problem.fields.get("keep_alpha") or "set_alpha" in problem.fields):
        raise InvalidArgument(f"alpha is the fourth channel, but image has {channels}")
    if weights is not None:
        weights = storage.stored_as("f32", "weights", np.asarray(weights))
        problem.learn_axes("weights", weights.shape, ("kernel_h", "kernel_w"))
        problem.learn("weights", kind="custom")
        problem.fields["weights"] = weights

    def add_pixels(name: str, given: ArrayLike) -> None:
        problem.add_broadcast(name, given, channel_type, image.shape)
        if channels < room:
            some = problem.inputs[name].reshape(height, width, channels)
            problem.add(name, np.pad(some, ((0, 0), (0, 0), (0, room - channels))))

    add_pixels("image", image)
    if problem.fields.get("border") == "skip":
        add_pixels("result", image if result is None else result)
    elif result is not None:
        raise InvalidArgument('result is read only with border="skip", and never written')
    problem.output = Output("result", channel_type, (height, width, room))
    return np.ascontiguousarray(run(problem, device)[..., :channels]).reshape(image.shape)
