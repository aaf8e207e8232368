"""Check and time NumPy and PyTorch functions. All judging is left to the onegpu-bench program."""

from ._check import Result, Results, check
from ._problem import Unsupported
from ._serve import serve

__all__ = ["Result", "Results", "Unsupported", "check", "serve"]
