"""A convolution's three sums in NumPy, with channels first, as a matrix product for each tap.

Pixel p of the `small` tensor meets pixel p * stride + tap * dilation - pad of the `large` one. The
small one is y, or x if the convolution is transposed. The weights' first axis is its channels.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arrays import Array
from ._problem import Problem, axes_of, weights_shape


class Convolution:
    def __init__(self, problem: Problem) -> None:
        self.axes = axes_of(problem)
        self.batch, self.groups = problem["batch"], problem["groups"]
        self.weights_shape = weights_shape(problem)
        self.small_sizes = [
            axis.size if axis.transposed else axis.output_size for axis in self.axes
        ]
        large_sizes = [axis.output_size if axis.transposed else axis.size for axis in self.axes]
        sides = list(zip(self.axes, large_sizes, strict=True))
        self.padded_sizes = [axis.pad_before + size + axis.pad_after for axis, size in sides]
        self.inside = (
            ...,
            *(slice(axis.pad_before, axis.pad_before + size) for axis, size in sides),
        )

    def padded(self, large: Array | None = None) -> Array:
        channels = self.weights_shape[1] * self.groups
        array = np.zeros((self.batch, channels, *self.padded_sizes), np.float32)
        if large is not None:
            array[self.inside] = large
        return array

    def taps(self) -> Iterator[tuple[Any, Any]]:
        """Each as an index of the weights, and one of the padded pixels that it meets."""
        for tap in np.ndindex(self.weights_shape[2:]):
            pixels = []
            for axis, size, place in zip(self.axes, self.small_sizes, tap, strict=True):
                first = place * axis.dilation
                pixels.append(slice(first, first + (size - 1) * axis.stride + 1, axis.stride))
            yield (..., *tap), (..., *pixels)

    def by_groups(self, images: Array) -> Array:
        """Images by groups by channels by pixels."""
        return images.reshape(self.batch, self.groups, images.shape[1] // self.groups, -1)

    def matrices(self, weights_of_tap: Array) -> Array:
        return weights_of_tap.reshape(self.groups, -1, self.weights_shape[1])

    def small_from(self, large: Array, weights: Array) -> Array:
        padded = self.padded(large)
        terms = (
            self.matrices(weights[tap]) @ self.by_groups(padded[met]) for tap, met in self.taps()
        )
        return np.reshape(sum(terms), (self.batch, -1, *self.small_sizes))

    def large_from(self, small: Array, weights: Array) -> Array:
        padded = self.padded()
        for tap, met in self.taps():
            terms = self.matrices(weights[tap]).swapaxes(1, 2) @ self.by_groups(small)
            padded[met] += terms.reshape(self.batch, -1, *self.small_sizes)
        return padded[self.inside]

    def weights_from(self, small: Array, large: Array) -> Array:
        padded = self.padded(large)
        weights = np.empty(self.weights_shape, np.float32)
        for tap, met in self.taps():
            of_images = self.by_groups(small) @ self.by_groups(padded[met]).swapaxes(2, 3)
            weights[tap] = of_images.sum(axis=0).reshape(self.weights_shape[:2])
        return weights
