"""A convolution in any direction as one call of PyTorch, on tensors that show channels first."""

import torch
from torch import Tensor
from torch.nn import functional

from ._problem import Problem, axes_of, weights_shape

# What PyTorch's choices of an implementation come to.
LIBRARIES = {"Cudnn": "cuDNN", "Miopen": "MIOpen", "Mkldnn": "oneDNN"}


class Convolution:
    """PyTorch pads both sides of an axis alike. What one side has more is added or cut off here."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.transposed = problem.get("transposed", False)
        self.channels_last = problem.get("layout") == "nhwc"
        axes = axes_of(problem)
        padding = [min(axis.pad_before, axis.pad_after) for axis in axes]
        self.more = [
            (a.pad_before - pad, a.pad_after - pad) for a, pad in zip(axes, padding, strict=True)
        ]
        self.x_sizes = [
            axis.size + (0 if self.transposed else sum(more))
            for axis, more in zip(axes, self.more, strict=True)
        ]
        stride, dilation = [axis.stride for axis in axes], [axis.dilation for axis in axes]
        output_padding = [axis.output_pad for axis in axes]
        self.geometry = (
            stride,
            padding,
            dilation,
            self.transposed,
            output_padding,
            problem["groups"],
        )

    def padded(self, images: Tensor) -> Tensor:
        pads = [pad for sides in reversed(self.more) for pad in sides]
        return functional.pad(images, pads) if any(pads) else images

    def cropped(self, images: Tensor) -> Tensor:
        return images[(..., *(slice(before, -after or None) for before, after in self.more))]

    def stand_in(self, shape: tuple[int, ...], like: Tensor) -> Tensor:
        """For the operand whose gradient is wanted: only its shape and layout are looked at."""
        if not self.channels_last:
            return like.new_empty(shape)
        return like.new_empty((shape[0], *shape[2:], shape[1])).movedim(-1, 1)

    def any_x(self, like: Tensor) -> Tensor:
        return self.stand_in(
            (self.problem["batch"], self.problem["in_channels"], *self.x_sizes), like
        )

    def any_w(self, like: Tensor) -> Tensor:
        return self.stand_in(weights_shape(self.problem), like)

    def forward(self, x: Tensor, w: Tensor) -> Tensor:
        if self.transposed:
            return self.cropped(torch.convolution(x, w, None, *self.geometry))
        return torch.convolution(self.padded(x), w, None, *self.geometry)

    def backward_data(self, dy: Tensor, w: Tensor) -> Tensor:
        dx = self.gradient(0, dy, self.any_x(dy), w)
        return dx if self.transposed else self.cropped(dx)

    def backward_weights(self, dy: Tensor, x: Tensor) -> Tensor:
        return self.gradient(1, dy, x if self.transposed else self.padded(x), self.any_w(dy))

    def gradient(self, operand: int, dy: Tensor, x: Tensor, w: Tensor) -> Tensor:
        dy = self.padded(dy) if self.transposed else dy
        wanted = [index == operand for index in range(3)]
        return torch.ops.aten.convolution_backward(dy, x, w, None, *self.geometry, wanted)[operand]

    def implementation(self, like: Tensor) -> str:
        """As in "cuDNN". For some depthwise layers PyTorch takes kernels of its own."""
        x, w = self.any_x(like), self.any_w(like)
        choice = torch._C._select_conv_backend(x, w, None, *self.geometry, None).name
        libraries = [library for start, library in LIBRARIES.items() if choice.startswith(start)]
        return libraries[0] if libraries else f"PyTorch {choice}".rstrip(" ?")  # Some have no name.
