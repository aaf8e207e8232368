"""Our kernels on NumPy arrays, and the check and the time of your NumPy and PyTorch functions."""

from ._check import check
from ._errors import DeviceLost, Error, InvalidArgument, NoDevice, OutOfMemory, Unsupported
from ._kernels.attention import attention
from ._kernels.conv import conv
from ._kernels.device import Device, DeviceInfo, devices
from ._kernels.filter import filter as filter
from ._kernels.gemm import gemm
from ._kernels.library import version
from ._results import Result, Results
from ._serve import serve

# Not filter: `from onegpu import *` must leave Python's own alone.
__all__ = [
    "Device",
    "DeviceInfo",
    "DeviceLost",
    "Error",
    "InvalidArgument",
    "NoDevice",
    "OutOfMemory",
    "Result",
    "Results",
    "Unsupported",
    "attention",
    "check",
    "conv",
    "devices",
    "gemm",
    "serve",
    "version",
]
