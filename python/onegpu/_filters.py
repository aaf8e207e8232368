"""The steps of a filter that NumPy's back end and PyTorch's share."""

from ._arrays import Array
from ._problem import Problem


def filter_passes(problem: Problem, weights: Array) -> list[Array]:
    """The weights of each pass, as rows by columns."""
    if weights.ndim == 2:
        return [weights]
    across, down = weights[None, :], weights[:, None]
    return {"both": [across, down], "x": [across], "y": [down]}[problem.get("axis", "both")]


def finish_filter(problem: Problem, image: Array, filtered: Array, before: Array) -> Array:
    """Gives the filtered image its alpha, and a skipped border what the result held before."""
    if problem["keep_alpha"]:
        filtered[..., 3] = image[..., 3]
    if problem.get("set_alpha") is not None:
        filtered[..., 3] = problem["set_alpha"]
    if problem["border"] == "skip":
        rows, columns = problem["kernel_h"] // 2, problem["kernel_w"] // 2
        top, bottom = slice(rows), slice(max(problem["height"] - rows, 0), None)
        left, right = slice(columns), slice(max(problem["width"] - columns, 0), None)
        for margin in (top, bottom, (slice(None), left), (slice(None), right)):
            filtered[margin] = before[margin]
    return filtered
