"""The vendor's libraries on one device."""

import torch

from .filters import FilterTimer
from .products import ProductTimer
from .reports import Json, unsupported


def device_record(device: torch.device) -> Json:
    if device.type == "cpu":
        return {"name": "PyTorch on the CPU", "type": "cpu", "driver": ""}
    if not torch.cuda.is_available():
        raise RuntimeError("PyTorch finds no CUDA device")
    integrated = getattr(torch.cuda.get_device_properties(device), "is_integrated", False)
    return {
        "name": torch.cuda.get_device_name(device),
        "type": "integrated" if integrated else "discrete",
        "driver": f"CUDA {torch.version.cuda}, cuDNN {torch.backends.cudnn.version()}",
    }


class Vendor:
    def __init__(self, which: str, iterations: int | None, verify: str) -> None:
        device = which if which == "cpu" else f"cuda:{which}"
        self.device = device_record(torch.device(device))
        self.tool = {
            "name": "PyTorch",
            "version": str(torch.__version__),
            "commit": str(torch.version.git_version)[:12],
        }
        self.products = ProductTimer(device, iterations, verify)
        self.filters = None if which == "cpu" else FilterTimer(device, iterations)

    def prepare(self, cases: list[Json], cache: str) -> None:
        products = [case for case in cases if case["op"] in ("gemm", "conv") and case["problem"]]
        self.products.run(products, cache)

    def time(self, op: str, problem: Json, cache: str) -> Json:
        """The keys of a result that depend on running it."""
        if op in ("gemm", "conv") and problem:
            return self.products.time(op, problem, cache)
        if op == "filter" and problem and self.filters:
            if self.products.interrupted:
                raise KeyboardInterrupt
            return self.filters.time(problem, cache)
        return unsupported(f"there is no vendor call for this {op}")
